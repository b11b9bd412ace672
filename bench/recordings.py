"""`hefes convert` on an hour of OpenFace beside pandas, and one mirrored frame."""

import itertools
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from support.graph import HEFES
from support.trackers import OPENFACE_COLUMNS

from bench.report import Figure, medians_us
from hefes_ros.behavior.mirror.mirror import Mirror, Sighting
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD
from hefes_ros.formats.blendshapes import named_pose

ROWS = 108_000
# The child is started from a small process, since Linux counts the memory that it is forked from.
_WATCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""
_PANDAS = (
    "import pandas, sys, time; t = time.perf_counter(); pandas.read_csv(sys.argv[1]); print(time.perf_counter() - t)"
)


def write_hour(path: Path, rows: int = ROWS) -> None:
    """With OpenFace's widths. The landmarks repeat; what is converted differs in every row."""
    random = np.random.default_rng(0)

    def cells(count: int, low: float, high: float, decimals: int) -> str:
        return ", ".join([f"%.{decimals}f"] * count) % tuple(random.uniform(low, high, count).tolist())

    eyes = [cells(280, -200, 700, 1) for _ in range(100)]
    landmarks = [f"{cells(340, -100, 900, 1)}, {cells(40, -30, 30, 3)}" for _ in range(100)]
    presence = ", ".join(["0.00", "1.00"] * 9)
    with path.open("w") as file:
        print(", ".join(OPENFACE_COLUMNS), file=file)
        for row in range(rows):
            start = f"{row + 1}, 0, {row / 30:.3f}, 0.98, {int(row % 500 > 4)}"
            gaze = f"{cells(6, -1, 1, 6)}, {cells(2, -0.2, 0.2, 3)}"
            pose = f"{cells(3, -50, 600, 1)}, {cells(3, -0.25, 0.25, 3)}"
            units = cells(17, 0, 5, 2)
            print(start, gaze, eyes[row % 100], pose, landmarks[row % 100], units, presence, sep=", ", file=file)


def _run(*command: object) -> tuple[float, float, list[str]]:
    """Seconds, peak megabytes, and what it printed."""
    start = time.perf_counter()
    words = [sys.executable, "-S", "-c", _WATCHER, *map(str, command)]
    printed = subprocess.run(words, check=True, capture_output=True, text=True).stdout.splitlines()
    return time.perf_counter() - start, float(printed[-1]), printed


def _convert() -> list[Figure]:
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        write_hour(hour := Path(folder, "hour.csv"))
        work = f"`hefes convert`, whole command, an hour of OpenFace (714 columns, {hour.stat().st_size / 1e6:.0f} MB)"
        for _ in range(3):
            ours.append(_run(*HEFES, "convert", hour, Path(folder, "out.csv"), "--overwrite")[:2])
            if find_spec("pandas"):
                _, megabytes, printed = _run(sys.executable, "-c", _PANDAS, hour)
                theirs.append((float(printed[0]), megabytes))
    seconds, megabytes = np.median(ours, axis=0)
    baseline = np.median(theirs, axis=0) if theirs else (None, None)
    return [
        Figure(work, seconds, "s", "`pandas.read_csv` alone", baseline[0], "ratio at most 0.5"),
        Figure("Its peak memory", megabytes, "MB", "pandas", baseline[1], "under 300 MB"),
    ]


def _mirror() -> Figure:
    mirror, clock, weights = Mirror(), itertools.count(0.0, 1 / 60), [0.3] * len(arkit.NAMES)

    def frame() -> None:
        mirror.see(Sighting("", named_pose(arkit.NAMES, weights, STANDARD)[0]), next(clock))

    return Figure("Mirroring: 52 named blendshapes to requests", medians_us(frame)[0], "us", "frame at 60 Hz", 1e6 / 60)


def measure() -> list[Figure]:
    return [*_convert(), _mirror()]
