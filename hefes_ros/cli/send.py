"""`hefes send`: one motion request."""

import argparse
import sys

from hefes_ros.animation.request import Mode
from hefes_ros.base.discovery import keep_local_by_default
from hefes_ros.base.errors import HefesError
from hefes_ros.behavior import gestures
from hefes_ros.cli.live_options import add_live_options, priority
from hefes_ros.cli.pose_options import add_target_options, check_one_target


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_target_options(parser)
    parser.add_argument("--gesture", choices=gestures.NAMES, help="on top of wherever the head points")
    parser.add_argument("--cancel", action="store_true", help="fade out the source's request; --source '*' is all")
    parser.add_argument("--source", default="command_line", help="a new request replaces its source's last one")
    parser.add_argument("--priority", type=priority, default="normal", help="0..255 or a name (default: normal)")
    parser.add_argument("--mode", type=str.lower, choices=("override", "add", "blend"), default="override")
    parser.add_argument("--attack", type=float, default=0.3, metavar="S", help="default: 0.3")
    parser.add_argument("--decay", type=float, default=0.0, metavar="S", help="default: 0")
    parser.add_argument("--sustain", type=float, default=1.0, metavar="SHARE", help="default: 1")
    parser.add_argument("--hold", type=float, default=3.0, metavar="S", help="default: 3; -1 holds until cancelled")
    parser.add_argument("--release", type=float, default=0.3, metavar="S", help="default: 0.3")
    add_live_options(parser)


def run(arguments: argparse.Namespace) -> None:
    has_pose = arguments.expression is not None or arguments.affect is not None
    if arguments.cancel and (has_pose or arguments.gesture):
        raise HefesError("--cancel takes no expression or gesture; name what to cancel with --source")
    if has_pose or not (arguments.cancel or arguments.gesture):
        check_one_target(arguments)
    keep_local_by_default()
    from hefes_ros.client import Face

    names = ("priority", "intensity", "attack", "decay", "sustain", "hold", "release")
    options = {name: getattr(arguments, name) for name in names} | {"mode": Mode[arguments.mode.upper()]}
    with Face(arguments.namespace, arguments.source, arguments.timeout) as face:
        if arguments.cancel:
            face.cancel()
        clamped = face.gesture(arguments.gesture, intensity=arguments.intensity) if arguments.gesture else ""
        if arguments.affect:
            clamped = face.feel(*arguments.affect, **options)
        elif has_pose:
            clamped = face.show(arguments.expression, **options)
    if clamped:
        print(f"hefes send: {clamped}", file=sys.stderr)
