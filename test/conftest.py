import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from support.graph import Graph
from support.isolation import isolate_dds

isolate_dds()
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its children

# Nothing a test saves may reach the user's own folders. The cache stays, since it holds the avatar's head.
HOME = tempfile.mkdtemp(prefix="hefes-test-")
os.environ.update(XDG_DATA_HOME=HOME, XDG_STATE_HOME=HOME, ROS_LOG_DIR=HOME, ROS_PYTHON_CHECK_FIELDS="1")

try:
    from hypothesis import settings
except ImportError:  # the pipeline test also runs with package.xml's dependencies alone
    pass
else:
    settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
    settings.load_profile("seeded")


_DRAWING_LIBRARIES = ("libEGL.so.1", "libGL.so.1", "libgomp.so.1", "libusb-1.0.so.0")
_DRAWING_TESTS = (
    *(f"test/{folder}/" for folder in ("avatar", "headbox", "heads", "rigging", "skin", "studio", "x3d")),
    "test/experiment/test_pages.py",
)


def pytest_collection_modifyitems(items):
    """A user without root may lack Open3D's system libraries. Whatever shows the head then skips."""
    if subprocess.run([sys.executable, "-c", f"import ctypes; [*map(ctypes.CDLL, {_DRAWING_LIBRARIES})]"]).returncode:
        for item in items:
            if item.nodeid.startswith(_DRAWING_TESTS) or "avatar" in item.name:
                item.add_marker(pytest.mark.skip(reason="Open3D's system libraries are missing; see docs/install.md"))


def pytest_unconfigure():
    shutil.rmtree(HOME, ignore_errors=True)


@pytest.fixture(autouse=True)
def user_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture(scope="session")
def samples():
    """Real files from other projects, which cannot be shipped."""
    if not os.environ.get("HEFES_SAMPLES"):
        pytest.skip("HEFES_SAMPLES is not set")
    return Path(os.environ["HEFES_SAMPLES"])


@pytest.fixture
def graph(tmp_path, user_folders):
    with Graph(tmp_path) as running:
        yield running
