"""The options that commands share for naming a pose without a running face."""

import argparse
from pathlib import Path

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.facs.channels import STANDARD, ChannelSet, Floats
from hefes_ros.facs.expression import resolve
from hefes_ros.morphing.space import METHODS, EmotionalSpace
from hefes_ros.robot.calibration import Calibration
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.synthesis.library import Library


def add_library_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--library", type=Path, metavar="DIR", help="a folder of expressions, in place of your own")
    parser.add_argument("--no-builtin", action="store_true", help="leave the built-in expressions out")


def add_space_options(parser: argparse.ArgumentParser) -> None:
    add_library_options(parser)
    parser.add_argument("--method", choices=METHODS, default="radial", help="how the emotional space interpolates")


def add_target_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("expression", nargs="?", metavar="EXPRESSION", help="a library name or FACS notation")
    parser.add_argument("--affect", nargs="+", type=float, metavar="X", help="valence, arousal and perhaps dominance")
    parser.add_argument("--intensity", type=float, default=1.0, help="scales the pose")


def add_pose_options(parser: argparse.ArgumentParser) -> None:
    add_target_options(parser)
    add_space_options(parser)


def open_library(arguments: argparse.Namespace) -> Library:
    """Unlike a node, a command stops at a broken file: going on could print the wrong pose."""
    if arguments.library and not arguments.library.is_dir():
        raise FileError(arguments.library, "is not a folder")
    library = Library(arguments.library, builtin=not arguments.no_builtin)
    if library.problems:
        raise HefesError("\n".join(library.problems))
    return library


def open_space(arguments: argparse.Namespace, channels: ChannelSet) -> EmotionalSpace:
    return EmotionalSpace(open_library(arguments).expressions.values(), channels, arguments.method)


def add_calibration_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--calibration", type=Path, metavar="FILE", help="a robot's calibration")


def open_calibration(arguments: argparse.Namespace) -> Calibration | None:
    return read_calibration(arguments.calibration) if arguments.calibration else None


def check_one_target(arguments: argparse.Namespace) -> None:
    if (arguments.expression is None) == (arguments.affect is None):
        raise HefesError("give either an expression or --affect VALENCE AROUSAL [DOMINANCE]")
    if arguments.affect and len(arguments.affect) not in (2, 3):
        raise HefesError("--affect takes valence and arousal, and perhaps dominance")


def chosen_pose(arguments: argparse.Namespace, channels: ChannelSet = STANDARD) -> Floats:
    check_one_target(arguments)
    if not abs(arguments.intensity) < float("inf"):
        raise HefesError("--intensity is not a finite number")
    if arguments.affect:
        pose = open_space(arguments, channels).pose(*arguments.affect)
    else:
        pose = resolve(arguments.expression, open_library(arguments).expressions, channels)[0]
    return channels.clamp(channels.clamp(pose) * arguments.intensity)
