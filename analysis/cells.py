"""Read one column of text. A value that cannot be read is an error that names its row."""

from collections.abc import Callable, Mapping

import pandas as pd

from analysis.errors import AnalysisError

BOOLEANS = {
    **dict.fromkeys(["true", "1", "yes", "t", "y"], True),
    **dict.fromkeys(["false", "0", "no", "f", "n"], False),
}
BLANKS = ["", "na", "n/a", "nan", "null"]  # as R, pandas and databases write a missing value
_PEOPLE = ["real", "human"]


def refuse(bad: pd.Series, column: pd.Series, expected: str) -> None:
    if bad.any():
        row, others = bad.idxmax(), int(bad.sum()) - 1
        raise AnalysisError(
            f"row {row} has {column[row][:60]!r} for {column.name}, but {expected}."
            + (f" Other rows like it: {others:,}." if others else "")
        )


def each_once(column: pd.Series, change: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """A million rows hold few distinct values."""
    codes, values = pd.factorize(column)
    return change(pd.Series(values)).take(codes).set_axis(column.index)


def plain(column: pd.Series) -> pd.Series:
    return column.str.strip().str.lower()


def _tidy(column: pd.Series) -> pd.Series:
    """For codes and counts, where 1.000 can only be 1."""
    return plain(column).str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True)


def choice(column: pd.Series, meanings: Mapping[str, object]) -> pd.Series:
    chosen = each_once(column, lambda values: _tidy(values).map(meanings))
    refuse(chosen.isna(), column, f"it must be one of: {', '.join(filter(None, meanings))}")
    return chosen


def _number(column: pd.Series, pattern: str) -> pd.Series:
    def parse(values: pd.Series) -> pd.Series:
        lowered = plain(values)
        return lowered.where(lowered.str.fullmatch(pattern)).str.replace(",", ".").astype(float)

    return each_once(column, parse)


def whole_number(column: pd.Series) -> pd.Series:
    numbers = _number(column, r"[0-9]{1,9}([.,]0+)?")
    refuse(numbers.isna(), column, "it must be a whole number")
    return numbers.astype(int)


def flag(column: pd.Series) -> pd.Series:
    return choice(column, BOOLEANS | dict.fromkeys(BLANKS, False)).astype(bool)


def optional_number(column: pd.Series, pattern: str, expected: str) -> pd.Series:
    numbers = _number(column, pattern)
    blank = each_once(column, lambda values: _tidy(values).isin([*BLANKS, "inf"]))
    refuse(numbers.isna() & ~blank, column, expected)
    return numbers


def milliseconds(column: pd.Series) -> pd.Series:
    """1,234 and 1.234 may each be a thousand or one, so neither is guessed at."""
    pattern = r"[0-9]+([.,]([0-9]{1,2}|[0-9]{4,}))?|[0-9]{4,}[.,][0-9]{3}"
    return optional_number(column, pattern, "it must be milliseconds, with no thousands mark")


def identifier(column: pd.Series) -> pd.Series:
    def check(test: Callable[[pd.Series], pd.Series], expected: str) -> None:
        refuse(each_once(column, lambda values: test(values.str.strip())), column, expected)

    check(lambda names: names.str.lower().isin(BLANKS), "every row needs one")
    check(
        lambda names: names.str.lower().str.fullmatch(r"\d([.,]\d+)?e\+\d+"),
        "that looks like a long id that a spreadsheet has rounded",
    )
    # Ids that differ only in case may be one person or two, and either guess would bias the fit.
    check(
        lambda names: names != names.groupby(names.str.lower()).transform("first"),
        "an earlier row spells that in another letter case",
    )
    return column.str.strip()


def generator_names(cells: pd.Series) -> pd.Series:
    names = plain(cells.str.normalize("NFKC")).str.rstrip(".")
    names = names.mask(names.isin(BLANKS + _PEOPLE), "")
    return names.str.replace(r"[\s_]+conditioned$", "-conditioned", regex=True)


def typed(column: pd.Series) -> pd.Series:
    """A column that only a formula uses: numbers, truth values, or else text."""
    tidy = plain(column).where(lambda values: ~values.isin(BLANKS))
    numbers = pd.to_numeric(tidy.str.replace(",", "."), errors="coerce")
    if numbers.count() > tidy.count() / 2:
        ambiguous = tidy.str.fullmatch(r"[1-9]\d{0,2},\d{3}")
        refuse(tidy.notna() & (numbers.isna() | ambiguous), column, "it must be a plain number")
        return numbers
    if tidy.dropna().isin(BOOLEANS).all():
        return tidy.map(BOOLEANS).astype(float)
    return column.str.strip().where(tidy.notna())
