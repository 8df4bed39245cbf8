"""Start-up, a round over each transport, and the export, on a throw-away SQLite site."""

import json
import tempfile
import time
from collections.abc import Callable
from statistics import median, quantiles
from typing import Any

from benchmarks.timing import time_python
from tests.end_to_end import servers
from tests.end_to_end.players import WebPlayer, guess_for, receive

ROUNDS = 300


def time_start(label: str, environment: dict[str, str]) -> None:
    started = time.perf_counter()
    with servers.site(environment) as site:
        WebPlayer(site).start()
        print(f"{label} start, to the first round: {time.perf_counter() - started:.1f} s")


def time_rounds(label: str, state: dict[str, Any], ask: Callable[..., dict[str, Any]]) -> None:
    times = []
    for _ in range(ROUNDS):
        guess = guess_for(state["round"]["lines"])
        started = time.perf_counter()
        ask(action="guess", round=state["round"]["id"], guess=guess)
        state = ask(action="next", game=state["game"])
        times.append(1000 * (time.perf_counter() - started))
    slowest = quantiles(times, n=100)[-1]
    print(f"guess and next, {label}: median {median(times):.1f} ms, p99 {slowest:.1f} ms")


def time_play(site: Any) -> None:
    player = WebPlayer(site)

    def over_http(action: str, round: str = "", game: str = "", **body: str) -> dict[str, Any]:
        return player.post(f"rounds/{round}/guess" if round else f"games/{game}/{action}", **body)

    time_rounds("HTTP", player.start(), over_http)
    player = WebPlayer(site)
    with player.socket() as socket:

        def over_socket(**message: str) -> dict[str, Any]:
            socket.send(json.dumps(message))
            return receive(socket, "status")["reply"]

        time_rounds("WebSocket", player.start(), over_socket)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        environment = {"BARSORBOTS_DATA": folder, "DATABASE_URL": "", "REDIS_URL": ""}
        for label in ("first", "second", "third"):
            time_start(label, environment)
        with servers.site(environment) as site:
            time_play(site)
        for suffix in ("csv", "jsonl", "parquet"):
            command = ["manage.py", "export_guesses", "--output", f"{folder}/out.{suffix}"]
            time_python(
                f"export {2 * ROUNDS} rounds to {suffix}", *command, environment=environment
            )


if __name__ == "__main__":
    main()
