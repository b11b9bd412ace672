"""The arbiter's time, which never runs backwards although ROS time may."""


class MotionClock:
    """Seconds from its first reading. When ROS time is rewound or stepped back, motion carries on where it was."""

    def __init__(self) -> None:
        self._origin_ns = self._latest_ns = 0

    def read(self, ros_now_ns: int) -> float:
        # Simulated time reads 0 until the first /clock message, and that jump is no elapsed time either.
        if ros_now_ns < self._latest_ns or self._latest_ns == 0:
            self._origin_ns += ros_now_ns - self._latest_ns
        self._latest_ns = ros_now_ns
        return self.convert(ros_now_ns)

    def convert(self, ros_time_ns: int) -> float:
        return (ros_time_ns - self._origin_ns) / 1e9

    def ros_time_ns(self, seconds: float) -> int:
        return self._origin_ns + round(seconds * 1e9)
