"""Where the landmarks of each level of expression (LOE) are, and the region that each names."""

from functools import cache

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.feature_points import feature_vertices
from hefes_ros.avatar.geometry import Array, edges_of
from hefes_ros.avatar.graphs import graph_of
from hefes_ros.avatar.head import Head, Tissue
from hefes_ros.base.errors import HefesError
from hefes_ros.base.files import builtin_file
from hefes_ros.base.yaml_file import Field, read_yaml

LEVELS = (1, 2, 3)
NO_REGION = -1
_SIDES = (("left", 1, Tissue.LEFT_EYE), ("right", -1, Tissue.RIGHT_EYE))
_COLLAR_M = 0.135  # below the eyes
_ON_MIDLINE_MM = 0.5


def find_landmarks(head: Head, level: int) -> dict[str, int]:
    """Each one's vertex of the surface, in the order of their numbers."""
    if not head.margins:
        raise HefesError("H-Anim's landmarks are known only on the built-in heads; see 'hefes head list'")
    if level not in LEVELS:
        raise HefesError(f"there is no level {level}; the levels are 1, 2 and 3")
    features, places = feature_vertices(head), _places()
    names = [entry.text() for entry in _file()["levels"].entries()[str(level)].elements()]
    return {
        name: features[place] if isinstance(place := places[name], str) else int(head.span(place[0]).start + place[1])
        for name in names
    }


def loose_vertices(head: Head) -> Array:
    """Those of the cage that are in no quad: they carry the tongue and the lower teeth, or lie under hair."""
    return np.setdiff1d(np.arange(len(head.cage)), head.quads)


def cage_regions(head: Head, landmarks: dict[str, int]) -> Array:
    """For each vertex of the cage, the nearest landmark along the skin, so that the lips stay apart."""
    names, vertices, count = list(landmarks), np.array(list(landmarks.values())), len(head.cage)
    diagonals = np.concatenate([head.quads[:, [0, 2]], head.quads[:, [1, 3]]])
    graph = graph_of(head.cage, np.concatenate([edges_of(head.quads)[0], diagonals]))
    on_skin = np.flatnonzero((vertices < count) & (vertices != landmarks["tongue"]))
    distances = dijkstra(graph, indices=vertices[on_skin])
    regions, loose = on_skin[distances.argmin(axis=0)], loose_vertices(head)
    regions[loose] = on_skin[cKDTree(head.cage[vertices[on_skin]]).query(head.cage[loose])[1]]
    regions[head.binding[head.span(Tissue.MOUTH)].indices] = names.index("tongue")
    regions[head.binding[landmarks["lower_teeth"]].indices] = names.index("lower_teeth")
    return regions


def find_regions(head: Head, level: int) -> Array:
    """For each vertex of the surface, its landmark's number less one. Hair and shoulders have NO_REGION."""
    landmarks = find_landmarks(head, level)
    vertices, of_cage = np.array(list(landmarks.values())), cage_regions(head, landmarks)
    regions = of_cage[np.asarray(abs(head.binding).argmax(axis=1)).ravel()]
    regions[: len(of_cage)] = of_cage
    regions[(head.tissue == Tissue.MOUTH) & (head.binding.getnnz(axis=1) == 0)] = list(landmarks).index("upper_teeth")
    for _, _, eye in _SIDES:
        own, points = np.flatnonzero(head.tissue[vertices] == eye), head.points[head.span(eye)]
        regions[head.span(eye)] = own[cKDTree(head.points[vertices[own]]).query(points)[1]]
    is_outside = (head.tissue == Tissue.HAIR) | (head.tissue >= Tissue.LEFT_GLINT) | (head.points[:, 1] < -_COLLAR_M)
    regions[is_outside] = NO_REGION
    regions[vertices] = np.arange(len(vertices))
    return regions


@cache
def _file() -> dict[str, Field]:
    return read_yaml(builtin_file("rigs/landmarks.yaml")).versioned_fields(1, ("places", "levels"))


@cache
def _places() -> dict[str, str | tuple[Tissue, int]]:
    """A feature point, or a vertex counted from the start of a tissue. All identities number theirs alike."""
    head = load_default_head()
    found: dict[str, str | tuple[Tissue, int]] = {}
    for pattern, entry in _file()["places"].entries().items():
        ((kind, given),) = entry.entries().items() if entry.is_mapping else (("skin", entry),)
        for number, (side, sign, eye) in enumerate(_SIDES if "*" in pattern else _SIDES[:1]):
            name = pattern.replace("*", side)
            if kind == "mpeg4":
                found[name] = (given.elements()[number] if given.is_list else given).text()
                continue
            near = np.array([each.number() for each in given.elements()]) * (sign, 1, 1)
            points = 1e3 * (head.points[head.span(eye)] if kind == "eye" else head.points[: len(head.cage)])
            is_wrong_side = (np.abs(points[:, 0]) > _ON_MIDLINE_MM) != ("*" in pattern)
            distances = np.where(is_wrong_side, np.inf, np.linalg.norm(points - near, axis=1))
            found[name] = eye if kind == "eye" else Tissue.SKIN, int(distances.argmin())
    return found
