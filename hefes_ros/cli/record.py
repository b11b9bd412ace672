"""`hefes record`: what the face does, as a timeline or as CSV."""

import argparse
import math
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from hefes_ros.base.discovery import keep_local_by_default
from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import check_output, write_atomically
from hefes_ros.base.signals import stop_on_signals
from hefes_ros.cli.live_options import add_live_options
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.recordings import write_recording
from hefes_ros.timeline.reading import is_timeline
from hefes_ros.timeline.recorder import MAX_FRAMES, Recorder
from hefes_ros.timeline.writing import write_timeline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT", help="a timeline (.yaml), or every frame (.csv)")
    parser.add_argument("--duration", type=float, default=math.inf, metavar="S", help="default: until Ctrl-C")
    parser.add_argument("--overwrite", action="store_true", help="replace OUT if it is already there")
    add_live_options(parser)


def run(arguments: argparse.Namespace) -> None:
    _check_output(arguments.out, arguments.overwrite)
    keep_local_by_default()
    from hefes_ros import msg
    from hefes_ros.ros import qos
    from hefes_ros.ros.background import BackgroundNode, no_answer
    from hefes_ros.ros.conversions import from_stamp

    recorder = Recorder()

    def on_frame(frame: Any) -> None:
        if not recorder.frames:
            print("Recording. Ctrl-C ends it.", file=sys.stderr, flush=True)
        recorder.add(from_stamp(frame.header.stamp), frame.names, frame.values)

    with stop_on_signals() as stop:
        with BackgroundNode("hefes_record", arguments.namespace) as ros:
            ros.node.create_subscription(msg.ActionUnits, "action_units", on_frame, qos.COMMANDS_IN)
            deadline = time.monotonic() + arguments.timeout
            while not stop.wait(0.02) and recorder.duration < arguments.duration and recorder.frames < MAX_FRAMES:
                if not recorder.frames and time.monotonic() > deadline:
                    raise no_answer(ros.node, "action_units", arguments.timeout)
        if not recorder.frames:
            raise HefesError("stopped before the first frame; nothing was written")
        print(f"wrote {_save(recorder.recording(), arguments.out)}: {recorder.duration:.2f} s")


def _check_output(path: Path, overwrite: bool) -> None:
    """Before the take, which cannot be repeated."""
    if not is_timeline(path) and path.suffix.lower() != ".csv":
        raise FileError(path, "a take is written as .yaml or .csv")
    check_output(path, overwrite)
    trial = path.with_name(f".{path.name}.trial")
    write_atomically(trial, "room")
    trial.unlink()


def _save(recording: Recording, path: Path) -> Path:
    """The take must not be lost because it is too long for a timeline, or because the disk has filled meanwhile."""
    rescue = f"{path.stem}-{time.strftime('%Y%m%d-%H%M%S')}.csv"
    for place in (path, path.with_name(rescue)):
        try:
            (write_timeline if is_timeline(place) else write_recording)(recording, place)
            return place
        except FileError as error:
            print(f"hefes record: {error}", file=sys.stderr)
    write_recording(recording, place := Path(tempfile.mkdtemp(prefix="hefes-"), rescue))
    return place
