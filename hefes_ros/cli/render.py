"""`hefes render EXPRESSION OUT.png`: a picture of the avatar, with no running node and no screen."""

import argparse
import re
from pathlib import Path

from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.avatar.still import render_stills
from hefes_ros.avatar.view import check_size
from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.base.files import replacing
from hefes_ros.cli.head import load_with_progress
from hefes_ros.cli.pose_options import add_pose_options, chosen_pose

_FORMATS = {"png": "PNG", "jpg": "JPEG", "jpeg": "JPEG", "webp": "WEBP"}
_SUFFIXES = tuple(f".{name}" for name in _FORMATS)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pose_options(parser)
    parser.add_argument("--out", type=Path, action="append", default=[], help=argparse.SUPPRESS)
    parser.add_argument("misnamed", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--size", default="640x480", metavar="WxH", help="in pixels (default: 640x480)")
    parser.usage = "%(prog)s (EXPRESSION | --affect V A [D]) OUT.png [options]"
    parser.epilog = f"OUT is the picture to write: {', '.join(_SUFFIXES)}"
    # OUT is told by its suffix. As a positional, argparse would give it to --affect, or lose it after an option.
    parse = parser.parse_known_args
    parser.parse_known_args = lambda words, found: parse(list(map(_mark_picture, words)), found)  # type: ignore


def _mark_picture(word: str) -> str:
    return f"--out={word}" if word.lower().endswith(_SUFFIXES) and not word.startswith("--") else word


def run(arguments: argparse.Namespace) -> None:
    if len(arguments.out) != 1:
        raise HefesError(f"name one picture to write, ending in one of {', '.join(_SUFFIXES)}")
    if arguments.misnamed:
        raise HefesError(f"{quoted(arguments.misnamed[0])} is one word too many; put quotes round a name with spaces")
    size, pose = _parse_size(arguments.size), chosen_pose(arguments)
    require_avatar()
    (picture,) = render_stills(load_with_progress(), [pose], *size)
    with replacing(arguments.out[0]) as scratch:
        picture.save(scratch, _FORMATS[arguments.out[0].name.lower().rpartition(".")[2]], quality=92)


def _parse_size(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX,*\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*)?", text)):
        raise HefesError(f"--size {quoted(text)} is not a size; write as in 640x480, or 512 for a square")
    width, height = int(size[1]), int(size[2] or size[1])
    check_size(width, height)
    return width, height
