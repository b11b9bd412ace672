"""Follows an OpenFace CSV or a FaceReader log while the tracker writes it."""

import math
import re
import stat
from collections.abc import Callable
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.behavior.mirror.mirror import Sighting
from hefes_ros.formats import facereader, openface
from hefes_ros.formats.frames import Reading
from hefes_ros.formats.recordings import find_table
from hefes_ros.formats.table import HEAD_BYTES, MAX_TITLE_LINES, Rows, Table

_NEWEST_BYTES = 128 * 1024  # only the newest rows matter, however far the file has run ahead
_MARK_BYTES = 64
_LONGEST_STATE_S = 60.0


class GrowingLog:
    """Waits for the file, skips what it held already, and starts again when the tracker does."""

    def __init__(self, reading: Reading, warn: Callable[[str], None]) -> None:
        self._reading, self._warn = reading, warn
        self._found: tuple[Table, openface.Decoder | facereader.Decoder] | None = None
        self._stamp: tuple[int, int, int] | None = None
        self._offset, self._mark = 0, b""  # how far it has been read, and the bytes just before that
        self._state: list[Sighting] = []
        self._state_until = -math.inf
        self._is_first_look = True

    def use(self, reading: Reading) -> None:
        """Other options, or another library, for the same file."""
        self._reading, self._found = reading, None

    def poll(self, now: float) -> list[Sighting]:
        """The newest row of each face since the last call. It never raises, and never blocks."""
        path, is_first_look, self._is_first_look = self._reading.path, self._is_first_look, False
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise FileError(path, "is not an ordinary file")
            if (stamp := (status.st_ino, status.st_size, status.st_mtime_ns)) != self._stamp:
                self._stamp = stamp
                with path.open("rb") as file:
                    sightings = self._read(file, status.st_size, is_first_look)
                if sightings is not None:
                    holds = self._found is not None and self._found[1].holds
                    self._state, self._state_until = sightings, now + _LONGEST_STATE_S if holds else -math.inf
                    return sightings
        except FileNotFoundError:
            self._warn(f"waiting for {path}")
        except OSError as error:
            self._warn(f"{path}: cannot be read: {error.strerror}")
        except HefesError as error:
            self._warn(str(error))
        return self._state if now < self._state_until else []

    def _read(self, file: BinaryIO, size: int, is_first_look: bool) -> list[Sighting] | None:
        """None if no row is new."""
        file.seek(self._offset - len(self._mark))
        if file.read(len(self._mark)) != self._mark:  # it is another file now
            self._found, self._offset, self._mark, self._state = None, 0, b"", []
        start = max(self._offset, size - _NEWEST_BYTES)
        file.seek(start)
        block = file.read(size - start)
        block = block[: max(block.rfind(b"\n"), block.rfind(b"\r")) + 1]
        if not block:
            return None
        lines = re.split(rb"\r\n?|\n", block)[(start > self._offset) : -1]
        self._offset, self._mark = start + len(block), block[-_MARK_BYTES:]
        if not (found := self._found or self._find_header(file)) or is_first_look:
            return None
        table, decoder = found
        lines = [line for line in lines if line.lstrip(b' "')[:1].isdigit()]  # not the header, nor what is above it
        if not lines:
            return None
        try:
            rows, _ = table.parse(b"\n".join([*lines, b""]), 1, decoder.parsers, short_rows=False)
            return self._sightings(rows, decoder) if rows else None
        except FileError as error:  # lines are not counted here, since most are skipped
            raise HefesError(re.sub(r", line \d+", ", a new row", str(error), count=1)) from None

    def _find_header(self, file: BinaryIO) -> tuple[Table, openface.Decoder | facereader.Decoder] | None:
        file.seek(0)
        head = file.read(min(HEAD_BYTES, self._offset))
        found = find_table(self._reading.path, head)
        if found and found[1] in (openface, facereader) and found[0].encoding.startswith("utf-8"):
            self._found = found[0], found[1].Decoder(found[0], replace(self._reading, notes=[]))
        elif found or len(head.splitlines()) > MAX_TITLE_LINES or len(head) == HEAD_BYTES:
            raise FileError(self._reading.path, "is neither an OpenFace CSV nor a FaceReader log in UTF-8")
        return self._found

    def _sightings(self, rows: Rows, decoder: openface.Decoder | facereader.Decoder) -> list[Sighting]:
        if isinstance(decoder, openface.Decoder):
            decoder.check_one_row_a_face(rows)
        faces, poses = decoder.faces(rows), decoder.poses(rows)
        newest = {face: row for row, face in enumerate(faces.tolist()) if self._reading.face in (None, face)}
        return [
            Sighting(f"face {face:g} of {self._reading.path}", poses.pose(row, self._reading.channels), decoder.blinks)
            for face, row in newest.items()
            if not (math.isnan(face) or np.isnan(poses.values[row]).all())
        ]
