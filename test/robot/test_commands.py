"""hefes calibrate, doctor and emulate, as a user runs them."""

import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import serial
from support.graph import HEFES, hefes, wait_until
from support.robot import EXAMPLE, calibration_of, example, small_head, write_calibration

from hefes_ros.cli import doctor
from hefes_ros.cli.main import main
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.drivers import DRIVERS
from hefes_ros.robot.emulators.head import EmulatedHead
from hefes_ros.robot.memory import EstopLatch


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """In this process, which is quicker. Returns the exit status and all that was printed."""
    monkeypatch.chdir(tmp_path)

    def command(*words):
        status = main([str(word) for word in words])
        return status, "".join(capsys.readouterr())

    return command


@pytest.fixture
def head(tmp_path):
    path = write_calibration(tmp_path / "head.yaml", small_head())
    with EmulatedHead(read_calibration(path)) as boards:
        yield path, boards


@pytest.mark.parametrize("driver", DRIVERS)
def test_the_template_is_valid_for_every_driver(run, driver):
    topic = ["--topic", "controller/commands"] if "topic" in DRIVERS[driver].options else []
    assert run("calibrate", "new", "head.yaml", "--driver", driver, *topic)[0] == 0
    status, output = run("calibrate", "check", "head.yaml")
    assert status == 0
    assert "note: servo" not in output
    assert "AU12" not in output.partition("cannot show")[2]
    assert "AU17" in output.partition("cannot show")[2]


def test_new_never_overwrites_unasked_and_writes_nothing_invalid(run, tmp_path):
    (tmp_path / "head.yaml").write_text("months of work")
    assert "--overwrite" in run("calibrate", "new", "head.yaml")[1]
    assert "was not written" in run("calibrate", "new", "head.yaml", "--overwrite", "--baud", "3")[1]
    assert [path.read_text() for path in tmp_path.iterdir()] == ["months of work"]


def test_check_points_out_what_would_disappoint(run, tmp_path):
    content = small_head(jaw={"curves": {"AU26": 500}}, board={"baud": 2400})
    content["servos"]["neck"]["curves"] = {"AU43": "max"}
    content["servos"]["frown"]["curves"] = {}
    output = run("calibrate", "check", write_calibration(tmp_path / "head.yaml", content))[1]
    for note in (
        "2400 baud cannot carry",
        "jaw: AU26 asks for more",
        "neck: its limits let it shut in 672 ms",
        "no curves",
    ):
        assert note in output


def test_jog_moves_one_servo_slowly_within_its_limits_and_returns(head):
    path, boards = head
    command = [*HEFES, "calibrate", "jog", path, "jaw", "--port", boards.ports["main"]]
    result = subprocess.run(
        command, input="+30\n\n2000\nwhat\n700\n", capture_output=True, text=True, timeout=120, check=True
    )
    assert [line for line in result.stdout.splitlines() if " is at " in line] == [
        f"jaw is at {width} us" for width in (620, 650, 680, 700)
    ]
    assert "2000 is outside 600..1000" in result.stdout
    times, names, widths = zip(*boards.log(), strict=True)
    assert (set(names), max(widths), widths[-1]) == ({"jaw"}, 700, 620)
    assert np.abs(np.diff(widths)).sum() / (times[-1] - times[0]) < 300


def test_jog_is_refused_past_a_limit_during_an_estop_and_on_a_missing_port(head, tmp_path):
    path, boards = head
    jog = ("calibrate", "jog", path, "jaw")
    assert "outside 600..1000" in hefes(*jog, 1100, "--port", boards.ports["main"]).stderr
    assert "outside 500..2500" in hefes(*jog, "--limits", 600, 5000, "--port", boards.ports["main"]).stderr
    assert "is it plugged in?" in hefes(*jog, 700, "--port", tmp_path / "absent").stderr
    EstopLatch("/face/servo_display").set("test")
    assert "emergency stop" in hefes(*jog, 700, "--port", boards.ports["main"]).stderr
    assert not boards.log()


@pytest.mark.parametrize(("noise_us", "count", "tolerance_us"), [(0, 150, 12), (8, 400, 30)])
def test_fit_finds_the_example_heads_curves_again(run, tmp_path, noise_us, count, tolerance_us):
    true = calibration_of(example() | {"opposing": []})
    channels, rng = true.channels, np.random.default_rng(0)

    def random_pose():
        return rng.uniform(channels.lowest, channels.highest) * 0.8 * (rng.random(len(channels)) < 0.3)

    with (tmp_path / "examples.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["picture", *true.index, *channels.names])
        for pose in (random_pose() for _ in range(count)):
            widths = np.array(list(true.duty_us(pose).values())) + rng.normal(0, noise_us, 32)
            table.writerow(["a.png", *np.clip(widths, true.mapping.lowest, true.mapping.highest), *pose])
    blank = example() | {"opposing": []}
    for servo in blank["servos"].values():
        servo["curves"] = {}
    status, output = run(
        "calibrate", "fit", write_calibration(tmp_path / "blank.yaml", blank), "examples.csv", "fitted.yaml"
    )
    assert status == 0
    assert {"AU8", "AU11", "AU34"} <= set(output.partition("cannot show:")[2].split())
    assert "AU12" not in output.partition("cannot show:")[2]
    fitted = read_calibration(tmp_path / "fitted.yaml")
    errors = [
        np.subtract(*(list(c.duty_us(p).values()) for c in (true, fitted))) for p in (random_pose() for _ in range(200))
    ]
    assert np.sqrt(np.mean(np.square(errors))) < tolerance_us
    assert [s.name for s in fitted.servos if s.is_lid] == [s.name for s in true.servos if s.is_lid]


def test_fit_from_a_handful_of_examples_owns_up_to_what_it_cannot_explain(run, tmp_path):
    rows = [
        "jaw,smile,frown,AU26,AU12,AU4",
        ",,,,,",
        "790,,,0.5,,",
        "960,,,1,,",
        ",680,,,1,",
        "620,,990,,,",
    ]
    (tmp_path / "examples.csv").write_text("\n".join(rows))
    output = run(
        "calibrate", "fit", write_calibration(tmp_path / "h.yaml", small_head()), "examples.csv", "fitted.yaml"
    )[1]
    assert "none explains it  (a poor fit)" in next(line for line in output.splitlines() if line.startswith("frown"))
    assert "curves are kept: neck" in output
    fitted = read_calibration(tmp_path / "fitted.yaml")
    shown = fitted.positions(fitted.channels.pose({"AU26": 0.25, "AU12": 0.75, "head_yaw": 1}))
    assert shown == pytest.approx({"jaw": 705, "smile": 755, "frown": 700, "neck": 950})


def test_doctor(run, head, tmp_path):
    path, boards = head
    port = boards.ports["main"]
    status, output = run("doctor", path, "--port", port)
    assert (status, "it answers for every servo" in output) == (0, True)
    output = run("doctor", path, "--port", port, "--baud", 9600)[1]
    assert "9600 baud cannot carry" in output
    assert "leaves the factory at 9600" in output
    with serial.Serial(port, exclusive=True):
        assert "taken by another program" in run("doctor", path, "--port", port)[1]
    for options, cause in ((["--port", tmp_path / "absent"], "is it plugged in?"), ([], "it has no port")):
        status, output = run("doctor", path, *options)
        assert (status, cause in output) == (1, True)
    assert not boards.log()


def test_doctor_sees_who_has_a_port_though_that_program_closes_other_files(tmp_path, monkeypatch):
    listing = Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda folder: iter([folder / "closed since", *listing(folder)]))
    with (tmp_path / "ttyUSB0").open("w"):
        (user,) = doctor._users_of(tmp_path / "ttyUSB0")
    assert user.endswith(f"(process {os.getpid()})")


def test_doctor_knows_every_extra_and_its_packages():
    project = (Path(__file__).parents[2] / "pyproject.toml").read_text()
    extras = pytest.importorskip("tomllib").loads(project)["project"]["optional-dependencies"]
    for extra in extras.keys() - {"all", "dev"}:
        packages = {re.match(r"[\w-]+", each)[0].removesuffix("-cpu") for each in extras[extra]} - {"hefes_ros"}
        assert set(doctor.EXTRAS[extra].values()) == packages


def test_doctor_says_how_to_get_what_is_missing(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    monkeypatch.setenv("PATH", "")
    status, output = run("doctor")
    assert status == 0
    assert "'piper' extra needs: pip install piper-tts" in output
    assert "for sound: sudo apt install alsa-utils" in output


def test_doctor_lists_a_missing_bus_servo(run, tmp_path):
    path = write_calibration(tmp_path / "head.yaml", small_head("dynamixel"))
    with EmulatedHead(read_calibration(path)) as boards:
        boards.ptys["main"].board.unplugged = {9}
        status, output = run("doctor", path, "--port", boards.ports["main"])
    assert (status, "servo neck: ID 9 does not answer" in output) == (1, True)


def test_a_file_that_is_no_i2c_bus_is_not_written_to(run, tmp_path):
    (tmp_path / "bus").write_text("kept")
    path = write_calibration(tmp_path / "head.yaml", small_head("pca9685", {"port": "bus"}))
    assert "bus cannot be opened" in run("doctor", path)[1]
    assert (tmp_path / "bus").read_text() == "kept"


def test_emulate_serves_any_program(graph):
    emulator = graph.start("emulate", EXAMPLE, "--baud", 9600)
    ports = json.loads(wait_until(lambda: emulator.output.endswith("\n") and emulator.output))["ports"]
    with serial.Serial(ports["head"], 9600, timeout=30) as port:
        port.write(b"#28 P1600\rVER\r")
        assert port.read_until(b"\r").startswith(b"SSC32")
    emulator.wait_for_output('{"positions": {"jaw": 1600.0}}')
    assert emulator.stop() == 0


@pytest.mark.parametrize("count", [11, 12])
def test_check_warns_of_a_full_uno(run, tmp_path, count):
    servos = {f"s{pin}": {"output": pin, "min": 1000, "max": 2000, "neutral": 1500} for pin in range(2, 2 + count)}
    path = write_calibration(tmp_path / "head.yaml", {"boards": {"uno": {"driver": "firmata"}}, "servos": servos})
    assert ("up to 11 servos" in " ".join(run("calibrate", "check", path)[1].split())) == (count == 12)
