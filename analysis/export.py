"""The export format, and a streaming writer for each kind of file."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count, islice
from pathlib import Path
from typing import Any

from analysis.errors import AnalysisError
from commons.writing import replacing

VERSION = 1
COLUMNS = {  # with their Arrow types
    "participant": "string",
    "game": "string",
    "round_id": "string",
    "number": "int64",
    "truth": "string",
    "generator": "string",
    "guess": "string",
    "correct": "bool",
    "outcome": "string",
    "response_ms": "int64",
    "text": "string",
    "sudden_death": "bool",
    "snippet": "int64",
    "temperature": "float64",
    "dealt_at": "string",
    "study": "string",
    "export_version": "int64",
}

Row = Mapping[str, Any]

# What a spreadsheet would run as a formula. Apostrophes already in front are matched too, so that
# removing one always gives the original back.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")
_ROWS_PER_GROUP = 20_000


def guard_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _write_csv(rows: Iterator[Row], path: Path) -> None:
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for row in rows:
            cells = row.values()
            writer.writerow(guard_formula(c) if isinstance(c, str) else c for c in cells)


def _write_json_lines(rows: Iterator[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)


def _write_parquet(rows: Iterator[Row], path: Path) -> None:
    import pyarrow.parquet  # slow to import

    schema = pyarrow.schema(COLUMNS.items())
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, _ROWS_PER_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


_WRITERS: dict[str, Callable[[Iterator[Row], Path], None]] = {
    ".csv": _write_csv,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}


def write_export(rows: Iterable[Row], path: Path) -> int:
    """Write the rows and count them. A failure leaves any earlier file at `path` as it was."""
    write = _WRITERS.get(path.suffix.lower())
    if write is None:
        raise AnalysisError(f"The file's name must end in one of: {', '.join(_WRITERS)}.")
    counter = count()
    stamped = (
        {name: row[name] if name != "export_version" else VERSION for name in COLUMNS}
        for row, _ in zip(rows, counter, strict=False)
    )
    with replacing(path) as partial:
        write(stamped, partial)
    return next(counter)
