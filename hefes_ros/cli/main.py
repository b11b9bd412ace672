"""Finds the command and imports only that one, so that `hefes --help` is quick."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from hefes_ros.base.errors import HefesError
from hefes_ros.base.stuck import claim_process

COMMANDS = {
    "up": "start a pipeline: sim or robot",
    "node": "run one node",
    "send": "send a motion request to a running face",
    "say": "speak a text, with moving lips",
    "play": "play a timeline or a recording on a running face",
    "record": "record what a running face does, as a timeline",
    "watch": "show who owns each channel of a running face",
    "experiment": "run a study from its protocol, or check the protocol",
    "report": "make tables and plots of a study's results",
    "pose": "print the action units and pulses of an expression",
    "render": "draw an expression or a timeline on the avatar",
    "convert": "convert a recording or a timeline to another format",
    "head": "list, fetch, check and export the avatar's heads",
    "rig": "make a bare mesh animatable, from its feature points",
    "bones": "save a pose of facial bones, and carry it to other avatars as a blendshape",
    "shapes": "give a head the visemes, the FACS units and the Vive shapes",
    "landmarks": "list H-Anim's landmarks, and rebuild a face's motion from them",
    "envelope": "fit attack, decay, sustain and release to a recorded movement",
    "library": "list, save, delete and export expressions",
    "plot": "draw a channel over the emotional space",
    "grid": "export the emotional space as the paper's 21x21 grid",
    "calibrate": "start, check, jog and fit a robot's calibration",
    "doctor": "check the install, the ports and the boards",
    "emulate": "run emulated servo boards",
    "import-face": "import the FACE android's calibration, expressions and animations",
}


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        claim_process()
    words = list(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the arrays are small, and idle workers spin
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="hefes", description="The facial expression engine for ROS 2.")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    parsers = {name: subparsers.add_parser(name, help=text, description=text) for name, text in COMMANDS.items()}
    try:
        if not words or words[0] not in COMMANDS:
            parser.parse_args(words[:1] or ["--help"])  # prints the help or the error, and exits
        command = import_module(f"hefes_ros.cli.{words[0].replace('-', '_')}")
        command.add_arguments(parsers[words[0]])
        parse = getattr(command, "parse", argparse.ArgumentParser.parse_args)
        status = command.run(parse(parsers[words[0]], words[1:], argparse.Namespace(command=words[0])))
        sys.stdout.flush()
    except HefesError as error:
        print(f"hefes {words[0]}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again on exit
        return 141
    return status or 0
