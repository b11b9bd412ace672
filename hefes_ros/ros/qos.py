"""The QoS of every topic. docs/reference.md says which has which."""

from rclpy.qos import DurabilityPolicy, HistoryPolicy, QoSProfile, ReliabilityPolicy

# Requests and events: none may be lost, and none may be replayed to a node that starts later.
COMMANDS = QoSProfile(depth=1000, reliability=ReliabilityPolicy.RELIABLE)
# A reader with a depth would drop, in silence, what it has already acknowledged. This one holds the sender back.
COMMANDS_IN = QoSProfile(history=HistoryPolicy.KEEP_ALL, reliability=ReliabilityPolicy.RELIABLE)
# One cancellation can end every request that waits.
EVENTS_OUT = QoSProfile(depth=20_000, reliability=ReliabilityPolicy.RELIABLE)

# Frames are published reliably, so that any subscriber matches, and read newest-only.
STREAM_OUT = QoSProfile(depth=1, reliability=ReliabilityPolicy.RELIABLE)
STREAM_IN = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)

# State: a late subscriber gets the last whole message.
LATCHED = QoSProfile(depth=1, reliability=ReliabilityPolicy.RELIABLE, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# Changes of state: a subscriber that DDS connects late gets those that it missed.
UPDATES = QoSProfile(depth=100, reliability=ReliabilityPolicy.RELIABLE, durability=DurabilityPolicy.TRANSIENT_LOCAL)
