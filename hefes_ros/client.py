"""Moves the face from any Python program.

    from hefes_ros.client import Face

    with Face() as face:
        face.show("happiness", hold=2)

Calls block until animation has answered. They are safe in a node's callback, since the client spins by itself.
"""

import atexit
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from hefes_ros import srv
from hefes_ros.animation.request import EVERY_SOURCE, Mode, Priority, Request
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.gestures import gesture_request
from hefes_ros.ros.background import BackgroundNode, NoAnswerError
from hefes_ros.ros.conversions import request_to_message
from hefes_ros.ros.held import HeldRequests
from hefes_ros.ros.time_gate import knows_the_time

__all__ = ["EVERY_SOURCE", "Face", "HefesError", "Mode", "NoAnswerError", "Priority", "RefusedError", "Request"]


class RefusedError(HefesError):
    """The request was refused, and changed nothing."""


class Face:
    """While it is open, it repeats its unfinished requests to an animation node that has restarted.

    The `options` of its methods are fields of `Request`: source, priority, mode, intensity, start, attack, decay,
    sustain, hold, release and id. Each method returns what was clamped, or "".
    """

    def __init__(
        self, namespace: str = "/face", source: str = "", timeout: float = 10.0, use_sim_time: bool = False
    ) -> None:
        """`source` names the requests that name none themselves; by default it is this client's own."""
        self._background = BackgroundNode("hefes_client", namespace, use_sim_time)
        node = self._background.node
        self.source = source or f"client_{os.getpid()}_{node.get_name()[-4:]}"
        self.timeout = timeout
        self._ids = count(1)
        self._held = HeldRequests(node)
        self._morph = node.create_client(srv.Morph, "morph")
        atexit.register(self.close)

    def show(self, expression: str, **options: Any) -> str:
        """A library name or FACS notation."""
        return self.submit(Request(expression=expression, **options))

    def set(self, values: Mapping[str, float], **options: Any) -> str:
        """Channels by name. It claims only those."""
        return self.submit(Request(names=list(values), values=list(values.values()), **options))

    def animate(self, times: Sequence[float], curves: Mapping[str, Sequence[float]], **options: Any) -> str:
        """Keyframes: for each channel, a value per time. Unless told otherwise, it lets go after the last."""
        if any(len(curve) != len(times) for curve in curves.values()):
            raise RefusedError(f"unequal lengths: each curve needs one value for each of the {len(times)} times")
        values = [value for row in zip(*curves.values(), strict=True) for value in row]
        options = {"attack": 0.05, "hold": 0.0, "release": 0.1, **options}
        return self.submit(Request(names=list(curves), values=values, times=times, **options))

    def feel(self, valence: float, arousal: float, dominance: float | None = None, **options: Any) -> str:
        """A point of the emotional space, by default at the priority MOOD."""
        source = str(options.get("source") or self.source)
        call = srv.Morph.Request(valence=float(valence), arousal=float(arousal), source=source)
        call.dominance, call.use_dominance = float(dominance or 0.0), dominance is not None
        pose = self._background.call(self._morph, call, self.timeout)
        if not pose.success:
            raise RefusedError(pose.message)
        affect = (valence, arousal) if dominance is None else (valence, arousal, dominance)
        options = {"priority": Priority.MOOD, "affect": affect, **options}
        return self.submit(Request(names=pose.names, values=pose.values, times=pose.times, **options))

    def gesture(self, name: str, speed: float = 1.0, **options: Any) -> str:
        """`nod`, `shake` or `tilt`, on top of wherever the head points."""
        return self.submit(replace(gesture_request(name, speed), **{"source": f"{self.source}/gesture", **options}))

    def cancel(self, source: str = "") -> None:
        """Fades out a source's request and drops its waiting ones. EVERY_SOURCE cancels those of all senders."""
        self.submit(Request(source=source, mode=Mode.CANCEL))

    def submit(self, request: Request) -> str:
        named = replace(request, source=request.source or self.source, id=request.id or next(self._ids))
        try:
            message = request_to_message(named)
        except HefesError as error:
            raise RefusedError(str(error)) from None
        with self._held.calling(message) as accepted_by:
            answer = self._background.call(self._held.submit, srv.Submit.Request(request=message), self.timeout)
            if not answer.accepted:
                raise RefusedError(answer.message)
            accepted_by(answer.run_id)
        return answer.message

    def now(self) -> float:
        """ROS time in seconds, as `start` takes it. It waits for simulated time to begin."""
        deadline = time.monotonic() + self.timeout
        while not knows_the_time(self._background.node):
            if time.monotonic() > deadline:
                raise NoAnswerError(f"simulated time has not begun within {self.timeout:g} s; is /clock published?")
            time.sleep(0.005)
        return self._background.node.get_clock().now().nanoseconds / 1e9

    def close(self) -> None:
        """Requests that were accepted run on."""
        atexit.unregister(self.close)
        self._background.close()

    def __enter__(self) -> "Face":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
