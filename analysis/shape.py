"""A text's shape: all that can be measured without reading a word of it."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_MARKS = {
    "commas": ",",
    "full stops": ".",
    "question marks": "?",
    "exclamation marks": "!",
    "colons and semicolons": ":;",
    "apostrophes": "'",
    "quotation marks": '"',
    "dashes and hyphens": "-\u2014",
    "brackets": "()[]{}",
}
_ANY_MARK, _DIGIT = re.compile(r"[^\w\s]|_"), re.compile(r"\d")
FEATURES = (
    *("lines", "words", "words per line", "characters per line", "characters per word"),
    *("words in the shortest line", "words in the longest line", "spread of words per line"),
    *("words in the first line", "words in the last line"),
    *("punctuation marks", *_MARKS, "other symbols"),
    *("share of lines ending in a mark", "ending in a sentence's end", "ending in a mark"),
    *(
        "digits",
        "share of capitals",
        "share of lines starting with a capital",
        "share beyond ASCII",
    ),
)


def _shape(text: str) -> list[float]:
    lines = text.split("\n")
    words, size = [len(line.split()) for line in lines], max(len(text), 1)
    count, total = len(lines), sum(words)
    mean, all_marks = total / count, len(_ANY_MARK.findall(text))
    marks = [sum(map(text.count, kind)) for kind in _MARKS.values()]
    endings = [bool(_ANY_MARK.match(line[-1:])) for line in lines]
    return [
        *(count, total, mean, size / count, size / max(total, 1)),
        *(min(words), max(words), (sum((n - mean) ** 2 for n in words) / count) ** 0.5),
        *(words[0], words[-1]),
        *(all_marks, *marks, all_marks - sum(marks)),
        *(sum(endings) / count, text.endswith((".", "?", "!")), endings[-1]),
        len(_DIGIT.findall(text)),
        0 if text.islower() else sum(map(str.isupper, text)) / size,
        sum(line[:1].isupper() for line in lines) / count,
        1 - len(text.encode("ascii", "ignore")) / size,
    ]


def shapes_of(texts: Sequence[str]) -> NDArray[np.float64]:
    """[texts, FEATURES]"""
    return np.array([_shape(text) for text in texts], float).reshape(-1, len(FEATURES))
