"""The report on a terminal."""

from collections.abc import Iterator, Sequence

from hefes_ros.experiment.overview import aligned
from hefes_ros.experiment.protocol import ROBOT
from hefes_ros.experiment.report.reading import Answer
from hefes_ros.experiment.report.tables import Confusion, Exclusion, Rating, Recognition, grouped
from hefes_ros.experiment.table import VALID


def caveat(answers: Sequence[Answer]) -> str:
    """What no table or plot may be shown without."""
    is_simulated = any(answer.is_simulated for answer in answers)
    is_emulated = any(answer.is_emulated and answer.presenter == ROBOT for answer in answers)
    return ", ".join(["SIMULATED DATA"] * is_simulated + ["EMULATED ROBOT"] * is_emulated)


def label(stimulus: str, intensity: float | None) -> str:
    return stimulus if intensity in (None, 1.0) else f"{stimulus} {intensity:.0%}"


def headline(answers: Sequence[Answer]) -> str:
    groups = grouped(answers, lambda answer: answer.group)
    sizes = ", ".join(f"{name} {len({answer.participant for answer in groups[name]})}" for name in sorted(groups))
    valid = {(a.participant, a.phase, a.trial): a.practice for a in answers if a.status == VALID}
    practice = sum(valid.values())
    counts = f"Participants: {sizes}. Valid trials: {len(valid) - practice}, and {practice} of practice, left out."
    return "\n".join(filter(None, (caveat(answers), counts)))


def recognition_text(rows: Sequence[Recognition]) -> Iterator[str]:
    header = ("group", "presenter", "stimulus", "people", "correct", "%", "95% interval", "no answer", "median time")
    for (phase, question), own in grouped(rows, lambda row: row[:2]).items():
        lines = [
            (
                *(row.group, row.presenter, label(row.stimulus, row.intensity), row.participants),
                *(f"{row.correct}/{row.trials}", f"{row.percent:.0f}", f"{row.low:.0f}-{row.high:.0f}", row.unanswered),
                "-" if row.median_reaction_time is None else f"{row.median_reaction_time:.2f} s",
            )
            for row in own
        ]
        yield f"{phase}, {question}: correct answers\n{aligned([header, *lines])}"


def ratings_text(rows: Sequence[Rating]) -> Iterator[str]:
    header = ("group", "presenter", "stimulus", "people", "trials", "mean", "95% interval")
    for (phase, question), own in grouped(rows, lambda row: row[:2]).items():
        lines = [
            (
                *(row.group, row.presenter, label(row.stimulus, row.intensity), row.participants, row.trials),
                *(f"{row.mean:.2f}", "-" if row.low is None else f"{row.low:.2f} to {row.high:.2f}"),
            )
            for row in own
        ]
        yield f"{phase}, {question}: ratings\n{aligned([header, *lines])}"


def confusion_text(rows: Sequence[Confusion]) -> Iterator[str]:
    for (phase, question), own in grouped(rows, lambda row: row[:2]).items():
        matrix = grouped(own, lambda row: (row.group, row.presenter, row.stimulus))
        header = ("group", "presenter", "shown", *dict.fromkeys(row.response for row in own))
        lines = [(*key, *(cell.trials or "." for cell in cells)) for key, cells in matrix.items()]
        yield f"{phase}, {question}: what was answered\n{aligned([header, *lines])}"


def exclusions_text(rows: Sequence[Exclusion]) -> Iterator[str]:
    if rows:
        yield f"Attempts that do not count\n{aligned([Exclusion._fields, *rows])}"
