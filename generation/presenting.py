"""The one formatter: every text passes through it on its way to a player."""

import re
from dataclasses import dataclass

from ftfy.fixes import fix_c1_controls, remove_control_chars, remove_terminal_escapes

from generation.rhymes import mark_rhymes
from generation.slurs import mask_slurs, mask_swearing
from generation.text import even_out, normalise

_MOST_LINES_TO_RHYME = 16
_INVISIBLE = re.compile("[\u00ad\u200b\u2060]")  # some models leave these, and so do web pages


@dataclass(frozen=True)
class Formatter:
    lower_case: bool = True
    masking: str = "slurs"  # or explicit, or none

    def _lines(self, text: str) -> list[str]:
        if not text.isascii() or not text.replace("\n", "").isprintable():
            text = _INVISIBLE.sub(
                "", remove_control_chars(fix_c1_controls(remove_terminal_escapes(text)))
            )
        return list(filter(None, map(normalise if self.lower_case else even_out, text.split("\n"))))

    def text(self, written: str) -> str:
        text = "\n".join(self._lines(written))
        text = text if self.masking == "none" else mask_slurs(text)
        return mask_swearing(text) if self.masking == "explicit" else text

    def rhymes(self, written: str) -> list[list[int]]:
        """Masking keeps every word's length, so the places hold for the text as shown."""
        lines = self._lines(written)
        lowered = [line.lower() for line in lines]
        same_places = list(map(len, lines)) == list(map(len, lowered))
        can_rhyme = same_places and 1 < len(lines) <= _MOST_LINES_TO_RHYME
        return list(map(list, mark_rhymes(lowered))) if can_rhyme else []
