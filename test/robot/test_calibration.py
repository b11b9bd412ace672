import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.robot import EXAMPLE, calibration_of, example, small_head

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.robot.advice import advice, unshown_channels
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.calibration_text import draft_of
from hefes_ros.robot.goals import EXTREME
from hefes_ros.robot.joint_angles import JointAngles
from hefes_ros.synthesis.library import Library

HEAD = read_calibration(EXAMPLE)
shares = st.lists(
    st.sampled_from([0.0, 0.0, 1.0, -0.5, 2.0]) | st.floats(0, 1),
    min_size=len(HEAD.channels),
    max_size=len(HEAD.channels),
)


def pose_of(values):
    channels = HEAD.channels
    return channels.lowest + np.array(values) * (channels.highest - channels.lowest)


def at(calibration, **values):
    return calibration.positions(calibration.channels.pose(values))


def plain_positions(calibration, pose):
    """The manual's formula, one servo at a time."""
    values = dict(zip(calibration.channels.names, calibration.channels.clamp(pose), strict=True))
    positions = {}
    for servo in calibration.servos:
        closure = closing = others = 0.0
        for curve in servo.curves:
            value = (max if servo.sides == "max" else np.mean)([values[name] for name in curve.channels])
            offset = np.interp(value, curve.values, curve.offsets)
            if curve.channels[0].startswith("AU43"):
                closure, closing = value, offset
            else:
                others += offset
        positions[servo.name] = np.clip(servo.neutral + closing + (1 - closure) * others, servo.lowest, servo.highest)
    for pair in calibration.opposing:
        servos = [calibration.servo(pair.first), calibration.servo(pair.second)]
        if (total := sum(servo.effort(positions[servo.name]) for servo in servos)) > pair.limit:
            for servo in servos:
                positions[servo.name] = servo.neutral + (positions[servo.name] - servo.neutral) * pair.limit / total
    return positions


@given(shares)
def test_positions_follow_the_formula(values):
    assert HEAD.duty_us(pose_of(values)) == pytest.approx(plain_positions(HEAD, pose_of(values)), abs=1e-6)


@given(shares)
def test_a_blink_shuts_the_example_over_anything(values):
    pose = pose_of(values)
    pose[[HEAD.channels.index["AU43L"], HEAD.channels.index["AU43R"]]] = 1
    duty = HEAD.duty_us(pose)
    assert [duty[f"lid_{lid}_{side}"] for lid in ("upper", "lower") for side in ("left", "right")] == [
        1120,
        1880,
        1660,
        1340,
    ]


def test_the_example_is_a_full_board_with_no_port_and_holds_every_expression():
    assert sorted(servo.output for servo in HEAD.servos) == list(range(32))
    with pytest.raises(HefesError, match="has no port"):
        HEAD.require_ports()
    for expression in Library().expressions.values():
        duty = HEAD.duty_us(expression.claim(HEAD.channels)[0])
        assert max(HEAD.servo(name).effort(width) for name, width in duty.items()) < EXTREME
    assert [note for note in advice(HEAD, 40) if note] == []


def test_reading_needs_neither_scipy_nor_pyserial():
    program = f"""
import sys
from hefes_ros.robot.calibration_file import read_calibration
read_calibration({str(EXAMPLE)!r})
print([name for name in ("scipy", "serial", "rclpy") if name in sys.modules])"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("curves", "values", "expected"),
    [
        ({"AU26": "max"}, {"AU26": 0.5}, 900),
        ({"au 26": "50% MIN"}, {"AU26": 1}, 700),
        ({"AU26": {0.5: 20, 0.75: 100}}, {"AU26": 0.625}, 860),
        ({"AU26": {0.5: 20, 0.75: 100}}, {"AU26": 1}, 900),
        ({"AU12": 100}, {"AU12L": 1}, 850),
        ({"head_yaw": 100}, {"head_yaw": -0.5}, 750),
        ({"head_yaw": "min"}, {"head_yaw": -0.6}, 900),
        ({"head_yaw": {"-90 deg": "min", "45°": "max"}}, {"head_yaw": -np.pi / 4}, 700),
        ({"AU52": 120}, {"head_yaw": -0.6}, 860),
        ({"AU52": 120}, {"head_yaw": 0.6}, 800),
    ],
)
def test_ways_to_write_a_curve(curves, values, expected):
    calibration = calibration_of(small_head(jaw={"neutral": 800, "curves": curves}))
    assert at(calibration, **values)["jaw"] == pytest.approx(expected, abs=0.001)


def test_swapping_min_and_max_reverses_a_servo():
    calibration = calibration_of(small_head(jaw={"min": 1000, "max": 600, "neutral": 800, "curves": {"AU26": "max"}}))
    assert at(calibration, AU26=1)["jaw"] == 600


def test_sides_and_a_servo_that_only_dips_with_a_blink():
    jaw = {"neutral": 800, "sides": "max", "lid": False, "curves": {"AU12": 100, "AU43": -10}}
    assert at(calibration_of(small_head(jaw=jaw)), AU12R=1, AU43=1)["jaw"] == 890


def test_own_channels():
    channels = {"ear": {"range": [-1, 1], "facial": False}, "blush": None}
    calibration = calibration_of(small_head(jaw={"neutral": 800, "curves": {"ear": 150}}, channels=channels))
    assert calibration.channels.facial[-2:].tolist() == [False, True]
    assert at(calibration, ear=-7)["jaw"] == 650
    assert "blush" in unshown_channels(calibration)


def test_duty_leaves_out_servos_that_take_no_pulses():
    content = small_head()
    content["boards"]["bus"] = {"driver": "dynamixel"}
    for name, servo in content["servos"].items():
        servo["board"] = "bus" if name == "smile" else "main"
    calibration = calibration_of(content)
    rest = np.zeros(len(calibration.channels))
    assert calibration.duty_us(rest) == {"jaw": 620, "frown": 700, "neck": 800}
    assert calibration.positions(rest)["smile"] == 980
    with pytest.raises(FileError, match="give each its own `defaults`"):
        calibration_of(content | {"defaults": {"speed": 3000}})
    with pytest.raises(HefesError, match="one port cannot serve"):
        calibration.rewired(port="a")
    with pytest.raises(HefesError, match="calibrated in counts"):
        calibration.rewired("ssc32", "a")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (small_head(jaw={"min": 5000}), r"line \d+ \(servos.jaw\): the limit 5000 is outside 500..2500"),
        (small_head(jaw={"neutral": 1500}), "neutral 1500 is outside its limits"),
        (small_head(jaw={"output": 3}), r"servos.smile\): output 3 of its board is already used by 'jaw'"),
        (small_head(jaw={"output": 32}), "output 32 is outside 0..31"),
        (small_head(jaw={"max": 600, "neutral": 600}), "no room to move"),
        (small_head(jaw={"speed": 0}), "write `unlimited`"),
        (small_head(jaw={"speed": float("nan")}), "not a number"),
        (small_head(jaw={"dead_band": 300}), "over half of its travel"),
        (small_head(jaw={"sped": 100}), "did you mean 'speed'"),
        (small_head(jaw={"board": "mian"}), "did you mean 'main'"),
        (small_head(jaw={"curves": {"AU99": 1}}), "unknown channel"),
        (small_head(jaw={"curves": {"AU26": 950}}), "looks like a pulse width.*330"),
        (small_head(jaw={"curves": {"AU26": {0: 5, 1: 9}}}), "offset at 0 must be 0"),
        (small_head(jaw={"curves": {"AU26": {50: 9}}}), "outside the channel's range"),
        (small_head(jaw={"curves": {"head_yaw": {30: 9}}}), "write degrees as"),
        (small_head(jaw={"curves": {"AU43": 9, "AU45": 9}}), "given twice"),
        (small_head(jaw={"curves": {"AU43L": 9, "AU43R": 9}}), "one curve of lid closure"),
        (small_head("firmata", jaw={"min": 520}), "outside 544..2500"),
        (small_head("pca9685", {"address": 41}), "written with the 0x"),
        (small_head("ssc32", {"crc": True}), "no such setting"),
        (small_head("ssc33"), "did you mean 'ssc32'"),
        (small_head(opposing=[{"servos": ["smile", "frwn"]}]), "did you mean 'frown'"),
        (small_head(channels={"ear_left": None, "EarLeft": None}), "is taken"),
        (small_head() | {"servos": {}}, "no servos"),
        (small_head() | {"version": 2, "future": 1}, "needs a newer hefes_ros"),
    ],
)
def test_an_absurd_calibration_is_refused(content, cause):
    with pytest.raises(FileError, match=cause):
        calibration_of(content)


@pytest.mark.parametrize(
    ("first", "second", "lines"),
    [
        ({"driver": "maestro", "device": 12}, {"driver": "maestro", "device": 13}, 1),
        ({"driver": "pca9685"}, {"driver": "pca9685", "address": "0x41"}, 2),
        ({"driver": "maestro", "device": 12}, {"driver": "maestro"}, None),
        ({"driver": "maestro", "device": 12}, {"driver": "maestro", "device": 12}, None),
        ({"driver": "pca9685"}, {"driver": "pca9685"}, None),
        ({"driver": "pca9685"}, {"driver": "ssc32"}, None),
    ],
)
def test_which_boards_may_share_a_port(first, second, lines):
    content = small_head() | {"boards": {"a": first | {"port": "p"}, "b": second | {"port": "p"}}}
    for servo, board in zip(content["servos"].values(), "abab", strict=True):
        servo["board"] = board
    if lines:
        assert len(calibration_of(content).rewired(port="q").lines) == lines
    else:
        with pytest.raises(FileError, match="share 'p'"):
            calibration_of(content)


def test_a_driver_puts_every_servo_on_one_board_and_never_guesses_outputs():
    content = small_head() | {"boards": {name: {"driver": "maestro"} for name in "ab"}}
    for servo, board, output in zip(content["servos"].values(), "aabb", (0, 1, 0, 1), strict=True):
        servo.update(board=board, output=output)
    with pytest.raises(HefesError, match="single_board_output"):
        calibration_of(content).rewired("ssc32", "p")
    for number, servo in enumerate(content["servos"].values()):
        servo["single_board_output"] = 28 + number
    rewired = calibration_of(content).rewired("ssc32", "p", 9600)
    assert [(s.board.port, s.board.baud, s.output) for s in rewired.servos] == [("p", 9600, n) for n in range(28, 32)]
    with pytest.raises(HefesError, match=r"outside 0\.\.23"):
        calibration_of(content).rewired("maestro", "p")


def test_a_calibration_survives_being_written(tmp_path):
    content = example() | {"channels": {"ear": {"range": [-1, 1], "facial": False}}, "joint_names": {"head_yaw": "pan"}}
    content["servos"]["no: yes #"] = content["servos"].pop("jaw") | {"release_after": 2, "speed": "unlimited"}
    original = calibration_of(content)
    written = draft_of(original).write(tmp_path / "again.yaml")
    assert (written.servos, written.opposing) == (original.servos, original.opposing)
    assert (written.channels.channels, written.joint_names) == (original.channels.channels, original.joint_names)


def test_joint_angles_invert_the_curves_of_a_coupled_neck_too():
    content = example() | {"joint_names": {"head_yaw": "pan"}}
    content["servos"]["neck_nod"]["curves"] = {"head_pitch": 400, "head_roll": 300}
    content["servos"]["neck_tilt"]["curves"] = {"head_pitch": -400, "head_roll": 300}
    content["servos"]["neck_turn"]["curves"] = {"head_yaw": {-1: 300, 0.5: -600}}
    calibration = calibration_of(content)
    angles = {"head_yaw": -0.4, "head_pitch": 0.3, "head_roll": -0.2, "eye_yaw": 0.25, "eye_pitch": -0.1}
    joints = JointAngles(calibration)
    found = dict(zip(joints.names, joints.angles(np.array(list(at(calibration, **angles).values()))), strict=True))
    angles["pan"] = angles.pop("head_yaw")
    assert found == pytest.approx(angles)
