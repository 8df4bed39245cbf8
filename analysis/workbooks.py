"""The rows of an Excel workbook's one table, as text."""

import warnings
import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from commons.reading import (
    ROWS_ABOVE_HEADER,
    Layouts,
    UnreadableError,
    column_name,
    missing_columns,
    require_columns,
)

LARGEST_UNPACKED = 200 * 2**20  # bytes
_MOST_COLUMNS = 200


def _header(sheet: Any, layouts: Layouts) -> tuple[int, tuple[object, ...]]:
    sheet.reset_dimensions()  # some programs write wrong ones, which would cut the table short
    top = enumerate(islice(sheet.iter_rows(values_only=True), ROWS_ABOVE_HEADER), start=1)
    return min(top, key=lambda row: len(missing_columns(row[1], layouts)), default=(0, ()))


def _text(cell: Any) -> str:
    if cell.data_type == "e":
        raise UnreadableError(
            f"cell {cell.coordinate} shows {cell.value}. If its text starts with = or -, "
            "format the column as text and enter it again."
        )
    return "" if cell.value is None else unescape(str(cell.value))


def _rows(path: Path, layouts: Layouts, wanted: Collection[str]) -> list[tuple[int, list[str]]]:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            raise UnreadableError(
                f"it unpacks to over {LARGEST_UNPACKED // 2**20} MB. Save it as CSV UTF-8."
            )
    with path.open("rb") as file:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        headers = {sheet: _header(sheet, layouts) for sheet in book.worksheets}
        lacking = {
            sheet: len(missing_columns(cells, layouts)) for sheet, (_, cells) in headers.items()
        }
        if len(tables := [sheet.title for sheet in lacking if not lacking[sheet]]) > 1:
            raise UnreadableError(f"the sheets {' and '.join(tables)} each hold a table. Keep one.")
        first, header = headers[sheet := min(lacking, key=lacking.__getitem__)]
        require_columns(header, layouts)
        width = min(len(header), _MOST_COLUMNS)
        used = [column_name(name) in wanted for name in header[:width]]
        return [
            (number, [_text(cell) if use else "" for cell, use in zip(row, used, strict=True)])
            for number, row in enumerate(sheet.iter_rows(min_row=first, max_col=width), start=first)
        ]


def workbook_rows(
    path: Path, layouts: Layouts, wanted: Collection[str]
) -> Iterator[tuple[int, list[str]]]:
    """The header and then each row, with its row number. Columns that are not wanted are blank."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles
            return iter(_rows(path, layouts, wanted))
    except UnreadableError:
        raise
    except Exception as error:  # zip, XML and openpyxl share no error class
        raise UnreadableError(f"it is not an .xlsx workbook ({error}).") from error
