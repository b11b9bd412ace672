"""The options that commands share for reaching a running face."""

import argparse

from hefes_ros.animation.request import Priority


def add_live_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--namespace", default="/face", help="where the face's nodes are (default: /face)")
    parser.add_argument("--timeout", type=float, default=10.0, metavar="S", help="how long to wait for the face")


def priority(text: str) -> int:
    if text.upper() in Priority.__members__:
        return Priority[text.upper()]
    if not text.isdecimal() or int(text) > 255:
        raise argparse.ArgumentTypeError(f"give 0..255, or one of {', '.join(Priority.__members__).lower()}")
    return int(text)
