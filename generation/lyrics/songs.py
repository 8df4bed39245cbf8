"""A song once it is cleaned, and when two names are the same."""

import re
from dataclasses import dataclass

from generation.corpus import Passage

_GUESTS = re.compile(r"\s\(?(?:f/|f\.|ft\b|feat\b|featuring\b|w/).*", re.IGNORECASE)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


@dataclass
class Song:
    artist: str
    title: str
    verses: list[Passage]
    marked: bool  # whether its file said where it starts and ends

    @property
    def size(self) -> int:
        return sum(len(verse.lines) for verse in self.verses)

    @property
    def is_collection(self) -> bool:
        """Many songs with nothing to show where one ends."""
        return not self.marked and not self.title

    @property
    def lead_artist(self) -> str:
        return _letters(_GUESTS.sub("", self.artist)).removeprefix("the")

    @property
    def work(self) -> str:
        """The same for a song's remixes and other transcriptions, however they credit it."""
        return _letters(re.sub(r"(?<=.)[(\[].*", "", self.title)) or self.verses[0].lines[0]
