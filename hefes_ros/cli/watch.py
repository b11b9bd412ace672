"""`hefes watch`: a live view of who owns what."""

import argparse
import shutil
import sys
import time
from collections import deque
from typing import Any

from hefes_ros.animation.request import EventKind, Mode
from hefes_ros.base.discovery import keep_local_by_default
from hefes_ros.base.errors import HefesError
from hefes_ros.base.signals import stop_on_signals
from hefes_ros.cli.live_options import add_live_options

_REDRAW_S = 0.1
_SILENCE_S = 1.5
_BAR_WIDTH = 12
_CELL_WIDTH = 52


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--once", action="store_true", help="print the present state and exit")
    add_live_options(parser)


def run(arguments: argparse.Namespace) -> None:
    keep_local_by_default()
    from hefes_ros import msg
    from hefes_ros.ros import qos
    from hefes_ros.ros.background import BackgroundNode

    view = _View()
    with stop_on_signals() as stop, BackgroundNode("hefes_watch", arguments.namespace) as background:
        background.node.create_subscription(msg.ActionUnits, "action_units", view.on_frame, qos.STREAM_IN)
        background.node.create_subscription(msg.Arbitration, "arbitration", view.on_standing, qos.LATCHED)
        background.node.create_subscription(msg.MotionEvent, "events", view.on_event, qos.COMMANDS_IN)
        deadline, shown = time.monotonic() + arguments.timeout, ""
        while not stop.wait(_REDRAW_S):
            if view.frame is None or view.standing is None:
                if time.monotonic() > deadline:
                    raise HefesError(f"no face under {arguments.namespace}; start one with `hefes up sim`")
            elif (text := view.text()) != shown:
                shown = text
                print("\033[H\033[J" + text if sys.stdout.isatty() and not arguments.once else text, flush=True)
                if arguments.once:
                    return


class _View:
    def __init__(self) -> None:
        self.frame: Any = None
        self.standing: Any = None
        self._frame_at = 0.0
        self._troubles: deque[str] = deque(maxlen=4)

    def on_frame(self, frame: Any) -> None:
        self.frame, self._frame_at = frame, time.monotonic()

    def on_standing(self, standing: Any) -> None:
        self.standing = standing

    def on_event(self, event: Any) -> None:
        if event.kind in (EventKind.REFUSED, EventKind.CLAMPED):
            self._troubles.append(f"{time.strftime('%X')} {event.source}: {event.detail}")

    def text(self) -> str:
        standing = self.standing
        lines = [f"{'SOURCE':24} PRIORITY  MODE      CHANNELS  EXPRESSION"]
        requests = zip(standing.sources, standing.priorities, standing.modes, standing.expressions, strict=True)
        for source, priority, mode, expression in reversed(list(requests)):
            owned = standing.owners.count(source)
            lines.append(f"{source:24.24} {priority:8}  {Mode(mode).name.lower():8}  {owned:8}  {expression:.40}")
        lines += ["", *self._channel_lines(), "", *list(self._troubles)]
        if time.monotonic() - self._frame_at > _SILENCE_S:
            lines.insert(0, "No frames are arriving: animation has stopped, or its clock is paused.")
        # Other nodes choose these names, and must not steer the terminal with them.
        return "\n".join("".join(char if char.isprintable() else "?" for char in line.rstrip()) for line in lines)

    def _channel_lines(self) -> list[str]:
        owners = dict(zip(self.standing.names, self.standing.owners, strict=True))
        cells = [
            f"{name:12.12} {value:5.2f} {'#' * round(min(abs(value), 1) * _BAR_WIDTH):{_BAR_WIDTH}} "
            f"{owners.get(name, ''):.19}".ljust(_CELL_WIDTH)
            for name, value in zip(self.frame.names, self.frame.values, strict=False)
            if abs(value) >= 0.005
        ]
        columns = max(shutil.get_terminal_size().columns // _CELL_WIDTH, 1)
        rows = -(-len(cells) // columns)
        return ["".join(cells[row::rows]) for row in range(rows)] or ["Every channel is at rest."]
