"""Starts a GLB from a model that came as FBX or OBJ: its meshes, skeleton, skin, materials and shapes, in metres."""

from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import Array, unit, vertex_normals
from hefes_ros.avatar.imported.model import Material, Mesh, Model, Picture
from hefes_ros.avatar.turns import nearest_turn
from hefes_ros.formats.models.glb_draft import GlbDraft, Part
from hefes_ros.formats.models.glb_writer import INDEX_DATA, VERTEX_DATA, GlbWriter
from hefes_ros.formats.models.pictures import Pictures

_MOST_INFLUENCES = 16
_SPECULAR = "KHR_materials_specular"


def draft_of_model(model: Model, to_metres: Array, writer: GlbWriter, pictures: Pictures) -> GlbDraft:
    """`to_metres` is 3x3, and also stands the model up along y."""
    document: dict[str, Any] = {"asset": {"version": "2.0", "generator": "hefes_ros"}, "scene": 0, "nodes": []}
    is_skinned = any(bone.bound is not None for bone in model.bones)
    if is_skinned:
        _add_skeleton(document, model, to_metres, writer)
    roots, materials = [0] * is_skinned, _Materials(document, pictures)
    parts: dict[int, dict[int, Part]] = {}
    start, names = 0, dict[str, list[Any]]()
    for mesh in model.meshes:
        if len(mesh.triangles):
            primitives, own = [], dict[int, Part]()
            normals = _corner_normals(mesh) @ np.linalg.inv(to_metres)
            for number in np.unique(mesh.material_of):
                primitive, part = _primitive(mesh, number, normals, to_metres, start, is_skinned, writer)
                own[len(own)] = part
                primitives.append(primitive | {"material": materials.add(mesh.materials[number], mesh.uvs is not None)})
            meshes = document.setdefault("meshes", [])
            roots.append(len(document["nodes"]))
            parts[roots[-1]] = own
            document["nodes"].append(
                {"name": mesh.name or "Head", "mesh": len(meshes)} | ({"skin": 0} if is_skinned else {})
            )
            meshes.append({"name": mesh.name or "Head", "primitives": primitives})
        for name, shape in mesh.shapes.items():
            names.setdefault(name, []).append((start, shape))
        start += len(mesh.points)
    document["scenes"] = [{"nodes": roots}]
    draft = GlbDraft(document, writer, parts)
    for name, pieces in names.items():
        offsets = np.zeros((start, 3))
        for first, shape in pieces:
            moved = shape()
            offsets[first : first + len(moved)] = moved
        draft.add_shape(name, offsets)
    return draft


def _add_skeleton(document: dict[str, Any], model: Model, to_metres: Array, writer: GlbWriter) -> None:
    """In its bind pose, under one root. A bone keeps its axes; any scale is already in the mesh."""
    frames = np.array([np.eye(4), *(bone.saved if bone.bound is None else bone.bound for bone in model.bones)])
    frames[1:, :3] = to_metres @ frames[1:, :3]
    frames[:, :3, :3], frames[:, 3] = nearest_turn(frames[:, :3, :3]), (0, 0, 0, 1)
    inverses, parents = np.linalg.inv(frames), [bone.parent + 1 for bone in model.bones]
    inverses[:, 3] = (0, 0, 0, 1)
    own = inverses[parents] @ frames[1:]
    turns = Rotation.from_matrix(own[:, :3, :3]).as_quat().clip(-1, 1)
    nodes: list[dict[str, Any]] = [{"name": "Armature"}]
    for bone, matrix, turn in zip(model.bones, own, turns, strict=True):
        named = {"name": bone.name} if bone.name else {}
        nodes.append(named | {"translation": matrix[:3, 3].tolist(), "rotation": turn.tolist()})
    for child, parent in enumerate(parents, 1):
        nodes[parent].setdefault("children", []).append(child)
    unbinding = writer.add(inverses[1:].transpose(0, 2, 1))
    document["nodes"] = nodes
    document["skins"] = [{"joints": list(range(1, len(nodes))), "inverseBindMatrices": unbinding}]


def _corner_normals(mesh: Mesh) -> Array:
    """The file's own, or else smooth ones; glTF allows none to be zero."""
    chosen = np.array([0.0, 0.0, 1.0])
    for normals in (vertex_normals(mesh.points, mesh.triangles)[mesh.triangles], mesh.normals()):
        if normals is not None:
            chosen = np.where(np.linalg.norm(normals, axis=2, keepdims=True) > 0.5, normals, chosen)
    return chosen


def _primitive(
    mesh: Mesh, material: int, normals: Array, to_metres: Array, start: int, is_skinned: bool, writer: GlbWriter
) -> tuple[dict[str, Any], Part]:
    """glTF has one normal and one UV for a vertex, so vertices are split where those differ."""
    chosen = mesh.material_of == material
    corners, normals = mesh.triangles[chosen].ravel(), unit(normals[chosen].reshape(-1, 3))
    uvs = np.zeros((len(corners), 0)) if mesh.uvs is None else mesh.uvs[chosen].reshape(-1, 2)
    keys = np.column_stack([corners, normals.round(4) + 0.0, uvs])
    _, first, indices = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    rows = corners[first]
    part = Part(start + rows, to_metres, mesh.points[rows] @ to_metres.T, indices.reshape(-1, 3), normals[first])
    attributes = {"POSITION": part.points, "NORMAL": normals[first]}
    if mesh.uvs is not None:
        attributes["TEXCOORD_0"] = uvs[first]
    if mesh.colours is not None:
        attributes["COLOR_0"] = mesh.colours[rows].clip(0.0, 1.0)
    if is_skinned and mesh.weights is not None:
        attributes |= _influences(mesh.weights[rows])
    return {
        "attributes": {key: writer.add(values, VERTEX_DATA) for key, values in attributes.items()},
        "indices": writer.add(indices.ravel().astype("<u2" if len(rows) < 65535 else "<u4"), INDEX_DATA),
    }, part


def _influences(weights: sparse.csr_matrix) -> dict[str, Array]:
    """In sets of four, the strongest first. A vertex that no bone holds goes with the first bone."""
    entries = weights.tocoo()
    is_used = entries.data > 1e-7
    rows, bones, values = entries.row[is_used], entries.col[is_used], entries.data[is_used]
    order = np.lexsort((-values, rows))
    rows, bones, values = rows[order], bones[order], values[order]
    slots = np.arange(len(rows)) - np.searchsorted(rows, rows)
    width = min(4 * (int(slots.max(initial=0)) // 4 + 1), _MOST_INFLUENCES)
    joints, shares = np.zeros((weights.shape[0], width), "<u2"), np.zeros((weights.shape[0], width))
    fits = slots < width
    joints[rows[fits], slots[fits]], shares[rows[fits], slots[fits]] = bones[fits], values[fits]
    shares[shares[:, 0] == 0, 0] = 1.0
    shares /= shares.sum(axis=1, keepdims=True)
    return {
        f"{key}_{n}": table[:, 4 * n : 4 * n + 4]
        for n in range(width // 4)
        for key, table in (("JOINTS", joints), ("WEIGHTS", shares))
    }


class _Materials:
    def __init__(self, document: dict[str, Any], pictures: Pictures) -> None:
        self._document, self._pictures = document, pictures
        self.add, self._picture = cache(self._add), cache(self._add_picture)

    def _add(self, material: Material, has_uvs: bool) -> int:
        factor = np.clip([*material.colour, material.opacity], 0, 1).tolist()
        paint: dict[str, Any] = {"baseColorFactor": factor, "metallicFactor": 0, "roughnessFactor": 0.6}
        entry: dict[str, Any] = {"name": material.name, "pbrMetallicRoughness": paint}
        if material.cutoff:
            entry |= {"alphaMode": "MASK", "alphaCutoff": material.cutoff}
        elif material.opacity < 1:
            entry["alphaMode"] = "BLEND"
        entry["doubleSided"] = material.is_two_sided
        given = dict(material.pictures) if has_uvs else {}
        if has_uvs and not given and (pixels := material.texture()) is not None:
            paint["baseColorTexture"] = self._texture(self._pictures.add_pixels(material.name, pixels))
        if colour := self._picture(given.get("colour"), given.get("opacity")):
            paint["baseColorTexture"] = colour
        if normal := self._picture(given.get("normal")):
            entry["normalTexture"] = normal
        if glow := self._picture(given.get("glow")):
            entry |= {"emissiveTexture": glow, "emissiveFactor": [1, 1, 1]}
        if specular := self._picture(given.get("specular")):
            entry["extensions"] = {_SPECULAR: {"specularColorTexture": specular}}
            self._document["extensionsUsed"] = [_SPECULAR]
        return self._append("materials", entry)

    def _add_picture(self, picture: Picture | None, opacity: Picture | None = None) -> dict[str, int] | None:
        image = self._pictures.add(picture, opacity) if picture else None
        return self._texture(image) if image else None

    def _texture(self, image: dict[str, Any]) -> dict[str, int]:
        return {"index": self._append("textures", {"source": self._append("images", image)})}

    def _append(self, kind: str, entry: dict[str, Any]) -> int:
        self._document.setdefault(kind, []).append(entry)
        return len(self._document[kind]) - 1
