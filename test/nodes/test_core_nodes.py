"""synthesis, morphing and animation as real processes, driven over DDS and by the client."""

import math
import signal
from itertools import count

import pytest
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from support.frames import Frames
from support.graph import hefes, wait_until

from hefes_ros import msg, srv
from hefes_ros.client import Face, NoAnswerError, RefusedError
from hefes_ros.facs.channels import STANDARD
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import from_stamp, to_stamp
from hefes_ros.synthesis.library import Library

HAPPINESS = Library("/nonexistent").get("happiness")


def test_the_clients_first_request_is_not_lost_and_a_refusal_raises(graph):
    frames = Frames(graph)
    with Face(graph.namespace, timeout=40) as face:
        graph.start_node("animation")
        assert face.show("Happy") == ""
        frames.wait_for(**HAPPINESS.action_units)
        assert frames.messages[-1].names == list(STANDARD.names)
        with pytest.raises(RefusedError, match="did you mean 'sadness'"):
            face.show("sadnes")
        with pytest.raises(RefusedError, match="priority"):
            face.show("sadness", priority=300)
        assert "AU26" in face.set({"AU26": 4})
        frames.wait_for(AU26=1, AU12L=0)


def test_the_client_says_when_there_is_no_face(graph):
    with Face(graph.namespace, timeout=0.2) as face, pytest.raises(NoAnswerError, match=f"{graph.namespace}/submit"):
        face.show("happiness")


def test_a_saved_expression_refines_the_space_at_once_and_survives_a_restart(graph):
    frames = Frames(graph)
    graph.start_node("animation")
    light = graph.start_node("synthesis", "morphing")
    graph.publisher(msg.Affect, "affect", qos.COMMANDS).publish(msg.Affect(valence=0.3, arousal=-0.8))
    pout = msg.Expression(name="Pout", names=["AU18"], values=[0.7], valence=0.3, arousal=-0.8)
    assert graph.call(srv.SaveExpression, "save_expression", srv.SaveExpression.Request(expression=pout)).success
    frames.wait_for(AU18=0.7, AU43L=0)
    morphed = graph.call(srv.Morph, "morph", srv.Morph.Request(valence=0.3, arousal=-0.8))
    assert morphed.values[morphed.names.index("AU18")] == pytest.approx(0.7)
    assert (
        "overwrite"
        in graph.call(srv.SaveExpression, "save_expression", srv.SaveExpression.Request(expression=pout)).message
    )
    assert hefes("send", "pout", "--intensity", 0.5, "--hold", -1, "--namespace", graph.namespace).returncode == 0
    frames.wait_for(AU18=0.35)
    watched = hefes("watch", "--once", "--namespace", graph.namespace).stdout
    assert any(line.split()[:2] == ["AU18", "0.35"] and "command_line" in line for line in watched.splitlines())

    assert light.stop() == 0
    graph.start_node("synthesis")
    assert "pout" in graph.call(srv.ListExpressions, "list_expressions").names
    assert (
        graph.call(srv.GetExpression, "get_expression", srv.GetExpression.Request(name="pout")).expression.values[0]
        == 0.7
    )
    assert graph.call(srv.DeleteExpression, "delete_expression", srv.DeleteExpression.Request(name="pout")).success
    assert not graph.call(srv.GetExpression, "get_expression", srv.GetExpression.Request(name="pout")).success


def test_a_flood_of_bad_input_is_answered_on_events_and_kills_no_node(graph):
    events = graph.record(msg.MotionEvent, "events", qos.COMMANDS)
    process = graph.start_node("animation", "morphing", "synthesis")
    requests = graph.publisher(msg.MotionRequest, "request", qos.COMMANDS)
    affects = graph.publisher(msg.Affect, "affect", qos.COMMANDS)

    def refusals_come_from_both():
        requests.publish(msg.MotionRequest(source="probe"))
        affects.publish(msg.Affect(valence=math.nan))
        return {"probe", "affect"} <= {event.source for event in events if event.kind == event.REFUSED}

    wait_until(refusals_come_from_both)
    for number in range(300):
        requests.publish(msg.MotionRequest(source="bad", id=number, names=["AU12"], values=[math.nan] * (number % 3)))
    wait_until(lambda: [event.id for event in events if event.source == "bad"] == list(range(300)), "every refusal")
    escape = srv.SaveExpression.Request(expression=msg.Expression(name="../../escape"))
    assert "must be a letter" in graph.call(srv.SaveExpression, "save_expression", escape).message
    assert process.output.count("refused") < 100
    assert process.stop(signal.SIGINT) == 0
    assert "Traceback" not in process.output


def test_a_publisher_whose_qos_cannot_match_is_warned_about(graph):
    animation = graph.start_node("animation")
    graph.node.create_publisher(
        msg.MotionRequest, "request", QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
    )
    animation.wait_for_output("RELIABILITY")


def test_motion_follows_simulated_time_through_a_rewind(graph):
    frames = Frames(graph)
    graph.start_node("animation", use_sim_time=True, rate=25)
    clock = graph.publisher(Clock, "/clock", 10)

    def step_to(seconds):
        def has_ticked():
            clock.publish(Clock(clock=to_stamp(round(seconds * 1e9))))
            return frames.messages and from_stamp(frames.messages[-1].header.stamp) == round(seconds * 1e9)

        wait_until(has_ticked, f"a frame at {seconds} s")

    # Each step makes one frame, which is lost until DDS has connected the reader.
    early = count(10**9, 10**7)
    wait_until(lambda: clock.publish(Clock(clock=to_stamp(next(early)))) or frames.messages, "the first frame")
    step_to(100)
    ramp = msg.MotionRequest(
        names=["AU26"], values=[0.0, 1.0], times=[0.0, 10.0], attack=0.0, start=to_stamp(101 * 10**9)
    )
    assert graph.call(srv.Submit, "submit", srv.Submit.Request(request=ramp)).accepted
    step_to(104)
    assert frames.latest["AU26"] == pytest.approx(0.3)

    rewound = count(50 * 10**9, 10**7)

    def ticks_again():
        clock.publish(Clock(clock=to_stamp(next(rewound))))
        return next((frame for frame in frames.messages if 50 <= frame.header.stamp.sec < 100), None)

    resumed_s = from_stamp(wait_until(ticks_again).header.stamp) / 1e9
    step_to(resumed_s + 5)
    assert frames.latest["AU26"] == pytest.approx(0.8)


def test_parameters_are_checked_at_start_and_while_running(graph):
    assert "rate: 5000 is outside" in hefes("node", "animation", "--ros-args", "-p", "rate:=5000").stderr
    graph.start_node("morphing")

    def set_method(method):
        call = SetParameters.Request(parameters=[Parameter("method", value=method).to_parameter_msg()])
        return graph.call(SetParameters, "morphing/set_parameters", call).results[0]

    assert "did you mean 'pchip'" in set_method("pchp").reason
    assert set_method("pchip").successful
    assert "no dominance axis" in graph.call(srv.Morph, "morph", srv.Morph.Request(use_dominance=True)).message
