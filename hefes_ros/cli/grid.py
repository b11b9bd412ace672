"""`hefes grid`: the emotional space as a table."""

import argparse
from itertools import product
from pathlib import Path

import numpy as np

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import check_output, replacing
from hefes_ros.cli.pose_options import add_calibration_option, add_space_options, open_calibration, open_space
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.table_writer import write_numbers
from hefes_ros.morphing.space import PAPER_GRID_SIZE, grid_axis

MAX_SIZE = 501


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT.csv")
    parser.add_argument("--size", type=int, default=PAPER_GRID_SIZE, help="points per axis (default: 21)")
    parser.add_argument("--dominance", type=float, help="cut the cube at this dominance")
    parser.add_argument("--overwrite", action="store_true", help="replace OUT if it is already there")
    add_space_options(parser)
    add_calibration_option(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.out.suffix.lower() != ".csv":
        raise FileError(arguments.out, "the grid is written as .csv")
    check_output(arguments.out, arguments.overwrite)
    if not 2 <= arguments.size <= MAX_SIZE:
        raise HefesError(f"--size {arguments.size} is outside 2..{MAX_SIZE}")
    calibration = open_calibration(arguments)
    channels = calibration.channels if calibration else STANDARD
    poses = open_space(arguments, channels).grid(arguments.size, arguments.dominance).reshape(-1, len(channels))
    points = np.array(list(product(grid_axis(arguments.size), repeat=2)))
    header = ["valence", "arousal", *np.array(channels.names)[channels.facial]]
    with replacing(arguments.out) as scratch:
        write_numbers(scratch, header, [*points.T, *poses.T[channels.facial]])
