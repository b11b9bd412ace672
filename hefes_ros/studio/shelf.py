"""The user's folder of timelines, and the examples that come with hefes_ros."""

import hashlib
import re
import threading
from pathlib import Path

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.base.files import config_file, read_bytes, write_atomically
from hefes_ros.base.yaml_file import parse_yaml
from hefes_ros.studio.documents import Document, document_of, text_of
from hefes_ros.timeline.reading import MAX_BYTES, is_timeline

_NEW_NAME = re.compile(r"\w[\w .()-]{0,79}")
_COMMENT = re.compile(rb"(^|\s)#", re.MULTILINE)


class WouldOverwrite(HefesError):
    """The user must be asked. Saving again with `revision` replaces the file as it is now."""

    def __init__(self, question: str, revision: str) -> None:
        super().__init__(question)
        self.revision = revision


class Shelf:
    """Names are those of the files. To open one, it is looked up in the folder's listing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._saving = threading.Lock()

    def files(self, examples: bool = False) -> dict[str, Path]:
        folder = config_file("timelines") if examples else self.folder
        try:
            paths = [path for path in folder.iterdir() if is_timeline(path) and path.name[0] != "." and path.is_file()]
        except FileNotFoundError:
            return {}
        except OSError as error:
            raise FileError(folder, f"cannot be read as a folder: {error.strerror}") from None
        return {path.name: path for path in sorted(paths, key=lambda path: path.name.casefold())}

    def open(self, name: str, example: bool = False) -> tuple[Document, str]:
        """The document, and the revision that a save may replace unasked: none, if comments would be lost."""
        if (path := self.files(example).get(name)) is None:
            raise HefesError(f"there is no timeline {quoted(name)}")
        content = read_bytes(path, MAX_BYTES)
        document = document_of(parse_yaml(content, path, MAX_BYTES))
        return document, "" if example else replaceable_revision(content)

    def save(self, name: str, document: object, revision: str = "") -> tuple[str, str]:
        """Returns the file's name and its new revision."""
        content = text_of(document, self.folder).encode()
        document_of(parse_yaml(content, Path("the timeline"), MAX_BYTES))  # what is saved must open again
        with self._saving:
            path = self._path_for(name.strip())
            return path.name, replace_revision(path, content, revision)

    def _path_for(self, name: str) -> Path:
        if known := self.files().get(name):
            return known
        if not _NEW_NAME.fullmatch(name) or len(name.encode()) > 200:
            raise HefesError(f"the name {quoted(name)} must be up to 80 letters, digits, spaces and . _ - ( )")
        return self.folder / (name if is_timeline(Path(name)) else f"{name}.yaml")


def replaceable_revision(content: bytes) -> str:
    """None, if comments would be lost."""
    return "" if _COMMENT.search(content) else _revision(content)


def replace_revision(path: Path, content: bytes, revision: str) -> str:
    """Writes the file, unless it holds anything but that revision. Returns the new one."""
    if path.exists() and (present := _revision(old := read_bytes(path, MAX_BYTES))) != revision:
        cause = "has changed since it was opened" if revision else "exists already"
        loss = ", and its comments would be lost" if _COMMENT.search(old) else ""
        raise WouldOverwrite(f"{path.name} {cause}{loss}.", present)
    write_atomically(path, content)
    return _revision(content)


def _revision(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
