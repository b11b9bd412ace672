import math
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab
from sensor_msgs.msg import Image
from support.avatar import eyes_shut, frame_of, smiles
from support.graph import wait_until

from hefes_ros.avatar.display import Display, read_pose
from hefes_ros.avatar.moving_skin import MovingSkin
from hefes_ros.avatar.renderer import Renderer
from hefes_ros.avatar.skin.choice import DEFAULT_RIG
from hefes_ros.avatar.view import BACKGROUND
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.models.export import export_head
from hefes_ros.msg import ActionUnits
from hefes_ros.ros.qos import STREAM_OUT


class Viewer:
    def __init__(self, graph):
        self.images = graph.record(Image, "avatar/image", STREAM_OUT)
        self._poses = graph.publisher(ActionUnits, "action_units", STREAM_OUT)

    def send_until(self, names, values, condition):
        def sent():
            self._poses.publish(ActionUnits(names=names, values=values))
            del self.images[:-1]
            return condition()

        wait_until(sent, f"the effect of {names}")

    def expect(self, names, values, looks):
        self.send_until(names, values, lambda: self.images and looks(frame_of(self.images[-1])))


def ends_cleanly(process, number=signal.SIGTERM):
    return process.stop(number) == 0 and "Traceback" not in process.output


def test_the_topic_shows_the_pose_and_survives_bad_frames(head, graph):
    node = graph.start_node("avatar_display")
    node.wait_for_output(f"open {graph.namespace}/avatar/image")
    assert "open3d" not in Path(f"/proc/{node.popen.pid}/maps").read_text()
    viewer = Viewer(graph)
    viewer.expect(["ears", "AU12"], [math.nan, 9.0], lambda frame: smiles(frame) and not eyes_shut(frame))
    assert frame_of(viewer.images[-1]).shape == (480, 640, 3)
    viewer.send_until(["AU12"], [], lambda: "1 names but 0 values" in node.output)
    viewer.send_until(["AU12"], [math.nan], lambda: "AU12 is not a finite number" in node.output)
    viewer.expect(["AU43L", "AU43R"], [1.0, 1.0], lambda frame: eyes_shut(frame) and not smiles(frame))
    assert ends_cleanly(node, signal.SIGINT)


def test_a_user_s_head_is_shown_and_a_missing_one_is_named(head, graph, tmp_path):
    node = graph.start_node("avatar_display", head=str(tmp_path / "mine.glb"))
    viewer = Viewer(graph)
    node.wait_for_output("mine.glb: there is no such file")
    assert ends_cleanly(node)
    (tmp_path / "mine.glb").write_bytes(export_head(head, "arkit"))
    node = graph.start_node("avatar_display", head=str(tmp_path / "mine.glb"), width=240, height=240)
    viewer.expect(["AU12"], [1.0], smiles)
    assert ends_cleanly(node)


def test_a_physical_skin_is_drawn_until_it_comes_to_rest(head, graph):
    pytest.importorskip("numba")
    node = graph.start_node("avatar_display", skin="physical", width=240, height=240)
    viewer = Viewer(graph)
    viewer.expect(["AU12"], [0.0], lambda frame: not smiles(frame))
    with Renderer(head, 240, 240) as renderer:
        settled = renderer.render({"AU12": 1}, MovingSkin(head, "physical").settle({"AU12": 1})).astype(int)
        apart = np.abs(renderer.render({"AU12": 1}) - settled).mean()
    viewer.expect(["AU12"], [1.0], lambda frame: np.abs(frame - settled).mean() < apart / 4)
    assert ends_cleanly(node)


def test_a_user_s_muscle_rig_moves_the_face(head, graph, tmp_path):
    pytest.importorskip("numba")
    swapped = DEFAULT_RIG.read_text().replace("  AU9:", "  x:").replace("  AU12:", "  AU9:").replace("  x:", "  AU12:")
    (tmp_path / "mine.yaml").write_text(swapped)
    node = graph.start_node("avatar_display", skin=str(tmp_path / "mine.yaml"), width=240, height=240)
    Viewer(graph).expect(["AU9"], [1.0], smiles)
    assert ends_cleanly(node)


def test_it_draws_only_a_changed_pose_that_somebody_watches(head, monkeypatch):
    class Audience:
        watching, looks, frames = True, 0, 0
        inform = warn = staticmethod(print)

        def is_watching(self):
            self.looks += 1
            return self.watching

        def send(self, _):
            self.frames += 1

    def let_it_run():
        looks = audience.looks
        wait_until(lambda: audience.looks > looks + 4)

    drawn, render, audience = [], Renderer.render, Audience()
    monkeypatch.setattr(Renderer, "render", lambda self, *given: drawn.append(given[0]) or render(self, *given))
    display = Display(audience, (64, 48), 30.0, window=False, advice="", load_head=lambda _: head)
    try:
        wait_until(lambda: audience.frames)
        display.show(read_pose(["AU12"], [0.0]))
        wait_until(lambda: audience.frames > 2)
        audience.watching = False
        let_it_run()
        display.show(read_pose(["AU12"], [1.0]))
        let_it_run()
        assert len(drawn) == 1
        audience.watching = True
        wait_until(lambda: len(drawn) == 2)
        np.testing.assert_array_equal(drawn[-1], STANDARD.pose({"AU12": 1}))
    finally:
        display.close()


def test_it_says_what_to_install_and_stays_alive(missing, graph):
    node = graph.start_node("avatar_display")
    Viewer(graph)
    node.wait_for_output(missing)
    assert ends_cleanly(node)


def test_offline_it_says_how_to_get_the_head_and_stays_alive(offline, graph):
    node = graph.start_node("avatar_display")
    Viewer(graph)
    node.wait_for_output("hefes head fetch --from")
    assert ends_cleanly(node)


@pytest.fixture
def screen(monkeypatch):
    if not shutil.which("Xvfb"):
        pytest.skip("Xvfb is not installed")
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "800x600x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
        yield server
        server.terminate()


def window_contents():
    pixels = np.asarray(ImageGrab.grab().convert("RGB"))
    rows, columns = np.nonzero(np.abs(pixels - np.multiply(BACKGROUND, 255)).max(axis=2) < 2)
    return pixels[rows.min() :, columns.min() :][:480, :640] if len(rows) else np.zeros((480, 640, 3))


def test_the_window_shows_the_face_and_the_topic_outlives_the_screen(head, screen, graph):
    node = graph.start_node("avatar_display")
    viewer = Viewer(graph)
    viewer.send_until(["AU12"], [1.0], lambda: smiles(window_contents()))
    screen.terminate()
    node.wait_for_output("No window")
    viewer.expect(["AU43"], [1.0], eyes_shut)
    assert ends_cleanly(node)


def test_the_window_goes_when_the_node_is_killed(head, screen, graph):
    node = graph.start_node("avatar_display")
    wait_until(lambda: window_contents().any(), "the window")
    node.stop(signal.SIGKILL)
    wait_until(lambda: not window_contents().any(), "the window to go")


def test_a_dead_screen_is_reported(head, screen, graph):
    screen.terminate()
    screen.wait()
    node = graph.start_node("avatar_display")
    node.wait_for_output("no window can be opened")
    Viewer(graph).expect(["AU12"], [1.0], smiles)
    assert ends_cleanly(node)
