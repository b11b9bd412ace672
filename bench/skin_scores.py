"""How much of each channel's blendshape the muscles explain. `python -m bench.skin_scores` lists every channel."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from bench.report import Figure
from hefes_ros.avatar.default_head import load_default_head
from hefes_ros.avatar.rig import HALF
from hefes_ros.avatar.skin.physical import PhysicalSkin
from hefes_ros.base.files import builtin_file
from hefes_ros.base.yaml_file import read_yaml
from hefes_ros.facs.channels import STANDARD

POSES = {channel.name: {channel.name: 1.0} for channel in STANDARD.channels if channel.facial}
POSES["AU8+AU26"] = {"AU8": 1.0, "AU26": 1.0}
POSES |= {code: {code: 1.0} for code in ("AU63", "AU64")}


def explained_variance(simulated, shape) -> float:
    """Of offsets shaped (vertices, 3). Nothing is scaled or shifted to fit."""
    return float(1 - ((simulated - shape) ** 2).sum() / ((shape - shape.mean(axis=0)) ** 2).sum())


def _pairs(head, skin):
    """Each pose's name, and the skin's offsets under the muscles and under the head's shapes."""
    vertices = np.unique(head.quads)
    for name, pose in POSES.items():
        # Alone, AU8 has no gap to close. What counts is what it adds to an open jaw.
        base = {"AU26": 1.0} if name == "AU8+AU26" else {}
        yield name, *((at(pose) - at(base))[vertices] for at in (skin.settle, head.cage_offsets))


def scores(head) -> dict[str, float]:
    return {name: explained_variance(simulated, shape) for name, simulated, shape in _pairs(head, PhysicalSkin(head))}


def scores_on_artists_shapes(head) -> dict[str, float]:
    """Against the artists' shapes alone, without the pulls that default.yaml adds to them.

    The pulls make up much of some channels' strength, so here the best scale is allowed.
    """
    pulls = read_yaml(builtin_file("rigs/default.yaml")).entries()["pulls"].entries()
    is_artists = [float(name.partition(HALF)[0] not in pulls) for name in head.rig.shapes]
    bare = replace(head, shapes=sparse.csc_matrix(head.shapes @ sparse.diags(is_artists)))
    return {
        name: explained_variance(simulated * (simulated * shape).sum() / (simulated**2).sum(), shape)
        for name, simulated, shape in _pairs(bare, PhysicalSkin(head))
        if np.abs(shape).max() > 1e-4
    }


def measure() -> list[Figure]:
    head, figures = load_default_head(), []
    for target, found in (("a blendshape", scores(head)), ("the artists' part", scores_on_artists_shapes(head))):
        worst, work = min(found, key=found.get), f"Variance of {target} that the muscles explain"
        figures += [
            Figure(f"{work}, median of {len(found)}", 100 * np.median(list(found.values())), "%", goal="85% or more"),
            Figure(f"{work}, worst ({worst})", 100 * found[worst], "%", goal="70% or more"),
        ]
    return figures


if __name__ == "__main__":
    head = load_default_head()
    artists = scores_on_artists_shapes(head)
    print("channel          blendshape  artists' part, scaled")
    for name, score in scores(head).items():
        print(f"{name:16} {score:10.1%}  {format(artists[name], '.1%') if name in artists else 'none':>13}")
