"""`hefes landmarks`: lists and draws H-Anim's facial landmarks, and rebuilds a face's motion from them."""

import argparse
import csv
import sys
from pathlib import Path

import numpy as np

from hefes_ros.avatar.head import Head, as_pose
from hefes_ros.avatar.landmarks.places import LEVELS, find_landmarks, find_regions
from hefes_ros.avatar.landmarks.rebuild import METHODS, Rebuilder, measure
from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.base.errors import FileError, require_extra
from hefes_ros.base.files import check_output, replacing
from hefes_ros.cli.head_options import load_with_progress, names_a_file, timeline_frames
from hefes_ros.cli.pose_options import add_calibration_option, add_library_options, open_library
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.facs.expression import resolve

_PANEL = (300, 380)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    listing = actions.add_parser("list", help="list a level's landmarks, with their places in mm")
    listing.add_argument("--csv", action="store_true", help="print CSV in place of a table")
    draw = actions.add_parser("draw", help="draw a level's landmarks and regions")
    draw.add_argument("out", type=Path, metavar="OUT.png")
    draw.add_argument("--no-regions", action="store_true", help="leave the skin in its own colours")
    rebuild = actions.add_parser(
        "rebuild", help="rebuild motion from the landmarks alone, and report each level's error"
    )
    sources = "expressions, FACS notation, timelines or recordings (default: the library's expressions)"
    rebuild.add_argument("sources", nargs="*", metavar="SOURCE", help=sources)
    rebuild.add_argument("--rate", type=float, default=30.0, help="a timeline's frames a second (default: 30)")
    rebuild.add_argument("--picture", dest="out", type=Path, metavar="OUT.png", help="draw the largest pose, rebuilt")
    add_library_options(rebuild)
    add_calibration_option(rebuild)
    for each in (listing, draw):
        each.add_argument("--level", type=int, choices=LEVELS, default=1, help="of expression, LOE (default: 1)")
    for each in (draw, rebuild):
        each.add_argument("--overwrite", action="store_true", help="replace OUT if it exists")
    for each in (listing, draw, rebuild):
        each.add_argument("--head", default="", help="an identity of 'hefes head list'")


def run(arguments: argparse.Namespace) -> None:
    if out := getattr(arguments, "out", None):
        if out.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise FileError(out, "the picture to write must end in .png or .jpg")
        check_output(out, arguments.overwrite)
    {"list": _list, "draw": _draw, "rebuild": _rebuild}[arguments.action](arguments)


def _list(arguments: argparse.Namespace) -> None:
    head = load_with_progress(arguments.head)
    landmarks, regions = find_landmarks(head, arguments.level), find_regions(head, arguments.level)
    rows: list[tuple[object, ...]] = [("number", "name", "x_mm", "y_mm", "z_mm", "vertex", "region_vertices")]
    for index, (name, vertex) in enumerate(landmarks.items()):
        place = (f"{round(1e3 * value, 1) + 0.0:.1f}" for value in head.points[vertex].tolist())
        rows.append((index + 1, name, *place, vertex, np.count_nonzero(regions == index)))
    if arguments.csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
    else:
        print("\n".join("{:>6}  {:38}{:>7}{:>8}{:>8}{:>8}{:>17}".format(*row) for row in rows))


def _draw(arguments: argparse.Namespace) -> None:
    require_extra("plot", "matplotlib")
    from hefes_ros.avatar.landmarks.picture import draw_landmarks

    head = load_with_progress(arguments.head)
    with replacing(arguments.out) as scratch:
        draw_landmarks(head, arguments.level, scratch, not arguments.no_regions)
    print(f"wrote {arguments.out}")


def _rebuild(arguments: argparse.Namespace) -> None:
    if arguments.out:
        require_avatar()
    poses, head = _poses(arguments), load_with_progress(arguments.head)
    rebuilders = {(method, level): Rebuilder(head, level, method) for method in METHODS for level in LEVELS}
    misses = dict(zip(rebuilders, measure(head, list(rebuilders.values()), poses), strict=True))
    print(f"Error on the face's skin over {len(poses):,} pose{'s' * (len(poses) > 1)}, in mm: RMS / worst")
    titles = (f"LOE {level} ({len(rebuilders['still', level].vertices)})" for level in LEVELS)
    print(f"{'':8}" + "".join(f"{title:>15}" for title in titles))
    for method, meaning in METHODS.items():
        cells = (f"{misses[method, level].rms_mm:8.2f} /{misses[method, level].worst_mm:5.1f}" for level in LEVELS)
        print(f"{method:8}{''.join(cells)}   {meaning}")
    if arguments.out:
        _compare(head, poses, [rebuilders["smooth", level] for level in LEVELS], arguments.out)
        print(f"wrote {arguments.out}")


def _poses(arguments: argparse.Namespace) -> list[Floats]:
    expressions, poses = open_library(arguments).expressions, list[Floats]()
    for source in arguments.sources or expressions:
        if names_a_file(source):
            poses += list(timeline_frames(source, arguments)[1])
        else:
            poses.append(resolve(source, expressions, STANDARD)[0])
    return [as_pose(pose) for pose in poses]


def _compare(head: Head, poses: list[Floats], rebuilders: list[Rebuilder], out: Path) -> None:
    """All are lit as the face at rest and have no creases, which the landmarks do not know of."""
    from PIL import Image, ImageDraw

    from hefes_ros.avatar.renderer import Renderer

    true = max(map(head.cage_offsets, poses), key=np.linalg.norm)
    panels = {"true": true}
    for level, rebuilder in zip(LEVELS, rebuilders, strict=True):
        panels[f"smooth, LOE {level}"] = rebuilder.cage_offsets(rebuilder.observe(true)).astype(np.float32)
    with Renderer(head, *_PANEL) as renderer:
        picture = Image.fromarray(np.hstack([renderer.render({}, offsets) for offsets in panels.values()]))
    for number, title in enumerate(panels):
        ImageDraw.Draw(picture).text((number * _PANEL[0] + 6, 4), title, "black")
    with replacing(out) as scratch:
        picture.save(scratch)
