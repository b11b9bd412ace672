import pytest

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.skin.physical import PhysicalSkin


@pytest.fixture(scope="session")
def head():
    return load_default_head()


@pytest.fixture(scope="session")
def built_skin(head):
    return PhysicalSkin(head)


@pytest.fixture
def skin(built_skin):
    built_skin.reset()
    return built_skin
