"""Simulated players for load figures. They share the cores, so they must be cheap."""

import asyncio
import random
import secrets
import struct
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

import orjson

from tests.end_to_end.players import guess_for, handshake

Ask = Callable[[dict[str, Any]], Awaitable[Any]]

_TEXT, _PING, _PONG = 1, 9, 10


@dataclass
class Tally:
    waits: list[float] = field(default_factory=list)  # for each guess and the deal after it
    boards: int = 0
    games: int = 0


class Socket(asyncio.Protocol):
    """Just enough of a WebSocket client. A library's would cost as much as the server does."""

    def __init__(self, tally: Tally) -> None:
        self._tally, self._buffer, self._is_open = tally, b"", False
        self._reply: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    async def open(self, port: int, path: str, **headers: str) -> None:
        self.transport, _ = await asyncio.get_running_loop().create_connection(
            lambda: self, "127.0.0.1", port
        )
        self.transport.write(handshake(port, path, **headers))
        if b" 101 " not in (answer := await self._reply):
            raise ConnectionError(answer)

    def _send(self, kind: int, payload: bytes) -> None:
        self.transport.write(struct.pack("!BB4x", 0x80 | kind, 0x80 | len(payload)) + payload)

    def ask(self, message: dict[str, Any]) -> asyncio.Future[Any]:
        self._reply = asyncio.get_running_loop().create_future()
        self._send(_TEXT, orjson.dumps(message))
        return self._reply

    def data_received(self, data: bytes) -> None:
        data = self._buffer + data
        if not self._is_open and b"\r\n\r\n" in data:
            self._is_open, (head, data) = True, data.split(b"\r\n\r\n", 1)
            self._reply.set_result(head)
        while self._is_open and len(data) >= 2:
            start, size = (4, int.from_bytes(data[2:4])) if data[1] == 126 else (2, data[1])
            if len(data) < start + size:
                break
            kind, payload, data = data[0] & 15, data[start : start + size], data[start + size :]
            if kind == _PING:
                self._send(_PONG, payload)
            elif payload.startswith(b'{"leaderboard"'):
                self._tally.boards += 1
            elif kind == _TEXT and not self._reply.done():
                self._reply.set_result(orjson.loads(payload))
        self._buffer = data

    def connection_lost(self, error: Exception | None) -> None:
        if not self._reply.done():
            self._reply.set_exception(ConnectionError(error))


class Requests:
    """The same actions over one HTTP connection."""

    async def open(self, port: int) -> None:
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        self.transport, csrf = self._writer.transport, "c" * 32
        cookies = f"barsorbots_player={secrets.token_hex(32)}; csrftoken={csrf}"
        self._headers = f"Host: 127.0.0.1\r\nCookie: {cookies}\r\nX-CSRFToken: {csrf}\r\n"
        self._headers += "Content-Type: application/json"

    async def ask(self, message: dict[str, Any]) -> Any:
        paths = {
            "start": "studies/starter/games",
            "next": "games/{game}/next",
            "guess": "rounds/{round}/guess",
        }
        path, body = paths[message["action"]].format(**message), orjson.dumps(message)
        head = (
            f"POST /api/{path} HTTP/1.1\r\n{self._headers}\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        self._writer.write(head.encode() + body)
        answer = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        size = int(answer.split(b"content-length:")[1].split()[0])
        return {
            "status": int(answer.split()[1]),
            "reply": orjson.loads(await self._reader.readexactly(size)),
        }


class Player:
    """One of ours: a step is a guess, the next deal, and a new game if that one is over."""

    def __init__(self, ask: Ask, tally: Tally, accuracy: float) -> None:
        self._ask, self._tally, self._accuracy = ask, tally, accuracy

    async def _reply(self, **message: Any) -> Any:
        if (answer := await self._ask(message))["status"] != 200:
            raise RuntimeError(answer)
        return answer["reply"]

    async def start(self) -> None:
        self._state = await self._reply(action="start", consent=True)
        self._tally.games += 1

    async def step(self) -> None:
        shown = self._state["round"]
        guess = guess_for(shown["lines"], random.random() < self._accuracy)
        await self._reply(action="guess", round=shown["id"], guess=guess)
        self._state = await self._reply(action="next", game=self._state["game"])
        if self._state["over"]:
            await self.start()


async def keep_playing(step: Callable[[], Awaitable[object]], tally: Tally, every: float) -> None:
    """A paced player's wait counts from when the guess was due, so a slow server hides nothing."""
    due = time.perf_counter() + random.random() * every
    while True:
        if every:
            await asyncio.sleep(due - time.perf_counter())
        else:
            due = time.perf_counter()
        await step()
        tally.waits.append(time.perf_counter() - due)
        due += every
