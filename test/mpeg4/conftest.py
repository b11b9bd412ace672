import pytest

from hefes_ros.avatar.default_head import load_default_head


@pytest.fixture(scope="session")
def head():
    return load_default_head()
