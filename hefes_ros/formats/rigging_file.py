"""A mesh that is being rigged, and the mapping file that keeps its feature points."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.mapping import AXES, MAX_BYTES, VERSION, HeadMapping, read_mapping
from hefes_ros.avatar.rigging.bare import BareMesh
from hefes_ros.avatar.rigging.picks import Picks, read_picks, sections_of
from hefes_ros.base.files import check_size
from hefes_ros.base.yaml_file import to_yaml
from hefes_ros.formats.heads import blaming, is_mapping_file, read_model
from hefes_ros.formats.models.reading import Reading


@dataclass(frozen=True)
class Rigging:
    mapping: HeadMapping
    mesh: BareMesh
    picks: Picks

    def turned(self, up: Array | None, forward: Array | None) -> "Rigging":
        return replace(self, mapping=replace(self.mapping, up=up, forward=forward))

    def content(self, path: Path) -> bytes:
        """Of a mapping file at that path."""
        mapping = self.mapping
        model = os.path.relpath(mapping.model.parent.resolve() / mapping.model.name, path.parent.resolve())
        content: dict[str, Any] = {"version": VERSION, "model": model, "topology": self.mesh.topology}
        content |= {"up": axis_name(mapping.up), "forward": axis_name(mapping.forward)}
        content["gains"] = {name: entry.number() for name, entry in mapping.gains.items()}
        content["colours"] = {name: entry.text().lstrip("#") for name, entry in mapping.colours.items()}
        written = to_yaml({key: value for key, value in (content | sections_of(self.picks)).items() if value}).encode()
        check_size(written, path, MAX_BYTES)  # what is saved must open again
        return written


def axis_name(axis: Array | None) -> str:
    return "" if axis is None else max(AXES, key=lambda name: AXES[name] @ axis)


def mapping_of(path: Path) -> HeadMapping:
    """`path` is a mesh, or a mapping file that names one."""
    return read_mapping(path) if is_mapping_file(path) else HeadMapping(path)


def open_rigging(mapping: HeadMapping) -> Rigging:
    with blaming(mapping.model):
        mesh = BareMesh(read_model(Reading(mapping.model)))
    return Rigging(mapping, mesh, read_picks(mapping.rigging, len(mesh.points), mesh.topology))


def resumed(mesh_file: Path, saved: Path) -> HeadMapping | None:
    """The work on this mesh so far, if that is what `saved` holds."""
    if not saved.is_file() or not saved.stat().st_size:
        return None
    mapping = read_mapping(saved)
    return mapping if mapping.rigging and mapping.model.resolve() == mesh_file.resolve() else None
