import csv
import json

import pytest
import yaml
from PIL import Image
from support.graph import hefes

from hefes_ros.base.files import config_file
from hefes_ros.cli.main import COMMANDS, main

EXAMPLE = config_file("robots/example.yaml")


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def in_process(*words):
        status = main([str(word) for word in words])
        captured = capsys.readouterr()
        return status, captured.out + captured.err

    return in_process


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_explains_itself(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: hefes {command}" in capsys.readouterr().out


def test_pose_prints_action_units_and_pulses():
    result = json.loads(hefes("pose", "26B+L12", "--calibration", EXAMPLE).stdout)
    jaw = yaml.safe_load(EXAMPLE.read_text())["servos"]["jaw"]
    assert {name: value for name, value in result["action_units"].items() if value} == {"AU12L": 1, "AU26": 0.4}
    assert result["duty_us"]["jaw"] == pytest.approx(jaw["neutral"] + 0.4 * jaw["curves"]["AU26"])


def test_a_saved_anchor_shows_in_pose_grid_and_the_papers_xml(run, tmp_path):
    assert run("library", "save", "pout", "18D", "--affect", 0.3, -0.8)[0] == 0
    assert json.loads(run("pose", "--affect", 0.3, -0.8)[1])["action_units"]["AU18"] == 0.8
    for method in ("radial", "pchip"):
        run("grid", "grid.csv", "--method", method, "--overwrite")
        rows = list(csv.DictReader((tmp_path / "grid.csv").read_text().splitlines()))
        assert len(rows) == 441
        assert [rows[21 * 13 + 2][key] for key in ("valence", "arousal", "AU18")] == ["0.3", "-0.8", "0.8"]
    run("library", "export", "pout", "pout.xml")
    run("library", "delete", "pout")
    assert "pout" not in run("library", "list")[1]
    run("library", "import", "pout.xml")
    assert "AU18: 0.8" in run("library", "show", "pout")[1]


@pytest.mark.parametrize("subject", [["AU1R"], ["jaw", "--calibration", EXAMPLE]])
def test_plot_draws_a_surface(run, tmp_path, subject):
    assert run("plot", subject[0], "surface.png", *subject[1:])[0] == 0
    assert len(Image.open(tmp_path / "surface.png").getcolors(1 << 24)) > 500


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["pose", "hapy"], "did you mean 'happy'"),
        (["pose"], "either an expression or --affect"),
        (["pose", "--affect", "nan", 0], "not finite"),
        (["pose", "happy", "--library", "missing"], "missing: is not a folder"),
        (["plot", "head_yaw", "x.png"], "does not move head_yaw"),
        (["node", "animaton"], "did you mean 'animation'"),
    ],
)
def test_a_mistake_gets_one_clear_line(run, words, cause):
    status, output = run(*words)
    assert (status, output.count("\n")) == (1, 1)
    assert cause in output
