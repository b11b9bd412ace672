"""YAML files whose every error names the file, the line and the cause."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from hefes_ros.base.errors import FileError, HefesError, quoted, suggestion
from hefes_ros.base.files import MEGABYTE, check_size, read_bytes, typed_path
from hefes_ros.base.numbers import parse_number

MAX_DEPTH = 32
MAX_ALIASES = 1000
MAX_REPEATED_VALUES = 500_000
_LOADER = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader
_DUMPER = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper
_HINTS = {b"\t": "indent with spaces, not tabs", b"```": "remove the Markdown fence"}
_MERGE_KEY = "<<"
# Where YAML needs a space: as indentation, and after a key.
_PASTED_SPACE = re.compile(rb"(?:^ *-?|(?:^ *|[{,] *)[\w.]{1,64}:)\xc2\xa0", re.MULTILINE)


@dataclass(frozen=True)
class Field:
    """A value in a file. The reader says what it expects, so `no` stays a name and `010` stays ten."""

    node: yaml.Node
    file: Path
    key: str = ""

    def error(self, cause: str) -> FileError:
        line = f"line {self.node.start_mark.line + 1}"
        return FileError(self.file, cause, f"{line} ({self.key})" if self.key else line)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Gives this place to an error that has none in this file."""
        try:
            yield
        except HefesError as error:
            if isinstance(error, FileError) and error.file == self.file:
                raise
            raise self.error(str(error)) from None

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_empty(self) -> bool:
        return self.node.tag == "tag:yaml.org,2002:null"

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            raise self.error("expected one value, not a list or a mapping")
        return "" if self.is_empty else self.node.value

    def number(self, lowest: float = float("-inf"), highest: float = float("inf")) -> float:
        text = self.text()
        try:  # not `blamed`, which would double the time that a long curve takes
            value = parse_number(text)
        except HefesError as error:
            raise self.error(str(error)) from None
        if not lowest <= value <= highest:
            raise self.error(f"{value:g} is outside {lowest:g}..{highest:g}")
        return value

    def integer(self, lowest: float = float("-inf"), highest: float = float("inf")) -> int:
        value = self.number(lowest, highest)
        if not value.is_integer():
            raise self.error(f"{value:g} is not a whole number")
        return int(value)

    def choice(self, options: Collection[str]) -> str:
        word = self.text().strip().casefold()
        if word not in options:
            raise self.error(f"unknown value {quoted(self.text())}; {suggestion(word, options)}")
        return word

    def path(self, folder: Path | None = None) -> Path:
        """A relative one starts from `folder`, or else from that of this file."""
        with self.blamed():
            return typed_path(self.text().strip(), folder or self.file.parent)

    def flag(self) -> bool:
        return self.choice(("true", "false", "yes", "no", "on", "off")) in ("true", "yes", "on")

    def elements(self) -> list["Field"]:
        if not (self.is_list or self.is_empty):
            raise self.error("expected a list")
        return [Field(node, self.file, self.key) for node in self.node.value] if self.is_list else []

    def entries(self) -> dict[str, "Field"]:
        """A mapping whose keys the user chooses."""
        own = self._own_entries()
        merged: dict[str, Field] = {}
        if (bases := own.pop(_MERGE_KEY, None)) is not None:
            for base in reversed(bases.elements() if bases.is_list else [bases]):
                merged |= base._own_entries()
            if _MERGE_KEY in merged:
                raise bases.error("merges a mapping that itself merges another; list both here, as in <<: [*a, *b]")
        return merged | own

    def numbered_entries(self, lowest: float, highest: float) -> dict[float, "Field"]:
        """A mapping whose keys are numbers, in rising order."""
        if not self.is_mapping:
            raise self.error("expected {number: value, ...}, with a space after each colon")
        found: dict[float, Field] = {}
        for key_node, value_node in self.node.value:
            key, value = Field(key_node, self.file, self.key), Field(value_node, self.file, self.key)
            if value.is_empty:
                raise key.error(
                    f"{quoted(key.text())} has no value; put a space after the colon, and no comma in a number"
                )
            if found.setdefault(key.number(lowest, highest), value) is not value:
                raise key.error(f"{key.text()} is given twice")
        return dict(sorted(found.items()))

    def fields(self, required: Collection[str] = (), optional: Collection[str] = ()) -> dict[str, "Field"]:
        """A mapping with fixed keys, in any letter case. Optional keys without a value are left out."""
        found: dict[str, Field] = {}
        for written, value in self.entries().items():
            key = written.casefold().replace(" ", "_").replace("-", "_")
            if key not in required and key not in optional:
                raise value.error(f"unknown key {quoted(written)}; {suggestion(key, [*required, *optional])}")
            if key in found:
                raise value.error(f"{quoted(written)} is given twice")
            found[key] = value
        if missing := [key for key in required if key not in found]:
            raise self.error(f"'{missing[0]}' is missing")
        return {key: value for key, value in found.items() if key in required or not value.is_empty}

    def versioned_fields(
        self, newest: int, required: Collection[str] = (), optional: Collection[str] = ()
    ) -> dict[str, "Field"]:
        """`fields`, after a look at `version`, since a newer format may have keys that this one lacks."""
        for key, value in self.entries().items():
            if key.casefold() == "version":
                value.check_version(newest)
        return self.fields(required, ("version", *optional))

    def check_version(self, newest: int) -> int:
        """This field as a format version."""
        if (version := self.integer(1)) > newest:
            raise self.error(f"format version {version} needs a newer hefes_ros; this one reads up to {newest}")
        return version

    def _own_entries(self) -> dict[str, "Field"]:
        if not (self.is_mapping or self.is_empty):
            raise self.error("expected 'key: value' entries, with a space after each colon")
        found: dict[str, Field] = {}
        for key_node, value_node in self.node.value if self.is_mapping else ():
            key = Field(key_node, self.file, self.key)
            name = key.text().strip()
            if name in found:
                raise key.error(f"{quoted(name)} is given twice")
            found[name] = Field(value_node, self.file, f"{self.key}.{name[:60]}".lstrip("."))
        return found


def read_yaml(path: Path, most_bytes: int = MEGABYTE) -> Field:
    return parse_yaml(read_bytes(path, most_bytes), path, most_bytes)


def parse_yaml(content: bytes, path: Path, most_bytes: int = MEGABYTE) -> Field:
    """`path` is only named in errors."""
    check_size(content, path, most_bytes)
    if pasted := _PASTED_SPACE.search(content):
        line = content.count(b"\n", 0, pasted.end()) + 1
        raise FileError(path, "has a no-break space, as text from a web page may; type a plain one", f"line {line}")
    try:
        has_aliases = _check_shape(content, path)
        root = yaml.compose(content, _LOADER)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        text = b"".join(content.splitlines()[line - 1 : line])
        hint = next((hint for mark, hint in _HINTS.items() if text.lstrip(b" ").startswith(mark)), "")
        cause = " ".join(filter(None, (error.context, error.problem)))
        raise FileError(path, f"is not valid YAML: {hint or cause}", f"line {line}") from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise FileError(path, f"is not UTF-8 text ({error.reason}); save it as UTF-8", f"line {line}") from None
    if root is None:
        raise FileError(path, "is empty")
    if has_aliases:
        _check_repeats(root, path)
    return Field(root, path)


def to_yaml(content: Any, compact_leaves: bool = False) -> str:
    """`compact_leaves` puts each innermost list and mapping on one line."""
    flow_style = None if compact_leaves else False
    return yaml.dump(
        content, Dumper=_DUMPER, sort_keys=False, allow_unicode=True, default_flow_style=flow_style, width=120
    )


def _check_shape(content: bytes, path: Path) -> bool:
    """Comes before composing, which recurses in C. Returns whether the file has aliases."""
    depth = aliases = 0
    for event in yaml.parse(content, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_DEPTH or aliases > MAX_ALIASES:
            cause = f"passes the limit of {MAX_DEPTH} levels of nesting or {MAX_ALIASES} aliases"
            raise FileError(path, cause, f"line {event.start_mark.line + 1}" if event.start_mark else "")
    return aliases > 0


def _check_repeats(root: yaml.Node, path: Path) -> None:
    """Aliases of aliases multiply, so that ten lines can stand for a billion values, or for a circle."""
    waiting, seen, repeats = [(root, 0)], set[yaml.Node](), 0
    while waiting:
        node, depth = waiting.pop()
        repeats += node in seen
        seen.add(node)
        if depth > MAX_DEPTH or repeats > MAX_REPEATED_VALUES:
            limits = f"{MAX_REPEATED_VALUES:,} repeated values or {MAX_DEPTH} levels of nesting"
            raise Field(node, path).error(f"its aliases pass the limit of {limits}")
        if isinstance(node, yaml.SequenceNode):
            waiting += [(child, depth + 1) for child in node.value]
        elif isinstance(node, yaml.MappingNode):
            waiting += [(child, depth + 1) for pair in node.value for child in pair]
