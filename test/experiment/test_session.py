"""Trials in simulated time. All data here is simulated."""

import csv
import json
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.experiment import DRAWING_S, HEAD, PAGE_EPOCH, ROBOT_LAG_S, Simulation, protocol_file

from hefes_ros.experiment.attempt import Kind
from hefes_ros.facs.channels import STANDARD

ONE_SERVO = """
version: 1
boards: {head: {driver: %s}}
servos:
  smile: {output: 1, min: 1000, max: 2000, neutral: 1500, speed: 4000, curves: {AU12: 1000}}
"""


@pytest.fixture
def start(tmp_path):
    started = []

    def starting(phase, head=HEAD, **options):
        started.append(Simulation(protocol_file(tmp_path, phase, head), tmp_path / "results", **options))
        started[-1].choose("S01")
        return started[-1]

    yield starting
    for simulation in started:
        simulation.study.close()


def time_of_share(share, attack=0.5):
    """When 3u² - 2u³ reaches it."""
    return attack * (0.5 - np.sin(np.arcsin(1 - 2 * share) / 3))


@pytest.mark.parametrize(("presenter", "lag"), [("robot", ROBOT_LAG_S), ("avatar", DRAWING_S)])
def test_times_are_those_of_the_delivered_frames_on_one_clock(start, presenter, lag):
    study = start(f"presenters: {presenter}, stimuli: happiness, ask: which")
    study.go()
    pressed = study.answer("happiness")
    study.finish()
    (row,) = study.rows
    requested, onset, apex = (float(row[f"{name}_time"]) for name in ("requested", "onset", "apex"))
    assert time_of_share(0.002) <= onset - requested - lag <= time_of_share(0.02) + 0.011
    assert apex - requested - lag == pytest.approx(time_of_share(0.98) + 0.005, abs=0.0055)
    assert float(row["response_time"]) == pytest.approx(pressed, abs=1e-3)
    assert float(row["reaction_time"]) == pytest.approx(pressed - onset, abs=1e-3)
    assert float(row["response_uncertainty"]) == pytest.approx(0.02, abs=1e-3)  # half of the round trip
    assert float(row["offset_time"]) - pressed == pytest.approx(lag + 0.3, abs=0.04)
    assert (row["status"], row["correct"], row["robot"], row["simulated"]) == ("valid", "1", "emulated", "1")
    assert [event.kind for event in study.events] == [0, 1, 2, 4, 3, 5]
    assert study.events[2].moment.time == pytest.approx(apex, abs=1e-4)
    frames = list(csv.DictReader((study.study.folder / row["frames"]).open()))
    assert {row["onset_time"], row["apex_time"], row["offset_time"]} <= {frame["time"] for frame in frames}


def test_a_person_is_timed_by_the_prompt_and_the_mark_while_both_displays_rest(start):
    study = start("presenters: person, stimuli: anger, ask: [which, copy]", HEAD + "admit: [blinks]")
    study.go()
    marked = study.mark()
    study.answer("fear", after=9)
    study.answer("correct", "operator")
    study.finish()
    first, second = study.rows
    assert float(first["onset_time"]) - float(first["requested_time"]) == pytest.approx(DRAWING_S, abs=1e-3)
    assert float(first["apex_time"]) == pytest.approx(marked, abs=1e-3)
    assert (first["correct"], second["correct"], first["timed_by"]) == ("0", "1", "prompt_and_mark")
    assert not study.robot_moved
    assert not any(study.avatar_poses)


@pytest.mark.parametrize("presenter", ["robot", "avatar"])
@pytest.mark.parametrize("admitted", ["", "blinks", "mood"])
def test_only_what_is_admitted_shows_and_only_on_the_display_in_use(start, presenter, admitted):
    study = start(f"presenters: {presenter}, stimuli: anger, ask: which", HEAD + f"admit: [{admitted}]")
    study.session.performer.feel([0.8, 0.0])
    study.run(1)
    study.go()
    study.answer("anger", after=12)
    study.finish()
    robot = [dict(zip(STANDARD.names, pose, strict=True)) for pose in study.robot_poses]
    used, unused = (robot, study.avatar_poses) if presenter == "robot" else (study.avatar_poses, robot)
    moved = {name for pose in used for name, value in pose.items() if value}
    assert ("AU43L" in moved, "AU12L" in moved) == (admitted == "blinks", admitted == "mood")
    assert not any(pose.get("AU12L") for pose in used if pose.get("AU4L", 0) == 1)
    assert not any(any(pose.values()) for pose in unused)
    assert study.rows[0]["status"] == "valid"


def test_the_matched_avatar_shows_only_what_the_servos_can(start, tmp_path):
    (tmp_path / "robot.yaml").write_text(ONE_SERVO % "ssc32")
    head = HEAD + "stimuli: {smirk: {expression: AU12L=0.6+AU4}, grin: {expression: AU12}}"
    phase = "presenters: matched_avatar, stimuli: [smirk, grin], ask: strength"
    study = start(phase, head, calibration=tmp_path / "robot.yaml")
    for share in (0.3, 0.5):  # the mean of both sides; the limit, which is half way along the curve
        study.go()
        study.run(0.8)
        assert study.avatar_poses[-1] == pytest.approx({"AU12L": share, "AU12R": share}, abs=0.005)
        study.answer("-2")
        study.finish()
    assert [row["response"] for row in study.rows] == ["-2", "-2"]
    assert not study.robot_moved


def test_bus_servos_are_timed_by_their_action_units_and_the_results_say_so(start, tmp_path):
    (tmp_path / "robot.yaml").write_text(ONE_SERVO % "dynamixel")
    study = start("presenters: robot, stimuli: happiness, timing: {hold: 0.1}", calibration=tmp_path / "robot.yaml")
    study.go()
    study.finish()
    assert (study.rows[0]["status"], study.rows[0]["timed_by"]) == ("valid", "action_units")


def shift_page_clock(study):
    study.desk.hear("participant", {"type": "pong", "sent": study.now, "at": 5.0}, study.now + 0.001)


SPOILERS = {
    "emergency stop": lambda study: study.say("operator", "estop"),
    "paused": lambda study: study.say("operator", "pause"),
    "participant's page is hidden": lambda study: study.say("participant", "status", visible=False),
    "participant's page is not open": lambda study: study.desk.closed("participant", study.now),
    "operator's page is not open": lambda study: study.desk.closed("operator", study.now),
    "participant's page does not answer": lambda study: study.frozen.add("participant"),
    "page has jumped": shift_page_clock,
    "robot does not report": lambda study: study.frozen.add("robot"),
    "animation does not answer": lambda study: study.frozen.add("animation"),
    "did not hold": lambda study: setattr(study, "robot_filter", np.zeros_like),
    "system clock": lambda study: study.desk.clock_stepped(study.now),
}


@pytest.mark.parametrize("reason", SPOILERS)
def test_a_spoiled_trial_is_marked_and_repeated(start, reason):
    """The question times out and the hold ends before any silence is long enough to be noticed."""
    study = start("presenters: robot, stimuli: [fear, anger], ask: quick, timing: {hold: 0.5}")
    study.go()
    study.until(lambda: study.session.attempt.cue.shown)
    SPOILERS[reason](study)
    study.finish()
    assert study.rows[0]["status"] == "spoiled"
    assert reason in study.rows[0]["reason"]
    study.frozen, study.robot_filter = set(), lambda pose: pose
    for role in PAGE_EPOCH:
        study.open(role)
    study.run(1)
    assert reason in study.views["operator"]["notice"]
    study.go()
    study.answer("fear")
    study.finish()
    assert [(row["trial"], row["attempt"], row["stimulus"]) for row in study.rows] == [("1", n, "fear") for n in "12"]
    assert study.rows[1]["status"] == "valid"


@pytest.mark.parametrize(
    ("presenter", "shown", "reason"),
    [
        ("robot", lambda pose: 0.8 * pose, "did not reach"),
        ("avatar", lambda pose: STANDARD.pose({"AU26": 0.1}), "moved while it was not in use"),
    ],
)
def test_a_robot_that_shows_something_else_spoils_the_trial(start, presenter, shown, reason):
    study = start(f"presenters: {presenter}, stimuli: fear, ask: which")
    study.go()
    study.robot_filter = shown
    study.finish()
    assert reason in study.rows[0]["reason"]


def test_a_stuttering_avatar_spoils_the_trial(start):
    study = start("presenters: avatar, stimuli: fear, ask: which")
    study.go()
    study.frozen.add("participant")
    study.run(0.4)
    study.frozen.clear()
    study.finish()
    assert "stalled for 0.4" in study.rows[0]["reason"]


def test_a_stimulus_that_was_cut_short_does_not_pass_to_the_next_presenter(start):
    study = start("presenters: [avatar, robot], stimuli: fear, ask: which")
    study.go()
    study.run(0.6)
    study.say("operator", "skip", trial=1)
    study.say("operator", "skip", trial=1)
    study.run(1)
    assert [row["status"] for row in study.rows] == ["skipped"]
    assert not study.robot_moved
    assert study.avatar_poses[-1] == {}


def test_timed_trials_follow_each_other_and_unanswered_ones_count_as_wrong(start):
    study = start("presenters: [avatar, robot], stimuli: [fear, anger], ask: quick, pace: timed")
    study.go()
    study.until(lambda: study.session.state == "waiting")
    assert [(row["outcome"], row["correct"], row["response"]) for row in study.rows] == [("timeout", "0", "")] * 2
    gap = float(study.rows[1]["requested_time"]) - float(study.rows[0]["offset_time"])
    assert 0.2 <= gap <= 0.35


def test_the_participants_page_learns_no_answer_and_commands_nothing(start):
    head = HEAD + "stimuli: {secret_name: {expression: fear, answer: fear, prompt: secret prompt}}"
    study = start("presenters: avatar, stimuli: secret_name, ask: [which, copy], note: secret note", head)
    for kind in ("go", "skip", "void", "choose"):
        study.say("participant", kind, trial=1, code="S02")
    study.run(1)
    assert (study.session.state, study.session.participant.code, study.rows) == ("waiting", "S01", [])
    study.go()
    study.answer("anger")
    study.run(0.3)
    for kind in ("answer", "no_answer", "pause"):
        study.say("participant", kind, cue=study.views["operator"]["question"]["cue"], place=0)
    study.answer("wrong", "operator")
    study.finish()
    told = json.dumps(study.told["participant"])
    assert not any(word in told for word in ("secret", "S01", "correct", "imitated"))
    assert told.count("fear") == told.count("happiness")
    assert [row["response"] for row in study.rows] == ["anger", "wrong"]


def test_practice_gives_feedback_and_a_voided_trial_is_kept_and_repeated(start):
    study = start("presenters: robot, stimuli: fear, ask: which, practice: true, feedback: true")
    for answer in ("anger", "fear"):
        study.say("operator", "void")
        study.run(0.1)
        study.go()
        study.answer(answer)
        study.finish()
        assert study.views["participant"]["feedback"] == [{"correct": answer == "fear", "label": "fear"}]
    assert [(row["status"], row["response"]) for row in study.rows] == [("voided", "anger"), ("valid", "fear")]
    assert not list(study.study.folder.glob("*edited*"))


def test_a_timeline_is_a_stimulus_whose_apex_is_its_furthest_frame(start, tmp_path):
    (tmp_path / "turn.yaml").write_text("tracks: {neck: [{at: 0, curves: {head_yaw: {0: 0, 1: 0.5, 2: 0}}}]}")
    study = start("presenters: robot, stimuli: turn, ask: copy", HEAD + "stimuli: {turn: {timeline: turn.yaml}}")
    study.go()
    study.answer("correct", "operator")
    study.finish()
    row = study.rows[0]
    near_top = 1 - 0.02**0.5  # PCHIP makes a parabola of these keys
    assert float(row["apex_time"]) - float(row["requested_time"]) - ROBOT_LAG_S == pytest.approx(near_top, abs=0.02)
    assert float(row["asked_time"]) - float(row["requested_time"]) > 2
    assert len(list(study.study.folder.glob("runs/001/timeline-*.yaml"))) == 1


def test_free_play_follows_the_pad_and_records_it(start):
    study = start("presenters: robot, free_play: 2")
    study.go()
    study.run(0.3)
    study.say("operator", "pad", valence=0.81, arousal=0.51)
    study.run(0.5)
    assert study.robot_poses[-1][STANDARD.index["AU12L"]] == pytest.approx(0.95)  # the library's happiness
    study.finish()
    assert study.rows[0]["status"] == "valid"
    assert (study.study.folder / "frames/000001-pad.csv").read_text().endswith(",0.81,0.51\n")


def test_a_trial_that_cannot_be_saved_is_kept_until_it_can(start):
    study = start("presenters: robot, stimuli: [fear, anger], ask: which, pace: timed")
    study.go()
    records = study.study.folder / "records"
    records.rename(records.with_name("away"))
    study.answer("fear")
    study.finish()
    assert "not saved" in study.views["operator"]["notice"]
    records.with_name("away").rename(records)
    study.go()
    assert [(row["trial"], row["status"]) for row in study.rows] == [("1", "valid")]


def test_a_trial_is_synced_to_disk_before_its_end_is_announced(start, monkeypatch):
    study, sync = start("presenters: robot, stimuli: fear, timing: {hold: 0}"), os.fsync
    study.go()
    monkeypatch.setattr(os, "fsync", lambda file: study.events.append(os.fstat(file).st_ino) or sync(file))
    study.finish()
    needed = ("frames/000001.csv", "frames", "records/000001-ended.json", "records", "trials.csv")
    assert study.events[-6:-1] == [(study.study.folder / name).stat().st_ino for name in needed]
    assert study.events[-1].kind is Kind.ENDED


_KINDS = "go skip void choose pause mark pad end_play no_answer answer shown drawn pong status nonsense"
_ANYTHING = st.one_of(st.none(), st.integers(-2, 3), st.floats(), st.sampled_from(["S01", "S03", "\ud800", [], {}]))
_KEYS = st.sampled_from(["trial", "code", "cue", "place", "at", "sent", "serial", "valence", "arousal", "head"])


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(list(PAGE_EPOCH)), st.sampled_from(_KINDS.split()), st.dictionaries(_KEYS, _ANYTHING)
        ),
        max_size=25,
    )
)
def test_no_message_kills_the_session_or_makes_a_trial_count_twice(tmp_path_factory, messages):
    folder = tmp_path_factory.mktemp("study")
    phase = "presenters: [robot, avatar], stimuli: [fear, anger], timing: {hold: 0, attack: 0.1, release: 0, gap: 0}"
    with Simulation(protocol_file(folder, phase), folder / "results", step_s=0.05) as study:
        study.choose("S01")
        for role, kind, fields in messages:
            study.say("operator", "go", trial=study.session.trial and study.session.trial.number)
            study.run(0.3)
            study.say(role, kind, **fields)
        valid = [(row["participant"], row["trial"]) for row in study.rows if row["status"] == "valid"]
        assert len(valid) == len(set(valid))
