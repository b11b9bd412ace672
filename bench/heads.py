"""Other heads than the default: loading, a frame, and export. Real ones too, if HEFES_SAMPLES is set."""

import os
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from bench.report import Figure, medians_us
from hefes_ros.avatar.libraries import import_open3d
from hefes_ros.avatar.renderer import Renderer
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.heads import load_head
from hefes_ros.formats.models.export import export_head

_SAMPLES = {
    "Rocketbox FBX": "rocketbox/Male_Adult_03_facial.fbx",
    "VALID GLB": "valid/AIAN_F_1_Casual.glb",
    "ICT OBJ folder": "ict_facekit",
}


def measure() -> list[Figure]:
    import_open3d()
    default, pose = load_head(), np.random.default_rng(0).uniform(0.1, 0.4, len(STANDARD))
    with tempfile.TemporaryDirectory() as folder, Renderer(default) as usual:
        start_s = time.process_time()
        (exported := Path(folder, "head.glb")).write_bytes(export_head(default))
        figures = [Figure("Exporting the default head, CPU time", time.process_time() - start_s, "s")]
        names = {"The identity with most triangles": "african-girl", "The exported head": str(exported)}
        if samples := os.environ.get("HEFES_SAMPLES"):
            names |= {title: f"{samples}/heads/{name}" for title, name in _SAMPLES.items()}
        for title, name in names.items():
            start_s = time.process_time()
            head = load_head(name)
            figures.append(Figure(f"{title}: loading, CPU time", time.process_time() - start_s, "s"))
            own_us, usual_us = medians_us(*(partial(h.cage_offsets, pose) for h in (head, default)), rounds=9, calls=20)
            figures.append(Figure(f"{title}: blendshapes", own_us, "us", "the default head", usual_us, "under 300 us"))
            with Renderer(head) as renderer:
                own_us, usual_us = medians_us(*(partial(r.render, pose) for r in (renderer, usual)), rounds=9, calls=3)
            figures.append(Figure(f"{title}: a 640x480 frame", own_us / 1e3, "ms", "the default head", usual_us / 1e3))
    return figures
