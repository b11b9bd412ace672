"""The demonstration of `hefes up --demo`. It is an ordinary client of the face."""

import os
import shutil
import sys
import threading
from contextlib import suppress
from pathlib import Path

from std_msgs.msg import String

from hefes_ros.base.errors import HefesError
from hefes_ros.client import Face, NoAnswerError, Priority
from hefes_ros.ros import qos
from hefes_ros.ros.background import BackgroundNode

_EMOTIONS = ("happiness", "sadness", "anger", "fear", "disgust", "surprise")
_EACH_S = 1.5
_WINDOW_DELAY_S = 3.0


class _Stopped(Exception):
    pass


def demonstrate(namespace: str, stop: threading.Event) -> None:
    addresses: list[String] = []
    try:
        with Face(namespace, source="demo", timeout=0.5) as face, BackgroundNode("hefes_demo", namespace) as ros:
            ros.node.create_subscription(String, "studio/address", addresses.append, qos.LATCHED)
            _wait_for_face(face, stop)
            _perform(face, stop)
    except _Stopped:
        return
    except HefesError as error:
        if not stop.is_set():
            print(f"The demonstration stopped: {error}", file=sys.stderr, flush=True)
        return
    hefes = "hefes" if shutil.which("hefes") else os.path.relpath(Path(sys.executable).with_name("hefes"))
    where = "" if namespace == "/face" else f" --namespace {namespace}"
    print(f"The face is yours. In another terminal, try:\n  {hefes} send happiness{where}\n  {hefes} watch{where}")
    address = addresses[-1].data if addresses else ""
    print(f"Or open the studio, and drag on its pad: {address}" if address else "", flush=True)


def _wait_for_face(face: Face, stop: threading.Event) -> None:
    while not stop.is_set():
        with suppress(NoAnswerError):
            face.cancel()
            face.timeout = 5.0
            return
    raise _Stopped


def _perform(face: Face, stop: threading.Event) -> None:
    def announce(what: str, seconds: float) -> None:
        print(what, flush=True)
        if stop.wait(seconds):
            raise _Stopped

    announce("A short demonstration:", _WINDOW_DELAY_S)
    for emotion in _EMOTIONS:
        face.show(emotion, hold=4 * _EACH_S)
        announce(f"  {emotion}", _EACH_S)
    face.animate([0, 0.1, 0.18, 0.42], {"AU43": [0, 1, 1, 0]}, source="demo_blink", priority=Priority.BLINK)
    announce("  a blink over surprise, which gives the wide eyes back", _EACH_S)
    face.feel(0.7, -0.2, attack=0.8, hold=_EACH_S, release=0.8)
    face.gesture("nod")
    announce("  a calm mood, and a nod", 2 * _EACH_S)
