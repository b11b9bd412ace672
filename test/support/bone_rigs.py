"""The toy head on facial bones, and a player of GLB files that shares no code with the product."""

import json
import os
import struct
import subprocess

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from hefes_ros.cli.main import main
from support import heads as toy

JOINTS = {  # name: (parent, place in metres)
    "Spine": (None, (0, -0.3, -0.1)),
    "Neck": ("Spine", (0, -0.15, -0.1)),
    "Head": ("Neck", (0, -0.08, -0.09)),
    "Jaw": ("Head", (0, -0.05, -0.07)),
    "LowerLip": ("Jaw", (0, -0.078, -0.008)),
    "LCorner": ("Head", (0.025, -0.065, -0.005)),
    "RCorner": ("Head", (-0.025, -0.065, -0.005)),
    "LEye": ("Head", (0.031, 0, 0)),
    "REye": ("Head", (-0.031, 0, 0)),
}
NAMES = list(JOINTS)


def _weights():
    weights = np.zeros((len(toy.POINTS), len(NAMES)))
    weights[:, 3] = toy.bump((0, -0.1, -0.02), (0.7, 0, 0), 0.03)[:, 0]
    for bone in (4, 5, 6):
        weights[:, bone] = toy.bump(JOINTS[NAMES[bone]][1], (0.6, 0, 0), 0.013)[:, 0]
    weights[-196:-98, 7] = weights[-98:, 8] = 1
    weights[:, 2] = np.maximum(1 - weights.sum(axis=1), 0)
    weights[weights < np.sort(weights, axis=1)[:, [-4]]] = 0
    return weights / weights.sum(axis=1, keepdims=True)


WEIGHTS = _weights()


def affine(linear=None, move=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = np.eye(3) if linear is None else linear, move
    return matrix


def turned(*degrees):
    return Rotation.from_euler("xyz", degrees, degrees=True).as_matrix()


def frames(space, seed, pose=None):
    """Each bone at rest and in its parent, posed. Their own axes are random. A pose is {bone: (mm, degrees)}."""
    rest, own = {None: np.eye(4)}, {}
    for (name, (parent, at)), axes in zip(JOINTS.items(), Rotation.random(len(JOINTS), seed).as_matrix(), strict=True):
        move, turn = (pose or {}).get(name, ((0, 0, 0), (0, 0, 0)))
        way = space / np.linalg.norm(space[0])
        rest[name] = affine(way @ axes, space @ at)
        posed = affine(way @ turned(*turn) @ axes, space @ (at + np.array(move) / 1000))
        own[name] = np.linalg.inv(rest[parent]) @ posed
    return rest, own


def trs(matrix):
    turn = Rotation.from_matrix(matrix[:3, :3]).as_quat()
    return {"translation": matrix[:3, 3].tolist(), "rotation": turn.tolist()}


def append(document, array, kind, code=5126):
    content = np.asarray(array, {5126: "<f4", 5123: "<u2"}[code]).tobytes()
    document["buffers"].append({"byteLength": len(content), "uri": toy.data_uri(content)})
    document["bufferViews"].append({"buffer": len(document["buffers"]) - 1, "byteLength": len(content)})
    entry = {"bufferView": len(document["bufferViews"]) - 1, "componentType": code, "type": kind, "count": len(array)}
    flat = np.asarray(array, "f4").reshape(len(array), -1)
    document["accessors"].append(entry | {"min": flat.min(axis=0).tolist(), "max": flat.max(axis=0).tolist()})
    return len(document["accessors"]) - 1


def gltf(space=None, seed=0, prefix="", pose=None, shapes=None, image=None):
    """`space` is a 3x3 that turns and scales it all. Node 0 is the mesh, and the bones follow."""
    space = np.eye(3) if space is None else space
    document, (rest, own) = toy.gltf({}, space, image), frames(space, seed, pose)
    if not image:
        del document["textures"], document["images"]
    mesh = document["meshes"][0]
    primitive, slots = mesh["primitives"][0], np.argsort(-WEIGHTS, axis=1)[:, :4]
    shares = np.take_along_axis(WEIGHTS, slots, axis=1)
    primitive["attributes"] |= {
        "POSITION": append(document, toy.POINTS @ space.T, "VEC3"),
        "JOINTS_0": append(document, slots * (shares > 0), "VEC4", 5123),
        "WEIGHTS_0": append(document, shares, "VEC4"),
    }
    del primitive["targets"], mesh["extras"]
    if shapes:
        primitive["targets"] = [{"POSITION": append(document, shape @ space.T, "VEC3")} for shape in shapes.values()]
        mesh |= {"extras": {"targetNames": list(shapes)}, "weights": [0] * len(shapes)}
    document["nodes"] = [{"mesh": 0, "skin": 0}] + [{"name": prefix + name, **trs(own[name])} for name in NAMES]
    for number, (parent, _) in list(enumerate(JOINTS.values(), 1))[1:]:
        document["nodes"][NAMES.index(parent) + 1].setdefault("children", []).append(number)
    inverses = [affine(m[:3, :3], m[:3, 3]).T for m in (np.linalg.inv(rest[name]) for name in NAMES)]
    document["skins"] = [{"joints": list(range(1, 10)), "inverseBindMatrices": append(document, inverses, "MAT4")}]
    document["scenes"] = [{"nodes": [0, 1]}]
    return document


def fbx(pose=None, image=None):
    """With the toy's shapes."""
    rest, own = frames(100 * np.eye(3), 5, pose)
    objects, links = [("Deformer", [50, "", "Skin"])], [[50, 2]]
    for n, (name, (parent, _)) in enumerate(JOINTS.items()):
        angles = Rotation.from_matrix(own[name][:3, :3]).as_euler("xyz", degrees=True)
        given = {"Lcl Translation": own[name][:3, 3], "Lcl Rotation": angles}
        properties = [("P", [key, key, "", "A", *values.tolist()]) for key, values in given.items()]
        rows = np.flatnonzero(WEIGHTS[:, n])
        cluster = [("Indexes", [rows]), ("Weights", [WEIGHTS[rows, n]]), ("Transform", [np.linalg.inv(rest[name]).T])]
        objects.append(("Model", [300 + n, name, "LimbNode"], [("Properties70", [], properties)]))
        objects.append(("Deformer", [400 + n, "", "Cluster"], cluster))
        links += [[400 + n, 50], [300 + n, 400 + n], *([[300 + n, 300 + NAMES.index(parent)]] if parent else [])]
    return toy.fbx(image=image, more_objects=objects, more_links=links)


def skinned(pose, space=None):
    """Where the toy's vertices go, bone by bone, as an engine would do it."""
    space = np.eye(3) if space is None else space
    (rest, own), world, points = frames(space, 9, pose), {None: np.eye(4)}, 0
    for number, (name, (parent, _)) in enumerate(JOINTS.items()):
        world[name] = world[parent] @ own[name]
        matrix = world[name] @ np.linalg.inv(rest[name])
        points = points + WEIGHTS[:, [number]] * (toy.POINTS @ space.T @ matrix[:3, :3].T + matrix[:3, 3])
    return points


class Glb:
    def __init__(self, path):
        content = path.read_bytes()
        (length,) = struct.unpack_from("<I", content, 12)
        self.json, self._binary = json.loads(content[20 : 20 + length]), content[28 + length :]

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self._binary[view["byteOffset"] : view["byteOffset"] + view["byteLength"]]

    def read(self, index):
        def raw(entry, code):
            return np.frombuffer(self.view(entry["bufferView"]), {5121: "u1", 5123: "u2", 5125: "u4", 5126: "f4"}[code])

        entry = self.json["accessors"][index]
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[entry["type"]]
        if "sparse" not in entry:
            return raw(entry, entry["componentType"]).reshape(-1, width)
        values, changes = np.zeros((entry["count"], width)), entry["sparse"]
        rows = raw(changes["indices"], changes["indices"]["componentType"])
        values[rows] = raw(changes["values"], 5126).reshape(-1, width)
        return values

    def names(self, mesh=0):
        return self.json["meshes"][mesh]["extras"]["targetNames"]

    def attribute(self, key, shape=None, mesh=0):
        primitives = self.json["meshes"][mesh]["primitives"]
        owners = [p["targets"][self.names(mesh).index(shape)] if shape else p["attributes"] for p in primitives]
        return np.concatenate([self.read(owner[key]) for owner in owners])

    def play(self, *shapes):
        """The first mesh's vertices in the scene: morphed, and then skinned."""
        nodes, (skin,) = self.json["nodes"], self.json["skins"]
        parents = {child: number for number, node in enumerate(nodes) for child in node.get("children", ())}

        def world(number):
            turn = Rotation.from_quat(nodes[number].get("rotation", (0, 0, 0, 1))).as_matrix()
            own = affine(turn * nodes[number].get("scale", 1), nodes[number].get("translation", 0))
            return world(parents[number]) @ own if number in parents else own

        inverses = self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        matrices = (np.array([world(joint) for joint in skin["joints"]]) @ inverses)[self.attribute("JOINTS_0")]
        points = self.attribute("POSITION") + sum(self.attribute("POSITION", shape) for shape in shapes)
        points = np.c_[points, np.ones(len(points))]
        return np.einsum("vs,vsjk,vk->vj", self.attribute("WEIGHTS_0"), matrices, points)[:, :3]


def run(*words):
    """A command, in this process, which is much quicker than starting one."""
    return main([str(word) for word in words])


def check_with_khronos(*files):
    if not (folder := os.environ.get("HEFES_GLTF_VALIDATOR")):
        pytest.skip("HEFES_GLTF_VALIDATOR does not name the folder of the npm package gltf-validator")
    script = """
        const [folder, ...files] = process.argv.slice(1), fs = require("fs");
        const {validateBytes} = require(require.resolve("gltf-validator", {paths: [folder]}));
        Promise.all(files.map(file => validateBytes(new Uint8Array(fs.readFileSync(file)))))
            .then(reports => console.log(JSON.stringify(reports.flatMap(report => report.issues.messages))))"""
    messages = json.loads(subprocess.check_output(["node", "-e", script, folder, *files]))
    assert not [message for message in messages if message["severity"] < 2]
