"""One goal of the `play` action, from loading its file to its result."""

import threading
from collections.abc import Callable, Iterable
from concurrent import futures

from rclpy.action.server import ServerGoalHandle
from rclpy.node import Node

from hefes_ros.action import Play
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior.speech.player import Player
from hefes_ros.ros.goals import OpenGoal
from hefes_ros.timeline.loading import load
from hefes_ros.timeline.playback import Playback
from hefes_ros.timeline.timeline import Stage, Timeline

DEFAULT_SOURCE = "player"


class PlayGoal(OpenGoal):
    def __init__(
        self, node: Node, handle: ServerGoalHandle, stage: Stage, sound: Player, on_loaded: Callable[[], None]
    ) -> None:
        super().__init__(node, handle)
        self.sound = sound
        self.source = handle.request.source or DEFAULT_SOURCE
        self.playback: Playback | None = None
        self._loaded: futures.Future[Timeline] = futures.Future()
        self._loaded.add_done_callback(lambda _: on_loaded())
        threading.Thread(target=self._load, args=(stage,), daemon=True).start()

    def begin_if_loaded(self, now: float, playing: Iterable[Playback]) -> None:
        """Raises what the reader raised."""
        if self.playback is None and self._loaded.done():
            goal = self.handle.request
            options = (self.source, goal.priority, goal.speed, goal.loop, goal.position)
            self.playback = Playback(self._loaded.result(), now, *options, playing)

    def report(self, now: float) -> None:
        """Also while loading, as a sign of life."""
        feedback = Play.Feedback()
        if playback := self.playback:
            feedback.loops, feedback.position = playback.progress(now)
            feedback.duration, feedback.paused = float(playback.timeline.duration), playback.is_paused
        self.handle.publish_feedback(feedback)

    def conclude(self, completed: bool, message: str) -> None:
        if not completed:
            self.sound.stop()
        self.end(completed, Play.Result(completed=completed, message=message))

    def _load(self, stage: Stage) -> None:
        try:
            self._loaded.set_result(load(self.handle.request.path, self.handle.request.timeline, stage))
        except HefesError as error:
            self._loaded.set_exception(error)
        except Exception as error:  # a fault in a reader must end the goal, and not leave it waiting for ever
            self._loaded.set_exception(HefesError(f"it could not be loaded: {error!r}"))
