"""The built-in expressions, with the user's folder laid over them."""

import os
from pathlib import Path
from typing import NamedTuple

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import builtin_file, data_folder, typed_path, write_atomically
from hefes_ros.facs.expression import Expression, find_expression, main_name
from hefes_ros.synthesis import xml_format, yaml_format

MAX_EXPRESSIONS = 2000
_FORMATS = {".yaml": yaml_format, ".yml": yaml_format, ".xml": xml_format}


class _ReadFile(NamedTuple):
    path: Path
    stamp: tuple[int, ...]
    content: Expression | FileError


def read_expression(path: Path) -> Expression:
    return _FORMATS[_known_suffix(path)].read(path)


def write_expression(expression: Expression, path: Path) -> None:
    write_atomically(path, _FORMATS[_known_suffix(path)].dumps(expression))


def _known_suffix(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise FileError(path, "an expression's file ends in .yaml or .xml")
    return path.suffix.lower()


class Library:
    """A file that cannot be read is left alone and listed in `problems`; the others still serve."""

    def __init__(self, folder: Path | str | None = None, builtin: bool = True) -> None:
        self.folder = typed_path(folder) if folder else data_folder() / "expressions"
        shipped = yaml_format.read_collection(builtin_file("expressions.yaml"))
        self._builtin = {entry.name: entry for entry in shipped if builtin or entry.name == "neutral"}
        self._read_files: dict[str, _ReadFile] = {}
        self._paths: dict[str, Path] = {}
        self.expressions: dict[str, Expression] = {}
        self.problems: list[str] = []
        self.refresh()

    def get(self, name: str) -> Expression:
        return find_expression(name, self.expressions)

    def is_builtin(self, name: str) -> bool:
        return main_name(name) not in self._paths

    def save(self, expression: Expression, overwrite: bool = False) -> Path:
        self.refresh()
        path = self._paths.get(expression.name)
        if path and not overwrite:
            raise FileError(path, f"already holds '{expression.name}'; save with overwrite to replace it")
        if path is None:
            path = self.folder / f"{expression.name}.yaml"
            if path.exists():
                raise FileError(path, "is in the way: it holds another expression, or cannot be read")
            if len(self._read_files) >= MAX_EXPRESSIONS:
                raise FileError(self.folder, f"has reached the limit of {MAX_EXPRESSIONS} expressions")
        write_expression(expression, path)
        self.refresh()
        return path

    def delete(self, name: str) -> Path:
        self.refresh()
        kept_name = self.get(name).name
        if kept_name not in self._paths:
            raise HefesError(f"'{kept_name}' is built in and cannot be deleted; saving one of that name hides it")
        path = self._paths[kept_name]
        try:
            path.unlink()
        except OSError as error:
            raise FileError(path, f"cannot be deleted: {error.strerror}") from None
        self.refresh()
        return path

    def refresh(self) -> None:
        """Rereads the files that have changed on disk."""
        expressions, paths, problems = dict(self._builtin), dict[str, Path](), []
        try:
            self._read_files = {entry.name: self._read_if_changed(entry) for entry in self._files()}
        except FileError as error:
            problems.append(str(error))
        for path, _, content in self._read_files.values():
            if isinstance(content, FileError):
                problems.append(str(content))
            elif content.name in paths:
                problems.append(f"{path}: '{content.name}' is already defined by {paths[content.name].name}")
            else:
                expressions[content.name], paths[content.name] = content, path
        self.expressions, self._paths, self.problems = expressions, paths, problems

    def _files(self) -> list[os.DirEntry[str]]:
        """Not as paths, which take ten times as long; this runs every second."""
        suffixes = tuple(_FORMATS)
        try:
            with os.scandir(self.folder) as entries:
                files = [entry for entry in entries if entry.name.lower().endswith(suffixes) and entry.name[0] != "."]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise FileError(self.folder, f"cannot be read as a folder: {error.strerror}") from None
        if len(files) > MAX_EXPRESSIONS:
            raise FileError(self.folder, f"passes the limit of {MAX_EXPRESSIONS} expressions")
        return sorted(files, key=lambda entry: entry.name)

    def _read_if_changed(self, entry: os.DirEntry[str]) -> _ReadFile:
        try:
            status = entry.stat()
        except OSError as error:
            return _ReadFile(Path(entry), (), FileError(Path(entry), f"cannot be read: {error.strerror}"))
        stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        if (known := self._read_files.get(entry.name)) and known.stamp == stamp:
            return known
        try:
            return _ReadFile(Path(entry), stamp, read_expression(Path(entry)))
        except FileError as error:
            return _ReadFile(Path(entry), stamp, error)
