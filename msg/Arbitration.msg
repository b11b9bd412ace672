# Who moves the face now. Published when an owner changes.
std_msgs/Header header
string run_id       # changes when animation restarts: senders then repeat their held requests

# One entry per channel. The owner has the largest share in its value; empty is nobody.
string[] names
string[] owners

# One entry per live request, lowest in the stack first.
string[] sources
uint32[] ids
uint8[] priorities
uint8[] modes
string[] expressions

# Valence, arousal and perhaps dominance of the topmost live request that shows a feeling; empty if none does.
float32[] affect
