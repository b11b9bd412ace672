"""Each topic that moves the face, until its frame and event are out. The baseline sends it to a bare node."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, PointStamped
from sensor_msgs.msg import Joy
from std_msgs.msg import String
from support.graph import Graph, wait_until
from support.robot_face import Servos, start_pipeline

from bench._running import bare_node, medians_ms, path_of, scratch_graph
from bench.report import Figure
from hefes_ros import msg
from hefes_ros.behavior.speech.voice import Voice
from hefes_ros.facs.arkit import NAMES as ARKIT_NAMES
from hefes_ros.facs.channels import STANDARD
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import float32s


def _cases() -> Iterator[tuple[str, str, Any, str]]:
    """The topic, the size, the message, and the source of the request that it becomes."""
    rng = np.random.default_rng(8)
    yield "request", "an expression", msg.MotionRequest(source="bench", expression="sad"), "bench"
    curves = {"names": STANDARD.names, "times": float32s(np.arange(3000) / 50), "values": float32s(rng.random(186_000))}
    yield "request", "62 curves of 3,000 keys", msg.MotionRequest(source="bench", **curves), "bench"
    yield "affect", "", msg.Affect(valence=0.5, arousal=0.2), "affect"
    yield "joy", "", Joy(axes=[0.5] * 8, buttons=[1] * 12), "joystick"
    yield "look_at", "", PointStamped(point=Point(x=1.0, y=0.2)), "look_at/eyes"
    yield "gesture", "", String(data="nod"), "behavior/gesture"
    yield "blendshapes", "ARKit's 52", msg.ActionUnits(names=ARKIT_NAMES, values=rng.random(52)), "mirror/face"
    for cues in (10, 5000):
        symbols, times = rng.choice(["PP", "aa", "E", "oh", "SS"], cues).tolist(), np.arange(cues) * 0.1
        visemes = msg.Visemes(alphabet="oculus", symbols=symbols, times=times.tolist())
        yield "speech/visemes", f"{cues:,} cues", visemes, "speech/visemes"
    with closing(Voice()) as voice:  # a steady tone would pass for noise, and move no lips
        sound = next(iter(voice.speak("Ah, how are you all today?", 1.0))).sound
    for seconds in (0.5, 60):
        samples = np.resize(sound.samples, round(sound.rate * seconds)).tolist()
        yield "speech/audio", f"{seconds:g} s", msg.Audio(sample_rate=sound.rate, samples=samples), "speech/audio"


def measure() -> Iterator[Figure]:
    cases = list(_cases())
    with scratch_graph() as graph, Servos() as servos, bare_node(graph, *{type(case[2]) for case in cases}):
        start_pipeline(graph, servos)
        wait_until(servos.positions)
        for topic, size, message, source in cases:
            ours = _until_accepted(graph, topic, message, "events", source)
            bare = _until_accepted(graph, f"bare/{path_of(type(message))}", message, "bare/events", "bare")
            works = [ours, bare]
            if topic.startswith("speech"):  # or the next would wait its turn
                stop = graph.publisher(type(message), topic, qos.COMMANDS)
                works.append(lambda stop=stop: stop.publish(stop.msg_type()))
            taken, floor, *_ = medians_ms(*works, rounds=40)
            yield Figure(f"`{topic}`{size and ', '}{size}", taken, "ms", "a bare node", floor)
            for subscription in list(graph.node.subscriptions):
                graph.node.destroy_subscription(subscription)


def _until_accepted(graph: Graph, topic: str, message: Any, answers: str, source: str) -> Callable[[], None]:
    arrived, publisher = threading.Event(), graph.publisher(type(message), topic, qos.COMMANDS)

    def on_event(event: msg.MotionEvent) -> None:
        if event.source == source and event.kind == event.ACCEPTED:
            arrived.set()

    def send() -> None:
        arrived.clear()
        publisher.publish(message)
        if not arrived.wait(10):
            raise TimeoutError(f"nothing came of a message on {topic}")

    graph.node.create_subscription(msg.MotionEvent, answers, on_event, qos.COMMANDS)
    wait_until(lambda: publisher.publish(message) or arrived.wait(1), f"{topic} to answer")
    return send
