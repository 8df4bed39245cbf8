"""The services of docker-compose.yml as plain processes, and a crowd that keeps playing."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager, suppress

import httpx
from websockets.exceptions import WebSocketException

from tests.end_to_end import servers
from tests.end_to_end.players import WebPlayer, guess_for, receive
from tests.support import ROOT, manage

SECRETS = {
    "POSTGRES_PASSWORD": "a",
    "REDIS_PASSWORD": "b",
    "BARSORBOTS_SECRET_KEY": "0123456789abcdef" * 4,
}
_READY = {"serve": "Play at", "worker": "ready", "scheduler": "is running"}


def compose_config(*options, secrets=SECRETS):
    command = [
        servers.program("docker-compose"),
        "--env-file",
        os.devnull,
        *options,
        "config",
        "--format",
        "json",
    ]
    return subprocess.run(
        command,
        cwd=ROOT,
        env={"PATH": os.environ["PATH"], **secrets},
        capture_output=True,
        text=True,
    )


def eventually(check, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


class Cluster:
    """Each process has a data folder of its own, as if on a machine of its own."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.processes = folder, stack, {}
        self.database, self.redis_port = (
            stack.enter_context(servers.postgresql()),
            servers.free_port(),
        )
        self.redis = stack.enter_context(ExitStack())
        self.start_redis()
        self.environment = {
            "DATABASE_URL": self.database,
            "REDIS_URL": f"redis://127.0.0.1:{self.redis_port}",
            "BARSORBOTS_SECRET_KEY": SECRETS["BARSORBOTS_SECRET_KEY"],
            "BARSORBOTS_DATA": str(folder / "researcher"),
        }
        self.services = json.loads(compose_config().stdout)["services"]
        self.ports = {name: servers.free_port() for name in ("web", "web-2")}
        self.sites = [
            servers.Site(f"http://127.0.0.1:{port}", self.environment, None)
            for port in self.ports.values()
        ]

    def start_redis(self):
        self.redis.enter_context(servers.redis(self.redis_port))

    def start(self, name, *options):
        local = {
            "0.0.0.0": "127.0.0.1",
            "8000": self.ports.get(name),
            "/tmp/alive": self.folder / f"{name}.alive",
        }
        command = (self.services.get(name) or self.services["worker"])["command"]
        arguments = [
            sys.executable,
            ROOT / "manage.py",
            *(local.get(word, word) for word in command),
            *options,
        ]
        environment = os.environ | self.environment | {"BARSORBOTS_DATA": str(self.folder / name)}
        process = servers.running(arguments, lambda log: _READY[command[0]] in log, env=environment)
        self.processes[name] = self.stack.enter_context(process)

    def manage(self, *arguments):
        return manage(*arguments, environment=self.environment)


class Crowd:
    """Each always knows the answer, and goes to another process or transport when one fails."""

    def __init__(self, sites):
        self.sites, self.acknowledged, self.is_playing, self.errors = sites, [], True, []

    def _ask(self, player, socket, message):
        if socket:
            socket.send(json.dumps(message))
            answer = receive(socket, "status")
            return answer["status"], answer["reply"]
        path = f"rounds/{message['round']}/guess" if "round" in message else "studies/starter/games"
        response = player.http.post(f"/api/{path}", json=message)
        return response.status_code, response.json()

    def _some_rounds(self, player, socket):
        for _ in range(20):
            status, state = self._ask(player, socket, {"action": "start", "consent": True})
            if status == 200 and (shown := state["round"]):
                guess = {
                    "action": "guess",
                    "round": shown["id"],
                    "guess": guess_for(shown["lines"]),
                }
                status, result = self._ask(player, socket, guess)
                if status == 200 and result["outcome"] == "answered":
                    self.acknowledged.append(shown["id"])
            if status not in (200, 503):
                self.errors.append(status)
            time.sleep(0.1)

    def _play(self, player):
        while self.is_playing:
            player.http.base_url = player.url = random.choice(self.sites).url
            with suppress(OSError, WebSocketException, httpx.TransportError), ExitStack() as stack:
                self._some_rounds(
                    player, stack.enter_context(player.socket()) if random.random() < 0.7 else None
                )
            time.sleep(0.05)

    def plays_on(self):
        wanted = len(self.acknowledged) + 30
        eventually(lambda: len(self.acknowledged) >= wanted, 60)


@contextmanager
def under_load(sites, folder):
    """Afterwards play must go on, and every acknowledged guess must be in the export once."""
    crowd = Crowd(sites)
    threads = [threading.Thread(target=crowd._play, args=[WebPlayer(sites[0])]) for _ in range(8)]
    for thread in threads:
        thread.start()
    try:
        crowd.plays_on()
        yield crowd
        crowd.plays_on()
    finally:
        crowd.is_playing = False
        for thread in threads:
            thread.join()
    manage("export_guesses", "--output", folder / "all.jsonl", environment=sites[0].environment)
    rows = list(map(json.loads, (folder / "all.jsonl").read_text().splitlines()))
    right = [row["round_id"] for row in rows if row["correct"]]
    assert len(set(crowd.acknowledged)) == len(crowd.acknowledged)
    assert set(crowd.acknowledged) <= set(right)
    assert len({(row["game"], row["number"]) for row in rows}) == len(rows)
    assert not any(row["correct"] is False for row in rows)
    assert crowd.errors == []
