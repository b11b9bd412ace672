"""Reads the meshes of a VRML 97 file, which is what Xface's heads come as. It has no shapes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import Array, unit
from hefes_ros.avatar.imported.model import Material, Mesh, Model
from hefes_ros.formats.models.reading import Reading, facing, fans, finite, within

# A text, a comment, a whole run of numbers, a bracket or a word
_TOKEN = re.compile(r'"[^"]*"?|#[^\n\r]*|[-+.0-9][-+.0-9eE,\s]*|[{}\[\]]|[^\s,{}\[\]"#]+')
_MAX_DEPTH = 64


@dataclass
class _Node:
    kind: str = ""
    name: str = ""
    values: dict[str, list[str]] = field(default_factory=dict)
    children: list["_Node"] = field(default_factory=list)

    def numbers(self, key: str, *default: float) -> Array:
        words = " ".join(self.values.get(key, ())).replace(",", " ").split()
        return finite(np.array(words or default, float))

    def below(self, *kinds: str) -> "_Node":
        found = next((child for child in self.children if child.kind == kinds[0]), _Node())
        return found.below(*kinds[1:]) if kinds[1:] else found


def read_vrml(content: bytes, reading: Reading) -> Model:
    text = content.decode("utf-8-sig", errors="replace")
    if not text.lstrip().upper().startswith("#VRML V2"):
        raise reading.error("is not VRML 97, which begins with '#VRML V2.0'; if it is compressed, gunzip it first")
    with reading.at("scene"):
        meshes = list(_meshes(_parse(text, reading), np.eye(4), 0, reading))
    if not meshes:
        raise reading.error("has no mesh: no Shape with an IndexedFaceSet")
    return Model(meshes)


def _parse(text: str, reading: Reading) -> _Node:
    opened, named, words = [_Node()], {}, ["", "", ""]
    for match in _TOKEN.finditer(text):
        reading.spend("records", 1)
        if (token := match[0])[0] in "#[]":
            continue
        if token == "{":
            node = _Node(words[2], words[1] if words[0] == "DEF" else "")
            opened[-1].children.append(node)
            opened.append(node)
        elif token == "}":
            named[opened[-1].name] = opened[-1]
            opened.pop()
        elif words[2] == "USE":
            opened[-1].children.append(named[token])
        elif token[0] in '"-+.0123456789' or token in ("TRUE", "FALSE"):
            opened[-1].values.setdefault(words[2], []).append(token.strip('"'))
            continue
        words = [*words[1:], token]
    if len(opened) != 1:
        raise ValueError("its braces do not match; is it cut short?")
    return opened[0]


def _meshes(node: _Node, matrix: Array, depth: int, reading: Reading) -> Iterator[Mesh]:
    reading.spend("nodes", 1)
    if depth > _MAX_DEPTH:
        raise reading.error(f"passes the limit of {_MAX_DEPTH} levels of nesting")
    if node.kind == "Transform":
        turn, centre, own = node.numbers("rotation", 0, 0, 1, 0), node.numbers("center", 0, 0, 0), np.eye(4)
        own[:3, :3] = Rotation.from_rotvec(unit(turn[:3]) * turn[3]).as_matrix() * node.numbers("scale", 1, 1, 1)
        own[:3, 3] = node.numbers("translation", 0, 0, 0) + centre - own[:3, :3] @ centre
        matrix = matrix @ own
    if node.kind == "Shape" and node.below("IndexedFaceSet").kind:
        yield _mesh(node, matrix, reading)
    for child in node.children:
        yield from _meshes(child, matrix, depth + 1, reading)


def _mesh(shape: _Node, matrix: Array, reading: Reading) -> Mesh:
    faces = shape.below("IndexedFaceSet")
    texts = (text for node in (faces, *faces.children) for listed in node.values.values() for text in listed)
    reading.spend_bytes(12 * sum(map(len, texts)))  # each number is a text for a while, and again at each USE
    points = faces.below("Coordinate").numbers("point").reshape(-1, 3)
    listed = faces.numbers("coordIndex").astype(int)
    sizes = np.diff(np.flatnonzero(np.r_[True, listed < 0, True])) - 1
    for what, amount in (("meshes", 1), ("vertices", len(points)), ("triangles", (sizes - 2).clip(0).sum())):
        reading.spend(what, amount)
    corners = facing(fans(sizes)[0], matrix)[:, :: -1 if faces.values.get("ccw") == ["FALSE"] else 1]
    uvs = faces.below("TextureCoordinate").numbers("point").reshape(-1, 2) * (1, -1) + (0, 1)
    on_picture = faces.numbers("texCoordIndex", *listed).astype(int)
    colour = shape.below("Appearance", "Material").numbers("diffuseColor", 1, 1, 1).clip(0, 1) ** 2.2
    material = Material(faces.name, tuple(colour.reshape(3)))
    if pictures := shape.below("Appearance", "ImageTexture").values.get("url"):
        material = Material(faces.name, texture=reading.texture(pictures[0]), cutoff=0.4)
    return Mesh(
        faces.name,
        points @ matrix[:3, :3].T + matrix[:3, 3],
        within(listed[listed >= 0], len(points), "a vertex")[corners],
        [material],
        np.zeros(len(corners), int),
        uvs[within(on_picture[on_picture >= 0], len(uvs), "a place on a texture")[corners]] if len(uvs) else None,
    )
