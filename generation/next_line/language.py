"""Turn away lines that are not English, and let slang, names and a borrowed phrase through."""

from collections.abc import Container, Sequence

import py3langid

from generation.errors import GenerationError
from generation.pronunciation import pronounce
from generation.text import WORD

_FEWEST_WORDS, _PLAINLY_ENGLISH = 3, 0.6  # distinct ones, and the share that the model knows
_MARGIN = 15  # nats. On a short line, slang alone puts other languages a little ahead.


def _english_deficit(text: str) -> float:
    scores = dict(py3langid.rank(text))
    return max(scores.values()) - scores["en"]


def check_english(lines: Sequence[str], known: Container[str]) -> None:
    words = {word for line in lines for word in WORD.findall(line)}
    other_script = 2 * sum(not pronounce(word) for word in words) >= len(words)
    if other_script or (
        len(words) >= _FEWEST_WORDS
        and sum(word in known for word in words) < _PLAINLY_ENGLISH * len(words)
        and _english_deficit(" ".join(lines)) > _MARGIN
    ):
        raise GenerationError("That does not look like English, which is all that the model knows.")
