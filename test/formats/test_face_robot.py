import shutil
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.boards import Rig
from support.graph import hefes

from hefes_ros.base.errors import FileError
from hefes_ros.formats.face_robot import import_face
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.synthesis.library import Library

# An invented robot in the FACE format: name, MinValue, MaxValue and neutral.
MOTORS = [
    ("Jaw", 1000, 1700, 0.0),
    ("SmileLeft", 1900, 1200, 0.7),
    ("FrownLeft", 1100, 1600, 0.1),
    ("EyeLidsUpper", 1000, 1900, 0.6),
    ("EyeLidsLower", 900, 1500, 0.3),
    ("EyeTurnLeft", 1200, 1800, 0.4),
    ("EyeTurnRight", 1100, 1900, 0.55),
    ("UpperNod", 1000, 2000, 0.8),
    ("Ear", 800, 2200, 0.5),
    ("e_ar", 800, 2200, 1.0),
    ("2nd ear!", 800, 2200, 0.5),
]


def motion(entries):
    motors = "".join(f"<ServoMotor><Channel>{n}</Channel>{entry}</ServoMotor>" for n, entry in enumerate(entries))
    return f"<FACEMotion><ServoMotorsList>{motors}</ServoMotorsList></FACEMotion>"


def write_robot(folder, **expressions):
    (folder / "Expressions").mkdir(parents=True)
    config = [
        f"<SerialSC>7</SerialSC><PortSC>{port}</PortSC><Name>{name}</Name><MinValue>{low}</MinValue>"
        f"<MaxValue>{high}</MaxValue><PulseWidthNormalized>{rest}</PulseWidthNormalized>"
        for port, (name, low, high, rest) in enumerate(MOTORS)
    ]
    (folder / "Config.xml").write_text(motion(config))
    for name, values in expressions.items():
        (folder / "Expressions" / f"{name}.xml").write_text(motion(f"<PulseWidth>{v}</PulseWidth>" for v in values))
    return folder


def blinking(calibration, pose):
    shut = pose.copy()
    shut[[calibration.channels.index["AU43L"], calibration.channels.index["AU43R"]]] = 1
    return calibration.duty_us(shut)


@settings(max_examples=150)
@given(st.lists(st.sampled_from([-1, 0, 1]) | st.floats(0, 1), min_size=len(MOTORS), max_size=len(MOTORS)))
def test_any_expression_comes_back_and_a_blink_shuts_its_lids(values):
    with tempfile.TemporaryDirectory() as folder:
        imported = import_face(write_robot(Path(folder), AU_Any=values))
        calibration = imported.calibration.write(Path(folder, "calibration.yaml"))
    pose = imported.expressions[0].claim(calibration.channels)[0]
    duty = calibration.duty_us(pose)
    for (name, low, high, rest), value in zip(MOTORS, values, strict=True):
        if not (name.startswith("EyeTurn") and value == -1):  # an eye that is left alone follows the other
            assert duty[name] == pytest.approx(int(low + (high - low) * (rest if value == -1 else value)), abs=0.1)
    shut = blinking(calibration, pose)
    assert (shut["EyeLidsUpper"], shut["EyeLidsLower"]) == (1000, 1500)


def test_the_real_robot(samples, tmp_path):
    source = samples / "face-robot"
    assert hefes("import-face", source, tmp_path).returncode == 0
    calibration, library = read_calibration(tmp_path / "calibration.yaml"), Library(tmp_path / "expressions")
    config = list(ElementTree.parse(source / "Config.xml").iter("ServoMotor"))
    assert (len(calibration.servos), len(calibration.boards)) == (29, 3)
    assert all(channel.facial for channel in calibration.channels.channels if channel.region == "robot")
    one_board = calibration.rewired("ssc32", "any")
    by_channel = {servo.output: servo.name for servo in one_board.servos}
    rigs = [Rig(calibration).run(1.0), Rig(one_board).run(1.0)]
    paths = sorted(source.glob("Expressions/*.xml"))
    assert len(paths) >= 4
    for path in paths:
        expected = {}
        for limits, motor in zip(config, ElementTree.parse(path).iter("ServoMotor"), strict=True):
            low, high, value = (
                int(limits.findtext("MinValue")),
                int(limits.findtext("MaxValue")),
                float(motor.findtext("PulseWidth")),
            )
            if limits.findtext("SerialSC"):
                value = float(limits.findtext("PulseWidthNormalized")) if value == -1 else value
                expected[by_channel[int(motor.findtext("Channel"))]] = int(low + (high - low) * value)
        pose, claimed = library.get(path.stem.removeprefix("AU_")).claim(calibration.channels)
        assert calibration.duty_us(pose) == pytest.approx(expected, abs=0.01)
        assert (claimed == calibration.channels.facial).all(), "no gaze, and no neck"
        assert blinking(calibration, pose)["EyeLidsUpper"] == 900
        for rig in rigs:
            rig.pose = dict(zip(calibration.channels.names, pose.tolist(), strict=True))
            assert rig.run(70.0).positions() == expected, "held for longer than the usual time at an extreme"
    happiness = library.get("happy")
    assert min(happiness.action_units["AU12L"], happiness.action_units["AU12R"]) > 0.5
    assert happiness.affect == (0.8, 0.5, 0.4)


def test_importing_again_is_harmless_but_edits_are_kept(tmp_path):
    source = write_robot(tmp_path / "robot", AU_Wide=[1.2] + [-1] * 10)
    first = hefes("import-face", source, tmp_path / "out")
    assert "AU_Wide.xml takes Jaw past a limit" in first.stdout
    assert hefes("import-face", source, tmp_path / "out").returncode == 0
    (tmp_path / "out/expressions/wide.yaml").write_text("edited")
    assert "--overwrite" in hefes("import-face", source, tmp_path / "out").stderr
    assert (tmp_path / "out/expressions/wide.yaml").read_text() == "edited"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (">1700<", ">17000<", "line 1 .*17000 is not a whole number within 500..2500"),
        (">0.7<", ">7<", "neutral position 7"),
        ("<Channel>1<", "<Channel>0<", "channel 0 is given twice"),
        (">Ear<", ">Jaw<", "two motors are named 'Jaw'"),
        ("<SerialSC>7</SerialSC>", "", "no motor has a board"),
    ],
)
def test_a_broken_config(tmp_path, old, new, cause):
    config = write_robot(tmp_path) / "Config.xml"
    config.write_text(config.read_text().replace(old, new))
    with pytest.raises(FileError, match=cause):
        import_face(tmp_path)


def test_a_calibration_among_the_animations_is_left_out(tmp_path):
    (write_robot(tmp_path) / "Animations").mkdir()
    shutil.copy(tmp_path / "Config.xml", tmp_path / "Animations/ConfigOut.xml")
    assert import_face(tmp_path).warnings == ["ConfigOut.xml is not an animation, and was left out"]


def test_a_wrong_folder_and_two_files_of_one_name(tmp_path):
    with pytest.raises(FileError, match=r"must hold one Config\.xml"):
        import_face(tmp_path)
    folder = write_robot(tmp_path, AU_Happiness=[0.5] * 11) / "Expressions"
    shutil.copy(folder / "AU_Happiness.xml", folder / "happy.xml")
    with pytest.raises(FileError, match="rename one"):
        import_face(tmp_path)
