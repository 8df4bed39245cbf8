"""Simulated players. They only ever play on a test's own throw-away server."""

import functools
import json

import httpx
from websockets.sync.client import connect

from generation.config import GENERATORS
from generation.fixtures import Fixtures
from tests.support import ROOT


@functools.cache
def _generated():
    records = map(Fixtures(ROOT / "fixtures").read_generated, GENERATORS)
    return {tuple(snippet["lines"]) for record in records for snippet in record["snippets"]}


def guess_for(lines, right=True):
    return "generated" if (tuple(lines) in _generated()) == right else "real"


class WebPlayer:
    address = "127.0.0.1"  # that a proxy would report for its socket

    def __init__(self, site):
        self.url = site.url
        self.http = httpx.Client(base_url=site.url, trust_env=False, timeout=60)
        self.http.get("/")
        self.http.headers["X-CSRFToken"] = self.http.cookies["csrftoken"]

    def post(self, path, **body):
        return self.http.post(f"/api/{path}", json=body).raise_for_status().json()

    def start(self):
        return self.post("studies/starter/games", consent=True)

    def answer(self, round_, right=True):
        return self.post(f"rounds/{round_['id']}/guess", guess=guess_for(round_["lines"], right))

    def play(self, answers):
        return [self.answer(self.start()["round"], right) for right in answers]

    def socket(self, path="/ws/studies/starter", origin=None):
        cookie = {"Cookie": f"barsorbots_player={self.http.cookies['barsorbots_player']}"}
        cookie["X-Forwarded-For"] = self.address
        address = self.url.replace("http", "ws") + path
        return connect(address, origin=origin or self.url, additional_headers=cookie, proxy=None)


def receive(socket, key, until=lambda _: True):
    """The next message that has `key`, skipping others."""
    while True:
        message = json.loads(socket.recv(timeout=30))
        if key in message and until(message[key]):
            return message


def handshake(port, path, **headers):
    """What opens a WebSocket, for a client that has no library."""
    headers |= {"Host": f"127.0.0.1:{port}", "Origin": f"http://127.0.0.1:{port}"}
    headers |= {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "13"}
    headers |= {"Sec-WebSocket-Key": "A" * 22 + "=="}
    lines = [f"GET {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", ""]).encode()
