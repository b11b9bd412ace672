"""The meshes that the rigging page may open, and where it saves their feature points."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from hefes_ros.avatar.libraries import require_avatar
from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import read_bytes
from hefes_ros.studio.asked import is_inside
from hefes_ros.studio.shelf import replaceable_revision

if TYPE_CHECKING:
    from hefes_ros.formats.rigging_file import Rigging

_SUFFIXES = (".obj", ".glb", ".gltf", ".fbx", ".x3d", ".wrl", ".yaml", ".yml")
_MOST_LISTED = 2000


@dataclass(frozen=True)
class Job:
    rigging: "Rigging"
    out: Path
    revision: str  # of `out`, that a save may replace unasked


class Meshes(Protocol):
    folder: Path

    def names(self) -> list[str]: ...

    def open(self, name: str) -> Job: ...


def open_job(given: Path, out: Path | None = None, within: Path | None = None) -> Job:
    """`given` is a mesh or a mapping file. Work that was saved for a mesh is taken up again."""
    require_avatar()
    from hefes_ros.avatar.imported.mapping import MAX_BYTES
    from hefes_ros.formats.heads import is_mapping_file
    from hefes_ros.formats.rigging_file import mapping_of, open_rigging, resumed

    out = out or (given if is_mapping_file(given) else given.parent / f"{given.stem or given.resolve().name}.yaml")
    _check_within(within, given, out)
    saved = None if is_mapping_file(given) else resumed(given, out)
    mapping = saved or mapping_of(given)
    _check_within(within, mapping.model)
    is_own = saved or (out == given and not (mapping.channels or mapping.unit))  # those two would be lost
    revision = replaceable_revision(read_bytes(out, MAX_BYTES)) if is_own else ""
    return Job(open_rigging(mapping), out, revision)


def _check_within(folder: Path | None, *paths: Path) -> None:
    for path in paths:
        if folder and not is_inside(folder, path):
            raise HefesError(f"the studio opens heads only inside {folder}; move {quoted(path.name)} there")


@dataclass
class MeshFolder:
    """Names are those of its files, and of the files in its folders. To open one, it is looked up in the listing."""

    folder: Path

    def names(self) -> list[str]:
        try:
            paths = [path for pattern in ("*", "*/*") for path in self.folder.glob(pattern)]
            names = [path.relative_to(self.folder).as_posix() for path in paths if path.is_file()]
        except OSError as error:
            raise FileError(self.folder, f"cannot be read as a folder: {error.strerror}") from None
        listed = (name for name in names if name.lower().endswith(_SUFFIXES) and "/." not in f"/{name}")
        return sorted(listed, key=str.casefold)[:_MOST_LISTED]

    def open(self, name: str) -> Job:
        if name not in self.names():
            raise HefesError(f"there is no mesh {quoted(name)} in {self.folder}")
        return open_job(self.folder / name, within=self.folder)


class OneMesh:
    """The one that a command was given."""

    def __init__(self, given: Path, out: Path | None) -> None:
        self.folder, self._given, self._out = given.parent, given, out

    def names(self) -> list[str]:
        return [self._given.name]

    def open(self, name: str) -> Job:
        if name != self._given.name:
            raise HefesError(f"there is no mesh {quoted(name)}")
        return open_job(self._given, self._out)
