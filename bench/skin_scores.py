"""How much of each channel's blendshape the muscles explain. `python -m bench.skin_scores` lists every channel."""

import numpy as np

from bench.report import Figure
from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.skin.physical import PhysicalSkin
from hefes_ros.facs.channels import STANDARD

POSES = {channel.name: {channel.name: 1.0} for channel in STANDARD.channels if channel.facial}
POSES["AU8+AU26"] = {"AU8": 1.0, "AU26": 1.0}
POSES |= {code: {code: 1.0} for code in ("AU63", "AU64")}


def explained_variance(simulated, shape) -> float:
    """Of offsets shaped (vertices, 3). Nothing is scaled or shifted to fit."""
    return float(1 - ((simulated - shape) ** 2).sum() / ((shape - shape.mean(axis=0)) ** 2).sum())


def scores(head) -> dict[str, float]:
    skin, vertices = PhysicalSkin(head), np.unique(head.quads)
    found = {}
    for name, pose in POSES.items():
        found[name] = explained_variance(skin.settle(pose)[vertices], head.cage_offsets(pose)[vertices])
    # Alone, AU8 has no gap to close. What counts is what it adds to an open jaw.
    simulated, shape = (at(POSES["AU8+AU26"]) - at({"AU26": 1.0}) for at in (skin.settle, head.cage_offsets))
    return found | {"AU8+AU26": explained_variance(simulated[vertices], shape[vertices])}


def measure() -> list[Figure]:
    found = scores(load_default_head())
    worst, work = min(found, key=found.get), "Variance of a blendshape that the muscles explain"
    return [
        Figure(f"{work}, median of {len(found)}", 100 * np.median(list(found.values())), "%", goal="85% or more"),
        Figure(f"{work}, worst ({worst})", 100 * found[worst], "%", goal="70% or more"),
    ]


if __name__ == "__main__":
    for name, score in scores(load_default_head()).items():
        print(f"{name:16} {score:6.1%}{'  below 70%' * (score < 0.7)}")
