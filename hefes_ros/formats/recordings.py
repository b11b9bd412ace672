"""Reads any recording, knowing its kind by its content, and writes the kinds in WRITERS."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType

from hefes_ros.base.errors import FileError, HefesError, quoted, suggestion
from hefes_ros.base.files import replacing
from hefes_ros.behavior.mirror.sides import SIDEWAYS, other_side
from hefes_ros.facs.channels import STANDARD, ChannelSet
from hefes_ros.facs.expression import Expression
from hefes_ros.facs.recording import Recording
from hefes_ros.formats import blendshapes, channel_csv, facereader, fap, fap_text, lip_sync, livelink, openface, pyfeat
from hefes_ros.formats.frames import Reading, read_head
from hefes_ros.formats.mocap import marker_files, simulation
from hefes_ros.formats.table import Table, possible_tables
from hefes_ros.formats.x3d import motion as x3d_motion

WRITERS = {"csv": channel_csv.write, "livelink": livelink.write, "fap": fap.write, "trc": simulation.write_trc}
_TABLE_FORMATS = (livelink, facereader, pyfeat, openface, channel_csv)
_KINDS = (
    "our CSV (a `time` column, then channels), OpenFace, py-feat, FaceReader, Live Link Face CSV, blendshape JSON, "
    "MPEG-4 .fap, markers in C3D, TRC or CSV, X3D, Rhubarb, Polly and WAV"
)


class UnknownRecordingError(FileError):
    """The file is of no kind that is read here, as opposed to a faulty one of a known kind."""


def read_recording(
    path: Path | str,
    expressions: Mapping[str, Expression] | None = None,
    *,
    channels: ChannelSet = STANDARD,
    fps: float | None = None,
    face: int | None = None,
    full_scale: float | None = None,
    emotions: bool = False,
    swap_sideways: str = "none",
    markers: Path | str | None = None,
    neutral: str | float | None = None,
) -> Recording:
    """The options are those of `hefes convert`. Without `expressions`, FaceReader's scores blend the user's library."""
    reading = Reading(Path(path), expressions, channels, fps, face, full_scale, emotions)
    reading = replace(
        reading, markers=Path(markers) if markers else None, neutral=None if neutral is None else str(neutral)
    )
    if swap_sideways not in SIDEWAYS:
        raise HefesError(f"unknown pair {quoted(swap_sideways)}; {suggestion(swap_sideways, SIDEWAYS)}")
    recording = _read(reading)
    names = tuple(other_side(name) if name in SIDEWAYS[swap_sideways] else name for name in recording.names)
    return (
        recording if names == recording.names else Recording(names, recording.times, recording.values, recording.notes)
    )


def write_recording(recording: Recording, path: Path | str, kind: str = "csv") -> list[str]:
    """Replaces the file atomically. Returns notes on what that kind could not hold."""
    if kind not in WRITERS:
        raise HefesError(f"unknown kind of recording {quoted(kind)}; {suggestion(kind, WRITERS)}")
    with replacing(Path(path)) as scratch:
        return WRITERS[kind](recording, scratch)


def find_table(path: Path, head: bytes) -> tuple[Table, ModuleType] | None:
    """The header among the first lines, and the module that reads such a table."""
    for table in possible_tables(path, head):
        for module in _TABLE_FORMATS:
            if module.recognises(table):
                return table, module
    return None


def _read(reading: Reading) -> Recording:
    head = read_head(reading.path)
    if fap_text.recognises(head):
        return fap.read(reading)
    found = find_table(reading.path, head)
    if found and (found[1] is not channel_csv or any(map(reading.channels.knows, found[0].names))):
        return found[1].read(found[0], reading)
    if source := marker_files.recognised(reading.path, head):
        from hefes_ros.formats.mocap import capture

        return capture.read(source, reading)
    if x3d_motion.recognises(head):
        return x3d_motion.read(reading)
    if lip_sync.recognises(head):
        return lip_sync.read_recording(reading.path)
    if blendshapes.recognises(head):
        return blendshapes.read(reading)
    if found:  # a `time` column without any channel beside it, which that reader explains
        return channel_csv.read(found[0], reading)
    if head and reading.path.suffix.lower() == ".fap":  # a faulty one, which that reader explains
        return fap.read(reading)
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UnknownRecordingError(reading.path, "is a workbook or an archive; save the table in it as CSV")
    raise UnknownRecordingError(reading.path, f"is no recording of a known kind: {_KINDS}" if head else "is empty")
