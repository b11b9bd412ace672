"""The remaining readers, on ten seconds and on ten minutes, beside a library that only parses the same file."""

import csv
import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import yaml
from scipy.io import wavfile
from support import trackers

from bench.report import Figure, medians_us
from hefes_ros.base.files import config_file
from hefes_ros.experiment.setup import Setup
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.recording import Recording
from hefes_ros.formats.recordings import read_recording, write_recording
from hefes_ros.morphing.profile import read_profile
from hefes_ros.robot.calibration_file import read_calibration
from hefes_ros.synthesis.library import Library

_FLOORS: dict[str, tuple[str, Callable[[Path], object]]] = {
    ".csv": ("csv.reader", lambda path: list(csv.reader(path.read_text().splitlines()))),
    ".json": ("json.loads", lambda path: json.loads(path.read_text())),
    ".wav": ("a spectrogram", lambda path: np.fft.rfft(wavfile.read(path)[1].reshape(-1, 160), 512)),
    ".yaml": ("libyaml", lambda path: yaml.load(path.read_bytes(), yaml.CSafeLoader)),
}


def measure() -> Iterator[Figure]:
    example = config_file("robots/example.yaml")
    yield _figure("a calibration of 32 servos", example, read_calibration)
    yield _figure("a profile", config_file("profiles/cheerful.yaml"), lambda path: read_profile(str(path)))
    paper = config_file("experiments/paper.yaml")
    yield _figure("a protocol, with its library and robot", paper, lambda path: Setup.read(str(path), str(example)))
    with tempfile.TemporaryDirectory() as folder:
        read = partial(read_recording, expressions=Library(folder).expressions)
        for seconds in (10, 600):
            for kind, path in _recordings(Path(folder), seconds):
                yield _figure(f"{seconds} s of {kind}", path, read)


def _figure(what: str, path: Path, read: Callable[[Path], object]) -> Figure:
    name, floor = _FLOORS[path.suffix]
    ours, theirs = medians_us(lambda: read(path), lambda: floor(path), rounds=3, calls=1)
    return Figure(f"Reading {what}", ours / 1000, "ms", name, theirs / 1000)


def _recordings(folder: Path, seconds: int) -> Iterator[tuple[str, Path]]:
    rng, times = np.random.default_rng(seconds), np.arange(30 * seconds) / 30
    values = rng.random((len(times), len(STANDARD))).round(4) * STANDARD.highest
    for kind, title in (("csv", "our CSV"), ("livelink", "Live Link Face")):
        write_recording(Recording(STANDARD.names, times, values), folder / "take.csv", kind)
        yield title, folder / "take.csv"

    units = [1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 17, 20, 23, 24, 25, 26, 43]
    rows = [",".join(map(str, row)) for row in values[:, : len(units)]]
    pyfeat = "frame,approx_time,FaceRectX,FaceRectY,FaceRectWidth,FaceRectHeight,"
    pyfeat += ",".join(f"AU{unit:02}" for unit in units)
    lines = (f"{n},{n // 1800:02}:{n // 30 % 60:02},10,20,100,120,{row}" for n, row in enumerate(rows))
    yield "py-feat", _saved(folder / "take.csv", pyfeat, *lines)
    header = ",".join(["Video Time", *(f"Action Unit {unit:02} - Name" for unit in units)])
    lines = (f"00:{time // 60:02.0f}:{time % 60:06.3f},{row}" for time, row in zip(times, rows, strict=True))
    yield "FaceReader", _saved(folder / "take.csv", trackers.FACEREADER_TITLE + header, *lines)

    frames = [
        {"time": time, "blendshapes": dict(zip(arkit.NAMES, row, strict=False))}
        for time, row in zip(times.tolist(), values.tolist(), strict=True)
    ]
    yield "blendshape JSON", _saved(folder / "take.json", json.dumps(frames))
    starts = range(0, 1000 * seconds, 100)
    cues = [{"start": ms / 1000, "end": (ms + 100) / 1000, "value": rng.choice(list("ABCDEFX"))} for ms in starts]
    yield "Rhubarb", _saved(folder / "take.json", json.dumps({"mouthCues": cues}))
    marks = [{"time": ms, "type": "viseme", "value": rng.choice(list("ptafkio"))} for ms in starts]
    yield "Polly", _saved(folder / "take.json", json.dumps(marks))
    wavfile.write(folder / "take.wav", 16000, rng.normal(0, 3000, 16000 * seconds).astype(np.int16))
    yield "WAV", folder / "take.wav"


def _saved(path: Path, *lines: str) -> Path:
    path.write_text("\n".join(lines) + "\n")
    return path
