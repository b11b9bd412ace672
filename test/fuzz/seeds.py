"""What the tables of targets share.

A target is a function and the number of its inputs in the short form. The function writes sound files into a folder,
and yields each one's path with a function that reads that path and asserts that the result is usable.
"""

import os
from pathlib import Path

import numpy as np


def saved(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def cut_samples(folder, pattern, lines=25):
    """The first lines of other projects' files, if HEFES_SAMPLES names their folder."""
    found = sorted(Path(os.environ["HEFES_SAMPLES"]).glob(pattern)) if os.environ.get("HEFES_SAMPLES") else []
    return [saved(folder / each.name, b"".join(each.read_bytes().splitlines(True)[:lines])) for each in found]


def assert_finite(*values):
    assert all(np.isfinite(np.asarray(each, float)).all() for each in values), "a result is not finite"


def assert_in_range(names, values, channels):
    """NaN is a gap, and passes."""
    columns = [channels.index[name] for name in names]
    is_outside = (values < channels.lowest[columns] - 1e-5) | (values > channels.highest[columns] + 1e-5)
    assert not is_outside.any(), "a channel is out of its range"
