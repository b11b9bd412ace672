"""A file of each of our formats, as each version wrote it, must open whole. Never edit these files: add a version."""

import math
import re
import shutil
from pathlib import Path

import pytest

from hefes_ros.avatar.imported.mapping import read_mapping
from hefes_ros.avatar.skin.muscle_rig import read_muscle_rig
from hefes_ros.base.files import config_file
from hefes_ros.behavior.manner import BehavioralSpace
from hefes_ros.experiment.report.reading import read_answers
from hefes_ros.experiment.setup import Setup
from hefes_ros.formats.bone_poses import read_poses
from hefes_ros.formats.frames import Reading
from hefes_ros.formats.mocap.naming import read_settings
from hefes_ros.formats.recordings import read_recording
from hefes_ros.morphing.profile import read_profile
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.synthesis.library import read_expression
from hefes_ros.timeline.reading import read_timeline
from hefes_ros.timeline.sampling import sample
from hefes_ros.timeline.timeline import Stage

HERE = Path(__file__).parent
EXAMPLE = str(config_file("robots/example.yaml"))


def expression(path):
    read = read_expression(path)
    assert (read.action_units["AU12L"], read.affect, read.robot_channels) == (0.6, (0.3, -0.1, 0.5), {"ears": 0.5})


def calibration(path):
    read = read_calibration(path)
    pulses = read.duty_us(read.channels.pose({"AU12": 0.2, "head_yaw": math.radians(37.5)}))
    assert pulses == pytest.approx({"smile": 1500, "frown": 1700, "neck": 1900})


def timeline(path):
    frames = sample(read_timeline(path, Stage({})), 2)
    pose = dict(zip(frames.names, frames.values[3], strict=True))
    assert (pose["AU6L"], pose["AU12R"], pose["AU1L"]) == pytest.approx((1, 0.6, 0.4))


def recording(path):
    read = read_recording(path)
    assert dict(zip(read.names, read.values[1], strict=True)) == pytest.approx({"AU12L": 0.75, "head_yaw": -0.2})


def profile(path):
    read = read_profile(str(path))
    assert (read.default.response, read.emotions["anger"].attack) == ((0.5, 0.1, 0.8, 0.6), 5)


def behavior(path):
    assert BehavioralSpace(path).neutral.blink_rate == 17


def protocol(path):
    assert list(Setup.read(str(path), EXAMPLE).protocol.participants) == ["S01"]


def results(path):
    assert [(each.response, each.correct) for each in read_answers([path])] == [("happiness", True), ("anger", True)]
    Setup.read(str(path.with_name("protocol.yaml")), EXAMPLE).open_study(str(path), True).close()


def head(path):
    read = read_mapping(path)
    assert (read.model.name, read.unit, read.up.tolist(), "AU43L" in read.channels) == ("robot.glb", "cm", [0, 0, 1], 1)


def rigging(path):
    assert read_mapping(path).rigging["points"].entries()["2.10"].text() == "1761"


def muscles(path):
    assert read_muscle_rig(path).gains.sum() == 1.0


def poses(path):
    read = read_poses(path)
    assert list(read.poses["AU26"]) == ["Bip01 MJaw"] and read.skeleton["Bip01 MTongue"].parent == "Bip01 MJaw"


def markers(path):
    read = read_settings(Reading(path.with_name("take.trc")))
    assert (read.places["m07"], read.longest_gap) == ("4.1", 0.25)


@pytest.mark.parametrize("stored", sorted(HERE.glob("version_*/*")), ids=lambda path: str(path.relative_to(HERE)))
def test_it_opens(stored, tmp_path):
    globals()[stored.stem](shutil.copytree(stored.parent, tmp_path / "copy") / stored.name)


def test_the_reference_lists_each_format_at_its_newest_version():
    page = (HERE.parents[1] / "docs/reference.md").read_text()
    listed = set(re.findall(r"\| (\d+) \| \[[^]]+\]\(\.\./test/stored/version_\1/([\w.]+)\)", page))
    newest = {path.name: path.parent.name.removeprefix("version_") for path in sorted(HERE.glob("version_*/*"))}
    assert listed == {(version, name) for name, version in newest.items()}
