"""`hefes shapes`: gives a head the visemes, the FACS units and the Vive shapes."""

import argparse
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.base.errors import quoted
from hefes_ros.base.files import MEGABYTE, typed_path, write_atomically
from hefes_ros.cli.avatar_options import add_glb_options, check_glb_output, counted
from hefes_ros.cli.head_options import HEAD_HELP, load_with_progress
from hefes_ros.facs.shape_sets import SETS
from hefes_ros.formats.heads import blaming, identity_named, is_mapping_file

if TYPE_CHECKING:
    from hefes_ros.avatar.imported.full_set import Made
    from hefes_ros.avatar.imported.mapping import HeadMapping
    from hefes_ros.formats.models.avatar_file import AvatarFile

_TITLES = {"visemes": "Visemes", "facs": "FACS", "vive": "Vive"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="OUT.glb")
    parser.add_argument("--head", default="", help=HEAD_HELP)
    sets = "make only this set; may be repeated (default: all three)"
    parser.add_argument("--set", dest="sets", action="append", type=str.lower, choices=SETS, help=sets)
    parser.add_argument("--sources", action="store_true", help="also list the head's shapes behind each one")
    add_glb_options(parser)


def run(arguments: argparse.Namespace) -> None:
    require_avatar()
    from hefes_ros.avatar.imported.full_set import FullSet, Outcome

    check_glb_output(arguments.out, arguments, Path(arguments.head))
    avatar, mapping = _open(arguments.head)
    check_glb_output(arguments.out, arguments, mapping.model)
    groups, report = list(dict.fromkeys(arguments.sets or SETS)), []
    with blaming(mapping.model):
        full_set = FullSet(avatar.model, mapping)

        def new_shapes() -> Iterator[tuple[str, Array, bool]]:
            for made in full_set.shapes(groups):
                report.append(replace(made, offsets=None))
                # What a mapping file said lives on in the action units; else the head's own shapes serve best.
                carries_mapping = bool(mapping.channels) and made.group == "facs" and made.outcome is Outcome.MIXED
                if made.offsets is not None:
                    yield made.name, made.offsets, not carries_mapping

        content = avatar.with_shapes(
            new_shapes(), _to_metres(avatar, mapping, full_set.mixer.to_face), arguments.textures
        )
    write_atomically(arguments.out, content)
    added = sum(made.outcome in (Outcome.MIXED, Outcome.APPROXIMATED) for made in report)
    print(f"wrote {arguments.out}: {len(content) / MEGABYTE:.1f} MB, {counted(added, 'new shape')}")
    for group in groups:
        _print_group(_TITLES[group], [made for made in report if made.group == group], arguments.sources)
    for note in (*full_set.mixer.notes, *avatar.reading.notes):
        print(f"Note: {note}")


def _open(name: str) -> tuple["AvatarFile", "HeadMapping"]:
    from hefes_ros.avatar.imported.mapping import HeadMapping, read_mapping
    from hefes_ros.formats.models.avatar_file import AvatarFile
    from hefes_ros.formats.models.export import export_head

    path = typed_path(name or "default")
    is_file = not identity_named(name) and path.exists()  # the loader knows what to say of a name that is neither
    mapping = read_mapping(path) if is_file and is_mapping_file(path) else HeadMapping(path)
    if is_file and "points" not in mapping.rigging:
        return AvatarFile(mapping.model), mapping
    # These have their shapes only once they are built.
    return AvatarFile(mapping.model, export_head(load_with_progress(name))), HeadMapping(mapping.model)


def _to_metres(avatar: "AvatarFile", mapping: "HeadMapping", to_face: Array) -> Array:
    """A face is scaled to a human's to be mixed; the file keeps the size that it states, if that is at all likely."""
    scale = float(np.linalg.norm(to_face[0])) / 1000
    stated = avatar.model.metres
    is_likely = stated is not None and not mapping.unit and 1 / 5 < stated / scale < 5
    return to_face / 1000 * (stated / scale if stated and is_likely else 1.0)


def _print_group(title: str, shapes: list["Made"], with_sources: bool) -> None:
    from hefes_ros.avatar.imported.full_set import Outcome

    by_outcome = {outcome: [made for made in shapes if made.outcome is outcome] for outcome in Outcome}
    print(
        f"{title}: " + ", ".join(f"{outcome.value} {len(listed)}" for outcome, listed in by_outcome.items() if listed)
    )
    for outcome, listed in by_outcome.items():
        if with_sources:
            for made in listed:
                sources = ", ".join(quoted(name)[1:-1] for name in made.sources) or "rest"
                print(f"  {made.name:24}{outcome.value:16}{'needs ' * (outcome is Outcome.MISSING)}{sources}")
        elif listed and outcome is not Outcome.HAD:
            text = f"{outcome.value}: {', '.join(made.name for made in listed)}"
            print(textwrap.fill(text, 110, initial_indent="  ", subsequent_indent="    "))
