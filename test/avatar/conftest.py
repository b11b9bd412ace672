import shutil

import pytest

from hefes_ros.avatar.default_head import cache_file, load_default_head
from hefes_ros.avatar.renderer import Renderer
from hefes_ros.avatar.wheel import FILE_NAME, VARIABLE


@pytest.fixture(scope="session")
def head():
    return load_default_head()


@pytest.fixture(scope="module")
def renderer(head):
    with Renderer(head) as opened:
        yield opened


@pytest.fixture(scope="session")
def wheel(head, tmp_path_factory):
    return shutil.copy(cache_file().with_name(FILE_NAME), tmp_path_factory.mktemp("wheel"))


@pytest.fixture(autouse=True)
def no_screen(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def offline(wheel, tmp_path, monkeypatch):
    """An empty cache, which it returns, and a pip that has nowhere to look."""
    for name, value in {
        "XDG_CACHE_HOME": tmp_path / "cache",
        "PIP_NO_INDEX": 1,
        "PIP_CONFIG_FILE": "/dev/null",
    }.items():
        monkeypatch.setenv(name, str(value))
    for name in (VARIABLE, "PIP_FIND_LINKS"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "cache/hefes/heads"


@pytest.fixture(params=["the extra", "system libraries"])
def missing(request, head, tmp_path, monkeypatch):
    """Takes something from the processes that a test starts, and returns what they should advise."""
    folder = tmp_path / "broken"
    folder.mkdir()
    if request.param == "the extra":
        (folder / "sitecustomize.py").write_text("import sys\nsys.modules['open3d'] = None\n")
        monkeypatch.setenv("PYTHONPATH", str(folder), prepend=":")
        return "pip install open3d"
    (folder / "libEGL.so.1").write_text("not a library")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(folder), prepend=":")
    return "apt install libegl1"
