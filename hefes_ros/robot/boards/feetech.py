"""Feetech STS and SCS bus servos. The maker's Python SDK blocks while it waits, and drops frames of over 30 servos."""

import math
import struct
from collections.abc import Callable, Sequence
from functools import partial

from hefes_ros.robot.boards.protocol import Protocol, Query, Reading, named_bits
from hefes_ros.robot.parts import Line

_BROADCAST = 0xFE
_READ, _SYNC_WRITE = 0x02, 0x83
_BYTE_ORDER, _LIMITS, _PHASE, _MODE, _TORQUE, _GOAL, _POSITION, _STATUS = 2, 9, 18, 33, 40, 42, 56, 65
_FINE_SPEEDS = 0x04  # without this bit of its phase, an STS counts speeds in 0.732 rpm
_COARSE_COUNTS_PER_S = 50
_MOST_PER_PACKET = 30
_FAULTS = {0: "voltage", 1: "encoder", 2: "overheating", 3: "current", 5: "overload"}


def packet(servo_id: int, instruction: int, parameters: bytes = b"") -> bytes:
    body = bytes((servo_id, len(parameters) + 2, instruction)) + parameters
    return b"\xff\xff" + body + bytes((~sum(body) & 0xFF,))


def reply_data(servo_id: int, size: int, received: bytes) -> bytes | None:
    opening = bytes((0xFF, 0xFF, servo_id, size + 2))
    start = -1
    while (start := received.find(opening, start + 1)) >= 0:
        whole = received[start : start + size + 6]
        if len(whole) == size + 6 and sum(whole[2:]) & 0xFF == 0xFF:
            return whole[5:-1]
    return None


class Feetech(Protocol):
    silence_hint = "check the servo power, the IDs (all are 1 from the factory) and the baud rate"
    frame_overhead = 8
    needs_reply = is_bus = has_checksum = True

    def __init__(self, line: Line) -> None:
        super().__init__(line)
        self._is_scs = line.board.driver.name == "feetech_scs"
        self._order = ">" if self._is_scs else "<"
        self._entry = struct.Struct(self._order + "BHHH")
        self._speeds = [1] * len(self.servos)
        self._speed_units = [1] * len(self.servos)

    def frame(self, moved: Sequence[int], counts: Sequence[int]) -> bytes:
        # Each goal brings its speed limit, which a servo forgets when its supply dips.
        entries = [self._entry.pack(self.outputs[index], counts[index], 0, self._speeds[index]) for index in moved]
        return _sync_write(_GOAL, entries)

    def engage(self, indices: Sequence[int], counts: Sequence[int]) -> bytes:
        return self.frame(indices, counts) + self._set_torque(indices, 1)

    def release(self, indices: Sequence[int]) -> bytes:
        return self._set_torque(indices, 0)

    def cap_speeds(self, speeds: dict[int, float]) -> bytes:
        for index, speed in speeds.items():  # never 0, which means full speed on some servos and stop on others
            self._speeds[index] = math.ceil(min(speed, 1000 if self._is_scs else 32767) / self._speed_units[index])
        return b""

    def check(self, index: int) -> Query:
        return self._read(index, _TORQUE, _STATUS - _TORQUE + 1, self._state)

    def survey(self, index: int) -> list[Query]:
        return [self._read(index, _BYTE_ORDER, _MODE - _BYTE_ORDER + 1, partial(self._setup, index)), self.check(index)]

    def _setup(self, index: int, data: bytes) -> Reading:
        servo, table = self.servos[index], bytes(_BYTE_ORDER) + data
        lowest, highest = struct.unpack_from(self._order + "HH", table, _LIMITS)
        # The checksum cannot tell the two byte orders apart, and the wrong one would send the servo anywhere.
        if bool(table[_BYTE_ORDER]) != self._is_scs:
            cause = f"it needs the driver feetech_{'sts' if self._is_scs else 'scs'}"
        elif self._is_scs and not (lowest or highest):
            cause = "it is in motor mode, since both of its angle limits are 0; set them"
        elif not self._is_scs and table[_MODE]:  # as a wheel, it would take its speed limit for an order to spin
            cause = f"its operating mode is {table[_MODE]}; set it to 0, position control"
        else:
            self._speed_units[index] = 1 if self._is_scs or table[_PHASE] & _FINE_SPEEDS else _COARSE_COUNTS_PER_S
            if highest and (servo.lowest < lowest or servo.highest > highest):
                return Reading(fault=f"its own angle limits, {lowest}..{highest}, are narrower than the calibration's")
            return Reading()
        return Reading(fault=cause, is_usable=False)

    def _state(self, data: bytes) -> Reading:
        (counts,) = struct.unpack_from(self._order + "H", data, _POSITION - _TORQUE)
        fault = f"hardware error: {named_bits(data[-1], _FAULTS)}" if data[-1] else ""
        position = float(-(counts & 0x7FFF) if counts >> 15 else counts)
        return Reading(position, data[0] == 1, fault, is_usable=data[0] == 1 or not fault)

    def _read(self, index: int, address: int, size: int, meaning: Callable[[bytes], Reading]) -> Query:
        def parse(received: bytes) -> Reading | None:
            data = reply_data(self.outputs[index], size, received)
            return None if data is None else meaning(data)

        return Query(packet(self.outputs[index], _READ, bytes((address, size))), size + 6, parse)

    def _set_torque(self, indices: Sequence[int], value: int) -> bytes:
        return _sync_write(_TORQUE, [bytes((self.outputs[index], value)) for index in indices])


def _sync_write(address: int, entries: list[bytes]) -> bytes:
    groups = (entries[first : first + _MOST_PER_PACKET] for first in range(0, len(entries), _MOST_PER_PACKET))
    return b"".join(
        packet(_BROADCAST, _SYNC_WRITE, bytes((address, len(group[0]) - 1)) + b"".join(group)) for group in groups
    )
