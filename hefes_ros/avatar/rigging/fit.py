"""Puts a head together from a bare mesh and its feature points."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, bell, ramp
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.imported.assembly import Known, assemble
from hefes_ros.avatar.imported.features import Eye, Pieces, find_eyes
from hefes_ros.avatar.imported.fit import facing_out, visible
from hefes_ros.avatar.imported.mapping import HeadMapping, read_colours, rig_of, with_gains
from hefes_ros.avatar.imported.model import Bone
from hefes_ros.avatar.imported.paint import Kind
from hefes_ros.avatar.imported.solid import Solid, check_moving
from hefes_ros.avatar.progress import Progress
from hefes_ros.avatar.rigging import lining
from hefes_ros.avatar.rigging.bare import BareMesh
from hefes_ros.avatar.rigging.channels import choose_channels, missing_channels
from hefes_ros.avatar.rigging.followers import Followers
from hefes_ros.avatar.rigging.influence import REACHES, Skin
from hefes_ros.avatar.rigging.motion import LIDS, WITH_AREAS, Mover
from hefes_ros.avatar.rigging.openings import OUTLINES, TITLES, Opening, cut_open, middles, trace
from hefes_ros.avatar.rigging.picks import Picks
from hefes_ros.avatar.rigging.proposal import LOWER_LIP, UPPER_LIP, Frame, completed, frame_of
from hefes_ros.avatar.rigging.reference import OFF_SKIN, REFERENCE, USED_POINTS, with_twins
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.shape_names import Choice

# With the corners of the eyes and the mouth, the nose and the chin, these carry the muscles over.
_MUSCLE_GUIDES = with_twins("4.1", "4.3", "4.5", "5.1", "5.3", "8.1", "8.2", "9.1", "9.15", "2.11", "2.13")
_LEAST_MOVE_MM = 0.01


@dataclass(frozen=True)
class Rigged:
    head: Head
    choice: Choice
    notes: list[str]  # what was assumed or added
    warnings: list[str]
    frame: Frame  # from the model to the head's millimetres
    skin: Skin

    def influence(self, name: str, points: Array) -> Array:
        """How far these points of the model follow a feature point."""
        shares = np.zeros(len(self.skin.points))
        if name == "2.1":
            shares = self.skin.jaw
        elif name in with_twins(*REACHES) and name in self.skin.at:
            shares = self.skin.following(name)
        for eye, pair in LIDS.items():
            if name in pair and eye in self.skin.openings:
                shares = self.skin.lids(eye, pair)[pair.index(name)]
        return shares[cKDTree(self.skin.points).query(self.frame.place(points))[1]]


def rig_head(mesh: BareMesh, picks: Picks, mapping: HeadMapping, progress: Progress) -> Rigged:
    frame, vertices = frame_of(mesh, picks.points), completed(mesh, picks.points)
    matrix, placed = frame.turn * frame.scale, frame.place(mesh.points)
    solid, is_plain, kinds = visible(
        mesh.solid.moved(matrix, frame.shift), mesh.model, read_colours(mapping, mesh.model)
    )
    solid = facing_out(replace(solid, materials=[*solid.materials, *lining.MATERIALS]))
    is_plain = np.r_[is_plain, [kind != Kind.SKIN for kind in lining.MATERIALS.values()]]
    at = dict(zip(vertices, cKDTree(solid.points).query(placed[list(vertices.values())])[1].tolist(), strict=True))
    bones = [replace(bone, position=frame.place(bone.position)) for bone in mesh.model.bones]
    notes = [f"one unit is {frame.scale:.3g} mm, from {len(picks.points)} feature points"]
    solid, openings, holes = _opened(solid, at, picks, notes)
    joined = "lip" in openings and lining.has_joined_teeth(solid, Pieces(solid), openings["lip"])
    if "lip" in openings and not joined and not lining.has_loose_teeth(solid, Pieces(solid), openings["lip"]):
        solid = lining.with_pouch(solid, openings["lip"], lining.MOUTH) if "lip" in holes else solid
        solid = lining.with_teeth(solid, openings["lip"], is_in_thin_lips="lip" in holes)
        notes.append("teeth and the inside of the mouth are added" if "lip" in holes else "teeth are added")
    solid, eyes = _with_eyes(solid, openings, holes, bones, notes)
    progress.pause(0.0)

    areas = {
        name: cKDTree(placed[np.r_[area, picks.points[name]]]).query(solid.points, distance_upper_bound=0.1)[0] < 0.1
        for name, area in picks.areas.items()
        if name in WITH_AREAS
    }
    skin = Skin(solid.points, solid.triangles, at, areas, openings, joined)
    solid, choice = _shaped(solid, skin, picks, eyes, mapping)
    progress.pause(0.0)

    known = Known(_lines(solid, openings), lambda points: _as_on_default(points, skin), joined)
    head = assemble(solid, bones, eyes, is_plain, np.r_[kinds, list(lining.MATERIALS.values())], progress, known)
    guides = np.array([(skin.place(name), REFERENCE[name]) for name in _MUSCLE_GUIDES if name in picks.points])
    head = replace(head, counterparts=guides.reshape(-1, 2, 3) / 1000)
    return Rigged(head, choice, notes, _lacking(choice, picks), frame, skin)


def _opened(
    solid: Solid, at: dict[str, int], picks: Picks, notes: list[str]
) -> tuple[Solid, dict[str, Opening], list[str]]:
    """With lips and lids that can part, and those that are bare holes. `at` is kept true of a slit's lower edge."""
    openings, holes, count = {}, [], len(solid.triangles)
    for name in (name for name in OUTLINES if middles(name) <= picks.points.keys()):
        traced = trace(solid, at, name)
        solid, openings[name], is_hole = cut_open(solid, traced)
        renamed = dict(zip(traced.lower.tolist(), openings[name].lower.tolist(), strict=True))
        at |= {point: renamed.get(at[point], at[point]) for point in OUTLINES[name][1]}
        holes += [name] * is_hole
        if len(solid.triangles) < count or (traced.lower != openings[name].lower).any():
            notes.append(f"the {TITLES[name]} was closed, and is cut open")
        count = len(solid.triangles)
    return solid, openings, holes


def _with_eyes(
    solid: Solid, openings: Mapping[str, Opening], holes: list[str], bones: list[Bone], notes: list[str]
) -> tuple[Solid, list[Eye]]:
    if (eyes := find_eyes(solid, bones, Pieces(solid))) or not LIDS.keys() <= openings.keys():
        return solid, eyes
    balls = [lining.eyeball_behind(solid, openings[name]) for name in LIDS]
    for name in sorted(LIDS.keys() & holes):
        solid = lining.with_pouch(solid, openings[name], lining.SOCKET)
    starts, radius = [len(solid.points)], min(radius for _, radius in balls)
    for centre, _ in balls:
        solid = lining.with_eyeball(solid, centre, radius)
        starts.append(len(solid.points))
    notes.append("eyeballs are added")
    owner = np.searchsorted(starts, np.arange(len(solid.points)), side="right") - 1
    return solid, [Eye(centre, radius, owner == side) for side, (centre, _) in enumerate(balls)]


def _shaped(solid: Solid, skin: Skin, picks: Picks, eyes: list[Eye], mapping: HeadMapping) -> tuple[Solid, Choice]:
    pieces = Pieces(solid)
    is_skin = np.isin(pieces.of, pieces.of[[vertex for name, vertex in skin.at.items() if name not in OFF_SKIN]])
    is_eye = np.any([np.zeros(len(is_skin), bool), *(eye.members for eye in eyes)], axis=0)
    followers = Followers(skin, pieces, is_skin, is_eye & ~is_skin)
    moving = {name for name in picks.points if name in USED_POINTS or (name[0] == "6" and followers.has_tongue)}
    moving -= {point for name, points in LIDS.items() if name not in skin.openings for point in points}
    if "lip" not in skin.openings:
        moving -= {"2.1", *UPPER_LIP, *LOWER_LIP}
    choice, faps = choose_channels(moving)
    if not choice.shown:
        raise HefesError("its feature points are too few to show any channel; `hefes rig` proposes the others")
    rig, uses = rig_of(choice := with_gains(choice, list(faps), mapping))
    centres = {
        name: eyes[side].centre if eyes else lining.eyeball_behind(solid, skin.openings[name])[0]
        for side, name in enumerate(LIDS)
        if name in skin.openings
    }
    mover, shapes, is_moving = Mover(skin, centres), [], np.zeros(len(is_skin), bool)
    for name, _ in uses:
        offsets = followers.with_them(*mover.offsets(faps[name]), mover.goals(faps[name]).get("6.1", np.zeros(3)))
        shapes.append(sparse.csr_matrix((offsets * (np.abs(offsets) > _LEAST_MOVE_MM)).astype(np.float32)))
        is_moving |= shapes[-1].getnnz(axis=1) > 0
        check_moving(len(uses), int(is_moving.sum()))
    return replace(solid, rig=rig, shapes=shapes), choice


def _lines(solid: Solid, openings: Mapping[str, Opening]) -> dict[str, tuple[Array, Array] | None]:
    places = np.c_[solid.points, solid.motion("AU26")[:, 1]]
    lines: dict[str, tuple[Array, Array] | None] = dict.fromkeys(OUTLINES)
    for name, opening in openings.items():
        columns = places if name == "lip" else solid.points
        lines[name] = columns[opening.upper], columns[opening.lower]
    return lines


def _as_on_default(points: Array, skin: Skin) -> Array:
    """Plain skin is painted for the default head. This brings the brows there, and shuts parted lips."""
    x, y, z = points.T
    names = ("4.6", "4.4", "4.2", "4.1", "4.3", "4.5")
    own, usual = np.array([skin.place(name) for name in names]), np.array([REFERENCE[name] for name in names])
    near = ramp(-12, 4, y)
    shifts = [near * np.interp(x, np.sort(own[:, 0]), (usual - own)[:, axis]) for axis in (0, 1)]
    if lips := skin.openings.get("lip"):
        top, bottom = lips.edge_at(skin.points, x)
        shifts[1] = shifts[1] + (top - np.maximum(y, bottom)).clip(0) * bell(y[:, None], skin.place("2.3")[1], 40)
    return np.column_stack([x + shifts[0], y + shifts[1], z])


def _lacking(choice: Choice, picks: Picks) -> list[str]:
    lacking = [name for name in USED_POINTS if name not in picks.points]
    within_reach = missing_channels(choose_channels(USED_POINTS)[0])
    if lost := [name for name in missing_channels(choice) if name not in within_reach]:
        return [f"without the feature points {', '.join(lacking)}, it cannot show {', '.join(lost)}"]
    return []
