"""The one way in which every display gets its head."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.identities import DEFAULT, read_identities
from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.avatar.progress import Progress
from hefes_ros.base.errors import FileError, HefesError, quoted, suggestion
from hefes_ros.base.files import typed_path

if TYPE_CHECKING:
    from hefes_ros.avatar.imported.mapping import HeadMapping
    from hefes_ros.avatar.imported.model import Model
    from hefes_ros.formats.models.reading import Reading

_FORMATS = "a .glb, .gltf, .x3d or binary .fbx file, a folder of .obj files, or a mapping .yaml"


@dataclass(frozen=True)
class OpenedHead:
    head: Head
    approximated: frozenset[int] = frozenset()  # motions, as in facs.shape_names
    unrecognised: tuple[str, ...] = ()  # shapes
    assumed: tuple[str, ...] = ()  # units, axes and sides
    warnings: tuple[str, ...] = ()  # what is missing


def load_head(name: str = "", progress: Progress | None = None) -> Head:
    """`name` is empty for the default head, an identity's name, or a path."""
    progress = progress or Progress()
    opened = open_head(name, progress)
    for warning in opened.warnings:
        progress.tell(f"{name}: {warning}")
    return opened.head


def open_head(name: str = "", progress: Progress | None = None) -> OpenedHead:
    """`load_head`, with what was found out on the way."""
    if identity := identity_named(name):
        return OpenedHead(load_default_head(progress=progress, identity=identity))
    if os.path.exists(path := typed_path(name)):  # noqa: PTH110 (Path's raises for a folder that may not be read)
        return _open_file(path, progress or Progress())
    if "/" in name or "." in name:
        raise FileError(name[:300], "there is no such file or folder")
    raise HefesError(f"unknown head {quoted(name)}; {suggestion(name, read_identities())}")


def identity_named(name: str) -> str:
    """Empty if it is none."""
    spelt = name.strip().casefold().replace("_", "-").replace(" ", "-") or DEFAULT
    return spelt if spelt in read_identities() else ""


def is_mapping_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and path.is_file()


def _open_file(path: Path, progress: Progress) -> OpenedHead:
    require_avatar()
    from hefes_ros.avatar.imported.fit import fit_head
    from hefes_ros.avatar.imported.mapping import HeadMapping, gather_shapes, read_mapping
    from hefes_ros.avatar.imported.solid import read_shapes
    from hefes_ros.formats.models.exported import restore_head
    from hefes_ros.formats.models.reading import Reading

    is_mapped = is_mapping_file(path)
    mapping = read_mapping(path) if is_mapped else HeadMapping(path)
    reading = Reading(mapping.model)
    model = read_model(reading)
    if "points" in mapping.rigging:
        return _open_rigged(path, model, mapping, reading, progress)
    with blaming(mapping.model):
        if not is_mapped and (restored := restore_head(model, reading)):
            return OpenedHead(restored)
    names = list(gather_shapes(model))
    if not names:
        cure = "`hefes rig` gives a bare mesh some, and `hefes bones` an avatar with facial bones"
        raise reading.error(f"has no shapes (morph targets or blendshapes), so it cannot show an expression; {cure}")
    with blaming(mapping.model):
        choice, shapes = read_shapes(model, mapping)
    if not choice.shown:
        listed = ", ".join(quoted(name, 40) for name in names[:60]) + ", ..." * (len(names) > 60)
        raise reading.error(f"none of its shapes shows a channel; map them in a file (docs/heads.md). It has {listed}")
    with blaming(mapping.model):
        head, assumed = fit_head(model, choice, shapes, mapping, progress)
    return OpenedHead(head, choice.approximated, choice.unrecognised, tuple(assumed), tuple(reading.notes))


def _open_rigged(
    path: Path, model: "Model", mapping: "HeadMapping", reading: "Reading", progress: Progress
) -> OpenedHead:
    from hefes_ros.avatar.rigging.bare import BareMesh
    from hefes_ros.avatar.rigging.fit import rig_head
    from hefes_ros.avatar.rigging.picks import read_picks

    with blaming(mapping.model):
        mesh = BareMesh(model)
    with blaming(path):
        rigged = rig_head(mesh, read_picks(mapping.rigging, len(mesh.points), mesh.topology), mapping, progress)
    warnings = (*reading.notes, *rigged.warnings)
    return OpenedHead(rigged.head, rigged.choice.approximated, (), tuple(rigged.notes), warnings)


def read_model(reading: "Reading") -> "Model":
    from hefes_ros.formats.models import fbx, fbx_records, gltf, gltf_data, obj, vrml, x3d

    suffix = reading.path.suffix.lower()
    if reading.path.is_dir() or suffix == ".obj":
        return obj.read_obj(reading)
    content = reading.content(reading.path)
    if content.startswith(fbx_records.MAGIC):
        return fbx.read_fbx(content, reading)
    if content.startswith(b"version https://git-lfs"):
        raise reading.error("is only a Git LFS pointer; get the file itself with: git lfs pull")
    if content and suffix == ".x3d":
        return x3d.read_x3d(content, reading)
    if content and suffix == ".wrl":
        return vrml.read_vrml(content, reading)
    if content.startswith(gltf_data.MAGIC) or (content and suffix == ".gltf"):
        return gltf.read_gltf(content, reading)
    if suffix == ".fbx" and content:
        raise reading.error("is not binary FBX; export it again as binary, not ASCII")
    raise reading.error(f"is not a head; give {_FORMATS}" if content else "is empty")


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except HefesError as error:
        raise FileError(path, str(error)) from None
