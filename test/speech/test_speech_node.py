import signal
import time
from array import array

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from support.graph import hefes, wait_until

from hefes_ros import msg, srv
from hefes_ros.action import Say
from hefes_ros.base.files import config_file
from hefes_ros.behavior.speech.voice import synthesise
from hefes_ros.formats.wav import write_sound
from hefes_ros.ros import qos
from hefes_ros.ros.action_client import LockedActionClient
from hefes_ros.ros.conversions import from_stamp, to_stamp

LONG = "Ah, far off are the palms. " * 200


class Face:
    def __init__(self, graph, **parameters):
        self.graph = graph
        self.frames = graph.record(msg.ActionUnits, "action_units", qos.STREAM_IN)
        self.requests = graph.record(msg.MotionRequest, "request", qos.COMMANDS)
        self.events = graph.record(msg.MotionEvent, "events", qos.COMMANDS)
        graph.start_node("animation")
        self.process = graph.start_node("morphing", "speech", **parameters)
        self.client = LockedActionClient(graph.node, Say, "say")
        wait_until(lambda: self.frames and self.client.server_is_ready(), "the nodes")

    def jaw(self):
        frame = self.frames[-1]
        return frame.values[frame.names.index("AU26")]

    def is_released(self):
        kinds = [event.kind for event in self.events if event.source.startswith("speech")]
        return kinds[-1:] == [msg.MotionEvent.FINISHED] and self.jaw() == 0

    def say(self, **fields):
        feedback = []
        sent = self.client.send_goal_async(Say.Goal(**fields), lambda message: feedback.append(message.feedback))
        wait_until(sent.done, "the goal's acceptance")
        return sent.result(), feedback

    def command(self, *words):
        return hefes("say", "--namespace", self.graph.namespace, "--timeout", 40, *words)


def ending(handle):
    result = handle.get_result_async()
    wait_until(result.done, "the result")
    return result.result().status, result.result().result


def test_the_action_queues_interrupts_and_cancels_beside_another_node(graph, loudspeaker, espeak):
    face = Face(graph, player=loudspeaker.command, calibration=config_file("robots/example.yaml"))
    first, feedback = face.say(text=LONG)
    second, waiting = face.say(text=LONG)
    wait_until(lambda: face.jaw() > 0.2 and any(loudspeaker.runs) and waiting and feedback[-1].elapsed > 0)
    assert graph.call(srv.Morph, "morph", srv.Morph.Request(valence=0.5)).success
    assert feedback[-1].sentence == "Ah, far off are the palms."
    assert from_stamp(waiting[-1].start) == 0
    assert 0.09 < (from_stamp(feedback[-1].start) - from_stamp(face.requests[0].start)) / 1e9 < 0.2
    third, feedback = face.say(text=LONG, interrupt=True)
    for handle in (first, second):
        status, result = ending(handle)
        assert (status, result.message) == (GoalStatus.STATUS_ABORTED, "interrupted by another utterance")
    wait_until(lambda: feedback and feedback[-1].elapsed > 0.3)
    third.cancel_goal_async()
    status, result = ending(third)
    assert status == GoalStatus.STATUS_CANCELED
    assert result.spoken > 0.3
    played = loudspeaker.runs
    wait_until(face.is_released, "the lips' release")
    assert loudspeaker.runs == played
    for fields, cause in (
        ({}, "no text"),
        ({"text": "hi", "speed": 9.0}, "speed"),
        ({"text": "hi", "voice": "zz"}, "zz"),
    ):
        status, result = ending(face.say(**fields)[0])
        assert status == GoalStatus.STATUS_ABORTED
        assert cause in result.message
    last, _ = face.say(text=LONG)
    graph.call(
        SetParameters,
        "speech/set_parameters",
        SetParameters.Request(parameters=[Parameter("enabled", value=False).to_parameter_msg()]),
    )
    assert "switched off" in ending(last)[1].message
    assert face.process.stop() == 0
    assert "Traceback" not in face.process.output


def test_the_command_says_texts_and_files_and_stops(graph, loudspeaker, espeak, tmp_path):
    face = Face(graph, player=loudspeaker.command)
    sound = synthesise("Mama.").sound
    write_sound(tmp_path / "mama.wav", sound)
    (tmp_path / "mama.tsv").write_text("0.0\tF\n0.4\tX\n")
    for words in (
        ["Mama."],
        ["--file", tmp_path / "mama.wav"],
        ["--file", tmp_path / "mama.tsv", tmp_path / "mama.wav"],
    ):
        face.requests.clear()
        done = face.command(*words)
        assert (done.returncode, done.stderr) == (0, "")
        wait_until(lambda: loudspeaker.runs[-1] and sound.samples.tobytes().endswith(loudspeaker.runs[-1]))
        request = face.requests[0]
        pucker = np.reshape(request.values, (-1, len(request.names)))[:, request.names.index("AU18")]
        assert (pucker.max() > 0.7) == (len(words) == 3)
    for stop, status in ((lambda it: it.stop(signal.SIGINT), 130), (lambda _: face.command("--stop"), 1)):
        wait_until(face.is_released)
        speaking = graph.start("say", "--namespace", graph.namespace, LONG)
        wait_until(lambda: face.jaw() > 0.2)
        stop(speaking)
        assert speaking.popen.wait(40) == status
    wait_until(face.is_released)


def test_the_topics_move_the_lips_and_faults_are_reported(graph, espeak):
    face = Face(graph, player="no-such-player")
    visemes = graph.publisher(msg.Visemes, "speech/visemes", qos.COMMANDS)
    audio = graph.publisher(msg.Audio, "speech/audio", qos.COMMANDS)
    wait_until(lambda: graph.node.count_publishers("events") == 3)
    start = to_stamp(time.time_ns() + 500_000_000)
    visemes.publish(msg.Visemes(start=start, alphabet=msg.Visemes.ARPABET, symbols=["AA1"], times=[0.0], end=300.0))
    wait_until(lambda: face.jaw() > 0.5)
    assert from_stamp(face.frames[-1].header.stamp) > from_stamp(start) - 50_000_000
    visemes.publish(msg.Visemes())
    wait_until(face.is_released)
    sound = synthesise(LONG[:800]).sound
    audio.publish(msg.Audio(sample_rate=sound.rate, channels=2, samples=array("h", sound.samples.repeat(2).tobytes())))
    wait_until(lambda: face.jaw() > 0.2)
    audio.publish(msg.Audio())
    wait_until(face.is_released)
    visemes.publish(msg.Visemes(symbols=["A"], times=[0.0]))
    audio.publish(msg.Audio(sample_rate=0, samples=[1, 2]))
    wait_until(lambda: sum(event.kind == event.REFUSED for event in face.events) == 2)
    assert {event.detail[:14] for event in face.events if event.kind == event.REFUSED} == {
        "unknown alphab",
        "the sample rat",
    }
    for _ in range(2):
        done = face.command("Hi.")
        assert done.returncode == 0
        assert "no sound" in done.stderr
    assert face.process.output.count("no sound") == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "give one of"),
        (["--file", "nowhere.wav"], "cannot be read"),
        (["--timeout", "0.5", "hi"], "nothing answered"),
    ],
)
def test_the_command_names_what_is_wrong(words, cause):
    done = hefes("say", "--namespace", "/nobody_here", *words)
    assert done.returncode == 1
    assert cause in done.stderr
