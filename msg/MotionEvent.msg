# What became of a request.
uint8 ACCEPTED=0
uint8 CLAMPED=1    # follows ACCEPTED when a value was out of range
uint8 REFUSED=2
uint8 COVERED=3    # another source hides some of its channels
uint8 UNCOVERED=4  # all of its channels show again
uint8 FINISHED=5   # the last event of an accepted request; detail is "ended", "replaced" or "cancelled"

std_msgs/Header header
string source
uint32 id
uint8 kind
string detail
