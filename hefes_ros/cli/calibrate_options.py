"""The options that commands share for reaching a head's boards."""

import argparse

from hefes_ros.robot.drivers import DRIVERS


def add_board_options(parser: argparse.ArgumentParser, with_port: bool = True) -> None:
    parser.add_argument("--driver", default="", choices=DRIVERS, help="put every servo on one board of this kind")
    if with_port:
        parser.add_argument("--port", default="", help="the board's port, in place of the calibration's")
    parser.add_argument("--baud", type=int, default=0, help="the baud rate, in place of the calibration's")
