"""A model's colours: its own where it has them, and plain ones where it has none."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.ndimage import map_coordinates

from hefes_ros.avatar.geometry import Array, bell, blend, ramp
from hefes_ros.avatar.identities import Identity
from hefes_ros.avatar.imported.model import Material, Model
from hefes_ros.avatar.imported.solid import Solid, words_of
from hefes_ros.avatar.makehuman.eyes import brow_density


class Kind(IntEnum):
    SKIN, BODY, HAIR, LASHES, TEETH, FLESH, EYE, FILM = range(8)


_NAMED = (
    (Kind.FILM, r"occlusion|lacrimal|tear|cornea|eye blend|eye shadow|moisture"),
    (Kind.LASHES, r"lash"),
    (Kind.FLESH, r"gum|tongue"),
    (Kind.TEETH, r"teeth|tooth"),
    (Kind.HAIR, r"hair|wig|beard|eyebrow|opacity"),
    (Kind.SKIN, r"head|face|skin"),
    (Kind.BODY, r"body|outfit|shirt|cloth"),
)
_SKIN, _HAIR = (0.87, 0.69, 0.58), (0.30, 0.20, 0.14)
_PLAIN = np.array(
    [_SKIN, Identity.shirt, _HAIR, (0.14, 0.10, 0.08), (0.97, 0.95, 0.90), (0.76, 0.38, 0.40), (1, 1, 1), _SKIN]
)
GLOSS = np.array([0.05, 0.01, 0.03, 0.0, 0.10, 0.06, 0.0, 0.0])


def kinds_of(model: Model) -> Array:
    """For each material of each mesh in turn."""
    return np.array([_kind_of(m, mesh.name, len(mesh.materials) == 1) for mesh in model.meshes for m in mesh.materials])


def _kind_of(material: Material, mesh_name: str, is_alone: bool) -> Kind:
    """By the material's name, or else by the mesh's if the mesh has no other material."""
    names = [" ".join(words_of(name)) for name in (material.name, mesh_name * is_alone)]
    found = [next((kind for kind, pattern in _NAMED if re.search(pattern, name)), None) for name in names]
    specific = [kind for kind in found if kind not in (None, Kind.SKIN, Kind.BODY)]
    return next(kind for kind in (*specific, *found, Kind.SKIN) if kind is not None)


def plain_materials(solid: Solid, coloured: Collection[str] = ()) -> Array:
    """Per material, whether we must paint it. The user has given those in `coloured` a colour."""
    is_plain = np.ones(len(solid.materials), bool)
    for number in np.unique(solid.material_of):
        tints, material = solid.tints[solid.material_of == number], solid.materials[number]
        is_plain[number] = not (_has_own_colour(material) or (tints < 0.98).any() or material.name in coloured)
    return is_plain


def _has_own_colour(material: Material) -> bool:
    """A grey without a texture is what programs write when there is no colour."""
    return material.texture() is not None or np.ptp(material.colour) > 0.02 or max(material.colour) < 0.01


@dataclass(frozen=True)
class Painter:
    materials: list[Material]
    is_plain: Array  # per material
    lips: Array | None
    eye_x: float

    def colours(self, points: Array, uvs: Array, tints: Array, inside: Array, materials: Array, kinds: Array) -> Array:
        """sRGB, and last a number that is below 0.5 in a hole. `inside` is 1 within the mouth."""
        colours = np.ones((len(points), 4))
        for number in np.unique(materials):
            rows, material = materials == number, self.materials[number]
            if self.is_plain[number]:
                colours[rows, :3] = self._plain(points[rows], inside[rows], kinds[rows])
                continue
            if (pixels := material.texture()) is not None:
                places = (uvs[rows, ::-1] % 1 * pixels.shape[:2] - 0.5).T
                sampled = [map_coordinates(plane, places, float, 1, "nearest") for plane in np.moveaxis(pixels, 2, 0)]
                colours[rows] = np.column_stack(sampled) / 255
            colours[rows, :3] *= (tints[rows] * material.colour).clip(0, 1) ** (1 / 2.2)
            colours[rows, 3] = (colours[rows, 3] - material.cutoff + 0.5).clip(0, 1) if material.cutoff else 1.0
        return colours

    def _plain(self, points: Array, inside: Array, kinds: Array) -> Array:
        left = np.column_stack([np.abs(points[:, 0]), points[:, 1:]])
        layers = [
            ((0.90, 0.58, 0.53), 0.3 * bell(left, (42, -32, 12), (20, 18, 30))),
            (_HAIR, 0.85 * brow_density(left * (28.7 / self.eye_x, 0.95, 1))),
        ]
        if self.lips is not None:
            x, y, z = self.lips.T
            across = (2 * points[:, 0] - x[0] - x[-1]) / (np.ptp(x) + 5)
            above = points[:, 1] - np.interp(points[:, 0], x, y)
            reach = np.hypot(across, above / np.where(above > 0, 7.5, 9.5))
            layers.append(((0.76, 0.45, 0.43), 0.8 * ramp(1.1, 0.8, reach) * (points[:, 2] > z.min() - 10)))
        layers.append(((0.50, 0.19, 0.20), inside))
        colours = _PLAIN[kinds]
        for colour, share in layers:
            colours = blend(colours, colour, share * (kinds == Kind.SKIN))
        return colours
