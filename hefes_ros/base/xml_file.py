"""XML files whose every error names the file, the line and the cause."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from xml.parsers import expat

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import MEGABYTE, read_bytes
from hefes_ros.base.numbers import parse_number

MAX_DEPTH = 64
MAX_ELEMENTS = 1_000_000


@dataclass
class Element:
    """Tags and attribute names are looked up in any letter case."""

    file: Path
    line: int
    tag: str
    attributes: dict[str, str]  # with lower-case names
    text: str = ""
    children: list["Element"] = field(default_factory=list)

    def error(self, cause: str) -> FileError:
        return FileError(self.file, cause, f"line {self.line} (<{self.tag[:60]}>)")

    def is_a(self, tag: str) -> bool:
        return self.tag.casefold() == tag.casefold()

    def all(self, tag: str) -> Iterator["Element"]:
        return (child for child in self.children if child.is_a(tag))

    def find(self, tag: str) -> "Element | None":
        found = list(self.all(tag))
        if len(found) > 1:
            raise found[1].error("is given twice")
        return found[0] if found else None

    def child(self, tag: str) -> "Element":
        if (found := self.find(tag)) is None:
            raise self.error(f"<{tag}> is missing")
        return found

    def number(self, attribute: str = "") -> float:
        """The text, or the named attribute, as a number."""
        if attribute and attribute.casefold() not in self.attributes:
            raise self.error(f"the attribute '{attribute}' is missing")
        try:
            return parse_number(self.attributes[attribute.casefold()] if attribute else self.text)
        except HefesError as error:
            raise self.error(str(error)) from None


def read_xml(path: Path, most_bytes: int = MEGABYTE) -> Element:
    return parse_xml(read_bytes(path, most_bytes), path)


def parse_xml(content: bytes, path: Path, most_depth: int = MAX_DEPTH, most_elements: int = MAX_ELEMENTS) -> Element:
    parser, numbers = expat.ParserCreate(), count(1)
    document = Element(path, 0, "", {})
    open_elements: list[tuple[Element, list[str]]] = [(document, [])]

    def refusal(cause: str) -> FileError:
        return FileError(path, cause, f"line {parser.CurrentLineNumber}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > most_depth:
            raise refusal(f"passes the limit of {most_depth} levels of nesting")
        if next(numbers) > most_elements:
            raise refusal(f"passes the limit of {most_elements:,} elements")
        folded = {name.casefold(): value for name, value in attributes.items()}
        element = Element(path, parser.CurrentLineNumber, tag.rpartition(":")[2], folded)
        open_elements[-1][0].children.append(element)
        open_elements.append((element, []))

    def end(_tag: str) -> None:
        element, pieces = open_elements.pop()
        element.text = "".join(pieces).strip()

    def declare_entity(*_: object) -> None:
        raise refusal("declares an XML entity, which is not allowed")

    def declare_attribute(_tag: str, _name: str, _kind: str, default: str | None, _is_required: int) -> None:
        if default is not None:  # it is copied into every element, and so grows as an entity does
            raise refusal("declares a default for an attribute, which is not allowed")

    parser.buffer_text = True
    parser.AttlistDeclHandler = declare_attribute
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda text: open_elements[-1][1].append(text)
    parser.EntityDeclHandler = declare_entity
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise refusal(f"is not valid XML: {expat.ErrorString(error.code)}") from None
    except (LookupError, ValueError) as error:
        raise refusal(f"has an encoding that cannot be read ({error}); save it as UTF-8") from None
    return document.children[0]
