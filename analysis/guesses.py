"""Bring any accepted table to one shape. A value that cannot be read is an error, never a gap.

The shape has a row for each round, and these columns:

    participant, game, number   `game` and `number` only where the table has them
    generator                   empty where the text was real
    outcome                     answered, timeout, void or open
    correct                     meaningful only where the outcome is `answered`
    paired                      it showed two snippets to choose between, one from `generator`
    snippet, real_snippet, response_ms, withdrawn, phase   only where the table has them
    confidence, expertise, origin                          only from an export
"""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis import cells, export
from analysis.errors import AnalysisError
from analysis.tables import from_records, read_table
from commons.reading import UnreadableError

_OUR_COLUMNS = ("participant", "generator", "correct")
PAPER_COLUMNS = (
    *("test_id", "type", "level", "iteration"),
    *("true_answer", "user_answer", "genlevel", "conditional"),
)
OPTIONAL_COLUMNS = (
    *("truth", "outcome", "game", "number", "round_id", "export_version"),
    *("snippet", "text", "response_ms", "withdrawn", "real", "fake", "time"),
    *("phase", "paired", "real_snippet", "confidence", "expertise", "origin"),
)
_PHASES = ("practice", "attention", "main", "sudden_death")
_PAPER_SCALES = {"char": "character", "syl": "syllable", "hybrid": "hierarchical"}
_PAPER_ROUNDS_PER_LEVEL = 5


def _snippet_numbers(names: pd.Series, generators: pd.Series) -> np.ndarray:
    """Two generators may use the same names. A round without a name showed a fresh snippet."""
    names = names.str.strip()
    numbers = names.groupby([generators, names]).ngroup()
    unnamed = cells.each_once(names, lambda values: values.str.lower().isin(cells.BLANKS))
    return np.where(unnamed, -1 - np.arange(len(names)), numbers)


def _from_paper(table: pd.DataFrame) -> pd.DataFrame:
    game = cells.identifier(table["test_id"])
    number = _PAPER_ROUNDS_PER_LEVEL * cells.whole_number(table["level"])
    number += cells.whole_number(table["iteration"])
    repeated = pd.concat([game, number], axis="columns").duplicated()
    cells.refuse(repeated, table["test_id"], "that game already has this round")
    truth = cells.choice(table["true_answer"], {"1": 1, "2": 2})
    answer = cells.choice(table["user_answer"], {"0": 0, "1": 1, "2": 2})
    suffix = cells.choice(table["conditional"], cells.BOOLEANS).map(
        {True: "-conditioned", False: ""}
    )
    generator = cells.choice(table["genlevel"], _PAPER_SCALES) + suffix
    paired = cells.choice(table["type"], {"forreal": False, "choose": True})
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
        guesses["response_ms"] = cells.milliseconds(table["time"])
    if "real" in table and "fake" in table:
        table["text"] = table["fake"].where(is_generated, table["real"])
        table["real_snippet"] = table["real"].where(paired, "")
    return guesses


def _generators(table: pd.DataFrame, is_check: pd.Series | bool) -> pd.Series:
    names = cells.each_once(table["generator"], cells.generator_names)
    if "truth" in table:
        is_real = cells.choice(table["truth"], {"real": True, "human": True, "generated": False})
        is_real = is_real.astype(bool) | is_check
        cells.refuse(~is_real & (names == ""), table["generator"], "its truth is generated")
        return names.mask(is_real, "")
    return names


def _design_columns(table: pd.DataFrame) -> dict[str, pd.Series]:
    """Other people's tables may use these names for other things."""
    found, is_export = {}, "export_version" in table
    if "paired" in table:
        found["paired"] = cells.flag(table["paired"])
    if "phase" in table and (is_export or cells.plain(table["phase"]).isin(_PHASES[:2]).any()):
        found["phase"] = cells.choice(table["phase"], {phase: phase for phase in _PHASES})
    for name in ("confidence", "expertise") if is_export else ():
        if name in table and (table[name] != "").any():
            found[name] = cells.optional_number(
                table[name], r"[1-9]([.,]0+)?", "it must be a rating"
            )
    return found | (
        {"origin": table["origin"].str.strip()} if is_export and "origin" in table else {}
    )


def _from_ours(table: pd.DataFrame) -> pd.DataFrame:
    if "export_version" in table:
        newer = cells.whole_number(table["export_version"]) > export.VERSION
        cells.refuse(newer, table["export_version"], "that needs a newer release of Bars or Bots")
    if "round_id" in table:
        keys = table[table.columns.intersection(["participant", "game", "round_id"])]
        cells.refuse(keys.duplicated(), table["round_id"], "that round is already in the table")
    design = _design_columns(table)
    generators = _generators(table, "phase" in design and design["phase"] == "attention")
    guesses = pd.DataFrame(
        {"participant": cells.identifier(table["participant"]), "generator": generators}
    )
    guesses = guesses.assign(**{"outcome": "answered", "paired": False} | design)
    cells.refuse(
        guesses["paired"] & (generators == ""), table["generator"], "a pair has a generated text"
    )
    if "outcome" in table:
        outcomes = {outcome: outcome for outcome in ("answered", "timeout", "open", "void")}
        guesses["outcome"] = cells.choice(table["outcome"], outcomes)
    answered = guesses["outcome"] == "answered"
    guesses["correct"] = cells.choice(table["correct"].where(answered, "false"), cells.BOOLEANS)
    if "game" in table:
        guesses["game"] = table["game"].str.strip()
    if "number" in table:
        guesses["number"] = cells.whole_number(table["number"])
    if "response_ms" in table:
        guesses["response_ms"] = cells.milliseconds(table["response_ms"].where(answered, ""))
    if "withdrawn" in table:
        guesses["withdrawn"] = cells.flag(table["withdrawn"])
    return guesses


def shaped(table: pd.DataFrame, also: Collection[str]) -> pd.DataFrame:
    guesses = (_from_ours if set(_OUR_COLUMNS) <= set(table) else _from_paper)(table)
    if names := [name for name in ("snippet", "text") if name in table]:
        guesses["snippet"] = _snippet_numbers(table[names[0]], guesses["generator"])
    if "real_snippet" in table and guesses["paired"].any():
        guesses["real_snippet"] = _snippet_numbers(table["real_snippet"], guesses["paired"])
    for name in table.columns.intersection(list(also)).difference(guesses.columns):
        guesses[name] = table[name] if name == "text" else cells.typed(table[name])
    return guesses


def read_guesses(path: Path, also: Collection[str] = ()) -> pd.DataFrame:
    """Read an export, the paper's own file, or any table with participant, generator, correct.

    Columns named in `also` come too, if the table has them.
    """
    wanted = [*_OUR_COLUMNS, *PAPER_COLUMNS, *OPTIONAL_COLUMNS, *also]
    try:
        return shaped(read_table(path, [_OUR_COLUMNS, PAPER_COLUMNS], wanted), also)
    except (AnalysisError, UnreadableError) as error:
        raise AnalysisError(f"Cannot read {path}: {error}") from error


def guesses_from_rows(
    rows: Iterable[Mapping[str, Any]], also: Collection[str] = ()
) -> pd.DataFrame:
    """The same, from export rows that were never written to a file."""
    wanted = {*_OUR_COLUMNS, *OPTIONAL_COLUMNS} - {"text"} | set(also)
    if (table := from_records(enumerate(rows, start=1), wanted)).empty:
        raise AnalysisError("There are no guesses yet. Play some games first.")
    return shaped(table.assign(export_version=str(export.VERSION)), also)
