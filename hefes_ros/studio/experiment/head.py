"""The avatar's head for a study: loaded before the first trial, and named in the results."""

import hashlib
from collections.abc import Callable

import numpy as np

from hefes_ros.avatar.progress import Progress
from hefes_ros.formats.heads import load_head
from hefes_ros.studio.head_stream import HeadStream, model_of


class ChosenHead:
    def __init__(self, name: str, inform: Callable[[str], None]) -> None:
        head = load_head(name, Progress(inform))
        model = model_of(head)
        self.stream = HeadStream(lambda _: model)
        digest = hashlib.sha256()
        for array in (head.points, head.triangles, head.colours, head.shapes.data):
            digest.update(np.ascontiguousarray(array).tobytes())
        self.facts = {"name": name or "default", "vertices": len(head.points), "sha256": digest.hexdigest()}
