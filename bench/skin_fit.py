"""Tunes the muscles to the default head's shapes: `python -m bench.skin_fit [CHANNEL ...]`.

It starts from rigs/muscles_sketch.yaml and writes the section `muscles` of rigs/muscles.yaml. Only the muscles' own
numbers are tuned, about ten each, and a penalty keeps them near the sketch. Nothing in it is random.

Least squares runs on the skin's linear part, which is one sparse solve. After each round the real skin is settled, and
what its fibres, bones and contacts changed is taken off the target for the next.
"""

import re
import sys
from dataclasses import MISSING, fields, replace

import numpy as np
from scipy import sparse
from scipy.optimize import least_squares
from scipy.sparse.linalg import splu

from bench.skin_scores import explained_variance
from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.head import as_pose
from hefes_ros.avatar.skin import kernels
from hefes_ros.avatar.skin.face import Face
from hefes_ros.avatar.skin.muscle_rig import DEFAULT_RIG, read_muscle_rig, read_muscles
from hefes_ros.avatar.skin.muscles import Jaw, Sphincter, travel
from hefes_ros.avatar.skin.solver import laplacian
from hefes_ros.base.files import write_atomically
from hefes_ros.base.yaml_file import read_yaml

SKETCH = DEFAULT_RIG.with_name("muscles_sketch.yaml")
ROUNDS = 3
PENALTY = 0.0012  # the share of a shape's variance that it costs to move a number by its leeway
MOST_LEEWAYS = 2.0
MARGIN_WEIGHT = 2.0  # the outlines of the lips and the eyes are what people read
GAP_WEIGHT = 7.0  # and above all whether the lips are shut
TEETH_WEIGHT = 8.0  # a few vertices stand for the whole jawbone
# Setting: its leeway, its lowest and highest value, and the decimals that are kept
SETTINGS = {
    "attachment": (14, -300, 300, 0),
    "source": (14, -300, 300, 0),
    "insertion": (6, -300, 300, 1),
    "centre": (6, -300, 300, 1),
    "zone": (12, 7, 90, 0),
    "pull": (6, 0, 30, 1),
    "push": (6, -30, 30, 1),
    "pout": (6, -20, 20, 1),
    "squeeze": (0.3, -0.8, 0.9, 2),
    "roll": (35, -90, 90, 0),
    "upper": (0.3, -0.6, 1, 2),
    "lower": (0.3, -0.6, 1, 2),
    "reach": (5, 6, 20, 1),
    "opens": (6, -6, 30, 1),
    "swings": (6, -20, 20, 1),
    "shifts": (6, -20, 20, 1),
    "lifts": (6, -10, 10, 1),
    "thrusts": (6, -20, 20, 1),
}
FIXED = {"orbicularis_oculi_palpebral": ("upper", "lower"), "digastric": ("swings", "shifts")}  # the eye must shut
FIXED |= {"medial_pterygoid": ("swings", "shifts"), "genioglossus": tuple(SETTINGS)}
# A muscle is tuned for the first of these that contracts it, so those that borrow muscles come last.
CHANNELS = (
    *("AU27", "AU29", "AU30L", "AU1L", "AU2L", "AU4L", "AU5L", "AU7L", "AU43L", "AU63", "AU64", "AU10L", "AU11L"),
    *("AU12L", "AU13L", "AU14L", "AU15L", "AU16L", "AU17", "AU18", "AU20L", "AU21", "AU22", "AU24L"),
    *("AU28_top", "AU28_bottom", "AU34", "AU38", "AU39", "mouth_left", "upper_lip_shrug"),
    *("AU6L", "AU9L", "AU23", "AU25", "AU35", "AU8", "AU8+AU26", "AU31"),
)


class Tuner:
    def __init__(self, head, rig):
        self._head, face = head, Face(head, rig)
        self._skin, self._anatomy, self._hinge = face.parts.skin, face.parts.anatomy, face.hinge
        springs, masses = face.mesh.springs, face.mesh.masses
        self._ties = (masses.hold / masses.inverse_mass)[:, None]
        stiffness = laplacian(springs.ends, springs.stiffness, len(self._skin)) + sparse.diags(self._ties[:, 0])
        self._solve = splu(stiffness.tocsc(), permc_spec="MMD_AT_PLUS_A").solve
        self._teeth = np.setdiff1d(face.parts.jaw, face.parts.tongue)
        self._teeth_at = head.cage[self._teeth] * 1e3
        weights = np.r_[np.ones(len(self._skin)), np.full(len(self._teeth), TEETH_WEIGHT)]
        weights[np.concatenate(list(self._anatomy.margins.values()))] = MARGIN_WEIGHT
        upper, lower, x = self._anatomy.margins["upper_lip"], self._anatomy.margins["lower_lip"], masses.rest[:, 0]
        each = sparse.identity(len(weights), format="csr")
        gaps = each[lower] - each[upper[np.abs(x[lower, None] - x[upper]).argmin(axis=1)]]
        self._weights = sparse.vstack([sparse.diags(weights), GAP_WEIGHT * gaps], format="csr")

    def tune(self, rig, pose, names):
        """The rig with these muscles tuned for this pose, and the variance that it then explains."""
        shape = self._head.cage_offsets(pose).astype(float) * 1e3
        contractions = dict(zip(rig.muscles, rig.contractions(pose), strict=True))
        slots = [slot for name in names for slot in _slots(name, rig.muscles[name])]
        sketch = np.array([np.atleast_1d(getattr(rig.muscles[name], setting))[axis] for name, setting, axis in slots])
        leeway, lowest, highest, decimals = np.array([SETTINGS[setting] for _, setting, _ in slots]).T
        start = sketch.clip(lowest, highest)
        lowest, highest = (
            np.maximum(lowest, start - MOST_LEEWAYS * leeway),
            np.minimum(highest, start + MOST_LEEWAYS * leeway),
        )
        spread = np.linalg.norm(shape[self._skin] - shape[self._skin].mean(axis=0))

        def effect(name, values):
            muscle = _changed(
                rig.muscles[name], [(*s[1:], v) for s, v in zip(slots, values, strict=True) if s[0] == name]
            )
            return muscle, self._linear(muscle, contractions[name])

        def weighed(offsets):
            return (self._weights @ offsets).ravel() / spread

        def residuals(values):
            found = weighed(sum(effect(name, values)[1] for name in names) - target)
            return np.r_[found, PENALTY**0.5 * (values - sketch) / leeway]

        def jacobian(values):
            present, steps = {name: effect(name, values)[1] for name in names}, 1e-3 * leeway
            columns = [
                weighed(effect(name, values + nudge)[1] - present[name]) / nudge.sum()
                for (name, _, _), nudge in zip(slots, np.diag(steps), strict=True)
            ]
            return np.vstack([np.array(columns).T, np.diag(PENALTY**0.5 / leeway)])

        values, tried = start, []
        for rounds_left in range(ROUNDS, -1, -1):
            values = np.array([round(value, int(kept)) for value, kept in zip(values, decimals, strict=True)])
            muscles, effects = zip(*(effect(name, values) for name in names), strict=True)
            tuned = replace(rig, muscles=rig.muscles | dict(zip(names, muscles, strict=True)))
            settled = self._settled(tuned, pose)
            tried.append((explained_variance(settled[self._skin], shape[self._skin]), tuned))
            if rounds_left:
                target = (shape - settled)[np.r_[self._skin, self._teeth]] + sum(effects)
                options = {"bounds": (lowest, highest), "x_scale": leeway, "ftol": 2e-3, "max_nfev": 20}
                values = least_squares(residuals, values.clip(lowest, highest), jacobian, **options).x
        return max(tried, key=lambda entry: entry[0])

    def _linear(self, muscle, contractions):
        """The offsets of the skin, then of the lower teeth."""
        sides = [(side, share) for side, share in enumerate(contractions) if share]
        bone = np.zeros((3, 4))
        if isinstance(muscle, Jaw):
            kernels.place_jaw(sum(share * muscle.joint(side, 1.0) for side, share in sides), self._hinge, bone)
            load = (self._anatomy.points @ bone[:, :3].T + bone[:, 3]) * self._anatomy.jaw_share[:, None]
        else:
            load = sum(share * travel(muscle, self._anatomy, side) for side, share in sides)
        return np.vstack([self._solve(self._ties * load), self._teeth_at @ bone[:, :3].T + bone[:, 3]])

    def _settled(self, rig, pose):
        face = Face(self._head, rig)
        face.advance(face.loads(pose), 0.8)
        return face.cage_offsets() * 1e3


def _slots(name, muscle):
    """(muscle, setting, axis) of each number that may change."""
    settings = [field.name for field in fields(muscle) if field.name in SETTINGS.keys() - FIXED.get(name, ())]
    slots = [(name, setting, axis) for setting in settings for axis in range(np.size(getattr(muscle, setting)))]
    is_ring = isinstance(muscle, Sphincter) and muscle.centre[0] == 0
    return [slot for slot in slots if not (is_ring and slot[1:] == ("centre", 0))]


def _changed(muscle, changes):
    settings = {}
    for setting, axis, value in changes:
        if np.ndim(getattr(muscle, setting)):
            settings.setdefault(setting, getattr(muscle, setting).copy())[axis] = value
        else:
            settings[setting] = value
    return replace(muscle, **settings)


def _written(muscle):
    def text(value):
        if isinstance(value, str):
            return value
        return f"[{', '.join(map(text, value))}]" if np.ndim(value) else f"{value + 0:g}"

    given = [f for f in fields(muscle) if f.default is MISSING or getattr(muscle, f.name) != f.default]
    settings = ", ".join(f"{field.name}: {text(getattr(muscle, field.name))}" for field in given)
    return f"{type(muscle).__name__.lower()}: {{{settings}}}"


def main(only):
    sketch = read_muscles(read_yaml(SKETCH).fields(("muscles",))["muscles"])
    head, rig = load_default_head(), read_muscle_rig()
    tuner, free = Tuner(head, rig), [name for name in rig.muscles if _slots(name, sketch[name])]
    for channel in CHANNELS:
        pose = as_pose(dict.fromkeys(channel.split("+"), 1.0))
        is_used = dict(zip(rig.muscles, rig.contractions(pose).any(axis=1), strict=True))
        names, free = [name for name in free if is_used[name]], [name for name in free if not is_used[name]]
        if channel in (only or CHANNELS):
            start = replace(rig, muscles=rig.muscles | {name: sketch[name] for name in names})
            score, rig = tuner.tune(start, pose, names)
            print(f"{channel:16} {score:6.1%}", flush=True)
    muscle_line = re.compile(r"^  (\w+):\n    (?:linear|sphincter|swelling|lid|jaw): .*", re.MULTILINE)
    text = muscle_line.sub(lambda m: f"  {m[1]}:\n    {_written(rig.muscles[m[1]])}", DEFAULT_RIG.read_text())
    write_atomically(DEFAULT_RIG, text)


if __name__ == "__main__":
    main(sys.argv[1:])
