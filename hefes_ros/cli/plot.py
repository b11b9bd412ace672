"""`hefes plot`: the paper's figure 4, for any channel or servo."""

import argparse
from pathlib import Path

from hefes_ros.base.errors import FileError, HefesError, require_extra
from hefes_ros.base.files import replacing
from hefes_ros.cli.pose_options import add_calibration_option, add_space_options, open_calibration, open_space
from hefes_ros.facs.channels import STANDARD, Floats


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("channel", metavar="CHANNEL", help="a channel, or a servo of --calibration")
    parser.add_argument("out", type=Path, metavar="OUT", help="a .png, .svg or .pdf")
    parser.add_argument("--dominance", type=float, help="cut the cube at this dominance")
    add_space_options(parser)
    add_calibration_option(parser)


def run(arguments: argparse.Namespace) -> None:
    if arguments.out.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise FileError(arguments.out, "a plot is written as .png, .svg or .pdf")
    calibration, name = open_calibration(arguments), arguments.channel
    channels = calibration.channels if calibration else STANDARD
    space = open_space(arguments, channels)
    if calibration and name in calibration.positions(space.pose(0, 0)):
        title = f"Position of servo {name}"

        def measure(pose: Floats) -> float:
            return calibration.positions(pose)[name]
    else:
        indices = list(channels.spelling(name).indices)
        channel = channels.channels[indices[0]]
        if not channel.facial:
            raise HefesError(f"the emotional space does not move {channel.name}")
        description = channel.description.partition(",")[0] if len(indices) > 1 else channel.description
        title = " and ".join(channels.names[index] for index in indices) + (f": {description}" if description else "")

        def measure(pose: Floats) -> float:
            return float(pose[indices].mean())

    require_extra("plot", "matplotlib")
    from hefes_ros.morphing.surface_plot import plot_surface

    with replacing(arguments.out) as scratch:
        plot_surface(space, measure, title, arguments.dominance, scratch)
