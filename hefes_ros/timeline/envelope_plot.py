"""A fitted envelope over the movement that it was fitted to."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from hefes_ros.timeline.envelope_fit import EnvelopeFit

_MOST_CHANNELS = 10


def plot_fit(fit: EnvelopeFit, title: str, path: Path) -> None:
    request, figure = fit.request, Figure(figsize=(10, 5), layout="constrained")
    axes = figure.add_subplot(xlabel="time in the recording (s)", ylabel="recorded (dots) and fitted (line)")
    for column in np.sort(np.argsort(-np.ptp(fit.fitted, axis=0))[:_MOST_CHANNELS]):
        (line,) = axes.plot(fit.times, fit.fitted[:, column], label=request.names[column])
        axes.plot(fit.times, fit.recorded[:, column], ".", color=line.get_color(), markersize=3, alpha=0.6)
    time, held = request.start or 0.0, request.hold if request.hold >= 0.0 else np.inf
    phases = {"attack": request.attack, "decay": request.decay, "hold": held, "release": request.release}
    for index, (name, seconds) in enumerate(phases.items()):
        if (end := min(time + seconds, fit.times[-1])) > time:
            axes.axvspan(time, end, color="black", alpha=0.04 + 0.05 * (index % 2), linewidth=0)
            label = f"{name} {seconds:g} s" if seconds < np.inf else "held"
            label += f" to {request.sustain:g}" * (name == "decay")
            axes.text(
                (time + end) / 2,
                0.98 - 0.05 * (index % 2),
                label,
                ha="center",
                va="top",
                transform=axes.get_xaxis_transform(),
            )
        time += seconds
    low, high = axes.get_ylim()
    axes.set_ylim(low, high + 0.14 * (high - low))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    axes.set_title(f"{title}: error {fit.error:.3f} RMS", parse_math=False)
    figure.savefig(path, dpi=110)
