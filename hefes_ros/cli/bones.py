"""`hefes bones`: saves poses of an avatar's facial bones, and bakes them to blendshapes on any with that skeleton."""

import argparse
from importlib import import_module
from pathlib import Path

from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.cli.avatar_options import add_glb_options
from hefes_ros.cli.pose_options import add_library_options

_AVATAR = "a .glb, .gltf or binary .fbx with facial bones"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, text: str, source: str = "avatar") -> argparse.ArgumentParser:
        own = actions.add_parser(name, help=text, description=text)
        if name != "list":
            own.add_argument("poses", type=Path, metavar="POSES.json")
        own.add_argument(source, type=Path, metavar=source.upper(), help=_AVATAR if source == "avatar" else None)
        own.add_argument("--head-bone", default="", metavar="BONE", help="the bone that the facial ones hang from")
        if name in ("set", "take", "fit"):
            own.add_argument("--overwrite", action="store_true", help="replace a pose of the same name")
        elif name != "list":
            own.add_argument("--only", action="append", metavar="POSE", help="just this pose; may be repeated")
            own.add_argument("--replace", action="store_true", help="replace an avatar's own shape of the same name")
            add_glb_options(own)
        return own

    action("list", "list an avatar's facial bones")

    typed = action("set", "save a pose from typed moves and turns; x is to the face's left, y up and z forward")
    typed.add_argument("name", metavar="NAME", help="of the pose, and so of its shape")
    changes = {"move": "in millimetres", "turn": "in degrees, about the bone's joint", "scale": "about its joint"}
    for option, text in changes.items():
        typed.add_argument(f"--{option}", nargs=4, action="append", default=[], metavar=("BONE", *"XYZ"), help=text)

    take = action("take", "save the pose of a copy of the avatar that was posed in a 3D program")
    take.add_argument("copy", type=Path, metavar="POSED", help="the copy, exported with its skin")
    take.add_argument("name", metavar="NAME", help="of the pose, and so of its shape")
    take.add_argument("--animation", default="", metavar="NAME", help="take it from this animation of a glTF")
    take.add_argument("--time", type=float, metavar="SECONDS", help="at this time (default: its end)")

    fit = action("fit", "save the poses that come nearest to an avatar's shapes or expressions")
    wanted = "a shape, a library name or FACS notation; NAME=... names the pose (default: every shape)"
    fit.add_argument("wanted", nargs="*", metavar="SHAPE", help=wanted)
    add_library_options(fit)

    bake = action("bake", "write an avatar as GLB, with each pose as a blendshape")
    bake.add_argument("out", type=Path, metavar="OUT.glb")

    carry = action("carry", "bake the poses on every avatar in a folder and below it", "folder")
    carry.add_argument("out", type=Path, metavar="OUT_FOLDER")


def run(arguments: argparse.Namespace) -> int | None:
    require_avatar()
    part = "baking" if arguments.action in ("bake", "carry") else "posing"  # imported late, so that --help is quick
    return import_module(f"hefes_ros.cli.bones_{part}").ACTIONS[arguments.action](arguments)
