from contextlib import ExitStack

import pytest
from support.servo_bench import Bench


@pytest.fixture
def bench(graph):
    with ExitStack() as cleanup:
        yield Bench(graph, cleanup)
