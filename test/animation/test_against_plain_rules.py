"""Random histories of requests, held against the plain reading of the rules and against what the rules promise."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.plain_rules import PlainArbiter

from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.request import EventKind, Mode, Request
from hefes_ros.facs.channels import STANDARD

LIMITS = {"AU12L": (0, 1), "AU26": (0, 1), "AU43R": (0, 1), "head_yaw": (-1.2, 1.2)}
COLUMNS = [STANDARD.index[name] for name in LIMITS]


def random_history(seed, shortest_phase=0.0):
    """(time, request) pairs. Half the histories are on a grid of 1/8 s, where ties and boundaries are common."""
    rng = np.random.default_rng(seed)
    on_grid = seed % 2

    def seconds(longest):
        return float(rng.integers(0, int(longest * 8) + 1) / 8 if on_grid else rng.uniform(0, longest))

    def phase():
        return shortest_phase + (0.0 if rng.random() < 0.15 else seconds(0.8))

    now, history = 0.0, []
    for number in range(rng.integers(1, 25)):
        now += seconds(0.4)
        source = str(rng.choice(["a", "b", "c"]))
        if rng.random() < 0.12:
            history.append((now, Request("*" if rng.random() < 0.2 else source, mode=Mode.CANCEL, id=number)))
            continue
        mode = Mode(rng.choice([0, 0, 0, 1, 2, 2]))
        names = [str(name) for name in rng.choice(list(LIMITS), rng.integers(1, 5), replace=False)]
        times = np.cumsum([0.125 + seconds(0.4) for _ in range(rng.choice([0, 0, 1, 2, 5]))])
        lowest = [-1 if mode == Mode.ADD else LIMITS[name][0] for name in names]
        request = Request(
            source,
            names=names,
            values=rng.uniform(lowest, 1, (max(len(times), 1), len(names))).ravel().tolist(),
            times=(times - times[0] * (rng.random() < 0.5)).tolist() if len(times) else [],
            priority=int(rng.choice([0, 64, 128, 128, 128])),
            mode=mode,
            intensity=float(rng.choice([1.0, 0.5])),
            start=None if rng.random() < 0.6 else now + seconds(2) - 1,
            attack=phase(),
            decay=phase(),
            sustain=float(rng.choice([1.0, 0.4])),
            hold=-1.0 if rng.random() < 0.4 else seconds(1),
            release=phase(),
            id=number,
        )
        history.append((now, request))
    return history


def play(arbiter, history, ticks):
    pending, frames = list(history), []
    for tick in ticks:
        while pending and pending[0][0] <= tick:
            arrival, request = pending.pop(0)
            arbiter.submit(request, arrival)
        frames.append(arbiter.frame(tick))
    return frames


seeds = st.integers(0, 2**32)


@given(seeds)
@settings(max_examples=250)
def test_every_frame_is_what_the_plain_rules_give(seed):
    history = random_history(seed)
    ticks = np.arange(0, history[-1][0] + 4, 1 / 16).tolist()
    expected = [list(frame.values()) for frame in play(PlainArbiter(LIMITS), history, ticks)]
    frames = np.array(play(Arbiter(), history, ticks))
    np.testing.assert_allclose(frames[:, COLUMNS], expected, atol=1e-7)
    assert not np.delete(frames, COLUMNS, axis=1).any()


@given(seeds)
def test_the_rate_and_late_ticks_do_not_change_the_motion(seed):
    history = random_history(seed)
    ticks = np.arange(0, history[-1][0] + 3, 0.02)
    few = np.sort(np.random.default_rng(seed).choice(len(ticks), 6, replace=False))
    dense, sparse = play(Arbiter(), history, ticks), play(Arbiter(), history, ticks[few])
    np.testing.assert_allclose(np.array(dense)[few], sparse, atol=1e-12)


@given(seeds)
@settings(max_examples=30)
def test_nothing_jumps_while_no_phase_is_zero(seed):
    history = random_history(seed, shortest_phase=0.2)
    frames = play(Arbiter(), history, np.arange(0, history[-1][0] + 3, 0.002))
    assert np.abs(np.diff(frames, axis=0)).max() < 0.15


@given(seeds)
def test_each_accepted_request_finishes_once_and_leaves_the_face_at_rest(seed):
    history = random_history(seed)
    end = history[-1][0]
    arbiter = Arbiter()
    frames = play(arbiter, [*history, (end + 2, Request("*", mode=Mode.CANCEL))], [end + 1, end + 10])
    finished = [event.id for event in arbiter.take_events() if event.kind == EventKind.FINISHED]
    assert sorted(finished) == [request.id for _, request in history if request.mode != Mode.CANCEL]
    assert not frames[-1].any()
    assert arbiter.survey(end + 10).live == ()


@given(seeds, st.sampled_from([3, 1000]))
def test_a_request_is_kept_from_its_acceptance_until_it_finishes_or_is_cancelled(seed, distinct_ids):
    """The twin has unique ids, so that its events say which requests are left."""
    arbiter, twin, left = Arbiter(), Arbiter(), {}
    for now, request in random_history(seed):
        held_forever = replace(request, hold=-1.0, release=1.0)  # cancelling changes nothing during a release
        twin.submit(held_forever, now)
        arbiter.submit(replace(held_forever, id=request.id % distinct_ids), now)
        if request.mode == Mode.CANCEL:
            left = {number: source for number, source in left.items() if request.source not in ("*", source)}
        else:
            left[request.id] = request.source
        for event in twin.take_events():
            if event.kind == EventKind.FINISHED:
                left.pop(event.id, None)
        kept = {(source, number) for source in "abc" for number in range(25) if arbiter.keeps(source, number)}
        assert kept == {(source, number % distinct_ids) for number, source in left.items()}


@given(seeds, st.sampled_from([{"names": ["AU99"], "values": [1]}, {"expression": "12", "attack": float("nan")}]))
@settings(max_examples=30)
def test_a_refusal_changes_nothing(seed, fault):
    history = random_history(seed)
    faulty = [entry for time, request in history for entry in ((time, request), (time, Request("a", **fault)))]
    ticks = np.arange(0, history[-1][0] + 2, 0.05)
    assert np.array(play(Arbiter(), faulty, ticks)) == pytest.approx(np.array(play(Arbiter(), history, ticks)))
