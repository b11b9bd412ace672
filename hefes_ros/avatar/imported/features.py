"""Finds a model's eyeballs, lids, lips and neck. Millimetres, in a head's own axes."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, incidence, ramp
from hefes_ros.avatar.imported.model import Bone
from hefes_ros.avatar.imported.placing import MOUTH_CHANNELS
from hefes_ros.avatar.imported.solid import Solid, words_of
from hefes_ros.avatar.makehuman.neckline import turning_at
from hefes_ros.avatar.makehuman.parts import Obstacle

BACKWARD = np.array([0.0, 0.0, -1.0])
_BONE_FILLERS = {"l", "r", "left", "right", "bip", "mixamorig", "cc", "base", "def", "j", "c", "adj", "face", "joint"}


@dataclass(frozen=True)
class Eye:
    centre: Array
    radius: float
    members: Array  # per vertex


class Pieces:
    """A mesh's connected pieces."""

    def __init__(self, solid: Solid) -> None:
        touching = incidence(solid.triangles, len(solid.points))
        self.count, self.of = connected_components(touching.T @ touching, directed=False)
        self.high, self.low = self.most(solid.points), -self.most(-solid.points)
        self.middle, self.size = (self.low + self.high) / 2, self.high - self.low

    def most(self, values: Array) -> Array:
        found = np.full((self.count, *values.shape[1:]), -np.inf)
        np.maximum.at(found, self.of, values)
        return found


def bones_called(word: str, bones: list[Bone]) -> list[int]:
    return [n for n, bone in enumerate(bones) if set(words_of(bone.name.rpartition(":")[2])) - _BONE_FILLERS == {word}]


def find_eyes(solid: Solid, bones: list[Bone], pieces: Pieces) -> list[Eye]:
    """The left and the right, or neither. An eyeball is what an eye bone holds, or a round piece behind a lid."""
    eyes = []
    blinking = pieces.most(np.linalg.norm(solid.motion("AU43"), axis=1)) > 2.0
    width, height = pieces.size[:, 0], pieces.size[:, 1]
    for sign in (1, -1):
        members, centre = np.zeros(len(solid.points), bool), None
        for number in bones_called("eye", bones):
            held = solid.weights[:, number].toarray().ravel() > 0.6
            # A vertex of the lid that is weighted to the eye by mistake would take its triangles out of the skin.
            held = np.isin(np.arange(len(held)), solid.triangles[held[solid.triangles].all(axis=1)])
            if sign * bones[number].position[0] > 0 and held.any():
                members, centre = held, bones[number].position
        is_near = (np.abs(pieces.middle - (sign * 33, 0, 0)) < (24, 22, 35)).all(axis=1) & ~blinking
        is_round = is_near & (width > 10) & (width < 60) & (height > 0.7 * width) & (height < 1.4 * width)
        if centre is None and is_round.any():
            ball = np.argmax(width * is_round)
            is_inside = (np.abs(pieces.middle - pieces.middle[ball]) < width[ball] * np.array([0.2, 0.2, 0.7])).all(
                axis=1
            )
            members = (is_inside & (width <= width[ball]) & ~blinking)[pieces.of]
            shell = solid.points[pieces.of == ball]
            centre = np.linalg.lstsq(np.c_[2 * shell, np.ones(len(shell))], (shell**2).sum(axis=1), rcond=None)[0][:3]
            if np.linalg.norm(centre - pieces.middle[ball]) > width[ball]:  # a disc
                centre = pieces.middle[ball] + BACKWARD * width[ball] / 2
        if centre is not None:
            radius = float(np.percentile(np.linalg.norm(solid.points[members] - centre, axis=1), 60))
            eyes.append(Eye(centre, radius, members))
    return eyes if len(eyes) == 2 and all(3 < eye.radius < 60 for eye in eyes) else []


def _grid(centre: Array, half_width: float, half_height: float) -> Array:
    """Points in front of the face, by column and then upwards."""
    x, y = np.meshgrid(
        np.linspace(-half_width, half_width, 41), np.linspace(-half_height, half_height, 121), indexing="ij"
    )
    return np.stack([centre[0] + x, centre[1] + y, np.full(x.shape, 300.0)], axis=-1)


def eye_opening(eye: Eye, solid: Solid, triangles: Array) -> tuple[Array, Array] | None:
    """Points along the upper and the lower edge of what shows of an eyeball between these triangles."""
    grid, obstacle = _grid(eye.centre, 1.1 * eye.radius, eye.radius), Obstacle(solid.points, triangles)
    hit = obstacle.first_triangles(grid, BACKWARD)
    shows = (hit >= 0) & eye.members[triangles[hit, 0]]
    columns = np.flatnonzero(shows.any(axis=1))
    if len(columns) < 8 or shows.mean() > 0.55:  # shut, or without lids
        return None
    points = grid + np.minimum(obstacle.distances(grid, BACKWARD), 999)[..., None] * BACKWARD
    return points[columns, -1 - shows[columns, ::-1].argmax(axis=1)], points[columns, shows[columns].argmax(axis=1)]


def lid_share(solid: Solid, channel: str, opening: tuple[Array, Array] | None) -> Array:
    """As `Head.lids`, for one side."""
    travel = np.linalg.norm(solid.motion(channel), axis=1)
    if not travel.any():
        return travel
    edge = np.concatenate([solid.points[travel > 0.5 * travel.max()], *(opening or ())])
    squash = (1, 1, 0.4)
    return ramp(13, 4, cKDTree(edge * squash).query(solid.points * squash, distance_upper_bound=14)[0].clip(0, 14))


def lip_lines(solid: Solid, triangles: Array) -> tuple[Array, Array] | None:
    """The lips meet where an opening jaw tears the face apart. Along each: x, y, z and its rise with the jaw."""
    if (mouth := solid.centre_of(*MOUTH_CHANNELS)) is None:
        return None
    grid, obstacle = _grid(mouth * (0, 1, 1), 40, 30), Obstacle(solid.points, triangles)
    lands = obstacle.first_triangles(grid, BACKWARD) >= 0
    values = np.full((*lands.shape, 4), np.nan)
    values[lands] = obstacle.hits(grid[lands], BACKWARD) @ np.c_[solid.points, solid.motion("AU26")[:, 1]]
    jumps = np.nan_to_num(np.diff(values[..., 3], axis=1))
    columns = np.flatnonzero(jumps.max(axis=1) > max(0.15 * jumps.max(), 0.8))
    rows = jumps[columns].argmax(axis=1)
    return (values[columns, rows + 1], values[columns, rows]) if len(columns) >= 5 else None


def find_neck(solid: Solid, bones: list[Bone]) -> tuple[Array, Array | None]:
    """The share of the head's turn that each vertex follows, and the head's joint if the model has one."""
    for head in bones_called("head", bones)[:1]:
        parents = np.array([bone.parent for bone in bones])
        children = np.flatnonzero(parents >= 0)
        tree = sparse.csr_matrix((np.ones(len(children)), (parents[children], children)), (len(bones),) * 2)
        shares = np.zeros(len(bones))
        shares[bones_called("neck", bones)] = 0.35
        shares[sparse.csgraph.breadth_first_order(tree, head, return_predecessors=False)] = 1.0
        turning = (solid.weights @ shares / np.maximum(solid.weights @ np.ones(len(bones)), 1e-9)).clip(0, 1)
        if turning.max() > 0.9 and np.linalg.norm(bones[head].position) < 200:
            return turning, bones[head].position
    if solid.points[:, 1].min() > -150:  # it has no shoulders to leave behind
        return np.ones(len(solid.points)), None
    return turning_at(solid.points), None
