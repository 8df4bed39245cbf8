"""The WebSocket: the same actions as the HTTP API, answered in order, and the live leaderboard."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import orjson
from django.conf import settings
from django.db import Error as DatabaseError
from django.http import parse_cookie
from django.http.request import split_domain_port, validate_host

from game import actions, batching, limits, live, players
from game.errors import RefusedError
from game.metrics import SOCKETS
from game.services import Move
from game.stock import find_study

PATH = "/ws/studies/"
_MOST_FLOODS = 100  # messages past the limits, before the socket is closed

Event = dict[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]


def is_from_our_page(headers: dict[str, str]) -> bool:
    """Browsers attach cookies to sockets that any site opens, so this stands in for CSRF."""
    host = headers.get("host", "")
    with suppress(ValueError):
        is_ours = urlsplit(headers.get("origin", "")).netloc == host
        return is_ours and validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return False


def headers_of(scope: Event) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


def address_of(scope: Event) -> str | None:
    return limits.network_of(scope["client"] and scope["client"][0])


async def answer(visitor: actions.Visitor, text: str | bytes, **fixed: str) -> tuple[int, object]:
    try:
        work = actions.prepare(visitor, text, **fixed)
        return actions.conclude(
            await (batching.play(work) if isinstance(work, Move) else batching.in_thread(work))
        )
    except (RefusedError, DatabaseError) as error:
        return actions.conclude(error)


async def serve_socket(scope: Event, receive: Receive, send: Send) -> None:
    """A client that does not read holds up its own two tasks, and nobody else's."""
    await receive()
    headers = headers_of(scope)
    address, slug = address_of(scope), scope["path"].removeprefix(PATH)
    study = None
    if is_from_our_page(headers) and not (
        address and batching.sockets[address] >= limits.MOST_SOCKETS
    ):
        with suppress(RefusedError, DatabaseError):  # the page falls back to HTTP, which says why
            study = live.watched(slug) or await batching.in_thread(find_study, slug)
    if study is None:
        return await send({"type": "websocket.close"})

    async def push_leaderboard() -> None:
        with suppress(OSError):
            await live.watch(study, lambda text: send({"type": "websocket.send", "text": text}))

    visitor = actions.Visitor(players.token_in(parse_cookie(headers.get("cookie", ""))), address)
    await send({"type": "websocket.accept"})
    batching.sockets[address] += 1
    pusher, floods = asyncio.create_task(push_leaderboard()), 0
    try:
        with SOCKETS.track_inprogress(), suppress(OSError):  # the player has just left
            while (event := await receive())["type"] == "websocket.receive":
                status, reply = await answer(
                    visitor, event.get("text") or event.get("bytes") or "", study=slug
                )
                text = orjson.dumps({"status": status, "reply": reply}).decode()
                await send({"type": "websocket.send", "text": text})
                if status != HTTPStatus.OK:
                    await asyncio.sleep(0)  # a refusal waits for nothing, and must not hog the loop
                    floods += status == HTTPStatus.TOO_MANY_REQUESTS
                    if floods > _MOST_FLOODS:
                        return await send({"type": "websocket.close", "code": 1008})
    finally:
        pusher.cancel()
        batching.sockets[address] -= 1
        if not batching.sockets[address]:
            del batching.sockets[address]
