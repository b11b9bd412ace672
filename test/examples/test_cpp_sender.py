"""examples/cpp_sender against the real animation node. Building the example takes rclcpp."""

import os
import signal
import subprocess

import pytest
from support.graph import PATIENCE_S, wait_until

from hefes_ros import msg
from hefes_ros.ros import qos

SENDER = os.environ.get("HEFES_CPP_SENDER")
pytestmark = pytest.mark.skipif(not SENDER, reason="HEFES_CPP_SENDER does not name the built program")


def command(graph, seconds):
    return [SENDER, "--ros-args", "-r", f"__ns:={graph.namespace}", "-p", f"seconds:={seconds}"]


def shown(frames, **values):
    return any(
        all(frame.values[frame.names.index(name)] == pytest.approx(value, abs=0.02) for name, value in values.items())
        for frame in frames.copy()
    )


def smiling_runs(standings):
    return {each.run_id for each in standings.copy() if "cpp_sender/smile" in each.sources}


def test_it_starts_first_and_outlives_a_restart(graph):
    standings = graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
    with subprocess.Popen(command(graph, 600.0)) as sender:
        try:
            for runs in (1, 2):
                animation = graph.start_node("animation")
                wait_until(lambda runs=runs: len(smiling_runs(standings)) == runs, "the smile")
                animation.stop(signal.SIGKILL)
        finally:
            sender.kill()


def test_its_keyframes_show_and_it_ends_with_its_smile(graph):
    frames = graph.record(msg.ActionUnits, "action_units", qos.STREAM_IN)
    graph.start_node("animation")
    wait_until(lambda: frames, "the first frame")
    subprocess.run(command(graph, 2.0), timeout=PATIENCE_S, check=True)
    assert shown(frames, AU1L=1.0, AU2R=0.6, AU12L=0.8 * 0.95)
    wait_until(lambda: not any(frames[-1].values), "the neutral face")
