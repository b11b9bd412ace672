"""Rhubarb Lip Sync's mouth cues, as TSV, JSON or XML. Its letters name drawings: A is closed lips, not "ah"."""

import re
from pathlib import Path

from hefes_ros.base.errors import HefesError, quoted
from hefes_ros.base.xml_file import read_xml
from hefes_ros.behavior.speech.cues import Cues, timed
from hefes_ros.formats.cue_text import JSON, MAX_BYTES, as_text, blamed, number, read_text, text_of

_ROW = re.compile(r"""["']?(-?\d*[.,]?\d+(?:[eE][+-]?\d+)?)["']?[\s,;|]+["']?([A-Za-z])["']?""")
_LIKE_A_ROW = re.compile(r"^\W*\d+[.,]\d|(^|[\t,;|])\W*[A-HX]\W*$")
_PADDING = " \t,;|"
_MOST_TITLE_LINES = 10
_LONGEST_ROW = 200
_SLACK_S = 0.005

Cue = tuple[str, float, float | None, str]  # letter, start, end, place


def recognises(head: bytes) -> bool:
    text = as_text(head)
    if text.lstrip().startswith(("{", "<")):
        return bool(re.search(r'"\s*mouthCues\s*"|<(\w+:)?rhubarbResult', text, re.IGNORECASE))
    return any(_row(line) for _, line in _lines(text)[: _MOST_TITLE_LINES + 1])


def read_cues(path: Path) -> Cues:
    with blamed(path):
        text = read_text(path)
        first = text.lstrip()[:1]
        found = _from_json(text) if first == "{" else _from_xml(path) if first == "<" else _from_table(text)
        if not found:
            raise HefesError("has no mouth cues")
        steps: list[tuple[str, float, str]] = []
        for (letter, start, end, place), following in zip(found, [*found[1:], None], strict=True):
            steps.append((letter, start, place))
            if end is not None and (following is None or not start <= end >= following[1] - _SLACK_S):
                steps.append(("X", end, place))
        letters, times, places = zip(*steps, strict=True)
        return timed("rhubarb", letters, times, place=places.__getitem__)


def _from_json(text: str) -> list[Cue]:
    entries = JSON.decode(text).get("mouthcues")
    if not isinstance(entries, list):
        raise HefesError("has no list of 'mouthCues'")
    cues: list[Cue] = []
    for count, entry in enumerate(entries, 1):
        place = f"cue {count}"
        start, end = (number(text_of(entry, key, place), place) for key in ("start", "end"))
        cues.append((text_of(entry, "value", place), start, end, place))
    return cues


def _from_xml(path: Path) -> list[Cue]:
    elements = read_xml(path, MAX_BYTES).child("mouthCues").all("mouthCue")
    return [(cue.text, cue.number("start"), cue.number("end"), f"line {cue.line}") for cue in elements]


def _from_table(text: str) -> list[Cue]:
    cues: list[Cue] = []
    for count, line in _lines(text):
        place = f"line {count}"
        if row := _row(line):
            cues.append((row[2], number(row[1], place), None, place))
        elif cues or _LIKE_A_ROW.search(line[:_LONGEST_ROW]):  # else a title or a header
            raise HefesError(f"{place}: expected seconds and a letter, not {quoted(line)}")
    return cues


def _row(line: str) -> re.Match[str] | None:
    return _ROW.fullmatch(line) if len(line) <= _LONGEST_ROW else None


def _lines(text: str) -> list[tuple[int, str]]:
    stripped = (line.replace('""', "").strip(_PADDING) for line in text.splitlines())
    return [(count, line) for count, line in enumerate(stripped, 1) if line]
