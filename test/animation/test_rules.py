"""Each rule by a case whose answer can be worked out by hand."""

import math

import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator

from hefes_ros.animation import arbiter as limits
from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.clock import MotionClock
from hefes_ros.animation.request import EventKind, Mode, Priority, Request
from hefes_ros.facs.channels import STANDARD, Channel, ChannelSet
from hefes_ros.facs.expression import Expression

LIBRARY = {
    "happiness": Expression("happiness", {"AU6": 0.8, "AU12": 0.9}),
    "surprise": Expression("surprise", {"AU1": 0.9, "AU5": 0.8, "AU26": 0.6}),
    "shy": Expression("shy", {"AU12": 0.3, "head_pitch": 0.2}, robot_channels={"ears": -0.5}),
}
BLINK = {"names": ["AU45"], "values": [0, 1, 1, 0], "times": [0, 0.1, 0.15, 0.4], "attack": 0.05, "hold": 0}


@pytest.fixture
def arbiter():
    return Arbiter(LIBRARY)


def value(arbiter, channel, now):
    return arbiter.frame(now)[arbiter.channels.index[channel]]


def at_once(source, expression, **options):
    return Request(source, expression, **{"attack": 0.0, **options})


def test_a_blink_over_surprise_shuts_the_eyes_and_gives_the_wide_eyes_back(arbiter):
    arbiter.submit(Request("emotion", "surprised"), 0)
    arbiter.submit(Request("blink", priority=Priority.BLINK, **BLINK), 1)
    assert value(arbiter, "AU43L", 1.12) == value(arbiter, "AU43R", 1.12) == 1
    assert (value(arbiter, "AU43L", 2), value(arbiter, "AU5L", 2)) == pytest.approx((0, 0.8))


def test_surprise_at_a_higher_priority_holds_the_blink_off(arbiter):
    arbiter.submit(Request("emotion", "surprise", priority=Priority.EXPERIMENT), 0)
    arbiter.submit(Request("blink", priority=Priority.BLINK, **BLINK), 1)
    assert max(value(arbiter, "AU43L", now) for now in np.arange(1, 2, 0.01)) == 0


def test_two_emotions_never_mix_but_notation_claims_only_what_it_names(arbiter):
    arbiter.submit(at_once("low", "happiness", priority=10), 0)
    arbiter.submit(at_once("gaze", "head_yaw=0.5", priority=10), 0)
    arbiter.submit(at_once("high", "4"), 0)
    assert value(arbiter, "AU12L", 0) == pytest.approx(0.9)
    arbiter.submit(at_once("high", "surprise"), 0)
    assert (value(arbiter, "AU12L", 1), value(arbiter, "head_yaw", 1)) == (0, 0.5)


def test_an_explicit_zero_is_a_claim_and_names_lie_over_the_expression(arbiter):
    arbiter.submit(at_once("a", "happiness", names=["AU6L"], values=[0.1]), 0)
    arbiter.submit(at_once("b", "AU12R=0"), 0)
    assert [value(arbiter, name, 0) for name in ("AU6L", "AU6R", "AU12L", "AU12R")] == pytest.approx([0.1, 0.8, 0.9, 0])


def test_robot_channels_move_where_they_are_declared_and_are_ignored_elsewhere(arbiter):
    with_ears = Arbiter(LIBRARY, ChannelSet([Channel("ears", lowest=-1)]))
    for each in (arbiter, with_ears):
        each.submit(at_once("a", "shy"), 0)
        assert value(each, "head_pitch", 0) == pytest.approx(0.2)
    assert value(with_ears, "ears", 0) == -0.5


@pytest.mark.parametrize(
    ("now", "expected"), [(0, 0), (0.25, 0.125), (0.5, 0.4), (1, 0.8), (2, 0.6), (3, 0.4), (4, 0.4), (4.5, 0.2), (5, 0)]
)
def test_the_envelope(arbiter, now, expected):
    arbiter.submit(Request("a", "26", intensity=0.8, attack=1, decay=2, sustain=0.5, hold=1, release=1), 0)
    assert value(arbiter, "AU26", now) == pytest.approx(expected)


def test_intensity_scales_the_target_and_not_the_weight(arbiter):
    arbiter.submit(at_once("low", "26", priority=1), 0)
    arbiter.submit(at_once("high", "26", intensity=0.25), 0)
    assert value(arbiter, "AU26", 0) == 0.25


def test_keyframes_are_joined_by_pchip(arbiter):
    times, values = [0.0, 0.2, 0.3, 1.0, 1.1], [0.1, 0.9, 0.2, 0.3, 1.0]
    arbiter.submit(at_once("a", "", names=["AU26"], values=values, times=times), 5)
    grid = np.linspace(0, 1.1, 45)
    assert [value(arbiter, "AU26", 5 + now) for now in grid] == pytest.approx(PchipInterpolator(times, values)(grid))


def test_blend_is_the_priority_weighted_mean_and_add_moves_it(arbiter):
    arbiter.submit(at_once("a", "AU26=0.2", priority=10), 0)
    arbiter.submit(at_once("b", "AU26=0.8", priority=30, mode=Mode.BLEND), 0)
    assert value(arbiter, "AU26", 0) == pytest.approx((10 * 0.2 + 30 * 0.8) / 40)
    arbiter.submit(at_once("c", "AU26=-0.1", priority=20, mode=Mode.ADD), 0)
    assert value(arbiter, "AU26", 0) == pytest.approx((10 * 0.1 + 30 * 0.8) / 40)


def test_among_equals_the_newest_source_wins_and_replacing_does_not_make_one_new(arbiter):
    arbiter.submit(at_once("old", "AU26=0.1"), 0)
    arbiter.submit(at_once("new", "AU26=0.2"), 1)
    arbiter.submit(at_once("old", "AU26=0.3", hold=1), 2)
    assert value(arbiter, "AU26", 2) == 0.2
    arbiter.submit(at_once("old", "AU26=0.4"), 4)
    assert value(arbiter, "AU26", 4) == 0.4


def test_a_covered_request_keeps_running_and_its_events_say_so(arbiter):
    arbiter.submit(Request("low", names=["AU26"], values=[0, 1], times=[0, 10], priority=1, hold=0, id=7), 0)
    arbiter.submit(at_once("high", "AU26=0", hold=4, release=0), 1)
    assert arbiter.survey(2).owners[STANDARD.index["AU26"]] == "high"
    assert value(arbiter, "AU26", 6) == pytest.approx(0.6)
    assert arbiter.survey(6).owners[STANDARD.index["AU26"]] == "low"
    assert set(arbiter.survey(11).owners) == {""}
    assert [(event.kind.name, event.detail) for event in arbiter.take_events() if event.id == 7] == [
        ("ACCEPTED", ""),
        ("COVERED", "by high on AU26"),
        ("UNCOVERED", ""),
        ("FINISHED", "ended"),
    ]


def test_a_replacement_keeps_value_and_speed_and_arrives_in_its_attack(arbiter):
    arbiter.submit(Request("a", "head_yaw=1", attack=1), 0)
    before = [value(arbiter, "head_yaw", now) for now in (0.5 - 1e-6, 0.5)]
    arbiter.submit(Request("a", "head_yaw=-0.5", attack=0.4), 0.5)
    after = [value(arbiter, "head_yaw", now) for now in (0.5, 0.5 + 1e-6)]
    assert np.diff(after) / 1e-6 == pytest.approx(np.diff(before) / 1e-6, abs=1e-3)
    assert (after[0], value(arbiter, "head_yaw", 0.9)) == pytest.approx((before[1], -0.5))


def test_a_fast_move_interrupted_again_and_again_by_slow_ones_does_not_overshoot_far(arbiter):
    arbiter.submit(at_once("a", "head_yaw=0"), 0)
    arbiter.submit(Request("a", "head_yaw=0.5", attack=0.02), 1)
    for now in (1.01, 1.0101, 1.0102):
        arbiter.submit(Request("a", "head_yaw=0.25", attack=10), now)
    assert max(value(arbiter, "head_yaw", now) for now in np.arange(1.0102, 11, 0.002)) < 0.5


def test_a_late_request_joins_its_curve(arbiter):
    arbiter.submit(Request("a", names=["AU26"], values=[0, 1], times=[0, 10], start=0, attack=0.1), 5)
    assert (value(arbiter, "AU26", 5), value(arbiter, "AU26", 5.1)) == pytest.approx((0, 0.51))


def test_cancel_fades_the_live_request_and_drops_the_waiting(arbiter):
    arbiter.submit(at_once("a", "26", release=1), 0)
    arbiter.submit(at_once("a", "12", start=5), 0)
    arbiter.submit(at_once("b", "4"), 0)
    arbiter.submit(Request("a", mode=Mode.CANCEL), 1)
    assert value(arbiter, "AU26", 1.5) == pytest.approx(0.5)
    assert (value(arbiter, "AU12L", 6), value(arbiter, "AU4L", 6)) == (0, 1)


def test_a_jittery_stream_is_followed_smoothly_and_fades_when_its_sender_dies(arbiter):
    arrivals = np.cumsum(np.random.default_rng(1).uniform(0.028, 0.038, 100))
    seen = []
    for arrival in arrivals:
        arbiter.submit(Request("tracker", names=["AU26"], values=[arrival / 4], attack=0.066, hold=0.2), arrival)
        seen.append(value(arbiter, "AU26", arrival))
    assert np.diff(seen)[10:] / np.diff(arrivals)[10:] == pytest.approx(0.25, abs=0.08)
    assert value(arbiter, "AU26", arrivals[-1] + 0.6) == 0


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"expression": "hapyness"}, "did you mean 'happiness'"),
        ({"names": ["head_yow"], "values": [0]}, "did you mean 'head_yaw'"),
        ({"names": ["AU12", "AU6"], "values": [1, math.nan]}, "AU6 is nan"),
        ({"names": ["AU12"], "values": [1, 1]}, "unequal lengths"),
        ({"expression": "12", "values": [1]}, "unequal lengths"),
        ({"expression": "12", "times": [0]}, "unequal lengths"),
        ({"names": ["AU12"], "values": [0, 1], "times": [1, 1]}, "times must rise"),
        ({"names": ["AU12"], "values": [0, 1], "times": [0, math.nan]}, "finite"),
        ({"names": ["AU12"] * 2000, "values": [0] * 2000}, "limit"),
        ({"expression": "12", "hold": math.nan}, "hold is nan"),
        ({"expression": "12", "attack": 1e9}, "limit"),
        ({"expression": "12", "start": 1.8e9}, "same clock"),
        ({"expression": "12", "mode": 9}, "mode 9"),
        ({"expression": "12", "source": "*"}, "only to cancel"),
        ({"expression": "12", "source": "x" * 300}, "limit"),
        ({}, "claims nothing"),
    ],
)
def test_a_refusal_gives_its_reason(arbiter, fields, reason):
    verdict = arbiter.submit(Request(**fields), 0)
    assert verdict.kind == EventKind.REFUSED
    assert reason in verdict.detail
    assert not arbiter.frame(1).any()


def test_a_value_out_of_range_is_clamped_and_reported(arbiter):
    verdict = arbiter.submit(Request("a", names=["AU26", "eye_yaw"], values=[5, np.float32(0.6)], attack=1), 0)
    assert (verdict.kind, verdict.detail) == (EventKind.CLAMPED, "clamped to their ranges: AU26")
    assert value(arbiter, "AU26", 0.5) == pytest.approx(0.5)


def test_the_limits_refuse_and_make_room_again(arbiter):
    for number in range(limits.MAX_SOURCES):
        arbiter.submit(at_once(f"source_{number}", "26", hold=1), 0)
    assert "sources" in arbiter.submit(at_once("one_more", "26"), 0).detail
    arbiter.frame(2)
    verdicts = [arbiter.submit(at_once("a", "26", start=3), 2).kind for _ in range(limits.MAX_WAITING + 1)]
    assert verdicts[-2:] == [EventKind.ACCEPTED, EventKind.REFUSED]
    arbiter.submit(Request("*", mode=Mode.CANCEL), 2)
    assert arbiter.submit(at_once("a", "26", start=3), 2).kind == EventKind.ACCEPTED


def test_the_motion_clock_ignores_the_first_jump_and_every_rewind():
    clock = MotionClock()
    ros_seconds = [0, 0, 500, 501, 501, 100, 102]
    assert [clock.read(seconds * 10**9) for seconds in ros_seconds] == [0, 0, 0, 1, 1, 1, 3]
    assert clock.convert(103 * 10**9) == 4
