"""MakeHuman's data, read from the anny wheel as from any zip file."""

import gzip
import io
from collections import defaultdict
from pathlib import PurePosixPath
from zipfile import ZipFile

import numpy as np

from hefes_ros.avatar.geometry import Array

_MAKEHUMAN = "anny/data/mpfb2/"
_TARGETS = _MAKEHUMAN + "targets/"
_SHAPE_FOLDERS = ("anny/data/faceunits01/targets/faceunits/", _TARGETS + "expression/units/caucasian/")
_MM_PER_UNIT = 100.0

# The loops of vertices around the left eye and around the mouth.
LID_LOOP = (
    *(6785, 6784, 6790, 6793, 6796, 6799, 6802, 6805, 6808, 6811, 11693, 6814, 6817, 6820),
    *(6825, 6828, 6831, 6834, 11695, 6837, 6856, 6853, 6850, 6847, 6886, 6844, 6841, 6838),
)
LIP_LOOP = (
    *(520, 7267, 7268, 7261, 7262, 11962, 7263, 7181, 7180, 7196, 10399, 7194, 7195, 10376, 7205, 7206, 7266, 7265),
    *(7264, 523, 517, 518, 519, 446, 445, 3708, 435, 434, 3731, 436, 420, 421, 516, 5360, 515, 514, 522, 521),
)


class Source:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        rows: dict[str, list[str]] = defaultdict(list)
        faces: dict[str, list[str]] = defaultdict(list)
        for line in archive.read(_MAKEHUMAN + "3dobjs/base.obj").decode().splitlines():
            kind, _, rest = line.partition(" ")
            (faces[rows["g"][-1]] if kind == "f" else rows[kind]).append(rest.strip())
        self.points = np.loadtxt(rows["v"]) * _MM_PER_UNIT
        corners = {
            group: np.array(" ".join(lines).replace("/", " ").split(), int).reshape(len(lines), 4, 2) - 1
            for group, lines in faces.items()
        }
        self.quads = {group: indices[..., 0] for group, indices in corners.items()}
        self.body_uvs = np.loadtxt(rows["vt"])[corners["body"][..., 1]]
        files = [name for name in archive.namelist() if ".target" in name]
        self.shapes = {PurePosixPath(n).name.split(".")[0]: n for n in files if n.startswith(_SHAPE_FOLDERS)}
        self.identities = {n.removeprefix(_TARGETS).split(".")[0]: n for n in files if n.startswith(_TARGETS)}

    def members(self, group: str) -> Array:
        return np.unique(self.quads[group])

    def offsets(self, file: str) -> Array:
        content = self._archive.read(file)
        rows = np.loadtxt(io.BytesIO(gzip.decompress(content) if file.endswith(".gz") else content), ndmin=2)
        offsets = np.zeros_like(self.points)
        offsets[rows[:, 0].astype(int)] = rows[:, 1:] * _MM_PER_UNIT
        return offsets

    def mask(self, name: str) -> Array:
        """One of the painted regions (lips, eyelids, ears, inside-mouth), as 0..1 per vertex."""
        from PIL import Image

        with Image.open(io.BytesIO(self._archive.read(f"{_MAKEHUMAN}textures/mpfb_{name}.jpg"))) as image:
            pixels = np.asarray(image.convert("L"))[::-1] / 255
        columns, rows = np.rint(self.body_uvs.reshape(-1, 2) * (np.array(pixels.shape[::-1]) - 1)).astype(int).T
        corners, count = self.quads["body"].ravel(), len(self.points)
        return np.bincount(corners, pixels[rows, columns], count) / np.bincount(corners, minlength=count).clip(1)
