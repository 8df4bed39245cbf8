"""Text and tables as people save them."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import charset_normalizer

_DELIMITERS = ",;\t|"
ROWS_ABOVE_HEADER = 50
_CHARACTERS_AT_ONCE = 2**20

# The sets of columns by which a header row is recognised. Any one set will do.
Layouts = Sequence[Collection[str]]

csv.field_size_limit(2**31 - 1)  # callers limit the file instead


class UnreadableError(Exception):
    """Its message continues "Cannot read FILE:"."""


def decode(content: bytes) -> str:
    best = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if best is None or "\0" in (text := str(best)):
        raise UnreadableError("it is not text. Save it as UTF-8.")
    return text


def _lines(text: str) -> Iterator[str]:
    """In pieces, because StringIO copies its text at four bytes a character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _CHARACTERS_AT_ONCE) + 1 or len(text)
        yield from io.StringIO(text[start:end], newline="")
        start = end


def column_name(cell: object) -> str:
    return re.sub(r"[\s-]+", "_", str(cell).strip().lower())


def missing_columns(cells: Iterable[object], layouts: Layouts) -> list[str]:
    """The columns that the nearest layout lacks."""
    names = set(map(column_name, cells))
    return min(([name for name in layout if name not in names] for layout in layouts), key=len)


def require_columns(cells: Iterable[object], layouts: Layouts) -> None:
    if missing := missing_columns(cells, layouts):
        raise UnreadableError(
            f"it has no column named {' or '.join(missing)}. "
            f"It needs a header with: {', '.join(layouts[0])}."
        )


def _find_header(top: Sequence[str], layouts: Layouts) -> tuple[int, str]:
    """Which of the first lines is the header, and the delimiter that makes it one."""
    candidates = [
        (line.replace('"', "").split(delimiter), index, delimiter)
        for index, line in enumerate(top or [""])
        for delimiter in _DELIMITERS
    ]
    cells, index, delimiter = min(candidates, key=lambda c: len(missing_columns(c[0], layouts)))
    require_columns(cells, layouts)
    return index, delimiter


def delimited_rows(text: str, layouts: Layouts) -> Iterator[tuple[int, list[str]]]:
    """The header and then each row, with its row number, and as many cells as the header has."""
    lines = _lines(text)
    top = list(islice(lines, ROWS_ABOVE_HEADER))
    above, delimiter = _find_header(top, layouts)
    padded = f"{delimiter} " in top[above]
    # Strict, or one stray quotation mark would swallow the rows after it.
    reader = csv.reader(
        chain(top[above:], lines), delimiter=delimiter, skipinitialspace=padded, strict=True
    )
    number, width = above, 0
    try:
        for number, cells in enumerate(reader, start=above + 1):
            width = width or len(cells)
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise UnreadableError(f"row {number} has more cells than the header has.")
                cells = cells[:width] + [""] * (width - len(cells))
            yield number, cells
    except csv.Error as error:
        raise UnreadableError(f"row {number + 1} has a stray quotation mark ({error}).") from error


def json_rows(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each line of JSON Lines, with its row number. A blank line is an empty object."""
    for number, line in enumerate(_lines(text), start=1):
        try:
            yield number, {**json.loads(line.strip() or "{}")}
        except (ValueError, TypeError, RecursionError):
            raise UnreadableError(f"row {number} is not one JSON object.") from None
