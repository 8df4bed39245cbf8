"""Put a question to the writer's worker, and wait for its answer without holding a thread.

A writer's text passes through the broker and a cache, and never reaches the database.
"""

import asyncio
import time
from http import HTTPStatus
from typing import Any
from uuid import uuid4

from django.core.cache import caches
from redis import RedisError

from barsorbots.jobs import send_to_worker
from game.errors import RefusedError

QUEUE, ANSWER = "writer", "barsorbots.answer_writer"
PATIENCE_SECONDS = 20.0  # the first answer waits for the model to load
_MOST_WAITING, _POLL_SECONDS = 16, 0.02  # in each web process

_waiting: set[str] = set()


def leave_answer(ticket: str, answer: dict[str, Any]) -> None:
    caches[QUEUE].set(ticket, answer, PATIENCE_SECONDS)


def _collect(ticket: str) -> dict[str, Any] | None:
    if (answer := caches[QUEUE].get(ticket)) is not None:
        caches[QUEUE].delete(ticket)
    return answer


async def _wait_for(ticket: str) -> dict[str, Any] | None:
    deadline, pause = time.monotonic() + PATIENCE_SECONDS, _POLL_SECONDS
    while (answer := await asyncio.to_thread(_collect, ticket)) is None:
        if time.monotonic() > deadline:
            break
        await asyncio.sleep(pause := pause * 1.05)  # a long wait costs the game little
    return answer


async def ask(question: dict[str, Any]) -> dict[str, Any]:
    unavailable = HTTPStatus.SERVICE_UNAVAILABLE
    if len(_waiting) >= _MOST_WAITING:
        raise RefusedError("The writer is busy. Try again in a moment.", unavailable)
    _waiting.add(ticket := uuid4().hex)
    try:
        message = (ANSWER, [ticket, question], QUEUE, PATIENCE_SECONDS)
        answer = await asyncio.to_thread(send_to_worker, *message) and await _wait_for(ticket)
    except RedisError:
        answer = None
    finally:
        _waiting.discard(ticket)
    if not answer:
        raise RefusedError("The writer is not answering. Try again in a minute.", unavailable)
    if "error" in answer:
        raise RefusedError(answer["error"], HTTPStatus(answer["status"]))
    return answer
