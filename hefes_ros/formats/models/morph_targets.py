"""A head's motions as morph targets, which other programs can only add up.

What is not a sum, the limits of shapes and a closing lid's taking over, is put right by further targets.
"""

from dataclasses import dataclass, replace

import numpy as np

from hefes_ros.avatar.geometry import Array, unit, vertex_normals
from hefes_ros.avatar.head import Head
from hefes_ros.facs import arkit
from hefes_ros.facs.channels import STANDARD, Floats
from hefes_ros.facs.shape_names import motions_of

CHANNEL_TARGETS = (*(channel.name for channel in STANDARD.channels if channel.facial), "AU61", "AU62", "AU63", "AU64")
_LEAST_M, _LEAST_TURN, _LEAST_LIGHT = 2e-6, 0.01, 0.015


@dataclass(frozen=True)
class Target:
    name: str
    weights: Floats  # at each frame
    changes: dict[str, Array]  # by glTF attribute, for each vertex of the surface


def limited_shapes(head: Head) -> list[int]:
    """Those with a limit, and those that are one."""
    leaders = head.rig.leaders
    is_led = leaders != np.arange(len(leaders))
    return np.union1d(np.flatnonzero(is_led | np.isfinite(head.rig.ceilings)), leaders[is_led]).tolist()


def limit_name(head: Head, shape: int) -> str:
    return f"limit of {head.rig.shapes[shape]}".replace(":", " ").replace(".", " ") + " (corrective)"


def channel_gains(head: Head) -> dict[str, Floats]:
    """For each target that the head can show, the weights of its shapes."""
    gains = {
        name: head.rig.gains[motion] / per_unit for name in CHANNEL_TARGETS for motion, per_unit in motions_of(name)
    }
    return {name: row for name, row in gains.items() if row.any()}


def surface_lids(head: Head) -> Array:
    spread = abs(head.binding)
    return (spread @ head.lids / np.maximum(spread @ np.ones(len(head.cage)), 1e-9)[:, None]).clip(0, 1)


def facs_targets(head: Head, poses: Floats) -> list[Target]:
    both_ways = np.maximum(np.hstack([poses, -poses]), 0.0)
    targets = []
    for name, gains in channel_gains(head).items():
        ((motion, per_unit),) = motions_of(name)
        targets.append(Target(name, both_ways[:, motion] * per_unit, _changes(head, gains, STANDARD.pose({name: 1}))))
    excess = np.array([head.rig.weights(pose) for pose in poses]) - both_ways @ head.rig.gains
    for shape in limited_shapes(head):
        changes = _changes(head, np.eye(len(head.rig.shapes))[shape], np.zeros(len(STANDARD)))
        targets.append(Target(limit_name(head, shape), excess[:, shape], changes))
    return targets + _under_closed_lids(head, targets, poses, ("AU43L", "AU43R"))


def arkit_targets(head: Head, poses: Floats) -> list[Target]:
    targets, all_weights = [], arkit.from_channels(poses)
    for name, weights in zip(arkit.NAMES, all_weights.T, strict=True):
        pose = arkit.to_channels([1.0], [name])
        gains = np.maximum(np.concatenate([pose, -pose]), 0.0) @ head.rig.gains
        changes = {key: value for key, value in _changes(head, gains, pose).items() if not key.startswith("_")}
        if name.startswith("eyeLook"):
            is_own_side = head.points[:, :1] * (1 if name.endswith("Left") else -1) > 0
            changes["POSITION"] = (head.vertices(pose) - head.points) * is_own_side
            changes["NORMAL"] = changes["NORMAL"] * is_own_side
        targets.append(Target(name, weights, changes))
    return targets + _under_closed_lids(head, targets, poses, ("eyeBlinkLeft", "eyeBlinkRight"))


def _changes(head: Head, gains: Floats, pose: Floats) -> dict[str, Array]:
    offsets = (head.shapes @ gains).reshape(-1, 3)
    bends = vertex_normals(head.cage + offsets, head.quads) - vertex_normals(head.cage, head.quads)
    folds = (head.creases @ np.minimum(pose @ head.crease_gains, 1.0)).reshape(4, -1).T
    turns = unit(head.normals + head.binding @ bends + folds[:, :3]) - unit(head.normals)
    light = head.binding @ (head.shape_light @ gains).reshape(-1, 2)
    changes = {
        "POSITION": (head.binding @ offsets, _LEAST_M),
        "NORMAL": (turns, _LEAST_TURN),
        "_LIGHT": (light, _LEAST_LIGHT),
        "_CREASE": (folds, _LEAST_TURN),
    }
    return {
        key: (values * (np.abs(values).max(axis=1, keepdims=True) > least)).astype(np.float32)
        for key, (values, least) in changes.items()
    }


def _under_closed_lids(head: Head, targets: list[Target], poses: Floats, closures: tuple[str, str]) -> list[Target]:
    """Takes back, as far as a lid is shut, what each other target does to it. Only those that the poses need."""
    found = []
    for channel, share in zip(("AU43L", "AU43R"), surface_lids(head).T, strict=True):
        for target in targets:
            weights = poses[:, STANDARD.index[channel]] * target.weights
            if target.name not in closures and weights.any():
                changes = {key: -share[:, None] * values for key, values in target.changes.items()}
                if np.abs(changes["POSITION"]).max() > 1e-5:
                    found.append(
                        replace(
                            target,
                            name=f"lid {channel[-1]} over {target.name} (corrective)",
                            weights=weights,
                            changes=changes,
                        )
                    )
    return found
