"""behavior, player and the joystick as real processes, with animation."""

import math
import signal

import numpy as np
import pytest
from geometry_msgs.msg import Point, PointStamped, TransformStamped
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from scipy.optimize import minimize_scalar
from sensor_msgs.msg import Joy
from std_msgs.msg import Header, String
from support.frames import Frames
from support.graph import hefes, wait_until

from hefes_ros import msg
from hefes_ros.client import Face
from hefes_ros.formats.recordings import read_recording
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import from_stamp
from hefes_ros.synthesis.library import Library

STILL = {"blinks": False, "saccades": False, "micro_movements": False, "head_motion": False}
HAPPINESS = Library("/nonexistent").get("happiness")
TIMELINE = """\
tracks:
  face: [{at: 0.3, expression: happiness, attack: 0.8, hold: 0.4, release: 0.8}]
  jaw: [{at: 0.3, curves: {AU27: {0: 0, 0.7: 0.9, 1.2: 0.3, 2: 0}}}]
"""
RAMP = "time,AU26\n0,0\n1000,1\n"


def repeat_until(publisher, message, condition, what):
    wait_until(lambda: publisher.publish(message) or condition(), what)


def test_the_face_blinks_looks_nods_and_can_be_switched_off(graph):
    frames, events = Frames(graph), graph.record(msg.MotionEvent, "events", qos.COMMANDS)
    graph.start_node("animation")
    graph.start_node("behavior", seed=3, **STILL | {"blinks": True, "blink_rate_scale": 4.0, "look_timeout": 0.5})
    wait_until(lambda: any(frame.values[frame.names.index("AU43L")] == 1 for frame in frames.messages), "a blink")

    look_at = graph.publisher(PointStamped, "look_at", 10)
    target = PointStamped(point=Point(x=1.0, y=1.0))
    repeat_until(look_at, target, lambda: abs(frames.latest["head_yaw"] - 0.8 * math.pi / 4) < 0.01, "the head's turn")
    frames.wait_for(head_yaw=0, eye_yaw=0)
    foreign = PointStamped(header=Header(frame_id="camera"), point=Point(x=1.0, y=1.0))
    repeat_until(look_at, foreign, lambda: any("'camera'" in event.detail for event in events), "the refusal")
    assert frames.latest["eye_yaw"] == pytest.approx(0, abs=1e-3)

    graph.publisher(String, "gesture", qos.COMMANDS).publish(String(data="nod"))
    wait_until(lambda: any(frame.values[frame.names.index("head_pitch")] > 0.1 for frame in frames.messages), "a nod")
    off = SetParameters.Request(parameters=[Parameter("enabled", value=False).to_parameter_msg()])
    assert graph.call(SetParameters, "behavior/set_parameters", off).results[0].successful
    count = len(frames.messages)
    wait_until(lambda: len(frames.messages) > count + 250)
    assert not any(any(frame.values) for frame in frames.messages[count + 150 :])


def test_a_joystick_steers_the_mood_through_a_profile_and_lets_go(graph):
    frames, standings = Frames(graph), graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
    graph.start_node("animation", "morphing", profile="cheerful")
    joy, smile = graph.publisher(Joy, "joy", 10), HAPPINESS.action_units["AU12L"]
    pushed = Joy(axes=[-HAPPINESS.affect.valence, HAPPINESS.affect.arousal])
    repeat_until(joy, pushed, lambda: abs(frames.latest.get("AU12L", 0) - smile) < 0.001, "the smile")
    assert list(standings[-1].affect) == pytest.approx(HAPPINESS.affect[:2])
    frames.wait_for(AU12L=0)  # the joystick has gone silent
    with Face(graph.namespace, timeout=40) as face:
        face.feel(*HAPPINESS.affect)
        frames.wait_for(AU12L=smile)


@pytest.fixture
def player(graph):
    graph.start_node("animation")
    graph.start_node("player", player="")
    return lambda *words: ["play", *words, "--namespace", graph.namespace, "--timeout", 40]


def test_live_play_has_the_values_of_convert_and_a_take_of_it_plays_the_same(graph, player, tmp_path):
    (tmp_path / "story.yaml").write_text(TIMELINE)
    frames, requests = Frames(graph), graph.record(msg.MotionRequest, "request", qos.COMMANDS)
    recorder = graph.start("record", tmp_path / "take.yaml", "--namespace", graph.namespace, "--timeout", 40)
    recorder.wait_for_output("Recording")
    assert hefes(*player(tmp_path / "story.yaml")).returncode == 0
    frames.wait_for(AU12L=0, AU27=0)
    assert recorder.stop(signal.SIGINT) == 0

    def converted(name):
        assert hefes("convert", tmp_path / f"{name}.yaml", tmp_path / f"{name}.csv", "--rate", 500).returncode == 0
        take = read_recording(tmp_path / f"{name}.csv")
        return take.times, take.values[:, [take.names.index("AU12L"), take.names.index("AU27")]]

    def worst_difference(times, values, shift):
        return max(np.abs(np.interp(stamps - shift, times, values[:, i]) - live[:, i]).max() for i in range(2))

    began_ns = from_stamp(requests[0].start) - 300_000_000
    stamps = np.array([(from_stamp(frame.header.stamp) - began_ns) / 1e9 for frame in frames.messages])
    live = np.array(
        [[frame.values[frame.names.index(name)] for name in ("AU12L", "AU27")] for frame in frames.messages]
    )
    assert live.max(axis=0).min() > 0.85
    assert worst_difference(*converted("story"), 0) < 1e-3
    times, values = converted("take")
    guess = stamps[live[:, 1].argmax()] - times[values[:, 1].argmax()]
    assert (
        minimize_scalar(
            lambda s: worst_difference(times, values, s), bounds=(guess - 0.1, guess + 0.1), method="bounded"
        ).fun
        < 0.02
    )


def test_pause_seek_resume_and_cancel(graph, player, tmp_path):
    (tmp_path / "ramp.csv").write_text(RAMP)
    frames = Frames(graph)
    assert "nothing is playing" in hefes(*player("--pause")).stderr
    assert "missing.csv: cannot be read" in hefes(*player(tmp_path / "missing.csv")).stderr
    playing = graph.start(*player(tmp_path / "ramp.csv", "--seek", 200, "--loop"))
    frames.wait_for(AU26=0.22, tolerance=0.02)
    assert hefes(*player("--pause", "--seek", 700)).stdout == "at 700.00 s\n"
    frames.wait_for(AU26=0.7, tolerance=1e-6)
    assert "outside" in hefes(*player("--speed", 100)).stderr
    hefes(*player("--resume", "--speed", 20))
    wait_until(lambda: frames.latest["AU26"] > 0.72, "play to go on")
    assert playing.stop(signal.SIGINT) == 130
    frames.wait_for(AU26=0)


def test_a_point_in_another_frame_goes_through_tf2(graph):
    tf2_ros = pytest.importorskip("tf2_ros")
    camera = TransformStamped(header=Header(frame_id="face"), child_frame_id="camera")
    camera.transform.translation.z = 0.5
    rotation = camera.transform.rotation
    rotation.x, rotation.y, rotation.z, rotation.w = -0.5, 0.5, -0.5, 0.5  # an optical frame: z ahead, x right, y down
    broadcaster = tf2_ros.StaticTransformBroadcaster(graph.node)
    broadcaster.sendTransform(camera)
    frames, events = Frames(graph), graph.record(msg.MotionEvent, "events", qos.COMMANDS)
    graph.start_node("animation", "behavior", look_head_share=0.0, **STILL)
    look_at = graph.publisher(PointStamped, "look_at", 10)
    seen = PointStamped(header=Header(frame_id="camera"), point=Point(x=-0.5, y=0.5, z=2.0))
    repeat_until(look_at, seen, lambda: abs(frames.latest.get("eye_yaw", 0) - math.atan(0.25)) < 1e-4, "the look")
    assert frames.latest["eye_pitch"] == pytest.approx(0, abs=1e-4)
    seen.header.frame_id = "nowhere"
    repeat_until(look_at, seen, lambda: any("no transform from 'nowhere'" in e.detail for e in events), "the refusal")
