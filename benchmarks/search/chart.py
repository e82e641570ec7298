"""The chart in docs/performance.md."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure


def draw(speed_ups: dict[str, tuple[float, float]], file: Path) -> None:
    """`speed_ups` holds the exact and the smoothed call's, by map."""
    names = sorted(speed_ups, key=speed_ups.__getitem__)
    figure = Figure(figsize=(8, 1.2 + 0.32 * len(names)), layout="constrained")
    axes, rows = figure.subplots(), np.arange(len(names))
    for index, (label, color) in enumerate([("exact", "#1f6f8b"), ("smoothed", "#f2a541")]):
        values = np.array([speed_ups[name][index] for name in names])
        bars = axes.barh(rows + 0.2 - 0.4 * index, values - 1, 0.4, 1, label=label, color=color)
        axes.bar_label(bars, [f"{value:.1f}x" for value in values], padding=2, fontsize=7)
    axes.set(xscale="log", xlabel="find_path: times the speed of the fastest peer on each map")
    axes.set_yticks(rows, names)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    figure.savefig(file, dpi=110)
