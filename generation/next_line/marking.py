"""Find the end rhymes, internal rhymes and alliteration in a writer's lines, as they were typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from generation.pronunciation import Phonemes, is_vowel, prepare_lines, pronounce, vowels
from generation.rhymes import rhyme_vowels, sounds_rhyme
from generation.text import WORD, is_heading, normalise

# How far apart two words may be and still be heard together.
_END_RHYME_LINES, _NEAR_RHYME_LINES, _INTERNAL_LINES, _ALLITERATION_WORDS = 4, 2, 1, 3
# Nobody leans on these in the middle of a line.
_UNSTRESSED = frozenset(
    re.findall(
        r"\S+",
        """a an the and or but if as so of to in on at by for from with than that this then
        i i'm i'll i'd i've me my we us our you your he him his she her it it's its they them their
        am is are was were be been do did has had have will would could should""",
    )
)
_ONSET = re.compile(r"'?.[^aeiouy']{0,2}(?=[aeiouy])|'?.", re.IGNORECASE)


@dataclass
class Part:
    """A word, or what stands between two."""

    text: str
    rhyme: str = ""  # end, near (an end rhyme of vowels alone) or internal
    group: int = 0  # rhymes on the same vowels share one, numbered in order of appearance
    alliteration: int = 0  # how many of its first characters alliterate


@dataclass(frozen=True)
class MarkedLine:
    parts: list[Part]  # they rejoin to the line
    syllables: int


@dataclass(frozen=True)
class _Word:
    part: Part
    spelling: str
    sound: Phonemes
    line: int
    place: int
    is_last: bool


def _split(line: str) -> Iterator[tuple[Part, str]]:
    """Each part with its normalised spelling, if it is a word."""
    plain = "".join(even if len(even := normalise(c)) == 1 else c for c in line)
    at = 0
    for word in () if is_heading(line) else WORD.finditer(plain):
        yield Part(line[at : word.start()]), ""
        yield Part(line[word.start() : (at := word.end())]), normalise(word[0])
    yield Part(line[at:]), ""


def _mark_pair(one: _Word, other: _Word) -> None:
    apart, stressed = other.line - one.line, [w.spelling not in _UNSTRESSED for w in (one, other)]
    full = sounds_rhyme(one.sound, other.sound)
    if one.is_last and other.is_last:
        near = one.sound != other.sound and rhyme_vowels(one.sound) == rhyme_vowels(other.sound)
        for part in (one.part, other.part):
            if full:
                part.rhyme = "end"
            elif near and apart <= _NEAR_RHYME_LINES and part.rhyme != "end":
                part.rhyme = "near"
    elif full and apart <= _INTERNAL_LINES and (stressed[0] or one.is_last):
        for word in (one, other) * (stressed[1] or other.is_last):
            word.part.rhyme = word.part.rhyme or "internal"
    if (
        not apart
        and other.place - one.place <= _ALLITERATION_WORDS
        and all(stressed)
        and one.sound != other.sound
        and one.sound[0] == other.sound[0]
        and not is_vowel(one.sound[0])
    ):
        for part in (one.part, other.part):
            part.alliteration = len(_ONSET.findall(part.text)[0])


def mark_lines(lines: Sequence[str]) -> list[MarkedLine]:
    """Lines without words are not counted in the distance between two rhymes."""
    prepare_lines(map(normalise, lines))
    marked, by_line = [], list[list[_Word]]()
    for line in lines:
        parts = list(_split(line))
        spoken = [(part, spelling) for part, spelling in parts if pronounce(spelling)]
        syllables = sum(len(vowels(spelling)) for _, spelling in spoken)
        marked.append(MarkedLine([part for part, _ in parts if part.text], syllables))
        words = [
            _Word(part, spelling, pronounce(spelling), len(by_line), n, n == len(spoken) - 1)
            for n, (part, spelling) in enumerate(spoken)
        ]
        by_line += [words] * bool(words)
    for number, words in enumerate(by_line):
        ends = [earlier[-1] for earlier in by_line[max(number - _END_RHYME_LINES, 0) : number]]
        above = by_line[number - 1][:-1] if number else []
        for one, other in combinations([*ends[:-1], *above, *ends[-1:], *words], 2):
            if other.line == number:
                _mark_pair(one, other)
    groups: dict[Phonemes, int] = {}
    for word in (word for words in by_line for word in words if word.part.rhyme):
        word.part.group = groups.setdefault(rhyme_vowels(word.sound), len(groups))
    return marked
