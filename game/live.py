"""The live leaderboard: one reader for each study in each process, however many are watching.

Reading ten indexed rows a few times a second sees every change, from any process or from the
admin, with no broker to lose a message.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress

import orjson
from django.db import Error as DatabaseError

from game import leaderboard
from game.batching import in_thread
from game.models import Study

_READ_EVERY_SECONDS = 0.25
_MOST_SENT_A_SECOND = 1500  # so a large crowd gets the board less often


class _Board:
    def __init__(self, study: Study) -> None:
        self.study, self.message, self.watchers = study, "", 0
        self.is_ready = asyncio.Event()
        self.reader = asyncio.create_task(self._keep_reading())

    @property
    def pause(self) -> float:
        return max(_READ_EVERY_SECONDS, self.watchers / _MOST_SENT_A_SECOND)

    async def _keep_reading(self) -> None:
        while True:
            with suppress(DatabaseError):  # the last board stays up
                entries = await in_thread(leaderboard.top, self.study)
                self.message = orjson.dumps({"leaderboard": entries}).decode()
                self.is_ready.set()
            await asyncio.sleep(_READ_EVERY_SECONDS)


_boards: dict[str, _Board] = {}


def watched(slug: str) -> Study | None:
    """It saves a query for each of a crowd's sockets."""
    return board.study if (board := _boards.get(slug)) else None


async def watch(study: Study, send: Callable[[str], Awaitable[None]]) -> None:
    """Send the board now and after each change. A slow watcher skips to the newest."""
    board = _boards[study.slug] = _boards.get(study.slug) or _Board(study)
    board.watchers += 1
    try:
        await board.is_ready.wait()
        sent = ""
        while True:
            if board.message != sent:
                await send(sent := board.message)
            # Each looks in its own time, since waking thousands at once would delay guesses.
            await asyncio.sleep(board.pause * random.uniform(0.8, 1.2))
    finally:
        board.watchers -= 1
        if not board.watchers:
            _boards.pop(study.slug).reader.cancel()
