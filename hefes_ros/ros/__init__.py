"""Message conversions, QoS and process handling. This is the lowest layer that imports rclpy."""
