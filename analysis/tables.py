"""Read a table as people save it. Every cell comes back as text, indexed by its row number."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow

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
_ROWS_AT_ONCE = 10_000  # as Python objects, which take ten times the memory of a column


def _as_text(cell: object) -> str:
    if isinstance(cell, float):  # whole numbers become floats in a column that has blanks
        return "" if cell != cell else str(cell).removesuffix(".0")
    if isinstance(cell, list):  # of lines
        return "\n".join(map(_as_text, cell))
    return "" if cell is None else str(cell)


def _pieces(rows: Iterable[tuple[int, Any]]) -> Iterator[dict[int, Any]]:
    rows = iter(rows)
    while piece := dict(islice(rows, _ROWS_AT_ONCE)):
        yield piece


def _joined(pieces: Iterable[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(list(pieces) or [pd.DataFrame()]).fillna("")


def _places(header: Sequence[object], wanted: Collection[str]) -> dict[str, int]:
    names = list(map(column_name, header))
    if repeated := [name for name in wanted if names.count(name) > 1]:
        raise UnreadableError(f"it has two columns named {repeated[0]}.")
    return {name: place for place, name in enumerate(names) if name in wanted}


def from_records(
    records: Iterable[tuple[int, Mapping[str, object]]], wanted: Collection[str]
) -> pd.DataFrame:
    def frame(piece: dict[int, Mapping[str, object]]) -> pd.DataFrame:
        keys = list(dict.fromkeys(key for record in piece.values() for key in record))
        columns = {
            name: [_as_text(record.get(keys[place])) for record in piece.values()]
            for name, place in _places(keys, wanted).items()
        }
        return pd.DataFrame(columns, index=list(piece), dtype=str)

    filled = (row for row in records if any(_as_text(cell).strip() for cell in row[1].values()))
    return _joined(map(frame, _pieces(filled)))


def _from_cells(numbered: Iterator[tuple[int, list[str]]], wanted: Collection[str]) -> pd.DataFrame:
    _, header = next(numbered)
    places = _places(header, wanted)

    def frame(piece: dict[int, list[str]]) -> pd.DataFrame:
        cells = np.array(list(piece.values()), dtype=object)
        named = {
            name: pyarrow.array(cells[:, place], "large_string") for name, place in places.items()
        }
        return pyarrow.table(named).to_pandas().set_axis(np.fromiter(piece, int))

    filled = (row for row in numbered if row[1][0].strip() or "".join(row[1]).strip())
    table = _joined(map(frame, _pieces(filled)))
    for name in table if "export_version" in header else ():
        if (guarded := table[name].str.startswith("'")).any():
            table.loc[guarded, name] = table.loc[guarded, name].map(unguard_formula)
    return table


def _read_delimited(path: Path, layouts: Layouts, wanted: Collection[str]) -> pd.DataFrame:
    return _from_cells(delimited_rows(decode(path.read_bytes()), layouts), wanted)


def _read_workbook(path: Path, layouts: Layouts, wanted: Collection[str]) -> pd.DataFrame:
    from analysis.workbooks import workbook_rows  # slow to import

    return _from_cells(workbook_rows(path, layouts, wanted), wanted)


def _read_json_lines(path: Path, layouts: Layouts, wanted: Collection[str]) -> pd.DataFrame:
    return from_records(json_rows(decode(path.read_bytes())), wanted)


def _read_parquet(path: Path, layouts: Layouts, wanted: Collection[str]) -> pd.DataFrame:
    from pyarrow import parquet  # slow to import

    try:
        with parquet.ParquetFile(path) as file:
            header = file.schema_arrow.names
            columns = {
                name: file.read([header[place]])[0].cast("large_string").to_pandas()
                for name, place in _places(header, wanted).items()
            }
    except pyarrow.ArrowException as error:
        raise UnreadableError(f"it is not a Parquet file of plain values ({error}).") from error
    table = pd.DataFrame(columns, dtype=str).fillna("")
    table.index += 1
    return table[(table != "").any(axis="columns")]


_READERS = {
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
    ".parquet": _read_parquet,
    ".xlsx": _read_workbook,
}


def read_table(path: Path, layouts: Layouts, wanted: Collection[str]) -> pd.DataFrame:
    """Those of the wanted columns that it has, with lower-case names and without empty rows."""
    if not path.is_file():
        raise UnreadableError("there is no such file.")
    if path.stat().st_size > LARGEST_FILE:
        raise UnreadableError(f"it is over the limit of {LARGEST_FILE // 2**20:,} MB.")
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise UnreadableError("that kind of workbook is not read. Save it as .xlsx or CSV UTF-8.")
    try:
        table = _READERS.get(path.suffix.lower(), _read_delimited)(path, layouts, wanted)
    except UnicodeEncodeError:  # JSON can spell half of a character
        raise UnreadableError("it has a broken character escape, such as \\ud83d alone.") from None
    if table.index.empty and table.columns.size == 0:
        raise UnreadableError("it has no rows.")
    require_columns(table.columns, layouts)
    if table.empty:
        raise UnreadableError("it has no rows.")
    return table
