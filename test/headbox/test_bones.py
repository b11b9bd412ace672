import io
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.spatial import cKDTree
from support import bone_rigs as rigs
from support import heads as toy
from support.bone_rigs import Glb, run

from hefes_ros.avatar.bones.face_bones import find_face_bones
from hefes_ros.avatar.bones.fitting import PoseFitter, explained
from hefes_ros.avatar.bones.pose import Change
from hefes_ros.avatar.bones.posed_copy import take_pose
from hefes_ros.formats.bone_poses import read_poses
from hefes_ros.formats.heads import load_head
from hefes_ros.formats.models.avatar_file import AvatarFile

GAPE = {"Jaw": ((0, -2, 1), (14, 3, 0)), "LowerLip": ((1, -2, 3), (10, 0, 5)), "LCorner": ((4, 5, 0), (0, 0, 0))}
Z_UP_CM = 100 * rigs.turned(90, 0, 0)
_triples = st.tuples(*[st.integers(-20, 20)] * 3)
_poses = st.dictionaries(st.sampled_from(rigs.NAMES[3:]), st.tuples(_triples, _triples), min_size=1)
_spaces = st.builds(
    lambda quarters, unit: unit * rigs.turned(*(90 * np.array(quarters))).round(),
    st.tuples(*[st.integers(0, 3)] * 3),
    st.sampled_from([1, 100, 1000]),
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("ada.gltf", rigs.gltf())


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())


def model_of(document):
    return AvatarFile(Path("toy.gltf"), json.dumps(document).encode()).model


def typed(name, pose, avatar="ada.gltf", *more):
    options = [w for bone, (move, turn) in pose.items() for w in ("--move", bone, *move, "--turn", bone, *turn)]
    return run("bones", "set", "poses.json", avatar, name, *options, *more)


def assert_is(saved, pose):
    assert saved.keys() == pose.keys()
    for bone, change in pose.items():
        np.testing.assert_allclose([saved[bone].move, saved[bone].turn], change, atol=0.01)


def test_it_lists_the_bones_below_the_head(capsys):
    assert run("bones", "list", "ada.gltf") == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:]]
    assert [row[0] for row in rows] == rigs.NAMES[3:]
    assert rows[2][1:] == ["25.0", "15.0", "85.0", str(np.count_nonzero(rigs.WEIGHTS[:, 5]))]


@settings(max_examples=25)
@given(_poses, _spaces, st.integers(0, 99))
def test_a_pose_moves_the_skin_as_an_engine_would_whatever_the_file_s_axes(pose, space, seed):
    face = find_face_bones(model_of(rigs.gltf(space, seed)))
    offsets = face.offsets({bone: Change(*np.array(change, float)) for bone, change in pose.items()})
    expected = rigs.skinned(pose, space) - toy.POINTS @ space.T
    np.testing.assert_allclose(offsets, expected, atol=1e-6 * abs(space).max())


@settings(max_examples=25)
@given(_poses, _spaces, _triples)
def test_a_posed_copy_gives_its_pose_whatever_its_axes_and_its_body_s_pose(pose, space, nod):
    model = model_of(rigs.gltf())
    copy = model_of(rigs.gltf(space, 7, "rig:", pose | {"Head": (nod, nod), "Spine": ((50, 0, 0), (0, 70, 0))}))
    taken = take_pose(find_face_bones(model), model.bones, copy.bones)
    assert_is(taken, {bone: change for bone, change in pose.items() if np.any(change)})


@settings(max_examples=15)
@given(_poses)
def test_the_fit_finds_a_shape_that_the_bones_made(pose):
    face, shape = find_face_bones(model_of(rigs.gltf())), rigs.skinned(pose) - toy.POINTS
    np.testing.assert_allclose(face.offsets(PoseFitter(face).fit(shape)), shape, atol=6e-4)


@pytest.mark.parametrize("stance", [{}, {"Head": ((0, 0, 0), (15, 30, 5))}])
def test_the_baked_shape_plays_as_the_bones_would_even_on_a_turned_head(stance):
    save("bea.gltf", rigs.gltf(seed=3, pose=stance))
    assert typed("AU26", GAPE) == 0
    assert run("bones", "bake", "poses.json", "bea.gltf", "bea.glb") == 0
    np.testing.assert_allclose(Glb(Path("bea.glb")).play("AU26"), rigs.skinned(GAPE | stance), atol=1e-6)


def test_what_is_baked_loads_as_a_head():
    typed("AU26", {"Jaw": ((0, -10, 0), (0, 0, 0))})
    run("bones", "bake", "poses.json", "ada.gltf", "ada.glb")
    drop = -load_head("ada.glb").cage_offsets({"AU26": 1})[:, 1].min()
    assert drop == pytest.approx(0.01 * rigs.WEIGHTS[:, 3:5].sum(axis=1).max(), rel=0.3)


def test_a_pose_is_taken_from_fbx_and_from_an_animation(capsys):
    save("posed.fbx", rigs.fbx(GAPE))
    assert run("bones", "take", "poses.json", "ada.gltf", "posed.fbx", "fbx") == 0
    keyed, turns = rigs.gltf(), [rigs.frames(np.eye(3), 0, {"Jaw": ((0, 0, 0), (n, 0, 0))})[1]["Jaw"] for n in (0, 40)]
    values = rigs.append(keyed, [rigs.trs(turn)["rotation"] for turn in turns], "VEC4")
    sampler = {"input": rigs.append(keyed, [0, 2], "SCALAR"), "output": values}
    channel = {"sampler": 0, "target": {"node": 4, "path": "rotation"}}
    save("keyed.gltf", keyed | {"animations": [{"name": "Open", "samplers": [sampler], "channels": [channel]}]})
    take = ("bones", "take", "poses.json", "ada.gltf", "keyed.gltf")
    assert (run(*take, "end"), run(*take, "early", "--animation", "open", "--time", 0.5)) == (0, 0)
    poses = read_poses(Path("poses.json")).poses
    assert_is(poses["fbx"], GAPE)
    assert_is(poses["end"], {"Jaw": ((0, 0, 0), (40, 0, 0))})
    assert_is(poses["early"], {"Jaw": ((0, 0, 0), (10, 0, 0))})
    assert run(*take, "late", "--time", 60) == 1
    assert "ends at 2.000 s" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("copy", "cause"),
    [
        (rigs.gltf(), "no facial bone is out of its rest pose"),
        (rigs.gltf(prefix="Other"), "is no copy of the avatar"),
        (rigs.gltf(np.diag([1.2, 1, 1]), pose=GAPE), "it is another avatar"),
    ],
)
def test_a_copy_that_gives_no_pose_says_why(copy, cause, capsys):
    save("copy.gltf", copy)
    assert run("bones", "take", "poses.json", "ada.gltf", "copy.gltf", "x") == 1
    assert cause in capsys.readouterr().err
    assert not Path("poses.json").exists()


def test_shapes_and_expressions_are_fitted_by_name(capsys):
    smile = {"LCorner": ((3, 6, 0), (0, 0, 0)), "RCorner": ((-3, 6, 0), (0, 0, 0))}
    made = {"jawOpen": {"Jaw": GAPE["Jaw"]}, "mouthSmile": smile}
    shapes = {name: rigs.skinned(pose) - toy.POINTS for name, pose in made.items()}
    save("cy.gltf", rigs.gltf(shapes=shapes | {"browUp": toy.bump((0, 0.06, 0), (0, 0.01, 0))}))
    assert run("bones", "fit", "poses.json", "cy.gltf", "gape=jaw_open", "AU12=0.5", "grin=12+26", "joy=happiness") == 0
    face, poses = find_face_bones(model_of(rigs.gltf())), read_poses(Path("poses.json")).poses
    assert list(poses) == ["gape", "AU12=0.5", "grin", "joy"]
    wanted = {"gape": shapes["jawOpen"], "AU12=0.5": shapes["mouthSmile"] / 2, "grin": sum(shapes.values())}
    assert min(explained(shape, face.offsets(poses[name])) for name, shape in wanted.items()) > 0.99
    assert run("bones", "fit", "all.json", "cy.gltf") == 0
    assert list(read_poses(Path("all.json")).poses) == ["jawOpen", "mouthSmile"]
    assert "cannot make them: 'browUp'" in capsys.readouterr().out
    assert run("bones", "fit", "one.json", "cy.gltf", "browUp") == 1


def test_no_pose_and_no_file_is_replaced_unasked(capsys):
    typed("a", GAPE)
    before = Path("poses.json").read_bytes()
    assert typed("a", {"Jaw": ((1, 0, 0), (0, 0, 0))}) == 1
    assert typed("b", {"Jow": ((1, 0, 0), (0, 0, 0))}) == 1
    assert "did you mean 'Jaw'" in capsys.readouterr().err
    assert Path("poses.json").read_bytes() == before
    assert typed("a", {"Jaw": ((1, 0, 0), (0, 0, 0))}, "ada.gltf", "--overwrite") == 0
    save("mine.json", {"my": "work"})
    assert run("bones", "set", "mine.json", "ada.gltf", "a", "--move", "jaw", 1, 0, 0, "--overwrite") == 1
    bake = ("bones", "bake", "poses.json")
    assert [run(*bake, "ada.gltf", "out.glb") for _ in range(2)] == [0, 1]
    assert run(*bake, "out.glb", "out.glb", "--overwrite") == 1


def test_a_pose_from_a_larger_avatar_is_saved_at_the_file_s_size():
    save("big.gltf", rigs.gltf(1.25 * np.eye(3), prefix="Bip02 "))
    typed("a", GAPE)
    typed("b", {"Jaw": ((0, -10, 0), (5, 0, 0))}, "big.gltf")
    assert_is(read_poses(Path("poses.json")).poses["b"], {"Jaw": ((0, -8, 0), (5, 0, 0))})


def test_one_step_carries_to_a_folder_and_no_bad_avatar_stops_it(capsys):
    spaces = {"child": 0.8 * np.eye(3), "deep/er/z": 1.1 * Z_UP_CM}
    for name, space in spaces.items():
        save(f"all/{name}.gltf", rigs.gltf(space, 4, "Bip02_"))
    rearranged, loop = rigs.gltf(), rigs.gltf()
    rearranged["nodes"][3]["children"] += rearranged["nodes"][4].pop("children")
    loop["nodes"][5]["children"] = [1]
    bad = {"a.glb": b"glTF junk", "b.gltf": toy.gltf(), "c.gltf": rearranged, "d.gltf": loop, "._child.fbx": b"mac"}
    for name, content in (bad | {"child.FBX": rigs.fbx()}).items():
        save(f"all/{name}", content)
    typed("AU26", GAPE)
    assert run("bones", "carry", "poses.json", "all", "all/out") == 1
    report = capsys.readouterr().out
    assert "3 of 7 avatars" in report
    assert "skipped  b.gltf: has no skeleton" in report
    assert "skipped  c.gltf: has another skeleton: 'LowerLip' hangs from the head, not from 'Jaw'" in report
    for space, name in zip(spaces.values(), ("child.gltf.glb", "deep/er/z.glb"), strict=True):
        played = Glb(Path("all/out", name)).play("AU26")
        np.testing.assert_allclose(played, rigs.skinned(GAPE, space), atol=1e-6 * abs(space).max())
    assert run("bones", "carry", "poses.json", "all", "all/out") == 1
    assert "0 of 7 avatars" in capsys.readouterr().out
    assert run("bones", "carry", "poses.json", "all", "all", "--overwrite") == 1
    assert Path("all/a.glb").read_bytes() == b"glTF junk"


def test_a_gltf_keeps_all_that_it_had(capsys):
    save("skin.png", picture := toy.png(np.random.default_rng(0).integers(0, 255, (8, 8, 3))))
    document = rigs.gltf(shapes=toy.SHAPES, image="skin.png") | {"extras": {"author": "me"}}
    weights = np.random.default_rng(1).random((2, len(toy.SHAPES)))
    sampler = {
        "input": rigs.append(document, [0, 1], "SCALAR"),
        "output": rigs.append(document, weights.ravel(), "SCALAR"),
    }
    channel = {"sampler": 0, "target": {"node": 0, "path": "weights"}}
    save("cy.gltf", document | {"animations": [{"samplers": [sampler], "channels": [channel]}]})
    typed("AU27", GAPE)
    typed("jawOpen", GAPE)
    run("bones", "bake", "poses.json", "cy.gltf", "cy.glb")
    assert "kept its own 'jawOpen'" in capsys.readouterr().out
    out = Glb(Path("cy.glb"))
    assert all(out.json[key] == document[key] for key in ("nodes", "skins", "materials", "extras"))
    assert out.names() == [*toy.SHAPES, "AU27"]
    assert out.view(out.json["images"][0]["bufferView"]) == picture
    np.testing.assert_allclose(out.attribute("POSITION", "jawOpen"), toy.SHAPES["jawOpen"], atol=1e-8)
    played = out.read(out.json["animations"][0]["samplers"][0]["output"]).reshape(2, -1)
    np.testing.assert_allclose(played, np.c_[weights, [0, 0]], atol=1e-7)
    run("bones", "bake", "poses.json", "cy.gltf", "over.glb", "--replace", "--only", "jawOpen")
    assert Glb(Path("over.glb")).names() == list(toy.SHAPES)
    np.testing.assert_allclose(Glb(Path("over.glb")).play("jawOpen"), rigs.skinned(GAPE), atol=1e-6)
    Path("skin.png").unlink()
    run("bones", "bake", "poses.json", "cy.gltf", "bare.glb")
    assert "not found, 'skin.png'" in capsys.readouterr().out
    rigs.check_with_khronos("cy.glb", "over.glb", "bare.glb")


def test_two_eyes_that_share_a_mesh_turn_apart():
    document, (points, quads, _) = rigs.gltf(), toy.ball(5, 0.01, (0, 0, 0))
    indices = rigs.append(document, quads[:, :3].ravel(), "SCALAR", 5123)
    attributes = {"POSITION": rigs.append(document, points, "VEC3")}
    document["meshes"].append({"primitives": [{"attributes": attributes, "indices": indices}]})
    document["nodes"] += [{"mesh": 1}, {"mesh": 1}]
    document["nodes"][8]["children"], document["nodes"][9]["children"] = [10], [11]
    save("cy.gltf", document)
    typed("squint", {"LEye": ((0, 3, 0), (0, 0, 0))})
    run("bones", "bake", "poses.json", "cy.gltf", "cy.glb")
    _, left, right = AvatarFile(Path("cy.glb")).model.meshes
    np.testing.assert_allclose(left.shapes["squint"]() - (0, 0.003, 0), 0, atol=1e-7)
    assert not right.shapes


def test_an_fbx_becomes_a_glb_with_its_skin_shapes_and_texture():
    pixels = np.random.default_rng(0).integers(0, 255, (16, 8, 3), np.uint8)
    save("all/Ada/Export/ada.fbx", rigs.fbx(image=r"D:\temp\SKIN.tga"))
    Path("all/Ada/Textures").mkdir()
    Image.fromarray(pixels).save("all/Ada/Textures/skin.tga")
    typed("AU27", GAPE)
    assert run("bones", "carry", "poses.json", "all", "out") == 0
    out = Glb(Path("out/Ada/Export/ada.glb"))
    distances, rows = cKDTree(np.c_[toy.POINTS, toy.UVS]).query(np.c_[out.play(), out.attribute("TEXCOORD_0")])
    assert distances.max() < 1e-6
    assert len(set(rows)) == len(toy.POINTS)
    np.testing.assert_allclose(out.play("AU27"), rigs.skinned(GAPE)[rows], atol=1e-6)
    np.testing.assert_allclose(out.attribute("POSITION", "blendShape1.jawOpen"), toy.SHAPES["jawOpen"][rows], atol=1e-7)
    np.testing.assert_array_equal(Image.open(io.BytesIO(out.view(out.json["images"][0]["bufferView"]))), pixels)
    jaw = next(node for node in out.json["nodes"] if node.get("name") == "Jaw")
    jaw |= rigs.trs(rigs.frames(np.eye(3), 5, {"Jaw": GAPE["Jaw"]})[1]["Jaw"])  # the skeleton still works
    np.testing.assert_allclose(out.play(), rigs.skinned({"Jaw": GAPE["Jaw"]})[rows], atol=1e-6)
    rigs.check_with_khronos("out/Ada/Export/ada.glb")


def test_the_normals_turn_with_a_baked_shape():
    save("ada.fbx", rigs.fbx())
    typed("look", {"LEye": ((0, 0, 0), (0, 30, 0))})
    run("bones", "bake", "poses.json", "ada.fbx", "ada.glb")
    out = Glb(Path("ada.glb"))
    rows = np.flatnonzero(out.attribute("POSITION", "look").any(axis=1))
    normals = out.attribute("NORMAL")[rows]
    turned = normals + out.attribute("NORMAL", "look")[rows]
    np.testing.assert_allclose(turned, normals @ rigs.turned(0, 30, 0).T, atol=0.02)


def test_the_bones_only_rocketbox_avatar_gains_a_smile_and_a_jaw_drop(samples, capsys):
    folder = samples / "heads/rocketbox"
    assert run("bones", "fit", "poses.json", folder / "Male_Adult_03_facial.fbx", "AU12", "AU26") == 0
    assert capsys.readouterr().out.count("explains 100.0%") == 2
    assert run("bones", "carry", "poses.json", folder, "out") == 0
    head = load_head("out/Female_Adult_01_no_shapes.glb")
    rest, smile, drop = (head.landmarks(pose) for pose in ({}, {"AU12": 1}, {"AU26": 1}))
    assert all(smile[name][1] - rest[name][1] > 0.003 for name in ("mouth_corner_left", "mouth_corner_right"))
    assert rest["lower_lip"][1] - drop["lower_lip"][1] > 0.012
    np.testing.assert_allclose(drop["nose_tip"], rest["nose_tip"], atol=1e-4)
    # The other avatar's artists made the same shape, and never saw ours.
    other = Glb(Path("out/Female_Adult_02_openface.glb"))
    theirs = 1.5 * other.attribute("POSITION", "blendShape1.AU_12_LipCornerPuller")
    assert explained(theirs, other.attribute("POSITION", "AU12")) > 0.98
    rigs.check_with_khronos(*Path("out").iterdir())
