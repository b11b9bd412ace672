"""Draws a head off screen with Open3D."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Head, Pose
from hefes_ros.avatar.libraries import import_open3d, missing_graphics
from hefes_ros.avatar.shading import Shader
from hefes_ros.avatar.view import BACKGROUND, SCREEN_VARIABLES, check_size
from hefes_ros.base.errors import HefesError

_SUPERSAMPLING = 2
_DISTANCE_M = 0.9
_BOTTOM_M, _LEAST_HEIGHT_M, _LEAST_WIDTH_M = -0.168, 0.295, 0.215  # what is in view, at the eyes' depth
_HEADROOM_M, _MOST_HEIGHT_M = 0.005, 0.45

# OpenGL's names
_FRAMEBUFFER, _READ_FRAMEBUFFER, _RENDERBUFFER, _COMPLETE = 0x8D40, 0x8CA8, 0x8D41, 0x8CD5
_RGBA8, _DEPTH24, _COLOUR_ATTACHMENT, _DEPTH_ATTACHMENT = 0x8058, 0x81A6, 0x8CE0, 0x8D00
_COLOUR_BIT, _LINEAR, _RGB, _UNSIGNED_BYTE, _PACK_ALIGNMENT = 0x4000, 0x2601, 0x1907, 0x1401, 0x0D05

# Every view, and whether it is in use. Destroying one ends EGL for the whole process, so they go together.
_views: dict[Any, bool] = {}


class Renderer:
    """Needs no screen. Use it and close it on the thread that made it."""

    def __init__(self, head: Head, width: int = 640, height: int = 480) -> None:
        check_size(width, height)
        open3d = import_open3d()
        self._size, self._large_size = (width, height), (width * _SUPERSAMPLING, height * _SUPERSAMPLING)
        self._shader = Shader(head)
        self._view = open3d.visualization.Visualizer()
        with _without_screen():
            if not self._view.create_window("hefes", *self._large_size, visible=False):
                raise missing_graphics("Open3D cannot draw off screen: it needs version 0.20 or later, and EGL")
        _views[self._view] = True
        options = self._view.get_render_option()
        options.light_on, options.background_color = False, BACKGROUND
        self._mesh = open3d.geometry.TriangleMesh(
            open3d.utility.Vector3dVector(head.points.astype(float)), open3d.utility.Vector3iVector(head.triangles)
        )
        self._mesh.paint_uniform_color(BACKGROUND)
        self._view.add_geometry(self._mesh)
        self._aim(open3d, float(head.points[:, 1].max()))
        # Open3D's own capture goes through floats and has no anti-aliasing. Having it draw into a larger buffer,
        # and shrinking that before it is read, is much faster than shrinking its capture.
        self._gl = ctypes.CDLL("libGL.so.1")
        self._large, self._small = self._framebuffer(*self._large_size), self._framebuffer(*self._size)

    def __enter__(self) -> "Renderer":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def render(self, pose: Pose, offsets: Array | None = None) -> Array:
        """RGB bytes, shaped (height, width, 3). `offsets` are as in `Head.vertices`."""
        if self._view is None:
            raise HefesError("the renderer is closed")
        np.asarray(self._mesh.vertices)[:], np.asarray(self._mesh.vertex_colors)[:] = self._shader.shade(pose, offsets)
        gl, (width, height) = self._gl, self._size
        self._view.update_geometry(self._mesh)  # also makes its context the current one
        gl.glBindFramebuffer(_FRAMEBUFFER, self._large)
        self._view.poll_events()
        gl.glBindFramebuffer(_FRAMEBUFFER, self._small)
        gl.glBindFramebuffer(_READ_FRAMEBUFFER, self._large)
        gl.glBlitFramebuffer(0, 0, *self._large_size, 0, height, width, 0, _COLOUR_BIT, _LINEAR)
        gl.glBindFramebuffer(_READ_FRAMEBUFFER, self._small)
        gl.glPixelStorei(_PACK_ALIGNMENT, 1)
        frame = np.empty((height, width, 3), np.uint8)
        gl.glReadPixels(0, 0, width, height, _RGB, _UNSIGNED_BYTE, ctypes.c_void_p(frame.ctypes.data))
        return frame

    def close(self) -> None:
        if self._view is not None:
            _views[self._view], self._view = False, None
        while _views and not any(_views.values()):
            _views.popitem()[0].destroy_window()

    def _aim(self, open3d: Any, top_m: float) -> None:
        width, height = self._large_size
        tall_m = min(top_m + _HEADROOM_M - _BOTTOM_M, _MOST_HEIGHT_M)
        seen_m = max(_LEAST_HEIGHT_M, _LEAST_WIDTH_M * height / width, tall_m)
        focal = height * _DISTANCE_M / seen_m
        camera = open3d.camera.PinholeCameraParameters()
        camera.intrinsic = open3d.camera.PinholeCameraIntrinsic(
            width, height, focal, focal, width / 2 - 0.5, height / 2 - 0.5
        )
        camera.extrinsic = [[1, 0, 0, 0], [0, -1, 0, _BOTTOM_M + seen_m / 2], [0, 0, -1, _DISTANCE_M], [0, 0, 0, 1]]
        control = self._view.get_view_control()
        control.convert_from_pinhole_camera_parameters(camera, allow_arbitrary=True)
        control.set_constant_z_near(_DISTANCE_M - 0.3)
        control.set_constant_z_far(_DISTANCE_M + 0.4)

    def _framebuffer(self, width: int, height: int) -> ctypes.c_uint:
        gl, framebuffer, storage = self._gl, ctypes.c_uint(), ctypes.c_uint()
        gl.glGenFramebuffers(1, ctypes.byref(framebuffer))
        gl.glBindFramebuffer(_FRAMEBUFFER, framebuffer)
        for pixel_format, attachment in ((_RGBA8, _COLOUR_ATTACHMENT), (_DEPTH24, _DEPTH_ATTACHMENT)):
            gl.glGenRenderbuffers(1, ctypes.byref(storage))
            gl.glBindRenderbuffer(_RENDERBUFFER, storage)
            gl.glRenderbufferStorage(_RENDERBUFFER, pixel_format, width, height)
            gl.glFramebufferRenderbuffer(_FRAMEBUFFER, attachment, _RENDERBUFFER, storage)
        if gl.glCheckFramebufferStatus(_FRAMEBUFFER) != _COMPLETE:
            self.close()
            raise HefesError(f"the graphics driver cannot draw {width}x{height} pixels; choose a smaller size")
        return framebuffer


@contextmanager
def _without_screen() -> Iterator[None]:
    """Makes Open3D choose EGL. With a hidden X window, the process would end when the screen went away."""
    hidden = {name: os.environ.pop(name) for name in (*SCREEN_VARIABLES, "XDG_RUNTIME_DIR") if name in os.environ}
    os.environ["XDG_RUNTIME_DIR"] = "/nonexistent"  # Wayland looks there for a screen, and complains if it is unset
    try:
        yield
    finally:
        del os.environ["XDG_RUNTIME_DIR"]
        os.environ.update(hidden)
