"""A study's folder. All data here is simulated."""

import os
import shutil
from pathlib import Path

import pytest
from support.experiment import EXAMPLE, Simulation, protocol_file, simulated_results

from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import data_folder
from hefes_ros.experiment.setup import Setup
from hefes_ros.experiment.table import to_csv
from hefes_ros.pipeline.plan import arguments_of, plan_pipeline


@pytest.fixture
def begun(tmp_path):
    """One trial has ended, and the second was under way."""
    protocol, mask = protocol_file(tmp_path, "presenters: robot, stimuli: [fear, anger], ask: which"), os.umask(0)
    with Simulation(protocol, tmp_path / "results") as study:
        study.choose("S01")
        study.go()
        study.answer("fear")
        study.finish()
        study.go()
    os.umask(mask)
    return protocol, tmp_path / "results"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_it_resumes_with_more_participants_and_comments_and_overwrites_nothing(begun):
    protocol, results = begun
    before = {path: path.read_bytes() for path in results.rglob("*") if path.is_file()}
    edit(protocol, "S02]", "S02, S09]")
    edit(protocol, "seed: 7", "Seed: 7  # a comment")
    with Simulation(protocol, results) as study:
        study.choose("S01")
        assert study.session.trial.number == 2
        assert [(row["trial"], row["status"]) for row in study.rows] == [("1", "valid"), ("2", "spoiled")]
    assert all(path.read_bytes().startswith(content) for path, content in before.items())
    kept = {path.name for path in (results / "runs/002").iterdir()}
    assert kept == {"run.json", "protocol.yaml", "library.yaml", "stimuli.yaml", "calibration.yaml"}
    assert not any(path.stat().st_mode & 0o077 for path in (results, *results.rglob("*")))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("seed: 7", "seed: 8", "Changed: seed"),
        ("attack: 0.5", "attack: 0.4", "Changed: phase test, timing"),
        ("Which one", "Which", "Changed: phase test, questions"),
        ("[S01, S02]", "[S00, S01, S02]", "'S01' has trials as number 1"),
        ("S01", "S11", "'S01' has trials"),
    ],
)
def test_it_refuses_a_changed_protocol(begun, old, new, cause):
    edit(begun[0], old, new)
    with pytest.raises(HefesError, match=cause):
        Simulation(*begun)


def test_it_refuses_a_changed_expression_and_a_real_robot_after_an_emulated_one(begun):
    with pytest.raises(HefesError, match="was emulated, and now it is real"):
        Setup.read(str(begun[0]), EXAMPLE).open_study(str(begun[1]), False)
    (data_folder() / "expressions").mkdir(parents=True)
    (data_folder() / "expressions/fear.yaml").write_text("name: fear\naction_units: {AU1: 1}")
    with pytest.raises(HefesError, match="Changed: phase test, stimuli"):
        Simulation(*begun)


def test_it_refuses_another_head_and_another_robot_but_not_a_tuned_one(tmp_path):
    protocol = protocol_file(tmp_path, "presenters: matched_avatar, stimuli: fear, ask: which")
    results, robot = tmp_path / "results", Path(shutil.copy(EXAMPLE, tmp_path))
    simulated_results(protocol, results, lambda _: 1)
    with pytest.raises(HefesError, match="head was 'default', and now it is 'other'"):
        Setup.read(str(protocol), EXAMPLE).open_study(str(results), True, "other")
    edit(robot, "AU1L: 400", "AU1L: 390")
    Simulation(protocol, results, robot).study.close()
    assert "AU1L: 390" in (results / "runs/002/calibration.yaml").read_text()
    edit(robot, "brow_knit", "brow_middle")
    with pytest.raises(HefesError, match="the calibration was one of 32 servos"):
        Simulation(protocol, results, robot)


def test_a_torn_table_is_completed_and_an_edited_one_is_kept(begun):
    table = begun[1] / "trials.csv"
    whole = table.read_text()
    table.write_text(whole[:-30])
    Simulation(*begun).study.close()
    assert table.read_text().startswith(whole)
    table.write_text("my own notes")
    Simulation(*begun).study.close()
    assert table.read_text().startswith(whole)
    assert [path.read_text() for path in begun[1].glob("trials-*")] == ["my own notes"]


def test_a_damaged_record_and_a_foreign_folder_are_refused(begun, tmp_path):
    with pytest.raises(HefesError, match="holds other files"):
        Simulation(begun[0], tmp_path)
    (begun[1] / "records/000001-ended.json").write_text("{")
    with pytest.raises(HefesError, match=r"000001-ended\.json: is damaged"):
        Simulation(*begun)


def test_no_text_becomes_a_formula():
    assert to_csv([["=1", "+1", " -x", "@a", "\tx", -1, -0.5, 100.0]]) == "'=1,'+1,' -x,'@a,'\tx,-1,-0.5,100\n"


def plan(**given):
    defaults = {key: default for key, (default, _) in arguments_of("experiment").items()}
    return plan_pipeline("experiment", defaults | {"protocol": "paper"} | given).parameters


def test_the_robot_is_real_only_with_a_calibration_and_a_port(tmp_path):
    port = str(tmp_path / "ttyUSB0")
    for given, is_emulated in [
        ({}, True),
        ({"calibration": EXAMPLE}, True),
        ({"calibration": EXAMPLE, "port": port}, False),
        ({"calibration": EXAMPLE, "port": port, "emulate": "true"}, True),
    ]:
        parameters = plan(**given)
        assert parameters["servo_display"]["emulate"] == parameters["experiment"]["emulate"] == is_emulated
        assert parameters["experiment"]["results"].endswith("paper-emulated" if is_emulated else "paper")
        assert not {"studio", "avatar_display", "behavior"} & set(parameters)
    with pytest.raises(HefesError, match="needs its calibration"):
        plan(port=port)
