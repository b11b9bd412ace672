# One frame of the face. Action units run 0..1; head and eye channels are radians.
std_msgs/Header header
string[] names
float32[] values
