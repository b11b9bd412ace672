"""What the node does with its boards and its inputs."""

import os
import re
import signal
import threading
import time
import tty
from contextlib import suppress

import pytest
import serial
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from support.graph import hefes, wait_until
from support.robot import EXAMPLE, small_head, write_calibration
from support.servo_bench import NEUTRAL, largest_step
from trajectory_msgs.msg import JointTrajectory

from hefes_ros.msg import Jog, MotionRequest, ServoDuty
from hefes_ros.ros import qos


def test_it_never_guesses_a_calibration_or_a_port():
    for options, cause in (
        ([], "needs the parameter `calibration`"),
        (["-p", f"calibration:={EXAMPLE}"], "has no port"),
    ):
        result = hefes("node", "servo_display", "--ros-args", *options)
        assert result.returncode == 1
        assert cause in result.stderr
        assert "Traceback" not in result.stderr


def test_a_mixed_head_follows_reports_and_parks_under_a_paused_simulated_clock(bench):
    content = small_head()
    drivers = {"jaw": "maestro", "smile": "dynamixel", "frown": "feetech_sts", "neck": "firmata"}
    content["boards"] = {name: {"driver": driver} for name, driver in drivers.items()}
    for name, servo in content["servos"].items():
        servo["board"] = name
    boards = bench.plug_in(content)
    duties = bench.graph.record(ServoDuty, "servo_duty", qos.STREAM_IN)
    joints = bench.graph.record(JointState, "joint_states", qos.STREAM_IN)
    node = bench.start(use_sim_time=True)
    bench.pose = {"AU26": 1, "AU12": 1, "head_yaw": 0.4}
    bench.wait_for(jaw=960, smile=680, frown=700, neck=860)
    wait_until(
        lambda: duties and dict(zip(duties[-1].names, duties[-1].duty_us, strict=True)) == {"jaw": 960, "neck": 860}
    )
    wait_until(lambda: joints and joints[-1].position[0] == pytest.approx(0.4))
    assert joints[-1].name == ["head_yaw"]

    with boards.ptys["smile"].lock:
        boards.ptys["smile"].board.trip(3, 0x04, time.monotonic())
    assert bench.wait_for_status("servo smile", "overheating").level == b"\x02"
    assert bench.trigger("reboot_servos").message == "rebooting smile"
    bench.wait_for(smile=680)

    bench.graph.publisher(Jog, "jog", 10).publish(Jog(names=["frown"], positions=[9999.0], hold=60.0))
    bench.wait_for(frown=1000)
    bench.pose = None
    bench.wait_for(jaw=620, smile=980, neck=800)
    assert node.stop(signal.SIGINT) == 0
    assert boards.positions() == NEUTRAL
    assert "Traceback" not in node.output


def test_emulate_leaves_the_files_ports_alone(bench):
    content = small_head()
    content["boards"]["chip"] = {"driver": "pca9685", "port": str(bench.graph.folder / "no-bus")}
    for name, servo in content["servos"].items():
        servo["board"] = "chip" if name == "jaw" else "main"
    boards = bench.plug_in(content)
    duties = bench.graph.record(ServoDuty, "servo_duty", qos.STREAM_IN)
    bench.start(emulate=True)
    bench.pose = {"AU26": 1, "AU12": 1}
    wait_until(lambda: duties and list(duties[-1].duty_us) == pytest.approx([960, 680, 700, 800], abs=2.5))
    bench.wait_for_status("board chip", "connected")
    assert not boards.ptys["main"].received


def test_a_board_that_never_answers_is_driven_and_a_crash_causes_no_snap(bench):
    wire, port = os.openpty()
    tty.setraw(port)
    received = bytearray()

    def listen():
        with suppress(OSError):  # once nobody has the port open
            while True:
                received.extend(os.read(wire, 4096))
        os.close(wire)

    def jaw():
        return [int(width) for width in re.findall(rb"#28P(\d+)[#\r]", bytes(received))]

    threading.Thread(target=listen, daemon=True).start()
    bench.cleanup.callback(os.close, port)
    options = {"calibration": EXAMPLE, "driver": "ssc32", "port": os.ttyname(port), "baud": 38400}
    duties = bench.graph.record(ServoDuty, "servo_duty", qos.STREAM_IN)
    node = bench.start(**options)
    bench.pose = {"AU27": 1}
    wait_until(lambda: jaw()[-1:] == [1880] and duties and duties[-1].duty_us[28] == 1880)
    node.wait_for_output("pulses are sent unconfirmed")
    assert "38400 baud cannot carry 50 frames a second" in node.output
    node.kill_group()
    bench.pose, before = None, len(jaw())
    bench.start(**options)
    wait_until(lambda: jaw()[-1] == 1220)
    assert jaw()[before] == 1880
    assert len(jaw()[before:]) > 6


def test_port_faults_are_named_and_mend_themselves(bench):
    content = small_head() | {"boards": {"main": {"driver": "ssc32"}, "other": {"driver": "maestro"}}}
    for name, servo in content["servos"].items():
        servo["board"] = "other" if name == "smile" else "main"
    pty = bench.plug_in(content).ptys["main"]
    pty.unplug()
    node = bench.start()
    bench.wait_for_status("board main", "is it plugged in?")
    node.popen.send_signal(signal.SIGSTOP)
    pty.plug()
    with serial.Serial(str(pty.port), exclusive=True):
        node.popen.send_signal(signal.SIGCONT)
        bench.wait_for_status("board main", "taken by another program")
    bench.wait_for(**NEUTRAL)
    bench.wait_for_status("board main", "connected")

    def power_cycle():
        pty.unplug()
        pty.reset()

    faults = (
        (power_cycle, pty.plug, "plugged"),
        (lambda: setattr(pty, "is_stalled", True), lambda: setattr(pty, "is_stalled", False), "no answer"),
        (lambda: setattr(pty, "is_mute", True), lambda: setattr(pty, "is_mute", False), "no answer"),
    )
    for number, (begin, end, text) in enumerate(faults):
        level = 1 - number % 2
        begin()
        assert bench.wait_for_status("board main", text).level == b"\x02"
        since, held = time.monotonic(), bench.track("jaw")[-1]
        bench.pose = {"AU26": level, "AU12": level}
        bench.wait_for(smile=980 - 300 * level)
        assert not bench.track("jaw", since)
        end()
        bench.wait_for(jaw=620 + 340 * level)
        assert largest_step([held, *bench.track("jaw", since)]) < 50
    bench.boards.ptys["other"].is_garbling = True
    bench.wait_for_status("board other", "garbled")
    bench.boards.ptys["other"].is_garbling, bench.pose = False, {}
    bench.wait_for(smile=980)
    assert node.stop() == 0
    assert not pty.board.complaints


def test_when_animation_is_killed_the_face_eases_to_neutral(bench):
    bench.plug_in(small_head())
    bench.start()
    animation = bench.graph.start_node("animation")
    requests = bench.graph.publisher(MotionRequest, "request", qos.COMMANDS)
    wait_until(lambda: requests.publish(MotionRequest(expression="26", attack=0.0)) or bench.track("jaw")[-1:] == [960])
    animation.kill_group()
    since = time.monotonic()
    bench.wait_for(jaw=620)
    assert largest_step(bench.track("jaw", since)) < 50
    bench.wait_for_status("safety", "action units have stopped")


def test_joints_start_from_their_measured_angles(bench):
    def joint(board, channel, **more):
        return {"board": board, "min": -0.5, "max": 0.5, "neutral": 0, "curves": {channel: 1}, **more}

    boards = {
        "neck": {"driver": "forward_position", "topic": "neck/commands", "feedback": "measured"},
        "eyes": {"driver": "joint_trajectory", "topic": "eyes/joint_trajectory", "feedback": "none"},
        "model": {"driver": "joint_states"},
    }
    servos = {
        "nod": joint("neck", "head_pitch", output=1),
        "pan": joint("neck", "head_yaw", output=0),
        "eye": joint("eyes", "eye_yaw"),
        "jaw": joint("model", "AU26"),
    }
    write_calibration(bench.path, {"boards": boards, "servos": servos})
    graph, angles = bench.graph, {"nod": 0.1, "other": 3.0, "pan": -0.4}
    node = bench.start()
    bench.wait_for_status("board neck", "nothing listens on neck/commands")
    commands = graph.record(Float64MultiArray, "neck/commands", 1000)
    trajectories = graph.record(JointTrajectory, "eyes/joint_trajectory", 1000)
    states = graph.record(JointState, "joint_states", qos.STREAM_IN)
    bench.pose = {"head_yaw": 1.0, "eye_yaw": 0.25, "AU26": 0.125}
    bench.wait_for_status("board neck", "measured must carry all of its joints")
    assert not commands

    def play_the_controller():
        angles.update(zip(("pan", "nod"), commands[-1].data if commands else (), strict=False))
        measured.publish(JointState(name=list(angles), position=list(angles.values())))

    measured = graph.node.create_publisher(JointState, "measured", 10)
    graph.node.create_timer(0.02, play_the_controller)
    wait_until(lambda: commands and list(commands[-1].data) == [0.5, 0.0])
    assert list(commands[0].data) == pytest.approx([-0.4, 0.1], abs=0.15)
    assert len(commands) > 7
    expected = {"pan": 0.5, "nod": 0.0, "eye": 0.25, "jaw": 0.125}
    wait_until(lambda: states and dict(zip(states[-1].name, states[-1].position, strict=True)) == expected)
    last = wait_until(lambda: trajectories[-1].points[0].positions[0] == 0.25 and trajectories[-1])
    assert (last.joint_names, last.points[0].time_from_start.nanosec) == (["eye"], 20_000_000)
    assert node.stop() == 0
    wait_until(lambda: list(commands[-1].data) == [0.0, 0.0])
