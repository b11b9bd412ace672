"""A model's drawn surface. Shading is per vertex, so triangles are divided wherever their colours need it."""

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array, bell, edges_of, split_edges, unit, vertex_normals
from hefes_ros.avatar.head import Tissue
from hefes_ros.avatar.imported.paint import GLOSS, Kind, Painter
from hefes_ros.avatar.imported.solid import Solid
from hefes_ros.avatar.makehuman.parts import Part

_GOAL_VERTICES, _LEAST_ADDED = 44_000, 15_000
_FINE_ENOUGH_VERTICES = 120_000
_SHORTEST_MM, _ROUNDS, _LEAST_ERROR = 0.7, 7, 0.015


def build_surface(
    solid: Solid, painter: Painter, kinds: Array, tissues: Array, inside: Array, turning: Array
) -> list[Part]:
    """`kinds` and `tissues` are per triangle; `inside` and `turning` per vertex."""
    labels = np.column_stack([solid.material_of, kinds, tissues])
    corners = np.column_stack(
        [
            solid.triangles.ravel(),
            np.repeat(labels, 3, axis=0),
            solid.uvs.reshape(-1, 2) * ~np.repeat(painter.is_plain[solid.material_of], 3)[:, None],
            np.nan_to_num(solid.tints.reshape(-1, 3), nan=1.0),
        ]
    )
    distinct, triangles = np.unique(corners, axis=0, return_inverse=True)
    triangles, joined, labels = triangles.reshape(-1, 3), distinct[:, 0].astype(int), distinct[:, 1:4].astype(int)
    binding = sparse.identity(len(solid.points), format="csr")[joined]
    values = np.column_stack([solid.points[joined], distinct[:, 4:], inside[joined]])

    def paint(values: Array, labels: Array) -> Array:
        return painter.colours(values[:, :3], values[:, 3:5], values[:, 5:8], values[:, 8], *labels.T[:2])

    colours, goal = paint(values, labels), max(_GOAL_VERTICES, len(values) + _LEAST_ADDED)
    for rounds_left in range(_ROUNDS * (len(values) < _FINE_ENOUGH_VERTICES), 0, -1):
        edges, leaving = edges_of(triangles)
        starts, ends = edges.T
        errors = np.zeros(len(edges))
        for share in (0.25, 0.5, 0.75):
            guess = colours[starts] + share * (colours[ends] - colours[starts])
            actual = paint(values[starts] + share * (values[ends] - values[starts]), labels[starts])
            errors = np.maximum(errors, np.abs(actual - guess).max(axis=1))
        errors = np.maximum(errors, 0.5 * ((colours[starts, 3] < 0.5) != (colours[ends, 3] < 0.5)))
        lengths = np.linalg.norm(values[starts, :3] - values[ends, :3], axis=1)
        # A triangle is split along its longer edges, or it would turn into slivers.
        wanted = errors[leaving].max(axis=1, keepdims=True) * (
            lengths[leaving] > 0.7 * lengths[leaving].max(axis=1)[:, None]
        )
        np.maximum.at(errors, leaving, wanted)
        in_view = 0.06 + bell(values[starts, :3], (0, -20, 30), (75, 85, 70))
        needs = errors * lengths * in_view * (lengths > _SHORTEST_MM) * (errors > _LEAST_ERROR)
        # Both sides of a seam are split alike, or it would crack.
        _, seam = np.unique(np.sort(joined[edges], axis=1) @ (1, joined.max() + 1), return_inverse=True)
        shared = np.zeros(len(edges))
        np.maximum.at(shared, seam, needs)
        allowed = min(max(goal - len(values), 0) * 3 // (rounds_left + 2), len(edges) - 1)
        is_split = shared[seam] > np.sort(shared[seam])[-1 - allowed]
        if not is_split.any():
            break
        finer, triangles = split_edges(len(values), triangles, edges, leaving, is_split)
        joined = np.r_[joined, joined.max() + 1 + np.unique(seam[is_split], return_inverse=True)[1]]
        labels, values, binding = np.r_[labels, labels[starts[is_split]]], finer @ values, finer @ binding
        colours = paint(values, labels)

    triangles = triangles[colours[triangles, 3].mean(axis=1) >= 0.5]
    normals = unit(binding @ vertex_normals(solid.points, solid.triangles))
    has_back = np.array([m.is_two_sided for m in painter.materials])[labels[:, 0]] & (labels[:, 2] == Tissue.HAIR)
    has_back |= np.isin(labels[:, 1], (Kind.HAIR, Kind.LASHES)) & painter.is_plain[labels[:, 0]]
    triangles = np.concatenate([triangles, triangles[has_back[triangles[:, 0]], ::-1]])
    parts = []
    for tissue in np.unique(labels[triangles[:, 0], 2]):
        used, own = np.unique(triangles[labels[triangles[:, 0], 2] == tissue], return_inverse=True)
        surface = (values[used, :3], own.reshape(-1, 3), normals[used], colours[used, :3], GLOSS[labels[used, 1]])
        parts.append(Part(Tissue(tissue), *surface, binding[used], None, binding[used] @ turning, is_wound=True))
    return parts
