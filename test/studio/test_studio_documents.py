import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator
from support.simulation import simulate

from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import config_file
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.inverse import ServoPose
from hefes_ros.studio import charts
from hefes_ros.studio.documents import text_of
from hefes_ros.studio.shelf import Shelf, WouldOverwrite
from hefes_ros.synthesis.library import Library
from hefes_ros.timeline.playback import Playback
from hefes_ros.timeline.reading import read_timeline
from hefes_ros.timeline.sampling import poses, sample
from hefes_ros.timeline.timeline import Stage

STAGE = Stage(Library("/nonexistent").expressions)
ROBOT = read_calibration(config_file("robots/example.yaml"))

AS_TYPED = """\
Version: 1
description: "no"
tracks:
  010:
    - &smile {At: "0,5", Expression: 12, intensity: .5, hold: 1}
    - {<<: *smile, At: 2.5, mode: Add}
    - {at: 4, affect: [-0.6, 0.5, 0.2], envelope: [{Attack: 0.2}, {decay: 0.4, to: 0.5}]}
  "yes":
    - {at: 1, curves: {au01: {1: 0.5, 0: 0, 2: 0}}}
    - {at: 1, look at: [1, 0.4, 0], hold: 2}
    - {at: 3, gesture: no, speed: 2}
    - {at: 3, recording: takes/one.csv}
  empty:
"""


def one_clip(**clip):
    return {"tracks": [{"name": "face", "clips": [{"at": 0, **clip}]}]}


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "timelines/takes").mkdir(parents=True)
    (tmp_path / "timelines/takes/one.csv").write_text("time,AU9L\n0,0\n0.5,1\n1,0\n")
    (tmp_path / "timelines/typed.yaml").write_text(AS_TYPED)
    return Shelf(tmp_path / "timelines")


def test_a_file_as_people_type_it_plays_the_same_after_a_round_trip_through_the_page(shelf):
    document = json.loads(json.dumps(shelf.open("typed.yaml")[0]))
    name, _ = shelf.save("copy", document)
    before, after = (sample(read_timeline(shelf.folder / each, STAGE), 25) for each in ("typed.yaml", name))
    assert before.names == after.names and before.values[:, before.names.index("AU9L")].max() > 0.9
    assert np.array_equal(before.values, after.values)
    assert shelf.open(name)[0] == document


def test_saving_never_overwrites_unasked(shelf):
    document, revision = shelf.open("typed.yaml")
    with pytest.raises(WouldOverwrite, match="exists already"):
        shelf.save("typed", document)
    (shelf.folder / "typed.yaml").write_text(AS_TYPED + "# mine\n")
    with pytest.raises(WouldOverwrite, match=r"has changed since.*comments would be lost") as doubt:
        shelf.save("typed.yaml", document, revision)
    assert (shelf.folder / "typed.yaml").read_text().endswith("# mine\n")
    assert shelf.open("typed.yaml")[1] == ""
    _, revision = shelf.save("typed.yaml", document, doubt.value.revision)
    assert shelf.save("typed.yaml", one_clip(expression="fear"), revision)[1] != revision


@pytest.mark.parametrize(
    "name", ["../out", "a/b", "a\\b", ".hidden", "", "=1+1", "<b>", "a\0", "é" * 81, "takes/one.csv"]
)
def test_no_name_becomes_a_path(shelf, tmp_path, name):
    before = set(tmp_path.rglob("*"))
    with pytest.raises(HefesError, match="name"):
        shelf.save(name, one_clip(expression="fear"))
    with pytest.raises(HefesError, match="no timeline"):
        shelf.open(name)
    assert set(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("key", ["recording", "speech", "audio", "voice"])
def test_a_timeline_names_files_only_inside_its_folder(shelf, tmp_path, key, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (shelf.folder / "link.onnx").symlink_to(tmp_path / "out.onnx")
    others = {"audio": {"speech": "in.wav"}, "voice": {"say": "hello"}}.get(key, {})
    for path in (
        "../out.onnx",
        str(tmp_path / "out.onnx"),
        "~/out.onnx",
        "link.onnx",
        "../timelines2/a.onnx",
        "\0.onnx",
    ):
        with pytest.raises(HefesError, match="cannot name a file" if "\0" in path else "only inside"):
            text_of(one_clip(**others, **{key: path}), shelf.folder)
    with pytest.raises(HefesError, match="needs"):
        text_of(one_clip(expression="fear", **{key.title(): "../out.onnx"}), shelf.folder)
    assert str(shelf.folder / "a.onnx") in text_of(one_clip(**others, **{key: "a.onnx"}), shelf.folder, True)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(st.characters(), max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["AU1", "attack", "<<"]), inner),
    max_leaves=6,
)
CLIP_KEYS = st.sampled_from(["at", "expression", "affect", "curves", "envelope", "hold", "look_at", "gesture", "mode"])


@given(st.dictionaries(CLIP_KEYS, ANYTHING, max_size=3) | ANYTHING)
@settings(max_examples=300)
def test_any_document_is_charted_or_refused_with_a_message(clip):
    document = one_clip(**clip) if isinstance(clip, dict) else {"tracks": [{"name": "a", "clips": clip}, clip]}
    try:
        timeline = charts.resolve(text_of(document, config_file("timelines")), STAGE)
    except HefesError as error:
        assert str(error)
    else:
        json.dumps(charts.chart(timeline, None, 0, 1), allow_nan=False)


@pytest.mark.parametrize("window", [(0, 100), (2.9, 4.4), (4.5, 6)])
def test_a_chart_of_any_stretch_shows_what_playing_from_the_start_does(shelf, window):
    timeline = read_timeline(shelf.folder / "typed.yaml", STAGE)
    chart = charts.chart(timeline, ROBOT, *window)
    played = list(poses(timeline.requests, timeline.channels, np.linspace(chart["start"], chart["end"], 400).tolist()))
    assert chart["servos"] and chart["channels"]
    for servo in ROBOT.servos:
        expected = [ROBOT.positions(pose)[servo.name] for pose in played]
        assert chart["servos"].get(servo.name, [servo.neutral] * 400) == pytest.approx(expected, abs=0.01)


def test_a_channel_turned_into_keys_does_what_the_clips_did(shelf):
    timeline = read_timeline(shelf.folder / "typed.yaml", STAGE)
    times, values = np.array(charts.keys_of(timeline, "AU12")).T
    played = sample(timeline, 50)
    inside = played.times <= times[-1]
    expected = played.values[inside, played.names.index("AU12L")]
    assert PchipInterpolator(times, values)(played.times[inside]) == pytest.approx(expected, abs=0.03)
    assert len(times) < 40


def test_an_edited_timeline_takes_over_from_the_playing_one_and_what_was_not_edited_does_not_stir():
    def story(*clips):
        steady = [
            {"at": 0, "expression": "happiness", "hold": 9},
            {"at": 0, "curves": {"head_yaw": [[0, 0.3], [9, 0.3]]}},
        ]
        tracks = [{"name": "face", "clips": [*clips, *steady]}]
        return charts.resolve(text_of({"tracks": tracks}, config_file("timelines")), STAGE)

    dropped, added = (
        {"at": at, "curves": {name: [[0, 0.5], [2, 0.5]]}} for at, name in ((2.5, "eye_yaw"), (0, "eye_pitch"))
    )
    playing = [Playback(story(dropped), 0.0, "studio#1")]

    def source(now, _):
        if round(now, 2) == 2.0:
            playing.append(Playback(story(added), now, "studio#2", position=1.0, playing=playing))
        ending = playing.pop(0).stop() if round(now, 2) == 2.2 else []
        return ending + [request for playback in playing for request in playback.step(now)[0]]

    times, values = simulate(source, 4, calls_per_second=50)
    assert values["AU12L"][times > 1] == pytest.approx(0.95) and values["head_yaw"][times > 1] == pytest.approx(0.3)
    assert not values["eye_yaw"].any() and values["eye_pitch"].max() == pytest.approx(0.5)


def shown(values, likely=()):
    positions = np.array(list(ROBOT.positions(ROBOT.channels.pose(values)).values()))
    pose = ServoPose(ROBOT).pose(positions, likely)
    return {ROBOT.channels.names[index]: round(pose[index], 2) for index in np.flatnonzero(pose)}


@pytest.mark.parametrize("name", STAGE.expressions)
def test_the_servos_of_each_expression_amount_to_that_expression(name):
    driven = {channel for servo in ROBOT.servos for curve in servo.curves for channel in curve.channels}
    values = {channel: value for channel, value in STAGE.expressions[name].action_units.items() if channel in driven}
    assert shown(values, values) == pytest.approx(values, abs=0.03)


def test_the_robots_face_lacks_what_its_servos_lack():
    assert shown({"AU34": 1, "AU38": 1}, ["AU34", "AU38"]) == {}
    assert shown({"AU25": 0.5, "AU19": 1}, ["AU25", "AU19"]) == {"AU25": 0.5}
    # The jaw's two channels do the same to one servo.
    assert shown({"head_yaw": -0.3, "AU26": 1}, ["AU26"]) == {"AU26": 1.0, "head_yaw": -0.3}
    assert shown({"AU26": 1}, ["AU27"]) == {"AU27": round(420 / 660, 2)}


def test_a_servo_past_the_end_of_its_curve_moves_no_channel_of_the_other_side():
    positions = ROBOT.mapping.neutral.copy()
    positions[ROBOT.index["brow_outer_left"]] = 1950
    assert ServoPose(ROBOT).pose(positions) == pytest.approx(ROBOT.channels.pose({"AU2L": 1}), abs=0.01)


@given(st.dictionaries(st.sampled_from(ROBOT.channels.names), st.floats(0, 0.6), max_size=6))
@settings(max_examples=60)
def test_the_pose_found_puts_the_servos_where_they_were(values):
    wanted, reached = (ROBOT.positions(ROBOT.channels.pose(pose)) for pose in (values, shown(values)))
    for servo in ROBOT.servos:
        assert abs(wanted[servo.name] - reached[servo.name]) < 0.05 * (servo.highest - servo.lowest)
