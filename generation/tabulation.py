"""Tables for the terminal."""

from collections.abc import Iterable, Sequence

from tabulate import tabulate


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Names on the left and figures on the right. Cells are shown as they are given."""
    sides = ["left", *["right"] * (len(heads) - 1)]
    return tabulate(rows, heads, disable_numparse=True, colalign=sides)
