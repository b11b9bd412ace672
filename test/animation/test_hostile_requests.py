"""Whatever a message can hold, the arbiter gives a verdict and its frames stay in range."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hefes_ros.animation.arbiter import Arbiter
from hefes_ros.animation.request import Mode, Request
from hefes_ros.facs.channels import STANDARD

awkward = st.sampled_from([0.0, 1e-45, 1e-30, 1e-12, 1e-9, 2e-9, 1e-6, 0.3, 1.0, -1.0, 3600.0, 3e38, -3e38])
numbers = awkward | awkward | st.floats(width=32)
names = st.sampled_from(["AU12", "AU12L", "AU51", "AU52", "head_yaw"])
terms = st.builds("{}={:e}".format, names, awkward | st.sampled_from([1.7e308, -1.7e308]))
notations = st.lists(terms, min_size=1, max_size=3).map("+".join)


@st.composite
def requests(draw):
    named = draw(st.lists(names, max_size=3))
    times = sorted(draw(st.sets(awkward.filter(lambda time: 0 <= time < 1e4), max_size=4)))
    count = len(named) * max(len(times), 1)
    envelope = draw(
        st.dictionaries(
            st.sampled_from(["attack", "decay", "sustain", "hold", "release", "intensity", "start"]), numbers
        )
    )
    return Request(
        draw(st.sampled_from("ab")),
        draw(st.sampled_from(["", "12"]) | notations),
        named,
        draw(st.lists(awkward, min_size=count, max_size=count)),
        times,
        mode=draw(st.sampled_from(Mode)),
        **envelope,
    )


@pytest.mark.filterwarnings("error")
@given(
    st.sampled_from([0.0, 1e7]), st.lists(st.tuples(st.sampled_from([0, 1e-9, 1e-6, 0.1, 2]), requests()), max_size=8)
)
@settings(max_examples=400)
def test_no_request_breaks_a_frame(now, history):
    arbiter = Arbiter()
    for wait, request in history:
        arbiter.submit(request, now)
        for moment in (now, now := now + wait):
            frame = arbiter.frame(moment)
            assert np.all((frame >= STANDARD.lowest) & (frame <= STANDARD.highest))
            arbiter.survey(moment)
