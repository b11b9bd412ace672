"""Rigging a bare mesh, and reading Xface's files. With HEFES_SAMPLES set, also how near it comes to artists' shapes."""

import os
import tempfile
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from bench.report import Figure, medians_us
from bench.rigging_scores import explained
from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.feature_points import CAGE_VERTICES
from hefes_ros.avatar.geometry import subdivide, triangulate
from hefes_ros.avatar.imported.mapping import HeadMapping
from hefes_ros.avatar.imported.model import Material, Mesh, Model
from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.rigging.bare import BareMesh
from hefes_ros.avatar.rigging.fit import rig_head
from hefes_ros.avatar.rigging.picks import Picks
from hefes_ros.avatar.rigging.proposal import propose
from hefes_ros.avatar.rigging.reference import KEY_POINTS, USED_POINTS
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.xface import read_fdp


def measure() -> list[Figure]:
    figures = _rigging() + _reading()
    for skin in ("blendshape", "physical") if (samples := os.environ.get("HEFES_SAMPLES")) else ():
        for name, share in explained(Path(f"{samples}/heads/ict_facekit"), skin).items():
            figures.append(Figure(f"The bare ICT mesh, {skin}: its artists' {name} explained", 100 * share, "%"))
    return figures


def _rigging() -> list[Figure]:
    default, figures = load_default_head(), []
    points, quads, first_s = default.cage.astype(float), default.quads, 0.0
    picks, pose = Picks({name: CAGE_VERTICES[name] for name in USED_POINTS}), np.full(len(STANDARD), 0.2)
    for _ in range(3):
        triangles = triangulate(quads)
        mesh = BareMesh(Model([Mesh("", points, triangles, [Material()], np.zeros(len(triangles), int))]))
        rig, title = partial(rig_head, mesh, picks, HeadMapping(Path()), Progress()), f"{len(points):,} vertices"
        head, keys = rig().head, {name: CAGE_VERTICES[name] for name in KEY_POINTS}
        rig_us, propose_us = medians_us(rig, partial(propose, mesh, keys), rounds=1, calls=1)
        first_s = first_s or rig_us / 1e6 / len(points)
        figures.append(
            Figure(f"Rigging {title}", rig_us / 1e6, "s", "in proportion to the first", first_s * len(points))
        )
        figures.append(Figure(f"Proposing points on {title}", propose_us / 1e6, "s", "rigging it", rig_us / 1e6))
        own_us, usual_us = medians_us(*(partial(h.cage_offsets, pose) for h in (head, default)), rounds=9, calls=20)
        figures.append(Figure(f"Blendshapes of {title}", own_us, "us", "the default head", usual_us))
        finer, quads = subdivide(quads, len(points))
        points = finer @ points
    return figures


def _reading() -> list[Figure]:
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        for vertices in (100, 1000):
            area = " ".join(map(str, range(1000, 1000 + vertices)))
            listed = (
                f'<fdp name="{name}" index="1" affects="face"><indices>{area}</indices></fdp>' for name in USED_POINTS
            )
            (file := Path(folder, "head.fdp")).write_text(f"<xfdp>{''.join(listed)}</xfdp>")

            def plainly(file: Path = file) -> object:
                return [[*map(int, (each.text or "").split())] for each in ElementTree.parse(file).iter("indices")]

            own_us, plain_us = medians_us(partial(read_fdp, file), plainly, rounds=9, calls=3)
            title = f"Reading an .fdp of {file.stat().st_size // 1000} kB"
            figures.append(Figure(title, own_us / 1e3, "ms", "ElementTree, without checks", plain_us / 1e3))
    return figures
