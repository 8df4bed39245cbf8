"""Guesses under load, beside the same game on oTree, on throw-away servers.

python -m benchmarks.load [--otree PROJECT OTREE_COMMAND] [--stored ROUNDS] [CASE...]
"""

import argparse
import asyncio
import gc
import html
import os
import random
import re
import resource
import secrets
import shutil
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import quantiles
from typing import Any, NamedTuple

import httpx
import psutil
import psycopg
import uvloop

from benchmarks.crowd import Player, Requests, Socket, Tally, keep_playing
from benchmarks.filling import fill
from benchmarks.timing import time_python
from tests.end_to_end import servers

Step = Callable[[], Awaitable[object]]
Join = Callable[[int, Tally], Awaitable[tuple[Any, Step]]]  # a player's connection, and one guess


class Case(NamedTuple):
    players: int = 50
    every: float = 0  # seconds between one player's guesses
    accuracy: float = 1  # so that, as on oTree, no game ends
    database: str = "postgresql"
    http: bool = False
    seconds: int = 15
    warm_up: int = 3


PEOPLE = 0.58  # their accuracy in the original game
CASES = {
    "flat-out": Case(),
    "short-games": Case(accuracy=PEOPLE),
    "500": Case(500, 5, seconds=30, warm_up=10),
    "5000": Case(5000, 5, PEOPLE, seconds=60, warm_up=10),
    "sqlite": Case(database="sqlite"),
    "sqlite-5000": Case(5000, 5, PEOPLE, "sqlite", seconds=60, warm_up=10),
    "http": Case(http=True),
}
ON_OTREE = ("flat-out", "500")


def cpu_seconds(processes: list[Any]) -> float:
    families = [
        each
        for p in map(psutil.Process, (p.pid for p in processes))
        for each in (p, *p.children(True))
    ]
    return sum(sum(each.cpu_times()[:4]) for each in families)


async def measure(label: str, case: Case, join: Join, processes: list[Any]) -> None:
    tally, turns = Tally(), asyncio.Semaphore(10)

    async def arrive(number: int) -> tuple[Any, asyncio.Task[None]]:
        async with turns:
            connection, step = await join(number, tally)
        # Each plays from arriving, so that games do not all end together.
        return connection, asyncio.create_task(keep_playing(step, tally, case.every))

    began = time.perf_counter()
    crowd = await asyncio.gather(*map(arrive, range(case.players)))
    arrived = time.perf_counter() - began
    gc.freeze()
    await asyncio.sleep(case.warm_up)
    tally.waits, tally.boards, tally.games = [], 0, 0
    cpu, began = cpu_seconds(processes), time.perf_counter()
    await asyncio.sleep(case.seconds)
    guesses, seconds, cpu = (
        len(tally.waits),
        time.perf_counter() - began,
        cpu_seconds(processes) - cpu,
    )
    for connection, task in crowd:
        if task.done():
            task.result()
        task.cancel()
        connection.transport.abort()
    waits = quantiles(tally.waits, n=100)
    print(
        f"{label}: {guesses / seconds:,.0f} guesses/s, {1000 * cpu / guesses:.2f} CPU ms each, "
        f"median {1000 * waits[49]:,.0f} ms, p99 {1000 * waits[98]:,.0f} ms; "
        f"{tally.games:,} new games, {tally.boards:,} boards; all in after {arrived:.0f} s",
        flush=True,
    )


async def join_ours(port: int, case: Case, number: int, tally: Tally) -> tuple[Any, Step]:
    connection: Socket | Requests
    if case.http:
        await (connection := Requests()).open(port)
    else:
        headers = {"Cookie": f"barsorbots_player={secrets.token_hex(32)}"}
        if case.every:  # paced like people, so the rate limits apply: 200 to an address
            headers["X-Forwarded-For"] = f"198.51.100.{number // 200}"
        await (connection := Socket(tally)).open(port, "/ws/studies/starter", **headers)
    await (player := Player(connection.ask, tally, case.accuracy)).start()
    return connection, player.step


def run_ours(label: str, case: Case, stored: int) -> None:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        environment, processes = (
            {"BARSORBOTS_DATA": folder, "DATABASE_URL": "", "REDIS_URL": ""},
            [],
        )
        if case.database == "postgresql":
            environment["DATABASE_URL"] = database = stack.enter_context(servers.postgresql())
            environment["REDIS_URL"] = stack.enter_context(servers.redis(servers.free_port()))
            processes.append(database.process)
        site = stack.enter_context(servers.site(environment, "--no-worker"))
        join = partial(join_ours, httpx.URL(site.url).port or 0, case)
        uvloop.run(measure(label, case, join, [*processes, site.process]))
        if stored:
            fill(database, stored)
            uvloop.run(
                measure(
                    f"{label}, {stored:,} rounds stored", case, join, [*processes, site.process]
                )
            )
            command = ["manage.py", "export_guesses", "--output", f"{folder}/all.csv"]
            time_python("their export", *command, environment=environment)


@contextmanager
def otree(project: Path, command: str) -> Iterator[tuple[int, Any, Any]]:
    with tempfile.TemporaryDirectory() as folder, servers.postgresql() as database:
        copy, port = (
            shutil.copytree(project, f"{folder}/game", copy_function=shutil.copyfile),
            servers.free_port(),
        )
        Path(copy).chmod(0o700)
        Path(copy, "_static").mkdir(exist_ok=True)
        variables = {
            "DATABASE_URL": database.replace("postgres:", "postgresql:"),
            "OTREE_PRODUCTION": "1",
        }
        path = f"{Path(command).parent}{os.pathsep}{os.environ['PATH']}"
        options: dict[str, Any] = {"cwd": copy, "env": os.environ | variables | {"PATH": path}}
        subprocess.run(
            [command, "resetdb", "--noinput"], check=True, capture_output=True, **options
        )
        serve = [command, "prodserver", f"127.0.0.1:{port}"]
        with servers.running(serve, lambda _: servers.is_listening(port), **options) as process:
            children = psutil.Process(process.pid).children(True)
            yield port, database, process
        for child in filter(psutil.Process.is_running, children):
            child.kill()


def run_otree(label: str, case: Case, project: Path, command: str) -> None:
    with otree(project, command) as (port, database, process):
        web = httpx.Client(
            base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=600, follow_redirects=True
        )
        session = {"session_config_name": "live", "num_participants": case.players}
        web.post("/api/sessions", json=session).raise_for_status()
        with psycopg.connect(database) as connection:
            codes = connection.execute("SELECT code FROM otree_participant").fetchall()
        pages = (web.get(f"/InitializeParticipant/{code}").text for [code] in codes)
        paths = [html.unescape(re.findall(r"/live\?[^\"']+", page)[0]) for page in pages]

        async def join(number: int, tally: Tally) -> tuple[Any, Step]:
            await (socket := Socket(tally)).open(port, paths[number])
            await socket.ask({})
            return socket, lambda: socket.ask({"guess": random.random() < 0.5})

        uvloop.run(measure(label, case, join, [database.process, process]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--otree", nargs=2)
    parser.add_argument("--stored", type=int, default=0, help="measure again with this many rounds")
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    for name in arguments.cases:
        if arguments.otree and name in ON_OTREE:
            run_otree(f"oTree, {name}", CASES[name], Path(arguments.otree[0]), arguments.otree[1])
        run_ours(name, CASES[name], arguments.stored)


if __name__ == "__main__":
    main()
