"""A toy head, and writers of it that share no code with the readers.

It is an egg of a human's size in metres, y up and facing +z, with two eyeballs. Its shapes are bumps.
"""

import base64
import io
import json
import struct
import zlib

import numpy as np
from PIL import Image


def ball(rows, radii, centre):
    polar, around = np.meshgrid(np.linspace(0.02, 3.12, rows), np.linspace(-np.pi, np.pi, 2 * rows), indexing="ij")
    points = np.stack([np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)], axis=-1)
    n = np.arange(polar.size).reshape(polar.shape)
    quads = np.stack([n[:-1, :-1], n[1:, :-1], n[1:, 1:], n[:-1, 1:]], axis=-1).reshape(-1, 4)
    uvs = np.column_stack([around.ravel() / (2 * np.pi) + 0.5, polar.ravel() / np.pi])
    return points.reshape(-1, 3) * radii + centre, quads, uvs


_PARTS = [ball(24, (0.08, 0.12, 0.095), (0, 0, -0.08)), *(ball(7, 0.013, (x, 0, 0)) for x in (0.031, -0.031))]
_STARTS = np.cumsum([0, *(len(part[0]) for part in _PARTS)])
POINTS, UVS = (np.concatenate([part[n] for part in _PARTS]) for n in (0, 2))
QUADS = np.concatenate([part[1] + start for part, start in zip(_PARTS, _STARTS, strict=False)])
TRIANGLES = QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def bump(at, move, reach=0.014):
    share = np.exp(-(((POINTS - at) / reach) ** 2).sum(axis=1)) * (np.arange(len(POINTS)) < _STARTS[1])
    return np.outer(share * (share > 0.02) / share.max(), move)


def pair(stem, x, y, z, rise):
    return {stem + side: bump((s * x, y, z), (0, rise, 0)) for side, s in (("Left", 1), ("Right", -1))}


SHAPES = {
    **pair("mouthSmile", 0.025, -0.065, -0.005, 0.008),
    **pair("eyeBlink", 0.031, 0.005, 0.007, -0.009),
    **pair("eyeWide", 0.031, 0.005, 0.007, 0.003),
    "jawOpen": bump((0, -0.09, -0.02), (0, -0.02, 0), 0.02),
}


def png(pixels):
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def gltf(shapes=SHAPES, matrix=None, image=None, triangles=TRIANGLES):
    """The document, with its buffer in a data URI. `image` is a URI."""
    blob, views, accessors = bytearray(), [], []

    def view(array):
        views.append({"buffer": 0, "byteOffset": len(blob), "byteLength": array.nbytes})
        blob.extend(array.tobytes())
        return {"bufferView": len(views) - 1}

    def add(array, is_sparse=False):
        array = array.astype("<f4" if array.ndim == 2 else "<u4")
        kind = (5126, f"VEC{array.shape[1]}") if array.ndim == 2 else (5125, "SCALAR")
        entry = {"componentType": kind[0], "type": kind[1], "count": len(array)}
        if is_sparse:
            rows = np.flatnonzero(array.any(axis=1)).astype("<u4")
            indices = view(rows) | {"componentType": 5125}
            entry["sparse"] = {"count": len(rows), "indices": indices, "values": view(array[rows])}
        accessors.append(entry if is_sparse else entry | view(array))
        return len(accessors) - 1

    turn = np.eye(3) if matrix is None else matrix
    primitive = {
        "attributes": {"POSITION": add(POINTS @ turn.T), "TEXCOORD_0": add(UVS)},
        "indices": add(triangles.ravel()),
        "targets": [{"POSITION": add(shape @ turn.T, n % 2)} for n, shape in enumerate(shapes.values())],
        "material": 0,
    }
    paint = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}} if image else {}
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive], "extras": {"targetNames": list(shapes)}}],
        "materials": [{"name": "Egg", **paint}],
        "textures": [{"source": 0}],
        "images": [{"uri": image}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(blob), "uri": data_uri(blob)}],
    }


def saved(folder, document, name="head.gltf"):
    (folder / name).write_text(json.dumps(document))
    return str(folder / name)


def write_objs(folder, shapes=SHAPES, scale=100.0, header=""):
    faces = "".join("f " + " ".join(f"{n}/{n}" for n in quad) + "\n" for quad in QUADS + 1)
    rest = "".join(f"vt {u:.5f} {1 - v:.5f}\n" for u, v in UVS) + header + faces
    for name, offsets in {"neutral": 0, **shapes}.items():
        points = "".join("v {:.6f} {:.6f} {:.6f}\n".format(*point) for point in (POINTS + offsets) * scale)
        (folder / f"{name}.obj").write_text(points + rest)
    return str(folder)


def fbx(vertices=None, image=None, content=b"", more_objects=(), more_links=()):
    """Binary FBX 7400, in centimetres. `vertices` is a value, already packed, in place of the points."""

    def pack(value):
        if isinstance(value, bytearray):
            return bytes(value)
        if isinstance(value, np.ndarray):
            code, data = (b"d", value.astype("<f8")) if value.dtype.kind == "f" else (b"i", value.astype("<i4"))
            packed = zlib.compress(data.tobytes())
            return code + struct.pack("<III", data.size, 1, len(packed)) + packed
        if isinstance(value, float):
            return b"D" + struct.pack("<d", value)
        if isinstance(value, int):
            return b"L" + struct.pack("<q", value)
        raw = value.encode() if isinstance(value, str) else value
        return b"S" + struct.pack("<I", len(raw)) + raw

    def record(at, name, values, children=()):
        own = b"".join(map(pack, values))
        body = name.encode() + own
        for child in children:
            body += record(at + 13 + len(body), *child)
        body += bytes(13) * bool(children)
        return struct.pack("<IIIB", at + 13 + len(body), len(values), len(own), len(name)) + body

    listed = np.column_stack([QUADS[:, :3], ~QUADS[:, 3]])
    layer = [("MappingInformationType", ["ByVertice"]), ("ReferenceInformationType", ["Direct"])]
    mesh = [("Vertices", [POINTS * 100 if vertices is None else vertices]), ("PolygonVertexIndex", [listed])]
    mesh.append(("LayerElementUV", [0], [*layer, ("UV", [UVS * (1, -1) + (0, 1)])]))
    objects = [("Model", [1, "Egg", "Mesh"]), ("Geometry", [2, "", "Mesh"], mesh), ("Deformer", [3, "", "BlendShape"])]
    links = [[2, 1], [3, 2]]
    for n, (name, offsets) in enumerate(SHAPES.items()):
        rows = np.flatnonzero(offsets.any(axis=1))
        objects.append(("Deformer", [100 + n, f"blendShape1.{name}\0\1SubDeformer", "BlendShapeChannel"]))
        objects.append(("Geometry", [200 + n, "", "Shape"], [("Indexes", [rows]), ("Vertices", [offsets[rows] * 100])]))
        links += [[100 + n, 3], [200 + n, 100 + n]]
    if image:
        objects += [("Material", [4, "Egg", ""]), ("Texture", [5, "", ""], [("RelativeFilename", [image])])]
        objects.append(("Video", [6, "", "Clip"], [("Content", [content])]))
        links += [[4, 1], [5, 4, "DiffuseColor"], [6, 5]]
    objects, links = [*objects, *more_objects], [*links, *more_links]
    file = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    for name, children in (("Objects", objects), ("Connections", [("C", ["OO", *link]) for link in links])):
        file += record(len(file), name, [], children)
    return file + bytes(13)
