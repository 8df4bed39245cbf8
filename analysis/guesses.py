"""Bring any accepted table to one shape. A value that cannot be read is an error, never a gap.

The shape has a row for each round, and these columns:

    participant, game, number   `game` and `number` only where the table has them
    generator                   empty where the text was real
    outcome                     answered, timeout or open
    correct                     meaningful only where the outcome is `answered`
    paired                      the round showed two snippets to choose between
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from analysis import export
from analysis.errors import AnalysisError
from analysis.tables import from_records, read_table
from commons.reading import UnreadableError

_OUR_COLUMNS = ("participant", "generator", "correct")
_PAPER_COLUMNS = (
    *("test_id", "type", "level", "iteration"),
    *("true_answer", "user_answer", "genlevel", "conditional"),
)
_BOOLEANS = {
    **dict.fromkeys(["true", "1", "yes", "t", "y"], True),
    **dict.fromkeys(["false", "0", "no", "f", "n"], False),
}
_BLANKS = ["", "na", "n/a", "nan", "null"]  # as R, pandas and databases write a missing value
_PEOPLE = ["real", "human"]
_PAPER_SCALES = {"char": "character", "syl": "syllable", "hybrid": "hierarchical"}
_PAPER_ROUNDS_PER_LEVEL = 5


def _refuse(bad: pd.Series, column: pd.Series, expected: str) -> None:
    if bad.any():
        row, others = bad.idxmax(), int(bad.sum()) - 1
        raise AnalysisError(
            f"row {row} has {column[row][:60]!r} for {column.name}, but {expected}."
            + (f" Other rows like it: {others:,}." if others else "")
        )


def _tidy(column: pd.Series) -> pd.Series:
    return column.str.strip().str.lower().str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True)


def _choice(column: pd.Series, meanings: Mapping[str, object]) -> pd.Series:
    tidy = _tidy(column)
    _refuse(~tidy.isin(meanings), column, f"it must be one of: {', '.join(meanings)}")
    return tidy.map(meanings)


def _whole_number(column: pd.Series) -> pd.Series:
    tidy = _tidy(column)
    _refuse(~tidy.str.fullmatch(r"[0-9]{1,9}"), column, "it must be a whole number")
    return tidy.astype(int)


def _identifier(column: pd.Series) -> pd.Series:
    tidy = _tidy(column)
    _refuse(tidy.isin(_BLANKS), column, "every row needs one")
    rounded = tidy.str.fullmatch(r"\d([.,]\d+)?e\+\d+")
    _refuse(rounded, column, "that looks like a long id that a spreadsheet has rounded")
    # Ids that differ only in case may be one person or two, and either guess would bias the fit.
    names = column.str.strip()
    first_spelling = names.groupby(names.str.lower()).transform("first")
    _refuse(names != first_spelling, column, "an earlier row spells that in another letter case")
    return names


def _from_paper(table: pd.DataFrame) -> pd.DataFrame:
    game = _identifier(table["test_id"])
    number = _PAPER_ROUNDS_PER_LEVEL * _whole_number(table["level"])
    number += _whole_number(table["iteration"])
    repeated = pd.concat([game, number], axis="columns").duplicated()
    _refuse(repeated, table["test_id"], "that game already has this round")
    truth = _choice(table["true_answer"], {"1": 1, "2": 2})
    answer = _choice(table["user_answer"], {"0": 0, "1": 1, "2": 2})
    suffix = _choice(table["conditional"], _BOOLEANS).map({True: "-conditioned", False: ""})
    generator = _choice(table["genlevel"], _PAPER_SCALES) + suffix
    return pd.DataFrame(
        {
            "participant": game,
            "game": game,
            "number": number,
            # The file also names a model on rounds that showed real text, though nobody saw it.
            "generator": generator.where(truth == 2, ""),
            "outcome": (answer == 0).map({True: "timeout", False: "answered"}),
            "correct": answer == truth,
            "paired": _choice(table["type"], {"forreal": False, "choose": True}),
        }
    )


def _generators(table: pd.DataFrame) -> pd.Series:
    names = table["generator"].str.strip().str.lower()
    names = names.mask(names.isin(_BLANKS + _PEOPLE), "")
    names = names.map(lambda name: re.sub(r"[\s_]+conditioned$", "-conditioned", name))
    if "truth" in table:
        is_real = _choice(table["truth"], {"real": True, "human": True, "generated": False})
        _refuse(~is_real & (names == ""), table["generator"], "its truth is generated")
        return names.mask(is_real, "")
    return names


def _from_ours(table: pd.DataFrame) -> pd.DataFrame:
    if "export_version" in table:
        newer = _whole_number(table["export_version"]) > export.VERSION
        _refuse(newer, table["export_version"], "that needs a newer release of Bars or Bots")
    if "round_id" in table:
        keys = table[table.columns.intersection(["participant", "game", "round_id"])]
        _refuse(keys.duplicated(), table["round_id"], "that round is already in the table")
    guesses = pd.DataFrame(
        {"participant": _identifier(table["participant"]), "generator": _generators(table)}
    ).assign(outcome="answered", paired=False)
    if "outcome" in table:
        outcomes = {outcome: outcome for outcome in ("answered", "timeout", "open")}
        guesses["outcome"] = _choice(table["outcome"], outcomes)
    answered = guesses["outcome"] == "answered"
    guesses["correct"] = _choice(table["correct"].where(answered, "false"), _BOOLEANS)
    if "game" in table:
        guesses["game"] = table["game"].str.strip()
    if "number" in table:
        guesses["number"] = _whole_number(table["number"])
    return guesses


def read_guesses(path: Path) -> pd.DataFrame:
    """Read an export, the paper's own file, or any table with participant, generator, correct."""
    try:
        table = read_table(path, [_OUR_COLUMNS, _PAPER_COLUMNS])
        return (_from_ours if set(_OUR_COLUMNS) <= set(table) else _from_paper)(table)
    except (AnalysisError, UnreadableError) as error:
        raise AnalysisError(f"Cannot read {path}: {error}") from error


def guesses_from_rows(rows: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """The same, from export rows that were never written to a file."""
    table = from_records(dict(enumerate(rows, start=1)))
    if table.empty:
        raise AnalysisError("There are no guesses yet. Play some games first.")
    return _from_ours(table)
