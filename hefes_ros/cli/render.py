"""`hefes render EXPRESSION OUT.png`: a picture of the avatar, with no running node and no screen."""

import argparse
import re
from pathlib import Path

from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.avatar.still import render_stills
from hefes_ros.avatar.view import check_size
from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import replacing
from hefes_ros.cli.head import load_with_progress
from hefes_ros.cli.pose_options import add_pose_options, chosen_pose

_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pose_options(parser)
    parser.add_argument("out", type=Path, metavar="OUT.png", help="the picture to write: " + ", ".join(_SUFFIXES))
    parser.add_argument("--size", default="640x480", metavar="WxH", help="in pixels (default: 640x480)")


def run(arguments: argparse.Namespace) -> None:
    if arguments.out.suffix.lower() not in _SUFFIXES:
        raise FileError(arguments.out, f"the picture's name comes last, and ends in one of {', '.join(_SUFFIXES)}")
    size, pose = _parse_size(arguments.size), chosen_pose(arguments)
    require_avatar()
    (picture,) = render_stills(load_with_progress(), [pose], *size)
    with replacing(arguments.out) as scratch:
        picture.save(scratch, quality=92)


def _parse_size(text: str) -> tuple[int, int]:
    if not (size := re.fullmatch(r"\s*(\d{1,9})\s*(?:[xX,*\N{MULTIPLICATION SIGN}]\s*(\d{1,9})\s*)?", text)):
        raise HefesError(f"--size {quoted(text)} is not a size; write as in 640x480, or 512 for a square")
    width, height = int(size[1]), int(size[2] or size[1])
    check_size(width, height)
    return width, height
