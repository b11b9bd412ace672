import re
from pathlib import Path

import numpy as np
import pytest
from support import bone_rigs as rigs
from support import heads as toy
from support.bone_rigs import Glb, run

from hefes_ros.avatar.head import Tissue
from hefes_ros.facs import visemes
from hefes_ros.facs.shape_names import shape_key
from hefes_ros.facs.shape_sets import shape_sets
from hefes_ros.formats.heads import load_head


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    path = tmp_path_factory.mktemp("full") / "default.glb"
    assert run("shapes", path) == 0
    return path


@pytest.fixture(scope="module")
def head():
    return load_head()


def outcomes(capsys):
    found = re.findall(r"^  (\S+) +(had|mixed|approximated|could not make)", capsys.readouterr().out, re.MULTILINE)
    return dict(found)


def test_the_default_head_gets_every_shape_of_every_set(default):
    out = Glb(default)
    assert [len(recipes) for recipes in shape_sets().values()] == [15, 86, 52]
    for recipe in (recipe for recipes in shape_sets().values() for recipe in recipes):
        assert (np.abs(out.attribute("POSITION", recipe.name)).max() > 3e-4) == (recipe.name != "viseme_sil"), recipe
    rigs.check_with_khronos(default)


def test_its_shapes_are_what_the_display_shows(default, head):
    out, is_drawn = Glb(default), head.tissue < Tissue.LEFT_GLINT
    poses = dict(zip((recipe.name for recipe in shape_sets()["visemes"]), visemes.SHAPES.values(), strict=True))
    poses |= {"AU12": {"AU12": 1}, "AU61_EyesTurnLeft": {"AU61": 1}, "Mouth_Ape_Shape": {"AU26": 1, "AU8": 1}}
    for name, pose in poses.items():
        expected = head.vertices(pose) - head.points
        np.testing.assert_allclose(
            out.attribute("POSITION", name)[is_drawn], expected[is_drawn], atol=6e-4, err_msg=name
        )


def test_it_loads_again_as_the_same_face(default, head):
    pose = {"AU12": 0.7, "AU26": 0.4, "AU27": 0.9, "AU43L": 1, "eye_yaw": 0.4, "eye_pitch": 0.2}
    np.testing.assert_allclose(load_head(str(default)).vertices(pose), head.vertices(pose), atol=6e-4)


def test_vive_s_shapes_move_only_their_own_part(default, head):
    out, marks = Glb(default), head.landmarks({})
    upper, lower = (np.linalg.norm(head.points - marks[name], axis=1).argmin() for name in ("upper_lip", "lower_lip"))
    for name, own, other in (("Mouth_Upper_Left", upper, lower), ("Mouth_Lower_Left", lower, upper)):
        leftward = out.attribute("POSITION", name)[:, 0]
        assert leftward[own] > 0.003 > 4 * abs(leftward[other])
    assert not out.attribute("POSITION", "Cheek_Puff_Left")[head.points[:, 0] < -0.008].any()
    assert not out.attribute("POSITION", "Eye_Left_Left")[head.tissue == Tissue.LEFT_EYE].any()
    bend = out.attribute("POSITION", "Tongue_Right")
    assert bend[:, 0].min() < -0.01
    assert not bend[head.triangles][head.tissue[head.triangles] != Tissue.MOUTH].any()


@pytest.mark.parametrize("space", [np.eye(3), 100 * rigs.turned(90, 0, 0)])
def test_a_head_keeps_its_own_shapes_and_is_told_of_the_rest(tmp_path, space, capsys):
    own = toy.SHAPES | {"viseme_aa": 0.3 * toy.SHAPES["jawOpen"], "viseme_DD": 0 * toy.POINTS, "Hat": toy.POINTS / 9}
    own["browInnerUp"] = toy.bump((0, 0.03, 0.01), (0, 0.005, 0), 0.02)
    assert run("shapes", "out.glb", "--head", toy.saved(tmp_path, rigs.gltf(space, shapes=own)), "--sources") == 0
    told, out = outcomes(capsys), Glb(Path("out.glb"))
    expected = {
        "viseme_aa": "had",
        "AU12": "mixed",
        "Jaw_Open": "mixed",
        "AU25": "approximated",
        "AU9": "could not make",
    }
    assert {name: told[name] for name in expected} == expected
    assert out.names()[: len(own)] == list(own)
    assert set(out.names()) - own.keys() == {n for n, how in told.items() if how in ("mixed", "approximated")} - {*own}

    def shape(name):
        return out.attribute("POSITION", name) @ np.linalg.inv(space).T

    mixes = {"AU12": own["mouthSmileLeft"] + own["mouthSmileRight"], "viseme_DD": (0.1 + 0.55 * 0.15) * own["jawOpen"]}
    for name, offsets in (own | mixes).items():
        np.testing.assert_allclose(shape(name), offsets, atol=1e-6, err_msg=name)
    np.testing.assert_allclose(shape("AU1L") + shape("AU1R"), own["browInnerUp"], atol=1e-6)
    assert not shape("AU1L")[toy.POINTS[:, 0] < -0.008].any()
    assert run("shapes", "again.glb", "--head", "out.glb") == 0
    assert Glb(Path("again.glb")).names()[: len(out.names())] == out.names()
    rigs.check_with_khronos("out.glb")


def test_the_displays_go_on_using_the_head_s_own_shapes(tmp_path):
    jaw = toy.SHAPES["jawOpen"]
    before = toy.saved(tmp_path, rigs.gltf(shapes={"AU26": 0.5 * jaw, "AU27": jaw}))
    assert run("shapes", "out.glb", "--head", before) == 0
    assert load_head("out.glb").rig.shapes == load_head(before).rig.shapes


def test_a_mapping_file_is_no_longer_needed_afterwards(tmp_path):
    toy.saved(tmp_path, rigs.gltf(shapes={"Grin": toy.SHAPES["mouthSmileLeft"] + toy.SHAPES["mouthSmileRight"]}))
    Path("map.yaml").write_text("version: 1\nmodel: head.gltf\nchannels: {AU12: {Grin: 0.5}}\n")
    assert run("shapes", "out.glb", "--head", "map.yaml", "--set", "FACS") == 0
    mapped, written = (load_head(name).cage_offsets({"AU12L": 1}) for name in ("map.yaml", "out.glb"))
    assert written.max() == pytest.approx(mapped.max(), rel=1e-3)
    assert "Jaw_Open" not in Glb(Path("out.glb")).names()


def test_a_folder_of_obj_files_is_written_in_metres(tmp_path):
    (tmp_path / "objs").mkdir()
    assert run("shapes", "out.glb", "--head", toy.write_objs(tmp_path / "objs")) == 0
    out = Glb(Path("out.glb"))
    np.testing.assert_allclose(np.ptp(out.attribute("POSITION"), axis=0), np.ptp(toy.POINTS, axis=0), atol=1e-6)
    assert out.attribute("POSITION", "AU26")[:, 1].min() == pytest.approx(-0.02, rel=1e-4)
    rigs.check_with_khronos("out.glb")


def test_it_refuses_what_it_cannot_do(tmp_path, capsys):
    assert run("shapes", "out.glb", "--head", toy.saved(tmp_path, rigs.gltf())) == 1
    assert "nothing to mix" in capsys.readouterr().err
    Path("out.glb").write_text("mine")
    assert run("shapes", "out.glb") == run("shapes", "out.fbx") == run("shapes", "new.glb", "--head", "nobody") == 1
    assert Path("out.glb").read_text() == "mine"


def test_the_sets_hold_all_of_rocketbox_s_shapes(samples):
    names = (samples / "heads/rocketbox/blendshape_names.txt").read_text().split()
    ours = {shape_key(recipe.name) for recipes in shape_sets().values() for recipe in recipes}
    theirs = [name for name in names if re.search(r"\.(AA_VI|AU|SR)_", name)]
    assert len(theirs) == 15 + 48 + 42
    assert [name for name in theirs if shape_key(name) not in ours] == []
