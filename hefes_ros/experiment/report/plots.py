"""The report's plots: the paper's figure 7, ratings, and confusion matrices."""

import io
from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from hefes_ros.experiment.protocol import PRESENTERS
from hefes_ros.experiment.report.tables import ALL, Confusion, Rating, Recognition, grouped
from hefes_ros.experiment.report.text import label

# Okabe and Ito's, which most colour-blind readers can tell apart.
_COLOURS = dict(zip(PRESENTERS, ("#0072B2", "#009E73", "#CC79A7", "#E69F00"), strict=True))
_LARGEST_INCHES = 40.0
_MOST_LABELLED_CELLS = 2500


def rendered(figure: Figure, kind: str) -> bytes:
    figure.savefig(content := io.BytesIO(), format=kind, dpi=130)
    return content.getvalue()


def bar_plots(rows: Sequence[Recognition] | Sequence[Rating], caveat: str) -> Iterator[tuple[str, Figure]]:
    """A figure for each question, with a panel for each group and a bar for each presenter."""
    either: Sequence[Recognition | Rating] = rows
    for (phase, question), own in grouped(either, lambda row: (row.phase, row.question)).items():
        keys = dict.fromkeys((row.stimulus, row.intensity) for row in own)
        places = {key: place for place, key in enumerate(sorted(keys, key=lambda key: key[0] == ALL))}
        presenters = [name for name in PRESENTERS if any(row.presenter == name for row in own)]
        groups = grouped(own, lambda row: row.group)
        width = max(6.0, 1.2 + len(places) * max(0.95, 0.4 * len(presenters)))
        figure = _figure(f"{phase}: {question}", caveat, width, 1.2 + 2.4 * len(groups))
        panels = figure.subplots(len(groups), sharey=True, squeeze=False)[:, 0]
        for panel, (group, cells) in zip(panels, groups.items(), strict=True):
            bar = 0.8 / len(presenters)
            for row in cells:
                x = places[row.stimulus, row.intensity] + bar * (presenters.index(row.presenter) + 0.5) - 0.4
                _draw_cell(panel, row, x, bar)
            names = [_plain(label(*key)).replace(" ", "\n") for key in places]
            panel.set(xticks=list(places.values()), xticklabels=names, xlim=(-0.6, len(places) - 0.4), axisbelow=True)
            panel.set_title(_plain(f"{group} (n = {max(row.participants for row in cells)})"), loc="left", fontsize=11)
            panel.spines[["top", "right"]].set_visible(False)
            panel.grid(axis="y", color="0.9")
            is_share = isinstance(own[0], Recognition)
            panel.set_ylabel("correct, %" if is_share else "mean rating")
            if is_share:
                panel.set(ylim=(0, 112), yticks=range(0, 101, 25))
            else:  # a few participants' interval can be many times as long as the scale
                ends = [end for row in own if isinstance(row, Rating) for end in (row.scale_lowest, row.scale_highest)]
                panel.set_ylim(min(ends) - 0.3, max(ends) + 0.3)
                panel.yaxis.set_major_locator(MaxNLocator(integer=True))
        handles = [Patch(color=_COLOURS[name], label=name.replace("_", " ")) for name in presenters]
        panels[-1].set_xlabel("whiskers: 95% interval", fontsize=8, color="0.35", loc="right")
        panels[0].legend(handles=handles, loc="lower right", bbox_to_anchor=(1, 1), ncol=4, frameon=False, borderpad=0)
        yield f"{phase}, {question}", figure


def confusion_plots(rows: Sequence[Confusion], caveat: str) -> Iterator[tuple[str, Figure]]:
    for (phase, question), own in grouped(rows, lambda row: (row.phase, row.question)).items():
        groups, stimuli, responses = (
            list(dict.fromkeys(getattr(row, key) for row in own)) for key in ("group", "stimulus", "response")
        )
        presenters = [name for name in PRESENTERS if any(row.presenter == name for row in own)]
        size = 2.2 + len(presenters) * (0.5 + 0.45 * len(responses)), 1.6 + len(groups) * (0.6 + 0.4 * len(stimuli))
        figure = _figure(f"{phase}: {question}", caveat, max(size[0], 5.5), size[1])
        panels = figure.subplots(len(groups), len(presenters), sharex=True, sharey=True, squeeze=False)
        matrices = grouped(own, lambda row: (row.group, row.presenter))
        for (line, column), panel in np.ndenumerate(panels):
            shares = np.full((len(stimuli), len(responses)), np.nan)
            for cell in matrices.get((groups[line], presenters[column]), ()):
                y, x = stimuli.index(cell.stimulus), responses.index(cell.response)
                shares[y, x] = cell.percent
                if cell.trials and len(own) <= _MOST_LABELLED_CELLS:
                    panel.text(x, y, cell.trials, ha="center", va="center", color="w" if cell.percent > 55 else "k")
            image = panel.imshow(shares, cmap="Blues", vmin=0, vmax=100, aspect="auto")
            panel.set_title(_plain(f"{groups[line]}, {presenters[column]}"), fontsize=10)
            panel.set_xticks(range(len(responses)), list(map(_plain, responses)), rotation=40, ha="right")
            panel.set_yticks(range(len(stimuli)), list(map(_plain, stimuli)))
            panel.set(xlabel="answered", ylabel="shown")
            panel.label_outer()
        figure.colorbar(image, ax=panels, label="% of the row; numbers are trials", shrink=0.9)
        yield f"{phase}, {question}", figure


def _draw_cell(panel: Axes, row: Recognition | Rating, x: float, width: float) -> None:
    colour, value = _COLOURS[row.presenter], row.percent if isinstance(row, Recognition) else row.mean
    if isinstance(row, Recognition):
        panel.bar(x, value, 0.92 * width, color=colour)
        panel.text(x, 103, f"{row.correct}/{row.trials}", ha="center", fontsize=7, color="0.25")
    else:
        panel.plot(x, value, "o", color=colour, zorder=3)
    if row.low is not None and row.high is not None:
        panel.errorbar(x, value, [[value - row.low], [row.high - value]], color="0.2", linewidth=1, capsize=2)


def _figure(title: str, caveat: str, width: float, height: float) -> Figure:
    figure = Figure(figsize=(min(width, _LARGEST_INCHES), min(height, _LARGEST_INCHES)), constrained_layout=True)
    figure.suptitle(_plain(title) + (f"\n{caveat}" if caveat else ""), fontsize=12)
    return figure


def _plain(text: str) -> str:
    """Matplotlib would set what stands between dollar signs as a formula."""
    return text[:80].replace("_", " ").replace("$", r"\$")
