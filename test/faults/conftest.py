import pytest
from support.robot_face import Servos


@pytest.fixture
def servos():
    with Servos() as emulated:
        yield emulated
        assert emulated.violations() == []
