"""Contacts, judged on the drawn surface by rays from the front, which share nothing with the solver."""

import numpy as np
import pytest
from scipy.spatial import cKDTree

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.makehuman.parts import Obstacle
from hefes_ros.avatar.skin.physical import PhysicalSkin
from hefes_ros.facs.channels import STANDARD

BACKWARD = np.array([0.0, 0.0, -1.0])
MOUTH = [
    channel.name for channel in STANDARD.channels if channel.region in ("mouth", "cheeks") and channel.name != "AU19"
]
HARD_POSES = [
    {"AU17": 1, "AU24": 1, "AU23": 1, "AU31": 1},
    {"AU28": 1},
    {"AU28": 1, "AU29": 1, "AU17": 1},
    {"AU28": 1, "AU26": 0.5},
    {"AU8": 1, "AU26": 0.5, "AU17": 1},
    {"AU12": 1, "AU14": 1, "AU20": 1},
    {"AU35": 1, "AU14": 1, "AU30L": 1},
    *(dict.fromkeys(np.random.default_rng(seed).choice(MOUTH, 4), 1.0) for seed in range(12)),
]


@pytest.fixture(scope="module", params=["default", "european-girl", "asian-girl", "african-older-man"])
def face(request):
    head = load_default_head(identity=request.param)
    return head, PhysicalSkin(head)


def seen(head, points, xs, ys):
    """The x and y of a grid of rays, and the tissue that each lands on."""
    triangles = head.triangles[head.tissue[head.triangles[:, 0]] != Tissue.HAIR]
    x, y = (axis.ravel() for axis in np.meshgrid(xs, ys))
    hit = Obstacle(points, triangles).first_triangles(np.column_stack([x, y, 0 * x + 200]), BACKWARD)
    return x, y, np.where(hit >= 0, head.tissue[triangles[hit, 0]], Tissue.SKIN)


def eye_showing_mm2(head, pose, offsets):
    _, _, tissue = seen(head, head.vertices(pose, offsets) * 1e3, np.arange(-50, 50, 0.25), np.arange(-16, 16, 0.25))
    return [np.isin(tissue, (eye, eye + 2)).sum() / 16 for eye in (Tissue.LEFT_EYE, Tissue.RIGHT_EYE)]


def lip_gaps_mm(head, offsets):
    """Along the middle four fifths of the mouth."""
    upper, lower = ((head.cage + offsets)[head.margins[lip]] * 1e3 for lip in ("upper_lip", "lower_lip"))
    x = np.linspace(upper[0, 0], upper[-1, 0], 21)[2:-2]
    return np.interp(x, upper[:, 0], upper[:, 1]) - np.interp(x, lower[:, 0], lower[:, 1])


def near_lips(head, reach_mm):
    rest, margin = head.points[head.span(Tissue.SKIN)] * 1e3, head.points[head.margins["upper_lip"]] * 1e3
    return np.intersect1d(np.flatnonzero(cKDTree(margin).query(rest)[0] < reach_mm), head.triangles)


def tongue_end(head):
    """The mouth's vertices begin with the tongue's, and go on with the upper teeth, which nothing moves."""
    mouth = head.span(Tissue.MOUTH)
    return mouth.start + np.argmax(head.binding[mouth].getnnz(axis=1) == 0)


def behind_teeth_mm(head, offsets):
    """For each vertex of the lips, how far it is behind the front of a tooth or a gum."""
    mouth, points = head.span(Tissue.MOUTH), head.vertices({}, offsets) * 1e3
    teeth = head.triangles[(head.triangles[:, 0] >= tongue_end(head)) & (head.triangles[:, 0] < mouth.stop)]
    lips = points[near_lips(head, 9)]
    return np.maximum(100 - Obstacle(points, teeth).distances(lips - 100 * BACKWARD, BACKWARD), 0)


def deepest_behind_teeth_mm(head, offsets):
    return behind_teeth_mm(head, offsets)[behind_teeth_mm(head, 0 * offsets) == 0].max()


@pytest.mark.parametrize(
    "others", [{}, {"AU1": 1, "AU2": 1, "AU5": 1, "AU63": 1}, {"AU4": 1, "AU6": 1, "AU7": 1, "AU9": 1}, {"AU64": 1}]
)
def test_closure_shuts_its_own_eye_whatever_else_acts(face, others):
    head, skin = face
    pose = others | {"AU43L": 1}
    left, right = eye_showing_mm2(head, pose, skin.settle(pose))
    assert left < 0.5 and right > 5


def test_closure_scales_what_else_moves_the_lid(head, skin):
    lid = head.margins["upper_lid_left"][6]
    raised = [skin.settle({"AU5": 1, "AU43": c})[lid, 1] - skin.settle({"AU43": c})[lid, 1] for c in (0, 0.5, 1)]
    assert raised[0] > 0.002
    assert raised[1:] == pytest.approx([raised[0] / 2, 0], abs=5e-5)


def test_a_quick_blink_shuts_the_eye(head, skin):
    for closure in (0.4, 0.8, 1.0, 1.0):
        offsets = skin.step({"AU43": closure}, 1 / 50)
    assert max(eye_showing_mm2(head, {}, offsets)) < 0.5


def test_the_eyeball_never_shows_through_a_lid(face):
    head, skin = face
    for pose in (
        {"AU43": 0.5},
        {"AU4": 1, "AU9": 1, "AU43": 0.3},
        {"AU5": 1, "AU2": 1},
        {"AU64": 1, "AU6": 1, "AU7": 1},
    ):
        points = head.vertices(pose, skin.settle(pose)) * 1e3
        x, y, tissue = seen(head, points, np.arange(5, 50, 0.25), np.arange(-16, 16, 0.25))
        upper, lower = points[head.margins["upper_lid_left"]], points[head.margins["lower_lid_left"]]
        is_beyond = (y > np.interp(x, *upper.T[:2]) + 1) | (y < np.interp(x, *lower.T[:2]) - 1)
        assert not (is_beyond & (tissue == Tissue.LEFT_EYE)).any(), pose


def test_lips_pass_through_neither_each_other_nor_the_teeth(face):
    """On the way from each pose to the next, too."""
    head, skin = face
    skin.reset()
    sealed = lip_gaps_mm(head, 0).min()
    for pose in HARD_POSES:
        for frame, seconds in enumerate([0.02] * 8 + [1.0]):
            offsets = skin.step(pose, seconds)
            assert lip_gaps_mm(head, offsets).min() > min(sealed, 0) - 0.2, (pose, frame)
            if frame in (3, 8):
                assert deepest_behind_teeth_mm(head, offsets) < 0.5, (pose, frame)


@pytest.mark.parametrize("identity", ["european-girl", "african-girl"])
def test_the_teeth_fit_behind_the_lips_of_a_small_mouth(identity):
    head = load_default_head(identity=identity)
    assert not behind_teeth_mm(head, 0 * head.cage).any()


def skin_in_tongue_mm(head, offsets):
    """How deep the lips and the chin get inside the tongue, by rays straight up and down."""
    points, first = head.vertices({}, offsets) * 1e3, head.triangles[:, 0]
    tongue = Obstacle(points, head.triangles[(first >= head.span(Tissue.MOUTH).start) & (first < tongue_end(head))])
    skin = points[near_lips(head, 25)]
    return np.minimum(*(100 - tongue.distances(skin - 100 * way, way) for way in np.outer((1, -1), (0, 1.0, 0)))).max()


@pytest.mark.parametrize("others", [{}, {"AU8": 1}, {"AU8": 1, "AU27": 0.5}, {"AU18": 1}, {"AU17": 1, "AU24": 1}])
def test_the_lips_close_on_the_tongue_and_not_through_it(face, others):
    head, skin = face
    skin.settle(others)
    for seconds in [0.08, 0.04, 1.0]:
        assert skin_in_tongue_mm(head, skin.step(others | {"AU19": 1}, seconds)) < 1.5  # its soft edges
    assert np.abs(skin.step({}, 2.0)).max() < 2e-5


def test_those_checks_catch_the_blendshapes(head):
    assert min(lip_gaps_mm(head, head.cage_offsets(pose)).min() for pose in HARD_POSES) < lip_gaps_mm(head, 0).min() - 2
    assert skin_in_tongue_mm(head, head.cage_offsets({"AU19": 1, "AU8": 1})) > 2
    assert max(deepest_behind_teeth_mm(head, head.cage_offsets(pose)) for pose in HARD_POSES) > 3
