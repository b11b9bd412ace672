"""Our own CSV: `time` in seconds from 0, then a column per channel. A gap is an empty cell."""

import math
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.facs.channels import ChannelSet
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.blendshapes import shapes_matrix, unused_names
from hefes_ros.formats.frames import Poses, Reading
from hefes_ros.formats.table import Parser, Table, number, seconds
from hefes_ros.formats.table_writer import write_numbers

_TIME_KEYS = ("time", "times", "time(s)", "time[s]", "seconds")


def recognises(table: Table) -> bool:
    """A title may begin with `Time` too, but a header has no figures in it."""
    return any(key in _TIME_KEYS for key in table.keys) and not any(
        key[:1].isdigit() and ":" in key for key in table.keys
    )


def read(table: Table, reading: Reading) -> Recording:
    time_key = next(key for key in table.keys if key in _TIME_KEYS)
    keys = {name: key for name, key in zip(table.names, table.keys, strict=True) if key and key != time_key}
    unknown = unused_names(tuple(keys), shapes_matrix(tuple(keys), reading.channels))
    names = tuple(name for name in keys if name not in unknown)
    parsers: dict[str, Parser] = {time_key: seconds} | {keys[name]: number for name in names}
    parsers |= {keys[name]: _remarks_only(name, reading.channels) for name in unknown}
    rows = table.read(parsers, reading.notes, short_rows=True)
    if not names:
        raise FileError(table.path, "has no column that names a channel")
    if unknown:
        reading.note(f"left out, since they hold no numbers: {', '.join(map(quoted, unknown[:12]))}")
    matrix = shapes_matrix(names, reading.channels)
    poses = Poses.through(rows.stacked([keys[name] for name in names]), matrix, reading.channels)
    return reading.recording(rows[time_key], poses, rows.lines)


def _remarks_only(name: str, channels: ChannelSet) -> Parser:
    """Remarks may stand beside the channels. Numbers under an unknown name would be lost, so they are refused."""

    def parse(text: str) -> float:
        try:
            if math.isnan(number(text)):
                return math.nan
        except HefesError:
            return math.nan
        try:
            channels.spelling(name)
        except HefesError as error:
            raise HefesError(f"{error} (a robot's own channels need its --calibration)") from None
        raise HefesError("other columns give the same channels; remove one")

    return parse


def write(recording: Recording, path: Path) -> list[str]:
    write_numbers(path, ["time", *recording.names], [recording.times, *np.transpose(recording.values)])
    return []
