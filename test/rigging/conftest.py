import pytest
from support.bare_heads import MASK_POINTS, OWN_POINTS, own_skin, write_obj, write_rigging
from support.browser import browser, open_page  # noqa: F401

from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.rigging.fit import rig_head
from hefes_ros.avatar.rigging.picks import Picks
from hefes_ros.formats.rigging_file import mapping_of, open_rigging


@pytest.fixture(scope="session")
def own_obj(tmp_path_factory):
    return write_obj(tmp_path_factory.mktemp("bare") / "head.obj", *own_skin())


@pytest.fixture(scope="session")
def own(own_obj):
    return open_rigging(mapping_of(own_obj))


@pytest.fixture(scope="session")
def rig_own(own):
    return lambda points=OWN_POINTS, **areas: rig_head(own.mesh, Picks(points, areas), own.mapping, Progress())


@pytest.fixture(scope="session")
def rigged(rig_own):
    return rig_own()


@pytest.fixture
def mask_yaml(samples, tmp_path):
    return write_rigging(tmp_path / "mask.yaml", samples / "heads/mediapipe/canonical_face_model.obj", MASK_POINTS)
