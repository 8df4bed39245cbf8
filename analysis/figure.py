"""The paper's Figure 1: the posterior of guessing accuracy for each generator."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from scipy.stats import gaussian_kde

_BLUE, _ORANGE = "#0072b2", "#d55e00"  # distinct under the common kinds of colour blindness
_RIDGE_HEIGHT = 0.72


def draw_accuracy(
    draws: Mapping[str, NDArray[np.float64]], intervals: Mapping[str, Mapping[str, float]]
) -> Figure:
    """One density for each generator, with its median and 80% interval marked."""
    figure = Figure(figsize=(7.5, 1.3 + 0.62 * len(draws)), layout="constrained")
    axes = figure.subplots()
    for row, (name, values) in enumerate(draws.items()):
        base, colour = -row, _ORANGE if name.endswith("-conditioned") else _BLUE
        lower, median, upper = (intervals[name][key] for key in ("lower", "median", "upper"))
        grid = np.union1d(np.linspace(values.min(), values.max(), 300), [lower, upper])
        density = gaussian_kde(values)(grid)
        ridge = base + _RIDGE_HEIGHT * density / density.max()
        inside = (lower <= grid) & (grid <= upper)
        axes.fill_between(grid, base, ridge, color=colour, alpha=0.18, linewidth=0)
        axes.fill_between(grid[inside], base, ridge[inside], color=colour, alpha=0.45, linewidth=0)
        axes.plot(grid, ridge, color=colour, linewidth=1)
        axes.plot([lower, upper], [base, base], color="black", linewidth=2, solid_capstyle="butt")
        axes.plot(median, base, "o", color="black", markerfacecolor="white", markersize=6)
        label = f"{median:.1%} ({100 * lower:.1f}\u2013{100 * upper:.1f})"
        axes.text(1.01, base, label, transform=axes.get_yaxis_transform(), va="center")
    axes.axvline(0.5, color="0.35", linestyle="--", linewidth=1, zorder=0)
    axes.text(0.5, 1.01, "chance", transform=axes.get_xaxis_transform(), ha="center", color="0.35")
    # Names are the researcher's text: dollar signs in them are not mathematics.
    axes.set_yticks([-row for row in range(len(draws))], list(draws), parse_math=False)
    axes.tick_params(axis="y", length=0)
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.set_xlabel("Guessing accuracy of a typical participant (median and 80% interval)")
    axes.spines[["top", "right", "left"]].set_visible(False)
    return figure
