"""The whole robot pipeline across processes. CI also runs this file on a wheel and in a colcon workspace."""

import os
import signal

import pytest
import yaml
from support.graph import hefes, wait_until
from support.processes import children, is_running, process_of

from hefes_ros import msg
from hefes_ros.base.files import config_file
from hefes_ros.client import Face, Priority
from hefes_ros.ros import qos

EXAMPLE = yaml.safe_load(config_file("robots/example.yaml").read_text())["servos"]


def wait_for_pulse(duties, servo, pulse):
    def reached():
        return duties and abs(duties[-1].duty_us[duties[-1].names.index(servo)] - pulse) <= 1

    wait_until(reached, f"{servo} at {pulse} us")


@pytest.fixture
def sim(graph):
    duties = graph.record(msg.ServoDuty, "servo_duty", qos.STREAM_IN)
    process = graph.start("up", "sim", "--namespace", graph.namespace, "--set", "avatar_display.window=false")
    wait_until(lambda: duties, "the first pulses")
    return process, duties


def test_requests_move_the_emulated_head_and_ctrl_c_ends_everything(graph, sim):
    process, duties = sim
    jaw, lid = EXAMPLE["jaw"], EXAMPLE["lid_upper_left"]
    with Face(graph.namespace) as face:
        face.show("surprise", priority=Priority.EXPERIMENT)
        face.set({"AU26": 0.5, "AU27": 0, "AU45": 1}, source="on_top", priority=255)
        wait_for_pulse(duties, "jaw", jaw["neutral"] + 0.5 * jaw["curves"]["AU26"])
        wait_for_pulse(duties, "lid_upper_left", lid["neutral"] + lid["curves"]["AU43L"])
    assert hefes("send", "--cancel", "--source", "*", "--namespace", graph.namespace).returncode == 0
    wait_for_pulse(duties, "jaw", jaw["neutral"])

    started = children(process)
    os.killpg(process.popen.pid, signal.SIGINT)  # as a terminal does
    assert process.popen.wait(40) == 0
    assert len(started) >= 3
    assert not any(map(is_running, started))
    assert "this machine only" in process.output
    assert "Traceback" not in process.output


def test_a_killed_node_is_restarted_and_a_killed_supervisor_leaves_no_orphan(graph, sim):
    process, duties = sim
    standings = graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
    jaw = EXAMPLE["jaw"]
    with Face(graph.namespace, source="held") as face:
        face.show("26", priority=255)
        first_run = wait_until(lambda: standings)[-1].run_id
        process_of("animation", process).kill()
        wait_until(lambda: standings[-1].run_id != first_run and "held" in standings[-1].sources, "the repeat")
        wait_for_pulse(duties, "jaw", jaw["neutral"] + jaw["curves"]["AU26"])
    started = children(process)
    process.stop(signal.SIGKILL)
    wait_until(lambda: not any(map(is_running, started)), "the nodes to follow")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["robot"], "needs its calibration"),
        (["robot", "--calibration", config_file("robots/example.yaml")], "has no port"),
        (["sim", "--port", "/dev/null"], "never moves real servos"),
    ],
)
def test_nothing_is_guessed(arguments, cause):
    result = hefes("up", *arguments)
    assert result.returncode == 1
    assert cause in result.stderr
