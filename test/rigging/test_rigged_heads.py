"""The default head's skin, stripped of its shapes, eyes and teeth, is the main subject: its right answers are known."""

import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation
from support.bare_heads import OWN_POINTS, own_skin, write_obj, write_rigging

from bench.rigging_scores import explained
from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.feature_points import feature_points
from hefes_ros.avatar.geometry import sheets
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.moving_skin import MovingSkin
from hefes_ros.avatar.rigging.areas import complete_area
from hefes_ros.avatar.rigging.channels import missing_channels
from hefes_ros.avatar.rigging.proposal import completed, propose, units_of
from hefes_ros.avatar.rigging.reference import KEY_POINTS, REFERENCE, USED_POINTS
from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.cli.main import main
from hefes_ros.facs.mpeg4 import FEATURE_POINTS, REGIONS, fapus
from hefes_ros.formats.heads import load_head, open_head
from hefes_ros.formats.rigging_file import mapping_of, open_rigging

SKINS = ["blendshape", "physical"]
KEYS = {name: OWN_POINTS[name] for name in KEY_POINTS}


def moves(rigged, pose):
    offsets = rigged.head.cage_offsets(pose) * 1e3
    return {name: offsets[vertex] for name, vertex in rigged.skin.at.items()}


def marks(head, pose, skin):
    if skin == "physical":
        pytest.importorskip("numba")
    return {name: 1e3 * at for name, at in head.landmarks(pose, MovingSkin(head, skin).settle(pose)).items()}


def check_smile_blink_and_jaw(head, skin):
    rest, smile, blink, jaw = (marks(head, pose, skin) for pose in ({}, {"AU12": 1}, {"AU43L": 1}, {"AU26": 1}))
    for side, outward in (("left", 1), ("right", -1)):
        x, y, _ = smile[f"mouth_corner_{side}"] - rest[f"mouth_corner_{side}"]
        assert x * outward > 3
        assert y > 5
    assert abs((blink["upper_lid_left"] - blink["lower_lid_left"])[1]) < 1.5
    assert blink["upper_lid_right"] == pytest.approx(rest["upper_lid_right"], abs=0.1)
    assert (rest["lower_lip"] - jaw["lower_lip"])[1] > 15
    assert abs((rest["upper_lip"] - jaw["upper_lip"])[1]) < 3


@pytest.mark.parametrize("channel", ["AU1", "AU2L", "AU4", "AU10", "AU12", "AU15", "AU16R", "AU20", "AU25", "AU26"])
def test_the_points_rise_and_fall_as_on_the_default_head(rigged, channel):
    head, own = load_default_head(), moves(rigged, {channel: 1})
    rest, posed = feature_points(head), feature_points(head, {channel: 1})
    for name in ("2.1", "2.2", "2.3", "2.4", "2.9", "8.1", "8.2", "8.4", "8.5", *REGIONS["brows"]):
        assert own[name][1] == pytest.approx(1e3 * (posed[name] - rest[name])[1], abs=1.0, rel=0.12), name


def test_the_lower_lip_swings_back_with_the_jaw(rigged):
    head = load_default_head()
    for channel in ("AU26", "AU29", "AU18"):
        wanted = 1e3 * (feature_points(head, {channel: 1})["2.3"] - feature_points(head)["2.3"])
        assert moves(rigged, {channel: 1})["2.3"] == pytest.approx(wanted, abs=3.5), channel


@pytest.mark.parametrize("skin", SKINS)
def test_our_own_skin_smiles_blinks_and_drops_its_jaw(rigged, skin):
    check_smile_blink_and_jaw(rigged.head, skin)


@pytest.mark.parametrize("skin", SKINS)
def test_the_mediapipe_mask_does_so_from_its_key_points(mask_yaml, skin):
    assert main(["rig", str(mask_yaml), "--propose", "--overwrite"]) == 0
    opened = open_head(str(mask_yaml))
    assert {"the mouth was closed, and is cut open", "eyeballs are added"} <= set(opened.assumed)
    assert all(opened.head.span(part).stop > opened.head.span(part).start for part in (Tissue.MOUTH, Tissue.LEFT_EYE))
    check_smile_blink_and_jaw(opened.head, skin)


def test_the_ict_mesh_moves_much_as_its_artists_shapes_do(samples):
    scores = explained(samples / "heads/ict_facekit", "blendshape")
    assert scores["smile"] > 0.65
    assert scores["jaw"] > 0.7
    assert scores["blink"] > 0.45


def test_lips_and_lids_do_not_drag_each_other(rigged):
    assert moves(rigged, {"AU10": 1})["2.2"][1] > 3 > 0.5 > abs(moves(rigged, {"AU10": 1})["2.3"][1])
    assert moves(rigged, {"AU16": 1})["2.3"][1] < -2 < -0.5 < -abs(moves(rigged, {"AU16": 1})["2.2"][1])
    assert moves(rigged, {"AU43": 1})["3.1"][1] < -9 < -0.5 < -abs(moves(rigged, {"AU43": 1})["3.3"][1])


def test_the_added_lower_teeth_go_with_the_jaw_and_the_upper_stay(rigged):
    head = rigged.head
    teeth = head.span(Tissue.MOUTH)
    drops = 1e3 * (head.points - head.vertices({"AU26": 1}))[teeth, 1]
    assert np.mean(drops > 10) == pytest.approx(0.5, abs=0.1)
    assert np.mean(np.abs(drops) < 0.01) == pytest.approx(0.5, abs=0.1)


def test_shut_lids_meet_all_along(rigged):
    shut, lids = rigged.skin.points + 1e3 * rigged.head.cage_offsets({"AU43": 1}), rigged.skin.openings["lid_left"]
    top, bottom = lids.edge_at(shut, shut[lids.upper, 0])
    assert (top - bottom).max() < 0.3


def test_the_jaw_opens_no_further_than_au27_and_au8_shuts_the_lips_over_it(rigged):
    assert moves(rigged, {"AU26": 1, "AU27": 1})["2.1"] == pytest.approx(moves(rigged, {"AU27": 1})["2.1"], abs=0.1)
    assert not rigged.head.cage_offsets({"AU8": 1}).any()
    sealed = moves(rigged, {"AU26": 1, "AU8": 1})
    assert abs(sealed["2.2"][1] - sealed["2.3"][1]) < 4


def test_unit_axes_and_a_tilt_make_no_difference(rigged, tmp_path):
    points, triangles = own_skin()
    turn = Rotation.from_euler("xyz", (70, 35, -140), degrees=True)
    mesh = write_obj(tmp_path / "turned.obj", turn.apply(points) / 25.4 + 3, triangles[:, ::-1])
    head = load_head(str(write_rigging(tmp_path / "turned.yaml", mesh, OWN_POINTS)))
    for pose in ({}, {"AU12": 1, "AU26": 0.5}):
        own, usual = head.landmarks(pose), rigged.head.landmarks(pose)
        for name in ("mouth_corner_left", "lower_lip", "upper_lid_right"):
            assert own[name] == pytest.approx(usual[name], abs=5e-4)


def test_a_wider_mouth_stretches_further(rigged, tmp_path):
    points, triangles = own_skin()
    wide = points + np.outer(0.3 * points[:, 0] * np.exp(-(((points[:, 1] + 60) / 25) ** 2)), (1, 0, 0))
    head = load_head(
        str(write_rigging(tmp_path / "wide.yaml", write_obj(tmp_path / "w.obj", wide, triangles), OWN_POINTS))
    )

    def stretch(head):
        rest, smile = (head.landmarks(pose)["mouth_corner_left"][0] for pose in ({}, {"AU12": 1}))
        return smile / rest

    assert stretch(head) == pytest.approx(stretch(rigged.head), abs=0.02)


def test_the_fapus_are_the_default_heads(own):
    usual = fapus({name: 1e3 * at for name, at in feature_points(load_default_head()).items()})
    assert units_of(own.mesh, OWN_POINTS) == pytest.approx(usual, rel=0.05)


def test_the_key_points_bring_the_rest(own):
    proposed = propose(own.mesh, KEYS)
    assert proposed.keys() == set(USED_POINTS) - KEYS.keys()
    away = [
        np.linalg.norm(own.mesh.points[vertex] - own.mesh.points[OWN_POINTS[name]]) for name, vertex in proposed.items()
    ]
    assert max(away) < 3


def test_a_click_on_the_wrong_lip_is_moved_across(own, rig_own):
    for wrong, right in (("2.2", "2.3"), ("2.3", "2.2")):
        points = completed(own.mesh, KEYS | {wrong: KEYS[right]})
        assert points[wrong] != points[right]
    rigged = rig_own(OWN_POINTS | {"2.2": OWN_POINTS["2.3"], "2.8": OWN_POINTS["2.6"]})
    assert not any("cut" in note for note in rigged.notes)
    check_smile_blink_and_jaw(rigged.head, "blendshape")


def test_a_click_on_the_eyeball_is_moved_to_the_lid(tmp_path):
    points, triangles = own_skin()
    speck = points[OWN_POINTS["3.1"]] + [(0, -0.6, -0.3), (1, -2, -1), (-1, -2, -1)]
    file = write_obj(tmp_path / "eye.obj", np.r_[points, speck], np.r_[triangles, [len(points) + np.arange(3)]])
    mesh = open_rigging(mapping_of(file)).mesh
    assert np.linalg.norm(points[completed(mesh, KEYS | {"3.1": len(points)})["3.1"]] - speck[0]) < 1


def test_the_key_points_alone_smile_and_blink(rig_own):
    check_smile_blink_and_jaw(rig_own(KEYS).head, "blendshape")


def test_a_partial_set_shows_what_it_can_and_names_the_rest(rig_own):
    rigged = rig_own({name: vertex for name, vertex in OWN_POINTS.items() if name not in REGIONS["brows"]})
    assert {"AU1L", "AU2R", "AU4L"} <= set(missing_channels(rigged.choice))
    assert "AU12L" not in missing_channels(rigged.choice)
    assert "4.1" in rigged.warnings[0]
    assert "AU1L" in rigged.warnings[0]
    assert not rigged.head.cage_offsets({"AU1": 1}).any()


@pytest.mark.parametrize("seed", range(2, 6))
def test_any_set_of_points_gives_a_calm_head_or_a_clear_error(rig_own, seed):
    random = np.random.default_rng(seed)
    names = random.choice(USED_POINTS, random.integers(3, 36), replace=False).tolist()
    try:
        head = rig_own({name: OWN_POINTS[name] for name in names}).head
    except HefesError as error:
        assert "too few" in str(error)
    else:
        assert abs(head.shapes).max() < 0.05


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ({name: OWN_POINTS[FEATURE_POINTS[name].mirror] for name in OWN_POINTS}, "left and right are swapped"),
        ({"9.3": 297, "2.1": 1824}, "too few feature points"),
        (dict.fromkeys(KEY_POINTS, 7), "in one place"),
        (dict(zip(USED_POINTS, range(5, 4500, 100), strict=False)), "do not lie as a face's do"),
    ],
)
def test_points_that_cannot_be_right_are_refused(own_obj, tmp_path, points, cause):
    with pytest.raises(FileError, match=rf"bad\.yaml: .*{cause}"):
        load_head(str(write_rigging(tmp_path / "bad.yaml", own_obj, points)))


def test_an_area_holds_a_points_motion_within_it(own, rig_own, rigged):
    points = own.mesh.points
    brows = {name: np.flatnonzero(np.linalg.norm(points - REFERENCE[name], axis=1) < 14) for name in REGIONS["brows"]}
    narrow = rig_own(**brows)
    above = cKDTree(narrow.skin.points).query((10, 45, 24))[1]
    assert narrow.head.cage_offsets({"AU1": 1})[above, 1] == 0 < rigged.head.cage_offsets({"AU1": 1})[above, 1] - 1e-3
    assert moves(narrow, {"AU1": 1})["4.1"] == pytest.approx(moves(rigged, {"AU1": 1})["4.1"], abs=0.3)


def test_a_ring_is_filled_but_not_the_back_of_the_head(own):
    points, used = own.mesh.points, np.isin(np.arange(len(own.mesh.points)), own.mesh.triangles)
    radii = np.linalg.norm(points[:, :2] - (0, 45), axis=1)
    area = complete_area(own.mesh, np.flatnonzero(used & (radii > 16) & (radii < 24) & (points[:, 2] > 0)))
    assert np.isin(np.flatnonzero(used & (radii < 16) & (points[:, 2] > 0)), area).all()
    assert points[area, 2].min() > 0
    assert radii[area].max() < 25


@pytest.mark.parametrize("skin", SKINS)
def test_a_sheet_without_openings_is_slit(tmp_path, skin):
    x, y = np.meshgrid(np.arange(-66, 67, 3.0), np.arange(69, -106, -3.0))
    nose = 16 * np.exp(-((x / 10) ** 2) - ((y + 28) / 14) ** 2)
    points, triangles = sheets(np.stack([x, y, 29 - x**2 / 70 - (y + 40) ** 2 / 700 + nose], axis=-1))
    picked = {name: int(cKDTree(points[:, :2]).query(REFERENCE[name][:2])[1]) for name in USED_POINTS}
    assert picked["2.2"] == picked["2.3"]
    file = write_rigging(tmp_path / "sheet.yaml", write_obj(tmp_path / "sheet.obj", points, triangles), picked)
    assert len(open_rigging(mapping_of(file)).mesh.triangles) == len(triangles)
    check_smile_blink_and_jaw(load_head(str(file)), skin)
