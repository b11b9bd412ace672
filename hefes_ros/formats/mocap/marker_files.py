"""Tells the kinds of marker file by their first bytes."""

from pathlib import Path

from hefes_ros.formats.frames import check_file_size
from hefes_ros.formats.mocap import c3d_file, marker_table
from hefes_ros.formats.mocap.markers import MAX_BYTES, MarkerFile


def recognised(path: Path, head: bytes) -> MarkerFile | None:
    file = c3d_file.C3dFile(path) if c3d_file.recognises(head) else marker_table.recognised(path, head)
    if file:
        check_file_size(path, MAX_BYTES)
    return file
