"""Nonsense songs, made for these tests."""

from random import Random

import pytest

from generation.lyrics.importing import import_lyrics

WORDS = """kettle otter lantern wagon beetle fiddle pebble meadow ladder button marble pillow
walnut anchor candle ferry garden hammer island jacket rolls hums tilts drifts leans spins"""


def verse(seed, size=8):
    rng = Random(seed)
    return [" ".join(rng.sample(WORDS.split(), 7)) for _ in range(size)]


def lyrics(*verses):
    return "\n\n".join("\n".join(lines) for lines in verses)


def songs_of(corpus):
    """Each song's verses, by artist and title, whichever split they are in."""
    found = {}
    for passage in sorted(corpus.train + corpus.validation + corpus.test):
        found.setdefault((passage.artist, passage.title), []).append(passage.lines)
    return found


def import_files(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return import_lyrics([folder])


@pytest.fixture
def imported(tmp_path):
    return lambda files: import_files(tmp_path, files)
