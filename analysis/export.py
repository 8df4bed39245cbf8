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

VERSION = 2
COLUMNS = {  # each one's Arrow type, and its line in the codebook
    "participant": ("string", "A random id for one person or browser, the same in all their games"),
    "game": ("string", "The game's id"),
    "round_id": ("string", "The round's id"),
    "number": ("int64", "The round's place in its game, from 1, counting practice and checks"),
    "truth": ("string", "real or generated: what `text` is, or what a check asked for"),
    "generator": ("string", "What wrote `text`; empty for real text"),
    "guess": ("string", "real or generated: what the player called `text`; empty unless answered"),
    "correct": ("bool", "Empty unless answered: a timeout is neither right nor wrong"),
    "outcome": (
        "string",
        "answered; timeout, also when the player left; void, if the site was down; or open, "
        "if the clock is running",
    ),
    "response_ms": (
        "int64",
        "From the deal to the guess by the server's clock, network time included",
    ),
    "text": ("string", "The lines as shown; in a pair the generated ones; empty for a check"),
    "sudden_death": ("bool", "Whether a miss would have ended the game"),
    "snippet": ("int64", "The id of `text` within the study"),
    "temperature": ("float64", "The temperature that `text` was sampled at, if known"),
    "dealt_at": ("string", "When the round began, in UTC, if known"),
    "study": ("string", "The study that this was exported from"),
    "export_version": ("int64", "The version of this format"),
    "phase": ("string", "practice, main, attention (a check) or sudden_death"),
    "paired": ("bool", "Whether the round showed two texts. Do not pool these with single ones."),
    "real_text": ("string", "In a pair, the real lines"),
    "real_snippet": ("int64", "In a pair, the id of `real_text`"),
    "real_first": ("bool", "In a pair, whether the real text came first"),
    "confidence": ("int64", "If asked: 1 guessing, 2 fairly sure, 3 certain"),
    "expertise": (
        "int64",
        "If asked: the answer to the study's question, from 1 (not at all) to 5 (extremely)",
    ),
    "origin": (
        "string",
        "The study that the round was played in, which differs for imported rounds",
    ),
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


def write_csv(rows: Iterable[Row], path: Path, header: Iterable[str] = COLUMNS) -> None:
    # Excel takes a file for UTF-8 only if it starts with a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for row in rows:
            cells = row.values()
            writer.writerow(guard_formula(c) if isinstance(c, str) else c for c in cells)


def _write_json_lines(rows: Iterator[Row], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)


def _write_parquet(rows: Iterator[Row], path: Path) -> None:
    import pyarrow.parquet  # slow to import

    schema = pyarrow.schema((name, kind) for name, (kind, _) in COLUMNS.items())
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, _ROWS_PER_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


WRITERS: dict[str, Callable[[Iterator[Row], Path], None]] = {
    ".csv": write_csv,
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
}


def write_export(rows: Iterable[Row], path: Path) -> int:
    """Write the rows and count them. A failure leaves any earlier file at `path` as it was."""
    write = WRITERS.get(path.suffix.lower())
    if write is None:
        raise AnalysisError(f"The file's name must end in one of: {', '.join(WRITERS)}.")
    counter = count()
    stamped = (
        {name: row.get(name) if name != "export_version" else VERSION for name in COLUMNS}
        for row, _ in zip(rows, counter, strict=False)
    )
    with replacing(path) as partial:
        write(stamped, partial)
    return next(counter)
