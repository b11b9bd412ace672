"""`hefes play`: a timeline or a recording on a running face, or a command to one that is playing."""

import argparse
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hefes_ros.base.discovery import keep_local_by_default
from hefes_ros.base.errors import HefesError
from hefes_ros.base.signals import stop_on_signals
from hefes_ros.cli.convert import add_recording_options, read_input
from hefes_ros.cli.live_options import add_live_options, priority
from hefes_ros.formats.recordings import write_recording
from hefes_ros.timeline import TIMELINE_SUFFIXES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", type=Path, help="on the machine of the face; Ctrl-C cancels it")
    parser.add_argument("--loop", action="store_true")
    parser.add_argument("--speed", type=float, help="0.05..20; without a file, for what is playing")
    parser.add_argument("--seek", type=float, metavar="S", help="where to begin; without a file, where to go")
    parser.add_argument("--pause", action="store_true", help="hold what is playing still")
    parser.add_argument("--resume", action="store_true")
    parser.add_argument("--priority", type=priority, default="normal", help="0..255 or a name (default: normal)")
    parser.add_argument("--source", default="player", help="a new file replaces its source's last one")
    add_live_options(parser)
    add_recording_options(parser)


def run(arguments: argparse.Namespace) -> int:
    # In the order in which they are carried out.
    commands = {
        "PAUSE": arguments.pause or None,
        "SEEK": arguments.seek,
        "SPEED": arguments.speed,
        "RESUME": arguments.resume or None,
    }
    given = {command: float(value) for command, value in commands.items() if value is not None}
    if (arguments.pause or arguments.resume) if arguments.file else not given:
        raise HefesError("give a file to play, or else --pause, --resume, --seek or --speed for what is playing")
    keep_local_by_default()
    from hefes_ros import action, srv
    from hefes_ros.ros.actions import run_goal
    from hefes_ros.ros.background import BackgroundNode

    with ExitStack() as stack:
        path = arguments.file and _as_the_player_reads_it(arguments, Path(stack.enter_context(TemporaryDirectory())))
        stop = stack.enter_context(stop_on_signals())
        ros = stack.enter_context(BackgroundNode("hefes_play", arguments.namespace))
        if path is None:
            client = ros.node.create_client(srv.ControlPlayback, "control_playback")
            for command, value in given.items():
                call = srv.ControlPlayback.Request(value=value, source=arguments.source)
                call.command = getattr(call, command)
                if not (answer := ros.call(client, call, arguments.timeout)).success:
                    raise HefesError(answer.message)
            print(f"at {answer.position:.2f} s")
            return 0
        goal = action.Play.Goal(path=str(path.absolute()), source=arguments.source, loop=arguments.loop)
        goal.priority, goal.speed, goal.position = (
            int(arguments.priority),
            given.get("SPEED", 1.0),
            given.get("SEEK", 0.0),
        )
        result = run_goal(ros.node, action.Play, "play", goal, arguments.timeout, stop, _show_progress)
    _show("")
    if stop.is_set():
        return 130
    if not result.completed:
        raise HefesError(result.message)
    if result.message:
        print(f"hefes play: {result.message}", file=sys.stderr)
    return 0


def _as_the_player_reads_it(arguments: argparse.Namespace, scratch: Path) -> Path:
    """A goal has no room for the readers' options, so a recording that needs them is converted first."""
    chosen: tuple[object, ...] = (
        arguments.fps,
        arguments.face,
        arguments.full_scale,
        arguments.library,
        arguments.calibration,
    )
    chosen += (arguments.markers, arguments.neutral)
    if all(value is None for value in chosen) and not arguments.emotions and arguments.swap_sideways == "none":
        return arguments.file
    if arguments.file.suffix.lower() in TIMELINE_SUFFIXES:
        raise HefesError(
            "a timeline plays with the face's own library and calibration, and its clips hold their options"
        )
    write_recording(read_input(arguments.file, arguments), scratch / "converted.csv")
    return scratch / "converted.csv"


def _show_progress(feedback: Any) -> None:
    loops, paused = f", loop {feedback.loops + 1}" if feedback.loops else "", ", paused" if feedback.paused else ""
    _show(f"{feedback.position:.1f} of {feedback.duration:.1f} s{loops}{paused}" if feedback.duration else "loading")


def _show(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)
