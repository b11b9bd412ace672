import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.transform import Rotation

from hefes_ros.avatar.geometry import rotation, split_long_edges, subdivide, triangulate
from hefes_ros.avatar.rig import read_rig
from hefes_ros.base.errors import HefesError
from hefes_ros.base.yaml_file import read_yaml
from hefes_ros.facs.channels import STANDARD

X, Y, Z = range(3)
any_pose = arrays(float, len(STANDARD), elements=st.floats(-1, 1)).map(STANDARD.clamp)


def moved_mm(head, pose, landmark):
    return 1000 * (head.landmarks(pose)[landmark] - head.landmarks({})[landmark])


def opening_mm(head, pose, name):
    marks = head.landmarks(pose)
    return 1000 * (marks[f"upper_{name}"][Y] - marks[f"lower_{name}"][Y])


@pytest.mark.parametrize(
    ("channel", "landmark", "axis", "least_mm"),
    [
        ("AU1L", "inner_brow_left", Y, 5),
        ("AU2R", "outer_brow_right", Y, 4),
        ("AU4L", "inner_brow_left", Y, -4),
        ("AU4R", "inner_brow_right", X, 2),
        ("AU5L", "upper_lid_left", Y, 1.5),
        ("AU6R", "cheek_right", Y, 2),
        ("AU7L", "lower_lid_left", Y, 1),
        ("AU9L", "nostril_left", Y, 2),
        ("AU10", "upper_lip", Y, 2),
        ("AU12L", "mouth_corner_left", Y, 6),
        ("AU13R", "mouth_corner_right", Y, 3),
        ("AU14L", "mouth_corner_left", Z, -2),
        ("AU15R", "mouth_corner_right", Y, -3),
        ("AU16", "lower_lip", Y, -2),
        ("AU17", "lower_lip", Y, 2),
        ("AU18", "mouth_corner_left", X, -2),
        ("AU20L", "mouth_corner_left", X, 4),
        ("AU23", "mouth_corner_right", X, 1),
        ("AU26", "chin", Y, -12),
        ("AU27", "chin", Y, -20),
        ("AU29", "chin", Z, 4),
        ("AU30L", "chin", X, 4),
        ("AU30R", "chin", X, -4),
        ("AU38", "nostril_left", X, 0.5),
        ("AU39", "nostril_left", X, -0.5),
        ("mouth_left", "upper_lip", X, 3),
        ("mouth_right", "upper_lip", X, -3),
        ("upper_lip_shrug", "upper_lip", Y, 1),
        ("eye_yaw", "pupil_right", X, 6),
        ("eye_pitch", "pupil_left", Y, -6),
        ("head_yaw", "nose_tip", X, 50),
        ("head_pitch", "nose_tip", Y, -50),
        ("head_roll", "pupil_right", Y, -15),
    ],
)
def test_channels_move_the_face_as_facs_describes(head, channel, landmark, axis, least_mm):
    assert moved_mm(head, {channel: 1.0}, landmark)[axis] / least_mm > 1


@pytest.mark.parametrize("name", [name for name in STANDARD.names if name.endswith("L") and name != "AU30L"])
def test_a_sided_channel_keeps_to_its_side(head, name):
    for channel, sign in ((name, 1), (name[:-1] + "R", -1)):
        distances = np.linalg.norm(head.cage_offsets({channel: 1.0}), axis=1)
        assert distances[sign * head.cage[:, X] > 0.008].sum() > 2.5 * distances[sign * head.cage[:, X] < -0.008].sum()


@pytest.mark.parametrize("name", ["AU1L", "AU2L", "AU4L", "AU5L", "AU43L", "AU63", "AU64"])
def test_brows_and_lids_leave_the_palate_alone(head, name):
    x, y, z = head.cage.T * 1e3
    is_palate = (np.abs(x) < 20) & (y < -17) & (y > -40) & (z < 5) & (z > -45)
    assert is_palate.sum() > 30
    assert np.abs(head.cage_offsets({name: 1.0})[is_palate]).max() < 1e-4


def test_a_wink_leaves_the_other_eyes_socket_alone(head):
    assert not head.cage_offsets({"AU43L": 1.0})[head.cage[:, X] < 0].any()


@settings(max_examples=40)
@given(any_pose, st.floats(0, 1))
def test_closure_scales_all_else_that_moves_a_lid(head, pose, closure):
    margins = np.concatenate([row for name, row in head.margins.items() if "lid" in name])
    lids = STANDARD.pose({"AU43": 1}) > 0
    others, shut = head.cage_offsets(np.where(lids, 0, pose)), head.cage_offsets({"AU43": 1})
    expected = (1 - closure) * others + closure * shut
    np.testing.assert_allclose(head.cage_offsets(np.where(lids, closure, pose))[margins], expected[margins], atol=1e-6)


@pytest.mark.parametrize("side", ["lid_left", "lid_right"])
def test_shut_lids_meet_and_do_not_pass(head, side):
    assert -1.2 < opening_mm(head, {"AU43": 1}, side) <= 0


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_the_lips_close_no_further_than_the_jaw_opens(head, close, drop, stretch):
    pose = STANDARD.pose({"AU8": close, "AU26": drop, "AU27": stretch})
    weights = dict(zip(head.rig.shapes, head.rig.weights(pose), strict=True))
    assert weights["mouthClose"] <= weights["jawOpen"] <= 1
    assert opening_mm(head, pose, "lip") > -3


@settings(max_examples=25)
@given(any_pose)
def test_the_head_turns_rigidly_while_the_shoulders_stay(head, pose):
    level = np.where([name.startswith("head_") for name in STANDARD.names], 0, pose)
    turned, still = head.landmarks(pose), head.landmarks(level)
    np.testing.assert_allclose(turned["shoulder_left"], still["shoulder_left"], atol=1e-6)
    for name in ("nose_tip", "mouth_corner_left", "pupil_right"):
        before, after = (np.linalg.norm(marks[name] - marks["inner_brow_left"]) for marks in (still, turned))
        assert after == pytest.approx(before, abs=1e-5)


@given(arrays(float, 3, elements=st.floats(-1.2, 1.2)))
def test_angles_follow_rep_103(angles):
    to_ros = np.eye(3)[[Z, X, Y]]
    expected = Rotation.from_euler("ZYX", angles).as_matrix()
    np.testing.assert_allclose(to_ros @ rotation(*angles) @ to_ros.T, expected, atol=1e-6)


@pytest.mark.parametrize("pose", [np.zeros(3), np.full(len(STANDARD), np.nan), {"AU99": 1}])
def test_a_bad_pose_is_refused(head, pose):
    with pytest.raises(HefesError):
        head.vertices(pose)


CUBE = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
CUBE_FACES = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def test_a_subdivided_cube_has_the_textbook_points():
    matrix, _ = subdivide(CUBE_FACES, 8)
    expected = [[5 / 9] * 3] * 8 + [[0, 0.75, 0.75]] * 12 + [[0, 0, 1]] * 6
    np.testing.assert_allclose(np.sort(np.abs(matrix @ CUBE)), expected, atol=1e-6)


@given(arrays(float, 8, elements=st.floats(1, 4)))
def test_splitting_edges_leaves_a_cube_closed(longest):
    matrix, triangles = split_long_edges(CUBE, triangulate(CUBE_FACES), longest)
    edges = {(a, b) for corners in triangles.tolist() for a, b in zip(corners, np.roll(corners, 1), strict=True)}
    assert edges == {(b, a) for a, b in edges}
    assert np.linalg.det((matrix @ CUBE)[triangles]).sum() / 6 == pytest.approx(8)


def test_a_rig_s_mistake_is_named_with_its_line(tmp_path):
    (tmp_path / "rig.yaml").write_text("limits: {}\nchannels:\n  AU26: {jawOpn: 1}\n")
    file = read_yaml(tmp_path / "rig.yaml").entries()
    with pytest.raises(HefesError, match=r"rig.yaml, line 3.*did you mean 'jawOpen'"):
        read_rig(file["channels"], file["limits"], ["jawOpen"])
