"""The mirror, seen through the real arbiter."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.request import EventKind, Priority, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.mirror.mirror import Mirror, Sighting
from hefes_ros.behavior.mirror.settings import MirrorSettings
from hefes_ros.behavior.mirror.shaping import Shaping
from hefes_ros.facs.channels import STANDARD, Channel, ChannelSet
from hefes_ros.formats.recordings import read_recording
from hefes_ros.synthesis.library import Library


def pose(channels=STANDARD, **values):
    return np.where(channels.layout(list(values)).claimed, channels.pose(values), math.nan)


class Stage:
    def __init__(self, **settings):
        self.mirror, self.arbiter, self.now = Mirror(MirrorSettings(**settings)), Arbiter(Library().expressions), 0.0
        self.frames = []

    def submit(self, *requests):
        for request in requests:
            assert self.arbiter.submit(request, self.now).kind == EventKind.ACCEPTED

    def run(self, seconds, *sightings, fps=30, **values):
        for _ in range(round(seconds * fps)):
            for sighting in sightings or [Sighting("someone", pose(**values))]:
                self.submit(*self.mirror.see(sighting, self.now))
            self.now += 1 / fps
            self.frames.append(self.arbiter.frame(self.now))
        return dict(zip(STANDARD.names, self.frames[-1], strict=True))

    def curve(self, name):
        return np.array(self.frames)[:, STANDARD.index[name]]

    def sources(self):
        return {motion.source for motion in self.arbiter.survey(self.now).live}


def shaped(values, **settings):
    result = Shaping(MirrorSettings(**settings), STANDARD).apply(pose(**values))
    return {name: value for name, value in zip(STANDARD.names, result, strict=True) if not math.isnan(value)}


def test_a_face_fades_in_outlasts_a_few_failed_frames_and_fades_out_to_the_mood():
    stage = Stage()
    stage.submit(Request("mood", "AU12=0.2", priority=Priority.MOOD, attack=0))
    assert stage.run(1, AU12=0.9)["AU12L"] == approx(0.9)
    assert stage.run(0.2)["AU12L"] == approx(0.9)
    assert stage.run(1)["AU12L"] == approx(0.2) and stage.sources() == {"mood"}
    assert stage.run(1, AU12=1)["AU12L"] == approx(1)
    assert np.abs(np.diff(stage.curve("AU12L"), prepend=0.2)).max() < 0.15


def test_a_slow_tracker_does_not_flicker():
    stage = Stage()
    for _ in range(8):
        stage.run(1 / 30, AU12=1)
        stage.run(0.6)
    assert stage.curve("AU12L")[60:].min() > 0.99


def test_speech_gaze_and_commands_lie_above_it_and_the_persons_blinks_above_them():
    stage, tracked = Stage(), {"AU26": 0.7, "AU4": 0.5, "eye_yaw": 0.3, "head_yaw": 0.2}
    stage.submit(Request("speech", "AU26=0.1", priority=Priority.SPEECH))
    stage.submit(Request("gaze", "eye_yaw=-0.2", priority=Priority.GAZE))
    face = stage.run(1, AU43=0.25, **tracked)
    assert [face[name] for name in ("AU26", "AU4L", "eye_yaw", "head_yaw", "AU43L")] == approx(
        [0.1, 0.5, -0.2, 0.2, 0.25]
    )
    stage.submit(Request("user", "happy"))
    assert stage.run(1, AU43=0, **tracked)["AU4L"] == approx(0)
    assert stage.run(0.1, AU43=1, **tracked)["AU43L"] > 0.98


def test_its_sources_say_what_is_tracked():
    stage = Stage(regions="all -head")
    stage.run(1, AU43=0, eye_yaw=0, head_yaw=0)
    assert stage.sources() == {"mirror/face", "mirror/lids", "mirror/eyes"}
    stage = Stage()
    assert stage.run(1, Sighting("emotions", pose(AU43=0.1), blinks=False))["AU43L"] == approx(0.1)
    assert stage.sources() == {"mirror/face"}


def test_two_faces_are_never_mixed():
    stage, first, second = Stage(), Sighting("a", pose(AU12=1, AU4=0)), Sighting("b", pose(AU12=0, AU4=1))
    assert stage.run(2, first, second)["AU12L"] == approx(1)
    assert stage.run(2, second)["AU4L"] == approx(1)
    assert (stage.curve("AU12L") * stage.curve("AU4L")).max() < 1e-3


def test_smoothing_calms_jitter():
    spreads = []
    for smoothing in (0.0, 0.2):
        stage = Stage(smoothing=smoothing)
        for noise in np.random.default_rng(1).uniform(0.3, 0.7, 200):
            stage.run(1 / 30, AU12=noise)
        spreads.append(stage.curve("AU12L")[50:].std())
    assert spreads[1] < spreads[0] / 2


def test_calibration_makes_the_resting_face_neutral_in_spite_of_a_blink():
    stage, rest = Stage(), {"AU4": 0.4, "head_pitch": 0.2}
    with pytest.raises(HefesError, match="no face"):
        stage.mirror.resting_face(0.0)
    stage.run(1, AU43=0.1, **rest)
    stage.run(0.2, AU43=1, **rest)
    stage.mirror.configure(MirrorSettings(neutral=stage.mirror.resting_face(stage.now)))
    assert list(stage.run(1, AU43=0.1, **rest).values()) == approx([0] * len(STANDARD), abs=1e-6)
    face = stage.run(1, AU43=1, AU4=0.7, head_pitch=0)
    assert [face["AU43L"], face["AU4R"], face["head_pitch"]] == approx([1, 0.5, -0.2], abs=1e-6)


def test_switching_off_lets_go():
    stage = Stage(timeout=60.0)
    stage.run(1, AU12=1)
    stage.submit(*stage.mirror.configure(MirrorSettings(enabled=False)))
    assert stage.run(1, AU12=1)["AU12L"] == 0


def test_channels_that_never_move_are_named_once():
    mirror = Mirror()
    for second in range(62):
        mirror.see(Sighting("a", pose(AU34=0.001, AU26=second % 2)), second)
    assert [mirror.take_still_channels(), mirror.take_still_channels()] == [["AU34"], []]


def test_gains_ranges_regions_and_sides():
    values = {"AU12L": 0.3, "AU26": 0.5, "head_yaw": 0.4}
    assert shaped(values, gains="AU12 = 3; all=2, Head=-0,5") == approx({"AU12L": 0.9, "AU26": 1, "head_yaw": -0.2})
    assert shaped(values, ranges="AU26=0..0.4 head=-0.1 .. 0.1") == {"AU12L": 0.3, "AU26": 0.4, "head_yaw": 0.1}
    assert shaped(values, regions="-mouth, AU12") == {"AU12L": 0.3, "head_yaw": 0.4}
    assert shaped(values, flip=True) == {"AU12R": 0.3, "AU26": 0.5, "head_yaw": -0.4}
    assert shaped({"mouth_left": 1, "AU30L": 1}, swap_sideways="mouth") == {"mouth_right": 1, "AU30L": 1}
    assert shaped({"AU8": 0.5, "AU26": 0.5}, gains="AU26=0.5") == {"AU8": 0.25, "AU26": 0.25}


@given(st.integers(0, 1000))
def test_two_flips_change_nothing(seed):
    channels = ChannelSet([Channel("ear_left"), Channel("ear_right"), Channel("tail_left")])
    flip, start = (
        Shaping(MirrorSettings(flip=True), channels),
        np.random.default_rng(seed).uniform(0, 0.5, len(channels)),
    )
    start[channels.index["AU8"]] = 0
    assert flip.apply(start)[-3:].tolist() == start[[-2, -3, -1]].tolist()
    assert flip.apply(flip.apply(start)) == approx(start)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("regions", "brow", "did you mean 'brows'"),
        ("regions", "", "names nothing"),
        ("gains", "AU12", "is not like"),
        ("gains", "AU12=1e9", "outside"),
        ("ranges", "AU12=1..0", "low to high"),
        ("neutral", "AU4=1e999", "finite"),
    ],
)
def test_faulty_settings_are_refused(name, text, cause):
    with pytest.raises(HefesError, match=f"{name}: .*{cause}"):
        Mirror(MirrorSettings(**{name: text}))


def test_a_real_capture_is_followed_closely_and_its_blinks_shut(samples):
    recording, stage = read_recording(samples / "livelinkface/range_of_motion_3.csv"), Stage()
    for row in recording.values:
        stage.run(1 / 30, **dict(zip(recording.names, row, strict=True)))
    for name in ("AU26", "AU12L", "eye_yaw", "AU43L"):
        tracked = recording.values[:, recording.names.index(name)]
        assert np.corrcoef(tracked[30:], stage.curve(name)[30:])[0, 1] > 0.97, name
    assert stage.curve("AU43L").max() > 0.97 * tracked.max()
