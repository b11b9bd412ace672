"""The options that commands share for reaching a head's boards and writing its files."""

import argparse
from pathlib import Path

from hefes_ros.base.errors import FileError
from hefes_ros.base.files import MEGABYTE, read_bytes
from hefes_ros.robot.drivers import DRIVERS


def add_board_options(parser: argparse.ArgumentParser, with_port: bool = True) -> None:
    parser.add_argument("--driver", default="", choices=DRIVERS, help="put every servo on one board of this kind")
    if with_port:
        parser.add_argument("--port", default="", help="the board's port, in place of the calibration's")
    parser.add_argument("--baud", type=int, default=0, help="the baud rate, in place of the calibration's")


def add_overwrite_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")


def refuse_to_overwrite(arguments: argparse.Namespace, path: Path, text: str) -> None:
    if not arguments.overwrite and path.exists() and read_bytes(path, MEGABYTE) != text.encode():
        raise FileError(path, "exists, and differs from what would be written; --overwrite replaces it")
