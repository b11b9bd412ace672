"""What the commands that work on a head share."""

import argparse
import re
import signal
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from hefes_ros.avatar.head import Head
from hefes_ros.avatar.progress import Progress
from hefes_ros.cli.pose_options import open_calibration, open_library
from hefes_ros.facs.channels import Floats
from hefes_ros.formats.heads import load_head

if TYPE_CHECKING:
    from hefes_ros.timeline.timeline import Timeline

HEAD_HELP = "an identity of 'hefes head list', or a .glb, .gltf, .fbx, .x3d, folder of .obj or mapping .yaml"


def load_with_progress(name: str = "") -> Head:
    return load_head(name, console_progress())


def console_progress() -> Progress:
    for number in (signal.SIGTERM, signal.SIGHUP):  # unwinds, so that the download ends with the command
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    return Progress(lambda line: print(line, file=sys.stderr))


def names_a_file(source: str) -> bool:
    """No expression's name or notation has a slash or a suffix."""
    return bool(re.search(r"/|\.[a-zA-Z]", source))


def open_timeline(path: str, arguments: argparse.Namespace) -> tuple["Timeline", Floats, Iterator[Floats]]:
    """A timeline or a recording, with its frames' times at --rate. Each pose is worked out when it is taken."""
    from hefes_ros.timeline.loading import load
    from hefes_ros.timeline.sampling import frame_times, poses
    from hefes_ros.timeline.timeline import Stage

    stage = Stage.of(open_library(arguments).expressions, open_calibration(arguments))
    timeline = load(path, "", stage)
    times = frame_times(timeline, arguments.rate)
    for note in timeline.notes:
        print(f"hefes {arguments.command}: {path}: {note}", file=sys.stderr)
    return timeline, times, poses(timeline.requests, stage.channels, times.tolist())


def timeline_frames(path: str, arguments: argparse.Namespace) -> tuple[Floats, Floats]:
    """The times, and all the poses at once."""
    from hefes_ros.formats.models.export import check_frames

    _, times, poses = open_timeline(path, arguments)
    check_frames(len(times))
    return times, np.array(list(poses))
