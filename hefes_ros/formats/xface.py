"""Reads Xface's .fdp: the feature points of a head, and the vertices that each of them moves."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.model import Model
from hefes_ros.avatar.rigging.picks import Picks, point_named
from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.base.files import MEGABYTE
from hefes_ros.base.xml_file import Element, read_xml
from hefes_ros.facs.mpeg4 import REGIONS, STANDARD_FAPUS

MAX_BYTES = 8 * MEGABYTE
MAX_POINTS = 2000


@dataclass(frozen=True)
class FdpPoint:
    name: str
    part: str  # of the model; its vertices count from 0
    vertex: int
    area: Array
    source: Element


@dataclass(frozen=True)
class Fdp:
    units: dict[str, float]  # the FAPUs, as the file states them
    mesh_file: str  # at rest
    points: list[FdpPoint]  # one may be there again, for each other part that it moves

    @property
    def face(self) -> str:
        """The part with the most points."""
        return Counter(point.part for point in self.points).most_common(1)[0][0]


def read_fdp(path: Path) -> Fdp:
    root = read_xml(path, MAX_BYTES)
    if not root.is_a("xfdp"):
        raise root.error("is not an Xface .fdp file, which begins with <xfdp>")
    if not 0 < len(listed := list(root.all("fdp"))) <= MAX_POINTS:
        raise root.error(f"expected 1 to {MAX_POINTS:,} <fdp> elements")
    stated = [fapu for head in root.all("head") for fapu in head.all("fapu")]
    units = {u: fapu.number(f"{u}0") for fapu in stated for u in STANDARD_FAPUS if f"{u.lower()}0" in fapu.attributes}
    entities = [entity for source in root.all("source") for entity in source.all("entity")]
    at_rest = [entity for entity in entities if entity.attributes.get("alias", "").strip().casefold() == "rest"]
    files = [mesh.attributes.get("file", "").strip() for entity in at_rest for mesh in entity.all("mesh")]
    return Fdp(units, files[0] if files else "", [_point(element) for element in listed])


def _point(element: Element) -> FdpPoint:
    try:
        name = point_named(element.attributes.get("name", ""))
    except HefesError as error:
        raise element.error(str(error)) from None
    if not ((vertex := element.number("index")).is_integer() and 0 <= vertex < 1e9):
        raise element.error(f"the index {vertex:g} is not a vertex's number")
    words = indices.text.replace(",", " ").split() if (indices := element.find("indices")) else []
    if wrong := [word for word in words if not (word.isdecimal() and len(word) < 10)]:
        raise (indices or element).error(f"{quoted(wrong[0])} is not a vertex's number")
    area = np.fromiter(map(int, words), int)
    return FdpPoint(name, element.attributes.get("affects", "").strip(), int(vertex), area, element)


def picks_on(model: Model, fdp: Fdp) -> Picks:
    """Off the face, only the tongue's points count. The others there mark teeth, lashes and eyes, which are found."""
    sizes, face = [len(mesh.points) for mesh in model.meshes], fdp.face
    starts = np.cumsum([0, *sizes])
    points, areas = dict[str, int](), dict[str, Array]()
    for point in fdp.points:
        if point.part != face and (point.name not in REGIONS["tongue"] or len(sizes) == 1):
            continue
        part = _part_of(model, point)
        if (last := point.area.max(initial=point.vertex)) >= sizes[part]:
            cause = f"names the vertex {last}, but {quoted(point.part)} has only {sizes[part]:,}"
            raise point.source.error(f"{cause}; is this the mesh that the file was made for?")
        points.setdefault(point.name, int(starts[part] + point.vertex))
        if len(point.area) and point.part == face:
            areas[point.name] = np.union1d(areas.get(point.name, point.area[:0]), starts[part] + point.area)
    return Picks(points, areas)


def _part_of(model: Model, point: FdpPoint) -> int:
    """By its name, or by the number that Xface gives a part without one, as in `alice.wrl_3`."""
    names = [mesh.name.casefold().removesuffix("-faces") for mesh in model.meshes]
    if len(names) == 1:
        return 0
    if (name := point.part.casefold().removesuffix("-faces")) in names:
        return names.index(name)
    if (number := name.rpartition("_")[2]).isdecimal() and len(number) < 5 and int(number) < len(names):
        return int(number)
    raise point.source.error(f"the model has no part {quoted(point.part)}; {suggestion(name, names)}")
