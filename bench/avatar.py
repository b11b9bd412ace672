"""The avatar: blendshapes, a whole frame, and the image topic."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from support.graph import Graph

from bench.report import Figure, medians_us
from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.libraries import import_open3d
from hefes_ros.avatar.renderer import Renderer
from hefes_ros.facs.channels import STANDARD
from hefes_ros.msg import ActionUnits
from hefes_ros.ros.qos import STREAM_OUT


def measure() -> list[Figure]:
    head = load_default_head()
    pose = np.random.default_rng(0).uniform(0.1, 0.4, len(STANDARD))  # every channel at once
    shapes, weights = head.shapes.T.toarray(), head.rig.weights(pose).astype(np.float32)
    blend_us, loop_us = medians_us(lambda: head.cage_offsets(pose), lambda: sum(map(np.multiply, shapes, weights)))
    with Renderer(head) as renderer:
        renderer.render(pose)
        start_s = time.process_time()
        (frame_us,) = medians_us(lambda: renderer.render(pose), rounds=15, calls=4)
        cpu_ms = (time.process_time() - start_s) / 60 * 1e3
    plain_us = _plain_open3d_us(head)
    return [
        Figure(
            "Blendshapes, every channel active", blend_us, "us", "a NumPy loop over the shapes", loop_us, "under 300 us"
        ),
        Figure(
            "One 640x480 frame",
            frame_us / 1e3,
            "ms",
            "Open3D's own lights and 2x capture",
            plain_us / 1e3,
            "under 33 ms",
        ),
        Figure("One 640x480 frame, CPU time of all threads", cpu_ms, "ms", "elapsed", frame_us / 1e3),
        *(
            Figure(f"avatar/image, read {name}", _topic_rate(qos), "frames/s", "frame_rate", 30.0, "30 frames/s")
            for name, qos in (("reliably", "STREAM_OUT"), ("best-effort", "STREAM_IN"))
        ),
    ]


def _plain_open3d_us(head) -> float:
    open3d = import_open3d()
    mesh = open3d.geometry.TriangleMesh(
        open3d.utility.Vector3dVector(head.points.astype(float)), open3d.utility.Vector3iVector(head.triangles)
    )
    view = open3d.visualization.Visualizer()
    view.create_window(width=1280, height=960, visible=False)
    view.add_geometry(mesh.compute_vertex_normals())

    def draw() -> None:
        view.update_geometry(mesh.compute_vertex_normals())
        view.capture_screen_float_buffer(do_render=True)

    (taken,) = medians_us(draw, rounds=15, calls=4)
    view.destroy_window()
    return taken


def _topic_rate(qos_name: str) -> float:
    with tempfile.TemporaryDirectory() as folder, Graph(Path(folder), quiet=True) as graph:
        graph.start_node("avatar_display", window=False)
        poses = graph.publisher(ActionUnits, "action_units", STREAM_OUT)
        command = [sys.executable, Path(__file__).with_name("_viewer.py"), graph.namespace, qos_name]
        without_our_profile = {name: value for name, value in os.environ.items() if "FAST" not in name}
        with subprocess.Popen(command, env=without_our_profile, stdout=subprocess.PIPE) as viewer:
            start = time.monotonic()
            while viewer.poll() is None:
                elapsed = time.monotonic() - start
                poses.publish(ActionUnits(names=["AU12", "head_yaw"], values=[elapsed % 1, elapsed % 20 / 20]))
                time.sleep(0.02)
            return float(viewer.communicate()[0])
