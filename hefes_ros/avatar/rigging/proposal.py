"""From some feature points: how the face lies, its FAPUs, and where its other points are."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.sparse.csgraph import dijkstra

from hefes_ros.avatar.geometry import Array
from hefes_ros.avatar.makehuman.parts import Obstacle
from hefes_ros.avatar.rigging.bare import BareMesh
from hefes_ros.avatar.rigging.reference import OFF_SKIN, REFERENCE, USED_POINTS, with_twins
from hefes_ros.avatar.turns import nearest_turn
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.mpeg4 import FEATURE_POINTS, fapus

UPPER_LIP, LOWER_LIP = with_twins("2.2", "2.6", "8.1", "8.5"), with_twins("2.3", "2.8", "8.2", "8.7")
_INNER_LIPS = with_twins("2.2", "2.3", "2.4", "2.6", "2.8")
_LIDS = {"3.5": ("3.1", "3.3"), "3.6": ("3.2", "3.4")}
_LEAST_SPREAD_MM, _MOST_MISFIT_MM = 7.0, 25.0
_SLIP_MM = 7.0
_UPRIGHT_COSINE = np.cos(np.radians(20))


@dataclass(frozen=True)
class Frame:
    """Takes a model to the default head's axes, size and place."""

    turn: Array
    scale: float
    shift: Array

    def place(self, points: Array) -> Array:
        return points @ self.turn.T * self.scale + self.shift


def frame_of(mesh: BareMesh, picked: Mapping[str, int]) -> Frame:
    names = [name for name in picked if name not in OFF_SKIN]
    usual, own = np.array([REFERENCE[name] for name in names]), mesh.points[[picked[name] for name in names]]
    if len(names) < 4 or np.linalg.svd(usual - usual.mean(axis=0))[1][1] < _LEAST_SPREAD_MM * len(names) ** 0.5:
        raise HefesError(
            "too few feature points to tell how the face lies; give at least the eyes' and the mouth's corners"
        )
    wanted, given = usual - usual.mean(axis=0), own - own.mean(axis=0)
    if not np.ptp(own, axis=0).any():
        raise HefesError("its feature points all lie in one place")
    scale = float(np.linalg.norm(wanted) / np.linalg.norm(given))
    turn, mirroring = (nearest_turn(wanted.T @ given, mirrored) for mirrored in (False, True))
    misfits = [np.linalg.norm(given @ each.T * scale - wanted, axis=1) for each in (turn, mirroring)]
    if misfits[0].mean() > 1.5 * misfits[1].mean() + 2:
        raise HefesError("left and right are swapped in its feature points; they are the face's own, not the viewer's")
    if np.median(misfits[0]) > _MOST_MISFIT_MM:
        raise HefesError("its feature points do not lie as a face's do; were they picked on another mesh?")
    # A face that stands nearly along the file's axes is meant to stand exactly so.
    if (np.abs(turn).max(axis=1) > _UPRIGHT_COSINE).all():
        turn = np.rint(turn) + 0.0
    return Frame(turn, scale, usual.mean(axis=0) - turn @ own.mean(axis=0) * scale)


def with_pupils(places: Mapping[str, Array]) -> dict[str, Array]:
    """A pupil that is not picked lies halfway between its lids."""
    between = {eye: (places[a] + places[b]) / 2 for eye, (a, b) in _LIDS.items() if a in places and b in places}
    return between | dict(places)


def completed(mesh: BareMesh, picked: Mapping[str, int]) -> dict[str, int]:
    return corrected(mesh, propose(mesh, picked) | dict(picked))


def units_of(mesh: BareMesh, picked: Mapping[str, int]) -> dict[str, float]:
    """The FAPUs that the mesh is moved by, in the model's own unit. Points that are not picked are proposed."""
    turn, picked = frame_of(mesh, picked).turn, completed(mesh, picked)
    return fapus(with_pupils({name: turn @ mesh.points[vertex] for name, vertex in picked.items()}))


def corrected(mesh: BareMesh, picked: Mapping[str, int]) -> dict[str, int]:
    """A click easily lands on the eyeball for a lid, or on the wrong one of two shut lips. Such points are moved."""
    frame, moved = frame_of(mesh, picked), dict(picked)
    points, names = frame.place(mesh.points), [name for name in picked if name not in OFF_SKIN]
    pieces = mesh.pieces[mesh.first_copy[[picked[name] for name in names]]]
    skin = np.flatnonzero(mesh.pieces == (face := np.bincount(pieces).argmax()))
    for name in (name for name, piece in zip(names, pieces, strict=True) if piece != face):
        if (away := np.linalg.norm(points[skin] - points[picked[name]], axis=1)).min() < _SLIP_MM:
            moved[name] = int(skin[away.argmin()])
    ends = [skin[np.linalg.norm(points[skin] - REFERENCE[name], axis=1).argmin()] for name in ("9.3", "2.1")]
    from_nose, from_chin = dijkstra(mesh.graph, indices=ends).clip(0, 1e30) * frame.scale
    lowness = from_nose - from_chin
    for name in picked.keys() & set(_INNER_LIPS) & {*UPPER_LIP, *LOWER_LIP}:
        vertex = mesh.first_copy[moved[name]]
        away = np.linalg.norm(points[skin] - points[vertex], axis=1)
        # Along the skin, lowness changes by two millimetres in one at most. Across the mouth it leaps.
        leap = (lowness[skin] - lowness[vertex]) * (1 if name in LOWER_LIP else -1) - 3 * away
        if (is_across := (leap > 5) & (away < _SLIP_MM)).any():
            moved[name] = int(skin[is_across][away[is_across].argmin()])
    return moved


def propose(mesh: BareMesh, picked: Mapping[str, int]) -> dict[str, int]:
    """A vertex for each point in use that is not picked. The default head is bent through those that are."""
    if not (wanted := [name for name in USED_POINTS if name not in picked]):
        return {}
    points = frame_of(mesh, picked).place(mesh.points)
    known = {name: mesh.first_copy[at] for name, at in corrected(mesh, picked).items() if name not in OFF_SKIN}
    usual = np.array([REFERENCE[name] for name in known])
    bend = RBFInterpolator(usual, points[list(known.values())] - usual, kernel="linear", smoothing=0.01)
    skin = np.flatnonzero(np.isin(mesh.pieces, mesh.pieces[list(known.values())]))
    forward, is_skin = np.array([0.0, 0.0, 1.0]), np.isin(mesh.triangles[:, 0], skin)
    if not is_skin.any():
        raise HefesError("its feature points lie on no visible surface")
    is_hidden = Obstacle(points, mesh.triangles[is_skin]).blocks(points[skin] + 0.7 * forward, forward)
    lower_by = np.zeros(len(skin))
    if "2.2" in known and "2.3" in known:  # shut lips lie in one place, but far apart over the skin
        upper, lower = dijkstra(mesh.graph, indices=[known["2.2"], known["2.3"]])[:, skin].clip(0, 1e30)
        lower_by = upper - lower
    proposed = {}
    for name in wanted:
        place = REFERENCE[name] + bend(REFERENCE[name][None])[0]
        # Depth is what differs most between faces, except that the inner lips lie behind the outer.
        weights = (3 if FEATURE_POINTS[name].mirror == name else 1, 1, 0.7 if name in _INNER_LIPS else 0.25)
        costs = np.linalg.norm((points[skin] - place) * weights, axis=1)
        costs += is_hidden * (0.5 if name in _INNER_LIPS else 20)
        costs += 20 * (lower_by * ((name in UPPER_LIP) - (name in LOWER_LIP)) > 0)
        proposed[name] = int(skin[costs.argmin()])
    return proposed
