"""Read a file to make a study from: snippets, an export, or the original game's guesses."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from analysis import cells, export
from analysis.errors import AnalysisError
from analysis.guesses import OPTIONAL_COLUMNS, PAPER_COLUMNS, shaped
from analysis.sample import ORIGINAL_GAME
from analysis.tables import read_table
from commons.limits import LONGEST_TEXT
from commons.reading import UnreadableError

MOST_SNIPPETS, LONGEST_NAME, LONGEST_CREDIT, LONGEST_ID = 200_000, 100, 300, 200
_SNIPPETS = ("text", "source")
_EXPORT = (
    "participant",
    "game",
    "round_id",
    "number",
    "truth",
    "generator",
    "correct",
    "outcome",
    "text",
)
_PAPER = (*PAPER_COLUMNS, "real", "fake")
_PAPER_SAFE_ROUNDS = 10
_ROWS_NAMED = 20

Row = dict[str, Any]


@dataclass(frozen=True)
class StudyFile:
    """It has snippets, or else rounds, which bring their own. A real text's generator is empty."""

    snippets: list[Row] = field(default_factory=list)  # row, generator, text, credit
    rounds: list[Row] = field(default_factory=list)  # row, and the export's columns

    def texts(self) -> dict[str, list[str]]:
        """The distinct ones of each source."""
        found: dict[str, dict[str, None]] = {"": {}}
        for row in self.snippets or self.rounds:
            for source, text in ((row["generator"], row["text"]), ("", row.get("real_text"))):
                if text:
                    found.setdefault(source, {})[text] = None
        return {source: list(texts) for source, texts in found.items()}


def _lines_tidied(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, re.split("[\n\r\v\u2028\u2029]", text))))


def _report(table: pd.DataFrame, faults: dict[str, pd.Series]) -> None:
    """Name every row at fault at once, so that one pass can mend the file."""
    found = sorted((row, what) for what, bad in faults.items() for row in table.index[bad])
    if found:
        lines = [f"row {row} {what}." for row, what in found[:_ROWS_NAMED]]
        rest = Counter(what for _, what in found[_ROWS_NAMED:])
        raise AnalysisError(
            "\n".join(lines + [f"Each of {n:,} more rows {what}." for what, n in rest.items()])
        )


def _text_faults(texts: pd.Series, needed: pd.Series | bool, name: str) -> dict[str, pd.Series]:
    return {
        f"has no {name}": ~texts.map(lambda text: any(c.isprintable() and c != " " for c in text))
        & needed,
        f"has a {name} of over {LONGEST_TEXT:,} characters": texts.str.len() > LONGEST_TEXT,
    }


def _name_faults(names: pd.Series) -> dict[str, pd.Series]:
    return {
        f"has a source of over {LONGEST_NAME} characters": names.str.len() > LONGEST_NAME,
        "has a line break or control character in its source": ~names.map(str.isprintable),
    }


def _snippets(table: pd.DataFrame) -> pd.DataFrame:
    sources = table["source"].str.split().str.join(" ").astype(str)
    found = pd.DataFrame(
        {"generator": cells.generator_names(sources), "text": table["text"].map(_lines_tidied)}
    )
    found["credit"] = table["credit"].str.strip() if "credit" in table else ""
    faults = _text_faults(found["text"], True, "text") | _name_faults(found["generator"])
    faults["has no source: give real, or a generator's name"] = cells.plain(sources).isin(
        cells.BLANKS
    )
    faults[f"has a credit of over {LONGEST_CREDIT} characters"] = (
        found["credit"].str.len() > LONGEST_CREDIT
    )
    _report(table, faults)
    return found


def _as_export(table: pd.DataFrame, guesses: pd.DataFrame) -> pd.DataFrame:
    """The original game's file in an export's columns, as far as the guesses do not have them."""
    return pd.DataFrame(
        {
            "round_id": guesses["game"] + "-" + guesses["number"].astype(str),
            "truth": (guesses["generator"] == "").map({True: "real", False: "generated"}),
            "text": table["text"],
            "real_text": table["real_snippet"],
            "real_first": table["true_answer"].str.strip().str.startswith("1").astype(str),
            "sudden_death": (guesses["number"] > _PAPER_SAFE_ROUNDS).astype(str),
            "temperature": table["tau"].where(guesses["generator"] != "", "")
            if "tau" in table
            else "",
            "study": ORIGINAL_GAME,
        }
    )


def _times(column: pd.Series) -> pd.Series:
    times = pd.to_datetime(column.str.strip(), format="ISO8601", utc=True, errors="coerce")
    cells.refuse(
        times.isna() & (column.str.strip() != ""),
        column,
        "it must be as exported, such as 2030-01-31T12:00:00",
    )
    return times


def _rounds(table: pd.DataFrame) -> pd.DataFrame:
    found = shaped(table, ()).drop(columns=["snippet", "real_snippet"], errors="ignore")
    table = (table if set(_EXPORT) <= set(table) else _as_export(table, found)).reindex(
        columns=list(export.COLUMNS), fill_value=""
    )
    if "phase" not in found:
        found["phase"] = cells.flag(table["sudden_death"]).map(
            {True: "sudden_death", False: "main"}
        )
    if "origin" not in found:
        found["origin"] = table["study"].str.strip()
    if (found["origin"] == "simulated").any():
        raise AnalysisError(
            "its guesses are simulated, and those never enter a study. Fit the file with --input."
        )
    whole = r"[0-9]{1,15}([.,]0+)?"
    found = found.assign(
        origin=found["origin"].replace("", "imported"),
        round_id=table["round_id"].str.strip(),
        truth=cells.plain(table["truth"]).replace("human", "real"),
        real_first=cells.flag(table["real_first"]).where(found["paired"]),
        correct=found["correct"].where(found["outcome"] == "answered"),
        temperature=cells.optional_number(
            table["temperature"], r"\d+([.,]\d+)?", "it must be a number"
        ),
        dealt_at=_times(table["dealt_at"]),
        **{name: table[name].map(_lines_tidied) for name in ("text", "real_text")},
        **{
            n: cells.optional_number(table[n], whole, "it must be a whole number")
            for n in ("snippet", "real_snippet")
        },
    ).reindex(columns=[*export.COLUMNS, "withdrawn"])
    faults = _text_faults(found["text"], found["phase"] != "attention", "text") | _name_faults(
        found["generator"]
    )
    faults |= _text_faults(found["real_text"], found["paired"], "real_text")
    ids = found[["participant", "game", "round_id", "origin"]]
    faults[f"has an id of over {LONGEST_ID} characters"] = (
        ids.map(len).max(axis="columns") > LONGEST_ID
    )
    faults["repeats a round's number in its game"] = found.duplicated(
        ["origin", "participant", "game", "number"]
    )
    faults["is marked as withdrawn, so delete it"] = found["withdrawn"].eq(True)
    faults["has a response time of over 24 days"] = found["response_ms"] >= 2**31
    _report(table, faults)
    return found


def read_study_file(path: Path, name: str | None = None) -> StudyFile:
    """`name` is what the user knows the file by."""
    wanted = [*_SNIPPETS, "credit", "tau", *export.COLUMNS, *_PAPER, *OPTIONAL_COLUMNS]
    try:
        table = read_table(path, [_SNIPPETS, _EXPORT, _PAPER], list(dict.fromkeys(wanted)))
        nulls = pd.concat(
            [table[column].str.contains("\0", regex=False) for column in table], axis="columns"
        )
        _report(table, {"has a null character": nulls.any(axis="columns")})
        has_rounds = any(set(layout) <= set(table) for layout in (_EXPORT, _PAPER))
        if not has_rounds and len(table) > MOST_SNIPPETS:
            raise AnalysisError(f"it has over {MOST_SNIPPETS:,} snippets.")
        found = (_rounds if has_rounds else _snippets)(table).rename_axis("row").reset_index()
    except (AnalysisError, UnreadableError) as error:
        separator = "\n" if "\n" in str(error) else " "
        raise AnalysisError(f"Cannot read {name or path}:{separator}{error}") from error
    rows = found.astype(object).where(found.notna(), None).to_dict("records")
    return StudyFile(rounds=rows) if has_rounds else StudyFile(snippets=rows)
