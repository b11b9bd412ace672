"""Names and texts as a protocol gives them."""

import re
import unicodedata
from collections.abc import Iterable

from hefes_ros.base.errors import quoted
from hefes_ros.base.yaml_file import Field
from hefes_ros.facs.expression import main_name

MAX_NAME_LENGTH = 64
MAX_TEXT_LENGTH = 2000


def read_text(field: Field, longest: int = MAX_TEXT_LENGTH) -> str:
    text = unicodedata.normalize("NFC", field.text().strip())
    if not 0 < len(text) <= longest:
        raise field.error(f"takes 1 to {longest} characters")
    if any(unicodedata.category(char) in ("Cc", "Cs") and char != "\n" for char in text):
        raise field.error("has a control character")
    return text


def checked_name(name: str, field: Field) -> str:
    """Names go into tables, plots and the terminal, so they hold nothing that any of those would act on."""
    name = unicodedata.normalize("NFC", name.strip())
    letters = "".join(char for char in name if not unicodedata.category(char).startswith("M"))
    if not re.fullmatch(r"[^\W_][\w .-]*", letters) or len(name) > MAX_NAME_LENGTH:
        raise field.error(
            f"the name {quoted(name)} must be a letter or digit, then up to 63 letters, digits, spaces and . _ -"
        )
    return name


def listed(field: Field, most: int, least: int = 1) -> list[Field]:
    """A list, or one value that stands for a list of one."""
    elements = field.elements() if field.is_list or field.is_empty else [field]
    if not least <= len(elements) <= most:
        raise field.error(f"takes {least} to {most} entries")
    return elements


def unique_names(entries: Iterable[tuple[str, Field]]) -> dict[str, Field]:
    found: dict[str, tuple[str, Field]] = {}
    for written, field in entries:
        name = checked_name(written, field)
        if main_name(name) in found:
            raise field.error(f"{quoted(name)} is given twice")
        found[main_name(name)] = name, field
    return dict(found.values())


def unique_entries(field: Field, most: int) -> dict[str, Field]:
    if not 0 < len(entries := field.entries()) <= most:
        raise field.error(f"takes 1 to {most} entries")
    return unique_names(entries.items())
