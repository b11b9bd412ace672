"""The real FACE android's files, imported and requested over DDS, at the emulated board and on the avatar."""

from xml.etree import ElementTree

import numpy as np
import pytest
from sensor_msgs.msg import Image
from support.avatar import eyes_shut, frame_of, smiles
from support.graph import hefes, wait_until

from hefes_ros import msg
from hefes_ros.formats.recordings import read_recording
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.emulators.pty import PtyBoard
from hefes_ros.robot.emulators.ssc32 import EmulatedSsc32
from hefes_ros.ros import qos

UPPER_LIDS, LOWER_LIDS = 22, 21


@pytest.fixture
def imported(samples, tmp_path):
    assert hefes("import-face", samples / "face-robot", tmp_path / "face").returncode == 0
    return tmp_path / "face"


def original_pulses(samples, expression):
    """As the robot's own controller computes them, by its channel numbers."""
    config = ElementTree.parse(samples / "face-robot/Config.xml").iter("ServoMotor")
    motion = ElementTree.parse(samples / f"face-robot/Expressions/AU_{expression}.xml").iter("ServoMotor")
    pulses = {}
    for motor, entry in zip(config, motion, strict=True):
        lowest, highest, value = (
            int(motor.findtext("MinValue")),
            int(motor.findtext("MaxValue")),
            float(entry.findtext("PulseWidth")),
        )
        if motor.findtext("SerialSC"):
            value = float(motor.findtext("PulseWidthNormalized")) if value == -1 else value
            pulses[int(motor.findtext("Channel"))] = int(lowest + (highest - lowest) * value)
    return pulses


def test_its_expressions_and_a_blink_reach_the_board_and_the_avatar(samples, imported, graph, tmp_path):
    wire = PtyBoard(EmulatedSsc32(), 115200, tmp_path / "port")
    options = {
        "namespace": graph.namespace,
        "calibration": imported / "calibration.yaml",
        "library": imported / "expressions",
    }
    options |= {"driver": "ssc32", "port": wire.port, "set": "behavior.enabled=false"}
    graph.start("up", "robot", *(f"--{name}={value}" for name, value in options.items()))
    graph.start_node("avatar_display", window=False)
    images = graph.record(Image, "avatar/image", qos.STREAM_OUT)
    requests = graph.publisher(msg.MotionRequest, "request", qos.COMMANDS)
    wait_until(lambda: images, "the avatar", timeout_s=200)  # its head may have to be built first

    def board_reaches(pulses):
        with wire.lock:
            return all(abs(wire.board.outputs.get(output, 0) - pulse) <= 1 for output, pulse in pulses.items())

    def show(expression, blink_priority, pulses, looks_right):
        requests.publish(msg.MotionRequest(source="emotion", expression=expression))
        blink = msg.MotionRequest(source="blink", expression="AU45", priority=blink_priority, attack=0.1)
        blink.mode = blink.OVERRIDE if blink_priority else blink.CANCEL
        requests.publish(blink)
        wait_until(lambda: board_reaches(pulses), f"the pulses of {expression}")
        wait_until(lambda: looks_right(frame_of(images[-1])), f"{expression} on the avatar")
        del images[:-1]

    try:
        shut, blink = {UPPER_LIDS: 900, LOWER_LIDS: 1800}, msg.MotionRequest.BLINK
        happy, surprised = original_pulses(samples, "Happiness"), original_pulses(samples, "Surprise")
        show("happiness", blink, happy | shut, lambda frame: smiles(frame) and eyes_shut(frame))
        show("happiness", 0, happy, lambda frame: smiles(frame) and not eyes_shut(frame))
        # The blink shuts the wide eyes, unless surprise has the higher priority.
        show("surprise", blink, surprised | shut, lambda frame: eyes_shut(frame) and not smiles(frame))
        show("surprise", 100, surprised, lambda frame: not eyes_shut(frame))
        assert not wire.board.complaints
    finally:
        wire.unplug()


@pytest.mark.parametrize(
    ("animation", "servo", "course"),
    [
        # From the animation's own limits, then kept within the calibration's: the lower lids ask for 1952.
        ("blinking", "EyeLidsLower", {0.1: 1800, 0.2: 900 + 1300 * 0.309}),
        ("blinking", "EyeLidsUpper", {0.1: 900, 0.2: 900 + 700 * 0.601}),
        ("yes", "UpperNod", {0.5: 850 + 1400 * 0.502, 1: 850 + 1400 * 0.8, 1.5: 850 + 1400 * 0.502, 2: 1970}),
    ],
)
def test_its_animations_give_the_original_pulses(imported, tmp_path, animation, servo, course):
    calibration = read_calibration(imported / "calibration.yaml")
    options = ("--calibration", imported / "calibration.yaml")
    assert hefes("convert", imported / f"timelines/{animation}.yaml", tmp_path / "out.csv", *options).returncode == 0
    take = read_recording(tmp_path / "out.csv", channels=calibration.channels)
    for time, pulse in course.items():
        values = dict(zip(take.names, take.values[np.argmin(abs(take.times - time))], strict=True))
        assert calibration.duty_us(calibration.channels.pose(values))[servo] == pytest.approx(pulse, abs=1.5)
