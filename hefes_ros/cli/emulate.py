"""`hefes emulate`: emulated boards on ptys, for any program to drive."""

import argparse
import json
from pathlib import Path

from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import config_file
from hefes_ros.base.signals import stop_on_signals
from hefes_ros.cli.calibrate_options import add_board_options
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.robot.emulators.head import EmulatedHead

_SHOW_S = 0.2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("calibration", nargs="?", type=Path, help="the head to emulate; by default the example")
    add_board_options(parser, with_port=False)
    parser.epilog = 'It prints lines of JSON: {"ports": ...} once, then {"positions": ...} whenever servos have moved.'


def run(arguments: argparse.Namespace) -> None:
    calibration = read_calibration(arguments.calibration or config_file("robots/example.yaml"))
    with stop_on_signals() as stop, EmulatedHead(calibration.rewired(arguments.driver, "", arguments.baud)) as head:
        if not head.ports:
            raise HefesError("no board of this head is on a serial port; servo_display's `emulate` serves all kinds")
        print(json.dumps({"ports": head.ports}), flush=True)
        shown: dict[str, float] = {}
        while not stop.wait(_SHOW_S):
            positions = head.positions()
            if changes := {
                name: positions.get(name) for name in shown | positions if positions.get(name) != shown.get(name)
            }:
                print(json.dumps({"positions": changes}), flush=True)
            shown = positions
