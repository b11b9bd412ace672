"""What outlives a run: an emergency stop, and where the servos were left."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError
from hefes_ros.base.files import state_folder, write_atomically
from hefes_ros.base.kept_numbers import file_name_for, kept_numbers
from hefes_ros.base.yaml_file import read_yaml, to_yaml
from hefes_ros.facs.channels import Floats
from hefes_ros.robot.calibration import Calibration


def _folder() -> Path:
    return state_folder() / "servo_display"


class EstopLatch:
    """The stop is on for as long as its file exists, whatever the file holds."""

    def __init__(self, owner: str, is_emulated: bool = False) -> None:
        self._owner = owner
        self.path = _folder() / f"{file_name_for(owner)}.{'emulated-stop' if is_emulated else 'estop'}"

    def reason(self) -> str:
        if not os.path.lexists(self.path):
            return ""
        with suppress(FileError, KeyError):
            return read_yaml(self.path).entries()["reason"].text() or "an earlier stop"
        return "an earlier stop"

    def set(self, reason: str) -> None:
        try:
            write_atomically(self.path, to_yaml({"version": 1, "node": self._owner, "reason": reason}))
        except FileError:
            write_atomically(self.path, "")  # a full disk still has room for a file without the reason

    def clear(self) -> None:
        try:
            self.path.unlink(missing_ok=True)
        except NotADirectoryError:
            pass
        except OSError as error:
            raise FileError(self.path, f"cannot be deleted: {error.strerror}") from None


def latched_stops() -> list[Path]:
    """Those of every real head of this user."""
    return sorted(_folder().glob("*.estop"))


class LastPositions:
    """A board that cannot be asked goes on holding its pulses after a crash, and the next run must start from them.

    There is a file per port, so that a jog and a node share it. Each output has one number, 0 until known,
    after one for the port itself.
    """

    _SLOTS = 1 + 256

    def __init__(self, calibration: Calibration) -> None:
        self._neutral = calibration.mapping.neutral
        self._files: list[tuple[Floats, list[int], list[int]]] = []
        for board in calibration.boards:
            if board.port:
                servos = [servo for servo in calibration.servos if servo.board == board]
                name = file_name_for(f"{board.port}-{board.driver.name}-{board.device}-{board.address}")
                with suppress(FileError, OSError):  # a read-only system still starts, from neutral
                    mapped = self._map(_folder() / f"{name}.positions-1", board.port)
                    slots, indices = zip(*((1 + s.output, calibration.index[s.name]) for s in servos), strict=True)
                    self._files.append((mapped, list(slots), list(indices)))

    def load(self) -> Floats:
        positions = self._neutral.copy()
        for mapped, slots, indices in self._files:
            positions[indices] = np.where(mapped[slots] > 0, mapped[slots], positions[indices])
        return positions

    def store(self, sent: Floats) -> None:
        for mapped, slots, indices in self._files:
            mapped[slots] = np.where(sent[indices] > 0, sent[indices], mapped[slots])

    def _map(self, path: Path, port: str) -> Floats:
        mapped = kept_numbers(path, self._SLOTS)
        # A pty's number is reused by boards that have nothing to do with each other.
        identity = Path(port).stat().st_ctime if port.startswith("/dev/pts/") else 0.0
        if mapped[0] != identity:
            mapped[:], mapped[0] = 0.0, identity
        return mapped
