"""Amazon Polly's speech marks: a JSON object per line, or one array of them. Times are in milliseconds."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hefes_ros.base.errors import HefesError, quoted, suggestion
from hefes_ros.behavior.speech.cues import Cues, timed
from hefes_ros.formats.cue_text import JSON, as_text, blamed, number, read_text, text_of

_TYPES = ("viseme", "word", "sentence", "ssml")
_MARK = re.compile(rf'"\s*type\s*"\s*:\s*"\s*({"|".join(_TYPES)})\s*"', re.IGNORECASE)
_VALUE_START = re.compile(r"[^\s,]")


def recognises(head: bytes) -> bool:
    text = as_text(head)
    return text.lstrip().startswith(("{", "[")) and bool(_MARK.search(text))


def read_cues(path: Path) -> Cues:
    with blamed(path):
        symbols, times, places = [], [], []
        for count, mark in enumerate(_marks(read_text(path)), 1):
            place = f"mark {count}"
            if (kind := text_of(mark, "type", place).strip().casefold()) not in _TYPES:
                raise HefesError(f"{place}: unknown type {quoted(kind)}; {suggestion(kind, _TYPES)}")
            if kind == "viseme":
                symbols.append(text_of(mark, "value", place))
                times.append(number(text_of(mark, "time", place), place) / 1000)
                places.append(place)
        if not symbols:
            raise HefesError("has no viseme marks; ask Polly for them with --speech-mark-types '[\"viseme\"]'")
        return timed("polly", symbols, times, place=places.__getitem__)


def _marks(text: str) -> Iterator[Any]:
    position = 0
    while found := _VALUE_START.search(text, position):
        value, position = JSON.raw_decode(text, found.start())
        yield from value if isinstance(value, list) else [value]
