"""The live leaderboard: one reader for each study in each process, however many are watching.

Reading ten indexed rows a few times a second sees every change, from any process or from the
admin, with no broker to lose a message. It also caps how often a busy board is sent.
"""

import asyncio
import json
import logging
from collections.abc import AsyncGenerator

from channels.db import database_sync_to_async
from django.db import Error as DatabaseError

from game import leaderboard
from game.models import Study

READ_EVERY_SECONDS = 0.25

logger = logging.getLogger(__name__)


class _Board:
    def __init__(self, study: Study) -> None:
        self.message = ""
        self.changed = asyncio.Event()
        self.watchers = 0
        self.reader = asyncio.create_task(self._keep_reading(study))

    async def _keep_reading(self, study: Study) -> None:
        while True:
            try:
                entries = await database_sync_to_async(leaderboard.top)(study)
            except DatabaseError as error:
                logger.warning("Could not read the leaderboard: %s", error)
            else:
                if (message := json.dumps({"leaderboard": entries})) != self.message:
                    self.message = message
                    self.changed.set()
                    self.changed = asyncio.Event()
            await asyncio.sleep(READ_EVERY_SECONDS)


_boards: dict[int, _Board] = {}


async def watch(study: Study) -> AsyncGenerator[str]:
    """Yield the board as JSON, now and after each change. A slow watcher skips to the newest."""
    board = _boards[study.pk] = _boards.get(study.pk) or _Board(study)
    board.watchers += 1
    try:
        sent = ""
        while True:
            if board.message == sent:
                await board.changed.wait()
            yield (sent := board.message)
    finally:
        board.watchers -= 1
        if not board.watchers:
            _boards.pop(study.pk).reader.cancel()
