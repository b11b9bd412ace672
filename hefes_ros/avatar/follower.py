"""The pose to draw. After a gap in the stream, the face eases to it and does not jump."""

import numpy as np

from hefes_ros.facs.channels import STANDARD, Floats

GAP_S = 0.3
EASE_S = 0.4


class Follower:
    """One thread may hear while another asks for the pose."""

    def __init__(self) -> None:
        self.heard = np.zeros(len(STANDARD))
        self._heard_at = np.inf  # the first frame follows no gap
        self._ease = self.heard, -np.inf  # from where, and since when

    def hear(self, pose: Floats, now: float) -> bool:
        """Returns whether it is news."""
        follows_gap, self._heard_at = now - self._heard_at > GAP_S, now
        if np.array_equal(pose, self.heard):
            return False
        if follows_gap:
            self._ease = self.pose(now), now
        self.heard = pose
        return True

    def pose(self, now: float) -> Floats:
        heard = self.heard  # before the ease, which `hear` sets first
        start, since = self._ease
        if (share := max(now - since, 0.0) / EASE_S) >= 1.0:
            return heard
        return start + share * share * (3 - 2 * share) * (heard - start)
