"""Fits a user's model to the displays: its place, what shows of it, and its left and right."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from hefes_ros.avatar.geometry import Array, ramp
from hefes_ros.avatar.head import Head
from hefes_ros.avatar.imported.assembly import assemble
from hefes_ros.avatar.imported.features import (
    BACKWARD,
    Eye,
    Pieces,
    find_eyes,
)
from hefes_ros.avatar.imported.mapping import HeadMapping, read_colours, rig_of
from hefes_ros.avatar.imported.model import Material, Model
from hefes_ros.avatar.imported.paint import Kind, kinds_of, plain_materials
from hefes_ros.avatar.imported.placing import place
from hefes_ros.avatar.imported.solid import Solid, join_meshes
from hefes_ros.avatar.makehuman.parts import Obstacle
from hefes_ros.avatar.progress import Progress
from hefes_ros.base.errors import HefesError
from hefes_ros.facs.channels import STANDARD
from hefes_ros.facs.shape_names import Choice, side_of_motion

_LOWEST_MM, _FURTHEST_MM = -250.0, 400.0  # the rest of a body is never in the picture


def fit_head(
    model: Model, choice: Choice, shapes: dict[str, sparse.csr_matrix], mapping: HeadMapping, progress: Progress
) -> tuple[Head, list[str]]:
    """With notes on what was assumed."""
    rig, uses = rig_of(choice)
    solid = join_meshes(model, rig, uses, shapes)
    placing = place(solid, model, mapping)
    solid, notes = solid.moved(placing.matrix, placing.shift), [placing.description]
    bones = [replace(bone, position=placing.matrix @ bone.position + placing.shift) for bone in model.bones]
    solid, is_plain, named = visible(solid, model, read_colours(mapping, model))
    progress.pause(0.0)
    eyes = find_eyes(solid, bones, Pieces(solid))
    if eyes:
        origin = (eyes[0].centre + eyes[1].centre) / 2
        solid, eyes = solid.moved(np.eye(3), -origin), [replace(eye, centre=eye.centre - origin) for eye in eyes]
        bones = [replace(bone, position=bone.position - origin) for bone in bones]
    solid = sided(facing_out(solid), uses, eyes, notes, may_swap=not mapping.channels)
    return assemble(solid, bones, eyes, is_plain, named, progress), notes


def visible(solid: Solid, model: Model, colours: dict[str, Array | None]) -> tuple[Solid, Array, Array]:
    """The head and shoulders without what is see-through; and per material, whether it is plain, and its kind."""
    kinds = kinds_of(model)
    is_shown = np.array([m.opacity > 0.5 for m in solid.materials]) & (kinds != Kind.FILM)
    materials = list(solid.materials)
    for number, material in enumerate(materials):
        if material.name in colours:
            is_shown[number] = (colour := colours[material.name]) is not None
            if colour is not None:
                materials[number] = Material(material.name, tuple(colour**2.2), is_two_sided=material.is_two_sided)
    corners = solid.points[solid.triangles]
    is_kept = (corners[..., 1].max(axis=1) > _LOWEST_MM) & (np.abs(corners).max(axis=2).min(axis=1) < _FURTHEST_MM)
    if not (is_kept := is_kept & is_shown[solid.material_of]).any():
        raise HefesError("nothing of its face is visible")
    solid = replace(solid, materials=materials).keeping(is_kept).welded()
    return solid, plain_materials(solid, colours), kinds


def facing_out(solid: Solid) -> Solid:
    """Some exporters wind every triangle the other way, which would leave only the back of the head drawn."""
    x, y = np.meshgrid(np.linspace(-50, 50, 15), np.linspace(-90, 40, 15))
    hit = Obstacle(solid.points, solid.triangles).first_triangles(np.stack([x, y, 0 * x + 300], axis=-1), BACKWARD)
    a, b, c = solid.points[solid.triangles[hit[hit >= 0]].T]
    if np.sign(np.cross(b - a, c - a)[:, 2]).sum() >= 0:
        return solid
    return replace(solid, triangles=solid.triangles[:, ::-1], uvs=solid.uvs[:, ::-1], tints=solid.tints[:, ::-1])


def sided(solid: Solid, uses: list[tuple[str, str]], eyes: list[Eye], notes: list[str], may_swap: bool) -> Solid:
    """Cuts the halves of shapes, and keeps shapes off eyeballs, which turn by themselves."""
    x, free = solid.points[:, 0], 1.0 - sum(eye.members for eye in eyes) * np.ones(len(solid.points))
    masks = {"": free, "L": free * ramp(-7, 7, x), "R": free * ramp(7, -7, x)}
    solid = replace(
        solid, shapes=[sparse.diags(masks[half]) @ s for s, (_, half) in zip(solid.shapes, uses, strict=True)]
    )
    gains, swapped = solid.rig.gains.copy(), []
    for left in (index for index in range(len(STANDARD)) if side_of_motion(index) == "L" and may_swap):
        centres = [solid.centre_of(STANDARD.names[index]) for index in (left, left + 1)]
        if centres[0] is not None and centres[1] is not None and centres[0][0] < centres[1][0] - 10:
            gains[[left, left + 1]] = gains[[left + 1, left]]
            swapped.append(STANDARD.names[left][:-1])
    if swapped:
        notes.append(f"left and right were the viewer's, and are swapped, for {', '.join(swapped)}")
    return replace(solid, rig=replace(solid.rig, gains=gains))
