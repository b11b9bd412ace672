"""What `hefes bones` and `hefes shapes` share: both write an avatar again, as GLB."""

import argparse
from pathlib import Path

from hefes_ros.base.errors import FileError
from hefes_ros.base.files import check_output


def add_glb_options(parser: argparse.ArgumentParser) -> None:
    textures = "where to look for textures that are not beside the avatar"
    parser.add_argument("--textures", type=Path, action="append", default=[], metavar="DIR", help=textures)
    parser.add_argument("--overwrite", action="store_true", help="replace a GLB that exists")


def check_glb_output(path: Path, arguments: argparse.Namespace, *inputs: Path) -> None:
    if path.suffix.lower() != ".glb":
        raise FileError(path, "the file to write must end in .glb")
    check_output(path, arguments.overwrite, *inputs)
    check_folders(*arguments.textures)


def check_folders(*folders: Path) -> None:
    for folder in folders:
        if not folder.is_dir():
            raise FileError(folder, "is not a folder")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
