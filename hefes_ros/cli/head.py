"""`hefes head fetch`: gets the avatar's head ahead of its first use."""

import argparse
import signal
import sys
from pathlib import Path

from hefes_ros.avatar.default_head import cache_file, load_default_head
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.wheel import FILE_NAME, VARIABLE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    fetch = actions.add_parser("fetch", help="download and build the default head, unless it is in the cache")
    offline = f"a copy of {FILE_NAME}, in place of the download; {VARIABLE} does the same"
    fetch.add_argument("--from", dest="wheel", type=Path, metavar="WHEEL", help=offline)


def run(arguments: argparse.Namespace) -> None:
    load_with_progress(arguments.wheel)
    print(f"The default head is ready: {cache_file()}")


def load_with_progress(wheel: Path | None = None) -> Head:
    for number in (signal.SIGTERM, signal.SIGHUP):  # unwinds, so that the download ends with the command
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    return load_default_head(wheel, Progress(lambda line: print(line, file=sys.stderr)))
