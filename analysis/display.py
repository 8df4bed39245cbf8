"""A table of results that can be shown as text, CSV, LaTeX or HTML."""

import csv
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tabulate import tabulate

from analysis.export import guard_formula


def probability(share: float) -> str:
    """Draws cannot show that anything is certain."""
    return f"{share:.2f}" if 0.005 < share < 0.995 else "> 0.99" if share > 0.5 else "< 0.01"


_STYLES: dict[str, Callable[[Any], str]] = {
    "count": "{:,}".format,
    "share": "{:.1%}".format,
    "points": lambda change: f"{100 * change:+.1f}",
    "number": "{:.2f}".format,
    "fine": "{:.3f}".format,
    "probability": probability,
    "text": str,
}


@dataclass(frozen=True)
class Column:
    heading: str
    key: str  # if empty or ending in _, the median, lower and upper under that prefix
    style: str = "text"

    @property
    def keys(self) -> list[str]:
        is_interval = self.key.endswith("_") or not self.key
        return (
            [self.key + end for end in ("median", "lower", "upper")] if is_interval else [self.key]
        )

    def show(self, row: Mapping[str, Any]) -> str:
        if row[self.keys[0]] is None:
            return ""
        first, *ends = (_STYLES[self.style](row[key]) for key in self.keys)
        return f"{first} ({' to '.join(ends)})" if ends else first


@dataclass(frozen=True)
class Table:
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Any]]

    @property
    def cells(self) -> list[list[str]]:
        return [[column.show(row) for column in self.columns] for row in self.rows]

    def _tabulated(self, form: str) -> str:
        sides = ["left" if column.style == "text" else "right" for column in self.columns]
        headings = [column.heading for column in self.columns]
        return tabulate(self.cells, headings, form, colalign=sides, disable_numparse=True)

    def as_text(self) -> str:
        text = f"{self.caption}\n{self._tabulated('simple')}"
        return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)

    def as_latex(self) -> str:
        """Needs the booktabs package."""
        return f"% {' '.join(self.caption.split())}\n{self._tabulated('latex_booktabs')}\n"

    def as_csv(self) -> str:
        """Unformatted numbers, with each end of an interval in a column of its own."""
        keys, file = [key for column in self.columns for key in column.keys], io.StringIO()
        cells = ([row[key] for key in keys] for row in self.rows)
        guarded = ([guard_formula(c) if isinstance(c, str) else c for c in row] for row in cells)
        csv.writer(file).writerows([keys, *guarded])
        return file.getvalue()
