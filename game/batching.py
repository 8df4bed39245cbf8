"""Group commit: moves that arrive while one batch is being saved share the next transaction."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import Error as DatabaseError
from django.db import connection

from game import services
from game.metrics import BATCH_SECONDS
from game.services import Answer, Move

Result = TypeVar("Result")

_LARGEST_BATCH = 500
# A transaction costs far more than a move, so a busy site waits for more: longer, the more play.
_GATHER_SECONDS, _FOR_EACH_SOCKET, _LONGEST_GATHER = 0.002, 4e-6, 0.025

sockets: Counter[str | None] = Counter()  # that are open, for each address
_batch_thread = ThreadPoolExecutor(1, "moves")
_other_threads = ThreadPoolExecutor(2, "actions")
_waiting: list[tuple[Move, asyncio.Future[Answer]]] = []
_saver: asyncio.Task[None] | None = None


def _reconnecting(work: Callable[..., Result], *arguments: Any) -> Result:
    """These threads keep their connections, and learn only by use that one has broken."""
    try:
        was_connected = connection.connection is not None
        return work(*arguments)
    except DatabaseError:
        connection.close()
        if not was_connected:
            raise
    return _reconnecting(work, *arguments)


async def in_thread(work: Callable[..., Result], *arguments: Any) -> Result:
    """For slower work on the database, which must be safe to repeat."""
    return await asyncio.get_running_loop().run_in_executor(
        _other_threads, _reconnecting, work, *arguments
    )


async def _save_waiting() -> None:
    loop = asyncio.get_running_loop()
    while batch := _waiting[:_LARGEST_BATCH]:
        del _waiting[:_LARGEST_BATCH]
        began, moves = loop.time(), [move for move, _ in batch]
        try:
            answers = await loop.run_in_executor(_batch_thread, _reconnecting, services.play, moves)
        except Exception as error:
            for _, future in batch:
                if not future.done():
                    future.set_exception(error)
            continue
        for (_, future), answer in zip(batch, answers, strict=True):
            if not future.done():
                future.set_result(answer)
        BATCH_SECONDS.observe(loop.time() - began)
        if _waiting or len(batch) > 1:
            await asyncio.sleep(
                min(_GATHER_SECONDS + _FOR_EACH_SOCKET * sockets.total(), _LONGEST_GATHER)
            )


def play(move: Move) -> asyncio.Future[Answer]:
    global _saver
    _waiting.append((move, future := asyncio.get_running_loop().create_future()))
    if _saver is None or _saver.done():
        _saver = asyncio.create_task(_save_waiting())
    return future
