"""Ids that cannot be guessed, and that sort by time."""

import secrets
import time
from uuid import UUID


def new_id() -> UUID:
    """New rows land together in an index, so writing costs the same in a table of any size."""
    return UUID(int=time.time_ns() // 10**6 << 80 | secrets.randbits(80))
