"""Simulated time is paused, rewound and thrown forward while the face speaks, plays and changes its mood."""

import time
from functools import partial

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from rosgraph_msgs.msg import Clock
from std_srvs.srv import Trigger
from support.graph import wait_until
from support.robot_face import RobotFace
from support.simulator import Simulator

from hefes_ros import action, msg, srv
from hefes_ros.animation.arbiter import MAX_STORED_VALUES, MAX_WAITING
from hefes_ros.client import Face, NoAnswerError, RefusedError
from hefes_ros.ros import qos
from hefes_ros.ros.action_client import LockedActionClient
from hefes_ros.ros.background import BackgroundNode
from hefes_ros.ros.time_gate import GateFullError, TimeGate

RAMP = "version: 1\ntracks: {face: [{at: 0, curves: {AU38: {0: 0, 8: 1}}}]}"
SPEECH = msg.Visemes(alphabet="oculus", symbols=["aa", "PP"] * 8, times=np.arange(16) * 0.5, end=8.0)


def begin(graph, kind, name, goal):
    client, heard = LockedActionClient(graph.node, kind, name), []
    wait_until(client.server_is_ready, name)
    time.sleep(0.5)  # the server learns of the client later
    handle = client.send_goal_async(goal, heard.append)
    wait_until(handle.done, f"{name} to begin")
    return handle.result().get_result_async()


@pytest.mark.parametrize("jump_s", [-900, -1, 0])
def test_speech_a_timeline_and_a_mood_carry_on_where_they_were(graph, servos, jump_s):
    robot = RobotFace(graph, servos, "--use-sim-time", settings=["morphing.profile=cheerful"])
    simulator = Simulator(graph, start_s=1000)
    affects = graph.publisher(msg.Affect, "affect", qos.COMMANDS)
    simulator.run(1)
    said = begin(graph, action.Say, "say", action.Say.Goal(cues=SPEECH))
    played = begin(graph, action.Play, "play", action.Play.Goal(timeline=RAMP))
    affects.publish(msg.Affect(valence=0.8, arousal=0.4))
    simulator.run_until(lambda: robot.frames.latest["AU38"] > 0.3)

    time.sleep(1.5)
    servos.wait_for("smile_left")  # no frames come while time is paused
    first, before = len(robot.frames.messages) - 1, simulator.now_s
    simulator.jump(jump_s)
    affects.publish(msg.Affect(valence=0.8, arousal=0.41))
    simulator.run_until(lambda: said.done() and played.done())
    assert said.result().result.success and played.result().result.completed
    assert simulator.now_s - jump_s - before < 9

    ramp = robot.values("AU38", first)
    assert ramp.max() > 0.98 and 0 <= np.diff(ramp[: ramp.argmax()]).min() <= np.diff(ramp).max() < 0.02
    assert robot.values("AU12L", first).min() > 0.9 * robot.values("AU12L", first)[0] > 0.2
    lips_open = robot.values("AU25", first) > 0.2
    assert np.count_nonzero(np.diff(lips_open)) >= 6
    simulator.run_until(lambda: robot.frames.latest["AU43L"] > 0.9)
    assert robot.is_unharmed()


def test_a_day_that_is_skipped_is_not_caught_up_on(graph, servos):
    robot = RobotFace(graph, servos, "--use-sim-time")
    simulator, events = Simulator(graph, start_s=1000), graph.record(msg.MotionEvent, "events", qos.COMMANDS)
    played = begin(graph, action.Play, "play", action.Play.Goal(timeline=RAMP, loop=True))
    simulator.run_until(lambda: robot.frames.latest["AU38"] > 0.1)
    simulator.jump(86_400 + 4)
    simulator.run(2)
    simulator.run_until(lambda: 0.4 < robot.frames.latest["AU38"] < 0.6)
    assert len(events) < 500 and not played.done()
    assert robot.is_unharmed()


@pytest.mark.parametrize("node", ["player", "animation"])
def test_a_node_that_starts_in_a_pause_loses_nothing(graph, servos, node):
    robot = RobotFace(graph, servos, "--use-sim-time")
    simulator = Simulator(graph, start_s=100_000)
    robot.kill(node)
    graph.call(srv.ControlPlayback, "control_playback")  # DDS goes on listing the killed one
    played = begin(graph, action.Play, "play", action.Play.Goal(timeline=RAMP))
    said = begin(graph, action.Say, "say", action.Say.Goal(cues=SPEECH))
    time.sleep(2)  # for the requests to reach a node that does not know the time yet
    simulator.run_until(lambda: said.done() and played.done())
    assert robot.values("AU38").max() > 0.98
    assert np.count_nonzero(np.diff(robot.values("AU25") > 0.2)) >= 14


def test_a_start_that_is_named_before_time_begins_is_kept(graph, servos):
    robot = RobotFace(graph, servos, "--use-sim-time")
    cues = msg.Visemes(alphabet="oculus", symbols=["aa"], times=[0.0], end=2.0, start=Time(sec=100_002))
    visemes = graph.publisher(msg.Visemes, "speech/visemes", qos.COMMANDS)
    time.sleep(0.5)  # the subscriber learns of the publisher later
    visemes.publish(msg.Visemes(alphabet="oculus", symbols=["ou"], times=[0.0], end=1.0, start=Time(sec=100_000)))
    time.sleep(1)
    graph.call(Trigger, "speech/stop")
    visemes.publish(cues)
    with Face(graph.namespace) as face:
        face.set({"AU38": 1}, start=100_002, attack=0)
        face.set({"AU39": 1}, start=100_002, source="dropped")
        face.cancel("dropped")
        with pytest.raises(RefusedError, match="AU99"):
            face.set({"AU99": 1}, start=100_002)
    time.sleep(0.5)
    simulator = Simulator(graph, start_s=100_000)
    simulator.run_until(lambda: robot.frames.latest["AU38"] == 1, most_s=3)
    assert simulator.now_s == pytest.approx(100_002, abs=0.1)
    assert robot.values("AU18").max() == 0
    simulator.run(1)
    assert robot.frames.latest["AU25"] > 0.2 and robot.values("AU39").max() == 0
    assert robot.is_unharmed()


def test_the_client_tells_no_time_that_it_does_not_know(graph):
    with Face(graph.namespace, timeout=0.2, use_sim_time=True) as face:
        with pytest.raises(NoAnswerError, match="/clock"):
            face.now()
        clock, face.timeout = graph.node.create_publisher(Clock, "/clock", 10), 30
        graph.node.create_timer(0.3, lambda: clock.publish(Clock(clock=Time(sec=500))))
        assert face.now() == 500


def test_only_so_much_waits_for_time_to_begin(graph):
    with BackgroundNode("gated", graph.namespace, use_sim_time=True) as background:
        gate, done = TimeGate(background.node), []
        gate.pass_on(partial(done.append, "at once"), False, 0)
        for number in range(MAX_WAITING - 1):
            gate.pass_on(partial(done.append, number), number == 0, 1)
        with pytest.raises(GateFullError):
            gate.pass_on(list, False, MAX_STORED_VALUES)
        gate.pass_on(partial(done.append, "last"), False, 1)
        with pytest.raises(GateFullError):
            gate.pass_on(list, False, 0)
        assert done == ["at once"]
        clock = graph.node.create_publisher(Clock, "/clock", 10)
        graph.node.create_timer(0.1, lambda: clock.publish(Clock(clock=Time(sec=500))))
        wait_until(lambda: done[-1] == "last")
        assert done == ["at once", *range(MAX_WAITING - 1), "last"]
