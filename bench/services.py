"""Each service and action until it answers, beside a bare node's answer to the same call."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from rclpy.task import Future
from std_srvs.srv import Trigger
from support.graph import Graph, wait_until
from support.robot_face import Servos, start_pipeline

from bench._running import bare_node, large_library, medians_ms, path_of, scratch_graph
from bench.report import Figure
from bench.studio import long_timeline
from hefes_ros import action, msg, srv
from hefes_ros.client import Face
from hefes_ros.ros import qos
from hefes_ros.ros.action_client import LockedActionClient

_POUT = msg.Expression(name="pout", names=["AU18"], values=[0.7], valence=0.3, arousal=-0.8)
_LIBRARY_CALLS = {
    "submit": (srv.Submit, {"request": msg.MotionRequest(source="bench", expression="sad")}),
    "morph": (srv.Morph, {"valence": 0.4, "arousal": 0.1}),
    "list_expressions": (srv.ListExpressions, {}),
    "get_expression": (srv.GetExpression, {"name": "fear"}),
    "save_expression": (srv.SaveExpression, {"expression": _POUT}),
    "delete_expression": (srv.DeleteExpression, {"name": "pout"}),
}
_OTHER_CALLS = {
    "control_playback": (srv.ControlPlayback, {"command": srv.ControlPlayback.Request.SEEK, "value": 3.0}),
    **dict.fromkeys(("speech/stop", "mirror/calibrate", "reboot_servos", "estop", "estop_reset"), (Trigger, {})),
}
_SENTENCE = "The quick brown fox jumps over the lazy dog. "
_GOALS = (
    ("say", "a sentence", action.Say.Goal(text=_SENTENCE, interrupt=True), "speech"),
    ("say", "200 sentences", action.Say.Goal(text=_SENTENCE * 200, interrupt=True), "speech"),
    ("play", "100 keys", action.Play.Goal(timeline=long_timeline(100, 12.0), loop=True), "player/"),
    ("play", "5,000 keys", action.Play.Goal(timeline=long_timeline(), loop=True), "player/"),
)
_KINDS = {action.Say, action.Play, *(kind for kind, _ in (_LIBRARY_CALLS | _OTHER_CALLS).values())}


def measure() -> Iterator[Figure]:
    for saved in (0, 500):
        with scratch_graph() as graph, Servos() as servos, bare_node(graph, *_KINDS):
            start_pipeline(graph, servos, "--library", large_library(graph.folder / "library", saved))
            wait_until(servos.positions)
            yield from _services(graph, _LIBRARY_CALLS, f", {saved} saved expressions" if saved else "")
            if not saved:
                yield from (*_client(graph), *_actions(graph), *_services(graph, _OTHER_CALLS, ""))


def _services(graph: Graph, calls: dict[str, tuple[Any, dict[str, Any]]], size: str) -> Iterator[Figure]:
    """In turns, so that there is always something to delete, and a stop to end."""
    works = [
        _caller(graph, kind, name, kind.Request(**fields))
        for service, (kind, fields) in calls.items()
        for name in (service, f"bare/{path_of(kind)}")
    ]
    for service, (taken, floor) in zip(calls, np.reshape(medians_ms(*works, rounds=30), (-1, 2)), strict=True):
        yield Figure(f"`{service}`{size}", taken, "ms", "a bare service", floor)


def _caller(graph: Graph, kind: Any, name: str, call: Any) -> Callable[[], None]:
    graph.call(kind, name, call)
    client = next(client for client in graph.node.clients if client.srv_name == name)
    return lambda: _wait(client.call_async(call))


def _wait(future: Future) -> Any:
    done = threading.Event()
    future.add_done_callback(lambda _: done.set())
    if not done.wait(20):
        raise TimeoutError("a call was not answered")
    return future.result()


def _client(graph: Graph) -> Iterator[Figure]:
    bare = _caller(graph, srv.Submit, f"bare/{path_of(srv.Submit)}", srv.Submit.Request())
    with Face(graph.namespace) as face:
        shown, felt, floor = medians_ms(lambda: face.show("happiness"), lambda: face.feel(0.5, 0.2), bare)
        face.cancel("*")
    yield Figure("`Face.show`", shown, "ms", "a bare service", floor)
    yield Figure("`Face.feel`", felt, "ms", "a bare service", floor)


def _actions(graph: Graph) -> Iterator[Figure]:
    """Until animation has accepted the first of the goal's own requests."""
    moved, awaited = threading.Event(), [""]

    def on_event(event: msg.MotionEvent) -> None:
        if event.kind == event.ACCEPTED and event.source.startswith(awaited[0]):
            moved.set()

    subscription = graph.node.create_subscription(msg.MotionEvent, "events", on_event, qos.COMMANDS)
    for name, size, goal, awaited[0] in _GOALS:
        kind = getattr(action, name.title())
        ours, bare = (LockedActionClient(graph.node, kind, each) for each in (name, f"bare/{path_of(kind)}"))
        wait_until(lambda ours=ours, bare=bare: ours.server_is_ready() and bare.server_is_ready())
        time.sleep(1)
        handles = []

        def begin(ours: LockedActionClient = ours, goal: Any = goal, handles: list[Any] = handles) -> None:
            moved.clear()
            handles.append(ours.send_goal_async(goal))
            moved.wait(20)

        def end(handles: list[Any] = handles) -> None:
            _wait(_wait(handles.pop()).cancel_goal_async())
            time.sleep(0.2)

        taken, _, floor = medians_ms(
            begin,
            end,
            lambda bare=bare, goal=goal: _wait(_wait(bare.send_goal_async(goal)).get_result_async()),
            rounds=9,
        )
        yield Figure(f"`{name}`, {size}, to its first request", taken, "ms", "a bare action", floor)
    ours.send_goal_async(goal)  # for `control_playback`
    graph.node.destroy_subscription(subscription)
