import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from hefes_ros.base.errors import HefesError
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD, Channel, ChannelSet


def assert_comes_back(weights, names):
    sent = dict(zip(map(str.lower, names), weights.T, strict=True))
    returned = arkit.from_channels(STANDARD.clamp(arkit.to_channels(weights, names)), names)
    back = dict(zip(sent, returned.T, strict=True))
    for name in sent:
        if "look" not in name:
            np.testing.assert_allclose(back[name], sent[name], atol=1e-12, err_msg=name)
    for towards, away in (("outleft inright", "inleft outright"), ("downleft downright", "upleft upright")):
        net = sum(sent["eyelook" + n] for n in towards.split()) - sum(sent["eyelook" + n] for n in away.split())
        for shapes, sign in ((towards, 1), (away, -1)):
            for shape in shapes.split():
                np.testing.assert_allclose(back["eyelook" + shape], np.maximum(sign * net / 2, 0), atol=1e-12)


@pytest.fixture(params=["range_of_motion_3.csv", "range_of_motion_4.csv"])
def capture(samples, request):
    with (samples / "livelinkface" / request.param).open() as file:
        header, *rows = csv.reader(file)
    return header[2:], np.array([row[2:] for row in rows], dtype=float)


def test_a_real_capture_comes_back(capture):
    names, values = capture
    assert tuple(map(arkit.shape_name, names[:52])) == arkit.NAMES
    assert_comes_back(values[:, :52].clip(0, 1), names[:52])  # the phone sometimes passes its own range, by 2%


def test_gaze_agrees_with_the_angles_that_the_phone_wrote(capture):
    names, values = capture
    poses = arkit.to_channels(values, names, ignore_unknown=True)
    for channel, column, sign in (("eye_yaw", "EyeYaw", -1), ("eye_pitch", "EyePitch", 1)):
        written = (values[:, names.index("Left" + column)] + values[:, names.index("Right" + column)]) / 2
        assert np.abs(poses[:, STANDARD.index[channel]] - sign * written).mean() < 0.02


@given(arrays(float, (3, 52), elements=st.floats(0, 1)))
def test_any_weights_come_back(weights):
    assert_comes_back(weights, arkit.NAMES)


@pytest.mark.parametrize(
    "spelling",
    [
        "EyeBlinkLeft",
        " eye_blink_left",
        "EYE BLINK LEFT",
        "eyeBlink_L",
        "eyeBlink.L",
        "head.eyeBlink.L",
        "AK_09_EyeBlinkLeft",
        "blendShape1.AK_09_EyeBlinkLeft",
    ],
)
def test_spellings(spelling):
    assert arkit.shape_name(spelling) == "eyeBlinkLeft"


def test_shapes_land_on_the_face_s_own_side():
    pose = arkit.to_channels([0.5, 1.0, 0.25], ["mouthSmileLeft", "eyeLookOutLeft", "browInnerUp"])
    np.testing.assert_allclose(pose, STANDARD.pose({"AU12L": 0.5, "eye_yaw": 0.6, "AU1": 0.25}))


def test_every_facial_channel_has_a_shape():
    assert np.abs(arkit.from_channels_matrix()[STANDARD.facial]).sum(axis=1).min() > 0


def test_a_robot_s_own_channels_are_left_alone():
    channels = ChannelSet([Channel("ear")])
    assert arkit.to_channels(np.ones(52), channels=channels)[-1] == 0
    assert not arkit.from_channels(channels.pose({"ear": 1}), channels=channels).any()


def test_an_unknown_name_is_refused_or_skipped():
    with pytest.raises(HefesError, match="did you mean 'jawOpen'"):
        arkit.to_channels([1.0], ["jawOpn"])
    assert not arkit.to_channels([1.0], ["_neutral"], ignore_unknown=True).any()
