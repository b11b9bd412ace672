"""An X3D file's nodes and routes, with USE and Inline resolved. Kinds and fields are in lower case."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.base.errors import quoted
from hefes_ros.base.files import MEGABYTE
from hefes_ros.base.xml_file import Element, parse_xml
from hefes_ros.formats.models.reading import Reading

MAX_DEPTH = 128  # a whole H-Anim skeleton is some 50 deep
MAX_NODES = 200_000  # counting each as often as it is used
MAX_INLINES = 200
MAX_FIELD_BYTES = 32 * MEGABYTE
MAX_NAME_LENGTH = 200
COORDINATES = ("coordinate", "coordinatedouble")
_LISTS = ("joints", "segments", "sites")  # they only repeat what the skeleton holds
_UNREAD = ("protodeclare", "externprotodeclare", "import", "export", "is")
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)(?:"|\\?\Z)', re.DOTALL)


@dataclass(eq=False)
class Node:
    element: Element
    kind: str
    children: list[tuple[str, "Node"]] = field(default_factory=list)  # each with its containerField, if it has one
    size: int = 1
    height: int = 1
    _numbers: dict[str, Array] = field(default_factory=dict)

    def text(self, name: str) -> str:
        """A field that holds a name or a word."""
        return self.element.attributes.get(name, "")[:MAX_NAME_LENGTH].strip()

    def flag(self, name: str, default: bool) -> bool:
        word = self.text(name).lower()
        if word not in ("", "true", "false"):
            raise self.element.error(f"{name} is {quoted(word)}, but must be true or false")
        return word == "true" if word else default

    def strings(self, name: str) -> list[str]:
        written = self._field(name).strip()
        if not written.startswith('"'):  # a single string is often left without its quotes
            return [written] if written else []
        return [re.sub(r"\\(.)", r"\1", string) for string in _STRING.findall(written)]

    def numbers(self, name: str, width: int = 0) -> Array:
        """With a `width`, in rows of that many."""
        if name not in self._numbers:
            try:
                self._numbers[name] = np.array(self._field(name).replace(",", " ").split(), float)
            except ValueError as error:
                raise self.element.error(f"{name} must hold only numbers: {str(error)[:80]}") from None
            if not (np.abs(self._numbers[name]) < 1e12).all():
                raise self.element.error(f"{name} holds a number that is NaN, infinite or absurdly large")
        values = self._numbers[name]
        if width and len(values) % width:
            raise self.element.error(f"{name} has {len(values):,} numbers, which is no multiple of {width}")
        return values.reshape(-1, width) if width else values

    def vector(self, name: str, *default: float) -> Array:
        values = self.numbers(name)
        if len(values) not in (0, len(default)):
            raise self.element.error(f"{name} has {len(values):,} numbers, but needs {len(default)}")
        return values if len(values) else np.array(default, float)

    def indices(self, name: str, count: int, least: int = 0) -> Array:
        values = self.numbers(name)
        if len(wrong := values[(values < least) | (values >= count) | (values % 1 != 0)]):
            raise self.element.error(f"{name} holds {wrong[0]:g}, but there are {count:,} to choose from")
        return values.astype(np.intp)

    def all(self, *kinds: str) -> Iterator["Node"]:
        return (child for _, child in self.children if child.kind in kinds)

    def first(self, *kinds: str) -> "Node | None":
        return next(self.all(*kinds), None)

    def _field(self, name: str) -> str:
        if len(written := self.element.attributes.get(name, "")) > MAX_FIELD_BYTES:
            raise self.element.error(f"{name} passes the limit of {MAX_FIELD_BYTES // MEGABYTE} MB for a field")
        return written


class Scene:
    def __init__(self, content: bytes, reading: Reading) -> None:
        self.reading, self.title = reading, ""
        self.nodes: list[Node] = []  # each once
        self.targets: dict[tuple[Node, str], list[tuple[Node, str]]] = {}  # where each field is routed to
        self._inlines, self._elements = 0, 0
        self.root = self._file(content, reading.path, 0)

    def _file(self, content: bytes, path: Path, depth: int) -> Node:
        self.reading.spend_bytes(3 * len(content))  # as text, and then as numbers
        if not content.strip():
            raise self.reading.error("is empty" if path == self.reading.path else f"{quoted(path.name)} is empty")
        document = parse_xml(content, path, MAX_DEPTH, MAX_NODES)
        if not document.is_a("X3D"):
            raise document.error("is not X3D, which begins with <X3D>")
        for meta in (meta for head in document.all("head") for meta in head.all("meta")):
            if meta.attributes.get("name") == "title" and not depth:
                self.title = meta.attributes.get("content", "")[:MAX_NAME_LENGTH]
        named: dict[str, Node] = {}
        routes: list[Element] = []
        root = self._node(document.child("Scene"), named, routes, depth)
        for route in routes:
            source, target = (named.get(route.attributes.get(end, "").strip()) for end in ("fromnode", "tonode"))
            if source and target:
                out, into = (_plain(route.attributes.get(end, "")) for end in ("fromfield", "tofield"))
                self.targets.setdefault((source, out), []).append((target, into))
            else:
                self.reading.note("a ROUTE names a node that the file does not define, and is left out")
        return root

    def _node(self, element: Element, named: dict[str, Node], routes: list[Element], depth: int) -> Node:
        if (used := element.attributes.get("use", "").strip()) in named:
            return named[used]
        if used:
            raise element.error(f"USE names {quoted(used)}, but no DEF of that name has ended before it")
        node = Node(element, element.tag.lower())
        self._check(node, depth)
        self.nodes.append(node)
        for child in element.children:
            container = child.attributes.get("containerfield", "").lower()
            self._elements += 1
            if child.is_a("ROUTE"):
                routes.append(child)
            elif child.tag.lower() not in _UNREAD and not (container in _LISTS and "use" in child.attributes):
                node.children.append((container, self._node(child, named, routes, depth + 1)))
        if node.kind == "inline" and node.flag("load", True):
            node.children += self._inline(node, depth + 1)
        node.size += sum(child.size for _, child in node.children)
        node.height += max((child.height for _, child in node.children), default=0)
        self._check(node, depth)
        if name := element.attributes.get("def", "").strip():
            named[name] = node
        return node

    def _check(self, node: Node, depth: int) -> None:
        if max(node.size, self._elements) > MAX_NODES:
            raise node.element.error(f"passes the limit of {MAX_NODES:,} nodes, counting each USE and Inline in full")
        if depth + node.height > MAX_DEPTH:
            raise node.element.error(f"passes the limit of {MAX_DEPTH} levels of nesting, counting USE and Inline")

    def _inline(self, node: Node, depth: int) -> list[tuple[str, Node]]:
        self._inlines += 1
        if self._inlines > MAX_INLINES:
            raise node.element.error(f"passes the limit of {MAX_INLINES} Inline nodes")
        urls = node.strings("url")[:8]
        for path in filter(None, map(self.reading.beside, urls)):
            if path.suffix.lower() == ".x3d":
                return [("", self._file(self.reading.content(path), path, depth))]
        self.reading.note(f"the Inline {quoted(''.join(urls[:1]))} is no .x3d in the file's folder, and is left out")
        return []


def _plain(field_name: str) -> str:
    return field_name.strip().lower().removeprefix("set_").removesuffix("_changed")
