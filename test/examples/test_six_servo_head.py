"""examples/six_servo_head, down to the emulated board's pulses. CI also runs this as colcon installs it."""

import contextlib
import math
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from rcl_interfaces.srv import GetParameters
from std_msgs.msg import Float32
from support.graph import HEFES, PATIENCE_S, hefes, wait_until

from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.emulators.head import EmulatedHead

SOURCE = Path(__file__).parents[2] / "examples/six_servo_head"
if prefix := os.environ.get("HEFES_EXAMPLE_PREFIX"):
    CONFIG, GREETER = Path(prefix, "share/six_servo_head/config"), [Path(prefix, "lib/six_servo_head/greeter")]
else:
    CONFIG, GREETER = SOURCE / "config", [sys.executable, SOURCE / "scripts/greeter.py"]

NEUTRAL = {"lip_corner_left": 1450, "lip_corner_right": 1550, "head_pan": 1500}
GREETING = {  # happiness has AU12 at 0.95 and AU26 at 0.14
    "lip_corner_left": 1450 + 0.95 * 350,
    "lip_corner_right": 1550 - 0.95 * 350,
    "jaw": 1320 + 0.14 * 430,
    "head_pan": 1500 + 800 * 0.5 / math.radians(75),
}


def by_hand(namespace, port):
    """What the launch file starts, for a ROS without `launch`."""
    parameters = ["--params-file", CONFIG / "params.yaml"]
    head = ["--calibration", CONFIG / "head.yaml", "--port", port]
    return [
        [*HEFES, "up", "robot", "--namespace", namespace, *head, *parameters],
        [*GREETER, "--ros-args", "-r", f"__ns:={namespace}", *parameters],
    ]


def launched(namespace, port):
    if not (prefix and shutil.which("ros2")):
        pytest.skip("it needs `ros2 launch`, and HEFES_EXAMPLE_PREFIX naming the installed example")
    arguments = ["pipeline:=robot", f"port:={port}", f"namespace:={namespace}"]
    return [["ros2", "launch", "six_servo_head", "head.launch.py", *arguments]]


@contextlib.contextmanager
def running(command):
    with subprocess.Popen(command, start_new_session=True) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("commands", [by_hand, launched])
def test_a_visitor_is_greeted_and_ctrl_c_lets_the_servos_go(graph, commands, capfd):
    with EmulatedHead(read_calibration(CONFIG / "head.yaml")) as head, contextlib.ExitStack() as stack:

        def shows(pulses):
            positions = head.positions()
            return all(abs(positions.get(servo, 0) - pulse) <= 1 for servo, pulse in pulses.items())

        processes = [stack.enter_context(running(each)) for each in commands(graph.namespace, head.ports["head"])]
        wait_until(lambda: shows(NEUTRAL), "the first pulses")
        asked = GetParameters.Request(names=["hold"])
        assert graph.call(GetParameters, "greeter/get_parameters", asked).values[0].double_value == 3.0
        visitors = graph.publisher(Float32, "visitor", 1)
        wait_until(lambda: visitors.publish(Float32(data=0.5)) or shows(GREETING), "the greeting")
        wait_until(lambda: shows(NEUTRAL), "the greeting to end")
        for process in processes:
            process.send_signal(signal.SIGINT)
        assert [process.wait(PATIENCE_S) for process in processes] == [0] * len(processes)
        wait_until(lambda: not head.positions(), "the servos to go limp")
    assert "Traceback" not in "".join(capfd.readouterr())


def test_the_calibration_is_the_one_that_its_spreadsheet_starts(tmp_path):
    assert hefes("calibrate", "new", tmp_path / "new.yaml", "--from", CONFIG / "servos.csv").returncode == 0
    started, shipped = (
        [(servo.name, servo.output, servo.lowest, servo.neutral, servo.highest, servo.speed) for servo in head.servos]
        for head in map(read_calibration, (tmp_path / "new.yaml", CONFIG / "head.yaml"))
    )
    assert started == shipped
