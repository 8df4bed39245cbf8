"""Choose the starter corpus: plain, rhymed, song-like verse from the Gutenberg Poetry Corpus."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from generation.conditions import condition_of
from generation.corpus import Corpus, Passage
from generation.pronunciation import dictionary
from generation.rhymes import rhyme_sound
from generation.slurs import has_slur
from generation.text import WORD, bare_words, normalise

# Rare words are mostly names and dialect, which small models turn into noise.
VOCABULARY_SIZE = 8_000
SYLLABLES = range(4, 13)
# The source has no titles, so long blocks stand in for songs. A margin parts each from the next.
BLOCK_LINES, MARGIN_LINES = 10_000, 100

_MARKUP = str.maketrans("", "", '"\u201c\u201d_()')
_PLAIN_LINE = re.compile(r"'?[a-z](?:[a-z' ]|(?<=[a-z])-(?=[a-z])|[,.;:!?\u2014](?![,.;:!?]))*")
_ARCHAIC = re.compile(
    r"\b(?:thou|thee|thy|thine|thyself|ye|hath|hast|doth|dost|shalt|wilt|wert|canst|didst|quoth"
    r"|saith|spake|wi|sae|nae|de|der|ter|fer|yer|wuz|dat|dey)\b"
)


def tidy(source_line: str) -> str:
    """Drop quotation marks, brackets and italics, which a snippet would cut in half."""
    return normalise(source_line.translate(_MARKUP))


def split_of(line_number: int) -> str | None:
    """The split that a source line falls in, or None between blocks."""
    block, offset = divmod(line_number, BLOCK_LINES)
    if offset < MARGIN_LINES:
        return None
    return "test" if block % 16 == 5 else "validation" if block % 48 == 12 else "train"


def _plain_lines(source: Sequence[str]) -> dict[int, str]:
    """The first appearance of each line of verse that is in plain, common words, by number."""
    candidates = {
        number: line
        for number, raw in enumerate(source)
        if raw.lstrip("\"'\u201c\u2018_( ")[:1].isupper()  # not prose
        and not raw.isupper()  # not a title
        if _PLAIN_LINE.fullmatch(line := tidy(raw)) and not _ARCHAIC.search(line)
    }
    counts = Counter(word for line in candidates.values() for word in WORD.findall(line))
    known = [word for word, _ in counts.most_common() if word in dictionary()]
    common = set(known[:VOCABULARY_SIZE])
    first_seen: dict[str, int] = {}
    for number, line in candidates.items():
        if common.issuperset(WORD.findall(line)):
            first_seen.setdefault("".join(bare_words(line)), number)
    return {
        number: line
        for number in first_seen.values()
        if split_of(number) and not has_slur(line := candidates[number])
        if condition_of(line).length in SYLLABLES
    }


def _has_rhyme(last_words: Sequence[str]) -> bool:
    """Whether two different words rhyme. One pair is enough, as in a ballad's ABCB."""
    distinct = set(last_words)
    return len({rhyme_sound(word) for word in distinct}) < len(distinct)


def _verses(plain: dict[int, str]) -> Iterator[Passage]:
    """Join the rhymed four-line windows that overlap or touch."""
    rhymed: set[int] = set()
    last_words = {number: WORD.findall(line)[-1] for number, line in plain.items()}
    for number in plain:
        window = range(number, number + 4)
        if all(n in plain for n in window) and _has_rhyme([last_words[n] for n in window]):
            rhymed.update(window)
    for _, run in groupby(enumerate(sorted(rhymed)), key=lambda pair: pair[1] - pair[0]):
        numbers = [number for _, number in run]
        yield Passage(numbers[0], [plain[number] for number in numbers])


def build_starter_corpus(source: Sequence[str]) -> Corpus:
    verses = list(_verses(_plain_lines(source)))
    splits = ("train", "validation", "test")
    return Corpus(*([v for v in verses if split_of(v.first_line) == name] for name in splits))
