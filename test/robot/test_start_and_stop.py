"""Activation, silence, parking, jogs and the emergency stop, in simulated time and judged at the emulated boards."""

import numpy as np
import pytest
from support.small_rig import NEUTRAL, every_driver, is_gentle, near, report, started

from hefes_ros.base.errors import HefesError
from hefes_ros.robot.health import Level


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
