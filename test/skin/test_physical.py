import math
import sys
from dataclasses import replace

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial import cKDTree
from scipy.spatial.distance import pdist

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.skin.physical import PhysicalSkin
from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import builtin_file
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.heads import load_head

FACIAL = [channel.name for channel in STANDARD.channels if channel.facial]


def explained(head, skin):
    vertices, shares = np.unique(head.quads), {}
    for name in [*FACIAL, "AU63", "AU64"]:
        simulated, shape = skin.settle({name: 1})[vertices], head.cage_offsets({name: 1})[vertices]
        shares[name] = 1 - ((simulated - shape) ** 2).sum() / (shape.var(axis=0).sum() * len(shape))
    return shares


def test_the_muscles_explain_every_shape(head, skin):
    shares = explained(head, skin)
    assert {name: share for name, share in shares.items() if share < 0.7} == {}
    assert np.median(list(shares.values())) > 0.85


def test_the_muscles_explain_the_artists_shapes_without_our_own_pulls(head, skin):
    pulls = yaml.safe_load(builtin_file("rigs/default.yaml").read_text())["pulls"]
    is_artists = [float(name.partition(":")[0] not in pulls) for name in head.rig.shapes]
    bare = replace(head, shapes=sparse.csc_matrix(head.shapes @ sparse.diags(is_artists)))
    vertices, shares = np.unique(head.quads), {}
    for name in [*FACIAL, "AU63", "AU64"]:
        base = {"AU26": 1} if name == "AU8" else {}  # the lips need a gap to close
        simulated, shape = ((at(base | {name: 1}) - at(base))[vertices] for at in (skin.settle, bare.cage_offsets))
        if shape.any():
            (scale,), (residual,), *_ = np.linalg.lstsq(simulated.reshape(-1, 1), shape.ravel(), rcond=None)
            assert scale > 0.15, name
            shares[name] = 1 - residual / (shape.var(axis=0).sum() * len(shape))
    assert set(FACIAL) - set(shares) == {"AU11L", "AU11R", "AU13L", "AU13R", "AU31"}
    assert {name: share for name, share in shares.items() if share < 0.7} == {}
    assert np.median(list(shares.values())) > 0.85


@pytest.mark.parametrize("identity", ["asian-girl", "african-older-man"])
def test_the_muscles_carry_over_to_other_identities(identity):
    head = load_default_head(identity=identity)
    assert np.median(list(explained(head, PhysicalSkin(head)).values())) > 0.8


def test_the_shapes_play_no_part(head, skin):
    pose = dict.fromkeys(FACIAL, 0.3)
    assert np.array_equal(
        PhysicalSkin(replace(head, shapes=sparse.csc_matrix(head.shapes.shape))).settle(pose), skin.settle(pose)
    )


def test_a_smaller_head_moves_in_proportion(head, skin):
    small = replace(head, cage=0.8 * head.cage, points=0.8 * head.points, eye_centres=0.8 * head.eye_centres)
    pose = {"AU1": 1, "AU12": 1, "AU26": 0.6, "AU43L": 1}
    assert np.abs(PhysicalSkin(small).settle(pose) - 0.8 * skin.settle(pose)).max() < 5e-4


def test_right_mirrors_left(head, skin):
    vertices = np.unique(head.quads)
    distances, twins = cKDTree(head.cage).query(head.cage[vertices] * (-1, 1, 1))
    is_paired = (distances < 2e-4) & np.isin(twins, vertices)
    for left, right in [(name, name[:-1] + "R") for name in FACIAL if name[-1] == "L"] + [
        ("mouth_left", "mouth_right")
    ]:
        mirrored = skin.settle({right: 1})[twins] * (-1, 1, 1)
        assert np.abs(skin.settle({left: 1})[vertices] - mirrored)[is_paired].max() < 6e-4, left


def test_a_fast_change_follows_through_and_a_slow_one_does_not(head, skin):
    def overshoot(seconds):
        skin.reset()
        poses = [{"AU12": min(frame / 100 / seconds, 1.0)} for frame in range(1, 180)]
        rises = np.array([skin.step(pose, 0.01)[head.margins["upper_lip"][-1], 1] for pose in poses])
        assert rises[0] < 0.2 * rises[-1]
        return rises.max() / rises[-1] - 1

    assert 0.1 < overshoot(0.02) < 0.3
    assert overshoot(1.0) < 0.02


def test_the_frame_rate_does_not_change_the_motion(skin):
    def after(frames):
        skin.reset()
        return [skin.step({"AU12": 1, "AU26": 0.5, "AU1": 1}, 0.1 / frames) for _ in range(frames)][-1]

    for frames in (1, 3, 24, 400):
        assert np.abs(after(frames) - after(6)).max() < 5e-4


def test_teeth_and_tongue_go_rigidly_with_the_jaw(head, skin):
    mouth = head.span(Tissue.MOUTH)
    rest = head.points[mouth]
    for _ in range(4):
        moved = head.vertices({}, skin.step({"AU27": 1, "AU30L": 0.5}, 0.03))[mouth]
        on_jaw = np.linalg.norm(moved - rest, axis=1) > 1e-5
        assert 0.4 < on_jaw.mean() < 0.8
        assert pdist(moved[on_jaw][::20]) == pytest.approx(pdist(rest[on_jaw][::20]), abs=2e-5)
    assert (moved - rest)[:, 1].min() < -0.02


def test_the_tongue_comes_out_past_the_lips(head, skin):
    points = head.vertices({}, skin.settle({"AU19": 1}))
    assert points[head.span(Tissue.MOUTH), 2].max() > points[head.margins["upper_lip"], 2].max() + 0.005


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    times=st.lists(st.floats(0, 0.1) | st.floats(allow_nan=False), min_size=1, max_size=12),
    share=st.sampled_from([0.1, 0.5, 1.0]),
)
def test_any_input_is_stable_and_the_face_comes_back_to_rest(built_skin, seed, times, share):
    random = np.random.default_rng(seed)
    for seconds in times:
        pose = random.normal(0, 100, len(STANDARD)) * (random.random(len(STANDARD)) < share)
        assert np.abs(built_skin.step(pose, seconds)).max() < 0.1
    for held in (pose, {}):
        for seconds in random.uniform(0.01, 0.05, 60):
            offsets = built_skin.step(held, seconds)
        assert built_skin.is_at_rest
    assert np.abs(offsets).max() < 2e-5


def test_rest_means_that_nothing_moves_until_the_face_changes(skin):
    assert skin.is_at_rest and not skin.step({}, 0.02).any()
    settled = skin.settle({"AU12": 1})
    assert np.array_equal(skin.step({"AU12": 1, "head_yaw": 0.5}, 0.02), settled) and skin.is_at_rest
    assert np.array_equal(skin.step({}, 0.0), settled) and not skin.is_at_rest
    skin.reset()
    assert skin.is_at_rest and not skin.step({}, 0.02).any()


def test_a_still_does_not_depend_on_what_went_before(skin):
    first = skin.settle({"AU17": 1, "AU24": 1})
    skin.step({"AU27": 1}, 0.03)
    assert np.array_equal(skin.settle({"AU17": 1, "AU24": 1}), first)


@pytest.mark.parametrize("pose, seconds", [({"AU12": math.nan}, 0.02), ({"AU99": 1}, 0.02), ({"AU1": 1}, math.nan)])
def test_a_refused_step_changes_nothing(skin, pose, seconds):
    settled = skin.settle({"AU12": 1})
    with pytest.raises(HefesError):
        skin.step(pose, seconds)
    assert np.array_equal(skin.step({"AU12": 1}, 0.02), settled)


def test_a_head_without_lips_is_refused(head):
    with pytest.raises(HefesError, match=r"cannot find this head's lips.*blendshape"):
        PhysicalSkin(replace(head, margins={}))


def test_without_numba_it_says_what_to_install(head, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(HefesError, match="pip install numba"):
        PhysicalSkin(head)


@pytest.mark.parametrize("name", ["rocketbox/Male_Adult_03_facial.fbx", "valid/AIAN_F_1_Casual.glb", "ict_facekit"])
def test_a_users_head_smiles_blinks_and_opens_its_mouth(samples, name):
    head = load_head(str(samples / "heads" / name))
    skin, rest = PhysicalSkin(head), head.landmarks({})
    smile, shut, open_ = (head.landmarks({}, skin.settle({channel: 1})) for channel in ("AU12", "AU43", "AU26"))
    for side in ("left", "right"):
        assert smile[f"mouth_corner_{side}"][1] > rest[f"mouth_corner_{side}"][1] + 0.005
        assert abs(shut[f"upper_lid_{side}"][1] - shut[f"lower_lid_{side}"][1]) < 0.002
    assert open_["lower_lip"][1] < rest["lower_lip"][1] - 0.015
    assert abs(open_["nose_tip"][1] - rest["nose_tip"][1]) < 0.002
    assert np.abs(skin.step({}, 5.0)).max() < 2e-5
