import json
import os
import struct
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.transform import Rotation
from support import heads as toy
from support.avatar import smiles
from support.graph import hefes

from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.renderer import Renderer
from hefes_ros.base.files import config_file
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.heads import load_head
from hefes_ros.formats.models.export import export_head


@pytest.fixture(scope="module")
def head():
    return load_head()


@pytest.fixture(scope="module")
def files(head, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    timeline = ("--timeline", config_file("timelines/greeting.yaml"))
    options = {
        "facs": timeline,
        "arkit": ("--names", "arkit"),
        "toy": ("--head", toy.saved(folder, toy.gltf()), *timeline),
    }
    for name, words in options.items():
        result = hefes("head", "export", folder / f"{name}.glb", *words)
        assert result.returncode == 0, result.stderr
    return {name: folder / f"{name}.glb" for name in options}


@pytest.fixture(scope="module")
def again(files):
    return load_head(str(files["facs"]))


def parse(content):
    """The document, and a reader of its accessors that knows nothing of ours."""
    (length,) = struct.unpack_from("<I", content, 12)
    document, binary = json.loads(content[20 : 20 + length]), content[28 + length :]

    def raw(entry, code):
        view = document["bufferViews"][entry["bufferView"]]
        kind = {5121: "u1", 5123: "u2", 5125: "u4", 5126: "f4"}[code]
        return np.frombuffer(binary[view["byteOffset"] : view["byteOffset"] + view["byteLength"]], kind)

    def read(index):
        entry = document["accessors"][index]
        if "sparse" not in entry:
            return raw(entry, entry["componentType"]).reshape(entry["count"], -1)
        values, indices = np.zeros((entry["count"], 3)), entry["sparse"]["indices"]
        values[raw(indices, indices["componentType"])] = raw(entry["sparse"]["values"], 5126).reshape(-1, 3)
        return values

    return document, read


@pytest.mark.parametrize("name", ["facs", "arkit", "toy"])
def test_the_khronos_validator_passes_it(files, name):
    if not (folder := os.environ.get("HEFES_GLTF_VALIDATOR")):
        pytest.skip("HEFES_GLTF_VALIDATOR does not name the folder of the npm package gltf-validator")
    script = """
        const [folder, file] = process.argv.slice(1);
        require(require.resolve("gltf-validator", {paths: [folder]}))
            .validateBytes(new Uint8Array(require("fs").readFileSync(file)))
            .then(report => console.log(JSON.stringify(report.issues)))"""
    issues = json.loads(subprocess.check_output(["node", "-e", script, folder, files[name]]))
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"][:5]


@settings(max_examples=20)
@given(arrays(float, len(STANDARD), elements=st.floats(-1, 1)))
def test_it_loads_back_with_the_same_vertices_in_any_pose(head, again, pose):
    np.testing.assert_allclose(again.vertices(pose), head.vertices(pose), atol=6e-4)


def test_it_loads_back_to_the_same_picture(head, again):
    pose = {"AU6": 0.9, "AU12": 0.9, "AU25": 0.7, "AU4L": 1, "head_yaw": 0.2}
    with Renderer(head, 240, 300) as first, Renderer(again, 240, 300) as second:
        assert np.abs(first.render(pose).astype(int) - second.render(pose)).mean() < 0.5


def test_with_arkit_s_names_it_is_a_head_like_any_other(files):
    assert parse(files["arkit"].read_bytes())[0]["meshes"][0]["extras"]["targetNames"] == list(arkit.NAMES)
    with Renderer(load_head(str(files["arkit"])), 240, 300) as renderer:
        assert smiles(renderer.render({"AU12": 1})) and not smiles(renderer.render({}))


def test_a_plain_gltf_player_shows_the_animation_as_we_do(head):
    busy = {
        "AU5": 1,
        "AU43L": 0.8,
        "AU26": 1,
        "AU27": 1,
        "AU12R": 0.5,
        "head_yaw": 0.4,
        "head_roll": 0.2,
        "eye_pitch": -0.3,
    }
    poses = np.array([STANDARD.pose(pose) for pose in ({}, {"AU8": 1}, busy)])
    document, read = parse(export_head(head, "facs", np.arange(3.0), poses))
    primitive, animation = document["meshes"][0]["primitives"][0], document["animations"][0]
    tracks = {c["target"]["node"]: read(animation["samplers"][c["sampler"]]["output"]) for c in animation["channels"]}
    rest, joints, shares = (read(primitive["attributes"][key]) for key in ("POSITION", "JOINTS_0", "WEIGHTS_0"))
    targets = np.array([read(target["POSITION"]) for target in primitive["targets"]], np.float32)
    unbinding = read(document["skins"][0]["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
    for frame, pose in enumerate(poses):
        world = np.tile(np.eye(4), (4, 1, 1))
        for node, parent in ((1, 0), (2, 1), (3, 1)):
            world[node, :3, :3] = Rotation.from_quat(tracks[node][frame].copy()).as_matrix()
            world[node, :3, 3] = document["nodes"][node]["translation"]
            world[node] = world[parent] @ world[node]
        morphed = np.c_[rest + np.tensordot(tracks[4].reshape(3, -1)[frame], targets, 1), np.ones(len(rest))]
        played = np.einsum("vj,vjab,vb->va", shares, (world @ unbinding)[joints], morphed)[:, :3]
        is_solid = head.tissue < Tissue.LEFT_GLINT
        np.testing.assert_allclose(played[is_solid], head.vertices(pose)[is_solid], atol=3e-4)


def test_it_replaces_no_file_unasked(tmp_path):
    (tmp_path / "mine.glb").write_text("mine")
    assert "--overwrite" in hefes("head", "export", tmp_path / "mine.glb").stderr
    assert (tmp_path / "mine.glb").read_text() == "mine"
