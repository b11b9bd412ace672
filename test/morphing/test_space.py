import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator

from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.expression import AffectPoint, Expression
from hefes_ros.morphing.space import METHODS, EmotionalSpace
from hefes_ros.synthesis.library import Library

JAW = STANDARD.index["AU26"]
each_method = pytest.mark.parametrize("method", METHODS)

# Tenths make duplicates and collinear anchors common; the thousandths make close ones.
axis = st.one_of(st.integers(-10, 10).map(lambda n: n / 10), st.integers(500, 503).map(lambda n: n / 1000))
anchor_lists = st.lists(st.tuples(axis, axis, axis, st.integers(0, 100).map(lambda n: n / 100)), max_size=8)
anywhere = st.floats(-1, 1)


def space_of(anchors, method="radial"):
    expressions = [
        Expression(f"made_{i}", {"AU26": jaw}, AffectPoint(*point)) for i, (*point, jaw) in enumerate(anchors)
    ]
    return EmotionalSpace(expressions, method=method)


@each_method
@given(anchors=anchor_lists)
def test_it_is_exact_at_anchors_averages_coincident_ones_and_keeps_the_origin_neutral(method, anchors):
    space = space_of(anchors, method)
    for valence, arousal, *_ in anchors:
        expected = np.mean([other[3] for other in anchors if other[:2] == (valence, arousal)])
        assert space.pose(valence, arousal)[JAW] == pytest.approx(expected * any((valence, arousal)), abs=1e-7)
    assert not space.pose(0, 0).any()


@each_method
@given(anchors=anchor_lists, valence=anywhere, arousal=anywhere)
def test_it_has_no_hole_or_overshoot(method, anchors, valence, arousal):
    pose = space_of(anchors, method).pose(valence, arousal)
    assert 0 <= pose[JAW] <= max([0, *(anchor[3] for anchor in anchors)]) + 1e-9
    assert not np.delete(pose, JAW).any()


@given(st.integers(0, 2**32), st.sampled_from([2, 3]))
def test_the_radial_method_is_the_documented_formula(seed, axes):
    rng = np.random.default_rng(seed)
    anchors, point = np.c_[rng.uniform(-1, 1, (6, 3)), rng.random(6)], rng.uniform(-1, 1, axes)
    total = weights = 0
    for *anchor, jaw in anchors:
        anchor = anchor[:axes]
        cosine = np.dot(point, anchor) / math.hypot(*point) / math.hypot(*anchor)
        weight = 1 / (math.dist(point, anchor) ** 2 * (1.0001 - cosine))
        u = min(1, math.hypot(*point) / math.hypot(*anchor))
        total, weights = total + weight * (3 * u**2 - 2 * u**3) * jaw, weights + weight
    assert space_of(anchors).pose(*point)[JAW] == pytest.approx(total / (1 + weights))


def test_the_pchip_method_is_scipys_pchip_along_a_ray_and_round_a_circle():
    along = space_of([(0.2, 0, 0, 0.7), (0.5, 0, 0, 0.1), (0.7, 0, 0, 0.9), (0.9, 0, 0, 0.9)], "pchip")
    radii = np.linspace(0, 0.9, 31)
    expected = PchipInterpolator([0, 0.2, 0.5, 0.7, 0.9], [0, 0.7, 0.1, 0.9, 0.9])(radii)
    assert [along.pose(radius, 0)[JAW] for radius in radii] == pytest.approx(expected)

    angles, jaws = np.array([0.3, 1.0, 2.5, 3.4, 4.0, 5.5]), [0.1, 0.4, 0.9, 0.6, 0.0, 0.05]
    ring = space_of([(0.8 * np.cos(a), 0.8 * np.sin(a), 0, jaw) for a, jaw in zip(angles, jaws, strict=True)], "pchip")
    periodic = PchipInterpolator(np.concatenate([angles + turn * math.tau for turn in (-1, 0, 1)]), jaws * 3)
    circle = np.linspace(0, math.tau, 97)
    assert [ring.pose(0.8 * np.cos(a), 0.8 * np.sin(a))[JAW] for a in circle] == pytest.approx(periodic(circle))


@each_method
def test_the_way_to_each_builtin_anchor_shows_it_at_rising_strength_and_little_else(method):
    space = EmotionalSpace(Library().expressions.values(), method=method)
    assert {(a.affect.valence > 0, a.affect.arousal > 0) for a in space.anchors if all(a.affect[:2])} == {
        (True, True), (True, False), (False, True), (False, False)
    }  # fmt: skip
    for anchor in space.anchors:
        pose = anchor.claim(STANDARD)[0]
        way = np.array([space.pose(*np.multiply(anchor.affect[:2], share)) for share in np.linspace(0, 1, 41)])
        assert way[:, pose == 0].max() < 0.05, anchor.name  # a quarter of a FACS trace
        assert np.diff(way @ pose).min() >= 0, anchor.name


@each_method
def test_the_builtin_space_is_continuous(method):
    space = EmotionalSpace(Library().expressions.values(), method=method)
    points = np.random.default_rng(0).uniform(-1, 1, (500, 2)).tolist() + [
        anchor.affect[:2] for anchor in space.anchors
    ]
    assert max(np.abs(space.pose(v, a) - space.pose(v + 1e-5, a - 1e-5)).max() for v, a in points) < 0.002


def test_dominance_separates_anchors_that_share_a_place_in_the_plane():
    space = space_of([(-0.5, 0.6, 0.4, 1.0), (-0.5, 0.6, -0.4, 0.2)])
    assert [space.pose(-0.5, 0.6, d)[JAW] for d in (0.4, -0.4, None)] == pytest.approx([1.0, 0.2, 0.6])


def test_it_never_moves_the_head_clamps_far_points_and_refuses_nan():
    space = EmotionalSpace([Expression("shy", {"AU12": 0.3, "head_pitch": 0.2}, AffectPoint(1, 0))])
    assert space.pose(7, 0) == pytest.approx(STANDARD.pose({"AU12": 0.3}))
    with pytest.raises(HefesError, match="not finite"):
        space.pose(math.nan, 0)
