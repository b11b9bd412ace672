# A moment of an experiment's trial. Answers are never published.
uint8 REQUESTED=0  # the stimulus was asked of its presenter
uint8 ONSET=1      # it began to show
uint8 APEX=2       # it showed fully
uint8 OFFSET=3     # the face was at rest again
uint8 RESPONSE=4   # detail is the question's name
uint8 ENDED=5      # the attempt is on disk; detail is its status: "valid", "spoiled", "skipped" or "voided"

std_msgs/Header header  # when it happened, which is before it is published; the same time as in the results
uint8 kind
float32 uncertainty     # of the stamp, in seconds
string participant      # the code
string phase
uint32 trial            # from 1, within the participant's schedule
uint32 attempt          # from 1
string presenter        # "robot", "avatar", "matched_avatar" or "person"
string stimulus
float32 intensity
string detail
