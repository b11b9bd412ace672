"""Reads glTF 2 and GLB, posed as its nodes and skins stand."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any
from urllib.parse import unquote

import numpy as np
from scipy import sparse
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.imported.model import Bone, Material, Mesh, Model
from hefes_ros.base.errors import quoted
from hefes_ros.formats.models.gltf_data import GltfData, data_of
from hefes_ros.formats.models.reading import Reading, facing, fans, finite, within

EXPORT_KEY, STAND_INS_KEY = "hefes", "hefes_stand_ins"
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


@dataclass(frozen=True)
class Origin:
    """Where in the file one of the model's meshes is."""

    node: int
    primitive: int
    matrices: Array  # from its own space to the model's: one for each vertex, or one for all


def read_gltf(content: bytes, reading: Reading) -> Model:
    data = GltfData(content, reading)
    with reading.at("scene"):
        return GltfScene(data, reading).model()


def extra(entry: Any, key: str) -> Any:
    return entry["extras"].get(key) if isinstance(entry.get("extras"), dict) else None


def local_matrix(node: Any) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    matrix = np.eye(4)
    turn = Rotation.from_quat(finite(np.array(node.get("rotation", (0, 0, 0, 1)), float))).as_matrix()
    matrix[:3, :3], matrix[:3, 3] = turn * np.array(node.get("scale", 1), float), node.get("translation", 0)
    return matrix


class GltfScene:
    def __init__(self, data: GltfData, reading: Reading) -> None:
        self._data, self._reading = data, reading
        self._nodes = data.json.get("nodes", [])
        reading.spend("nodes", len(self._nodes))
        self._material, self._image = cache(self._read_material), cache(self._read_image)
        self._parents = np.full(len(self._nodes), -1)
        self._matrices = np.tile(np.eye(4), (len(self._nodes), 1, 1))
        self.origins: list[Origin] = []

    def model(self) -> Model:
        json, meshes = self._data.json, []
        order = self._place_nodes()
        self._placed = set(order)
        shown = set(self._data.item("scenes", json.get("scene", 0)).get("nodes", ()) if "scenes" in json else order)
        for index in order:
            node = self._nodes[index]
            if index in shown or self._parents[index] in shown:
                shown.add(index)
                mesh = self._data.item("meshes", node["mesh"]) if "mesh" in node else {"primitives": ()}
                # The name of a mesh of many materials, such as a whole body's, says nothing of any one of them.
                is_alike = len({each.get("material") for each in mesh["primitives"]}) == 1
                for number, primitive in enumerate(mesh["primitives"]):
                    self._reading.spend("meshes", 1)
                    name = f"{node.get('name', '')} {mesh.get('name', '')}".strip()
                    with self._reading.at(f"mesh {quoted(name)}"):
                        if primitive.get("mode", _TRIANGLES) in (_TRIANGLES, _STRIP, _FAN):
                            read = self._mesh(name, index, mesh, primitive, number)
                            meshes.append(replace(read, name=name * is_alike))
        joints = {joint for skin in json.get("skins", ()) for joint in skin["joints"]}
        bound = self._bound_matrices()
        bones = [
            Bone(str(node.get("name", "")) * (n in joints), int(self._parents[n]), matrix[:3, 3], matrix, bound.get(n))
            for n, (node, matrix) in enumerate(zip(self._nodes, self._matrices, strict=True))
        ]
        stand_ins = frozenset(map(str, extra(json, STAND_INS_KEY) or ()))
        return Model(meshes, bones, exported=extra(json, EXPORT_KEY), metres=1.0, is_posed=True, stand_ins=stand_ins)

    def _bound_matrices(self) -> dict[int, Array]:
        """By joint. Each skin has a space of its own; a joint that it shares brings it into the first one's."""
        bound: dict[int, Array] = {}
        for index in dict.fromkeys(self._nodes[origin.node].get("skin") for origin in self.origins):
            if index is not None:
                joints, inverses = self._skin(index)
                own = np.linalg.pinv(inverses)
                if shared := [n for n, joint in enumerate(joints) if joint in bound]:
                    own = bound[joints[shared[0]]] @ inverses[shared[0]] @ own
                bound = dict(zip(joints.tolist(), own, strict=True)) | bound
        return bound

    def _skin(self, index: int) -> tuple[Array, Array]:
        """Its joints, and their inverse bind matrices."""
        skin = self._data.item("skins", index)
        self._reading.spend_bytes(256 * len(skin["joints"]))
        joints = within(np.array(skin["joints"]), len(self._nodes), "a joint")
        if not self._placed.issuperset(joints.tolist()):
            raise ValueError("a joint is among its own descendants")
        if "inverseBindMatrices" not in skin:
            return joints, np.tile(np.eye(4), (len(joints), 1, 1))
        inverses = self._data.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)[: len(joints)]
        return joints, inverses.transpose(0, 2, 1).astype(float)

    def _place_nodes(self) -> list[int]:
        """Returns them with parents first. Those in a loop have no root, and are left out."""
        for index, node in enumerate(self._nodes):
            for child in node.get("children", ()):
                if self._data.item("nodes", child) is node or self._parents[child] >= 0:
                    raise ValueError(f"node {child} has two parents, or is its own")
                self._parents[child] = index
        order = np.flatnonzero(self._parents < 0).tolist()
        for index in order:
            parent = self._parents[index]
            above = self._matrices[parent] if parent >= 0 else np.eye(4)
            self._matrices[index] = finite(above @ local_matrix(self._nodes[index]))
            order += self._nodes[index].get("children", ())
        return order

    def _mesh(self, name: str, node: int, mesh: Any, primitive: Any, number: int) -> Mesh:
        attributes, targets = primitive["attributes"], primitive.get("targets", ())
        count = int(self._data.item("accessors", attributes["POSITION"])["count"])
        self._reading.spend("vertices", count)
        self._reading.spend("shapes", len(targets))

        def column(owner: Any, key: str) -> Array:
            if self._data.item("accessors", owner[key])["count"] != count:
                raise ValueError(f"{key} does not have a value for each vertex")
            return self._data.accessor(owner[key])

        weights, matrices = self._skinning(node, attributes, column, count)
        self.origins.append(Origin(node, number, matrices))

        def moved(owner: Any) -> Array:
            vectors = column(owner, "POSITION").reshape(count, 3) if "POSITION" in owner else np.zeros((count, 3))
            return finite(np.einsum("...jk,...k->...j", matrices[:, :3, :3], vectors))

        names = extra(mesh, "targetNames") or extra(primitive, "targetNames") or ()
        named = {str(names[n]) if n < len(names) else f"shape {n}": target for n, target in enumerate(targets)}

        def attribute(key: str, shape: str) -> Array | None:
            with self._reading.at(f"mesh {quoted(name)}"):
                owner = named.get(shape, {}) if shape else attributes
                return column(owner, key) if key in owner else None

        triangles = facing(self._triangles(primitive, count), matrices[0])
        material, mapping = self._material(primitive.get("material"))
        uv_key, uvs = f"TEXCOORD_{mapping.get('texCoord', 0)}", None
        if uv_key in attributes:
            cos, sin = np.cos(mapping.get("rotation", 0)), np.sin(mapping.get("rotation", 0))
            scaled = column(attributes, uv_key).reshape(count, 2) * np.array(mapping.get("scale", 1), float)
            uvs = finite(scaled @ [[cos, -sin], [sin, cos]] + np.array(mapping.get("offset", 0), float))[triangles]
        rest = self._nodes[node].get("weights") or mesh.get("weights") or ()
        return Mesh(
            name,
            finite(moved(attributes) + matrices[:, :3, 3]),
            triangles,
            [material],
            np.zeros(len(triangles), int),
            uvs,
            column(attributes, "COLOR_0")[:, [0, 1, 2]] if "COLOR_0" in attributes else None,
            {key: self._reading.later(f"shape {quoted(key)}", moved, target) for key, target in named.items()},
            dict(zip(named, finite(np.array(rest, float).ravel()).tolist(), strict=False)),
            weights,
            attribute,
        )

    def _triangles(self, primitive: Any, count: int) -> Array:
        mode, has_indices = primitive.get("mode", _TRIANGLES), "indices" in primitive
        length = int(self._data.item("accessors", primitive["indices"])["count"]) if has_indices else count
        self._reading.spend("triangles", length // 3 if mode == _TRIANGLES else length)
        indices = self._data.accessor(primitive["indices"]).reshape(length) if has_indices else np.arange(count)
        indices = within(indices, count, "a vertex")
        if mode == _FAN:
            return indices[fans(np.array([length]))[0]]
        if mode == _STRIP:
            first = np.arange(length - 2)
            return indices[np.column_stack([first, first + 1 + first % 2, first + 2 - first % 2])]
        return indices[: length // 3 * 3].reshape(-1, 3)

    def _skinning(self, node: int, attributes: Any, column: Callable, count: int) -> tuple[sparse.csr_matrix, Array]:
        """Each vertex's weights on the nodes, and its matrix; or one matrix for all."""
        size = (count, len(self._nodes))
        if "skin" not in self._nodes[node] or "JOINTS_0" not in attributes:
            own = sparse.csr_matrix((np.ones(count), np.full(count, node), np.arange(count + 1)), size)
            return own, self._matrices[[node]]
        joints, inverses = self._skin(self._nodes[node]["skin"])
        matrices = self._matrices[joints] @ inverses
        sets = [number for number in range(4) if f"JOINTS_{number}" in attributes]
        slots = within(np.hstack([column(attributes, f"JOINTS_{n}") for n in sets]), len(joints), "a joint")
        shares = np.hstack([column(attributes, f"WEIGHTS_{n}") for n in sets]).astype(float).reshape(slots.shape)
        shares[shares.sum(axis=1) <= 0, 0] = 1.0
        shares /= shares.sum(axis=1, keepdims=True)
        starts = np.arange(count + 1) * slots.shape[1]
        mixed = sparse.csr_matrix((shares.ravel(), slots.ravel(), starts), (count, len(joints)))
        weights = sparse.csr_matrix((shares.ravel(), joints[slots].ravel(), starts), size)
        return weights, (mixed @ matrices.reshape(-1, 16)).reshape(-1, 4, 4)

    def _read_material(self, index: int | None) -> tuple[Material, Any]:
        """With the transform of its texture's coordinates."""
        entry = {} if index is None else self._data.item("materials", index)
        extensions, paint = entry.get("extensions", {}), entry.get("pbrMetallicRoughness", {})
        older = extensions.get("KHR_materials_pbrSpecularGlossiness", {})
        factor = paint.get("baseColorFactor") or older.get("diffuseFactor") or (1, 1, 1, 1)
        *colour, alpha = finite(np.array(factor, float).reshape(4)).tolist()
        used, texture = paint.get("baseColorTexture") or older.get("diffuseTexture") or {}, Material.texture
        if used:
            choices = self._data.item("textures", used["index"])
            sources = [choices, choices.get("extensions", {}).get("EXT_texture_webp", {})]
            sources += choices.get("extensions", {}).values()
            texture = next((self._image(s["source"]) for s in sources if "source" in s), texture)
        mode = entry.get("alphaMode", "OPAQUE")
        clear = float(extensions.get("KHR_materials_transmission", {}).get("transmissionFactor", 0))
        cutoff = {"MASK": float(entry.get("alphaCutoff", 0.5)), "BLEND": 0.4}.get(mode, 0.0)
        opacity = (alpha if cutoff else 1.0) * (1 - clear)
        name, is_two_sided = str(entry.get("name", "")), bool(entry.get("doubleSided"))
        mapping = used | used.get("extensions", {}).get("KHR_texture_transform", {})
        return Material(name, tuple(colour), opacity, texture, cutoff, is_two_sided), mapping

    def _read_image(self, index: int) -> Callable[[], Array | None]:
        image = self._data.item("images", index)
        name, uri = str(image.get("name", f"image {index}")), image.get("uri")
        if uri is None:
            return self._reading.texture(name, lambda: bytes(self._data.view(image["bufferView"])))
        if uri.startswith("data:"):
            return self._reading.texture(name, lambda: data_of(uri))
        return self._reading.texture(unquote(uri))
