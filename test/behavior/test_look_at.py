import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from support.simulation import simulate

from hefes_ros.animation.request import Request
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.body import Body
from hefes_ros.behavior.gestures import gesture_request
from hefes_ros.behavior.look_at import LookAt, LookSettings


def watch(target_at, seconds=3, body=Body(), **options):  # noqa: B008
    """`target_at(now)` gives a point or None, 25 times a second."""
    look = LookAt(body)

    def source(now, _):
        return look.look(target_at(now), now, LookSettings(**options)) if target_at(now) else []

    return simulate(source, seconds, rate=200, calls_per_second=25)


def degrees_off(channels, points):
    def turned(part):
        return Rotation.from_euler("ZY", np.c_[channels[f"{part}_yaw"], channels[f"{part}_pitch"]])

    cosines = np.sum((turned("head") * turned("eye")).apply([1, 0, 0]) * points, axis=-1) / np.linalg.norm(
        points, axis=-1
    )
    return np.degrees(np.arccos(np.minimum(cosines, 1)))


@given(st.floats(-1.3, 1.3), st.floats(-0.7, 0.7), st.booleans())
@settings(max_examples=25)
def test_the_gaze_comes_to_rest_on_the_point_with_the_head_within_its_limits(yaw, pitch, is_streamed):
    point = Rotation.from_euler("ZY", [yaw, pitch]).apply([2, 0, 0]).tolist()
    times, channels = watch(lambda now: point if is_streamed or now == 0 else None, 2)
    assert degrees_off(channels, point)[-1] < 0.3
    assert np.abs(channels["head_yaw"]).max() <= 1.0 + 1e-3
    assert np.abs(channels["head_pitch"]).max() <= 0.5 + 1e-3
    assert np.abs(np.diff(channels["head_yaw"])).max() / times[1] < 2.0 * 1.15


def test_the_eyes_lead_the_head_follows_and_a_lost_target_is_let_go():
    point = (1, 0.5, -0.2)
    times, channels = watch(lambda now: point if now == 0 else None, 3)
    assert degrees_off(channels, point)[(times > 0.1) & (times < 2)].max() < 3
    assert channels["head_yaw"][times < 0.06].max() < 0.03 < 0.38 < channels["eye_yaw"].max()
    assert channels["head_yaw"][390] == pytest.approx(0.8 * math.atan(0.5), abs=0.005)
    assert not any(values[-1] for values in channels.values())


def test_a_walking_person_is_followed_smoothly():
    times, channels = watch(lambda now: (1.5, now - 1.5, 0))
    assert degrees_off(channels, np.c_[0 * times + 1.5, times - 1.5, 0 * times])[times > 0.6].max() < 3
    assert np.diff(channels["head_yaw"])[times[1:] > 1].min() > 0


@pytest.mark.parametrize(("height", "lid", "other"), [(-0.8, "AU43L", "AU5L"), (0.8, "AU5L", "AU43L")])
def test_the_lids_follow_the_eyes(height, lid, other):
    channels = watch(lambda _: (1, 0, height), 1, look_head_share=0)[1]
    assert channels[lid][-1] > 0.25
    assert not channels[other].any()


def test_without_a_neck_the_eyes_do_it_all():
    neckless = Body(reach=Body().reach | {"head_yaw": (0, 0), "head_pitch": (0, 0)})
    channels = watch(lambda _: (1, 0.5, 0), 1, neckless)[1]
    assert (channels["head_yaw"][-1], channels["eye_yaw"][-1]) == pytest.approx((0, math.atan(0.5)), abs=1e-3)


def test_a_target_behind_the_head_does_not_swing_it():
    channels = watch(lambda now: (-1, 0.05 * math.cos(8 * now), 0))[1]
    assert channels["head_yaw"].min() >= 0


@pytest.mark.parametrize("point", [(0, 0, 0), (math.nan, 1, 0), (math.inf, 0, 0)])
def test_a_point_without_a_direction_is_refused(point):
    with pytest.raises(HefesError, match="no direction"):
        LookAt(Body()).look(point, 0, LookSettings())


@pytest.mark.parametrize(("name", "axis", "turns"), [("nod", "pitch", 3), ("No", "yaw", 4)])
def test_a_gesture_adds_to_the_head_keeps_the_gaze_and_leaves_nothing(name, axis, turns):
    requests = [Request("aim", names=[f"head_{axis}"], values=[0.3], attack=0), gesture_request(name)]
    channels = simulate(lambda now, _: requests * (now == 0), 2)[1]
    head = channels[f"head_{axis}"]
    assert np.count_nonzero(np.diff(np.sign(np.diff(head)[np.diff(head) != 0]))) == turns
    assert head + channels[f"eye_{axis}"] == pytest.approx(0.3)
    assert head[-1] == 0.3
