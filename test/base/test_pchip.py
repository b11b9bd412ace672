import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator

from hefes_ros.base.pchip import hermite_at, pchip_curve, pchip_slopes


@given(st.integers(0, 2**32), st.integers(2, 9))
def test_it_is_scipys_pchip(seed, count):
    rng = np.random.default_rng(seed)
    knots, values = np.cumsum(rng.uniform(0.01, 1, count)), rng.integers(-3, 4, (count, 6)) / 3
    slopes, positions = pchip_slopes(knots, values), rng.uniform(knots[0], knots[-1], 20)
    ours = [hermite_at(knots, values, slopes, position) for position in positions]
    np.testing.assert_allclose(ours, PchipInterpolator(knots, values)(positions), atol=1e-12)
    beyond = np.r_[knots[0] - 1, positions, knots, knots[-1] + 1]
    expected = PchipInterpolator(knots, values)(beyond.clip(knots[0], knots[-1]))
    np.testing.assert_allclose(pchip_curve(knots, values, beyond), expected, atol=1e-12)
