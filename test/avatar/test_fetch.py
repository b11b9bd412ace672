import os
import signal
import socket
from pathlib import Path

import numpy as np
import pytest
from support.graph import PATIENCE_S, hefes

from hefes_ros.avatar.default_head import cache_file, load_default_head
from hefes_ros.avatar.storage import load_head, save_head
from hefes_ros.avatar.wheel import FILE_NAME, VARIABLE


def test_offline_it_says_how_to_supply_the_wheel(offline):
    result = hefes("head", "fetch")
    assert result.returncode == 1
    assert "hefes head fetch --from" in result.stderr
    assert "Traceback" not in result.stderr


def test_two_processes_download_and_build_once(offline, wheel, head, graph, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", str(Path(wheel).parent))
    both = [graph.start("head", "fetch") for _ in range(2)]
    assert [process.popen.wait(3 * PATIENCE_S) for process in both] == [0, 0]
    for work in ("Downloading", "Building"):
        assert sum(work in process.output for process in both) == 1
    assert {path.name for path in offline.iterdir()} == {"lock", FILE_NAME, cache_file().name}
    np.testing.assert_allclose(load_head(cache_file()).vertices({"AU12": 1}), head.vertices({"AU12": 1}), atol=1e-6)


def test_a_truncated_cache_is_made_again(offline, wheel, head, monkeypatch):
    save_head(head, cache_file())
    os.truncate(cache_file(), 100_000)
    (offline / FILE_NAME).write_bytes(Path(wheel).read_bytes()[:100_000])
    monkeypatch.setenv(VARIABLE, str(wheel))
    assert len(load_default_head().points) == len(head.points)
    assert load_head(cache_file())


def test_damage_anywhere_in_the_cache_is_noticed(head, tmp_path):
    path = tmp_path / "head.npz"
    save_head(head, path)
    content = path.read_bytes()
    for place in np.linspace(0, len(content) - 600, 12).astype(int):
        for damaged in (content[:place], content[:place] + b"\xaa" * 500 + content[place + 500 :]):
            path.write_bytes(damaged)
            assert load_head(path) is None


def test_a_supplied_wheel_is_checked_and_kept(offline, wheel, head, tmp_path):
    save_head(head, cache_file())
    (tmp_path / "other.whl").write_text("something else")
    assert "SHA-256 differs" in hefes("head", "fetch", "--from", tmp_path / "other.whl").stderr
    assert hefes("head", "fetch", "--from", wheel).returncode == 0
    assert (offline / FILE_NAME).exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("in_node", [False, True])
def test_a_signal_ends_the_download(offline, graph, monkeypatch, number, in_node):
    from sensor_msgs.msg import Image

    with socket.create_server(("127.0.0.1", 0)) as index:  # never answers
        index.settimeout(PATIENCE_S)
        monkeypatch.delenv("PIP_NO_INDEX")
        monkeypatch.delenv("PIP_EXTRA_INDEX_URL", raising=False)
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{index.getsockname()[1]}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        graph.record(Image, "avatar/image", 1)
        process = graph.start_node("avatar_display") if in_node else graph.start("head", "fetch")
        with index.accept()[0]:
            assert process.stop(number) == (0 if in_node else 128 + number)
            with pytest.raises(ProcessLookupError):
                os.killpg(process.popen.pid, 0)
    assert "Traceback" not in process.output
    assert [path.name for path in offline.iterdir()] == ["lock"]
