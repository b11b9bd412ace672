"""Reads an X3D scene as a model: its meshes, H-Anim's joints, and its displacers and interpolators as shapes."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.model import Bone, Material, Mesh, Model
from hefes_ros.formats.models.gltf import EXPORT_KEY
from hefes_ros.formats.models.reading import Reading, facing, finite
from hefes_ros.formats.x3d.geometry import MESHES, Faces, Materials, matrix_of, read_faces
from hefes_ros.formats.x3d.morphs import Morph, find_morphs, skin_of
from hefes_ros.formats.x3d.names import BONES, joint_name
from hefes_ros.formats.x3d.scene import COORDINATES, Node, Scene

_TRANSFORMS = ("transform", "hanimhumanoid", "hanimjoint", "hanimsite", "cadpart")
_UNDRAWN = ("protoinstance", "script")


def read_x3d(content: bytes, reading: Reading) -> Model:
    scene = Scene(content, reading)
    with reading.at("scene"):
        walk = _Walk(reading)
        walk.visit(scene.root, np.eye(4), "", -1, None)
        if not walk.pieces:
            raise reading.error("has no mesh: no Shape with an IndexedFaceSet, or with a set of triangles or quads")
        morphs: dict[Node, dict[str, list[Morph]]] = defaultdict(lambda: defaultdict(list))
        for morph in find_morphs(scene):
            morphs[morph.coordinate][morph.name].append(morph)
        meshes = [_mesh(piece, morphs[piece.coordinate], walk, reading) for piece in walk.pieces.values()]
        return Model(meshes, walk.bones, exported=_exported(scene))


@dataclass
class _Piece:
    """The shapes that share their points and their place."""

    coordinate: Node
    matrix: Array
    bone: int
    faces: list[Faces] = field(default_factory=list)
    materials: list[Material] = field(default_factory=list)


class _Walk:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._materials = reading, Materials(reading)
        self.pieces: dict[tuple[Node, bytes], _Piece] = {}
        self.bones: list[Bone] = []
        self.skins: dict[Node | None, list[tuple[int, Node]]] = defaultdict(list)  # the joints that hold each

    def visit(self, node: Node, matrix: Array, name: str, bone: int, skin: Node | None) -> None:
        """`name` is that of the nearest named group, and `skin` the points of the figure that it is in."""
        if node.kind in _UNDRAWN or not node.flag("visible", True):
            return
        name = node.text("name") or node.text("def") or name
        if node.kind == "shape":
            self._shape(node, matrix, name, bone)
            return
        if node.kind in _TRANSFORMS:
            self._reading.spend("nodes", 1)
            matrix = finite(matrix @ matrix_of(node))
        if node.kind == "hanimhumanoid":
            skin = skin_of(node)
        if node.kind == "hanimjoint":
            centre = matrix @ [*node.vector("center", 0, 0, 0), 1]
            self.bones.append(Bone(BONES.get(joint_name(name), name), bone, centre[:3]))
            bone = len(self.bones) - 1
            self.skins[skin].append((bone, node))
        children = [child for container, child in node.children if container not in ("metadata", "proxy")]
        if node.kind in ("switch", "lod"):
            choice = int(node.vector("whichchoice", -1)[0]) if node.kind == "switch" else 0
            children = [child for child in children if not child.kind.startswith("metadata")][choice : choice + 1]
        for child in children:
            self.visit(child, matrix, name, bone, skin)

    def _shape(self, shape: Node, matrix: Array, name: str, bone: int) -> None:
        self._reading.spend("meshes", 1)
        if shape.first("indexedtrianglestripset", "trianglestripset", "indexedtrianglefanset", "trianglefanset"):
            self._reading.note("strips and fans of triangles are left out; save them as an IndexedFaceSet")
        geometry = shape.first(*MESHES)
        if not geometry or not (coordinate := geometry.first(*COORDINATES)):
            return
        count = len(coordinate.numbers("point", 3))
        if not len((faces := read_faces(geometry, count, self._reading)).triangles):
            return
        if (key := (coordinate, matrix.tobytes())) not in self.pieces:
            self._reading.spend("vertices", count)
            self.pieces[key] = _Piece(coordinate, matrix, bone)
        material, faces = self._materials.paint(shape, geometry, name, faces)
        self.pieces[key].faces.append(faces)
        self.pieces[key].materials.append(material)


def _mesh(piece: _Piece, morphs: dict[str, list[Morph]], walk: _Walk, reading: Reading) -> Mesh:
    linear = piece.matrix[:3, :3].T
    points = finite(piece.coordinate.numbers("point", 3) @ linear + piece.matrix[:3, 3])
    reading.spend("shapes", len(morphs))
    reading.spend_bytes(sum(morph.offsets.nbytes for parts in morphs.values() for morph in parts))

    def offsets(parts: list[Morph]) -> Array:
        total = np.zeros_like(points)
        for morph in parts:
            if morph.curve is None:
                np.add.at(total, morph.vertices, morph.offsets)
            else:  # interpolators replace the points, so they do not add up
                total[:] = morph.offsets
        return finite(total @ linear)

    def attribute(key: str, shape: str) -> Array | None:
        return _stored(morphs[shape][0].node if shape else piece.coordinate, key, len(points))

    colours = None
    for faces in piece.faces:
        if faces.colours is not None:
            colours = np.ones_like(points) if colours is None else colours
            colours[faces.triangles] = faces.colours
    if (unshaded := attribute("COLOR_0", "")) is not None:
        colours = unshaded.reshape(-1, 3).clip(0, 1) ** 2.2
    uvs = [np.zeros((len(faces.triangles), 3, 2)) if faces.uvs is None else faces.uvs for faces in piece.faces]
    corners = facing(np.arange(3)[None], piece.matrix)[0]
    return Mesh(
        piece.materials[0].name,
        points,
        np.concatenate([faces.triangles for faces in piece.faces])[:, corners],
        piece.materials,
        np.repeat(np.arange(len(piece.faces)), [len(faces.triangles) for faces in piece.faces]),
        np.concatenate(uvs)[:, corners] if any(faces.uvs is not None for faces in piece.faces) else None,
        colours,
        {name: reading.later(f"shape {name!r}", offsets, parts) for name, parts in morphs.items()},
        {name: float(parts[0].node.vector("weight", 0)[0]) for name, parts in morphs.items()},
        _weights(piece, len(points), walk, reading),
        attribute,
    )


def _weights(piece: _Piece, count: int, walk: _Walk, reading: Reading) -> sparse.csr_matrix:
    """A skin is held by the joints that list its points, and a segment's mesh by its own joint."""
    held = []
    for bone, joint in walk.skins.get(piece.coordinate, ()):
        vertices, weights = joint.indices("skincoordindex", count), joint.numbers("skincoordweight")
        reading.spend_bytes(3 * weights.nbytes + 200)
        if len(vertices) != len(weights):
            raise joint.element.error(f"has {len(vertices):,} skin indices but {len(weights):,} weights")
        held.append((weights, vertices, np.full(len(vertices), bone)))
    if not held and piece.bone >= 0:
        held = [(np.ones(count), np.arange(count), np.full(count, piece.bone))]
    if not held:
        return sparse.csr_matrix((count, len(walk.bones)))
    weights, vertices, bones = map(np.concatenate, zip(*held, strict=True))
    return sparse.csr_matrix((weights, (vertices, bones)), (count, len(walk.bones)))


def _own_metadata(node: Node) -> dict[str, Node]:
    sets = [child for child in node.all("metadataset") if child.text("name") == EXPORT_KEY]
    return {child.text("name"): child for each in sets for _, child in each.children}


def _stored(node: Node, key: str, count: int) -> Array | None:
    """What our own export keeps for each vertex, or for some, beside the points or a displacer."""
    stored = _own_metadata(node)
    if key not in stored:
        return None
    if f"{key}_INDEX" not in stored:
        return stored[key].numbers("value").reshape(count, -1)
    vertices = stored[f"{key}_INDEX"].indices("value", count)
    values = np.zeros((count, {"_LIGHT": 2, "_CREASE": 4}[key]))
    values[vertices] = stored[key].numbers("value", values.shape[1])
    return values


def _exported(scene: Scene) -> Any:
    for node in scene.nodes:
        if node.kind == "hanimhumanoid" and (rig := _own_metadata(node).get("rig")):
            return json.loads(rig.strings("value")[0])
    return None
