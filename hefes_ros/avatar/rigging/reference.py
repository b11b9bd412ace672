"""The default head's feature points, and the groups of them that rigging goes by."""

from hefes_ros.facs.mpeg4 import FEATURE_POINTS, REGIONS
from hefes_ros.facs.point_table import point_table

REFERENCE = dict(zip(FEATURE_POINTS, point_table().rest.copy(), strict=True))  # millimetres
# Its lips overlap a little. Parted, they can be bent to lips that are apart without folding.
for _upper, _lower in (("2.2", "2.3"), ("2.6", "2.8"), ("2.7", "2.9")):
    _seam = (REFERENCE[_upper][1] + REFERENCE[_lower][1]) / 2
    REFERENCE[_upper][1], REFERENCE[_lower][1] = _seam + 0.4, _seam - 0.4


def with_twins(*names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for name in names for each in (name, FEATURE_POINTS[name].mirror)))


# From these the others can be proposed.
KEY_POINTS = with_twins("3.7", "3.11", "3.1", "3.3", "9.3", "8.3", "2.2", "2.3", "2.1")
# Those that a channel moves, or that an opening or a FAPU is measured by
USED_POINTS = (
    *KEY_POINTS,
    *with_twins("2.10", "2.4", "2.6", "2.8", "8.1", "8.2", "8.5", "8.7", "9.1", "9.15", "5.1", "5.3", "11.1"),
    *REGIONS["brows"],
)
OFF_SKIN = frozenset((*REGIONS["tongue"], *REGIONS["teeth"], "3.5", "3.6", "7.1", "11.5"))
