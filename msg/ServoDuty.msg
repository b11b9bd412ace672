# The pulse widths last sent to the pulse-driven servos.
std_msgs/Header header
string[] names
float32[] duty_us
