"""What belongs to the eyelids, for a head's shapes and its muscles alike. Lengths are millimetres."""

from collections.abc import Mapping

import numpy as np

from hefes_ros.avatar.geometry import Array, ramp

LID_OVERLAP_MM = 0.9  # smoothing draws the margins apart a little


def distances_from_lids(points: Array, margins: Mapping[str, Array]) -> Array:
    """(vertices, 2): from the left and the right eye's margins, with depth counting for less."""
    flat = points * (1, 1, 0.4)
    rims = [np.r_[margins[f"upper_lid_{side}"], margins[f"lower_lid_{side}"]] for side in ("left", "right")]
    return np.column_stack([np.linalg.norm(flat[:, None] - flat[rim], axis=-1).min(axis=1) for rim in rims])


def lid_shares(distances: Array) -> Array:
    """How much each vertex belongs to each eye's lids."""
    return ramp(13, 3, distances)


def off_lids(shares: Array) -> Array:
    """How far each vertex follows a pull that spares the lids."""
    return 1 - 0.85 * shares.max(axis=1)
