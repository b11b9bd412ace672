"""trials.csv: a row for each question of each attempt."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

VALID, SPOILED, SKIPPED, VOIDED = STATUSES = ("valid", "spoiled", "skipped", "voided")
COLUMNS = (
    *("participant", "group", "phase", "practice", "trial", "attempt", "repeat", "presenter", "stimulus", "intensity"),
    *("status", "reason", "question", "kind", "by", "options", "expected", "response", "correct", "outcome"),
    *("reaction_time", "requested_time", "onset_time", "apex_time", "offset_time", "asked_time", "response_time"),
    *("onset_uncertainty", "apex_uncertainty", "response_uncertainty", "longest_frame_gap", "timed_by"),
    *("robot", "simulated", "run", "frames"),
)
FORMULA_GUARD = "'"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(rows: Iterable[Sequence[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def rows_of(attempt: Mapping[str, Any]) -> str:
    """An attempt without questions has one row too."""
    merged = ({**attempt, **answer} for answer in attempt.get("answers") or [{}])
    return to_csv([row.get(column) for column in COLUMNS] for row in merged)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return int(value)
    if isinstance(value, float):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return FORMULA_GUARD + value
    return value
