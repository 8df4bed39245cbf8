"""Bring any accepted table to one shape. A value that cannot be read is an error, never a gap.

The shape has a row for each round, and these columns:

    participant, game, number   `game` and `number` only where the table has them
    generator                   empty where the text was real
    outcome                     answered, timeout or open
    correct                     meaningful only where the outcome is `answered`
    paired                      it showed two snippets to choose between, one from `generator`
    snippet, response_ms, withdrawn   only where the table has them
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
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
_OPTIONAL_COLUMNS = (
    *("truth", "outcome", "game", "number", "round_id", "export_version"),
    *("snippet", "text", "response_ms", "withdrawn", "real", "fake", "time"),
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


def _each_once(column: pd.Series, change: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """A million rows hold few distinct values."""
    codes, values = pd.factorize(column)
    return change(pd.Series(values)).take(codes).set_axis(column.index)


def _plain(column: pd.Series) -> pd.Series:
    return column.str.strip().str.lower()


def _tidy(column: pd.Series) -> pd.Series:
    """For codes and counts, where 1.000 can only be 1."""
    return _plain(column).str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True)


def _choice(column: pd.Series, meanings: Mapping[str, object]) -> pd.Series:
    chosen = _each_once(column, lambda values: _tidy(values).map(meanings))
    _refuse(chosen.isna(), column, f"it must be one of: {', '.join(filter(None, meanings))}")
    return chosen


def _number(column: pd.Series, pattern: str) -> pd.Series:
    def parse(values: pd.Series) -> pd.Series:
        plain = _plain(values)
        return plain.where(plain.str.fullmatch(pattern)).str.replace(",", ".").astype(float)

    return _each_once(column, parse)


def _whole_number(column: pd.Series) -> pd.Series:
    numbers = _number(column, r"[0-9]{1,9}([.,]0+)?")
    _refuse(numbers.isna(), column, "it must be a whole number")
    return numbers.astype(int)


def _milliseconds(column: pd.Series) -> pd.Series:
    """1,234 and 1.234 may each be a thousand or one, so neither is guessed at."""
    numbers = _number(column, r"[0-9]+([.,]([0-9]{1,2}|[0-9]{4,}))?|[0-9]{4,}[.,][0-9]{3}")
    blank = _each_once(column, lambda values: _tidy(values).isin([*_BLANKS, "inf"]))
    _refuse(numbers.isna() & ~blank, column, "it must be milliseconds, with no thousands mark")
    return numbers


def _snippet_numbers(names: pd.Series, generators: pd.Series) -> np.ndarray:
    """Two generators may use the same names. A round without a name showed a fresh snippet."""
    names = names.str.strip()
    numbers = names.groupby([generators, names]).ngroup()
    unnamed = _each_once(names, lambda values: values.str.lower().isin(_BLANKS))
    return np.where(unnamed, -1 - np.arange(len(names)), numbers)


def _identifier(column: pd.Series) -> pd.Series:
    def refuse(test: Callable[[pd.Series], pd.Series], expected: str) -> None:
        _refuse(_each_once(column, lambda values: test(values.str.strip())), column, expected)

    refuse(lambda names: names.str.lower().isin(_BLANKS), "every row needs one")
    refuse(
        lambda names: names.str.lower().str.fullmatch(r"\d([.,]\d+)?e\+\d+"),
        "that looks like a long id that a spreadsheet has rounded",
    )
    # Ids that differ only in case may be one person or two, and either guess would bias the fit.
    refuse(
        lambda names: names != names.groupby(names.str.lower()).transform("first"),
        "an earlier row spells that in another letter case",
    )
    return column.str.strip()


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
    paired = _choice(table["type"], {"forreal": False, "choose": True})
    is_generated = paired | (truth == 2)
    guesses = pd.DataFrame(
        {
            "participant": game,
            "game": game,
            "number": number,
            # The file also names a model on rounds that showed real text, though nobody saw it.
            "generator": generator.where(is_generated, ""),
            "outcome": (answer == 0).map({True: "timeout", False: "answered"}),
            "correct": answer == truth,
            "paired": paired,
        }
    )
    if "time" in table:
        guesses["response_ms"] = _milliseconds(table["time"])
    if "real" in table and "fake" in table:
        table["text"] = table["fake"].where(is_generated, table["real"])
    return guesses


def _generator_names(cells: pd.Series) -> pd.Series:
    names = _plain(cells)
    names = names.mask(names.isin(_BLANKS + _PEOPLE), "")
    return names.str.replace(r"[\s_]+conditioned$", "-conditioned", regex=True)


def _generators(table: pd.DataFrame) -> pd.Series:
    names = _each_once(table["generator"], _generator_names)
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
    if "response_ms" in table:
        guesses["response_ms"] = _milliseconds(table["response_ms"].where(answered, ""))
    if "withdrawn" in table:
        guesses["withdrawn"] = _choice(
            table["withdrawn"], _BOOLEANS | dict.fromkeys(_BLANKS, False)
        )
    return guesses


def _typed(column: pd.Series) -> pd.Series:
    """A column that only a formula uses: numbers, truth values, or else text."""
    tidy = _plain(column).where(lambda values: ~values.isin(_BLANKS))
    numbers = pd.to_numeric(tidy.str.replace(",", "."), errors="coerce")
    if numbers.count() > tidy.count() / 2:
        ambiguous = tidy.str.fullmatch(r"[1-9]\d{0,2},\d{3}")
        _refuse(tidy.notna() & (numbers.isna() | ambiguous), column, "it must be a plain number")
        return numbers
    if tidy.dropna().isin(_BOOLEANS).all():
        return tidy.map(_BOOLEANS).astype(float)
    return column.str.strip().where(tidy.notna())


def _shaped(table: pd.DataFrame, also: Collection[str]) -> pd.DataFrame:
    guesses = (_from_ours if set(_OUR_COLUMNS) <= set(table) else _from_paper)(table)
    if names := [name for name in ("snippet", "text") if name in table]:
        guesses["snippet"] = _snippet_numbers(table[names[0]], guesses["generator"])
    for name in table.columns.intersection(list(also)).difference(guesses.columns):
        guesses[name] = table[name] if name == "text" else _typed(table[name])
    return guesses


def read_guesses(path: Path, also: Collection[str] = ()) -> pd.DataFrame:
    """Read an export, the paper's own file, or any table with participant, generator, correct.

    Columns named in `also` come too, if the table has them.
    """
    wanted = [*_OUR_COLUMNS, *_PAPER_COLUMNS, *_OPTIONAL_COLUMNS, *also]
    try:
        return _shaped(read_table(path, [_OUR_COLUMNS, _PAPER_COLUMNS], wanted), also)
    except (AnalysisError, UnreadableError) as error:
        raise AnalysisError(f"Cannot read {path}: {error}") from error


def guesses_from_rows(
    rows: Iterable[Mapping[str, Any]], also: Collection[str] = ()
) -> pd.DataFrame:
    """The same, from export rows that were never written to a file."""
    wanted = {*_OUR_COLUMNS, *_OPTIONAL_COLUMNS} - {"text"} | set(also)
    if (table := from_records(enumerate(rows, start=1), wanted)).empty:
        raise AnalysisError("There are no guesses yet. Play some games first.")
    return _shaped(table, also)
