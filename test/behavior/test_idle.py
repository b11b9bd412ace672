"""What the face does by itself, measured in the stream of action units as an eye tracker would."""

from dataclasses import replace

import numpy as np
import pytest
from support.simulation import simulate, stretches

from hefes_ros.animation.request import Priority, Request
from hefes_ros.base.errors import FileError
from hefes_ros.behavior.body import Body
from hefes_ros.behavior.idle import IdleBehavior, IdleSettings
from hefes_ros.behavior.manner import BehavioralSpace
from hefes_ros.robot.calibration_file import read_calibration

NOTHING = IdleSettings(blinks=False, saccades=False, micro_movements=False, head_motion=False)
SLOW_LID = """
version: 1
boards: {board: {driver: ssc32}}
servos:
  lid: {output: 0, min: 1000, max: 2000, neutral: 1700, speed: 2000, acceleration: 20000,
        curves: {AU43: -600, AU5: 200}}
"""


def live(seconds, settings=IdleSettings(), seed=1, body=Body(), shown=(), **options):  # noqa: B008
    idle, pending = IdleBehavior(BehavioralSpace(), body, seed), list(shown)

    def source(now, arbiter):
        standing = arbiter.survey(now)
        idle.observe(standing.affect, [motion.source for motion in standing.live])
        return [pending.pop() for _ in list(pending)] + idle.plan(now, now + 0.5, settings)

    return simulate(source, seconds, **options)


@pytest.fixture(scope="module")
def ten_minutes():
    return live(600, rate=500)


def blinks_in(times, lids):
    """Per blink: the seconds of closing, and of opening."""
    found = []
    for first, stop in stretches(lids > 0.9999)[:-1]:
        moving = np.abs(np.diff(lids[max(first - 200, 0) : stop + 300])) > 1e-5
        runs = stretches(moving) + max(first - 200, 0)
        closing, opening = runs[runs[:, 0] < first][-1], runs[runs[:, 1] > stop][0]
        found.append((np.diff(closing)[0], np.diff(opening)[0]))
    return np.array(found) * times[1]


def test_blink_rate_and_durations_are_the_published_ones(ten_minutes):
    times, channels = ten_minutes
    blinks = blinks_in(times, channels["AU43L"])
    assert 14 <= len(blinks) / 10 <= 21  # 17 a minute at rest; 8 to 21 is normal
    assert np.median(blinks, axis=0) == pytest.approx((0.092, 0.242), abs=0.015)
    assert np.subtract(*np.percentile(blinks, [84, 16], axis=0)) / 2 == pytest.approx((0.017, 0.055), rel=0.35)
    assert np.array_equal(channels["AU43L"], channels["AU43R"])


def test_saccades_follow_the_main_sequence(ten_minutes):
    times, channels = ten_minutes
    gaze = np.degrees([channels["eye_yaw"] + channels["head_yaw"], channels["eye_pitch"] + channels["head_pitch"]]).T
    speeds = np.linalg.norm(np.diff(gaze, axis=0), axis=1) / times[1]
    saccades = stretches(speeds > 1)
    amplitudes = np.linalg.norm(gaze[saccades[:, 1]] - gaze[saccades[:, 0]], axis=1)
    slope, intercept = np.polyfit(amplitudes, np.diff(saccades)[:, 0] * times[1] * 1000, 1)
    assert len(saccades) > 300
    assert (slope, intercept) == (pytest.approx(2.2, abs=0.1), pytest.approx(21, abs=2.5))
    peaks = np.array([speeds[first:stop].max() for first, stop in saccades])
    assert 255 < peaks[(amplitudes > 9) & (amplitudes < 11)].mean() < 400  # the two published figures at 10 degrees


def test_with_everything_on_the_face_is_never_frozen_and_never_grimaces(ten_minutes):
    times, channels = ten_minutes
    facial = np.array(
        [values for name, values in channels.items() if name[:2] == "AU" and name[:4] not in ("AU43", "AU5L", "AU5R")]
    )
    assert 0.03 < facial.max() < 0.12
    assert np.mean(channels["AU43L"] > 0.5) < 0.08
    assert np.mean(np.abs(channels["eye_yaw"] + channels["head_yaw"]) < np.radians(5)) > 0.7  # mostly at the partner
    for name in ("head_yaw", "head_pitch", "head_roll"):
        assert 0.005 < np.abs(channels[name]).max() < 0.07
        assert np.abs(np.diff(channels[name], 2)).max() / times[1] ** 2 < 2.0  # rad/s², so no jerk
    is_still = ~np.diff(list(channels.values())).any(axis=0)
    assert np.diff(stretches(is_still)).max() * times[1] < 1.5


def test_a_seed_repeats_exactly_however_often_it_is_asked_and_parts_are_independent():
    often, seldom = live(40, calls_per_second=50)[1], live(40, calls_per_second=5)[1]
    assert all(np.array_equal(often[name], seldom[name]) for name in often)
    assert not np.array_equal(often["eye_yaw"], live(40, seed=2)[1]["eye_yaw"])
    blinks_alone = live(40, replace(NOTHING, blinks=True))[1]
    assert np.array_equal(blinks_alone["AU43L"] == 1, often["AU43L"] == 1)
    assert {name for name, values in blinks_alone.items() if values.any()} == {"AU43L", "AU43R"}


@pytest.mark.parametrize("settings", [NOTHING, IdleSettings(enabled=False)])
def test_switched_off_it_does_nothing(settings):
    assert not np.any(list(live(30, settings)[1].values()))


def test_the_manner_follows_the_feeling_that_the_face_shows():
    def blinks_and_posture(expression, source="emotion"):
        channels = live(300, shown=[Request(source, expression)], rate=25)[1]
        return len(stretches(channels["AU43L"] > 0.99)) / 5, channels["head_pitch"][250:].mean()

    calm, afraid, sad, talking = map(blinks_and_posture, ("calm", "fear", "sad", "26"), ("a", "a", "a", "speech"))
    assert afraid[0] > 1.6 * calm[0]
    assert sad[1] > 0.12 > 0.02 > abs(calm[1])
    assert 22 < talking[0] < 32.5  # 26 a minute in conversation


def test_an_expression_that_was_asked_for_is_exact_between_blinks_and_an_experiment_is_undisturbed():
    channels = live(30, shown=[Request("a", "surprise", attack=0)])[1]
    assert all(np.ptp(values) == 0 for name, values in channels.items() if name[:2] == "AU" and name[:4] != "AU43")
    assert channels["AU43L"].max() == 1
    assert not live(30, shown=[Request("a", "surprise", attack=0, priority=Priority.EXPERIMENT)])[1]["AU43L"].any()


def test_a_blink_is_stretched_until_a_slow_servo_shuts_the_lid(tmp_path):
    (tmp_path / "slow.yaml").write_text(SLOW_LID)
    calibration = read_calibration(tmp_path / "slow.yaml")

    def lowest_pulses(body):
        times, channels = live(60, replace(NOTHING, blinks=True), body=body, rate=500)
        position, velocity, positions = 1900.0, 0.0, []
        for target in 1900 - 800 * channels["AU43L"]:  # from wide open, followed within the file's limits
            wanted = np.sign(target - position) * min(2000, np.sqrt(2 * 20000 * abs(target - position)))
            velocity += np.clip(wanted - velocity, -20000 * times[1], 20000 * times[1])
            position += velocity * times[1]
            positions.append(position)
        return [min(positions[first:stop]) for first, stop in stretches(channels["AU43L"] > 0)[:-1]]

    assert max(lowest_pulses(Body.of(calibration))) < 1105
    assert min(lowest_pulses(Body())) > 1200


def test_users_anchors_are_met_exactly_and_faults_are_placed(tmp_path):
    path = tmp_path / "mine.yaml"
    path.write_text(
        "version: 1\nneutral: {blink_rate: 10}\nanchors:\n  jumpy: {valence: 0, arousal: 1, blink_rate: 50}\n"
    )
    space = BehavioralSpace(path)
    assert [space.manner(0, arousal).blink_rate for arousal in (0, 0.5, 1)] == pytest.approx([10, 30, 50], abs=0.01)
    assert space.manner(0, 1).glance_rate == BehavioralSpace().neutral.glance_rate
    path.write_text("anchors:\n  jumpy: {valence: 0, arousal: 1, blink_rat: 50}\n")
    with pytest.raises(FileError, match=r"mine\.yaml, line 2.*did you mean 'blink_rate'"):
        BehavioralSpace(path)
