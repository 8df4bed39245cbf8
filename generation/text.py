"""The one spelling of a line: what models learn and what players see."""

import re
import unicodedata

UNKNOWN = "\ufffd"  # stands for a character that a model has never seen, or failed to write
LONGEST_LINE = 160  # characters, in a corpus or from a model
WORD = re.compile(
    r"""
    [a-z](?:\.[a-z](?![^\W_]))+(?:\.?'s(?![^\W_]))?   # initials: l.a, n.y.c's
    | '?\$?[^\W_]+                                    # 'tis, $5
      (?:(?:['$] | (?<=\d)[.,](?=\d)) [^\W_]+)*'?     # o'er, ca$h, 1,000, rollin'
    """,
    re.VERBOSE,
)

_LOOK_ALIKES = str.maketrans("\u2018\u2019`\u201c\u201d\u2013", "'''\"\"\u2014")
_DASH = re.compile(r"(?: ?(?:-{2,}|\u2014) ?)+")
_SPACE_BEFORE_STOP = re.compile(r" (?=[,.;:!?])")


def _spaced(line: str) -> str:
    line = " ".join(line.translate(_LOOK_ALIKES).split())
    return _DASH.sub("\u2014", _SPACE_BEFORE_STOP.sub("", line))


def even_out(line: str) -> str:
    """Even out a line's spaces, quotation marks and dashes, so that they give nothing away."""
    return _spaced(unicodedata.normalize("NFKC", line))


def normalise(line: str) -> str:
    """The same, in lower case."""
    return _spaced(unicodedata.normalize("NFKC", line.lower()).lower())


def bare_words(line: str) -> list[str]:
    """The words of a normalised line without apostrophes, for telling whether two texts match."""
    return WORD.findall(line.replace("'", ""))


def is_heading(line: str) -> bool:
    """Such as [Chorus]."""
    return bool(re.fullmatch(r"\s*\[[^\]]*\]\s*", line))
