"""The QoS of every topic. docs/reference.md says which has which."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

# Requests and events: none may be lost, and none may be replayed to a node that starts later.
COMMANDS = QoSProfile(depth=1000, reliability=ReliabilityPolicy.RELIABLE)

# Frames are published reliably, so that any subscriber matches, and read newest-only.
STREAM_OUT = QoSProfile(depth=1, reliability=ReliabilityPolicy.RELIABLE)
STREAM_IN = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)

# State: a late subscriber gets the last whole message.
LATCHED = QoSProfile(depth=1, reliability=ReliabilityPolicy.RELIABLE, durability=DurabilityPolicy.TRANSIENT_LOCAL)
