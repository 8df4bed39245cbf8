"""Split a word's spelling into as many syllables as its pronunciation has."""

import functools
import re
from itertools import pairwise

from generation.pronunciation import vowels

Span = tuple[int, int]

_VOWEL = "aeiou\u00e0-\u00e6\u00e8-\u00ef\u00f2-\u00f6\u00f9-\u00fc"
_NUCLEUS = re.compile(
    rf"(?!(?<=q)u)[{_VOWEL}]+(?:y|(?<=[aeo])(?<!^a)w(?![hr])|w(?![aeiouhr]))?|(?<=[^{_VOWEL}'])y"
)

# Spellings of a vowel that is not heard, likeliest first. Each matches at the vowel.
_SILENT = [
    re.compile(pattern)
    for pattern in (
        r"(?<![^aeiouylrw]l)u?e(?:'?s|d)?'?$",
        r"(?<![^aeiouylrw]l)e(?=ly|less|ful|ness|ment)",
        r"(?<=[aeiouy][^aeiouy])e(?=[^aeiouy]{2}|[^aeiouyrn][aeiouy])",
        r"e(?=[^aeiouy]+[aeiouy])",
        r"[aeiou](?=[^aeiouy]+[aeiouy])(?<=...)",
        r".",
    )
]
# Places inside a run of vowels where a second syllable starts, likeliest first.
_HIATUS = [
    re.compile(pattern)
    for pattern in (r"in[g']", r"(?<![cstg]i)(?<=[iu])[aou]", r"(?<=[iuo])e", r"[aeio]|(?<!o)u")
]
# A consonant that is a syllable by itself: rhyth-m, did-n't, fi-re.
_SYLLABIC = re.compile(r"(?<=[^aeiouy])(?:n't|ms?|'s|'ll|'ve|'d)$|[rl](?:'?s|d|ly)?$")
_CONSONANT_LE = re.compile(r"[bdfgptz]le(?:'?s|d)?$")
_ONSET = re.compile(r"(?:(?<=.)s[cpt]r?|[cstpw]h|thr|[bcfgp]l|[bcdfgpt]r|qu|[^x])$")
_SUFFIX = re.compile(r"(?:ing|in'|ings)$")
_COMPOUND = re.compile(r"(some|any|every|no|with(?=in|out))(thin[g']?s?|one|where|how|in|out)")


def _nuclei(word: str, count: int) -> list[Span]:
    """Where the vowels that are heard are spelled; `count` of them if the letters allow."""
    spans = [match.span() for match in _NUCLEUS.finditer(word)]
    for silent in _SILENT:
        for span in reversed(spans[1:]):
            if len(spans) > count and silent.match(word, span[0]):
                spans.remove(span)
    for hiatus in _HIATUS:
        for start, end in list(spans):
            cuts = [cut for cut in range(start + 1, end) if hiatus.match(word, cut)]
            if cuts and len(spans) < count:
                spans.remove((start, end))
                spans = sorted([*spans, (start, cuts[-1]), (cuts[-1], end)])
    syllabic = _SYLLABIC.search(word, spans[-1][1] if spans else 0)
    if syllabic and len(spans) < count:
        spans.append(syllabic.span())
    # Initials and numbers have no vowel letters: any character may be a syllable.
    taken = {index for start, end in spans for index in range(start, end)}
    free = [(i, i + 1) for i, letter in enumerate(word) if i not in taken and letter.isalnum()]
    free.sort(key=lambda span: (not word[span[0]].isdigit(), span[0] > 0, -span[0]))
    return sorted(spans + free[: max(count - len(spans), 0)])


def _boundary(word: str, left: Span, right: Span) -> int:
    """Give the next syllable the longest onset that English spelling allows."""
    if (compound := _COMPOUND.fullmatch(word)) and left[1] <= compound.end(1) <= right[0]:
        return compound.end(1)
    between = word[left[1] : right[0]]
    if len(between) > 1 and _CONSONANT_LE.match(word, right[0] - 2):
        return right[0] - 2
    doubled = len(between) == 2 and between[0] == between[1] and between not in ("ll", "ss")
    if word.startswith(("'", "n't"), right[0]) or between.endswith(("ck", "gh")):
        return right[0]
    if _SUFFIX.match(word, right[0]) and not doubled:
        return right[0]
    onset = between[-1:].isalnum() and _ONSET.search(between)
    return left[1] + onset.start() if onset else right[0]


@functools.cache
def syllabify(word: str) -> tuple[str, ...]:
    """The syllables of a lower-case word. They always rejoin to the word."""
    if "." in word and word[0].isalpha():
        return tuple(re.findall(r"[^.]+\.?", word))  # initials
    nuclei = _nuclei(word, max(len(vowels(word)), 1))
    cuts = [0, *(_boundary(word, left, right) for left, right in pairwise(nuclei)), len(word)]
    return tuple(word[start:end] for start, end in pairwise(cuts))
