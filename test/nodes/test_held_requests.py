"""What a sender repeats to an animation node that has restarted, and what it lets go."""

import signal
from contextlib import closing

import pytest
from support.frames import Frames
from support.graph import wait_until

from hefes_ros import msg, srv
from hefes_ros.animation.arbiter import MAX_SOURCES
from hefes_ros.client import Face
from hefes_ros.ros import qos
from hefes_ros.ros.background import BackgroundNode
from hefes_ros.ros.held import HeldRequests
from hefes_ros.synthesis.library import Library

HAPPINESS = Library("/nonexistent").get("happiness")
HAPPY = {"valence": HAPPINESS.affect.valence, "arousal": HAPPINESS.affect.arousal}


@pytest.fixture
def sender(graph):
    with closing(BackgroundNode("sender", graph.namespace)) as background:
        yield background, HeldRequests(background.node)


def held_sources(held):
    return sorted(request.source for request in held.unfinished())


def smile(source, **fields):
    return msg.MotionRequest(source=source, expression="12", **fields)


def submit(sender, request, before_noting=lambda: None):
    background, held = sender
    with held.calling(request) as accepted_by:
        answer = background.call(held.submit, srv.Submit.Request(request=request), 40)
        before_noting()
        accepted_by(answer.run_id)


def restart(graph, animation, standings):
    old_run = standings[-1].run_id
    animation.stop(signal.SIGKILL)
    graph.start_node("animation")
    wait_until(lambda: standings[-1].run_id != old_run, "the new run")


def test_held_requests_come_back_after_a_restart_but_withdrawn_ones_do_not(graph):
    frames, standings = Frames(graph), graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
    graph.start_node("morphing")
    graph.publisher(msg.Affect, "affect", qos.COMMANDS).publish(msg.Affect(**HAPPY))
    animation = graph.start_node("animation")  # after the affect, which must not be lost
    with Face(graph.namespace, timeout=40) as face:
        with Face(graph.namespace, timeout=40) as other:
            face.set({"head_yaw": 0.5}, source="kept")
            face.set({"head_pitch": 0.2}, source="kept_waiting", start=face.now() + 3000)
            face.set({"head_roll": 0.5}, source="cancelled")
            face.set({"AU26": 0.5}, source="still_fading", release=3000)
            face.set({"AU27": 0.5}, source="waiting", start=face.now() + 3000)
            face.set({"AU18": 0.5}, source="replaced")
            frames.wait_for(head_yaw=0.5, head_roll=0.5, AU12L=HAPPINESS.action_units["AU12L"])
            for source in ("cancelled", "still_fading", "waiting"):
                other.cancel(source)
            other.set({"AU20": 0.5}, source="replaced", id=1000)
            face.set({"AU22": 0.5}, source="never_shown")
            other.cancel("never_shown")
        wait_until(lambda: held_sources(face._held) == ["kept", "kept_waiting"], "the news to reach the client")
        restart(graph, animation, standings)
        wait_until(lambda: sorted(standings[-1].sources) == ["affect", "kept"])
        frames.wait_for(head_yaw=0.5, head_roll=0, AU18=0, AU22=0, **HAPPINESS.action_units)


def test_news_that_overtakes_the_answer_is_not_missed(graph, sender):
    graph.start_node("animation")
    held = sender[1]
    submit(sender, smile("earlier"))
    with Face(graph.namespace, timeout=40) as other:

        def cancel_both():
            other.cancel("*")
            wait_until(lambda: not held.unfinished(), "the news")

        submit(sender, smile("overtaken"), before_noting=cancel_both)
    assert not held.unfinished()


def test_the_end_of_an_earlier_request_with_the_same_id_does_not_end_the_next(graph, sender):
    graph.start_node("animation")
    held = sender[1]
    submit(sender, smile("me"))
    held.remember(smile("me"))  # as if published, and still on its way
    cancel = msg.MotionRequest(source="me", mode=msg.MotionRequest.CANCEL)
    for request, expected in ((cancel, []), (smile("me"), ["me"])):
        sender[0].call(held.submit, srv.Submit.Request(request=request), 40)
        wait_until(lambda expected=expected: held_sources(held) == expected)


def test_sources_that_have_ended_do_not_crowd_out_one_that_is_held(graph, sender):
    graph.start_node("animation")
    submit(sender, smile("held"))
    for number in range(MAX_SOURCES + 50):
        submit(sender, smile(f"brief_{number}", attack=0.0, hold=0.0, release=0.0))
    assert held_sources(sender[1]) == ["held"]


def test_a_cancellation_is_told_while_simulated_time_stands_still(graph, sender):
    graph.start_node("animation", use_sim_time=True)
    submit(sender, smile("me", id=7))
    with Face(graph.namespace, timeout=40) as other:
        other.cancel("me")
    wait_until(lambda: not sender[1].unfinished(), "the news")


def test_a_refused_affect_leaves_the_held_one_to_come_back(graph):
    frames, standings = Frames(graph), graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
    events = graph.record(msg.MotionEvent, "events", qos.COMMANDS)
    graph.start_node("morphing")
    animation = graph.start_node("animation")
    affects = graph.publisher(msg.Affect, "affect", qos.COMMANDS)
    affects.publish(msg.Affect(**HAPPY))
    frames.wait_for(AU12L=HAPPINESS.action_units["AU12L"])

    def is_refused():
        affects.publish(msg.Affect(valence=-0.8, attack=1e6))
        return any(event.kind == event.REFUSED for event in events)

    wait_until(is_refused)
    restart(graph, animation, standings)
    wait_until(lambda: list(standings[-1].sources) == ["affect"])
    frames.wait_for(AU12L=HAPPINESS.action_units["AU12L"])
