"""One query of the emotional space, beside SciPy's interpolator for scattered points."""

from collections.abc import Callable
from itertools import cycle

import numpy as np
from scipy.interpolate import CloughTocher2DInterpolator

from bench.report import Figure, medians_us
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.expression import AffectPoint, Expression
from hefes_ros.morphing.space import EmotionalSpace


def measure() -> list[Figure]:
    return [_compare(50, "radial", "30 us"), _compare(2000, "radial"), _compare(50, "pchip")]


def _compare(number: int, method: str, goal: str = "") -> Figure:
    rng = np.random.default_rng(number)
    names = np.array(STANDARD.names)[STANDARD.facial].tolist()
    points, poses = rng.uniform(-1, 1, (number, 3)), rng.random((number, len(names)))
    expressions = [
        Expression(f"made_{index}", dict(zip(names, pose, strict=True)), AffectPoint(*point))
        for index, (point, pose) in enumerate(zip(points, poses, strict=True))
    ]
    queries = rng.uniform(-0.8, 0.8, (1000, 2)).tolist()

    def querying(answer: Callable[..., object]) -> Callable[[], object]:
        upcoming = cycle(queries)
        return lambda: answer(*next(upcoming))

    space, peer = EmotionalSpace(expressions, method=method), CloughTocher2DInterpolator(points[:, :2], poses)
    ours, theirs = medians_us(querying(space.pose), querying(peer))
    return Figure(f"ECS query, {number} expressions, {method}", ours, "us", "SciPy Clough-Tocher", theirs, goal)
