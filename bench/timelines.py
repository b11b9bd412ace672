"""Reading, exporting and writing timelines, small and large."""

import tempfile
from pathlib import Path

import numpy as np
import yaml

from bench.report import Figure, medians_us
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.recording import Recording
from hefes_ros.synthesis.library import Library
from hefes_ros.timeline.reading import read_timeline
from hefes_ros.timeline.sampling import sample
from hefes_ros.timeline.timeline import Stage
from hefes_ros.timeline.writing import write_timeline


def measure() -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        return [figure for minutes in (1, 10) for figure in _measure(minutes, Path(folder))]


def _measure(minutes: int, folder: Path) -> list[Figure]:
    rng, times, path = np.random.default_rng(minutes), np.arange(minutes * 3000) / 50, folder / "take.yaml"
    waves = np.sin(times[:, None] * rng.uniform(0.1, 0.6, 20)) * np.sin(times[:, None] * rng.uniform(0.2, 1, 20))
    recording, stage = (
        Recording(STANDARD.names[:20], times, np.maximum(waves, 0)),
        Stage(Library(folder / "none").expressions),
    )
    write_timeline(recording, path)
    timeline = read_timeline(path, stage)
    works = (
        lambda: write_timeline(recording, path),
        lambda: read_timeline(path, stage),
        lambda: yaml.load(path.read_bytes(), yaml.CSafeLoader),
        lambda: sample(timeline, 50),
    )
    writing, reading, parsing, export = np.array(medians_us(*works, rounds=3, calls=1)) / 1000
    size = f"{minutes} min, {sum(len(request.values) for request in timeline.requests):,} keys"
    return [
        Figure(f"Timeline of {size}: read", reading, "ms", "libyaml alone", parsing),
        Figure(f"Timeline of {size}: fit and write", writing, "ms"),
        Figure(f"Timeline of {size}: export at 50 Hz", export, "ms"),
    ]
