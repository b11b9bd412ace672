"""Each process of a running face is killed in turn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graph import hefes, wait_until
from support.robot_face import RobotFace
from support.shared_memory import listens_on_shared_memory

from hefes_ros import msg, srv
from hefes_ros.animation.handover import FRESH_S, Handover
from hefes_ros.avatar.follower import EASE_S, GAP_S, Follower
from hefes_ros.client import Face
from hefes_ros.facs.channels import STANDARD
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import from_stamp

_STEEPEST = 1.5 / 0.3  # a cubic's middle, over the default attack


def test_nothing_is_lost_and_nothing_jumps_when_each_process_is_killed(graph, servos):
    robot = RobotFace(graph, servos, pipeline="sim", settings=["avatar_display.window=false"])
    pout = msg.Expression(name="pout", names=["AU18"], values=[0.7], valence=0.3, arousal=-0.8)
    assert graph.call(srv.SaveExpression, "save_expression", srv.SaveExpression.Request(expression=pout)).success
    graph.publisher(msg.Affect, "affect", qos.COMMANDS).publish(msg.Affect(valence=0.3, arousal=-0.8))
    with Face(graph.namespace, source="held", timeout=40) as face:
        face.set({"AU26": 0.6, "AU27": 0}, priority=200)
        robot.frames.wait_for(AU26=0.6, AU18=0.7)
        first = len(robot.frames.messages)
        for node in ("animation", "servo_display", "avatar_display", "studio", "synthesis"):
            run = robot.standings[-1].run_id
            robot.kill(node)
            wait_until(lambda node=node, run=run: node != "animation" or robot.standings[-1].run_id != run)
            robot.wait_for_sources("held", "affect")
            face.set({"AU20": 0.5}, source="after", priority=200)
            servos.wait_for("stretch_left", AU20=0.5, AU18=0.7)
            face.cancel("after")
            servos.wait_for("stretch_left", AU18=0.7)
            servos.wait_for("jaw", AU26=0.6)
        assert "pout" in graph.call(srv.ListExpressions, "list_expressions").names
        assert hefes("send", "--gesture", "nod", "--namespace", graph.namespace).returncode == 0
    frames = robot.frames.messages[first:]
    elapsed = np.diff([from_stamp(frame.header.stamp) for frame in frames]) / 1e9
    for channel in ("AU26", "AU18"):
        steps = abs(np.diff(robot.values(channel, first)[: len(frames)]))
        assert (steps <= np.minimum(elapsed, 0.15) * 2 * _STEEPEST + 1e-3).all()
    assert "Traceback" not in robot.process.output


def test_a_run_after_a_crash_begins_at_the_last_frame_and_one_after_a_stop_at_neutral(graph):
    frames = graph.record(msg.ActionUnits, "action_units", qos.COMMANDS)
    standings = graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
    jaw = STANDARD.index["AU26"]
    for ending, expected in (("kill_group", ["animation/restart"]), ("stop", [])):
        animation = graph.start_node("animation")
        assert hefes("send", "26C", "--hold", -1, "--namespace", graph.namespace, "--timeout", 40).returncode == 0
        wait_until(lambda: frames and frames[-1].values[jaw] == pytest.approx(0.6))
        run = standings[-1].run_id
        getattr(animation, ending)()
        # Simulated time stands still, so the first frame stays to be looked at.
        animation = graph.start_node("animation", use_sim_time=True)
        wait_until(lambda run=run: standings[-1].run_id != run)
        assert list(standings[-1].sources) == expected
        animation.stop()


def test_a_node_has_no_shared_memory_port_on_which_its_successor_could_stay_deaf(graph):
    animation = graph.start_node("animation")
    graph.publisher(msg.MotionRequest, "request", qos.COMMANDS)
    assert not listens_on_shared_memory(animation.popen.pid)


def test_only_a_fresh_frame_of_the_same_face_is_handed_over():
    Handover("0/face/animation", STANDARD).keep(STANDARD.pose({"AU12": 0.5}), 1000.0)
    again = Handover("0/face/animation", STANDARD)
    assert dict(zip(again.request(1001.0).names, again.request(1001.0).values, strict=True))["AU12L"] == 0.5
    assert again.request(1001.0 + FRESH_S) is again.request(999.0) is None
    assert Handover("0/other/animation", STANDARD).request(1001.0) is None


@given(st.lists(st.tuples(st.floats(GAP_S + 0.01, 3), st.floats(0, 1)), min_size=1, max_size=8))
def test_the_avatar_eases_over_gaps_in_the_stream_and_arrives(frames):
    follower, now, drawn = Follower(), 0.0, []
    follower.hear(np.zeros(len(STANDARD)), now)
    for gap, value in [*frames, (1.0, frames[-1][1])]:
        drawn += [follower.pose(time)[0] for time in np.arange(now, now + gap, 0.01)]
        follower.hear(np.full(len(STANDARD), value), now := now + gap)
    assert abs(np.diff(drawn)).max() <= 1.5 * 0.01 / EASE_S + 1e-9
    assert drawn[-1] == frames[-1][1]


def test_the_avatar_does_not_lag_an_unbroken_stream():
    follower = Follower()
    for number in range(5):
        follower.hear(pose := np.full(len(STANDARD), number / 5), number * 0.04)
        assert follower.pose(number * 0.04).tolist() == pose.tolist()
