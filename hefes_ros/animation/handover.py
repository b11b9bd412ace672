"""Lets a run that follows a crash begin at the last frame, and not at neutral."""

from contextlib import suppress

import numpy as np

from hefes_ros.animation.request import Request
from hefes_ros.base.errors import FileError
from hefes_ros.base.files import state_folder
from hefes_ros.base.kept_numbers import file_name_for, kept_numbers
from hefes_ros.facs.channels import ChannelSet, Floats

SOURCE = "animation/restart"
FRESH_S = 10.0
_COVER_S, _FADE_S = 1.0, 0.5  # senders repeat their requests under the cover


class Handover:
    """Times are the wall clock's, which the two runs share."""

    def __init__(self, owner: str, channels: ChannelSet) -> None:
        self._names = channels.names
        self._path = state_folder() / "animation" / f"{file_name_for(owner)}.frame-1"
        self._kept = np.zeros(1 + len(channels))  # the time, then the frame
        with suppress(FileError, OSError):  # a read-only system still starts
            self._kept = kept_numbers(self._path, len(self._kept))

    def request(self, now: float) -> Request | None:
        kept_at, *frame = self._kept.tolist()
        if not 0.0 <= now - kept_at <= FRESH_S:
            return None
        return Request(
            SOURCE, names=self._names, values=frame, priority=255, attack=0.0, hold=_COVER_S, release=_FADE_S
        )

    def keep(self, frame: Floats, now: float) -> None:
        self._kept[0], self._kept[1:] = now, frame

    def close(self) -> None:
        """After a clean stop, the next run starts at neutral."""
        with suppress(OSError):
            self._path.unlink()
