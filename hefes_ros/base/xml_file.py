"""XML files whose every error names the file, the line and the cause."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.parsers import expat

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import MEGABYTE, read_bytes
from hefes_ros.base.numbers import parse_number

MAX_DEPTH = 64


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
    parser = expat.ParserCreate()
    document = Element(path, 0, "", {})
    open_elements: list[tuple[Element, list[str]]] = [(document, [])]

    def refusal(cause: str) -> FileError:
        return FileError(path, cause, f"line {parser.CurrentLineNumber}")

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > MAX_DEPTH:
            raise refusal(f"passes the limit of {MAX_DEPTH} levels of nesting")
        folded = {name.casefold(): value for name, value in attributes.items()}
        element = Element(path, parser.CurrentLineNumber, tag.rpartition(":")[2], folded)
        open_elements[-1][0].children.append(element)
        open_elements.append((element, []))

    def end(_tag: str) -> None:
        element, pieces = open_elements.pop()
        element.text = "".join(pieces).strip()

    def declare_entity(*_: object) -> None:
        raise refusal("declares an XML entity, which is not allowed")

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = lambda text: open_elements[-1][1].append(text)
    parser.EntityDeclHandler = declare_entity
    try:
        parser.Parse(read_bytes(path, most_bytes), True)
    except expat.ExpatError as error:
        raise refusal(f"is not valid XML: {expat.ErrorString(error.code)}") from None
    except (LookupError, ValueError) as error:
        raise refusal(f"has an encoding that cannot be read ({error}); save it as UTF-8") from None
    return document.children[0]
