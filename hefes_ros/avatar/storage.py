"""A built head as a NumPy archive. It is a cache, named after the code that made it, and no format for users."""

from dataclasses import fields
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from scipy import sparse

from hefes_ros.avatar.head import Head
from hefes_ros.avatar.rig import Rig
from hefes_ros.base.files import replacing

_SPARSE = {
    "shapes": sparse.csc_matrix,
    "shape_light": sparse.csc_matrix,
    "creases": sparse.csc_matrix,
    "binding": sparse.csr_matrix,
}
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def save_head(head: Head, path: Path) -> None:
    arrays = {field.name: getattr(head, field.name) for field in fields(Head)}
    groups = {"rig": vars(arrays.pop("rig")), **{name: arrays.pop(name) for name in ("margins", "openings", "marks")}}
    for name in _SPARSE:
        matrix = arrays.pop(name)
        groups[name] = {part: getattr(matrix, part) for part in _SPARSE_PARTS}
    arrays |= {f"{group}.{name}": value for group, members in groups.items() for name, value in members.items()}
    with replacing(path) as scratch:
        np.savez(scratch, **arrays)


def load_head(path: Path) -> Head | None:
    """None if the file is missing or damaged."""
    found: dict[str, Any] = {}
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            for key, array in archive.items():  # reading checks each CRC
                group, _, name = key.rpartition(".")
                (found.setdefault(group, {}) if group else found)[name] = array
        for name, kind in _SPARSE.items():
            *content, shape = (found[name][part] for part in _SPARSE_PARTS)
            found[name] = kind(tuple(content), tuple(shape))
        found["rig"] = Rig(**found["rig"] | {"shapes": tuple(found["rig"]["shapes"].tolist())})
        return Head(**found)
    except (OSError, BadZipFile, EOFError, ValueError, KeyError, TypeError, RuntimeError):
        return None
