"""Protocols and their schedules."""

import hashlib
import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.experiment import EXAMPLE, HEAD, protocol_file
from support.graph import hefes

from hefes_ros.base.errors import HefesError
from hefes_ros.experiment.schedule import balanced_row, schedule
from hefes_ros.experiment.setup import Setup

SIX = ["happiness", "anger", "sadness", "disgust", "fear", "surprise"]


def schedules(folder, phase, codes, seed=7):
    head = f"seed: {seed}\nparticipants: [{', '.join(codes)}]\ntiming: {{hold: 1, gap: [1, 2]}}"
    protocol = Setup.read(str(protocol_file(folder, phase, head)), EXAMPLE).protocol
    return {code: schedule(protocol.design, each) for code, each in protocol.participants.items()}


def test_the_shipped_protocol_is_the_papers():
    protocol = Setup.read("paper", EXAMPLE).protocol
    assert Counter(each.group for each in protocol.participants.values()) == {"ASD": 5, "control": 15}
    trials = schedule(protocol.design, protocol.participants["C07"])
    shown = [(trial.presenter, trial.stimulus.name) for trial in trials if trial.phase.name == "expressions"]
    assert shown == [(presenter, name) for presenter in ("robot", "person") for name in SIX]
    assert [question.name for question in trials[2].phase.questions] == ["recognise", "label", "imitate"]
    assert sorted(trial.stimulus.pose["head_yaw"] for trial in trials[-5:-1]) == [-0.5, -0.5, 0.5, 0.5]
    assert trials[-1].phase.free_play


def test_a_shuffled_order_is_the_documented_calculation_and_never_changes(tmp_path):
    trials = schedules(tmp_path, f"presenters: robot, stimuli: {SIX}, order: shuffled, repeats: 2", ["S01"])["S01"]
    for turn in (0, 1):
        by_hash = sorted(SIX, key=lambda name: hashlib.sha256(b"7/S01/test/%d/%d" % (turn, SIX.index(name))).digest())
        assert [trial.stimulus.name for trial in trials[6 * turn : 6 * turn + 6]] == by_hash
    # From coreutils: for i in 0 1 2 3 4 5; do printf 7/S01/test/0/$i | sha256sum; done, sorted.
    assert [SIX.index(trial.stimulus.name) for trial in trials[:6]] == [1, 4, 3, 0, 5, 2]
    assert trials[0].gap == round(1 + 0x38C95641 / 16**8, 3)


def test_other_participants_change_nobodys_order_and_the_seed_changes_it(tmp_path):
    phase = f"presenters: [robot, avatar], presenter_order: counterbalanced, stimuli: {SIX}, order: shuffled"
    few, many = (schedules(tmp_path, phase, [f"S{n}" for n in range(size)]) for size in (3, 300))
    assert all(few[code] == many[code] for code in few)
    other = schedules(tmp_path, phase, ["S0"], seed=8)["S0"]
    assert [trial.stimulus for trial in other] != [trial.stimulus for trial in few["S0"]]
    firsts = Counter(trials[0].stimulus.name for trials in many.values())
    assert sum((firsts[name] - 50) ** 2 / 50 for name in SIX) < 20.5  # chi-squared, p = 0.001


@given(st.integers(2, 25))
def test_the_square_balances_places_and_what_follows_what(size):
    rows = [balanced_row(size, row) for row in range(size * (1 + size % 2))]
    each = len(rows) // size
    assert all(sorted(row) == list(range(size)) for row in rows)
    assert all(set(Counter(column).values()) == {each} for column in zip(*rows, strict=True))
    pairs = Counter(pair for row in rows for pair in pairwise(row))
    assert (len(pairs), set(pairs.values())) == (size * (size - 1), {each})


def test_every_order_of_presenters_meets_every_order_of_stimuli(tmp_path):
    phase = f"presenters: [robot, person], stimuli: {SIX[:4]}, presenter_order: counterbalanced, order: counterbalanced"
    everyone = schedules(tmp_path, phase, [f"S{n}" for n in range(8)]).values()
    counts = Counter((trial.number, trial.presenter, trial.stimulus.name) for trials in everyone for trial in trials)
    assert (len(counts), set(counts.values())) == (8 * 2 * 4, {1})


def test_mixed_presenters_cross_with_stimuli_and_intensities(tmp_path):
    phase = (
        f"presenters: [robot, avatar], presenter_order: mixed, stimuli: {SIX}, intensities: [0.5, 1], order: shuffled"
    )
    trials = schedules(tmp_path, phase, ["S1"])["S1"]
    assert len({(trial.presenter, trial.stimulus.name, trial.intensity) for trial in trials}) == len(trials) == 24
    assert sum(one.presenter != other.presenter for one, other in pairwise(trials)) > 1


def test_a_phase_can_be_for_some_groups(tmp_path):
    path = protocol_file(tmp_path, "presenters: robot, groups: A, stimuli: happy, ask: which")
    path.write_text(path.read_text() + "  other: {presenters: avatar, groups: [b], stimuli: Afraid, ask: Which}")
    lines = hefes("experiment", path, "--schedule").stdout.splitlines()
    assert lines[1:] == [
        "S01,a,1,test,0,robot,happiness,1,1,0.2",
        "S02,a,1,test,0,robot,happiness,1,1,0.2",
        "S03,b,1,other,0,avatar,fear,1,1,0.2",
    ]


GOOD = "presenters: robot, stimuli: fear, ask: which"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("stimuli: fear", "stimuli: faer", r"line 13.*did you mean 'fear'"),
        ("stimuli: fear", "stimuli: sadness", "nobody could be right"),
        ("stimuli: fear, ask: which", "stimuli: AU19, ask: copy", "no servo .* moves for 'AU19'"),
        ("stimuli: fear", "stimuli: AU12=3", "AU12L is outside 0..1"),
        ("ask: which", "ask: [which, which]", "twice"),
        (", ask: which", "", "nothing would end"),
        ("ask: which", "ask: which, feedback: true", "only practice"),
        ("ask: which", "ask: which, repeats: 5000, intensities: [0.5, 1]", "limit of 5000 trials"),
        ("ask: which", "ask: which, groups: a", "no phase is for the group 'b'"),
        (GOOD, "presenters: person, free_play: 9", "not a person"),
        ("S03", "s01", "given twice"),
        ("b: [S03]", "b: S03", "in brackets"),
        *(("S03", name, "must be a letter or digit") for name in ("../x", "'=1+1'", "'<b>'", '"a\\e[2J"', "'@x'")),
        ("seed: 7", "", "'seed' is missing"),
        ("seed: 7", "version: 2", "needs a newer"),
    ],
)
def test_a_faulty_protocol_is_refused_with_its_place_and_cause(tmp_path, old, new, cause):
    path = protocol_file(tmp_path, GOOD, HEAD)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(HefesError, match=f"protocol.yaml.*{cause}"):
        Setup.read(str(path), EXAMPLE)


def test_checking_starts_and_writes_nothing_and_warns_of_imbalance(tmp_path):
    path = protocol_file(tmp_path, GOOD.replace("robot", "[robot, avatar], presenter_order: counterbalanced"))
    result = hefes("experiment", path, "--check")
    assert "multiple of 2, and b has 1" in result.stdout
    assert "and a has" not in result.stdout
    assert "exists already" in hefes("experiment", "paper", "--copy", path).stderr
    assert list(tmp_path.iterdir()) == [path]


def test_checking_names_what_no_phase_uses(tmp_path):
    head = HEAD + "stimuli: {grin: {expression: 12}, Half smile: {expression: 12B}}"
    path = protocol_file(tmp_path, "presenters: robot, stimuli: half_smile, ask: [strength, COPY]", head)
    unused = ["the question 'which'", "the question 'quick'", "the stimulus 'grin'"]
    assert re.findall(r"no phase has (.*)\.", hefes("experiment", path, "--check").stdout) == unused


def test_the_manuals_example_and_every_shipped_protocol_are_valid(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/experiments.md").read_text()
    (tmp_path / "example.yaml").write_text(manual.partition("```yaml\n")[2].partition("```")[0])
    for name, trials in {str(tmp_path / "example.yaml"): 6, "paper": 19, "presenters": 38}.items():
        protocol = Setup.read(name, EXAMPLE).protocol
        assert {len(schedule(protocol.design, each)) for each in protocol.participants.values()} == {trials}
