"""Templates: taken from real verse, or written by hand and filled in from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from random import Random

from generation.annotation import annotate
from generation.conditions import Condition, template_of, with_sound
from generation.corpus import Passage, cut_snippets
from generation.errors import GenerationError
from generation.text import normalise

MOST_LINES, MOST_SYLLABLES = 32, 40
_VOWEL = "(?:A[AEHOWY]|E[HRY]|I[HY]|O[WY]|U[HW])[012]"
_KEY = re.compile(rf"{_VOWEL}(?:-{_VOWEL})*")
_MOST_DRAWS = 200  # of real verses, in search of a rhyme that the template does not have yet


def _rhyme_of(text: str) -> Condition:
    """A rhyme key such as AO1-ER0, or words to rhyme with."""
    if _KEY.fullmatch(key := text.strip().upper()):
        return Condition(key, 0)
    if not annotate(text).rhyme:
        raise GenerationError(f"{text!r} has nothing to rhyme with.")
    return with_sound(normalise(text))


@dataclass(frozen=True)
class Outline:
    """What a person asks for. Whatever is left empty comes from real verse."""

    scheme: str = ""  # AABB
    rhymes: tuple[Condition, ...] = ()  # for each of its letters, in order of appearance
    lengths: tuple[int, ...] = ()  # one for each line, or one for all

    @classmethod
    def parse(cls, scheme: str, rhymes: Sequence[str], lengths: Sequence[int]) -> "Outline":
        """Without a scheme, each rhyme is one line."""
        letters = re.sub(r"[\s,/-]", "", scheme).upper()
        if scheme and not re.fullmatch("[A-Z]+", letters):
            raise GenerationError(f"A rhyme scheme is letters, such as AABB, not {scheme!r}.")
        letters = letters or "".join(map(chr, range(len(rhymes))))
        if max(len(letters), len(lengths)) > MOST_LINES:
            raise GenerationError(f"A template may have {MOST_LINES} lines.")
        if len(rhymes) > len(set(letters)):
            raise GenerationError(f"{letters} has {len(set(letters))} rhymes, not {len(rhymes)}.")
        if letters and len(lengths) not in (0, 1, len(letters)):
            raise GenerationError(f"Give one length, or one for each of the {len(letters)} lines.")
        return cls(letters, tuple(map(_rhyme_of, rhymes)), tuple(lengths))


class Templates:
    def __init__(self, verses: Sequence[Passage]) -> None:
        self._snippets = [snippet.lines for snippet in cut_snippets(verses, Random(0))]

    def _real(self, rng: Random) -> list[Condition]:
        return template_of(rng.choice(self._snippets))

    def draw_size(self, rng: Random) -> int:
        """The number of lines alone, which is all that an unconditioned network takes."""
        return len(rng.choice(self._snippets))

    def _new_rhyme(self, rng: Random, taken: set[str]) -> Condition:
        """A sound that real lines rhyme on; in a corpus with too few, whatever a line ends in."""
        rhymed = (c for _ in range(_MOST_DRAWS) for c in self._real(rng) if c.sound)
        endings = (with_sound(rng.choice(rng.choice(self._snippets))) for _ in range(_MOST_DRAWS))
        for condition in chain(rhymed, endings):
            if condition.rhyme and condition.rhyme not in taken:
                return condition
        raise GenerationError(f"The corpus has too few rhymes for {len(taken) + 1} letters.")

    def draw(self, rng: Random, outline: Outline) -> list[Condition]:
        count = len(outline.scheme) or (len(outline.lengths) > 1) * len(outline.lengths)
        template = self._real(rng)
        while len(template) < count:
            template += self._real(rng)
        template = template[: count or None]
        rhymes = dict(zip(dict.fromkeys(outline.scheme), outline.rhymes, strict=False))
        for line, letter in enumerate(outline.scheme):
            if letter not in rhymes:
                rhymes[letter] = self._new_rhyme(rng, {known.rhyme for known in rhymes.values()})
            template[line] = replace(rhymes[letter], length=template[line].length)
        lengths = outline.lengths * len(template)
        return [replace(c, length=lengths[n]) if lengths else c for n, c in enumerate(template)]
