"""Time `import_corpus` on some lyrics, and on ten times as much.

    python -m benchmarks.importing PATH...

Plain copies would be dropped as duplicates, which is less work. So each copy has the words of
every line shuffled: the same vocabulary, labels and choruses, in lines that are new.
"""

import json
import re
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from random import Random

from benchmarks.timing import time_python
from generation.lyrics.formats import read_songs
from generation.lyrics.sources import find_sources

COPIES = 10
_ONLY_WORDS = re.compile(r"^[^\n\[\]():*]+$", re.MULTILINE)


def _shuffled(text: str, copy: int) -> str:
    def shuffle(line: re.Match[str]) -> str:
        words = line[0].split()
        Random(f"{copy}{line[0]}").shuffle(words)
        return " ".join(words)

    return _ONLY_WORDS.sub(shuffle, text)


def write_copies(paths: list[Path], folder: Path) -> int:
    """Returns the words in one copy."""
    words = 0
    with ExitStack() as open_zips:
        for number, source in enumerate(find_sources(paths, open_zips)):
            songs = read_songs(source.read(), source.inner)
            words += sum(len(song.text.split()) for song in songs)
            for copy in range(COPIES):
                records = [
                    {"artist": artist, "title": f"{copy} {title}", "lyrics": _shuffled(text, copy)}
                    for artist, title, text, _ in songs
                ]
                (folder / f"{copy}-{number}.json").write_text(json.dumps(records))
    return words


def main() -> None:
    paths = list(map(Path, sys.argv[1:]))
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as copies:
        words = write_copies(paths, Path(copies))
        for times, inputs in ((1, paths), (COPIES, [Path(copies)])):
            command = ("manage.py", "import_corpus", *inputs, "--name", f"x{times}")
            label = f"{times * words:,} words"
            seconds = time_python(label, *command, environment={"BARSORBOTS_DATA": data})
            print(f"  {times * words / seconds:,.0f} words a second")


if __name__ == "__main__":
    main()
