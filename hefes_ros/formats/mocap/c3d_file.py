"""Markers in C3D, through the `c3d` library."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from hefes_ros.base.errors import FileError, HefesError, require_extra
from hefes_ros.formats.frames import Reading
from hefes_ros.formats.mocap.markers import Take, check_count, checked_take

_BLOCK = 512
_HEADER_FRAMES = 65_535  # the most that its header can count


def recognises(head: bytes) -> bool:
    """The first byte says where the parameters begin, and their fourth names one of three processors."""
    processor = (head[0] - 1) * _BLOCK + 3 if len(head) > _BLOCK and head[1] == 0x50 else -1
    return _BLOCK < processor < len(head) and head[processor] in (84, 85, 86) and b"\0" in head[:_BLOCK]


@dataclass(frozen=True)
class C3dFile:
    path: Path

    def names(self) -> Sequence[str]:
        with self._opened() as reader:
            keys = ("POINT:LABELS", *(f"POINT:LABELS{number}" for number in range(2, 10)))
            labels = [label.strip("\0 ") for key in keys if reader.get(key) for label in reader.get(key).string_array]
            return labels[: reader.point_used]

    def take(self, chosen: Sequence[int], reading: Reading) -> Take:
        with self._opened() as reader:
            analog = int(reader.analog_used) * int(reader.analog_per_frame)
            frame_bytes = (4 * int(reader.point_used) + analog) * (4 if reader.point_scale < 0 else 2)
            room = (self.path.stat().st_size - (int(reader.header.data_block) - 1) * _BLOCK) // frame_bytes
            promised = int(reader.last_frame) - int(reader.first_frame) + 1
            # Some writers stop counting at the header's limit, and write on.
            count = max(room if reader.last_frame == _HEADER_FRAMES else min(promised, room), 0)
            check_count(self.path, count, len(chosen))
            reader.__class__ = type("Counted", (type(reader),), {"first_frame": 1, "last_frame": count})
            points, columns = np.empty((count, len(chosen), 4), np.float32), np.array(chosen)
            for row, (_, frame, _) in enumerate(
                reader.read_frames(copy=False, analog_transform=False, check_nan=False)
            ):
                points[row] = frame[columns, :4]
            rate = reading.fps or float(reader.point_rate)
        if count < promised:
            reading.note(f"it is cut short: {count:,} of its {promised:,} frames are there")
        if not count:
            raise FileError(self.path, "has no frames")
        return checked_take(self.path, rate, np.where(points[..., 3:] < 0, np.float32("nan"), points[..., :3]))

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        require_extra("mocap", "c3d")
        import c3d

        try:
            with self.path.open("rb") as file, warnings.catch_warnings():
                warnings.simplefilter("ignore")  # of analog data, and of lengths, which are checked here
                yield c3d.Reader(file)
        except HefesError:
            raise
        except Exception as error:  # the library lets out whatever a damaged file causes in it
            raise FileError(self.path, f"is a damaged C3D file: {str(error)[:200] or type(error).__name__}") from None
