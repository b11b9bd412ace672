"""FaceReader's detailed and state logs: its action units, or else the library's emotions, blended."""

import math
import re

import numpy as np

from hefes_ros.base.errors import FileError, HefesError, quoted
from hefes_ros.facs.channels import STANDARD, Floats, fold
from hefes_ros.facs.notation import parse_notation
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.frames import Poses, Reading
from hefes_ros.formats.table import Parser, Rows, Table, number, seconds

_TIME, _STATE = "videotime", "dominantexpression"
_EMOTIONS = ("happy", "sad", "angry", "surprised", "scared", "disgusted", "contempt")
_NEUTRAL, _UNKNOWN, _END = -1.0, -2.0, -3.0  # states beside the emotions, which go by their index
_FAILED = ("findfailed", "fitfailed", "missing", "notanalyzed", "unknown")
_SPREADSHEET_STEP_S = 0.1  # its `mm:ss.0`
_CHANGE_S = 0.2


def recognises(table: Table) -> bool:
    return table.has(_TIME)


class Decoder:
    """Turns rows into poses, for a whole log and for one that is still growing."""

    def __init__(self, table: Table, reading: Reading) -> None:
        self._reading = reading
        self._scores = [key for key in _EMOTIONS if table.has(key)]
        self._units = {} if reading.emotions and self._scores else _unit_columns(table)
        self.holds = not self._units and not self._scores  # a state lasts until the next row
        if self.holds and not table.has(_STATE):
            raise FileError(table.path, "has neither expressions nor action units")
        self.blinks = any(name.startswith("AU43") for name in self._units.values())
        self.parsers: dict[str, Parser] = {_TIME: seconds}
        self.parsers |= {_STATE: _state} if self.holds else dict.fromkeys(self._units or self._scores, _intensity)
        if any(key.endswith("headorientation") or key == "yaw" for key in table.keys):
            reading.note("the head's orientation was left out, since the log does not say which way its angles run")

    def faces(self, rows: Rows) -> Floats:
        return np.zeros(len(rows))

    def poses(self, rows: Rows) -> Poses:
        if self._units:
            return Poses.named(list(self._units.values()), rows.stacked(list(self._units)), self._reading.channels)
        if not self.holds:
            return self._blend(self._scores, rows.stacked(self._scores))
        states = rows[_STATE][:, None]
        return self._blend(list(_EMOTIONS), np.where(states >= _NEUTRAL, states == np.arange(len(_EMOTIONS)), math.nan))

    def _blend(self, emotions: list[str], scores: Floats) -> Poses:
        """Each expression at the strength of its score. Scores that add up to more than 1 share it."""
        channels = self._reading.channels
        scores = np.clip(scores, 0.0, 1.0)
        matrix = np.zeros((len(emotions), len(channels)))
        for row in np.flatnonzero((scores > 0.0).any(axis=0)):
            matrix[row] = self._reading.expression_pose(emotions[row])
        columns = np.flatnonzero(channels.facial | matrix.any(axis=0))
        weights = scores / np.maximum(scores.sum(axis=1, keepdims=True), 1.0)
        values = np.where(np.isnan(weights).any(axis=1, keepdims=True), math.nan, weights @ matrix[:, columns])
        return Poses(tuple(channels.names[column] for column in columns), values)


def read(table: Table, reading: Reading) -> Recording:
    decoder = Decoder(table, reading)
    rows = table.read(decoder.parsers, reading.notes)
    times = np.unwrap(rows[_TIME], period=3600.0) if _wraps_at_the_hour(rows[_TIME]) else rows[_TIME]
    if (np.diff(times) == 0).any() and (np.diff(times) >= 0).all():
        times = _spread(times, None if decoder.holds else reading.fps or _frame_rate(table), reading)
    if not decoder.holds:
        return reading.tracked(times, decoder.poses(rows), rows.lines)
    # A second row just before each change keeps the state until then.
    ends = times[1:] - np.minimum(_CHANGE_S, np.diff(times) / 2)
    doubled = np.arange(len(rows)).repeat(2)[:-1]
    if len(rows) > 1 and rows[_STATE][-1] == _END:
        doubled[-1] -= 1
    times = np.insert(times, np.arange(1, len(times)), ends)
    return reading.recording(times - times[0], decoder.poses(rows.only(doubled)), rows.lines[doubled])


def _unit_columns(table: Table) -> dict[str, str]:
    """Our name for each `Action Unit 12 - Lip Corner Puller` and `Action Unit 12 - Left - Lip Corner Puller`."""
    matches = (re.match(r"actionunit(\d{1,3})(left|right|)", key) for key in table.keys)
    names = {match.string: f"AU{int(match[1])}{match[2][:1].upper()}" for match in matches if match}
    return {key: name for key, name in names.items() if STANDARD.knows(name)}


def _intensity(text: str) -> float:
    if text[:1].isdigit():
        return number(text)
    word = fold(text)
    if word in ("a", "b", "c", "d", "e"):
        return parse_notation(f"25{word}")["AU25"]
    return 0.0 if word == "notactive" else math.nan if word in _FAILED else number(text)


def _state(text: str) -> float:
    word = fold(text)
    if word in _EMOTIONS:
        return _EMOTIONS.index(word)
    if word not in ("neutral", "end", "", *_FAILED):
        raise HefesError(f"{quoted(text)} is none of FaceReader's expressions")
    return {"neutral": _NEUTRAL, "end": _END, "": math.nan}.get(word, _UNKNOWN)


def _wraps_at_the_hour(times: Floats) -> bool:
    """A spreadsheet drops the hours."""
    return bool(times.max() <= 3600.0 and (np.diff(times) < -3590.0).any() and (np.diff(times) < 1800.0).all())


def _frame_rate(table: Table) -> float | None:
    found = re.search(r"frame ?rate\W+(\d{1,4}(?:[.,]\d+)?)", "\n".join(table.title), re.IGNORECASE)
    return float(found[1].replace(",", ".")) if found else None


def _spread(times: Floats, fps: float | None, reading: Reading) -> Floats:
    """Gives back their own times to frames that a spreadsheet rounded to the same one."""
    if fps:
        steady = np.arange(len(times)) / fps
        if np.ptp(times - steady) <= _SPREADSHEET_STEP_S * 1.02:
            reading.note(f"its times were rounded, and were restored from the frame rate of {fps:.5g}")
            return steady
    reading.note("its times were rounded; frames that share one were spread evenly around it")
    distinct, firsts, counts = np.unique(times, return_index=True, return_counts=True)
    shares = (np.arange(len(times)) - firsts.repeat(counts) + 0.5) / counts.repeat(counts) - 0.5
    return times + shares * np.diff(distinct).min(initial=_SPREADSHEET_STEP_S)
