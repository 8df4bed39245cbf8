"""What a writer may ask for. Checking its size needs no model, so that refusals are quick."""

from collections.abc import Sequence
from dataclasses import dataclass

from generation.errors import GenerationError
from generation.pronunciation import pronounce
from generation.text import WORD, is_heading, normalise

METHODS = ("sample", "greedy", "beam")
MOST_LINES, LONGEST_LINE, MOST_CHARACTERS = 64, 200, 4_000
_LONGEST_WORD = 40


def check_size(text: str, rhyme: str = "") -> None:
    if len(rhyme) > _LONGEST_WORD:
        raise GenerationError(f"A word to rhyme with may have {_LONGEST_WORD} letters.")
    if len(text) > MOST_CHARACTERS:
        raise GenerationError(
            f"That is over {MOST_CHARACTERS:,} characters. "
            "Keep just the verse that you are working on."
        )
    lines = text.splitlines()
    if len(lines) > 2 * MOST_LINES or sum(map(bool, map(str.strip, lines))) > MOST_LINES:
        raise GenerationError(
            f"That is over {MOST_LINES} lines. Keep just the verse that you are working on."
        )
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            raise GenerationError(
                f"Line {number} has {len(line):,} characters, and the limit is {LONGEST_LINE}. "
                "Break it into shorter lines."
            )


def _last_verse(text: str) -> list[str]:
    """The lines after the last blank one, without headings such as [Chorus]."""
    verses: list[list[str]] = [[]]
    for line in map(normalise, text.splitlines()):
        if WORD.search(line) and not is_heading(line):
            verses[-1].append(line)
        elif verses[-1]:
            verses.append([])
    verses = list(filter(None, verses))
    if len(verses) > 2 and all(len(verse) == 1 for verse in verses):  # double-spaced
        return [line for [line] in verses]
    return verses[-1] if verses else []


@dataclass(frozen=True)
class Asked:
    lines: Sequence[str]  # normalised, from the first of their verse
    count: int = 5
    rhyme: str = ""  # one word
    free: bool = False  # steer no line to a rhyme
    seed: int = 0
    method: str = "sample"
    temperature: float | None = None
    top_k: int | None = None

    @staticmethod
    def lines_in(text: str) -> list[str]:
        check_size(text)
        if not (lines := _last_verse(text)):
            raise GenerationError("Write a line first, with at least one word in it.")
        return lines

    @staticmethod
    def rhyme_in(text: str) -> str:
        """The last word of what was typed, if anything was."""
        check_size("", text)
        word = "".join(WORD.findall(normalise(text))[-1:])
        if text.strip() and not pronounce(word):
            raise GenerationError(f"Cannot rhyme with {text.strip()!r}. Give an English word.")
        return word
