"""`hefes head`: lists, fetches, checks and exports the avatar's heads."""

import argparse
import textwrap
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np

from hefes_ros.avatar.default_head import cache_file, load_default_head
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.identities import DEFAULT, read_identities
from hefes_ros.avatar.wheel import FILE_NAME, VARIABLE
from hefes_ros.base.errors import FileError, HefesError, quoted, suggestion
from hefes_ros.base.files import MEGABYTE, check_output, write_atomically
from hefes_ros.cli.head_options import HEAD_HELP, console_progress, load_with_progress, timeline_frames
from hefes_ros.cli.pose_options import add_calibration_option, add_library_options
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.formats.heads import identity_named, open_head

_AGES = {"child": "child", "young": "adult", "old": "older"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions.add_parser("list", help="list the identities of the default head")
    fetch = actions.add_parser("fetch", help="download and build the default head, unless it is in the cache")
    fetch.add_argument("identities", nargs="*", metavar="IDENTITY", help="build these in its place")
    offline = f"a copy of {FILE_NAME}, in place of the download; {VARIABLE} does the same"
    fetch.add_argument("--from", dest="wheel", type=Path, metavar="WHEEL", help=offline)
    check = actions.add_parser("check", help="say which channels a head cannot show, and which shapes are unknown")
    check.add_argument("head", nargs="?", default="", metavar="HEAD", help=HEAD_HELP)
    check.add_argument("--shapes", action="store_true", help="also list the shapes that show each channel")
    export = actions.add_parser("export", help="write a head, and perhaps a timeline as its animation, as GLB or X3D")
    export.add_argument("out", type=Path, metavar="OUT", help="ending in .glb or .x3d")
    export.add_argument("--head", default="", help=HEAD_HELP)
    export.add_argument("--names", choices=("facs", "arkit"), default="facs", help="of its targets (default: facs)")
    export.add_argument("--timeline", metavar="FILE", help="a timeline or a recording")
    export.add_argument("--rate", type=float, default=30.0, help="the animation's frames a second (default: 30)")
    landmarks = "the level of H-Anim's landmarks in an X3D of a built-in head; 0 for none (default: 3)"
    export.add_argument("--level", type=int, choices=range(4), default=3, help=landmarks)
    export.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")
    add_library_options(export)
    add_calibration_option(export)


def run(arguments: argparse.Namespace) -> None:
    {"list": _list, "fetch": _fetch, "check": _check, "export": _export}[arguments.action](arguments)


def _list(_: argparse.Namespace) -> None:
    rows = [(each.name, each.ancestry, _AGES[each.age], each.sex, each.style) for each in read_identities().values()]
    for row in [("NAME", "ANCESTRY", "AGE", "SEX", "HAIR"), *rows]:
        print("{:22}{:10}{:7}{:8}{}".format(*row))


def _fetch(arguments: argparse.Namespace) -> None:
    if unknown := [name for name in arguments.identities if not identity_named(name)]:
        raise HefesError(f"unknown identity {quoted(unknown[0])}; {suggestion(unknown[0], read_identities())}")
    for identity in map(identity_named, arguments.identities or [DEFAULT]):
        load_default_head(arguments.wheel, console_progress(), identity)
        print(f"The {identity} head is ready: {cache_file(identity)}")


def _check(arguments: argparse.Namespace) -> None:
    opened = open_head(arguments.head, console_progress())
    head, names = opened.head, STANDARD.names
    rest = head.vertices({})
    missing = [name for index, name in enumerate(names) if not _shows(head, rest, index)]
    near = [names[motion] for motion in sorted(opened.approximated) if names[motion] not in missing]
    print(f"{arguments.head or DEFAULT}: shows {len(names) - len(missing)} of {len(names)} channels")
    _paragraph("Cannot show", missing)
    _paragraph("Only approximates", near)
    _paragraph("Shapes not recognised", [quoted(name)[1:-1] for name in opened.unrecognised])
    for line in (*(f"Taken as: {line}" for line in opened.assumed), *(f"Note: {line}" for line in opened.warnings)):
        print(line)
    for motion, gains in enumerate(head.rig.gains if arguments.shapes else ()):
        if gains.any():
            shapes = ", ".join(f"{quoted(head.rig.shapes[n])[1:-1]} x {gains[n]:.2g}" for n in np.flatnonzero(gains))
            print(f"  {'-' * (motion >= len(names)) + names[motion % len(names)]:16}{shapes}")


def _shows(head: Head, rest: Floats, channel: int) -> bool:
    """Whether it visibly moves the surface. AU8 does so only over an open jaw."""
    pose = STANDARD.pose({"AU26": 1.0} if STANDARD.names[channel] == "AU8" else {})
    before = head.vertices(pose) if pose.any() else rest
    pose[channel] = STANDARD.highest[channel]
    return bool(np.abs(head.vertices(pose) - before).max() > 1e-4)


def _paragraph(title: str, items: Iterable[str]) -> None:
    text = f"{title}: {', '.join(items) or 'none'}"
    print(textwrap.fill(text, 110, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False))


def _export(arguments: argparse.Namespace) -> None:
    from hefes_ros.formats.models.export import export_head
    from hefes_ros.formats.models.x3d_export import export_x3d

    writers: dict[str, Callable[..., bytes]] = {".glb": export_head, ".x3d": partial(export_x3d, level=arguments.level)}
    if not (write := writers.get(arguments.out.suffix.lower())):
        raise FileError(arguments.out, "the file to write must end in .glb or .x3d")
    check_output(arguments.out, arguments.overwrite, *map(Path, filter(None, (arguments.head, arguments.timeline))))
    times, poses = timeline_frames(arguments.timeline, arguments) if arguments.timeline else (None, None)
    content = write(load_with_progress(arguments.head), arguments.names, times, poses)
    write_atomically(arguments.out, content)
    animation = "" if times is None else f", {len(times):,} frames, {times[-1]:.2f} s"
    print(f"wrote {arguments.out}: {len(content) / MEGABYTE:.1f} MB{animation}")
