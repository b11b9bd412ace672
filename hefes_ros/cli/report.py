"""`hefes report FOLDER`: a study's results as tables and plots."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from hefes_ros.base.errors import FileError, HefesError, quoted, require_extra, suggestion
from hefes_ros.experiment import private_files
from hefes_ros.experiment.report import tables, text
from hefes_ros.experiment.report.reading import Answer, read_answers
from hefes_ros.experiment.table import to_csv


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", type=Path, nargs="+", metavar="RESULTS", help="a study's folder, or its trials.csv")
    parser.add_argument("--out", type=Path, metavar="DIR", help="a new folder; by default report-N beside the results")
    parser.add_argument("--exclude", nargs="+", default=[], metavar="CODE", help="leave these participants out")
    parser.add_argument("--plots", choices=("png", "svg", "pdf", "none"), default="png", help="their format")


def run(arguments: argparse.Namespace) -> None:
    answers = _without(read_answers(arguments.results), arguments.exclude)
    recognition, ratings = tables.recognition(answers), tables.ratings(answers)
    confusion, exclusions = tables.confusion(answers), tables.exclusions(answers)
    parts = [
        text.headline(answers) + (f" Excluded: {', '.join(arguments.exclude)}." if arguments.exclude else ""),
        *text.recognition_text(recognition),
        *text.ratings_text(ratings),
        *text.confusion_text(confusion),
        *text.exclusions_text(exclusions),
    ]
    folder, caveat = _new_folder(arguments), text.caveat(answers)
    private_files.create(folder / "report.txt", "\n\n".join(parts) + "\n")
    by_name: dict[str, Sequence] = {
        "recognition": recognition,
        "ratings": ratings,
        "confusion": confusion,
        "exclusions": exclusions,
    }
    for name, rows in by_name.items():
        if rows:
            lines = [(*rows[0]._fields, "caveat"), *((*row, caveat) for row in rows)]
            private_files.create(folder / f"{name}.csv", to_csv(lines))
    drawn = [] if arguments.plots == "none" else _draw(by_name, caveat, folder, arguments.plots)
    print(*parts, "\n".join([f"The tables are in {folder}", *drawn]), sep="\n\n")


def _without(answers: list[Answer], codes: Sequence[str]) -> list[Answer]:
    known = {answer.participant for answer in answers}
    for code in codes:
        if code not in known:
            raise HefesError(f"the results have no participant {quoted(code)}; {suggestion(code, sorted(known))}")
    return [answer for answer in answers if answer.participant not in codes]


def _new_folder(arguments: argparse.Namespace) -> Path:
    first = arguments.results[0]
    folder = arguments.out or private_files.first_free(first if first.is_dir() else first.parent, "report-{}")
    with private_files.writing(folder):
        if folder.exists() and any(folder.iterdir()):
            raise FileError(folder, "is not empty, and nothing is overwritten; name a new folder")
    return private_files.make_folder(folder)


def _draw(by_name: dict[str, Sequence], caveat: str, folder: Path, kind: str) -> list[str]:
    """Plots are numbered, since a name never becomes a path."""
    try:
        require_extra("plot", "matplotlib")
    except HefesError as error:
        print(f"No plots: {error}", file=sys.stderr)
        return []
    from hefes_ros.experiment.report import plots

    drawn = []
    for name, plot in (
        ("recognition", plots.bar_plots),
        ("ratings", plots.bar_plots),
        ("confusion", plots.confusion_plots),
    ):
        for number, (title, figure) in enumerate(plot(by_name[name], caveat), 1):
            private_files.create(path := folder / f"{name}-{number}.{kind}", plots.rendered(figure, kind))
            drawn.append(f"  {path.name}: {title}")
    return drawn
