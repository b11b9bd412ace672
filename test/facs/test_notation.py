import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD, Channel, ChannelSet
from hefes_ros.facs.expression import resolve
from hefes_ros.facs.notation import parse_notation


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("6+12C", {"AU6L": 1, "AU6R": 1, "AU12L": 0.6, "AU12R": 0.6}),
        ("L14B+4", {"AU14L": 0.4, "AU4L": 1, "AU4R": 1}),
        (" au 01 r = 0,4 + 26a", {"AU1R": 0.4, "AU26": 0.2}),
        ("AU12L=0.2+AU12", {"AU12L": 0.2, "AU12R": 1}),
        ("AU25=1.0E+00+26E+17", {"AU25": 1, "AU26": 1, "AU17": 1}),
        ("45", {"AU43L": 1, "AU43R": 1}),
        ("R46", {"AU43R": 1}),
        ("B28B+T28", {"AU28_bottom": 0.4, "AU28_top": 1}),
        ("28B", {"AU28_bottom": 0.4, "AU28_top": 0.4}),
        ("AU28_top=0.5", {"AU28_top": 0.5}),
        ("51C+52A", {"head_yaw": 0.48}),
        ("53+55+62+64", {"head_pitch": -0.7, "head_roll": -0.6, "eye_yaw": -0.6, "eye_pitch": 0.6}),
        ("Head Yaw=-0.3+eye_pitch=+0.1", {"head_yaw": -0.3, "eye_pitch": 0.1}),
    ],
)
def test_notation(text, expected):
    assert parse_notation(text) == pytest.approx(expected)


def test_zero_is_the_neutral_face():
    assert parse_notation("0+26") == {
        channel.name: channel.name == "AU26" for channel in STANDARD.channels if channel.facial
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("12F", "not FACS notation"),
        ("6,12", "not FACS notation"),
        ("6++12", "nothing beside"),
        ("99", "unknown channel 'AU99'"),
        ("30", "needs a side"),
        ("12C=0.4", "twice"),
        ("AU51=1.7e308", "far past"),
        ("12=much", "not a number"),
        ("6 12", "joined with"),
        ("1 2", "joined with"),
    ],
)
def test_bad_notation_says_why(text, cause):
    with pytest.raises(HefesError, match=cause):
        parse_notation(text)


@given(st.text("0123456789+=.,-_ abcdelrtuAUnif\N{SUPERSCRIPT TWO}", max_size=12))
def test_any_text_is_a_pose_or_a_clear_error(text):
    with contextlib.suppress(HefesError):
        pose, claimed = resolve(text, {}, STANDARD)
        assert claimed.any()
        assert not pose[~claimed].any()


@pytest.mark.parametrize("name", ["AU12", "headyaw", "AU77", "l12", "left ear", "9lives"])
def test_a_robots_channel_cannot_shadow_a_spelling(name):
    with pytest.raises(HefesError, match="channel name"):
        ChannelSet([Channel(name)])
