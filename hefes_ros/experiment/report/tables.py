"""The report's tables. Only valid trials outside practice count."""

import re
import statistics
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from hefes_ros.experiment.protocol import CHOICE, PRESENTERS, RATING
from hefes_ros.experiment.report.intervals import mean_interval, share_interval
from hefes_ros.experiment.report.reading import Answer
from hefes_ros.experiment.table import VALID

ALL = "(all)"  # no name can have brackets
NO_ANSWER = "(none)"

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Recognition(NamedTuple):
    phase: str
    question: str
    group: str
    presenter: str
    stimulus: str
    intensity: float | None  # None: all
    participants: int
    trials: int
    correct: int
    unanswered: int
    percent: float
    low: float
    high: float
    median_reaction_time: float | None


class Rating(NamedTuple):
    phase: str
    question: str
    group: str
    presenter: str
    stimulus: str
    intensity: float | None
    participants: int
    trials: int
    mean: float
    low: float | None
    high: float | None
    scale_lowest: float
    scale_highest: float


class Confusion(NamedTuple):
    phase: str
    question: str
    group: str
    presenter: str
    stimulus: str
    response: str
    trials: int
    percent: float


class Exclusion(NamedTuple):
    group: str
    presenter: str
    status: str
    reason: str
    attempts: int


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def recognition(answers: Sequence[Answer]) -> list[Recognition]:
    """A question that was not answered counts as wrong."""
    rows = []
    for key, cell in _cells([answer for answer in answers if answer.counts and answer.correct is not None]):
        people = grouped(cell, lambda answer: answer.participant).values()
        tallies = [(sum(bool(answer.correct) for answer in own), len(own)) for own in people]
        correct, (low, high) = sum(right for right, _ in tallies), share_interval(tallies)
        times = [answer.reaction_time for answer in cell if answer.correct and answer.reaction_time is not None]
        counts = len(people), len(cell), correct, sum(not answer.response for answer in cell)
        shares = round(100 * correct / len(cell), 1), round(100 * low, 1), round(100 * high, 1)
        rows.append(Recognition(*key, *counts, *shares, round(statistics.median(times), 3) if times else None))
    return rows


def ratings(answers: Sequence[Answer]) -> list[Rating]:
    rows = []
    for key, cell in _cells([answer for answer in answers if answer.counts and answer.rating is not None]):
        people = grouped(cell, lambda answer: answer.participant).values()
        means = [statistics.fmean(answer.rating or 0.0 for answer in own) for own in people]
        low, high = (None if end is None else round(end, 2) for end in mean_interval(means))
        steps = [float(step) for step in cell[0].options if re.fullmatch(r"-?\d{1,3}", step)]
        steps += [answer.rating or 0.0 for answer in cell]  # an edited table may lack the options
        mean = round(statistics.fmean(means), 2)
        rows.append(Rating(*key, len(people), len(cell), mean, low, high, min(steps), max(steps)))
    return rows


def confusion(answers: Sequence[Answer]) -> list[Confusion]:
    """Of every question with named options. Each option has a row, also one that nobody chose."""
    rows = []
    chosen = (answer for answer in answers if answer.counts and answer.kind != RATING)
    for question, asked in grouped(chosen, lambda answer: (answer.phase, answer.question)).items():
        stimuli, ordered = _stimuli(asked), sorted(asked, key=_panel_order)
        responses = [answer.expected for answer in sorted(asked, key=lambda answer: stimuli.index(answer.stimulus))]
        options = {each for answer in asked for each in (*answer.options, answer.response)}
        responses += sorted(options) if asked[0].kind == CHOICE else [*asked[0].options, *sorted(options)]
        responses = [*dict.fromkeys(filter(None, responses)), *([NO_ANSWER] if "" in options else [])]
        for panel, own in grouped(ordered, lambda answer: (answer.group, answer.presenter)).items():
            shown = Counter(answer.stimulus for answer in own)
            counts = Counter((answer.stimulus, answer.response or NO_ANSWER) for answer in own)
            rows += [
                Confusion(*question, *panel, stimulus, response, count, round(100 * count / shown[stimulus], 1))
                for stimulus in filter(shown.get, stimuli)
                for response in responses
                for count in [counts[stimulus, response]]
            ]
    return rows


def exclusions(answers: Sequence[Answer]) -> list[Exclusion]:
    attempts = {(a.participant, a.phase, a.trial, a.attempt): a for a in answers if a.status != VALID}.values()
    counts = Counter((a.group, a.presenter, a.status, a.reason) for a in sorted(attempts, key=_panel_order))
    return [Exclusion(*key, count) for key, count in counts.items()]


def _cells(answers: Sequence[Answer]) -> Iterator[tuple[tuple[str, str, str, str, str, float | None], list[Answer]]]:
    for question, asked in grouped(answers, lambda answer: (answer.phase, answer.question)).items():
        stimuli = _stimuli(asked)
        for panel, own in grouped(sorted(asked, key=_panel_order), lambda a: (a.group, a.presenter)).items():
            cells = grouped(own, lambda answer: (answer.stimulus, answer.intensity))
            for key in sorted(cells, key=lambda key: (stimuli.index(key[0]), key[1])):
                yield (*question, *panel, *key), cells[key]
            if len(cells) > 1:
                yield (*question, *panel, ALL, None), own


def _stimuli(answers: Iterable[Answer]) -> list[str]:
    """The paper's six in its order, then the others by name; so the order of the rows makes no difference."""
    first = ("happiness", "anger", "sadness", "disgust", "fear", "surprise")
    names = {answer.stimulus for answer in answers}
    return [name for name in first if name in names] + sorted(names.difference(first))


def _panel_order(answer: Answer) -> tuple[str, int]:
    return answer.group.casefold(), PRESENTERS.index(answer.presenter)
