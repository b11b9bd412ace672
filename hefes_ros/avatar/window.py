"""An Open3D window that shows frames. It has a process of its own, since X ends any process whose screen goes away."""

import io
import mmap
import os
import select
import subprocess
import sys
import tempfile
from contextlib import redirect_stdout, suppress

import numpy as np

from hefes_ros.avatar.libraries import import_open3d
from hefes_ros.avatar.view import BACKGROUND
from hefes_ros.base.errors import HefesError

TITLE = "hefes avatar"
_EVENT_PERIOD_S = 0.05
_OPENED = b"opened"


class Window:
    """Frames pass through shared memory, so a window that is stuck never holds its owner up."""

    def __init__(self, width: int, height: int) -> None:
        with tempfile.TemporaryFile() as file:
            file.truncate(3 * width * height)
            self._pixels = _mapped(file.fileno(), width, height)
            self._pixels[:] = np.multiply(BACKGROUND, 255)
            frames, self._wake = os.pipe()
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__, *map(str, (file.fileno(), width, height))],
                stdin=frames,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pass_fds=[file.fileno()],
                start_new_session=True,  # it ends when its pipe closes, however its owner ends
            )
        os.close(frames)
        os.set_blocking(self._wake, False)
        self._has_opened = False

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    @property
    def is_open(self) -> bool:
        if not self._has_opened and self._process.stdout and select.select([self._process.stdout], [], [], 0)[0]:
            self._has_opened = self._process.stdout.peek().startswith(_OPENED)  # type: ignore[attr-defined]
        return self._has_opened and not self.has_ended

    def show(self, frame: np.ndarray) -> None:
        self._pixels[:] = frame
        with suppress(BlockingIOError, BrokenPipeError):
            os.write(self._wake, b".")

    def close(self) -> str:
        """Returns why it had ended."""
        os.close(self._wake)
        self._process.kill()
        said = self._process.communicate()[0]
        if said.startswith(_OPENED):
            return "the window was closed"
        return said.decode(errors="replace").strip() or "the window could not be opened"


def _mapped(descriptor: int, width: int, height: int) -> np.ndarray:
    return np.frombuffer(mmap.mmap(descriptor, 0), np.uint8).reshape(height, width, 3)


def _show_frames(descriptor: int, width: int, height: int) -> None:
    pixels = _mapped(descriptor, width, height)
    with redirect_stdout(io.StringIO()) as said:
        open3d = import_open3d()
        open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Info)
        view = open3d.visualization.Visualizer()
        # With a dead screen, Open3D draws off screen instead, and tells only its log.
        if not view.create_window(TITLE, width, height) or "EGL offscreen" in said.getvalue():
            raise HefesError(f"no window can be opened on the screen '{os.environ.get('DISPLAY', '')}'")
    open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
    os.write(1, _OPENED)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    image = open3d.geometry.Image(pixels.copy())
    view.add_geometry(image)
    options = view.get_render_option()
    options.background_color = BACKGROUND
    while view.poll_events():
        if select.select([0], [], [], _EVENT_PERIOD_S)[0]:
            if not os.read(0, 65536):
                return
            np.asarray(image)[:] = pixels
            view.update_geometry(image)


if __name__ == "__main__":
    try:
        _show_frames(*map(int, sys.argv[1:]))
    except HefesError as error:
        print(error)
