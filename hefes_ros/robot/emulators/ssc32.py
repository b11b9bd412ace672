"""An SSC-32U: ASCII moves with speed and time, the queries, and STOP."""

import re

from hefes_ros.robot.emulators.device import SerialBoard
from hefes_ros.robot.parts import Line

_MOVE = re.compile(rb"#(\d+)(?:P(\d+)(?:S(\d+))?|[LH])")
_GROUP = re.compile(rb"((?:#\d+(?:P\d+(?:S\d+)?|[LH]))+)(?:T(\d+))?")


class EmulatedSsc32(SerialBoard):
    """`outputs` and `log` hold targets; `width_at` follows a timed move."""

    def __init__(self) -> None:
        super().__init__()
        self._moves: dict[int, tuple[float, float, float]] = {}  # from which width, since when, until when

    def message_size(self, received: bytearray) -> int:
        return received.find(b"\r") + 1

    def width_at(self, channel: int, time: float) -> float:
        target = self.outputs.get(channel, 0.0)
        origin, start, end = self._moves.get(channel, (0.0, 0.0, 0.0))
        return origin + (target - origin) * (time - start) / (end - start) if target and time < end else target

    def obey(self, message: bytes, time: float) -> bytes:
        line = message.rpartition(b"\x1b")[2].translate(None, b" \t\r\n").upper()
        if group := _GROUP.fullmatch(line):
            self._move(_MOVE.findall(group[1]), int(group[2] or 0) / 1000, time)
        elif re.fullmatch(rb"(QP\d+)+", line):
            return bytes(int(self.width_at(int(channel), time)) // 10 for channel in line.split(b"QP")[1:])
        elif line == b"Q":
            return b"+" if any(time < end for _, _, end in self._moves.values()) else b"."
        elif line == b"VER":
            return b"SSC32-V2.50USB\r"
        elif stop := re.fullmatch(rb"STOP(\d+)", line):
            self._move([(stop[1], b"%d" % self.width_at(int(stop[1]), time), b"")], 0.0, time)
        elif line:
            self.complaints.append(f"not a command: {line[:40]!r}")
        return b""

    def _move(self, moves: list[tuple[bytes, bytes, bytes]], least_s: float, time: float) -> None:
        if len(moves) > 32 or any(int(channel) > 31 for channel, _, _ in moves):
            self.complaints.append("a group has over 32 widths, or a channel past 31")
            return
        widths = {
            int(channel): min(max(int(width), 500), 2500) if int(width or 0) else 0 for channel, width, _ in moves
        }
        origins = {channel: self.width_at(channel, time) for channel in widths}
        for number, _, speed in moves:
            if int(speed or 0) and origins[int(number)]:
                least_s = max(least_s, abs(widths[int(number)] - origins[int(number)]) / int(speed))
        for channel, width in widths.items():
            # A channel that is off has no position to move from, and jumps.
            self._moves[channel] = origins[channel], time, time + (least_s if origins[channel] else 0.0)
            self.put(time, channel, float(width) or None)


def emulate(line: Line) -> EmulatedSsc32:
    return EmulatedSsc32()
