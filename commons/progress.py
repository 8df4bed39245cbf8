"""A progress bar that appears only once work has taken a while, and leaves nothing behind."""

import os
import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    from tqdm import tqdm  # slow to import

    return tqdm(items, label, total, delay=2, leave=False, mininterval=0.5)


def is_watched() -> bool:
    """Whether a library should draw a bar of its own."""
    return sys.stderr.isatty() and "TQDM_DISABLE" not in os.environ
