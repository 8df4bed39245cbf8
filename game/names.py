"""Stage names: made up for new players, and checked when a player types one."""

import unicodedata
from random import Random

from game.errors import RefusedError

LONGEST_NAME = 24
HIDDEN_NAME = "Name withheld"

_NAME_PARTS = (
    "MC DJ Lil Big Young Doc Lady Sir Kid Grand Ace Duke",
    "Iambic Velvet Static Golden Neon Rogue Frosty Cosmic Analog Turbo Mellow Slant Dusty Vinyl "
    "Polar Lucky Quiet Copper Wired Lunar",
    "Sonnet Stanza Couplet Ballad Haiku Quill Meter Cipher Chorus Echo Dactyl Limerick Ode Verse "
    "Riddle Tempo Comma Refrain Break Simile",
)

# Controls, direction overrides, private and unassigned characters can hide or scramble the board.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co", "Cn"}
_JOINERS = "\u200c\u200d"  # but Persian and emoji need these two


def stage_name(seed: str) -> str:
    rng = Random(seed)
    return " ".join(rng.choice(words.split()) for words in _NAME_PARTS)


def clean_name(typed: object) -> str:
    if not isinstance(typed, str):
        raise RefusedError("Send the stage name as text.")
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not 0 < len(name) <= LONGEST_NAME:
        raise RefusedError(f"A stage name has 1 to {LONGEST_NAME} characters.")
    if any(unicodedata.category(c) in _UNPRINTABLE and c not in _JOINERS for c in name):
        raise RefusedError("A stage name cannot have invisible or control characters.")
    if not any(character.isalnum() for character in name):
        raise RefusedError("A stage name needs a letter or a digit.")
    return name
