"""Dynamixel X series, Protocol 2.0. The maker's Python SDK blocks while it waits and sends packets unstuffed."""

import math
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from hefes_ros.robot.boards.protocol import Protocol, Query, Reading, named_bits

_HEADER = b"\xff\xff\xfd\x00"
_BROADCAST = 0xFE
_READ, _REBOOT, _STATUS, _SYNC_WRITE = 0x02, 0x08, 0x55, 0x83
_DRIVE_MODE, _TORQUE, _WATCHDOG, _PROFILE_VELOCITY, _GOAL, _POSITION = 10, 64, 98, 112, 116, 132
_COUNTS_PER_S = 0.229 / 60 * 4096  # one unit of profile velocity
_HARDWARE_ERRORS = {0: "input voltage", 2: "overheating", 3: "encoder", 4: "electrical shock", 5: "overload"}


def _crc16_of_byte(byte: int) -> int:
    value = byte << 8
    for _ in range(8):
        value = (value << 1 ^ 0x8005 if value & 0x8000 else value << 1) & 0xFFFF
    return value


_CRC16 = [_crc16_of_byte(byte) for byte in range(256)]


def _crc(data: bytes) -> bytes:
    crc = 0
    for byte in data:
        crc = (crc & 0xFF) << 8 ^ _CRC16[crc >> 8 ^ byte]
    return crc.to_bytes(2, "little")


def packet(servo_id: int, instruction: int, parameters: bytes = b"") -> bytes:
    body = (bytes((instruction,)) + parameters).replace(b"\xff\xff\xfd", b"\xff\xff\xfd\xfd")
    whole = _HEADER + struct.pack("<BH", servo_id, len(body) + 2) + body
    return whole + _crc(whole)


def status_data(servo_id: int, received: bytes) -> bytes | None:
    """The data of that servo's sound status packet. Noise and an adapter's echo of the question are passed over."""
    opening = _HEADER + bytes((servo_id,))
    start = -1
    while (start := received.find(opening, start + 1)) >= 0:
        whole = received[start : start + 7 + int.from_bytes(received[start + 5 : start + 7], "little")]
        if len(whole) >= 11 and whole[7] == _STATUS and not whole[8] & 0x7F and _crc(whole[:-2]) == whole[-2:]:
            return whole[7:-2].replace(b"\xff\xff\xfd\xfd", b"\xff\xff\xfd")[2:]
    return None


class Dynamixel(Protocol):
    silence_hint = "check the servo power, the IDs and the baud rate (57600 from the factory)"
    frame_overhead = 14
    needs_reply = is_bus = has_checksum = True

    def frame(self, moved: Sequence[int], counts: Sequence[int]) -> bytes:
        return self._sync_write(_GOAL, "i", ((index, counts[index]) for index in moved))

    def engage(self, indices: Sequence[int], counts: Sequence[int]) -> bytes:
        # The goal goes before the torque, or the servo snaps to an old one; and after, as torque may overwrite it.
        goals = self.frame(indices, counts)
        return self._set_all(_WATCHDOG, indices, 0) + goals + self._set_all(_TORQUE, indices, 1) + goals

    def release(self, indices: Sequence[int]) -> bytes:
        return self._set_all(_TORQUE, indices, 0)

    def cap_speeds(self, speeds: dict[int, float]) -> bytes:
        units = ((index, math.ceil(speed / _COUNTS_PER_S) if speed < 5e5 else 0) for index, speed in speeds.items())
        return self._sync_write(_PROFILE_VELOCITY, "i", units)

    def reboot(self, index: int) -> bytes:
        return packet(self.outputs[index], _REBOOT)

    def check(self, index: int) -> Query:
        return self._read(index, _TORQUE, "<B5xB", _health)

    def survey(self, index: int) -> list[Query]:
        setup = self._read(index, _DRIVE_MODE, "<BB36xii", partial(self._setup, index))
        return [setup, self.check(index), self._read(index, _POSITION, "<i", lambda counts: Reading(float(counts)))]

    def _setup(self, index: int, drive_mode: int, operating_mode: int, highest: int, lowest: int) -> Reading:
        servo = self.servos[index]
        if operating_mode != 3:
            cause = f"its operating mode is {operating_mode}; set it to 3, position control"
        elif drive_mode & 4:
            cause = "its drive mode has a time-based profile; set it to velocity-based"
        elif servo.lowest < lowest or servo.highest > highest:
            cause = f"its own position limits, {lowest}..{highest}, are narrower than the calibration's"
        else:
            return Reading()
        return Reading(fault=cause, is_usable=False)

    def _read(self, index: int, address: int, layout: str, meaning: Callable[..., Reading]) -> Query:
        servo_id, size = self.outputs[index], struct.calcsize(layout)

        def parse(received: bytes) -> Reading | None:
            data = status_data(servo_id, received)
            return meaning(*struct.unpack(layout, data)) if data is not None and len(data) == size else None

        return Query(packet(servo_id, _READ, struct.pack("<HH", address, size)), 11 + size, parse)

    def _set_all(self, address: int, indices: Sequence[int], value: int) -> bytes:
        return self._sync_write(address, "B", ((index, value) for index in indices))

    def _sync_write(self, address: int, kind: str, values: Iterable[tuple[int, int]]) -> bytes:
        entry = struct.Struct("<B" + kind)
        entries = b"".join([entry.pack(self.outputs[index], value) for index, value in values])
        return packet(_BROADCAST, _SYNC_WRITE, struct.pack("<HH", address, entry.size - 1) + entries)


def _health(torque: int, errors: int) -> Reading:
    if not errors:
        return Reading(is_on=bool(torque))
    fault = f"hardware error: {named_bits(errors, _HARDWARE_ERRORS)}"
    if torque:
        return Reading(is_on=True, fault=fault)
    return Reading(is_on=False, fault=f"{fault}; once the cause is gone, call reboot_servos", is_usable=False)
