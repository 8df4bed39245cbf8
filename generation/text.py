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


def normalise(line: str) -> str:
    """Lower-case a line and even out its spaces, quotation marks and dashes.

    Real and generated lines both pass through here, so typography cannot give the answer away.
    """
    line = unicodedata.normalize("NFKC", line.lower()).lower().translate(_LOOK_ALIKES)
    return _DASH.sub("\u2014", _SPACE_BEFORE_STOP.sub("", " ".join(line.split())))


def bare_words(line: str) -> list[str]:
    """The words of a normalised line without apostrophes, for telling whether two texts match."""
    return WORD.findall(line.replace("'", ""))
