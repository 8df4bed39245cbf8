"""The WebSocket: the same actions as the HTTP API, answered in order, and the live leaderboard."""

import asyncio
import json
from contextlib import aclosing, suppress
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer

from game import actions, live, players
from game.models import Study


class PlayerConsumer(AsyncWebsocketConsumer):
    pusher: asyncio.Task[None] | None = None

    async def __call__(self, *asgi: Any) -> None:
        try:
            await super().__call__(*asgi)
        finally:  # also after an error, when Channels does not call `disconnect`
            if self.pusher:
                self.pusher.cancel()

    def _is_from_our_page(self) -> bool:
        """Browsers attach cookies to sockets that any site opens, so this stands in for CSRF."""
        headers = dict(self.scope["headers"])
        return urlsplit(headers.get(b"origin", b"")).netloc == headers.get(b"host")

    async def connect(self) -> None:
        self.slug = self.scope["url_route"]["kwargs"]["study"]
        study = await database_sync_to_async(Study.objects.filter(slug=self.slug).first)()
        if study is None or study.is_draft or not self._is_from_our_page():
            await self.close()
            return
        await self.accept()
        self.pusher = asyncio.create_task(self._push_leaderboard(study))

    async def _push_leaderboard(self, study: Study) -> None:
        async with aclosing(live.watch(study)) as messages:
            with suppress(OSError):  # the player has just left
                async for message in messages:
                    await self.send(message)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        visitor = actions.Visitor(players.token_in(self.scope["cookies"]))
        status, reply = await database_sync_to_async(actions.perform)(
            visitor, text_data or bytes_data or "", study=self.slug
        )
        await self.send(json.dumps({"status": status, "reply": reply}))
