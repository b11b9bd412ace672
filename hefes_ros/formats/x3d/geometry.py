"""The triangles, colours and material of one X3D Shape."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import Array, unit
from hefes_ros.avatar.imported.model import Material
from hefes_ros.formats.models.reading import Reading, fans
from hefes_ros.formats.x3d.scene import Node

# With the corners of each face, where that is fixed
MESHES = {"indexedfaceset": 0, "indexedtriangleset": 3, "triangleset": 3, "indexedquadset": 4, "quadset": 4}
# Where a head is cut into H-Anim's regions, these tell its eyes and lips without a texture. Linear RGB.
_REGION_COLOURS = {
    "pupil|iris": (0.05, 0.025, 0.015),
    "conjunctiva": (0.92, 0.89, 0.85),
    "vermill?ion": (0.55, 0.18, 0.17),
    "eyebrow|scalp": (0.07, 0.03, 0.013),
}


@dataclass(frozen=True)
class Faces:
    triangles: Array
    uvs: Array | None
    colours: Array | None  # per corner


def read_faces(node: Node, count: int, reading: Reading) -> Faces:
    """`count` is the number of its points."""
    if size := MESHES[node.kind]:
        written = node.indices("index", count) if node.kind.startswith("indexed") else np.arange(count)
        places = np.arange(len(written) // size * size)
        sizes = np.full(len(places) // size, size)
    else:
        written = node.indices("coordindex", count, least=-1)
        places = np.flatnonzero(written >= 0)
        sizes = np.diff(np.r_[-1, np.flatnonzero(written < 0), len(written)]) - 1
    reading.spend_bytes(8 * written.nbytes)
    reading.spend("triangles", np.maximum(sizes - 2, 0).sum())
    corners, faces = fans(sizes)
    corners = places[corners if node.flag("ccw", True) else corners[:, ::-1]]

    def chosen(values: Array, field: str, is_per_face: bool = False) -> Array:
        at = np.repeat(faces[:, None], 3, axis=1) if is_per_face else corners
        given = node.indices(field, len(values), least=-1)
        reading.spend_bytes(given.nbytes)
        order = given if len(given) else np.arange(len(sizes)) if is_per_face else written
        if at.size and (at.max() >= len(order) or not 0 <= order[at].min() <= order[at].max() < len(values)):
            raise node.element.error(f"{field} does not give a value to every corner")
        return values[order[at]]

    uvs = colours = None
    mapping = (node.first("multitexturecoordinate") or node).first("texturecoordinate")
    if mapping and len(points := mapping.numbers("point", 2)):
        uvs = chosen(points, "texcoordindex") * (1, -1) + (0, 1)
    paint = node.first("color", "colorrgba")
    if paint and len(values := paint.numbers("color", 3 if paint.kind == "color" else 4)):
        is_per_face = not size and not node.flag("colorpervertex", True)
        colours = chosen(values, "colorindex", is_per_face)[..., :3].clip(0, 1) ** 2.2
    return Faces(written[corners], uvs, colours)


class Materials:
    """A texture is read once, however many shapes use it."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._urls: dict[Node, tuple[str, bool]] = {}
        self._textures: dict[str, Callable[[], Array | None]] = {}

    def paint(self, shape: Node, geometry: Node, name: str, faces: Faces) -> tuple[Material, Faces]:
        """With the faces again, coloured if the file leaves a region grey that its name tells the colour of."""
        appearance = shape.first("appearance") or shape
        given = appearance.first("material", "physicalmaterial", "unlitmaterial")
        field = {"physicalmaterial": "basecolor", "unlitmaterial": "emissivecolor"}.get(given.kind if given else "")
        colour = given.vector(field or "diffusecolor", 1, 1, 1).clip(0, 1) ** 2.2 if given else np.ones(3)
        opacity = 1 - float(given.vector("transparency", 0)[0]) if given else 1.0
        images = [
            child
            for container, child in (*appearance.children, *(given.children if given else ()))
            if child.kind == "imagetexture" and container in ("", "texture", "diffusetexture", "basetexture")
        ]
        texture, is_found = self._texture(images[0]) if images else (Material.texture, False)
        if faces.colours is not None or (is_found and np.ptp(colour) < 0.02):  # exporters leave a grey under a texture
            colour = np.ones(3)
        elif np.ptp(colour) < 0.02:
            for own in (own for pattern, own in _REGION_COLOURS.items() if re.search(pattern, name.lower())):
                colour, faces = np.ones(3), replace(faces, colours=np.broadcast_to(own, (*faces.triangles.shape, 3)))
        is_two_sided = not geometry.flag("solid", True)
        return Material(name, tuple(colour), opacity, texture, 0.4 * is_found, is_two_sided), faces

    def _texture(self, image: Node) -> tuple[Callable[[], Array | None], bool]:
        if image not in self._urls:
            urls = image.strings("url")[:8] or [""]
            self._urls[image] = next(((url, True) for url in urls if self._reading.beside(url)), (urls[0], False))
        url, is_found = self._urls[image]
        return self._textures.setdefault(url, self._reading.texture(url)), is_found


def matrix_of(node: Node) -> Array:
    """Of a Transform, or of an H-Anim node that is one."""
    linear, centre = np.diag(node.vector("scale", 1, 1, 1)), node.vector("center", 0, 0, 0)
    if (axes := _turn(node, "scaleorientation")) is not None:
        linear = axes @ linear @ axes.T
    if (turn := _turn(node, "rotation")) is not None:
        linear = turn @ linear
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, node.vector("translation", 0, 0, 0) + centre - linear @ centre
    return matrix


def _turn(node: Node, field: str) -> Array | None:
    values = node.vector(field, 0, 0, 1, 0)
    return Rotation.from_rotvec(unit(values[:3]) * values[3]).as_matrix() if values[3] else None
