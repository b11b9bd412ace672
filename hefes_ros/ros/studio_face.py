"""The studio's interface to the face, over ROS."""

from array import array
from collections.abc import Callable, Mapping
from concurrent.futures import Future

from rclpy.node import Node
from std_srvs.srv import Trigger

from hefes_ros import msg, srv
from hefes_ros.animation.request import Request
from hefes_ros.facs.expression import Expression
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import expression_to_message, request_to_message
from hefes_ros.ros.library import LibraryParameters, follow_library
from hefes_ros.ros.studio_calls import Calls, new_future
from hefes_ros.ros.studio_goals import Goals
from hefes_ros.ros.studio_watch import Watch
from hefes_ros.studio.face import PLAYING_SOURCES, Goal, Seen, Steering
from hefes_ros.synthesis.library import Library

_JOG_DEPTH = 32


class RosFace:
    """Messages are published on the caller's thread, which saves a hop. All else goes to the executor's."""

    def __init__(self, node: Node, parameters: LibraryParameters) -> None:
        library = Library(parameters.library, parameters.builtin_expressions)
        self.seen = Seen(builtin=frozenset(filter(library.is_builtin, library.expressions)))
        self._calls, self._goals, self._watch = Calls(node), Goals(node), Watch(node, self.seen)
        self._requests = node.create_publisher(msg.MotionRequest, "request", qos.COMMANDS)
        self._affects = node.create_publisher(msg.Affect, "affect", qos.COMMANDS)
        self._jogs = node.create_publisher(msg.Jog, "jog", _JOG_DEPTH)
        self._estop = node.create_client(Trigger, "estop")
        self._reset = node.create_client(Trigger, "estop_reset")
        self._save = node.create_client(srv.SaveExpression, "save_expression")
        self._delete = node.create_client(srv.DeleteExpression, "delete_expression")
        self._control = node.create_client(srv.ControlPlayback, "control_playback")
        follow_library(node, parameters, self._on_expressions)
        node.create_subscription(msg.Library, "library", self._on_library, qos.LATCHED)
        for source in PLAYING_SOURCES:  # an empty goal ends the loop or the pause that a killed studio has left
            self.play(Goal("", source, 0.0, 1.0, False), lambda _: None)

    def close(self) -> None:
        """On the executor's thread."""
        self._goals.stop()

    def watch(self, is_watched: bool) -> None:
        self._calls.soon(lambda: self._watch.switch(is_watched))

    def send(self, request: Request) -> None:
        self._requests.publish(request_to_message(request))

    def feel(self, request: Request) -> None:
        point = dict(zip(("valence", "arousal", "dominance"), map(float, request.affect), strict=False))
        envelope = {name: float(getattr(request, name)) for name in ("attack", "hold", "release")}
        affect = msg.Affect(source=request.source, priority=int(request.priority), **point, **envelope)
        affect.use_dominance = "dominance" in point
        self._affects.publish(affect)

    def jog(self, positions: Mapping[str, float], hold_s: float) -> None:
        self._jogs.publish(msg.Jog(names=list(positions), positions=array("d", positions.values()), hold=hold_s))

    def estop(self) -> "Future[str]":
        return self._calls.call(self._estop, Trigger.Request(), "servo_display", is_repeatable=True)

    def reset_estop(self) -> "Future[str]":
        """Never repeated: a late copy could end a newer stop."""
        return self._calls.call(self._reset, Trigger.Request(), "servo_display")

    def save_expression(self, expression: Expression, overwrite: bool) -> "Future[str]":
        call = srv.SaveExpression.Request(expression=expression_to_message(expression), overwrite=overwrite)
        return self._calls.call(self._save, call, "synthesis")

    def delete_expression(self, name: str) -> "Future[str]":
        return self._calls.call(self._delete, srv.DeleteExpression.Request(name=name), "synthesis")

    def play(self, goal: Goal, on_position: Callable[[float], object]) -> "Future[str]":
        result = new_future()
        self._calls.soon(lambda: self._goals.play(goal, on_position, result))
        return result

    def steer(self, source: str, command: Steering, value: float = 0.0) -> "Future[str]":
        call = srv.ControlPlayback.Request(source=source, value=float(value))
        call.command = getattr(call, command.upper())
        return self._calls.call(self._control, call, "player")

    def stop_playing(self, source: str) -> None:
        self._calls.soon(lambda: self._goals.stop(source))

    def _on_expressions(self, expressions: Mapping[str, Expression]) -> None:
        self.seen.expressions = expressions

    def _on_library(self, library: msg.Library) -> None:
        self.seen.builtin = frozenset(entry.name for entry in library.expressions if entry.builtin)
