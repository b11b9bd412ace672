"""Silent, slow, noisy and wrongly set boards, in simulated time and judged by what they were told."""

import struct

import numpy as np
import pytest
from support.boards import Rig
from support.robot import (
    OPEN,
    calibration_of,
    example,
    small_head,
    speed_violations,
    violations,
)
from support.robot_faults import FaultRun
from support.small_rig import GENTLE, NEUTRAL, every_bus, every_driver, is_gentle, near, report, started, two_boards

from hefes_ros.robot.health import Level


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


@pytest.mark.parametrize(
    ("driver", "phase", "address", "size", "unit"),
    [
        ("dynamixel", 0, 112, 4, 0.229 / 60 * 4096),
        ("feetech_scs", 8, 46, 2, 1),
        ("feetech_sts", 12, 46, 2, 0.0146 / 60 * 4096),
        ("feetech_sts", 8, 46, 2, 0.732 / 60 * 4096),
    ],
)
def test_a_shaft_left_outside_its_limits_comes_back_under_its_own_low_speed(driver, phase, address, size, unit):
    rig = Rig(calibration_of(small_head(driver)))
    rig.cable.board.push(2, 200)
    rig.cable.board.tables[2][18] = phase
    assert rig.run(0.9).history()["jaw"][0][1] == 600
    assert rig.cable.board.number(2, address, size) * unit == pytest.approx(GENTLE, abs=16)
    assert rig.run(1.0).show(AU26=1).cable.board.number(2, address, size) * unit >= 1000


@pytest.mark.parametrize(
    ("driver", "address", "value", "cause"),
    [
        ("dynamixel", 11, [1], "operating mode is 1"),
        ("dynamixel", 10, [4], "time-based"),
        ("dynamixel", 49, [2], "narrower than the calibration's"),
        ("feetech_sts", 2, [1], "needs the driver feetech_scs"),
        ("feetech_scs", 2, [0], "needs the driver feetech_sts"),
        ("feetech_sts", 33, [1], "operating mode is 1"),
        ("feetech_sts", 33, [3], "operating mode is 3"),
        ("feetech_scs", 9, [0, 0, 0, 0], "motor mode"),
    ],
)
def test_a_bus_servo_that_would_misread_its_goals_is_left_off(driver, address, value, cause):
    rig = Rig(calibration_of(small_head(driver)))
    rig.cable.board.tables[2][address : address + len(value)] = value
    for _ in range(20):
        assert "jaw" not in rig.show(0.5, AU26=1).history()
        assert cause in report(rig)["servo jaw"].message


@pytest.mark.parametrize(("limits", "is_narrow"), [((700, 900), True), ((0, 0), False), ((600, 1000), False)])
def test_a_feetechs_own_narrow_limits_are_pointed_out(limits, is_narrow):
    rig = Rig(calibration_of(small_head("feetech_sts")))
    rig.cable.board.tables[2][9:13] = struct.pack("<HH", *limits)
    assert "jaw" in rig.run(0.5).positions()
    assert ("700..900" in str(report(rig))) == is_narrow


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


def test_a_stalled_board_holds_up_no_other():
    rig = started(content=two_boards())
    rig.cables["other"].is_stalled = True
    assert rig.show(0.25, AU26=1, AU15=1).positions() == NEUTRAL | {"jaw": 960}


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


@pytest.mark.parametrize("seed", [100, 101])
def test_random_requests_and_faults_break_no_limit(seed):
    """bench/servo.py runs 100,000 of them."""
    outcome = FaultRun(seed).run(1500)
    assert outcome.violations == []
    assert outcome.commands > 10_000
    assert len(outcome.faults) >= 5
