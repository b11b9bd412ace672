"""Where MPEG-4's feature points are on the default head. All identities share its vertices, and so these."""

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.head import Head, Pose, Tissue
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.mpeg4 import FEATURE_POINTS

# The surface begins with the cage's vertices, so these number both. Under a bob the ears are there, but not drawn.
CAGE_VERTICES = {
    "2.1": 1824, "2.10": 1761, "2.11": 4103, "2.12": 1821, "2.13": 3074, "2.14": 740, "2.2": 520, "2.3": 523,
    "2.4": 2809, "2.5": 435, "2.6": 4233, "2.7": 1959, "2.8": 2879, "2.9": 518, "8.1": 455, "8.2": 492, "8.3": 2799,
    "8.4": 425, "8.5": 4227, "8.6": 1953, "8.7": 2849, "8.8": 480, "8.10": 2824, "8.9": 450, "3.1": 2399, "3.2": 1,
    "3.3": 2442, "3.4": 44, "3.7": 2419, "3.12": 21, "3.11": 2464, "3.8": 66, "3.9": 3925, "3.10": 1635, "3.13": 2488,
    "3.14": 90, "4.1": 2597, "4.2": 208, "4.3": 2593, "4.4": 204, "4.5": 2596, "4.6": 207, "5.1": 4167, "5.2": 1889,
    "5.3": 2582, "5.4": 192, "9.1": 3944, "9.2": 1655, "9.3": 297, "9.5": 2729, "9.4": 354, "9.7": 2513, "9.6": 115,
    "9.12": 1662, "9.13": 2603, "9.14": 214, "9.15": 317, "6.1": 4670, "6.2": 4684, "6.3": 4819, "6.4": 4719,
    "10.1": 4283, "10.2": 2012, "10.3": 3195, "10.4": 876, "10.5": 4600, "10.6": 2331, "10.7": 3185, "10.8": 866,
    "10.9": 4296, "10.10": 2025, "11.1": 251, "11.3": 4109, "11.2": 1828, "11.4": 881, "11.6": 1988,
}  # fmt: skip
_TEETH = {"9.8": 926, "9.9": 2466, "9.10": 905, "9.11": 1886}  # from the start of Tissue.MOUTH
_PUPILS = {"3.5": Tissue.LEFT_EYE, "3.6": Tissue.RIGHT_EYE}
SPINE = "7.1"  # a joint, and the only point without a vertex


def feature_vertices(head: Head) -> dict[str, int]:
    """Each feature point's vertex of the surface, but for 7.1."""
    if not head.margins:
        raise HefesError("feature points are known only on the built-in heads")
    found = CAGE_VERTICES | {name: head.span(Tissue.MOUTH).start + index for name, index in _TEETH.items()}
    for name, eye in _PUPILS.items():
        found[name] = head.span(eye).start + head.points[head.span(eye), 2].argmax()
    found["11.5"] = int(head.points[:, 1].argmax())
    return {name: int(found[name]) for name in FEATURE_POINTS if name != SPINE}


def feature_points(head: Head, pose: Pose | None = None) -> dict[str, Array]:
    """All 84, in the head's metres and axes; at rest unless there is a `pose`."""
    points = head.points if pose is None else head.vertices(pose)
    return {name: points[index] for name, index in feature_vertices(head).items()} | {SPINE: head.neck}
