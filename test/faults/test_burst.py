"""More requests at once than the arbiter can take in a second."""

import os
import re
import signal

from support.graph import wait_until

from hefes_ros import msg
from hefes_ros.animation.arbiter import MAX_WAITING
from hefes_ros.ros import qos


def _connected(graph, senders_qos):
    animation, events = graph.start_node("animation"), graph.record(msg.MotionEvent, "events", qos.COMMANDS_IN)
    requests = graph.publisher(msg.MotionRequest, "request", senders_qos)
    wait_until(lambda: requests.publish(msg.MotionRequest(source="probe")) or events)

    def told(kind=msg.MotionEvent.ACCEPTED):
        return [event.id for event in list(events) if event.source == "script" and event.kind == kind]

    return animation, requests, told


def _send_script(graph, requests, count):
    request = msg.MotionRequest(source="script", expression="happiness", start=graph.node.get_clock().now().to_msg())
    for request.id in range(count):
        request.start.sec += 1
        requests.publish(request)


def test_as_many_requests_as_may_wait_can_be_sent_and_cancelled_in_one_go(graph):
    animation, requests, told = _connected(graph, qos.COMMANDS_IN)
    _send_script(graph, requests, MAX_WAITING)
    wait_until(lambda: told()[-1:] == [MAX_WAITING - 1], "the last request")
    assert told() == list(range(MAX_WAITING))
    requests.publish(msg.MotionRequest(source="script", id=MAX_WAITING, mode=msg.MotionRequest.CANCEL))
    wait_until(lambda: MAX_WAITING - 1 in told(msg.MotionEvent.FINISHED), "the last cancellation")
    wait_until(lambda: sorted(told(msg.MotionEvent.FINISHED)) == list(range(MAX_WAITING)), "every cancellation")
    assert "lost" not in animation.output


def test_requests_that_a_sender_drops_are_counted_in_the_log(graph):
    animation, requests, told = _connected(graph, qos.COMMANDS)
    sent = 0

    def logged_after_a_stall():
        """DDS does not report every loss."""
        nonlocal sent
        os.kill(animation.popen.pid, signal.SIGSTOP)
        for number in range(sent, sent := sent + 12_000):  # more than the socket and the queue hold
            requests.publish(msg.MotionRequest(source="script", id=number, expression="happiness"))
        os.kill(animation.popen.pid, signal.SIGCONT)
        wait_until(lambda: told()[-1:] == [sent - 1], "the last request")
        return re.findall(r"at least ([\d,]+) messages on 'request' have been lost", animation.output)

    counts = wait_until(logged_after_a_stall, "a loss in the log", timeout_s=200)
    assert 0 < int(counts[-1].replace(",", "")) <= sent - len(told())
