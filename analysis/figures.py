"""The figures, from plain numbers."""

import io
from collections.abc import Mapping
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Intervals = Mapping[str, Mapping[str, Any]]

_BLUE, _ORANGE = "#0072b2", "#d55e00"  # distinct under the common kinds of colour blindness
_RIDGE_HEIGHT = 0.72
_WIDTH = 6.0  # inches
_MOST_PARTICIPANTS_DRAWN = 150


def _axes(height: float, width: float = _WIDTH) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    axes = figure.subplots()
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _name_rows(axes: Axes, names: list[str]) -> None:
    # Names are the researcher's text: dollar signs in them are not mathematics.
    short = [name if len(name) <= 32 else f"{name[:15]}\u2026{name[-15:]}" for name in names]
    axes.set_yticks(-np.arange(len(names)), short, parse_math=False)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def _density(values: Floats, grid: Floats) -> Floats:
    """A Gaussian kernel over a fine histogram."""
    counts, edges = np.histogram(values, 200)
    width = values.std() * len(np.unique(values)) ** -0.2 * 1.2  # resampled draws repeat
    return np.exp(-(((grid[:, None] - (edges[1:] + edges[:-1]) / 2) / width) ** 2) / 2) @ counts


def draw_accuracy(draws: Mapping[str, Floats], intervals: Intervals) -> Figure:
    """The paper's Figure 1: a density for each generator, with its median and 80% interval."""
    figure, axes = _axes(min(1.3 + 0.62 * len(draws), 30), width=7.5)
    for row, (name, values) in enumerate(draws.items()):
        base, colour = -row, _ORANGE if name.endswith("-conditioned") else _BLUE
        lower, median, upper = (intervals[name][key] for key in ("lower", "median", "upper"))
        grid = np.union1d(np.linspace(values.min(), values.max(), 300), [lower, upper])
        density = _density(values, grid)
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
    _name_rows(axes, list(draws))
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.set_xlabel("A typical participant's accuracy (median and 80% interval)")
    return figure


def draw_intervals(intervals: Intervals, label: str, scale: float = 1, line: float = 0) -> Figure:
    """A row for each, with a dashed line at the value that means no effect."""
    figure, axes = _axes(min(0.9 + 0.3 * len(intervals), 30))
    ends = np.array(
        [[each[k] for k in ("lower", "median", "upper")] for each in intervals.values()]
    )
    rows = -np.arange(len(ends))
    axes.axvline(line, color="0.35", linestyle="--", linewidth=1)
    axes.hlines(rows, scale * ends[:, 0], scale * ends[:, 2], color=_BLUE, linewidth=2)
    axes.plot(scale * ends[:, 1], rows, "o", color=_BLUE, markerfacecolor="white")
    _name_rows(axes, list(intervals))
    axes.set(xlabel=label, ylim=(0.4 - len(ends), 0.6))
    return figure


def draw_skill(skills: Floats) -> Figure:
    """[participants, 3]: each one's lower end, estimate and upper end."""
    figure, axes = _axes(2.8)
    count = len(skills)
    ranks = np.unique(np.linspace(0, count - 1, _MOST_PARTICIPANTS_DRAWN).round().astype(int))
    lower, skill, upper = skills[skills[:, 1].argsort()][ranks].T
    axes.axhline(0, color="0.35", linestyle="--", linewidth=1)
    axes.vlines(ranks + 1, lower, upper, color=_BLUE, alpha=0.4, linewidth=1.5)
    axes.plot(ranks + 1, skill, ".", color=_BLUE)
    some = f" ({len(ranks)} of {count:,} drawn)" * (len(ranks) < count)
    axes.set(xlabel=f"Participants, by rank{some}", ylabel="Skill, in log odds")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return figure


def draw_predictive(bins: Floats, histograms: Floats) -> Figure:
    """The observed histogram is first, and the simulated ones follow."""
    figure, axes = _axes(2.8)
    middles, observed = 50 * (bins[1:] + bins[:-1]), histograms[0]
    lower, upper = np.quantile(histograms[1:], [0.1, 0.9], axis=0)
    axes.bar(middles, observed, width=9, color=_BLUE, alpha=0.45, label="Observed")
    axes.vlines(middles, lower, upper, color="black", linewidth=2, label="Simulated, middle 80%")
    axes.set(xlabel="Share of generated snippets caught (%)", ylabel="Participants")
    axes.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return figure


def render(figure: Figure) -> dict[str, bytes]:
    """As SVG and PNG, the same bytes every time."""
    files = {}
    with matplotlib.rc_context({"svg.hashsalt": "barsorbots"}):
        for kind, metadata in (("svg", {"Date": None}), ("png", None)):
            figure.savefig(file := io.BytesIO(), format=kind, dpi=200, metadata=metadata)
            figure.set_layout_engine(None)  # laid out once, which takes as long as drawing
            files[kind] = file.getvalue()
    return files
