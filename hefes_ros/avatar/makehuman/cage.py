"""The head and shoulders of MakeHuman's body, with the shapes that the rig file asks for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from hefes_ros.avatar.geometry import MIRROR, Array, bell, ramp
from hefes_ros.avatar.identities import Identity
from hefes_ros.avatar.lids import LID_OVERLAP_MM, distances_from_lids, lid_shares, off_lids
from hefes_ros.avatar.makehuman.source import LID_LOOP, LIP_LOOP, Source
from hefes_ros.avatar.rig import HALF, Rig, matching, read_rig
from hefes_ros.base.yaml_file import Field
from hefes_ros.facs.channels import STANDARD

_LOWEST_MM = -235.0
_SQUINT = {"AU6": 1, "AU7": 1, "AU9": 1, "AU10": 1, "AU12": 1, "eye_pitch": -0.4}
_SKIN_OVER_EYE_MM = 1.6


@dataclass(frozen=True)
class Cage:
    rig: Rig
    points: Array
    reference: Array  # the same vertices on the default head, where the rig file's places and all colours are measured
    quads: Array  # of the skin
    closed_quads: Array  # with the ears, the eye sockets and the scalp, which are never seen
    tongue_quads: Array
    jaw: Array  # vertices that move rigidly with the lower teeth
    shapes: Array  # (shapes, vertices, 3)
    masks: dict[str, Array]
    margins: dict[str, Array]
    lids: Array
    eye_centres: Array
    eye_radius: float


def build_cage(source: Source, file: dict[str, Field], identity: Identity) -> Cage:
    """Every identity has the same vertices."""
    own_targets = {pattern: weight.number() for pattern, weight in file["identity"].entries().items()}
    reference = _shaped(source, own_targets, file)
    points = (
        _sized(_shaped(source, identity.targets, file), reference, source) if identity.targets else reference.copy()
    )
    eyeball = points[source.members("helper-l-eye")]
    eye_centres = np.outer((1, -1), (_eye_centre(points, source)[0], 0, 0))
    masks = {name: source.mask(name) for name in ("lips", "eyelids", "ears", "inside-mouth")}

    body = source.quads["body"]
    closed_quads = body[reference[body, 1].min(axis=1) > _LOWEST_MM]
    from_eye = np.linalg.norm(np.abs(reference) - _eye_centre(reference, source), axis=1)
    is_unseen = (from_eye < 20) & (reference[:, 2] < 3)
    if identity.style == "bob":  # it hides the ears and the back of the head
        for each in (points, reference):
            is_ear = (np.abs(each[:, 0]) > 60) & (masks["ears"] > 0.05)
            each[is_ear, 0] = each[is_ear, 0].clip(-67, 67)
        is_unseen |= masks["ears"] > 0.6
        is_unseen |= (reference[:, 1] > -40) & (reference[:, 2] < -85) & (np.abs(reference[:, 0] - 8) > 25)
    quads = closed_quads[~is_unseen[closed_quads].all(axis=1)]
    jaw = source.members("helper-lower-teeth")[::6]
    kept = np.unique(np.concatenate([closed_quads.ravel(), source.members("helper-tongue"), jaw]))

    margins = _margins(reference, source.members("body"))
    if identity.targets:
        points = _awake(points, reference, source, margins)
    lids = lid_shares(distances_from_lids(points, margins))
    regions = _pull_regions(source, points, lids)
    pulls = file["pulls"].entries()
    rig = read_rig(file["channels"], file["limits"], [*source.shapes, *pulls])
    shapes = []
    for shape in rig.shapes:
        name, _, half = shape.partition(HALF)
        offsets = _pulled(pulls[name], reference, regions) if name in pulls else source.offsets(source.shapes[name])
        if name.startswith(("eye", "brow")):  # the sculptor's brush reached through the skull, to the palate
            offsets = offsets * (masks["inside-mouth"] < 0.3)[:, None]
        if name.startswith("eye"):  # and to the other eye's socket
            offsets = offsets * (points[:, :1] * (1 if name.endswith("Left") else -1) > 0)
        if name.startswith("eyeBlink"):
            offsets = _just_shut(offsets, points, margins, name.removeprefix("eyeBlink").lower())
        if half:
            offsets = offsets * ramp(-7, 7, points[:, :1] * (1 if half == "L" else -1))
        shapes.append((offsets * (np.abs(offsets).max(axis=1, keepdims=True) > 0.02))[kept])
    cage = Cage(
        rig,
        points[kept],
        reference[kept],
        quads=np.searchsorted(kept, quads),
        closed_quads=np.searchsorted(kept, closed_quads),
        tongue_quads=np.searchsorted(kept, source.quads["helper-tongue"]),
        jaw=np.searchsorted(kept, jaw),
        shapes=np.array(shapes),
        masks={name: mask[kept] for name, mask in masks.items()},
        margins={name: np.searchsorted(kept, row) for name, row in margins.items()},
        lids=lids[kept],
        eye_centres=eye_centres,
        eye_radius=float(np.ptp(eyeball[:, 0]) / 2),
    )
    return replace(cage, shapes=_over_the_eyeballs(cage)) if identity.targets else cage


def _shaped(source: Source, targets: Mapping[str, float], file: dict[str, Field]) -> Array:
    """With these targets and the face at rest, from between the eyes."""
    points, rest = source.points.copy(), {key: weight.number() for key, weight in file["rest"].entries().items()}
    for weights, known, place in ((targets, source.identities, file["identity"]), (rest, source.shapes, file["rest"])):
        for pattern, weight in weights.items():
            points += weight * sum(source.offsets(known[name]) for name in matching(pattern, place, known))
    return points - _eye_centre(points, source) * (0, 1, 1)


def _eye_centre(points: Array, source: Source) -> Array:
    eyeball = points[source.members("helper-l-eye")]
    return (eyeball.min(axis=0) + eyeball.max(axis=0)) / 2


def _sized(points: Array, reference: Array, source: Source) -> Array:
    """A child's head fills the picture as a man's does, and the shapes, teeth and hair fit both."""
    skull = np.intersect1d(source.members("body"), np.flatnonzero(reference[:, 1] > -100))
    return points * np.cbrt(np.ptp(reference[skull], axis=0).prod() / np.ptp(points[skull], axis=0).prod())


def _awake(points: Array, reference: Array, source: Source, margins: dict[str, Array]) -> Array:
    """Lifts lids that hang low on their eyeball, which would make a face at rest look drowsy."""
    eyeball = source.members("helper-l-eye")
    size = np.ptp(points[eyeball, 0]) / np.ptp(reference[eyeball, 0])
    for lid, shape, extreme, share in (("upper", "eyeWide", np.max, 0.9), ("lower", "eyeSquint", np.min, 1.0)):
        lift = sum(source.offsets(source.shapes[shape + side]) for side in ("Left", "Right"))
        now, lifted, goal = (extreme(at[margins[f"{lid}_lid_left"], 1]) for at in (points, points + lift, reference))
        points = points + lift * np.clip((share * size * goal - now) / (lifted - now), 0.0, 0.8)
    return points


def _over_the_eyeballs(cage: Cage) -> Array:
    """The shapes that lift the cheek were made for the default head. On others they must ride forward over the eye."""
    weights = cage.rig.weights(STANDARD.pose(_SQUINT))
    x, y, z = (cage.points - np.sign(cage.points[:, :1]) * np.abs(cage.eye_centres[0])).T
    margin = cage.points[cage.margins["lower_lid_left"]]
    is_under_eye = (y < np.interp(np.abs(cage.points[:, 0]), margin[:, 0], margin[:, 1]) - 1.0) & (z > 3)
    at_rest = np.column_stack([x, y, z])
    radii = np.minimum(np.linalg.norm(at_rest, axis=1) + 0.5, cage.eye_radius + _SKIN_OVER_EYE_MM)
    squint, forward = np.tensordot(weights, cage.shapes, 1), np.zeros(len(x))
    for share in (0.5, 0.75, 1.0):
        x, y, z = (at_rest + share * squint).T
        surface = np.sqrt(np.maximum(radii**2 - x**2 - y**2, 0.0))
        forward = np.maximum(forward, (surface - z) / share * is_under_eye)
    moves = np.linalg.norm(cage.shapes, axis=2) * (weights > 0)[:, None]
    return cage.shapes + (forward * moves / np.maximum(weights @ moves, 1.0))[..., None] * (0, 0, 1)


def numbers(field: Field) -> Array:
    return np.array([element.number() for element in field.elements()])


def _margins(points: Array, body: Array) -> dict[str, Array]:
    mirrored = [body[np.linalg.norm(points[body] - points[vertex] * MIRROR, axis=1).argmin()] for vertex in LID_LOOP]
    margins = {}
    for name, loop in (("lid_left", LID_LOOP), ("lid_right", mirrored), ("lip", LIP_LOOP)):
        # Each loop starts in the middle of its upper margin.
        x = points[list(loop), 0]
        first, second = sorted((int(x.argmin()), int(x.argmax())))
        for half, row in (("upper", [*loop[second:], *loop[: first + 1]]), ("lower", [*loop[first : second + 1]])):
            margins[f"{half}_{name}"] = np.array(row if points[row[0], 0] < points[row[-1], 0] else row[::-1])
    return margins


def _just_shut(blink: Array, points: Array, margins: dict[str, Array], side: str) -> Array:
    """The artist's blink, scaled along the eye so that this identity's lids meet and do not pass each other."""
    upper, lower = margins[f"upper_lid_{side}"], margins[f"lower_lid_{side}"]
    x = points[upper[2:-2], 0]

    def opening(at: Array) -> Array:
        return np.interp(x, at[upper, 0], at[upper, 1]) - np.interp(x, at[lower, 0], at[lower, 1])

    scale = (opening(points) + LID_OVERLAP_MM) / (opening(points) - opening(points + blink))
    return blink * np.interp(points[:, :1], x, scale.clip(0.5, 1.2))


def _pull_regions(source: Source, points: Array, lids: Array) -> dict[str, Array]:
    is_skin = np.isin(np.arange(len(points)), source.members("body"))
    with_jaw = ramp(4, 24, -source.offsets(source.shapes["jawOpen"])[:, 1])
    regions = {"skin": 1.0, "upper": 1 - with_jaw, "jaw": with_jaw, "off_lids": off_lids(lids)}
    return {name: share * is_skin for name, share in regions.items()}


def _pulled(pulls: Field, points: Array, regions: dict[str, Array]) -> Array:
    offsets = np.zeros_like(points)
    for pull in pulls.elements():
        given = pull.fields(("at", "reach", "move"), ("only",))
        at, reach, move = (numbers(given[key]) for key in ("at", "reach", "move"))
        region = regions[given["only"].choice(regions) if "only" in given else "skin"]
        for mirror in (np.ones(3), MIRROR):
            own_side = ramp(-8, 8, points[:, 0] * mirror[0])
            offsets += np.outer(region * own_side * bell(points * mirror, at, reach), move * mirror)
    return offsets
