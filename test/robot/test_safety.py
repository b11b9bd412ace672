"""The safety layer in simulated time. Everything is judged by what the emulated boards were told."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.boards import Rig
from support.robot import (
    DRIVERS,
    EXAMPLE,
    OPEN,
    calibration_of,
    example,
    resolution,
    small_head,
    snap_violations,
    speed_violations,
    violations,
)
from support.robot_faults import FaultRun

from hefes_ros.base.errors import HefesError
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.health import Level
from hefes_ros.robot.motion import Motion
from hefes_ros.robot.report import findings
from hefes_ros.synthesis.library import Library

NEUTRAL = {"jaw": 620, "smile": 980, "frown": 700, "neck": 800}
GENTLE = 400  # the small head's travel in a second
every_driver = pytest.mark.parametrize("driver", DRIVERS)
every_bus = pytest.mark.parametrize("driver", ["dynamixel", "feetech_sts", "feetech_scs"])


def started(driver="ssc32", content=None, **settings):
    return Rig(calibration_of(content or small_head(driver)), **settings).run(1.0)


def near(rig, expected):
    return pytest.approx(expected, abs=resolution(rig.calibration.servos[0]) / 2)


def is_gentle(rig, name, since):
    track = rig.history(since)[name]
    return len(track) > 5 and not speed_violations(rig.calibration.servo(name), track, 0.025, GENTLE)


def report(rig):
    return {finding.part: finding.status for finding in findings(rig.head)}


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


@every_driver
def test_nothing_moves_before_activation(driver):
    rig = started(driver, active=False).show(AU26=1)
    assert not rig.history()
    assert rig.status().level == Level.OK


@every_driver
def test_the_start_is_soft_and_from_the_measured_position(driver):
    rig = started(driver).show(AU26=1)
    rig.pose, since = None, rig.now
    rig.restart()
    rig.run(2.0)
    assert rig.history(since)["jaw"][0][1] == pytest.approx(960, abs=5)
    assert is_gentle(rig, "jaw", since)
    assert rig.positions() == near(rig, NEUTRAL)


def test_a_silent_board_gets_its_pulses_from_where_they_were_left():
    rig = Rig(calibration_of(small_head()), last_positions=np.array([900, 980, 700, 9999]))
    rig.cable.is_mute = True
    rig.run(0.3)
    assert (rig.history()["jaw"][0][1], rig.history()["neck"][0][1]) == (900, 1000)
    assert rig.show(AU12=1).positions() == NEUTRAL | {"smile": 680}
    assert rig.status().level == Level.WARN
    assert "baud rate" in rig.status().message
    rig.cable.is_mute = False
    assert rig.run(2.0).status().level == Level.OK
    assert violations(rig.calibration, rig.history()) == []


@pytest.mark.parametrize("reply", [b".", b"+", b"\0", b"\xff\xff", b"SSC32-V2.50USB\r"])
def test_a_board_that_gives_one_answer_to_everything_is_still_driven(reply):
    rig = Rig(calibration_of(small_head()))
    obey = rig.cable.board.obey
    rig.cable.board.obey = lambda message, time: obey(message, time) and reply
    assert rig.run(4.0).show(1.0, AU12=1).positions() == NEUTRAL | {"smile": 680}
    assert not rig.run(2.0).history(rig.now - 2.0)


@every_bus
def test_a_bus_servo_is_never_switched_on_unmeasured(driver):
    rig = Rig(calibration_of(small_head(driver)))
    rig.cable.board.unplugged = {2}
    rig.cable.board.push(2, 900)
    assert rig.show(AU12=1, AU26=0.1).positions() == {"smile": 680, "frown": 700, "neck": 800}
    assert report(rig)["servo jaw"] == (Level.ERROR, "ID 2 does not answer")
    rig.cable.board.unplugged = set()
    assert rig.run(4.0).history()["jaw"][0][1] == 900
    assert is_gentle(rig, "jaw", 0)
    assert "servo jaw" not in report(rig)


@every_bus
def test_a_shaft_left_outside_its_limits_comes_back_under_its_own_low_speed(driver):
    rig = Rig(calibration_of(small_head(driver)))
    rig.cable.board.push(2, 200)
    address, size, unit = (112, 4, 0.229 / 60 * 4096) if driver == "dynamixel" else (46, 2, 1)
    assert rig.run(0.9).history()["jaw"][0][1] == 600
    assert rig.cable.board.number(2, address, size) * unit == pytest.approx(GENTLE, abs=16)
    assert rig.run(1.0).show(AU26=1).cable.board.number(2, address, size) * unit > 1000


@pytest.mark.parametrize(
    ("driver", "address", "value", "cause"),
    [
        ("dynamixel", 11, 1, "operating mode is 1"),
        ("dynamixel", 10, 4, "time-based"),
        ("dynamixel", 49, 2, "narrower than the calibration's"),
        ("feetech_sts", 2, 1, "needs the driver feetech_scs"),
        ("feetech_scs", 2, 0, "needs the driver feetech_sts"),
    ],
)
def test_a_bus_servo_that_would_misread_its_goals_is_left_off(driver, address, value, cause):
    rig = Rig(calibration_of(small_head(driver)))
    rig.cable.board.tables[2][address] = value
    for _ in range(20):
        assert "jaw" not in rig.show(0.5, AU26=1).history()
        assert cause in report(rig)["servo jaw"].message


def test_an_overloaded_dynamixel_stays_off_until_it_is_rebooted_on_purpose():
    rig = started("dynamixel").show(AU26=1)
    rig.cable.board.trip(2, 0x20, rig.now)
    assert rig.show(8.0, AU12=1).positions() == {"smile": 680, "frown": 700, "neck": 800}
    assert "overload" in report(rig)["servo jaw"].message
    since = rig.now
    assert rig.head.links[0].reboot_faulty() == ["jaw"]
    assert rig.run(8.0).positions()["jaw"] == 620
    assert is_gentle(rig, "jaw", since)
    assert rig.status().level == Level.OK


def test_a_maestros_own_narrow_limits_are_pointed_out():
    rig = started("maestro")
    rig.cable.board.limits_us = (600, 900)
    rig.show(3.0, AU26=1, AU12=1)
    assert "puts out 900 us for 960" in report(rig)["servo jaw"].message
    assert rig.head.links[0].health.restarts == 0


@every_driver
@pytest.mark.parametrize("fault", ["unplug", "stall", "garbage", "reset"])
def test_no_snap_after_a_fault(driver, fault):
    rig = started(driver).show(0.5, AU26=0.1)
    cable = rig.cable
    if fault in ("unplug", "reset"):
        cable.unplug()
    if fault == "reset":
        cable.reset_board()
    cable.is_stalled, cable.is_garbling = fault == "stall", fault == "garbage"
    rig.show(3.0, AU26=1, head_yaw=1)
    assert rig.status().level == Level.ERROR or (fault, driver) == ("garbage", "pca9685")
    since = rig.now
    cable.is_plugged, cable.is_garbling = True, False
    cable.resume()
    assert rig.run(8.0).positions() == near(rig, NEUTRAL | {"jaw": 960, "neck": 950})
    assert violations(rig.calibration, rig.history(), excused=[(since - 3.0, since + 0.05)]) == []
    assert fault == "garbage" or is_gentle(rig, "jaw", since + 0.05)
    assert rig.status().level == Level.OK


def test_noise_on_a_line_without_checksums_is_reported_and_moves_nothing():
    rig = started().show(AU26=0.5)
    rig.cable.is_garbling, since = True, rig.now
    assert rig.run(3.0).status().level > Level.OK
    assert {position for _, position in rig.run(20.0).history(since)["jaw"]} <= {790}


def test_a_board_that_resets_to_a_pose_of_its_own_is_eased_back_from_there():
    rig = started("maestro").show(AU26=1)
    since = rig.now
    for output in (2, 3, 4, 9):
        rig.cable.board.put(since, output, 650.0)
    assert rig.run(3.0).positions() == NEUTRAL | {"jaw": 960}
    assert is_gentle(rig, "jaw", since)


def two_boards(**sections):
    content = small_head(**sections) | {"boards": {"main": {"driver": "ssc32"}, "other": {"driver": "maestro"}}}
    for name, servo in content["servos"].items():
        servo["board"] = "other" if name == "frown" else "main"
    return content


def test_a_stalled_board_holds_up_no_other():
    rig = started(content=two_boards())
    rig.cables["other"].is_stalled = True
    assert rig.show(0.25, AU26=1, AU15=1).positions() == NEUTRAL | {"jaw": 960}


def test_opposing_servos_share_their_limit_and_wait_for_a_stalled_opponent():
    rig = started(content=two_boards(opposing=[{"servos": ["smile", "frown"]}]))
    shown = rig.show(AU12=1, AU15=1).positions()
    assert (980 - shown["smile"]) / 380 + (shown["frown"] - 700) / 300 == pytest.approx(1, abs=0.005)
    assert rig.show(AU15=1).positions() == NEUTRAL | {"frown": 970}
    rig.cables["other"].is_stalled = True
    assert rig.show(AU12=1).positions() == NEUTRAL | {"frown": 970, "smile": 980 - 38}
    rig.cables["other"].resume()
    assert rig.run(3.0).positions() == NEUTRAL | {"smile": 680}


def test_when_action_units_stop_the_face_eases_to_neutral():
    rig = started().show(AU26=1)
    rig.pose, since = None, rig.now
    assert rig.run(0.9).positions()["jaw"] == 960
    assert rig.run(1.5).positions() == NEUTRAL
    assert is_gentle(rig, "jaw", since)
    assert report(rig)["safety"].level == Level.WARN
    assert rig.show(0.25, AU26=1).positions()["jaw"] == 960


@pytest.mark.parametrize(
    ("names", "values"), [(["AU26"], [np.nan]), (["AU26", "AU1"], [np.inf, -np.inf]), (["AU26"], [1.0, 1.0])]
)
def test_a_bad_frame_changes_nothing_and_does_not_feed_the_watchdog(names, values):
    rig = started().show(AU26=0.5, tail=1.0)
    rig.pose = None
    for _ in range(25):
        with pytest.raises(HefesError):
            rig.send(names, values)
        assert rig.run(0.1).positions()["jaw"] <= 790
    assert rig.positions() == NEUTRAL


@every_driver
@pytest.mark.parametrize("action", ["hold", "release"])
def test_parking(driver, action):
    rig = started(driver, park_action=action).show(AU26=1, head_yaw=1)
    since = rig.now
    rig.head.park()
    while not rig.run(0.05).head.is_settled():
        assert rig.now < since + rig.head.parking_time_s()
    assert rig.positions() == near(rig, NEUTRAL if action == "hold" else {})
    assert rig.history(since)["jaw"][-1 - (action == "release")][1] == near(rig, 620)
    assert is_gentle(rig, "jaw", since)


@every_driver
def test_an_estop_freezes_at_once_and_outranks_everything(driver):
    rig = started(driver).show(0.3, head_yaw=1)
    rig.head.estop("test")
    frozen = rig.run(0.02).positions()
    assert 810 < frozen["neck"] < 940
    since = rig.now
    with pytest.raises(HefesError, match="emergency stop"):
        rig.head.jog(["jaw"], [900], 1.0, rig.now)
    rig.show(AU26=1).head.park()
    assert rig.run(1.0).head.is_settled()
    rig.cable.unplug()
    rig.run(1.0).cable.is_plugged = True
    rig.head.activate()
    assert not rig.run(2.0).history(since)
    rig.head.reset_estop()
    assert rig.run(3.0).positions() == near(rig, NEUTRAL | {"jaw": 960})
    assert is_gentle(rig, "jaw", since)


@every_driver
def test_an_estop_releases_even_if_its_first_try_is_lost(driver):
    rig = started(driver, estop_action="release").show(AU26=1)
    rig.head.estop("test")
    rig.cable.is_stalled = True
    rig.run(0.01).cable.held.clear()
    rig.cable.resume()
    assert rig.run(1.5).positions() == {}
    since = rig.show(0.1).now
    rig.head.reset_estop()
    assert rig.run(3.0).positions() == near(rig, NEUTRAL)
    assert rig.history(since)["jaw"][0][1] == near(rig, 960)
    assert is_gentle(rig, "jaw", since)


def test_a_required_heartbeat():
    rig = started(heartbeat_timeout=0.3).show(AU26=1)
    assert not rig.history()
    for _ in range(15):
        rig.head.heartbeat(rig.now)
        rig.run(0.1)
    assert rig.positions()["jaw"] == 960
    assert "heartbeat" in rig.run(0.21).head.estop_reason
    with pytest.raises(HefesError, match="heartbeat"):
        rig.head.check_heartbeat(rig.now)
    rig.head.reset_estop()
    assert rig.show(AU26=0).positions()["jaw"] == 960
    rig.head.heartbeat(rig.now)
    assert rig.run(0.2).positions()["jaw"] == 960, "a heartbeat that comes back does not end the stop"


def test_a_jog_is_gentle_limited_and_expires():
    rig = started().show(AU12=1)
    since = rig.now
    rig.head.jog(["jaw"], [5000], 2.0, rig.now)
    assert rig.run(1.9).positions() == NEUTRAL | {"smile": 680, "jaw": 1000}
    assert rig.run(1.5).positions() == NEUTRAL | {"smile": 680}
    assert is_gentle(rig, "jaw", since)
    for names, positions, hold in ((["jaw", "jow"], [900, 900], 1), (["jaw"], [np.nan], 1), (["jaw"], [900], 1e9)):
        with pytest.raises(HefesError):
            rig.head.jog(names, positions, hold, rig.now)
    assert rig.run(1.0).positions()["jaw"] == 620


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


@pytest.mark.parametrize("is_mute", [False, True])
def test_at_9600_baud_the_board_is_never_more_than_one_frame_behind(is_mute):
    content = example(opened=True)
    content["boards"]["head"]["baud"] = 9600
    content["opposing"] = []
    rig, rng = Rig(calibration_of(content)), np.random.default_rng(0)
    rig.cable.is_mute = is_mute
    channels, asked, write = rig.run(2.0).calibration.channels, {}, rig.cable.write

    def checked_write(data):
        assert rig.cable.wire.busy_until <= rig.now, "nothing ever queues behind another frame"
        for move in data.partition(b"\r")[0].split(b"#")[1:]:
            output, width = map(int, move.split(b"P"))
            assert width == pytest.approx(asked[rig.calibration.servos[output].name], abs=0.5), "it is the newest"
        write(data)

    rig.cable.write = checked_write
    for _ in range(300):
        pose = rng.uniform(channels.lowest, channels.highest) * 0.6
        asked = rig.calibration.duty_us(pose)
        rig.send(channels.names, pose.tolist())
        rig.run(0.02)
    assert rig.head.frames > 20
    assert rig.run(2 * 0.27).positions() == pytest.approx(asked, abs=0.5)


def test_the_limits_hold_on_a_slow_wire():
    content = example()
    content["boards"]["head"]["baud"] = 9600
    rig, rng = Rig(calibration_of(content)).run(2.0), np.random.default_rng(0)
    channels = rig.calibration.channels
    for _ in range(60):
        rig.show(rng.uniform(0.05, 0.6), **{str(name): 1.0 for name in rng.choice(channels.names, rng.choice([1, 30]))})
    for name, track in rig.history().items():
        assert speed_violations(rig.calibration.servo(name), track, 0.004) == []


def test_with_an_idle_wire_a_frame_goes_out_in_the_same_call():
    rig = started(content=small_head(defaults=OPEN))
    rig.run(0.05).send(["AU26"], [1.0])
    time, data = rig.cable.writes[-1]
    assert (time, data.partition(b"\r")[0]) == (rig.now, b"#2P960")


def test_the_judge_sees_each_kind_of_violation():
    calibration = calibration_of(small_head())
    ramp = [(0.02 * step, 620.0 + 59 * step) for step in range(5)]
    assert "is at 1001" in violations(calibration, {"jaw": [(0.0, 1001)]})[0]
    assert "too far" in violations(calibration, {"jaw": [(time * 0.8, position) for time, position in ramp]})[0]
    assert "jerks" in violations(calibration, {"jaw": [*ramp, (0.1, ramp[3][1])]})[0]
    assert snap_violations(JAW, [(0.0, 620), (0.1, None), (9.0, 900)])


@pytest.mark.parametrize("seed", [100, 101])
def test_random_requests_and_faults_break_no_limit(seed):
    """bench/servo.py runs 100,000 of them."""
    outcome = FaultRun(seed).run(1500)
    assert outcome.violations == []
    assert outcome.commands > 10_000
    assert len(outcome.faults) >= 5
