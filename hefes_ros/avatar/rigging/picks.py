"""A mesh's feature points and their areas of influence, as a mapping file holds them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.base.yaml_file import Field
from hefes_ros.facs.mpeg4 import FEATURE_POINTS

_RUN = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


@dataclass(frozen=True)
class Picks:
    """Vertices count from 0, through the model's meshes in turn."""

    points: Mapping[str, int] = field(default_factory=dict)
    areas: Mapping[str, Array] = field(default_factory=dict)


def point_named(written: str) -> str:
    if (name := written.strip().replace(",", ".")) not in FEATURE_POINTS:
        raise HefesError(f"MPEG-4 has no feature point {quoted(written)}; their names run from 2.1 to 11.6")
    return name


def read_picks(sections: Mapping[str, Field], vertex_count: int, topology: str) -> Picks:
    if "topology" in sections and sections["topology"].text().strip().casefold() != topology:
        raise sections["topology"].error(
            "the model's vertices or triangles are not those that the points were picked on; "
            "move this file away and pick them again, or remove this line if the vertices have kept their numbers"
        )
    points = {name: entry.integer(0, vertex_count - 1) for name, entry in _by_point(sections.get("points")).items()}
    areas = {}
    for name, entry in _by_point(sections.get("areas")).items():
        if name not in points:
            raise entry.error(f"the point {name} has an area, but no vertex under `points`")
        with entry.blamed():
            text = " ".join(each.text() for each in (entry.elements() if entry.is_list else [entry]))
            areas[name] = read_vertices(text, vertex_count)
    return Picks(points, {name: area for name, area in areas.items() if len(area)})


def _by_point(section: Field | None) -> dict[str, Field]:
    found = {}
    for written, entry in section.entries().items() if section else ():
        with entry.blamed():
            if (name := point_named(written)) in found:
                raise HefesError(f"the point {name} is given twice")
        found[name] = entry
    return found


def read_vertices(text: str, vertex_count: int) -> Array:
    """Numbers and runs, as in `4 7-12`. However the runs overlap, the work is that of the text and the mesh."""
    runs = []
    for word in text.replace(",", " ").replace(";", " ").replace("\N{EN DASH}", "-").split():
        if not (run := _RUN.fullmatch(word)) or (first := int(run[1])) > (last := int(run[2] or run[1])):
            raise HefesError(f"{quoted(word)} is neither a vertex's number nor a run such as 7-12")
        if last >= vertex_count:
            raise HefesError(f"there is no vertex {last}; the mesh has {vertex_count:,}, counted from 0")
        runs.append((first, last + 1))
    starts, ends = np.array(runs, int).reshape(-1, 2).T
    size = ends.max(initial=0) + 1
    return np.flatnonzero(np.cumsum(np.bincount(starts, minlength=size) - np.bincount(ends, minlength=size)))


def write_vertices(vertices: Array) -> str:
    ordered = np.unique(vertices)
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs if len(run))


def sections_of(picks: Picks) -> dict[str, Any]:
    """`points` and `areas`, in the standard's order."""
    return {
        "points": {name: int(picks.points[name]) for name in FEATURE_POINTS if name in picks.points},
        "areas": {name: write_vertices(picks.areas[name]) for name in FEATURE_POINTS if name in picks.areas},
    }
