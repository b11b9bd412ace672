"""What the readers of Rhubarb's and Polly's files share."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hefes_ros.base.errors import FileError, HefesError
from hefes_ros.base.files import MEGABYTE, read_bytes
from hefes_ros.base.numbers import parse_number

MAX_BYTES = 32 * MEGABYTE
_REMARK = re.compile(r"^[ \t]*(?:# |//|```).*", re.MULTILINE)


@contextmanager
def blamed(path: Path) -> Iterator[None]:
    try:
        yield
    except FileError:
        raise
    except json.JSONDecodeError as error:
        raise FileError(path, f"is not valid JSON: {error.msg}", f"line {error.lineno}") from None
    except RecursionError:
        raise FileError(path, "is nested too deeply") from None
    except HefesError as error:
        raise FileError(path, str(error)) from None


def as_text(content: bytes) -> str:
    """Only ASCII matters in these files, so a name or a word in another encoding does no harm."""
    return _REMARK.sub("", unicodedata.normalize("NFKC", content.decode("utf-8-sig", errors="replace")))


def read_text(path: Path) -> str:
    return as_text(read_bytes(path, MAX_BYTES))


# Keys are folded and numbers stay text, so that `0.1` and `"0.1"` are read alike.
JSON = json.JSONDecoder(
    object_pairs_hook=lambda pairs: {key.strip().casefold(): value for key, value in pairs},
    parse_int=str,
    parse_float=str,
)


def text_of(entry: Any, key: str, place: str) -> str:
    if not isinstance(entry, dict) or not isinstance(entry.get(key), str):
        raise HefesError(f"{place}: '{key}' is missing, or is neither a number nor text")
    return entry[key]


def number(text: str, place: str) -> float:
    try:
        return parse_number(text)
    except HefesError as error:
        raise HefesError(f"{place}: {error}") from None
