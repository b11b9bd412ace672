"""One value over the emotional plane, as a surface beside a map."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patheffects import withStroke

from hefes_ros.facs.channels import Floats
from hefes_ros.morphing.space import EmotionalSpace, grid_axis

_POINTS_PER_AXIS = 61
_MOST_LABELS = 30


def plot_surface(
    space: EmotionalSpace, measure: Callable[[Floats], float], title: str, dominance: float | None, path: Path
) -> None:
    heights = np.apply_along_axis(measure, 2, space.grid(_POINTS_PER_AXIS, dominance))
    valences, arousals = np.meshgrid(*[grid_axis(_POINTS_PER_AXIS)] * 2, indexing="ij")
    figure = Figure(figsize=(11, 4.8), layout="constrained")
    figure.suptitle(title if dominance is None else f"{title}, at dominance {dominance:g}", parse_math=False)

    surface = figure.add_subplot(1, 2, 1, projection="3d")
    surface.plot_surface(
        valences, arousals, heights, cmap="viridis", rstride=1, cstride=1, linewidth=0, antialiased=False
    )
    ticks = np.linspace(-1, 1, 5)
    surface.set(xlabel="valence", ylabel="arousal", xticks=ticks, yticks=ticks)
    surface.view_init(elev=35, azim=-65)

    plane = figure.add_subplot(1, 2, 2)
    figure.colorbar(plane.pcolormesh(valences, arousals, heights, shading="gouraud", cmap="viridis"), ax=plane)
    plane.set(xlabel="valence", ylabel="arousal", xticks=ticks, yticks=ticks, aspect="equal")
    labelled: list[tuple[float, ...]] = []
    for anchor in space.anchors:
        assert anchor.affect is not None
        point = anchor.affect[:2]
        plane.plot(*point, "o", color="white", markeredgecolor="black", markersize=5)
        if len(space.anchors) <= _MOST_LABELS:
            is_crowded = any(abs(point[0] - x) < 0.25 and abs(point[1] - y) < 0.06 for x, y in labelled)
            labelled.append(point)
            offset = (0, -12 if is_crowded else 5)
            label = plane.annotate(anchor.name, point, xytext=offset, textcoords="offset points", ha="center")
            label.set(color="white", fontsize=8, path_effects=[withStroke(linewidth=2, foreground="black")])
    figure.savefig(path, dpi=110)
