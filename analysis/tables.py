"""Read a table as people save it. Every cell comes back as text, indexed by its row number."""

import csv
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path

import charset_normalizer
import pandas as pd

from analysis.errors import AnalysisError
from analysis.export import unguard_formula

LARGEST_FILE = 2**30  # bytes
_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50

# The sets of columns by which a header row is recognised. Any one set will do.
Layouts = Sequence[Collection[str]]


def _column_name(cell: object) -> str:
    return re.sub(r"[\s-]+", "_", str(cell).strip().lower())


def _missing(cells: Iterable[object], layouts: Layouts) -> list[str]:
    """The columns that the nearest layout lacks."""
    names = set(map(_column_name, cells))
    return min(([name for name in layout if name not in names] for layout in layouts), key=len)


def _lacks(missing: Sequence[str], layouts: Layouts) -> AnalysisError:
    return AnalysisError(
        f"it has no column named {' or '.join(missing)}. "
        f"It needs a header with: {', '.join(layouts[0])}."
    )


def _as_text(cell: object) -> str:
    if isinstance(cell, float):  # whole numbers become floats in a column that has blanks
        return "" if cell != cell else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def from_records(records: Mapping[int, Mapping[str, object]]) -> pd.DataFrame:
    rows = [{name: _as_text(cell) for name, cell in row.items()} for row in records.values()]
    return pd.DataFrame(rows, index=list(records), dtype=str).fillna("")


def _decode(path: Path) -> str:
    best = charset_normalizer.from_path(
        path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    if best is None or "\0" in (text := str(best)):
        raise AnalysisError("it is not text. Save it as CSV UTF-8.")
    return text


def _find_header(top: Sequence[str], layouts: Layouts) -> tuple[int, str]:
    """Which of the first lines is the header, and the delimiter that makes it one."""
    candidates = [
        (_missing(line.replace('"', "").split(delimiter), layouts), index, delimiter)
        for index, line in enumerate(top or [""])
        for delimiter in _DELIMITERS
    ]
    missing, index, delimiter = min(candidates, key=lambda candidate: len(candidate[0]))
    if missing:
        raise _lacks(missing, layouts)
    return index, delimiter


def _read_delimited(path: Path, layouts: Layouts) -> pd.DataFrame:
    file = io.StringIO(_decode(path), newline="")
    top = list(islice(file, _ROWS_ABOVE_HEADER))
    above, delimiter = _find_header(top, layouts)
    file.seek(sum(map(len, top[:above])))
    padded = f"{delimiter} " in top[above]
    # Strict, or one stray quotation mark would swallow the rows after it.
    reader = csv.reader(file, delimiter=delimiter, skipinitialspace=padded, strict=True)
    number, rows = above, {}
    try:
        header, number = next(reader), above + 1
        for number, cells in enumerate(reader, start=above + 2):
            if "".join(cells[len(header) :]).strip():
                raise AnalysisError(f"row {number} has more cells than the header has.")
            rows[number] = cells[: len(header)] + [""] * (len(header) - len(cells))
    except csv.Error as error:
        raise AnalysisError(f"row {number + 1} has a stray quotation mark ({error}).") from error
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=header, dtype=str)
    return table.map(unguard_formula) if "export_version" in header else table


def _read_json_lines(path: Path, layouts: Layouts) -> pd.DataFrame:
    records = {}
    for number, line in enumerate(io.StringIO(_decode(path), newline=None), start=1):
        try:
            records[number] = {**json.loads(line.strip() or "{}")}
        except (ValueError, TypeError):
            raise AnalysisError(f"row {number} is not one JSON object.") from None
    return from_records(records)


def _read_parquet(path: Path, layouts: Layouts) -> pd.DataFrame:
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.read_table(path)
    except pyarrow.ArrowException as error:
        raise AnalysisError(f"it is not a Parquet file ({error}).") from error
    return from_records(dict(enumerate(table.to_pylist(), start=1)))


_READERS: dict[str, Callable[[Path, Layouts], pd.DataFrame]] = {
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
    ".parquet": _read_parquet,
}


def read_table(path: Path, layouts: Layouts) -> pd.DataFrame:
    """Column names are lower-cased and empty rows are dropped. Errors continue "Cannot read X:"."""
    if not path.is_file():
        raise AnalysisError("there is no such file.")
    if path.stat().st_size > LARGEST_FILE:
        raise AnalysisError(f"it is over the limit of {LARGEST_FILE // 2**20:,} MB.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise AnalysisError("it is a workbook. Save the sheet as CSV UTF-8.")
    table = _READERS.get(path.suffix.lower(), _read_delimited)(path, layouts)
    table = table.rename(columns=_column_name).drop(columns="", errors="ignore")
    table = table[table.apply(lambda column: column.str.strip() != "").any(axis="columns")]
    if table.empty:
        raise AnalysisError("it has no rows.")
    if missing := _missing(table.columns, layouts):
        raise _lacks(missing, layouts)
    if len(repeated := table.columns[table.columns.duplicated()]):
        raise AnalysisError(f"it has two columns named {repeated[0]}.")
    return table
