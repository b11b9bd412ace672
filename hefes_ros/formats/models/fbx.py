"""Reads binary FBX 7, as Rocketbox, Maya, 3ds Max and Blender write it, with each mesh in its bind pose."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy import sparse
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import Array, unit
from hefes_ros.avatar.imported.model import Bone, Material, Mesh, Model, Picture
from hefes_ros.base.errors import quoted
from hefes_ros.formats.models.fbx_records import Record, read_records, text_of
from hefes_ros.formats.models.reading import LIMITS, Reading, facing, fans, finite, within

_ORDERS = ("xyz", "xzy", "yzx", "yxz", "zxy", "zyx", "xyz")
_USES = {
    "DiffuseColor": "colour",
    "TransparentColor": "opacity",
    "TransparencyFactor": "opacity",
    "NormalMap": "normal",
    "SpecularColor": "specular",
    "EmissiveColor": "glow",
}
_MOST_CORNERS = 3 * LIMITS["triangles"]


def read_fbx(content: bytes, reading: Reading) -> Model:
    root = read_records(content, reading)
    with reading.at("scene"):
        return _Scene(root, reading).model()


def _transforms(node: Record) -> tuple[Array, Array]:
    """The node's own, and the one that only its geometry takes."""
    given = node.properties()

    def vector(name: str, default: float = 0.0) -> Array:
        return finite(np.array(given.get(name, [default] * 3), float).reshape(3))

    def step(turn: str = "", order: str = "xyz", scale: str = "", move: Array | float = 0.0) -> Array:
        matrix = np.eye(4)
        matrix[:3, :3] = Rotation.from_euler(order, vector(turn), degrees=True).as_matrix() * vector(scale, 1.0)
        matrix[:3, 3] = move
        return matrix

    turn_pivot, scale_pivot = vector("RotationPivot"), vector("ScalingPivot")
    own = (
        step("PreRotation", move=vector("Lcl Translation") + vector("RotationOffset") + turn_pivot)
        @ step("Lcl Rotation", _ORDERS[given.get("RotationOrder", [0])[0]])
        @ step("PostRotation").T
        @ step(scale="Lcl Scaling", move=vector("ScalingOffset") + scale_pivot - turn_pivot)
        @ step(move=-scale_pivot)
    )
    return own, step("GeometricRotation", scale="GeometricScaling", move=vector("GeometricTranslation"))


class _Scene:
    def __init__(self, root: Record, reading: Reading) -> None:
        self._root, self._reading = root, reading
        objects = {record.values[0]: record for record in root["Objects"].children}
        self._nodes = {node: n for n, node in enumerate(r for r in objects.values() if r.kind == "Model")}
        reading.spend("nodes", len(self._nodes))
        self._links: dict[tuple[Record, str], list[tuple[Record, str]]] = defaultdict(list)
        self._parents: dict[Record, Record] = {}
        for link in root["Connections"].children:
            child, parent = objects.get(link.values[1]), objects.get(link.values[2])
            if child and parent:
                self._links[parent, child.kind].append((child, text_of(link.values[3]) if link.values[3:] else ""))
                if child.kind == parent.kind == "Model":
                    self._parents[child] = parent
        self._matrix, self._material = cache(self._read_matrix), cache(self._read_material)
        self._bound: dict[Record, Array] = {}

    def model(self) -> Model:
        meshes = []
        for node in self._nodes:
            for geometry in self._below(node, "Geometry", "Mesh"):
                self._reading.spend("meshes", 1)
                with self._reading.at(f"mesh {quoted(node.name)}"):
                    meshes.append(self._mesh(node, geometry))
        bones = [
            Bone(
                node.name * (text_of(node.values[2]) != "Mesh"),
                self._nodes[self._parents[node]] if node in self._parents else -1,
                self._bound.get(node, self._matrix(node))[:3, 3],
                self._matrix(node),
                self._bound.get(node),
            )
            for node in self._nodes
        ]
        given = self._root["GlobalSettings"].properties()
        up, forward = (
            np.eye(3)[given.get(axis, [default])[0]] * (-1 if given.get(axis + "Sign", [1])[0] < 0 else 1)
            for axis, default in (("UpAxis", 1), ("FrontAxis", 2))
        )
        centimetres = float(given.get("UnitScaleFactor", [1])[0])
        metres = centimetres / 100 if 1e-6 < centimetres < 1e6 else None
        return Model(meshes, bones, tuple(up.reshape(3)), tuple(forward.reshape(3)), metres=metres)

    def _below(self, parent: Record, kind: str, variety: str = "") -> list[Record]:
        links = self._links.get((parent, kind), ())
        self._reading.spend("records", len(links))
        return [child for child, _ in links if not variety or text_of(child.values[2]) == variety]

    def _read_matrix(self, node: Record) -> Array:
        own = _transforms(node)[0]
        return finite(self._matrix(self._parents[node]) @ own) if node in self._parents else own

    def _mesh(self, node: Record, geometry: Record) -> Mesh:
        self._reading.spend("vertices", geometry["Vertices"].values[0].count // 3)
        points = geometry["Vertices"].array(3 * LIMITS["vertices"]).reshape(-1, 3)
        listed = geometry["PolygonVertexIndex"].array(_MOST_CORNERS)
        corners, polygons = fans(np.diff(np.flatnonzero(listed < 0), prepend=-1))  # a polygon's last is inverted
        self._reading.spend("triangles", len(corners))
        matrix = self._matrix(node) @ _transforms(node)[1]
        corners = facing(corners, matrix)
        triangles = within(np.where(listed < 0, ~listed, listed), len(points), "a vertex")[corners]
        materials = [self._material(entry) for entry in self._below(node, "Material")] or [Material()]
        self._reading.spend("meshes", len(materials) - 1)
        chosen = geometry["LayerElementMaterial"]["Materials"].array(_MOST_CORNERS).astype(int)
        material_of = chosen[polygons] if len(chosen) > 1 else np.full(len(corners), chosen.sum())

        def offsets(shape: Record) -> Array:
            self._reading.spend_bytes(points.size * 4)
            moved, rows = np.zeros(points.shape), within(shape["Indexes"].array(len(points)), len(points), "a vertex")
            moved[rows] = shape["Vertices"].array(points.size).reshape(-1, 3)
            return finite(moved @ matrix[:3, :3].T)

        def normals() -> Array | None:
            given = _per_corner(geometry["LayerElementNormal"], "Normals", 3, corners, triangles, polygons)
            return None if given is None else unit(given @ np.linalg.pinv(matrix[:3, :3]))

        uvs = _per_corner(geometry["LayerElementUV"], "UV", 2, corners, triangles, polygons)
        shapes: dict[str, Callable[[], Array]] = {}
        for deformer in self._below(geometry, "Deformer", "BlendShape"):
            for channel in self._below(deformer, "Deformer", "BlendShapeChannel"):
                self._reading.spend("shapes", 1)
                for shape in self._below(channel, "Geometry", "Shape")[-1:]:  # those before it are in-betweens
                    shapes[channel.name] = self._reading.later(f"shape {quoted(channel.name)}", offsets, shape)
        return Mesh(
            node.name,
            finite(points @ matrix[:3, :3].T + matrix[:3, 3]),
            triangles,
            materials,
            material_of.clip(0, len(materials) - 1),
            None if uvs is None else uvs * (1, -1) + (0, 1),
            shapes=shapes,
            weights=self._weights(node, geometry, len(points)),
            normals=self._reading.later(f"mesh {quoted(node.name)}", normals),
        )

    def _weights(self, node: Record, geometry: Record, count: int) -> sparse.csr_matrix:
        rows, columns, shares = [], [], []
        for skin in self._below(geometry, "Deformer", "Skin"):
            for cluster in self._below(skin, "Deformer", "Cluster"):
                for bone in self._below(cluster, "Model")[:1]:
                    rows.append(within(cluster["Indexes"].array(count), count, "a vertex"))
                    columns.append(np.full(len(rows[-1]), self._nodes[bone]))
                    shares.append(finite(cluster["Weights"].array(count)))
                    self._reading.spend_bytes(64 * len(rows[-1]))
                    # The bone may be saved in some pose; this is where it was in the mesh when they were bound.
                    bound = np.linalg.pinv(finite(cluster["Transform"].array(16)).reshape(4, 4).T)
                    self._bound[bone] = self._matrix(node) @ bound
        if not rows:
            rows, columns, shares = [np.arange(count)], [np.full(count, self._nodes[node])], [np.ones(count)]
        entries = (np.concatenate(shares), (np.concatenate(rows), np.concatenate(columns)))
        return sparse.csr_matrix(entries, (count, len(self._nodes)))

    def _read_material(self, entry: Record) -> Material:
        given = entry.properties()
        textures = {use: texture for texture, use in self._links.get((entry, "Texture"), ())}
        colour = finite(np.array(given.get("DiffuseColor", (1, 1, 1)), float).reshape(3)).clip(0, 1) ** 2.2
        cutoff = 0.4 * any(use.startswith("Transparen") for use in textures)
        pictures = {_USES[use]: self._picture(texture) for use, texture in textures.items() if use in _USES}
        listed = tuple(pictures.items())
        if "colour" not in pictures:
            opacity = float(given.get("Opacity", [1])[0])
            return Material(entry.name, tuple(colour), opacity, cutoff=cutoff, pictures=listed)
        pixels = self._reading.texture(pictures["colour"].name, pictures["colour"].embedded)
        return Material(entry.name, texture=pixels, cutoff=cutoff, is_two_sided=bool(cutoff), pictures=listed)

    def _picture(self, texture: Record) -> Picture:
        name = texture["RelativeFilename"].text() or texture["FileName"].text()
        contents = [value for video in self._below(texture, "Video") for value in video["Content"].values if value]
        return Picture(name, contents[0].tobytes if contents else None)


def _per_corner(layer: Record, key: str, width: int, corners: Array, triangles: Array, polygons: Array) -> Array | None:
    values = finite(layer[key].array(width * _MOST_CORNERS)).reshape(-1, width)
    if not len(values):
        return None
    choices = {"ByPolygonVertex": corners, "ByPolygon": np.repeat(polygons[:, None], 3, axis=1)}
    rows = choices.get(layer["MappingInformationType"].text(), triangles)
    if layer["ReferenceInformationType"].text() != "Direct":
        rows = layer[key + "Index"].array(_MOST_CORNERS)[rows]
    return values[rows]
