"""A corpus's next-line model, loaded once, and again whenever it has been retrained."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from barsorbots.storage import workspace
from generation.config import PHONEME
from generation.next_line.asking import Asked
from generation.next_line.language import check_english

if TYPE_CHECKING:
    from generation.next_line.suggesting import Suggester, Suggestion


@functools.lru_cache(1)
def _load(checkpoint: Path, modified: int) -> "Suggester":
    """`modified` is there to be part of the cache's key."""
    import torch  # slow to import

    from generation.next_line.networks import load_network
    from generation.next_line.suggesting import Suggester

    torch.set_num_threads(1)  # the products are small, and the other cores are the game's
    return Suggester(load_network(checkpoint))


def suggester_for(corpus: str) -> "Suggester":
    checkpoint = workspace().checkpoints(corpus, [PHONEME])[PHONEME]
    return _load(checkpoint, checkpoint.stat().st_mtime_ns)


def suggest(corpus: str, asked: Asked) -> list["Suggestion"]:
    suggester = suggester_for(corpus)
    check_english(asked.lines, suggester.network.vocabulary)
    return suggester.suggest(asked)
