"""A head's skin in motion, for displays."""

import math
from pathlib import Path

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Head, Pose, as_pose
from hefes_ros.avatar.skin.choice import DEFAULT_RIG
from hefes_ros.base.errors import HefesError, require_extra

_SHORTEST_S = 0.001  # shorter steps are saved up
_SLICE_S = 0.05
_STILL_FOR_S = 0.04  # so that the top of a swing does not pass for rest


class PhysicalSkin:
    """Gives what `Head.cage_offsets` gives, from muscles and springs. Use it from one thread at a time.

    Raises a HefesError if Numba is missing or the head has no lips and lids to be found.
    """

    def __init__(self, head: Head, rig_file: Path | None = None) -> None:
        require_extra("skin", "numba")
        from hefes_ros.avatar.skin.face import Face
        from hefes_ros.avatar.skin.muscle_rig import read_muscle_rig

        self._face = Face(head, read_muscle_rig(rig_file or DEFAULT_RIG))
        self._settling_s = max(self._face.rig.material.settling_s, 1.0)  # the jaw and the lids need far less than 1
        self.reset()
        self._face.advance(self._loads, _SHORTEST_S)  # compiles now, and not in the first frame

    @property
    def is_at_rest(self) -> bool:
        """Whether further steps with the last pose would change nothing."""
        # Lips that press on each other may go on trembling by some hundredths of a millimetre with the frame time.
        return self._still_s >= _STILL_FOR_S or self._held_s >= self._settling_s

    def reset(self) -> None:
        """Back to the neutral face, at once."""
        self._face.reset()
        self._drive, self._loads = self._face.rig.drive(as_pose({})), self._face.loads(as_pose({}))
        self._still_s, self._held_s, self._owed_s = math.inf, 0.0, 0.0

    def step(self, pose: Pose, dt: float) -> Array:
        """The cage's offsets after the muscles have held `pose` for `dt` seconds. A `dt` below 0 counts as 0."""
        pose = as_pose(pose)
        if math.isnan(dt):
            raise HefesError("a step's time is a number of seconds, not NaN")
        if ((drive := self._face.rig.drive(pose)) != self._drive).any():
            self._drive, self._loads, self._still_s, self._held_s = drive, self._face.loads(pose), 0.0, 0.0
        self._owed_s = min(self._owed_s + max(dt, 0.0), 2 * self._settling_s)
        while self._owed_s >= _SHORTEST_S and not self.is_at_rest:
            seconds = self._owed_s / math.ceil(self._owed_s / _SLICE_S)
            is_still = self._face.advance(self._loads, seconds)
            self._still_s = self._still_s + min(seconds, _STILL_FOR_S / 2) if is_still else 0.0
            self._owed_s, self._held_s = self._owed_s - seconds, self._held_s + seconds
        if self.is_at_rest:
            self._owed_s = 0.0
        return self._face.cage_offsets()

    def settle(self, pose: Pose) -> Array:
        """The cage's offsets once `pose` has come to rest, whatever went before. Later steps carry on from there."""
        pose = as_pose(pose)
        self.reset()
        return self.step(pose, math.inf)
