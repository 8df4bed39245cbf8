"""Plots of Tables 5 and 6, narrow enough for a column or a phone."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from generation.comparison import Comparison
from generation.conditions import LENGTH_BUCKETS
from generation.control import Control

# Okabe and Ito's colours, which stay apart for colour-blind readers; the markers differ too.
_STYLES = {
    "character": ("#0072B2", "o"),
    "syllable": ("#E69F00", "s"),
    "hierarchical": ("#009E73", "^"),
    "rhyme": ("#D55E00", "D"),
}
_FREQUENCIES = ("1-9", "10-99", "100-999", "1,000+")


def _style(generator: str) -> tuple[str, str]:
    return _STYLES[generator.split("-")[0]]


def _bits(axes: Axes, result: Comparison) -> None:
    names = list(result.generators)
    bits = [scores.bits_per_character for scores in result.generators.values()]
    bars = axes.barh(names, bits, color=[_style(name)[0] for name in names], height=0.6)
    axes.bar_label(bars, fmt="%.3f", padding=3)
    axes.set(xlabel="Held-out bits per character", xlim=(0, 1.2 * max(bits)))
    axes.invert_yaxis()


def _line(axes: Axes, name: str, points: Mapping[int, float]) -> None:
    colour, marker = _style(name)
    axes.plot(*zip(*sorted(points.items()), strict=True), color=colour, marker=marker, label=name)


def _rhyme(axes: Axes, result: Comparison, controls: Mapping[str, Control]) -> None:
    bands: dict[int, list[str]] = defaultdict(list)
    for key, lines in result.lines_by_key.items():
        bands[min(len(str(lines)), len(_FREQUENCIES)) - 1].append(key)
    for name, control in controls.items():
        by_key = control.accuracy_by_key
        _line(axes, name, {band: fmean(map(by_key.__getitem__, bands[band])) for band in bands})
    axes.set_xticks(list(bands), [f"{_FREQUENCIES[b]}\n{len(bands[b]):,} keys" for b in bands])
    axes.set(xlabel="Training lines with the key", ylabel="Rhyme accuracy", ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _length(axes: Axes, result: Comparison, controls: Mapping[str, Control]) -> None:
    real = result.real_length_by_bucket
    axes.axhline(0, color="grey", linewidth=0.8)
    for name, control in controls.items():
        _line(axes, name, {b: control.length_by_bucket[b] - real[b] for b in real})
    axes.set_xticks(list(real), [LENGTH_BUCKETS[bucket] for bucket in real])
    axes.set(xlabel="Syllables asked for", ylabel="Length difference")


def save_figure(figure: Figure, stem: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    for suffix in (".png", ".svg"):
        figure.savefig(stem.with_suffix(suffix), dpi=160)


def save_plots(result: Comparison, folder: Path) -> None:
    figure = Figure(figsize=(5, 0.8 + 0.35 * len(result.generators)), layout="constrained")
    _bits(figure.subplots(), result)
    save_figure(figure, folder / "table5")
    controls = {name: s.control for name, s in result.generators.items() if s.control}
    if not controls:
        return
    figure = Figure(figsize=(5, 6), layout="constrained")
    above, below = figure.subplots(2, height_ratios=(3, 2))
    _rhyme(above, result, controls)
    _length(below, result, controls)
    figure.legend(*above.get_legend_handles_labels(), loc="outside upper center", ncols=2)
    save_figure(figure, folder / "table6")
