"""Keeps the expression library: serves it, saves to it and publishes it."""

from collections.abc import Callable
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from hefes_ros import msg, srv
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.expression import Expression
from hefes_ros.ros import qos
from hefes_ros.ros.conversions import expression_from_message, expression_to_message
from hefes_ros.ros.library import LibraryParameters as Parameters
from hefes_ros.ros.parameters import declare
from hefes_ros.synthesis.library import Library

_REFRESH_S = 1.0


class SynthesisNode(Node):
    def __init__(self) -> None:
        super().__init__("synthesis")
        settings = declare(self, Parameters)
        self._library = Library(settings.library, settings.builtin_expressions)
        self._published: dict[str, tuple[Expression, bool]] = {}
        self._messages: dict[str, msg.Expression] = {}
        self._logged_problems: list[str] = []
        self._publisher = self.create_publisher(msg.Library, "library", qos.LATCHED)
        self._serve(srv.ListExpressions, "list_expressions", self._list)
        self._serve(srv.GetExpression, "get_expression", self._get)
        self._serve(srv.SaveExpression, "save_expression", self._save)
        self._serve(srv.DeleteExpression, "delete_expression", self._delete)
        self.create_timer(_REFRESH_S, self._refresh, clock=Clock(clock_type=ClockType.STEADY_TIME))
        self._publish_changes()

    def _serve(self, kind: Any, name: str, handle: Callable[[Any], dict[str, Any]]) -> None:
        def on_call(call: Any, _: Any) -> Any:
            try:
                return kind.Response(**handle(call))
            except HefesError as error:
                return kind.Response(success=False, message=str(error))
            finally:
                self._publish_changes()  # before the answer, so that the caller can use what it saved

        self.create_service(kind, name, on_call)

    def _list(self, _: srv.ListExpressions.Request) -> dict[str, Any]:
        return {"names": list(self._library.expressions)}

    def _get(self, call: srv.GetExpression.Request) -> dict[str, Any]:
        expression = expression_to_message(self._library.get(call.name), self._library.is_builtin(call.name))
        return {"success": True, "expression": expression}

    def _save(self, call: srv.SaveExpression.Request) -> dict[str, Any]:
        path = self._library.save(expression_from_message(call.expression), call.overwrite)
        return {"success": True, "message": f"saved {path}"}

    def _delete(self, call: srv.DeleteExpression.Request) -> dict[str, Any]:
        return {"success": True, "message": f"deleted {self._library.delete(call.name)}"}

    def _refresh(self) -> None:
        self._library.refresh()
        self._publish_changes()

    def _publish_changes(self) -> None:
        library = self._library
        for problem in set(library.problems).difference(self._logged_problems):
            self.get_logger().error(problem)
        self._logged_problems = library.problems
        current = {name: (expression, library.is_builtin(name)) for name, expression in library.expressions.items()}
        if current != self._published:
            self._messages = {
                name: self._messages[name] if entry == self._published.get(name) else expression_to_message(*entry)
                for name, entry in current.items()
            }
            self._published = current
            self._publisher.publish(msg.Library(expressions=list(self._messages.values())))


create = SynthesisNode
