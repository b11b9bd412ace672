"""The emotional space over a library's anchors."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD, ChannelSet, Floats
from hefes_ros.facs.expression import Expression
from hefes_ros.morphing.pchip_planes import PchipPlanes
from hefes_ros.morphing.radial import RadialInterpolator

Interpolator = Callable[[Sequence[float]], Floats]
METHODS: dict[str, Callable[[Floats, Floats], Interpolator]] = {"radial": RadialInterpolator, "pchip": PchipPlanes}
PAPER_GRID_SIZE = 21


def grid_axis(size: int = PAPER_GRID_SIZE) -> Floats:
    return np.round(np.linspace(-1.0, 1.0, size), 12) + 0.0  # adding 0.0 turns -0.0 into 0.0


class EmotionalSpace:
    """Its poses move facial channels only, never gaze or the head."""

    def __init__(
        self, expressions: Iterable[Expression], channels: ChannelSet = STANDARD, method: str = "radial"
    ) -> None:
        self.channels = channels
        self.anchors = [expression for expression in expressions if expression.affect is not None]
        points = np.array([anchor.affect for anchor in self.anchors], dtype=float).reshape(-1, 3)
        poses = np.array([anchor.claim(channels)[0] for anchor in self.anchors]).reshape(-1, len(channels))
        self.poses = poses * channels.facial
        self._points, self._method = points, method
        self._poses_at = _PlaneAndCube(points, self.poses, method)

    def pose(self, valence: float, arousal: float, dominance: float | None = None) -> Floats:
        """A point outside -1..1 is clamped. Without a dominance the third axis is ignored, not set to 0."""
        return self.channels.clamp(self._poses_at(valence, arousal, dominance))  # against rounding alone

    def shares(self, valence: float, arousal: float, dominance: float | None = None) -> Floats:
        """How much of each anchor a point has, 0..1."""
        return self._shares_at(valence, arousal, dominance)

    @cached_property
    def _shares_at(self) -> "_PlaneAndCube":
        return _PlaneAndCube(self._points, np.eye(len(self.anchors)), self._method)

    def grid(self, size: int = PAPER_GRID_SIZE, dominance: float | None = None) -> Floats:
        """Poses as [valence, arousal, channel], each axis at `grid_axis(size)`."""
        axis = grid_axis(size).tolist()
        return np.array([[self.pose(valence, arousal, dominance) for arousal in axis] for valence in axis])


class _PlaneAndCube:
    def __init__(self, points: Floats, values: Floats, method: str) -> None:
        self._plane = METHODS[method](points[:, :2], values)
        self._cube = RadialInterpolator(points, values) if method == "radial" else None

    def __call__(self, valence: float, arousal: float, dominance: float | None) -> Floats:
        point = (valence, arousal) if dominance is None else (valence, arousal, dominance)
        if not all(map(math.isfinite, point)):
            raise HefesError(f"the affect point {point} is not finite")
        clamped = [min(max(axis, -1.0), 1.0) for axis in point]
        if dominance is None:
            return self._plane(clamped)
        if self._cube is None:
            raise HefesError("the method pchip has no dominance axis; use the method radial")
        return self._cube(clamped)
