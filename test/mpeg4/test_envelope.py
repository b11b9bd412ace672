"""Envelopes fitted to what the real arbiter played, and played by it again."""

import argparse
import shlex

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.graph import hefes

from hefes_ros.animation.request import Request
from hefes_ros.cli import send
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.recordings import write_recording
from hefes_ros.timeline.envelope_fit import fit_envelope
from hefes_ros.timeline.loading import load
from hefes_ros.timeline.movements import find_movements
from hefes_ros.timeline.sampling import poses
from hefes_ros.timeline.timeline import Stage

TIMES = np.arange(0, 9, 0.02)
SURPRISE = "AU2=0.9+AU25=0.4+AU26=0.6+AU12L=0.3"


def played(*requests, noise=0.0):
    values = np.array(list(poses(requests, STANDARD, TIMES.tolist())))
    return Recording(STANDARD.names, TIMES, values + np.random.default_rng(0).normal(0, noise, values.shape))


def fitted(recording, names=STANDARD.names):
    movement = max(find_movements(recording, names), key=lambda each: each.size)
    return fit_envelope(recording, names, movement.start, movement.end, STANDARD)


@settings(max_examples=15)
@given(*[st.floats(0.15, 1.5)] * 4, st.floats(0.35, 0.85))
def test_a_request_s_own_phases_are_found(attack, decay, hold, release, sustain):
    phases = {"attack": attack, "decay": decay, "sustain": sustain, "hold": hold, "release": release}
    recording = played(Request(expression=SURPRISE, start=1.0, **phases))
    fit = fitted(recording)
    assert {name: getattr(fit.request, name) for name in phases} == pytest.approx(phases, abs=0.03)
    again = played(fit.request).values
    assert np.abs(again - recording.values).max() < 0.04
    rows, columns = np.searchsorted(TIMES, fit.times), [STANDARD.index[name] for name in fit.request.names]
    assert fit.fitted == pytest.approx(again[rows][:, columns], abs=0.003)


def test_noise_gaps_and_a_resting_level_bring_no_decay():
    below = Request("mood", "AU12=0.2+AU4=0.3", priority=1, start=0.0, attack=0.0)
    recording = played(below, Request(expression="AU12=0.8", start=2.0, attack=0.5, hold=2, release=1), noise=0.02)
    recording.values[110:115] = np.nan
    fit = fitted(recording)
    assert fit.request.names == ["AU12L", "AU12R"] and fit.request.values == pytest.approx([0.8, 0.8], abs=0.02)
    assert (fit.request.decay, fit.request.sustain) == (0, 1)
    assert (fit.request.attack, fit.request.hold, fit.request.release) == pytest.approx((0.5, 2, 1), abs=0.08)


def test_a_movement_that_does_not_end_and_one_of_the_head():
    assert fitted(played(Request(expression="AU1", start=6.0, attack=0.4))).request.hold == -1
    nod = fitted(played(Request(expression="head_pitch=-0.2", start=1.0, hold=0.2))).request
    assert (nod.names, nod.values, nod.hold) == (["head_pitch"], [-0.2], 0.2)


def test_what_the_command_prints_plays_the_movement_again(tmp_path):
    large = Request(expression=SURPRISE, start=1.0, attack=0.3, decay=0.6, sustain=0.6, hold=1.0, release=0.8)
    write_recording(played(large, Request("other", "AU4=0.5", start=3.8, hold=0.2)), tmp_path / "in.csv")
    done = hefes("envelope", "in.csv", "fit.png", cwd=tmp_path)
    assert "largest of 2 movements" in done.stderr and (tmp_path / "fit.png").read_bytes().startswith(b"\x89PNG")
    _, command, _, clip = done.stdout.splitlines()
    send.add_arguments(parser := argparse.ArgumentParser())
    given = vars(parser.parse_args(shlex.split(command)[2:]))
    sent = Request(
        start=1.0, **{key: given[key] for key in ("expression", "attack", "decay", "sustain", "hold", "release")}
    )
    timeline = load("", f"version: 1\ntracks:\n  face:\n    {clip}\n", Stage.of({}, None))
    for requests in ([sent], timeline.requests):
        assert played(*requests).values == pytest.approx(played(large).values, abs=0.01)
    assert "send AU4=0.5 " in hefes("envelope", "in.csv", "--at", 4.2, cwd=tmp_path).stdout
    assert "already exists" in hefes("envelope", "in.csv", "fit.png", cwd=tmp_path).stderr
    assert "nothing moves" in hefes("envelope", "in.csv", "--channels", "AU9", cwd=tmp_path).stderr
    assert "a fit needs" in hefes("envelope", "in.csv", "--between", 3, 2, cwd=tmp_path).stderr
