"""A scene's displacers and coordinate interpolators, each as one region's part of a named shape."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.base.errors import quoted
from hefes_ros.facs.shape_names import is_known_shape
from hefes_ros.formats.x3d.names import CORRECTIVE, action_in
from hefes_ros.formats.x3d.scene import COORDINATES, Node, Scene

_MOST_UNEXPLAINED = 0.05  # of an interpolator's squared motion


@dataclass(frozen=True, eq=False)
class Morph:
    name: str
    node: Node
    coordinate: Node
    vertices: Array
    offsets: Array
    curve: tuple[Array, Array] | None = None  # an interpolator's keys, and the shape's weight at each
    is_driven: bool = True  # False for the single keys of an interpolator, which only a mapping file can use


def find_morphs(scene: Scene) -> list[Morph]:
    """Those that move anything."""
    namer, morphs = _Namer(scene), []
    for holder, coordinate in _displaced(scene):
        for node in holder.all("hanimdisplacer"):
            if (offsets := node.numbers("displacements", 3)).any():
                if coordinate is None:
                    scene.reading.note("displacers whose segment has no coord, or figure no skinCoord, are left out")
                    continue
                scene.reading.spend_bytes(offsets.nbytes)
                vertices = node.indices("coordindex", len(coordinate.numbers("point", 3)))
                if len(vertices) != len(offsets):
                    raise node.element.error(f"has {len(vertices):,} indices but {len(offsets):,} displacements")
                morphs.append(Morph(namer.name(node, holder.text("name")), node, coordinate, vertices, offsets))
    return morphs + _interpolated(scene, namer)


def keys_of(node: Node, width: int) -> tuple[Array, Array]:
    """An interpolator's keys, and `width` numbers for each."""
    keys, values = node.numbers("key"), node.numbers("keyvalue")
    if len(values) != width * len(keys):
        raise node.element.error(f"has {len(keys):,} keys, so needs {width * len(keys):,} values, not {len(values):,}")
    if (np.diff(keys) < 0).any():
        raise node.element.error("its keys must not fall")
    return keys, values.reshape(len(keys), width)


def skin_of(humanoid: Node) -> Node | None:
    coordinates = [(field, child) for field, child in humanoid.children if child.kind in COORDINATES]
    return next((child for field, child in coordinates if field != "skinbindingcoords"), None)


def _displaced(scene: Scene) -> list[tuple[Node, Node | None]]:
    """Each segment and joint, with the points that its displacers refer to."""
    found = {node: node.first(*COORDINATES) for node in scene.nodes if node.kind == "hanimsegment"}
    for humanoid in (node for node in scene.nodes if node.kind == "hanimhumanoid"):
        waiting, skin = list(humanoid.all("hanimjoint")), skin_of(humanoid)
        while waiting:
            if (joint := waiting.pop()) not in found:
                found[joint] = skin
                waiting += joint.all("hanimjoint")
    return list(found.items())


def _interpolated(scene: Scene, namer: "_Namer") -> list[Morph]:
    """The regions of one shape take the same key for it: the one at which they are furthest from rest."""
    groups: dict[tuple[str, bytes], list[tuple[Node, Node, Array]]] = defaultdict(list)
    for node in scene.nodes:
        if node.kind == "coordinateinterpolator" and len(node.numbers("keyvalue")):
            for coordinate, field in dict.fromkeys(scene.targets.get((node, "value"), ())):
                if coordinate.kind in COORDINATES and field == "point":
                    rest = coordinate.numbers("point", 3).ravel()
                    keys, values = keys_of(node, len(rest))
                    scene.reading.spend_bytes(values.nbytes)
                    if (frames := values - rest).any():
                        groups[namer.name(node, ""), keys.tobytes()].append((node, coordinate, frames))
    morphs = []
    for (name, _), regions in groups.items():
        whole = np.hstack([frames for _, _, frames in regions])
        sizes = (whole**2).sum(axis=1)
        peak = int(sizes.argmax())
        weights = whole @ whole[peak] / max(sizes[peak], 1e-300)
        shapes, curve = {name: peak}, (regions[0][0].numbers("key"), weights)
        if (sizes - weights.clip(0) ** 2 * sizes[peak]).max() > _MOST_UNEXPLAINED * sizes[peak]:
            scene.reading.note(f"{quoted(name)} is more than one movement; its shape is key {peak}, the largest")
            shapes |= {f"key {key} of {name}": key for key in np.flatnonzero(sizes).tolist()}
        scene.reading.spend("records", len(shapes) * len(regions))
        for node, coordinate, frames in regions:
            vertices = np.arange(frames.shape[1] // 3)
            for shape, key in shapes.items():
                morphs.append(
                    Morph(shape, node, coordinate, vertices, frames[key].reshape(-1, 3), curve, shape == name)
                )
    return morphs


class _Namer:
    """A file may name the action on the morph itself, on what drives it, or only in its title."""

    def __init__(self, scene: Scene) -> None:
        self._drivers: dict[Node, Node] = {}
        for (source, _), targets in scene.targets.items():
            for target, field in targets:
                if field in ("weight", "fraction") and source.kind in ("scalarinterpolator", "timesensor"):
                    self._drivers.setdefault(target, source)
        # A name further up speaks for a morph only if nothing else hangs on it.
        self._adapters: dict[Node, int] = defaultdict(int)
        for node, driver in self._drivers.items():
            self._adapters[driver] += node.kind == "scalarinterpolator"
        kinds = ("hanimdisplacer", "coordinateinterpolator")
        sources = {self._drivers.get(node, node) for node in scene.nodes if node.kind in kinds}
        self._title = scene.title if len(sources) == 1 else ""

    def name(self, node: Node, region: str) -> str:
        if node.text("description").endswith(CORRECTIVE):
            return node.text("description")
        written = node.text("name") or node.text("def")
        own = re.sub(r"_action$", "", written, flags=re.IGNORECASE)
        if own.lower() != region.lower() and is_known_shape(own):
            return own
        driver = self._drivers.get(node)
        clock = self._drivers.get(driver) if driver else None
        above = [each.text("def") for each in (driver, clock if clock and self._adapters[clock] == 1 else None) if each]
        for name in (own, node.text("def"), *above, node.text("description"), self._title):
            if action := action_in(name):
                return action
        return above[0] if above and own == written else own or f"line {node.element.line}"
