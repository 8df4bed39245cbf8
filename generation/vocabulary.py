"""The units that a network reads and writes. A line's units always join back into the line."""

import functools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from generation.conditions import condition_of
from generation.config import Config
from generation.syllables import syllabify
from generation.text import UNKNOWN, WORD

LINE_END = "\n"

_TOKEN = re.compile(rf"({WORD.pattern})|(\S)", re.VERBOSE)


@functools.cache
def _chunk_units(chunk: str) -> tuple[str, ...]:
    tokens = _TOKEN.findall(chunk)
    first, *rest = (unit for word, mark in tokens for unit in (syllabify(word) if word else mark))
    return (f" {first}", *rest)


def syllable_units(line: str) -> list[str]:
    """Syllables and punctuation marks. One that starts the line or follows a space has a space."""
    return [unit for chunk in line.split() for unit in _chunk_units(chunk)]


def is_spoken(unit: str) -> bool:
    """Whether a unit counts towards a line's length."""
    return any(map(str.isalnum, unit))


@dataclass(frozen=True)
class Vocabulary:
    scale: str
    symbols: list[str]  # what the network's softmax chooses among
    rhymes: list[str]

    @classmethod
    def learn(cls, lines: Sequence[str], config: Config) -> "Vocabulary":
        symbols = {LINE_END, UNKNOWN, " "}.union(*lines)
        if config.scale == "syllable":
            # Only syllables seen once are spelled out. If many were, their shared first step would
            # become a likely choice, and low temperatures would fill the verse with made-up words.
            units = Counter(unit for line in lines for unit in syllable_units(line))
            symbols |= {unit for unit, count in units.items() if count > 1}
        keys = Counter(condition_of(line).rhyme for line in lines if config.conditioned)
        rhymes = [key for key, count in keys.items() if count >= config.min_count]
        return cls(config.scale, sorted(symbols), sorted(rhymes))

    @functools.cached_property
    def symbol_ids(self) -> dict[str, int]:
        return {symbol: index for index, symbol in enumerate(self.symbols)}

    @functools.cached_property
    def _rhyme_ids(self) -> dict[str, int]:
        return {rhyme: index for index, rhyme in enumerate(self.rhymes)}

    def rhyme_id(self, rhyme: str) -> int:
        """Every rare key gets the one id after the last."""
        return self._rhyme_ids.get(rhyme, len(self.rhymes))

    @functools.cached_property
    def _stranger(self) -> re.Pattern[str]:
        """Matches a character that is not a symbol."""
        return re.compile(f"[^{re.escape(''.join(s for s in self.symbols if len(s) == 1))}]")

    def units(self, line: str) -> list[str]:
        """The line as this scale sees it, without its line end."""
        line = self._stranger.sub(UNKNOWN, line)
        if self.scale == "character":
            return list(line)
        units = syllable_units(line)
        if self.scale == "hierarchical":
            return units
        # Spelling a rare syllable out costs bits; an "unknown" unit would hide that cost.
        return [part for unit in units for part in ([unit] if unit in self.symbol_ids else unit)]
