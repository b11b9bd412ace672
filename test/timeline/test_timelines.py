import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator
from support.simulation import simulate

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.facs.recording import Recording
from hefes_ros.synthesis.library import Library
from hefes_ros.timeline.playback import Playback
from hefes_ros.timeline.reading import parse_timeline, read_timeline, timeline_of
from hefes_ros.timeline.sampling import poses, sample
from hefes_ros.timeline.timeline import Stage
from hefes_ros.timeline.writing import TOLERANCE, write_timeline

STAGE = Stage(Library("/nonexistent").expressions)

# Version 1, as released. It must open for ever.
STORY = """\
version: 1
description: every kind of clip that needs no other file
duration: 6
tracks:
  face:
    - {at: 0, expression: happiness, intensity: 0.5, attack: 0.5}
    - {at: 1.5, affect: [-0.63, -0.27], attack: 1, hold: 0.5, release: 1}
    - at: 4
      expression: 26
      envelope: [{attack: 0.2}, {decay: 0.4, to: 0.5}, {sustain: 0.2}, {attack: 0.2, to: 0.8}, {release: 0.5}]
  brows:
    - {at: 1, mode: add, curves: {AU2L: {0: 0, 0.3: 0.6, 1: 0.2, 2.5: 0}, AU2R: {0: 0, 2: 0.4}}}
  gaze:
    - {at: 0.5, look_at: [1, 0.4, 0]}
    - {at: 2, look_at: [1, -0.3, 0.2], hold: 2}
  head:
    - {at: 3, gesture: nod}
"""


def values_at(timeline, name, times):
    return np.array(list(poses(timeline.requests, timeline.channels, times)))[:, timeline.channels.index[name]]


def played(timeline, seconds, controls=None, **options):
    """Live play from the clock time 0, with `controls[now](playback, now)`. Also the position at each frame."""
    playback, positions = Playback(timeline, 0.0, **options), []

    def source(now, _):
        (controls or {}).get(round(now, 2), lambda *_: None)(playback, now)
        positions.append(playback.progress(now)[1])
        return playback.step(now)[0]

    times, channels = simulate(source, seconds, calls_per_second=50)
    return times, np.array(positions), np.array(list(channels.values())).T


def offline(timeline, positions):
    return np.array([next(poses(timeline.requests, timeline.channels, [position])) for position in positions])


def test_each_kind_of_clip_gives_what_it_says():
    timeline = parse_timeline(STORY, STAGE)
    smile, frown = (
        STAGE.expressions["happiness"].action_units["AU12L"] / 2,
        STAGE.expressions["sadness"].action_units["AU15L"],
    )
    assert values_at(timeline, "AU12L", [0.25, 1.4, 2, 2.5]) == pytest.approx([smile / 2, smile, smile / 2, 0])
    assert values_at(timeline, "AU15L", [2.5, 3, 3.5, 4]) == pytest.approx([frown, frown, frown / 2, 0], abs=1e-6)
    assert values_at(timeline, "AU26", [4.1, 4.2, 4.4, 4.7, 5, 5.251, 5.6]) == pytest.approx(
        [0.5, 1, 0.75, 0.5, 0.8, 0.4, 0]
    )
    grid = np.linspace(0.1, 2.5, 25)
    assert values_at(timeline, "AU2L", 1 + grid) == pytest.approx(
        PchipInterpolator([0, 0.3, 1, 2.5], [0, 0.6, 0.2, 0])(grid)
    )
    assert values_at(timeline, "head_yaw", [1.95]) + values_at(timeline, "eye_yaw", [1.95]) == pytest.approx(
        np.arctan(0.4), abs=0.005
    )
    assert not sample(timeline, 50).values[-1].any()


def test_an_open_clip_lasts_until_the_timeline_ends():
    timeline = parse_timeline("duration: 5\ntracks: {a: [{at: 0, expression: 26}, {at: 0, look_at: [1, 1, 0]}]}", STAGE)
    assert values_at(timeline, "AU26", [4.7, 5]) == pytest.approx([1, 0])
    assert values_at(timeline, "head_yaw", [4.2, 5]) == pytest.approx([0.8 * np.pi / 4, 0], abs=0.002)


@pytest.mark.parametrize("speed", [1, 0.5, 3])
def test_live_play_at_any_speed_and_in_a_loop_has_the_exported_values(speed):
    timeline = parse_timeline(STORY, STAGE)
    _, positions, frames = played(timeline, 13 / speed, speed=speed, loop=True, priority=255)
    assert frames[::7] == pytest.approx(offline(timeline, positions[::7]), abs=1e-6)


@given(st.floats(0, 5), st.floats(0.5, 2))
@settings(max_examples=15)
def test_after_a_seek_and_a_change_of_speed_it_is_back_on_its_course_without_a_jump(position, speed):
    timeline = parse_timeline(STORY, STAGE)
    controls = {
        1.2: lambda playback, now: playback.seek(position, now),
        1.3: lambda playback, now: playback.set_speed(speed, now),
    }
    times, positions, frames = played(timeline, 4, controls)
    assert positions[65] == pytest.approx(position + 0.1)
    settled = np.flatnonzero(times > 1.3 + 1 / speed)[::5]
    assert frames[settled] == pytest.approx(offline(timeline, positions[settled]), abs=0.01)
    assert np.abs(np.diff(frames[59:68, timeline.channels.facial], axis=0)).max() < 0.35


@pytest.mark.parametrize("pause_at", [0.4, 1.5, 2.1, 3.4, 4.5])
def test_a_pause_holds_the_face_still_however_long_and_play_goes_on_from_there(pause_at):
    timeline = parse_timeline(STORY, STAGE)
    times, positions, frames = played(timeline, 16, {pause_at: Playback.pause, 10: Playback.resume})
    held = frames[(times > pause_at + 0.9) & (times < 10)]
    assert np.abs(held - offline(timeline, [pause_at - 0.1])).max() < 1e-6
    assert frames[555::9] == pytest.approx(offline(timeline, positions[555::9]), abs=0.01)


def test_stopping_gives_the_face_back_and_bad_controls_change_nothing():
    playback = Playback(parse_timeline(STORY, STAGE), 0.0)
    channels = simulate(lambda now, _: playback.step(now)[0] if now < 1 else playback.stop(), 3)[1]
    assert max(values[45] for values in channels.values()) > 0.3
    assert not any(values[-50:].any() for values in channels.values())
    for fault in (lambda: playback.seek(99, 1), lambda: playback.seek(np.nan, 1), lambda: playback.set_speed(0, 1)):
        with pytest.raises(HefesError, match="is outside"):
            fault()
    assert playback.progress(1) == (0, pytest.approx(0.9))


def wavy(seconds, rate=30):
    times = np.arange(seconds * rate) / rate
    values = np.c_[0.5 + 0.4 * np.sin(times * 3) * np.sin(times / 2), (times % 4 < 0.2), 0.3 * np.sin(times)]
    return Recording(("AU26", "AU43L", "head_yaw"), times, values)


def test_a_long_recording_plays_as_one_curve(tmp_path):
    (tmp_path / "take.csv").write_text("time,AU26\n0,0\n")
    recording = wavy(500)
    timeline = timeline_of(recording, tmp_path / "take.csv", STAGE)
    grid = np.arange(0.1, 499, 0.013)
    assert len(timeline.requests) > 3
    assert values_at(timeline, "AU26", grid) == pytest.approx(
        PchipInterpolator(recording.times, recording.values[:, 0])(grid), abs=0.003
    )


def test_a_gap_in_a_recording_lets_the_layer_below_show_and_a_dropped_frame_is_bridged(tmp_path):
    rows = [f"{tenth / 10},{'' if tenth == 10 or 20 <= tenth < 40 else 0.8}" for tenth in range(50)]
    (tmp_path / "take.csv").write_text("\n".join(["time,AU26", *rows]))
    (tmp_path / "both.yaml").write_text(
        "tracks: {below: [{at: 0, expression: 26A}], above: [{at: 0, recording: take.csv}]}"
    )
    assert values_at(read_timeline(tmp_path / "both.yaml", STAGE), "AU26", [1, 3, 4.5]) == pytest.approx(
        [0.8, 0.2, 0.8]
    )


def test_a_recording_written_as_a_timeline_is_short_and_plays_the_same(tmp_path):
    recording = wavy(60, rate=50)
    write_timeline(recording, tmp_path / "take.yaml")
    timeline = read_timeline(tmp_path / "take.yaml", STAGE)
    assert sum(len(request.values) for request in timeline.requests) < recording.values.size / 10
    for name, values in zip(recording.names, recording.values.T, strict=True):
        assert values_at(timeline, name, recording.times[5:]) == pytest.approx(values[5:], abs=TOLERANCE + 1e-4)


@pytest.mark.parametrize(
    ("clip", "cause"),
    [
        ("{at: 0, expression: hapy}", "did you mean 'happy'"),
        ("{at: 0, expresion: happy}", "did you mean 'expression'"),
        ("{expression: happy}", "'at' is missing"),
        ("{at: 0, expression: happy, gesture: nod}", "exactly one of"),
        ("{at: 0, affect: 0.5}", r"\[valence, arousal\]"),
        ("{at: 0, curves: {AU99: {0: 1}}}", "unknown channel"),
        ("{at: 0, curves: {AU12: {0: 0, 0,5: 1}}}", "no comma in a number"),
        ("{at: 0, curves: {AU12: {1: 0, 1.0: 1}}}", "twice"),
        ("{at: 0, expression: happy, envelope: [{hold: 1}]}", "begins with an attack"),
        ("{at: 0, expression: happy, envelope: [{attack: 1}, {decay: 1}]}", "level that it falls to"),
        ("{at: 0, look_at: [0, 0, 0]}", "no direction"),
        ("{at: 0, recording: missing.csv}", r"missing\.csv: cannot be read"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_cause(tmp_path, clip, cause):
    (tmp_path / "faulty.yaml").write_text(f"version: 1\ntracks:\n  face:\n    - {clip}\n")
    with pytest.raises(FileError, match=f"faulty.yaml, line 4.*{cause}"):
        read_timeline(tmp_path / "faulty.yaml", STAGE)
