"""The paper's Tables 1 and 2, for the lines that a corpus kept."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from generation.conditions import condition_of
from generation.corpus import Corpus
from generation.lyrics.songs import Song
from generation.pronunciation import vowels
from generation.syllables import syllabify
from generation.text import WORD


@dataclass(frozen=True)
class Spread:
    mean: float | None
    sd: float | None

    @classmethod
    def of(cls, values: Collection[int]) -> "Spread":
        return cls(fmean(values) if values else None, stdev(values) if len(values) > 1 else None)


@dataclass(frozen=True)
class Counts:
    songs: int
    collections: int  # files of songs without boundaries; each is counted as one song
    artists: int
    verses: int
    lines: int
    words: int
    vocabulary: int
    syllables: int
    syllable_types: int
    rhyme_keys: int
    splits: dict[str, int]  # lines
    # A collection's songs cannot be counted, so it is in neither of the first two.
    words_per_song: Spread
    songs_per_artist: Spread
    words_per_artist: Spread


def count(corpus: Corpus, songs: Sequence[Song]) -> Counts:
    """`songs` are those that the corpus was split from, in the order of their line numbers."""
    corpus.prepare_sounds()
    firsts = [song.verses[0].first_line for song in songs]
    words, by_song, keys = Counter[str](), Counter[int](), set[str]()
    verses = corpus.train + corpus.validation + corpus.test
    for verse in verses:
        found = WORD.findall("\n".join(verse.lines))
        words.update(found)
        by_song[bisect_right(firsts, verse.first_line) - 1] += len(found)
        keys.update(condition_of(line).rhyme for line in verse.lines)

    whole = [number for number in by_song if not songs[number].is_collection]
    by_artist: dict[str, int] = defaultdict(int)
    for number, size in by_song.items():
        by_artist[songs[number].lead_artist] += size
    songs_by_artist = Counter(songs[number].lead_artist for number in whole)
    for table in (by_artist, songs_by_artist):
        table.pop("", None)  # not named
    return Counts(
        songs=len(by_song),
        collections=len(by_song) - len(whole),
        artists=len(by_artist),
        verses=len(verses),
        lines=sum(len(verse.lines) for verse in verses),
        words=words.total(),
        vocabulary=len(words),
        syllables=sum(n * len(vowels(word)) for word, n in words.items()),
        syllable_types=len({syllable for word in words for syllable in syllabify(word)}),
        rhyme_keys=len(keys - {""}),
        splits={name: sum(len(v.lines) for v in split) for name, split in vars(corpus).items()},
        words_per_song=Spread.of([by_song[number] for number in whole]),
        songs_per_artist=Spread.of(songs_by_artist.values()),
        words_per_artist=Spread.of(by_artist.values()),
    )
