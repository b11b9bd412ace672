"""Reads trials.csv, also after a spreadsheet has saved it."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from hefes_ros.base.errors import FileError, quoted, suggestion
from hefes_ros.base.files import MEGABYTE
from hefes_ros.base.table_file import Row, read_table
from hefes_ros.experiment.protocol import CHOICE, PRESENTERS, RATING, SCORE
from hefes_ros.experiment.study import TABLE
from hefes_ros.experiment.table import FORMULA_GUARD, STATUSES, VALID
from hefes_ros.facs.expression import main_name

MAX_BYTES = 256 * MEGABYTE
_NEEDED = (
    *("participant", "group", "phase", "practice", "trial", "attempt", "presenter", "stimulus", "intensity", "status"),
    *("question", "kind", "expected", "response", "correct", "robot", "simulated"),
)
_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_fold = lru_cache(maxsize=4096)(main_name)


@dataclass(frozen=True, slots=True)
class Answer:
    """A row. `question` is empty for a trial without any."""

    participant: str
    group: str
    phase: str
    practice: bool
    trial: int
    attempt: int
    presenter: str
    stimulus: str
    intensity: float
    status: str
    reason: str
    question: str
    kind: str
    options: tuple[str, ...]
    expected: str
    response: str
    rating: float | None
    correct: bool | None
    reaction_time: float | None  # only the participant's own
    is_emulated: bool
    is_simulated: bool

    @property
    def counts(self) -> bool:
        return self.status == VALID and not self.practice and bool(self.question)


def read_answers(sources: Iterable[Path]) -> list[Answer]:
    """Each source is a study's folder or a table. A trial that would count twice is refused."""
    answers, seen, groups = [], dict[tuple, Row](), dict[str, str]()
    spellings: dict[tuple[str, str], str] = {}
    for source in sources:
        path = source / TABLE if source.is_dir() else source
        header, rows = read_table(path, _is_header, "the columns participant, trial and stimulus", MAX_BYTES)
        names = [_fold(cell) for cell in header.cells]
        if missing := [name for name in _NEEDED if name not in names]:
            raise header.error(f"the column {quoted(missing[0])} is missing")
        if twice := [name for name in _NEEDED if names.count(name) > 1]:
            raise header.error(f"the column {quoted(twice[0])} is there twice")
        columns = {name: index for index, name in enumerate(names)}
        for row in rows:
            answer = _Cells(row, columns, spellings).answer()
            if groups.setdefault(answer.participant, answer.group) != answer.group:
                raise row.error(f"{quoted(answer.participant)} is in {quoted(groups[answer.participant])} above")
            key = answer.participant, answer.phase, answer.trial, answer.question
            if answer.status == VALID and (first := seen.setdefault(key, row)) is not row:
                raise row.error(
                    f"this trial of {quoted(answer.participant)} is also on line {first.line} of {first.file}"
                )
            answers.append(answer)
        if not rows:
            raise FileError(path, "has no trials yet")
    return answers


def _is_header(cells: Sequence[str]) -> bool:
    return {"participant", "trial", "stimulus"} <= set(map(_fold, cells))


class _Cells:
    def __init__(self, row: Row, columns: dict[str, int], spellings: dict[tuple[str, str], str]) -> None:
        self._row, self._columns, self._spellings = row, columns, spellings

    def answer(self) -> Answer:
        question = self._name("question", "")
        kind = self._word("kind", (CHOICE, RATING, SCORE)) if question else ""
        has_rating = kind == RATING and self._has("response")
        has_time = self._has("reaction_time") and _fold(self._text("by")) == "participant"
        answer = Answer(
            participant=self._name("participant"),
            group=self._name("group"),
            phase=self._name("phase"),
            practice=self._flag("practice"),
            trial=self._count("trial"),
            attempt=self._count("attempt"),
            presenter=self._word("presenter", PRESENTERS),
            stimulus=self._name("stimulus"),
            intensity=self._number("intensity"),
            status=self._word("status", STATUSES),
            reason=self._text("reason"),
            question=question,
            kind=kind,
            options=tuple(self._spelt("option", each) for each in self._text("options").split("|") if each),
            expected=self._spelt("option", self._text("expected")),
            response=self._spelt("option", self._text("response")),
            rating=self._number("response") if has_rating else None,
            correct=self._flag("correct") if self._has("correct") else None,
            reaction_time=self._number("reaction_time") if has_time else None,
            is_emulated=self._word("robot", ("real", "emulated")) == "emulated",
            is_simulated=self._flag("simulated"),
        )
        if answer.counts and answer.expected and answer.correct != (answer.response == answer.expected):
            cause = (
                f"does not agree with the response {quoted(answer.response)}, where {quoted(answer.expected)} is right"
            )
            raise self._row.error(cause, self._columns["correct"])
        return answer

    def _text(self, column: str) -> str:
        text = self._row.cells[self._columns[column]].removeprefix(FORMULA_GUARD) if column in self._columns else ""
        if not text.isprintable():
            text = "".join(char if char.isprintable() else " " for char in text)
        return unicodedata.normalize("NFC", text)

    def _has(self, column: str) -> bool:
        """R writes NA for a number that is missing."""
        return self._text(column) not in ("", "NA")

    def _name(self, column: str, default: str | None = None) -> str:
        if not (text := self._text(column)) and default is None:
            raise self._row.error("is empty", self._columns[column])
        return self._spelt(column, text)

    def _spelt(self, column: str, text: str) -> str:
        """The first spelling stands for the others, so that `Control` and `control` are one group."""
        return self._spellings.setdefault((column, _fold(text)), text)

    def _word(self, column: str, known: Iterable[str]) -> str:
        if (word := _fold(text := self._text(column))) not in known:
            raise self._row.error(f"unknown value {quoted(text)}; {suggestion(word, known)}", self._columns[column])
        return word

    def _flag(self, column: str) -> bool:
        return _FLAGS[self._word(column, _FLAGS)] if self._text(column)[:1].isalpha() else self._count(column, 1) == 1

    def _number(self, column: str) -> float:
        return self._row.number(self._columns[column])

    def _count(self, column: str, most: int = 10**9) -> int:
        if not (number := self._number(column)).is_integer() or not 0 <= number <= most:
            raise self._row.error(f"{number:g} is not a whole number within 0..{most}", self._columns[column])
        return int(number)
