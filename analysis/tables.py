"""Read a table as people save it. Every cell comes back as text, indexed by its row number."""

from collections.abc import Callable, Mapping
from pathlib import Path

import pandas as pd

from analysis.export import unguard_formula
from commons.reading import (
    Layouts,
    UnreadableError,
    column_name,
    decode,
    delimited_rows,
    json_rows,
    require_columns,
)

LARGEST_FILE = 2**30  # bytes


def _as_text(cell: object) -> str:
    if isinstance(cell, float):  # whole numbers become floats in a column that has blanks
        return "" if cell != cell else str(cell).removesuffix(".0")
    return "" if cell is None else str(cell)


def from_records(records: Mapping[int, Mapping[str, object]]) -> pd.DataFrame:
    rows = [{name: _as_text(cell) for name, cell in row.items()} for row in records.values()]
    return pd.DataFrame(rows, index=list(records), dtype=str).fillna("")


def _read_delimited(path: Path, layouts: Layouts) -> pd.DataFrame:
    numbered = delimited_rows(decode(path.read_bytes()), layouts)
    (_, header), rows = next(numbered), dict(numbered)
    table = pd.DataFrame(list(rows.values()), index=list(rows), columns=header, dtype=str)
    return table.map(unguard_formula) if "export_version" in header else table


def _read_json_lines(path: Path, layouts: Layouts) -> pd.DataFrame:
    return from_records(dict(json_rows(decode(path.read_bytes()))))


def _read_parquet(path: Path, layouts: Layouts) -> pd.DataFrame:
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.read_table(path)
    except pyarrow.ArrowException as error:
        raise UnreadableError(f"it is not a Parquet file ({error}).") from error
    return from_records(dict(enumerate(table.to_pylist(), start=1)))


_READERS: dict[str, Callable[[Path, Layouts], pd.DataFrame]] = {
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
    ".parquet": _read_parquet,
}


def read_table(path: Path, layouts: Layouts) -> pd.DataFrame:
    """Column names are lower-cased and empty rows are dropped."""
    if not path.is_file():
        raise UnreadableError("there is no such file.")
    if path.stat().st_size > LARGEST_FILE:
        raise UnreadableError(f"it is over the limit of {LARGEST_FILE // 2**20:,} MB.")
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise UnreadableError("it is a workbook. Save the sheet as CSV UTF-8.")
    table = _READERS.get(path.suffix.lower(), _read_delimited)(path, layouts)
    table = table.rename(columns=column_name).drop(columns="", errors="ignore")
    table = table[table.apply(lambda column: column.str.strip() != "").any(axis="columns")]
    if table.empty:
        raise UnreadableError("it has no rows.")
    require_columns(table.columns, layouts)
    if len(repeated := table.columns[table.columns.duplicated()]):
        raise UnreadableError(f"it has two columns named {repeated[0]}.")
    return table
