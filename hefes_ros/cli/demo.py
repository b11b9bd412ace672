"""The demonstration of `hefes up --demo`. It is an ordinary client of the face."""

import os
import shutil
import sys
import threading
import time
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sensor_msgs.msg import Image

from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import cache_folder, replacing
from hefes_ros.client import Face, NoAnswerError, Priority
from hefes_ros.ros import qos
from hefes_ros.ros.background import BackgroundNode

_EMOTIONS = ("happiness", "sadness", "anger", "fear", "disgust", "surprise")
_EACH_S = 1.5
_AVATAR_PATIENCE_S = 20.0
_FILM_FRAME_S = 0.06


class _Stopped(Exception):
    pass


def demonstrate(namespace: str, has_avatar: bool, stop: threading.Event) -> None:
    def pause(seconds: float) -> None:
        if stop.wait(seconds):
            raise _Stopped

    try:
        with Face(namespace, source="demo", timeout=0.5) as face, ExitStack() as filming:
            _wait_for_face(face, stop)
            film = _Film(filming.enter_context(BackgroundNode("hefes_demo", namespace))) if has_avatar else None
            deadline = time.monotonic() + _AVATAR_PATIENCE_S
            while film and not film.frames and time.monotonic() < deadline:
                pause(0.1)
            for emotion in _EMOTIONS:
                print(f"  {emotion}", flush=True)
                face.show(emotion, hold=4 * _EACH_S)
                pause(_EACH_S)
            print("  a blink over surprise, which gives the wide eyes back", flush=True)
            face.animate([0, 0.1, 0.18, 0.42], {"AU43": [0, 1, 1, 0]}, source="demo_blink", priority=Priority.BLINK)
            pause(_EACH_S)
            print("  a calm mood, and a look to the left", flush=True)
            face.feel(0.7, -0.2, attack=0.8, hold=_EACH_S, release=0.8)
            glance = {"eye_yaw": [0, 0.35, 0.1, 0.1, 0], "head_yaw": [0, 0.05, 0.35, 0.35, 0]}
            face.animate([0, 0.15, 0.8, 1.5, 2.4], glance, source="demo_gaze", priority=Priority.GAZE)
            pause(3.0)
        if film and film.frames and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            print(f"There is no screen. To see what the avatar showed, open {film.save()}", flush=True)
        hefes = "hefes" if shutil.which("hefes") else os.path.relpath(Path(sys.executable).with_name("hefes"))
        where = "" if namespace == "/face" else f" --namespace {namespace}"
        print(
            f"The face is yours. In another terminal:\n  {hefes} send happiness{where}\n  {hefes} watch{where}",
            flush=True,
        )
    except _Stopped:
        pass
    except HefesError as error:
        if not stop.is_set():
            print(f"The demonstration stopped: {error}", file=sys.stderr, flush=True)


def _wait_for_face(face: Face, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            face.cancel()
        except NoAnswerError:
            continue
        face.timeout = 5.0
        return
    raise _Stopped


class _Film:
    """Frames of the avatar's image topic."""

    def __init__(self, background: BackgroundNode) -> None:
        self.frames: list[tuple[float, Any]] = []
        if find_spec("PIL"):
            background.node.create_subscription(Image, "avatar/image", self._on_image, qos.STREAM_IN)

    def _on_image(self, image: Image) -> None:
        if not self.frames or time.monotonic() - self.frames[-1][0] >= _FILM_FRAME_S:
            self.frames.append((time.monotonic(), image))

    def save(self) -> Path:
        from PIL import Image as Picture

        times = [taken for taken, _ in self.frames]
        durations_ms = [
            round((after - before) * 1000) for before, after in zip(times, [*times[1:], times[-1] + 1], strict=True)
        ]
        first, *others = (Picture.frombytes("RGB", (image.width, image.height), image.data) for _, image in self.frames)
        path = cache_folder() / "demo.webp"
        with replacing(path) as scratch:
            first.save(scratch, save_all=True, append_images=others, duration=durations_ms, loop=0, method=0)
        return path
