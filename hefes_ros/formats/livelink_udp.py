"""Live Link Face's stream: one frame a datagram, in the app's ARKit mode."""

import ipaddress
import socket
import struct
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.behavior.mirror.mirror import Sighting
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import ChannelSet, Floats
from hefes_ros.formats.livelink import ANGLES, poses_of

PORT = 11111
_VERSION = 6
_FRAME_TIME_BYTES = 16  # frame, fraction of a frame, and the rate's numerator and denominator
_VALUE_COUNT = len(arkit.NAMES) + len(ANGLES)
_LONGEST_DATAGRAM = 2048
_MOST_DATAGRAMS_A_POLL = 256


class Frame(NamedTuple):
    device: str
    subject: str
    values: Floats | None  # in the order of the CSV's columns; None while the phone sees no face


def decode(datagram: bytes) -> Frame:
    if datagram[:1] != bytes([_VERSION]):
        raise HefesError("a datagram is not Live Link Face's; set the app to the mode Live Link (ARKit)")
    try:
        position, texts = 1, []
        for _ in range(2):
            (length,) = struct.unpack_from(">I", datagram, position)
            texts.append(struct.unpack_from(f"{length}s", datagram, position + 4)[0].decode(errors="replace"))
            position += 4 + length
        position += _FRAME_TIME_BYTES
        if len(datagram) == position or datagram[position:] == b"\0":
            return Frame(texts[0], texts[1], None)
        count, *values = struct.unpack_from(f">B{_VALUE_COUNT}f", datagram, position)
    except struct.error:
        raise HefesError("a Live Link Face datagram is cut short") from None
    if count != _VALUE_COUNT or not np.isfinite(values).all():
        raise HefesError(f"a Live Link Face datagram does not hold {_VALUE_COUNT} finite numbers")
    return Frame(texts[0], texts[1], np.array(values))


class Receiver:
    """Never blocks. It only receives, and sends nothing."""

    def __init__(self, address: str, port: int, channels: ChannelSet, warn: Callable[[str], None]) -> None:
        self._channels, self._warn = channels, warn
        self.subject = ""  # empty: any
        try:
            parsed = ipaddress.ip_address("127.0.0.1" if address.strip() in ("", "localhost") else address.strip())
        except ValueError:
            raise HefesError(f"{quoted(address)} is not an IP address of this machine, such as 192.168.1.20") from None
        try:
            self._socket = socket.socket(socket.AF_INET6 if parsed.version == 6 else socket.AF_INET, socket.SOCK_DGRAM)
            try:
                self._socket.bind((str(parsed), port))
            except OSError:
                self._socket.close()
                raise
        except OSError as error:
            raise HefesError(f"cannot listen on {parsed}, UDP port {port}: {error.strerror}") from None
        self._socket.setblocking(False)
        self.address, self.port = self._socket.getsockname()[:2]

    def poll(self) -> list[Sighting]:
        """The newest frame of each phone since the last call."""
        newest: dict[str, Floats] = {}
        for _ in range(_MOST_DATAGRAMS_A_POLL):
            try:
                frame = decode(self._socket.recv(_LONGEST_DATAGRAM))
            except OSError:
                break
            except HefesError as error:
                self._warn(str(error))
                continue
            if self.subject and frame.subject.casefold() != self.subject.casefold():
                self._warn(f"ignoring the Live Link subject {quoted(frame.subject)}")
            elif frame.values is not None:
                newest[f"Live Link subject {quoted(frame.subject)} of {quoted(frame.device)}"] = frame.values
        return [Sighting(who, self._pose(values)) for who, values in newest.items()]

    def close(self) -> None:
        self._socket.close()

    def _pose(self, values: Floats) -> Floats:
        weights, head, _ = np.split(values[None], [len(arkit.NAMES), len(arkit.NAMES) + 3], axis=1)
        return poses_of(arkit.NAMES, weights, head, self._channels).pose(0, self._channels)
