"""`hefes head fetch`: gets the avatar's head ahead of its first use."""

import argparse
import signal
import sys
from pathlib import Path

from hefes_ros.avatar.default_head import cache_file, load_default_head
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.wheel import FILE_NAME, VARIABLE
from hefes_ros.formats.heads import load_head

HEAD_HELP = "an identity of 'hefes head list', or a .glb, .gltf, .fbx, folder of .obj or mapping .yaml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    fetch = actions.add_parser("fetch", help="download and build the default head, unless it is in the cache")
    offline = f"a copy of {FILE_NAME}, in place of the download; {VARIABLE} does the same"
    fetch.add_argument("--from", dest="wheel", type=Path, metavar="WHEEL", help=offline)


def run(arguments: argparse.Namespace) -> None:
    load_default_head(arguments.wheel, _progress())
    print(f"The default head is ready: {cache_file()}")


def load_with_progress(name: str = "") -> Head:
    return load_head(name, _progress())


def _progress() -> Progress:
    for number in (signal.SIGTERM, signal.SIGHUP):  # unwinds, so that the download ends with the command
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    return Progress(lambda line: print(line, file=sys.stderr))
