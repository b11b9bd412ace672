import sys
import time

from support.graph import wait_until

from hefes_ros.action import Play
from hefes_ros.ros.action_client import LockedActionClient

TIMELINE = "version: 1\ntracks: {a: [{at: 0, expression: happiness, hold: 1}]}"


def answer_despite_a_pause(send):
    """The calling thread loses the processor just after the request has gone out."""
    pauses = []

    def pause(_, event, function):
        if event == "c_return" and function.__name__.startswith("send_"):
            pauses.append(function.__name__)
            time.sleep(0.5)

    sys.setprofile(pause)
    try:
        future = send()
    finally:
        sys.setprofile(None)
    assert pauses
    wait_until(future.done, f"the answer to {pauses[0]}")
    return future.result()


def test_no_answer_is_lost_that_comes_before_the_call_returns(graph):
    graph.start_node("player")
    client = LockedActionClient(graph.node, Play, "play")
    wait_until(client.server_is_ready)
    probes = []  # until DDS has connected both ways, answers are lost for another reason
    while not any(probe.done() for probe in probes):
        probes.append(client.send_goal_async(Play.Goal()))
        time.sleep(0.2)
    handle = answer_despite_a_pause(lambda: client.send_goal_async(Play.Goal(timeline=TIMELINE, loop=True)))
    assert answer_despite_a_pause(handle.cancel_goal_async).goals_canceling
    assert answer_despite_a_pause(handle.get_result_async).result.message == "cancelled"
