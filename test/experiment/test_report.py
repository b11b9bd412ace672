"""`hefes report`. All data here is simulated."""

import csv
import statistics
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support.experiment import HEAD, protocol_file, rows_in, simulated_results
from support.graph import hefes

from hefes_ros.base.errors import HefesError
from hefes_ros.experiment.report import tables
from hefes_ros.experiment.report.intervals import share_interval
from hefes_ros.experiment.report.reading import read_answers


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    phase = "presenters: [robot, person], stimuli: [happiness, anger, fear], ask: [which, strength]"
    path = protocol_file(folder, phase, HEAD.replace("S02]", "S02, S04, S05, S06]"))
    path.write_text(path.read_text() + "  try: {presenters: robot, stimuli: fear, ask: which, practice: true}")
    simulated_results(path, folder / "results", lambda trial: 0.6)
    return folder / "results"


def saved(rows, path, **format):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.DictWriter(file, list(rows[0]), **format)
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_the_tables_agree_with_counting_and_with_scipy(results):
    pytest.importorskip("matplotlib")
    printed = hefes("report", results)
    assert "SIMULATED DATA, EMULATED ROBOT" in printed.stdout
    table = {path.stem: list(csv.DictReader(path.open())) for path in (results / "report-1").glob("*.csv")}

    def responses(row):
        keys = ("phase", "question", "group", "presenter", "stimulus")
        return [trial["response"] for trial in rows_in(results) if all(trial[key] == row[key] for key in keys)]

    cells = [row for row in table["recognition"] if row["stimulus"] != "(all)"]
    assert len(cells) == 2 * 2 * 3
    for row in cells:
        right, count = responses(row).count(row["stimulus"]), len(responses(row))
        interval = 100 * np.array(stats.binomtest(right, count).proportion_ci(method="wilson"))
        assert (int(row["correct"]), int(row["trials"])) == (right, count)
        assert [float(row["low"]), float(row["high"])] == pytest.approx(interval, abs=0.051)
    assert all(int(row["trials"]) == responses(row).count(row["response"]) for row in table["confusion"])
    assert sum(int(row["trials"]) for row in table["confusion"]) == 6 * 6
    values = list(map(int, responses(row := table["ratings"][0])))
    expected = [statistics.mean(values), *stats.t.interval(0.95, 4, statistics.mean(values), stats.sem(values))]
    assert [float(row[key]) for key in ("mean", "low", "high")] == pytest.approx(expected, abs=0.0051)
    assert {path.name for path in results.glob("report-1/*.png")} == {
        f"{name}-1.png" for name in ("recognition", "ratings", "confusion")
    }
    assert not any(path.stat().st_mode & 0o077 for path in results.glob("report-1/*"))
    assert "nothing is overwritten" in hefes("report", results, "--out", results / "report-1").stderr
    assert "a 4, b 1" in hefes("report", results, "--exclude", "S01", "--plots", "none").stdout
    assert (results / "report-2/report.txt").exists()


def test_intervals_cover_the_truth_when_participants_differ():
    chance = np.random.default_rng(1)
    studies = chance.binomial(12, chance.beta(1.4, 0.6, (2000, 15)))  # 70% right, on average
    intervals = [share_interval([(int(right), 12) for right in study]) for study in studies]
    assert 0.92 < np.mean([low <= 0.7 <= high for low, high in intervals]) < 0.98


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(1, 9)).map(lambda t: (min(t), t[1])), min_size=1))
def test_an_interval_is_never_narrower_than_that_of_independent_trials(tallies):
    right, count = map(sum, zip(*tallies, strict=True))
    (low, high), plain = share_interval(tallies), stats.binomtest(right, count).proportion_ci(method="wilson")
    assert 0 <= low <= plain.low + 1e-9
    assert plain.high - 1e-9 <= high <= 1


def test_attempts_that_are_not_valid_are_listed_and_not_counted(results, tmp_path):
    rows = rows_in(results)
    others = [
        row | {"status": status, "attempt": n} for n, status in enumerate(("spoiled", "voided")) for row in rows[:2]
    ]
    answers = read_answers([saved(rows + others, tmp_path / "trials.csv")])
    assert tables.recognition(answers) == tables.recognition(read_answers([results]))
    assert Counter(row.status for row in tables.exclusions(answers)) == {"spoiled": 1, "voided": 1}


def test_a_table_that_a_spreadsheet_has_sorted_and_saved_gives_the_same(results, tmp_path):
    rows = [
        {key.title().replace("_", " "): value.replace(".", ",") for key, value in reversed(row.items())}
        | {"Practice": "TRUE" if row["practice"] == "1" else "FALSE", "Reaction Time": row["reaction_time"]}
        | {"Correct": row["correct"] or "NA"}
        for row in reversed(rows_in(results))
    ]
    again, answers = read_answers([saved(rows, tmp_path / "t.csv", delimiter=";")]), read_answers([results])
    for table in (tables.recognition, tables.ratings, tables.confusion):
        assert table(again) == table(answers)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"status": "vaild"}, "line 2, column 'status'.*did you mean 'valid'"),
        ({"response": "other", "correct": "1"}, "line 2, column 'correct': does not agree"),
        ({"trial": "2"}, "also on line 2"),
        ({"group": "b"}, "'S01' is in 'b' above"),
        ({"stimulus": ""}, "is empty"),
    ],
)
def test_a_faulty_table_is_refused(results, tmp_path, change, cause):
    first, *others = rows_in(results)
    with pytest.raises(HefesError, match=cause):
        read_answers([saved([first | change, *others], tmp_path / "trials.csv")])


def test_names_from_an_edited_table_stay_text(results, tmp_path):
    rows = [row | {"phase": "../../$\\x$", "group": "=cmd|\x1b[2J"} for row in rows_in(results)]
    printed = hefes("report", saved(rows, tmp_path / "trials.csv"))
    assert (printed.returncode, "\x1b" in printed.stdout) == (0, False)
    assert ",'=cmd" in (tmp_path / "report-1/recognition.csv").read_text()


def test_a_rating_plot_spans_the_scale_however_wide_the_intervals(results):
    pytest.importorskip("matplotlib")
    from hefes_ros.experiment.report.plots import bar_plots

    rows = tables.ratings([answer for answer in read_answers([results]) if answer.participant in ("S01", "S02")])
    assert max(row.high for row in rows) > 5
    ((_, figure),) = bar_plots(rows, "")
    assert figure.axes[0].get_ylim() == pytest.approx((-2, 2), abs=0.5)
