"""The limits on a servo's motion, in simulated time and judged by what the emulated boards were told."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.boards import Rig
from support.robot import (
    EXAMPLE,
    calibration_of,
    small_head,
    snap_violations,
    violations,
)
from support.small_rig import NEUTRAL, every_driver, near, report, started, two_boards

from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.health import Level
from hefes_ros.robot.motion import Motion
from hefes_ros.synthesis.library import Library


@given(st.lists(st.tuples(st.sampled_from([600, 1000]) | st.floats(600, 1000), st.floats(0.0005, 0.3)), max_size=60))
def test_motion_keeps_its_limits_at_any_frame_rate_and_arrives_exactly(steps):
    state = np.array([[620.0], [0.0], [620.0]])
    motion = Motion([JAW], state)
    motion.set_free(np.array([True]))
    for goal, dt in [*steps, *[(777.7, 0.02)] * 20]:
        position, velocity, _ = state[:, 0]
        motion.advance(np.array([goal], dtype=float), dt)
        assert 600 - 1e-6 <= state[0, 0] <= 1000 + 1e-6
        assert abs(state[0, 0] - position) <= JAW.speed * dt + 1e-6
        assert abs(state[1, 0] - velocity) <= JAW.acceleration * dt + 1e-6
        assert abs(state[0, 0] - position - velocity * dt) <= JAW.acceleration * dt**2 / 2 + 1e-6
    assert state[:2, 0].tolist() == [777.7, 0]


JAW = calibration_of(small_head()).servo("jaw")


@every_driver
def test_a_step_is_limited_settles_and_then_nothing_more_is_sent(driver):
    rig = started(driver).show(AU26=7, AU12=1, head_yaw=-9)
    assert rig.positions() == near(rig, {"jaw": 960, "smile": 680, "frown": 700, "neck": 620})
    assert violations(rig.calibration, rig.history()) == []
    assert not rig.history(rig.now - 0.5)
    assert "frown" not in rig.history(101.0)
    assert (rig.status().level, list(rig.cable.board.complaints)) == (Level.OK, [])


def test_the_example_holds_every_expression_exactly_and_blinks_in_time():
    rig = Rig(read_calibration(EXAMPLE)).run(1.0)
    channels = rig.calibration.channels
    for expression in Library().expressions.values():
        pose = expression.claim(channels)[0]
        held = dict(zip(channels.names, pose.tolist(), strict=True))
        assert rig.show(1.5, **held).positions() == pytest.approx(rig.calibration.duty_us(pose), abs=0.5)
        shut = rig.show(0.1, **held | {"AU43L": 1, "AU43R": 1}).positions()
        assert (shut["lid_upper_left"], shut["lid_lower_right"]) == (1120, 1340)
    assert violations(rig.calibration, rig.history()) == []


def test_opposing_servos_share_their_limit_and_wait_for_a_stalled_opponent():
    rig = started(content=two_boards(opposing=[{"servos": ["smile", "frown"]}]))
    shown = rig.show(AU12=1, AU15=1).positions()
    assert (980 - shown["smile"]) / 380 + (shown["frown"] - 700) / 300 == pytest.approx(1, abs=0.005)
    assert rig.show(AU15=1).positions() == NEUTRAL | {"frown": 970}
    rig.cables["other"].is_stalled = True
    assert rig.show(AU12=1).positions() == NEUTRAL | {"frown": 970, "smile": 980 - 38}
    rig.cables["other"].resume()
    assert rig.run(3.0).positions() == NEUTRAL | {"smile": 680}


def test_time_at_an_extreme_is_limited_and_brief_dips_do_not_reset_it():
    rig = started(content=small_head(jaw={"extreme_time": 5, "curves": {"AU26": "max"}}))
    assert rig.show(4.0, AU26=1).positions()["jaw"] == 1000
    rig.show(0.2, AU26=0.5)
    assert rig.show(2.0, AU26=1).positions()["jaw"] == 620 + 0.9 * 380
    assert "backed off" in report(rig)["servo jaw"].message
    assert not rig.run(30.0).history(rig.now - 30.0)
    rig.show(3.0, AU26=0)
    assert rig.show(1.0, AU26=1).positions()["jaw"] == 1000


def test_by_default_an_extreme_lasts_a_minute_but_a_lid_stays_shut():
    content = small_head(jaw={"curves": {"AU26": "max"}})
    content["servos"]["frown"]["curves"] = {"AU43": "max"}
    rig = started(content=content)
    assert rig.show(59.0, AU26=1, AU43=1).positions() == NEUTRAL | {"jaw": 1000, "frown": 1000}
    assert rig.run(2.0).positions() == NEUTRAL | {"jaw": 962, "frown": 1000}


def test_the_dead_band_stops_buzzing_but_a_still_target_is_met():
    rig = started().show(AU26=0.5)
    since = rig.now
    for step in range(100):
        rig.show(0.02, AU26=0.5 + (-1) ** step * 2 / 340)
    assert not rig.history(since)
    assert rig.show(0.5, AU26=0.5 + 1 / 340).positions()["jaw"] == 791


@every_driver
def test_an_idle_servo_is_released_after_its_move_and_wakes_briskly(driver):
    rig = started(driver, small_head(driver, jaw={"release_after": 1.5, "speed": 200}))
    assert rig.show(3.0, AU26=1).positions()["jaw"] == near(rig, 960)
    assert set(rig.run(1.0).positions()) == {"smile", "frown", "neck"}
    assert rig.show(0.7, AU26=0.75).positions()["jaw"] == near(rig, 875)
    rig.run(3.0).head.park()
    while not rig.run(0.05).head.is_settled():
        pass
    assert [position for _, position in rig.history()["jaw"][-2:]] == [near(rig, 620), None]
    assert violations(rig.calibration, rig.history()) == []


def test_the_judge_sees_each_kind_of_violation():
    calibration = calibration_of(small_head())
    ramp = [(0.02 * step, 620.0 + 59 * step) for step in range(5)]
    assert "is at 1001" in violations(calibration, {"jaw": [(0.0, 1001)]})[0]
    assert "too far" in violations(calibration, {"jaw": [(time * 0.8, position) for time, position in ramp]})[0]
    assert "jerks" in violations(calibration, {"jaw": [*ramp, (0.1, ramp[3][1])]})[0]
    assert snap_violations(JAW, [(0.0, 620), (0.1, None), (9.0, 900)])
