"""Makes a head of a solid that stands in its place: tells its parts apart, lights it and paints it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import cKDTree

from hefes_ros.avatar.geometry import Array, bell, ramp, unit, vertex_normals
from hefes_ros.avatar.head import Head, Tissue
from hefes_ros.avatar.imported.eye_parts import eye_parts
from hefes_ros.avatar.imported.features import (
    BACKWARD,
    Eye,
    Pieces,
    eye_opening,
    find_neck,
    lid_share,
    lip_lines,
)
from hefes_ros.avatar.imported.model import Bone
from hefes_ros.avatar.imported.paint import Kind, Painter
from hefes_ros.avatar.imported.placing import MOUTH_CHANNELS
from hefes_ros.avatar.imported.solid import Solid
from hefes_ros.avatar.imported.surface import build_surface
from hefes_ros.avatar.makehuman.build import NECK_PIVOT_MM
from hefes_ros.avatar.makehuman.light import blur_of, light_at
from hefes_ros.avatar.makehuman.parts import Obstacle, join_parts, metres
from hefes_ros.avatar.progress import Progress
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD

_EYE_X_MM, _DEFAULT_EYE_X_MM = 31.0, 28.7
_MOST_LIT_VERTICES = 30_000


@dataclass(frozen=True)
class Known:
    """What a head's feature points tell, so that it need not be sought."""

    lines: dict[str, tuple[Array, Array] | None]  # as `lip_lines` gives them, for lip, lid_left and lid_right
    for_painting: Callable[[Array], Array]  # where its points would be on the default head
    has_joined_teeth: bool


@dataclass(frozen=True)
class _ShiftedPainter(Painter):
    shifted: Callable[[Array], Array]

    def _plain(self, points: Array, inside: Array, kinds: Array) -> Array:
        return super()._plain(self.shifted(points), inside, kinds)


def _kinds(solid: Solid, named: Array, eyes: list[Eye]) -> Array:
    """Per triangle. Names often say too little, as when one material covers face, teeth and lashes."""
    pieces, first = Pieces(solid), solid.triangles[:, 0]
    kinds, piece = named[solid.material_of], pieces.of[first]
    is_moved = np.linalg.norm(solid.motion(*MOUTH_CHANNELS, "AU43"), axis=1)[first] > 1.0
    face_materials = np.unique(solid.material_of[is_moved & (kinds == Kind.BODY)])
    if not (is_moved & (kinds == Kind.SKIN)).any():
        kinds[np.isin(solid.material_of, face_materials)] = Kind.SKIN
    if (mouth := solid.centre_of(*MOUTH_CHANNELS)) is not None:
        in_mouth = (np.abs(pieces.middle - mouth * (0, 1, 1) + (0, 0, 25)) < (40, 30, 40)).all(axis=1)
        in_mouth &= (pieces.size < (90, 60, 110)).all(axis=1)
        is_tongue = pieces.most(np.linalg.norm(solid.motion("AU19"), axis=1)) > 25
        unnamed = in_mouth[piece] & (kinds <= Kind.BODY)
        kinds[unnamed] = np.where(is_tongue[piece], Kind.FLESH, Kind.TEETH)[unnamed]
    on_lids = (np.abs(np.abs(pieces.middle) - (33, 0, 12)) < (20, 12, 18)).all(axis=1) & (pieces.size[:, 0] < 50)
    kinds[on_lids[piece] & (kinds == Kind.HAIR)] = Kind.LASHES
    for eye in eyes:
        kinds[eye.members[first]] = Kind.EYE
    return kinds


def _light(solid: Solid, opaque: Array) -> tuple[Array, Array]:
    """Baked once. What only an open mouth or a shut lid shows is lit as it is then; the second says what that is."""

    def lit(points: Array, rows: Array) -> Array:
        normals = vertex_normals(points, solid.triangles)[rows]
        # A dense mesh borrows from a sample of itself.
        keys, step = np.hstack([points[rows], 4 * normals]), -(-len(rows) // _MOST_LIT_VERTICES)
        shares = light_at(Obstacle(points, opaque), points[rows][::step], normals[::step])
        return shares if step == 1 else shares[cKDTree(keys[::step]).query(keys, 3)[1]].mean(axis=1)

    rest = lit(solid.points, np.arange(len(solid.points)))
    hidden = ramp(0.3, 0.03, rest[:, 0])
    rows = np.flatnonzero((hidden > 0) & (bell(solid.points, (0, -40, 10), (70, 80, 80)) > 0.3))
    if len(rows):
        opened = solid.points + sum(solid.motion(channel) for channel in ("AU26", "AU43", "AU10", "AU16"))
        rest[rows] = np.maximum(rest[rows], lit(opened, rows) * hidden[rows, None])
    return blur_of(solid.triangles, len(solid.points)) @ rest, hidden


def assemble(
    solid: Solid,
    bones: list[Bone],
    eyes: list[Eye],
    is_plain: Array,
    named: Array,
    progress: Progress,
    known: Known | None = None,
) -> Head:
    kinds = _kinds(solid, named, eyes)
    is_cut_out = np.array([material.cutoff > 0 for material in solid.materials])[solid.material_of]
    is_hair = np.isin(kinds, (Kind.HAIR, Kind.LASHES))
    opaque = solid.triangles[~(is_hair & (is_cut_out | (kinds == Kind.LASHES))) | is_hair.all()]
    lines = known.lines if known else _find_lines(solid, eyes, kinds, opaque)
    lip_edges = lines["lip"]
    lips = None if lip_edges is None else lip_edges[0][:, :3]
    light, hidden = _light(solid, opaque)
    progress.pause(0.0)
    inside = hidden * (0 if lips is None else bell(solid.points, lips.mean(axis=0) + 25 * BACKWARD, (45, 28, 60)) > 0.3)
    if lips is not None and (not known or known.has_joined_teeth) and not (kinds == Kind.TEETH).any():
        _find_joined_teeth(solid, kinds, inside, lips)
    turning, neck = find_neck(solid, bones)
    tissues = np.select(
        [np.isin(kinds, (Kind.TEETH, Kind.FLESH)), kinds == Kind.SKIN], [Tissue.MOUTH, Tissue.SKIN], Tissue.HAIR
    )
    for eye, tissue in zip(eyes, (Tissue.LEFT_EYE, Tissue.RIGHT_EYE), strict=False):
        tissues[eye.members[solid.triangles[:, 0]]] = tissue
        light[eye.members], turning[eye.members] = 0.8, 1.0
    # Without their textures, cards of hair and lashes are slabs over the face, and eyeballs are blank.
    is_bare = is_plain[solid.material_of]
    has_blank_eyes = bool(eyes) and is_bare[kinds == Kind.EYE].all()
    is_kept = ~(is_bare & ((is_hair & is_cut_out) | ((kinds == Kind.EYE) & has_blank_eyes)))
    is_untextured = np.array(
        [m.texture() is None if n in solid.material_of else True for n, m in enumerate(solid.materials)]
    )
    is_kept &= ~((kinds == Kind.LASHES) & is_untextured[solid.material_of] & np.isnan(solid.tints[:, 0, 0]))
    if not is_kept.any():
        raise HefesError("nothing of its face is visible")
    drawn = solid.with_triangles(is_kept)
    painter = Painter(solid.materials, is_plain, lips, max(eyes[0].centre[0], 10.0) if eyes else _EYE_X_MM)
    if known:
        painter = _ShiftedPainter(solid.materials, is_plain, lips, _DEFAULT_EYE_X_MM, known.for_painting)
    parts = build_surface(drawn, painter, kinds[is_kept], tissues[is_kept], inside, turning)
    parts += eye_parts(solid, eyes, has_blank_eyes, lines["lid_left"], opaque)
    surface = join_parts(sorted(parts, key=lambda part: part.tissue), light)
    lids = np.column_stack(
        [lid_share(solid, "AU43L", lines["lid_left"]), lid_share(solid, "AU43R", lines["lid_right"])]
    )
    return Head(
        rig=solid.rig,
        cage=metres(solid.points),
        quads=drawn.triangles,
        shapes=sparse.hstack([(shape / 1000).reshape(-1, 1).tocsc() for shape in solid.shapes], "csc", np.float32),
        shape_light=sparse.csc_matrix((2 * len(solid.points), len(solid.shapes)), dtype=np.float32),
        lids=lids.astype(np.float32),
        margins={},
        openings=_openings(solid, surface, lines),
        creases=sparse.csc_matrix((4 * len(surface["points"]), 0), dtype=np.float32),
        crease_gains=np.zeros((len(STANDARD), 0)),
        eye_centres=metres(np.array([eye.centre for eye in eyes]) if eyes else np.outer((1, -1), (_EYE_X_MM, 0, 0))),
        neck=metres(NECK_PIVOT_MM if neck is None else neck),
        **surface,
    )


def _find_lines(solid: Solid, eyes: list[Eye], kinds: Array, opaque: Array) -> dict[str, tuple[Array, Array] | None]:
    left, right = [eye_opening(eye, solid, opaque) for eye in eyes] or [None, None]
    lips = lip_lines(solid, solid.triangles[kinds == Kind.SKIN] if (kinds == Kind.SKIN).any() else opaque)
    return {"lid_left": left, "lid_right": right, "lip": lips}


def _find_joined_teeth(solid: Solid, kinds: Array, inside: Array, lips: Array) -> None:
    """In place. Teeth that are of one piece with the skin face forward inside the mouth, and ignore the lips."""
    lips_move = np.linalg.norm([solid.motion(name) for name in ("AU12", "AU18", "AU10", "AU16")], axis=2).max(axis=0)
    x, y, z = (solid.points - lips[len(lips) // 2]).T
    is_rigid = ((inside > 0.5) & (lips_move < 1.5) & (z > -45))[solid.triangles].all(axis=1) & (kinds == Kind.SKIN)
    a, b, c = solid.points[solid.triangles.T]
    outward = unit(np.column_stack([x, 0 * y, z + 35])[solid.triangles].mean(axis=1))
    is_crown = (np.einsum("tk,tk->t", unit(np.cross(b - a, c - a)), outward) > 0.5) & (
        np.abs(y[solid.triangles]).min(axis=1) < 7
    )
    kinds[is_rigid] = np.where(is_crown, Kind.TEETH, Kind.FLESH)[is_rigid]


def _openings(solid: Solid, surface: dict, lines: dict) -> dict[str, Array]:
    """The skin's vertices nearest to these lines. Shut lips lie in one place, and only the jaw tells them apart."""
    is_skin, openings = surface["tissue"] == Tissue.SKIN, {}
    skin = np.c_[1000 * surface["points"], surface["binding"] @ solid.motion("AU26")[:, 1]][is_skin]
    for name, pair in lines.items():
        for half, line in zip(("upper", "lower"), pair if pair and len(skin) else (), strict=False):
            row = np.unique(cKDTree(skin[:, : line.shape[1]]).query(line)[1])
            openings[f"{half}_{name}"] = row[np.argsort(skin[row, 0])]
    return openings
