"""`hefes experiment` across real processes, on the emulated robot. All data here is simulated."""

import contextlib
import http.client
import os
import signal
import socket
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from rclpy.qos import QoSProfile
from support.experiment import EXAMPLE, HEAD, Socket, links_of, protocol_file, rows_in, start_experiment
from support.graph import hefes, wait_until
from support.processes import children, process_of

from hefes_ros import msg
from hefes_ros.client import Face
from hefes_ros.nodes.experiment import Parameters
from hefes_ros.pipeline.ports import avoid_taken_port
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.ros import qos
from hefes_ros.synthesis.library import Library

pytest.importorskip("aiohttp")

PHASE = "presenters: robot, stimuli: [anger, fear], repeats: 4, ask: copy, timing: {longest_frame_gap: 30}"
ROBOT = read_calibration(Path(EXAMPLE))


def seated(process):
    operator = Socket(links_of(process)["operator"])
    operator.send("choose", code="S01")
    wait_until(lambda: "trial" in operator.view, "the schedule")
    return operator


def seconds(message):
    return message.header.stamp.sec + message.header.stamp.nanosec / 1e9


def row(graph, number):
    return wait_until(lambda: rows_in(graph.folder / "results")[number - 1 :], f"row {number}")[0]


def test_it_owns_the_face_and_takes_it_back(graph):
    duties = graph.record(msg.ServoDuty, "servo_duty", QoSProfile(depth=1000))
    events = graph.record(msg.StimulusEvent, "stimulus_events", qos.COMMANDS)
    standings = graph.record(msg.Arbitration, "arbitration", qos.LATCHED)
    process = start_experiment(graph, protocol_file(graph.folder, PHASE))
    graph.start_node("behavior", blink_rate_scale=4.0, saccade_rate_scale=4.0)
    operator = seated(process)
    with Face(graph.namespace, source="other") as face:
        face.set({"AU12": 1.0, "head_yaw": 0.5}, priority=254, mode=msg.MotionRequest.ADD)
        wait_until(lambda: {"other", "behavior/blink"} <= set(standings[-1].sources), "the rivals")
        operator.go()
        operator.answer()
        first = row(graph, 1)
        assert (first["status"], first["robot"], first["timed_by"]) == ("valid", "emulated", "servo_duty")
        times = [float(first[f"{name}_time"]) for name in ("requested", "onset", "apex", "response", "offset")]
        assert times == sorted(times)
        wait_until(lambda: len(events) == 6, "the events")
        assert [seconds(event) for event in events[:5]] == pytest.approx(times, abs=1e-4)
        assert {(event.participant, event.stimulus, event.trial) for event in events} == {("S01", "anger", 1)}
        during = [duty for duty in duties if times[0] <= seconds(duty) <= times[-1]]
        moved = np.array(during[0].names)[
            np.abs([duty.duty_us for duty in during] - ROBOT.mapping.neutral).max(axis=0) > 1
        ]
        anger = Library().get("anger").claim(ROBOT.channels)[0]
        assert set(moved) == {name for name, us in ROBOT.duty_us(anger).items() if us != ROBOT.servo(name).neutral}
        assert not any("anger" in standing.expressions for standing in standings)

        for number, (reason, spoil) in enumerate(
            {
                "'other_top' took the face": lambda: face.set({"AU12": 1.0}, source="other_top", priority=255),
                "animation": lambda: process_of("animation", process).kill(),
            }.items(),
            start=2,
        ):
            operator.go()
            wait_until(lambda: operator.view["question"], "the apex")
            spoil()
            assert row(graph, number)["status"] == "spoiled"
            assert reason in row(graph, number)["reason"] or "did not hold" in row(graph, number)["reason"]
        wait_until(lambda: len({standing.run_id for standing in standings}) == 2, "the restart")
        wait_until(lambda: "other_top" in standings[-1].sources[:-1], "the rival to be back, and covered again")
        operator.go()
        operator.answer()
        assert [row(graph, 4)[key] for key in ("trial", "attempt", "status")] == ["2", "3", "valid"]

    graph.start_node("studio", port=0)
    wait_until(lambda: "studio must not run" in str(operator.view["problems"]), "the studio to be noticed")
    assert process.stop() == 0
    assert "Traceback" not in process.output


def test_an_admitted_mood_shows_and_a_jog_spoils_the_trial(graph):
    duties = graph.record(msg.ServoDuty, "servo_duty", qos.STREAM_IN)
    operator = seated(start_experiment(graph, protocol_file(graph.folder, PHASE, HEAD + "admit: mood")))
    content = list(ROBOT.duty_us(Library().get("content").claim(ROBOT.channels)[0]).values())
    with Face(graph.namespace) as face:
        face.feel(0.8, 0.0)
        wait_until(lambda: duties and np.allclose(duties[-1].duty_us, content, atol=2), "the mood")
        operator.go()
        operator.answer()
        operator.go()
        jogs = graph.publisher(msg.Jog, "jog", 10)
        wait_until(lambda: jogs.publish(msg.Jog(names=["jaw"], positions=[1500.0])) or operator.view["notice"])
    assert [(row(graph, n)["status"], row(graph, n)["reason"]) for n in (1, 2)] == [
        ("valid", ""),
        ("spoiled", "a servo is being jogged"),
    ]


def test_after_kill_9_it_resumes_and_a_second_process_is_refused(graph):
    protocol = protocol_file(graph.folder, PHASE)
    process = start_experiment(graph, protocol)
    operator = seated(process)
    second = hefes("experiment", protocol, "--results", graph.folder / "results")
    assert (second.returncode, "in use by another" in second.stderr) == (1, True)
    operator.go()
    operator.answer(1)
    operator.go()
    wait_until(lambda: operator.view["question"], "the second trial")
    process.popen.send_signal(signal.SIGSTOP)  # killed first, it would have its nodes end in good order
    for child in children(process):
        child.kill()
    process.stop(signal.SIGKILL)
    wait_until(lambda: operator.is_closed, "the page to lose contact")
    finished = row(graph, 1)
    assert (finished["status"], finished["response"]) == ("valid", "wrong")

    original = protocol.read_text()
    protocol.write_text(original.replace("repeats: 4", "repeats: 5"))
    assert "cannot resume" in hefes("experiment", protocol, "--results", graph.folder / "results").stderr
    protocol.write_text(original)
    operator = seated(start_experiment(graph, protocol))
    operator.go()
    operator.answer()
    assert row(graph, 1) == finished
    assert [(row(graph, n)["trial"], row(graph, n)["status"]) for n in (2, 3)] == [("2", "spoiled"), ("2", "valid")]


def status(link, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(link).netloc, timeout=30)
    connection.request("GET", path, headers=headers)
    with contextlib.closing(connection):
        return connection.getresponse().status


def test_the_participant_reaches_neither_the_controls_nor_the_results(graph):
    process = start_experiment(graph, protocol_file(graph.folder, PHASE), "--participant-host", "127.0.0.2")
    links = links_of(process)
    operator, participant = links["operator"], links["participant"]
    bearer = {role: {"Authorization": f"Bearer {urlsplit(link).query[6:]}"} for role, link in links.items()}
    assert participant.startswith("http://127.0.0.2:")
    assert [status(link, "/", **bearer[role]) for role, link in links.items()] == [200, 200]
    assert {status(operator, "/"), status(participant, "/"), status(operator, "/", **bearer["participant"])} == {403}
    for headers in ({"Host": "example.invalid"}, {"Origin": participant.partition("/?")[0]}):
        assert status(operator, "/", **headers, **bearer["operator"]) == 403
        assert not Socket(operator, headers).told
    for path in ("/trials.csv", "/page/lists.js", "/page/../operator/index.html", "/../results/trials.csv"):
        assert status(participant, path, **bearer["participant"]) == 404
    assert "whole address" in Socket(operator.partition("#")[0]).told[0]["text"]  # as a tab with only the cookie

    desk, page = seated(process), Socket(participant)
    assert "open somewhere else" in Socket(operator).told[0]["text"]
    for kind in ("estop", "skip", "choose"):
        page.send(kind, trial=1, code="S02")
    page.send("status", visible=False)
    wait_until(lambda: "hidden" in desk.view["page"], "the messages to arrive")
    desk.go()
    desk.answer()
    assert [row(graph, 1)[key] for key in ("participant", "trial", "status")] == ["S01", "1", "valid"]
    assert not any(word in str(page.told) for word in ("anger", "S01", "correct", "results"))


def test_a_taken_port_gives_way_to_a_free_one_unless_it_was_asked_for():
    chosen, usual = {"operator_port": Parameters.operator_port}, {"operator_host": f"127.0.0.{2 + os.getpid() % 200}"}
    with socket.create_server((usual["operator_host"], Parameters.operator_port)):
        for values in (chosen, usual):
            avoid_taken_port("experiment", values, "operator_host", "operator_port")
    assert (chosen["operator_port"], usual["operator_port"]) == (Parameters.operator_port, 0)
