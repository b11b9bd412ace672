"""`hefes pose`: an expression as JSON, without a running node."""

import argparse
import json

from hefes_ros.cli.pose_options import add_calibration_option, add_pose_options, chosen_pose, open_calibration
from hefes_ros.facs.channels import STANDARD


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_pose_options(parser)
    add_calibration_option(parser)


def run(arguments: argparse.Namespace) -> None:
    calibration = open_calibration(arguments)
    channels = calibration.channels if calibration else STANDARD
    pose = chosen_pose(arguments, channels)
    duty_us = calibration.duty_us(pose) if calibration else {}
    result = {
        "action_units": {
            name: round(value, 6) + 0.0 for name, value in zip(channels.names, pose.tolist(), strict=True)
        },
        "duty_us": {servo: round(pulse, 2) for servo, pulse in duty_us.items()},
    }
    print(json.dumps(result, indent=2))
