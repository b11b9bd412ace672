"""The emotional space over a library's anchors."""

import math
from collections.abc import Callable, Iterable, Sequence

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
        poses *= channels.facial
        self._plane = METHODS[method](points[:, :2], poses)
        self._cube = RadialInterpolator(points, poses) if method == "radial" else None

    def pose(self, valence: float, arousal: float, dominance: float | None = None) -> Floats:
        """A point outside -1..1 is clamped. Without a dominance the third axis is ignored, not set to 0."""
        point = (valence, arousal) if dominance is None else (valence, arousal, dominance)
        if not all(map(math.isfinite, point)):
            raise HefesError(f"the affect point {point} is not finite")
        clamped = [min(max(axis, -1.0), 1.0) for axis in point]
        if dominance is None:
            return self.channels.clamp(self._plane(clamped))  # against rounding alone
        if self._cube is None:
            raise HefesError("the method pchip has no dominance axis; use the method radial")
        return self.channels.clamp(self._cube(clamped))

    def grid(self, size: int = PAPER_GRID_SIZE, dominance: float | None = None) -> Floats:
        """Poses as [valence, arousal, channel], each axis at `grid_axis(size)`."""
        axis = grid_axis(size).tolist()
        return np.array([[self.pose(valence, arousal, dominance) for arousal in axis] for valence in axis])
