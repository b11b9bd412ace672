"""Reading .fap and motion capture beside the plain loading of their numbers, and how well action units come back."""

import tempfile
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from support import mocap

from bench.report import Figure
from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.recordings import read_recording, write_recording

_MINUTES = 2
_OTHER_IDENTITY = "asian-older-woman"


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def _c3d_alone(path: Path) -> None:
    import c3d

    with path.open("rb") as file:
        np.array([points for _, points, _ in c3d.Reader(file).read_frames()])


def _speeds(folder: Path) -> list[Figure]:
    """The performance repeats, but its noise does not, and no frame of the .fap equals the one before."""
    truth = mocap.performance([*mocap.emotions(), *mocap.visemes()])
    count = _MINUTES * 60 * mocap.RATE
    markers = mocap.markers_on(load_default_head(), truth)
    seen = mocap.captured(np.resize(markers, (count, *markers.shape[1:])))
    poses = np.resize(truth[::4], (count // 4, len(STANDARD))) * np.random.default_rng(0).uniform(
        0.9, 1, (count // 4, 1)
    )
    recording, fap = Recording(STANDARD.names, np.arange(len(poses)) / 25, poses), folder / "take.fap"
    write_recording(recording, fap, "fap")
    trc = mocap.write_trc(folder / "take.trc", seen)
    read_recording(mocap.write_trc(folder / "first.trc", seen[:100]))  # imports
    take = f"{_MINUTES} minutes of {seen.shape[1]} markers at {mocap.RATE} Hz"
    works: list[tuple[str, Callable[[], object], str, Callable[[], object]]] = [
        (
            f"Write {_MINUTES} minutes of .fap at 25 Hz",
            lambda: write_recording(recording, fap, "fap"),
            "`numpy.savetxt` alone",
            lambda: np.savetxt(folder / "plain.txt", poses, "%d"),
        ),
        (
            "Read it as action units",
            lambda: read_recording(fap),
            "`numpy.loadtxt` of its values alone",
            lambda: np.loadtxt(fap.read_text().splitlines()[2::2]),
        ),
        (
            f"TRC to action units, {take}",
            lambda: read_recording(trc),
            "`numpy.genfromtxt` alone",
            lambda: np.genfromtxt(trc, delimiter="\t", skip_header=6),
        ),
    ]
    if find_spec("c3d"):
        c3d = mocap.write_c3d(folder / "take.c3d", seen)
        works.append(("The same from C3D", lambda: read_recording(c3d), "`c3d` alone", lambda: _c3d_alone(c3d)))
    return [Figure(work, _seconds(ours), "s", name, _seconds(theirs)) for work, ours, name, theirs in works]


def _accuracy(folder: Path, identity: str) -> list[Figure]:
    truth = mocap.performance([*mocap.emotions(), *mocap.visemes(), *mocap.single_units()])
    seen = mocap.captured(mocap.markers_on(load_default_head(identity=identity), truth), seed=7)
    overall, active, by_channel = mocap.errors(read_recording(mocap.write_trc(folder / "take.trc", seen)), truth)
    worst, facial = max(by_channel, key=by_channel.get), truth[:, STANDARD.facial]
    everywhere, in_use = (float(np.sqrt(np.mean(each**2))) for each in (facial, facial[facial > 0.05]))
    return [
        Figure(
            f"Simulated markers on {identity}: all channels", overall, "RMS", "a still face", everywhere, "under 0.1"
        ),
        Figure("Channels while in use", active, "RMS", "a still face", in_use, "under 0.1"),
        Figure(f"The worst of them, {worst}", by_channel[worst], "RMS"),
    ]


def _round_trip(folder: Path, count: int) -> Figure:
    random = np.random.default_rng(0)
    units = [name for name in mocap.UNITS if name not in ("AU8", "AU27", "AU31")]
    opposed = [{"AU5", "AU43"}, {"AU38", "AU39"}, {"AU30L", "AU30R"}, {"mouth_left", "mouth_right"}]
    mixtures = [random.choice(units, count, replace=False).tolist() for _ in range(1000)]
    mixtures = [names for names in mixtures if not any(pair <= set(names) for pair in opposed)]
    poses = np.array([STANDARD.pose({name: random.uniform(0.1, 1) for name in names}) for names in mixtures])
    write_recording(Recording(STANDARD.names, np.arange(len(poses)) / 25, poses), folder / "mixed.fap", "fap")
    back = read_recording(folder / "mixed.fap")
    off = np.abs(back.values @ STANDARD.layout(back.names).matrix - poses).max(axis=1)
    return Figure(
        f"Mixtures of {count} action units that come back from .fap within 0.05", 100 * np.mean(off < 0.05), "%"
    )


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        figures = [*_speeds(folder), *(_round_trip(folder, count) for count in (2, 4, 8))]
        return [*figures, *_accuracy(folder, "default"), *_accuracy(folder, _OTHER_IDENTITY)]
