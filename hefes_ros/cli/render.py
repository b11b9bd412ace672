"""`hefes render`: a picture of an expression, or a film of a timeline, with no running node and no screen."""

import argparse
import re
import sys
from pathlib import Path

from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.avatar.still import render_stills
from hefes_ros.avatar.view import SKINS, check_size
from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.base.files import replacing
from hefes_ros.cli.head import HEAD_HELP, load_with_progress
from hefes_ros.cli.pose_options import (
    add_calibration_option,
    add_pose_options,
    chosen_pose,
    open_calibration,
    open_library,
)
from hefes_ros.facs.channels import STANDARD

_FORMATS = {"png": "PNG", "jpg": "JPEG", "jpeg": "JPEG", "webp": "WEBP"}
_SUFFIXES = tuple(f".{name}" for name in _FORMATS)
_FILM_SUFFIXES = (".gif", ".mp4", ".webm", ".mkv")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pose_options(parser)
    add_calibration_option(parser)
    parser.add_argument("--out", type=Path, action="append", default=[], help=argparse.SUPPRESS)
    parser.add_argument("misnamed", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--size", default="640x480", metavar="WxH", help="in pixels (default: 640x480)")
    parser.add_argument("--rate", type=float, default=30.0, help="a film's frames a second (default: 30)")
    parser.add_argument("--head", default="", help=HEAD_HELP)
    parser.add_argument("--skin", choices=SKINS, default=SKINS[0], help="what moves the face (default: blendshape)")
    parser.usage = "%(prog)s (EXPRESSION | --affect V A [D] | TIMELINE | RECORDING) OUT [options]"
    parser.epilog = (
        f"OUT is a picture ({', '.join(_SUFFIXES)}), a film (.webp, {', '.join(_FILM_SUFFIXES)}) or a folder"
    )
    # OUT is told by its suffix. As a positional, argparse would give it to --affect, or lose it after an option.
    parse = parser.parse_known_args
    parser.parse_known_args = lambda words, found: parse(list(map(_mark_picture, words)), found)  # type: ignore


def _mark_picture(word: str) -> str:
    return f"--out={word}" if word.lower().endswith(_SUFFIXES + _FILM_SUFFIXES) and not word.startswith("--") else word


def run(arguments: argparse.Namespace) -> None:
    if re.search(r"/|\.[a-zA-Z]", arguments.expression or ""):  # as no name or notation has
        _render_film(Path(arguments.expression), arguments)
    else:
        _render_picture(arguments)


def _render_film(source: Path, arguments: argparse.Namespace) -> None:
    from hefes_ros.timeline.film import check_film, write_film
    from hefes_ros.timeline.loading import load
    from hefes_ros.timeline.sampling import frame_times, poses
    from hefes_ros.timeline.timeline import Stage

    outs = [*arguments.out, *map(Path, arguments.misnamed)]
    if len(outs) != 1:
        raise HefesError("name one film to write, or one folder for its frames")
    stage = Stage.of(open_library(arguments).expressions, open_calibration(arguments))
    timeline, size = load(str(source), "", stage), _parse_size(arguments.size)
    times = frame_times(timeline, arguments.rate)
    check_film(outs[0], len(times), size)
    for note in timeline.notes:
        print(f"hefes render: {note}", file=sys.stderr)
    require_avatar()
    shown = (pose[: len(STANDARD)] for pose in poses(timeline.requests, stage.channels, times.tolist()))
    pictures = render_stills(load_with_progress(arguments.head), shown, *size, arguments.skin, arguments.rate)
    write_film(outs[0], pictures, arguments.rate, timeline.sounds)
    print(f"wrote {outs[0]}: {len(times):,} frames, {timeline.duration:.2f} s")


def _render_picture(arguments: argparse.Namespace) -> None:
    if len(arguments.out) != 1 or not arguments.out[0].name.lower().endswith(_SUFFIXES):
        raise HefesError(f"name one picture to write, ending in one of {', '.join(_SUFFIXES)}")
    if arguments.misnamed:
        raise HefesError(f"{quoted(arguments.misnamed[0])} is one word too many; put quotes round a name with spaces")
    size, pose = _parse_size(arguments.size), chosen_pose(arguments)
    require_avatar()
    (picture,) = render_stills(load_with_progress(arguments.head), [pose], *size, arguments.skin)
    with replacing(arguments.out[0]) as scratch:
        picture.save(scratch, _FORMATS[arguments.out[0].name.lower().rpartition(".")[2]], quality=92)


def _parse_size(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX,*\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*)?", text)):
        raise HefesError(f"--size {quoted(text)} is not a size; write as in 640x480, or 512 for a square")
    width, height = int(size[1]), int(size[2] or size[1])
    check_size(width, height)
    return width, height
