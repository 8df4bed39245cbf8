"""Hold out whole songs, and make sure that training has none of their lines."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from generation.corpus import Corpus, Passage, without_lines
from generation.lyrics.songs import Song
from generation.screening import Screen

TEST_SHARE, VALIDATION_SHARE = 0.06, 0.03  # of the lines
_FEWEST_SONGS = 3  # one for each split
_MARGIN_LINES, _MARGIN_SHARE = 100, 0.05


def _take(groups: list[list[Passage]], lines: float) -> list[Passage]:
    """Take groups from the end until they hold enough lines, but leave one for training."""
    taken: list[Passage] = []
    while len(groups) > 1 and lines > 0:
        taken += groups[-1]
        lines -= sum(len(verse.lines) for verse in groups.pop())
    return taken


def _deal(groups: list[list[Passage]], corpus: Corpus, margin: float = 0) -> int:
    """Add the groups to the three splits. Returns how many lines went into the margin."""
    lines = sum(len(verse.lines) for group in groups for verse in group)
    corpus.test.extend(_take(groups, TEST_SHARE * lines))
    corpus.validation.extend(_take(groups, VALIDATION_SHARE * lines))
    between = _take(groups, margin)
    corpus.train.extend(verse for group in groups for verse in group)
    return sum(len(verse.lines) for verse in between)


def _pieces(song: Song) -> list[list[Passage]]:
    """Its verses, cut short where one would be most of a held-out share by itself."""
    most = max(round(VALIDATION_SHARE * song.size), 16)
    return [
        [verse._replace(first_line=verse.first_line + at, lines=verse.lines[at : at + most])]
        for verse in song.verses
        for at in range(0, len(verse.lines), most)
    ]


def split_songs(songs: Sequence[Song]) -> tuple[Corpus, Counter[str]]:
    """The corpus, and the lines that splitting cost, by reason."""
    corpus, dropped = Corpus([], [], []), Counter[str]()
    works: dict[str, list[Passage]] = defaultdict(list)
    for song in songs:
        if song.is_collection or (not song.marked and len(songs) < _FEWEST_SONGS):
            # With no songs to go by, the end is held out, a song's length away from the rest.
            margin = min(_MARGIN_LINES, _MARGIN_SHARE * song.size)
            dropped["margin before held-out lines"] += _deal(_pieces(song), corpus, margin)
        else:
            works[song.work] += song.verses
    # By hash, so that the order of the files makes no difference.
    order = sorted(works, key=lambda work: hashlib.sha256(work.encode()).digest())
    _deal([works[work] for work in order], corpus)

    screen = Screen(corpus.train)
    for split in (corpus.validation, corpus.test):
        copied = [screen.copied_lines(verse.lines) for verse in split]
        dropped["held out, but also in training"] += sum(map(len, copied))
        split[:] = [piece for pieces in map(without_lines, split, copied) for piece in pieces]
    for split in vars(corpus).values():
        split.sort(key=lambda verse: verse.first_line)
    return corpus, dropped
