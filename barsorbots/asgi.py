"""The web application: Django for HTTP, and the game's own WebSocket."""

import asyncio
import functools
import os
from contextlib import suppress
from typing import Any

from django.core.asgi import get_asgi_application
from django.db import Error as DatabaseError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "barsorbots.settings")
_http: Any = get_asgi_application()  # sets Django up, so it must come before the imports below

from game import gate, outages, shortcut, sockets  # noqa: E402
from game.batching import in_thread  # noqa: E402


async def _keep_beating() -> None:
    while True:
        with suppress(DatabaseError):  # the gap is the record of it
            await in_thread(functools.partial(outages.beat, first=True))
        await asyncio.sleep(outages.BEAT_SECONDS)


@functools.cache
def _heartbeat() -> asyncio.Task[None]:
    return asyncio.create_task(_keep_beating())


async def _route(scope: sockets.Event, receive: sockets.Receive, send: sockets.Send) -> None:
    if scope["type"] == "websocket":
        await sockets.serve_socket(scope, receive, send)
    elif not await shortcut.serve_move(scope, receive, send):
        await _http(scope, receive, send)


async def application(scope: sockets.Event, receive: sockets.Receive, send: sockets.Send) -> None:
    if scope["type"] != "lifespan":
        _heartbeat()
        await gate.guard(_route, scope, receive, send)
