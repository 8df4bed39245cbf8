"""Two web processes, two workers and a scheduler, with something broken while people play."""

import json
import resource
import shutil
import socket
import time
from contextlib import ExitStack

import psutil
import psycopg
import pytest
import redis

from generation.fixtures import Fixtures
from tests.end_to_end import servers
from tests.end_to_end.cluster import Cluster, eventually, under_load
from tests.end_to_end.players import WebPlayer, guess_for, handshake
from tests.support import ROOT, manage
from tests.texts import made_up, write_snippets

SECONDS = 4
QUICK = ("clone_study", "--study", "starter", "--to", "quick", "--rounds", 1, "--seconds", SECONDS)
LAUNCH = ("configure_study", "--study", "quick", "--status", "live")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        cluster = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        for name in ("web", "web-2", "worker", "worker-2"):
            cluster.start(name)
        cluster.start("scheduler", "--every", 0.5)
        cluster.manage(*QUICK)
        cluster.manage(*LAUNCH)
        yield cluster


def query(cluster, statement, *values):
    with psycopg.connect(cluster.database) as connection:
        cursor = connection.execute(statement, values)
        return cursor.fetchall() if cursor.description else None


def stock(cluster, slug):
    statement = """SELECT sum(copies), count(DISTINCT seed) FROM game_snippet JOIN game_study s
        ON s.id = study_id WHERE slug = %s AND generator_id IS NOT NULL"""
    return query(cluster, statement, slug)[0]


def low_study(cluster, slug):
    """Its n-gram has five snippets, and workers should bring that to 105."""
    file = write_snippets(cluster.folder / "real.csv", real=made_up(400))
    cluster.manage("import_study", file, "--study", slug)
    cluster.manage("add_generator", "--study", slug, "--generator", "ngram:2", "--count", 5)


class AtStake:
    """A player in sudden death, whose round runs out during the outage."""

    def __init__(self, site):
        self.player = WebPlayer(site)
        self.player.answer(self._start()["round"])
        self.state, self.dealt = self._start(), time.monotonic()
        assert self.state["round"]["sudden_death"]

    def _start(self):
        return self.player.post("studies/quick/games", consent=True)

    def guess(self):
        shown = self.state["round"]
        return self.player.http.post(
            f"/api/rounds/{shown['id']}/guess", json={"guess": guess_for(shown["lines"])}
        )

    def run_out(self):
        time.sleep(max(self.dealt + SECONDS + 0.2 - time.monotonic(), 0))

    def is_spared(self):
        result = eventually(lambda: (reply := self.guess()).is_success and reply.json())
        assert (result["outcome"], result["correct"], result["over"]) == ("void", None, False)
        again = self._start()
        assert (again["game"], again["round"]["number"], again["history"]) == (
            self.state["game"],
            2,
            [True],
        )


def test_a_worker_on_another_machine_gets_the_checkpoint_and_is_killed_in_mid_task(
    cluster, tmp_path
):
    # Weights that only the researcher's machine has, and that it then loses.
    weights = cluster.folder / "researcher" / "weights" / "starter"
    weights.mkdir(parents=True)
    shipped = Fixtures(ROOT / "fixtures").checkpoint("character").read_bytes()
    (weights / "character.safetensors").write_bytes(shipped[:-1] + bytes([shipped[-1] ^ 1]))
    cluster.manage("create_study", "--study", "own", "--generator", "character", "--count", 5)
    shutil.rmtree(weights)
    with under_load(cluster.sites, tmp_path) as crowd:
        eventually(lambda: query(cluster, "SELECT 1 FROM game_job WHERE state = 'running'"))
        for name in ("worker", "worker-2"):
            cluster.processes[name].kill()
        assert stock(cluster, "own") == (5, 5)
        crowd.plays_on()
        for name in ("worker", "worker-2"):
            cluster.start(name)
        for state in ("running", "failed"):  # skip the minute of silence, and then the backoff
            old = "UPDATE game_job SET updated_at = now() - interval '2 min' WHERE state = %s"
            old += " RETURNING 1"
            eventually(lambda state=state, old=old: query(cluster, old, state))
    eventually(lambda: query(cluster, "SELECT state FROM game_job") == [("done",)], 300)
    assert stock(cluster, "own") == (105, 105)
    [[version]] = query(cluster, "SELECT stock_version FROM game_study WHERE slug = 'own'")
    assert redis.from_url(cluster.environment["REDIS_URL"]).keys(f"*{version}")
    assert all((cluster.folder / f"{name}.alive").exists() for name in ("worker", "scheduler"))


def test_a_web_process_is_killed(cluster, tmp_path):
    with under_load(cluster.sites, tmp_path) as crowd:
        cluster.processes["web-2"].kill()
        crowd.plays_on()
        cluster.start("web-2")


def test_all_web_processes_are_killed(cluster, tmp_path):
    with under_load(cluster.sites, tmp_path):
        at_stake = AtStake(cluster.sites[0])
        for name in cluster.ports:
            cluster.processes[name].kill()
        at_stake.run_out()
        for name in cluster.ports:
            cluster.start(name)
        at_stake.is_spared()


def test_a_round_that_runs_out_on_a_working_site_still_ends_the_game(cluster):
    time.sleep(1)  # past the first heartbeat after the last test's outage
    (at_stake := AtStake(cluster.sites[0])).run_out()
    assert at_stake.guess().json().items() >= {"outcome": "timeout", "over": True}.items()


def test_redis_is_flushed_and_then_stopped(cluster, tmp_path):
    with under_load(cluster.sites, tmp_path) as crowd:
        redis.from_url(cluster.environment["REDIS_URL"]).flushall()
        low_study(cluster, "flushed")
        eventually(lambda: stock(cluster, "flushed") == (105, 105))
        cluster.redis.close()
        crowd.plays_on()
        low_study(cluster, "stopped")
        assert WebPlayer(cluster.sites[0]).post("studies/stopped/games", consent=True)["round"]
        assert stock(cluster, "stopped") == (5, 5)
        cluster.start_redis()
        eventually(lambda: stock(cluster, "stopped") == (105, 105))


def test_postgresql_is_restarted(cluster, tmp_path):
    with under_load(cluster.sites, tmp_path):
        at_stake = AtStake(cluster.sites[0])
        cluster.database.stop()
        assert at_stake.guess().status_code == 503
        assert at_stake.player.http.get("/healthz").status_code == 503
        at_stake.run_out()
        cluster.database.start()
        at_stake.is_spared()
    low_study(cluster, "restarted")
    eventually(lambda: stock(cluster, "restarted") == (105, 105))


def test_clients_that_never_read(cluster, tmp_path):
    web = psutil.Process(cluster.processes["web"].pid)
    message = json.dumps({"action": "x"}).encode()
    frames = (bytes([0x81, 0x80 | len(message), 0, 0, 0, 0]) + message) * 1000
    port = cluster.ports["web"]
    with under_load(cluster.sites[:1], tmp_path) as crowd, ExitStack() as stack:
        before = web.memory_info().rss
        for _ in range(5):
            deaf = stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=2))
            deaf.sendall(handshake(port, "/ws/studies/starter"))
            assert b" 101 " in deaf.recv(4096)
            with pytest.raises(OSError, match=r"timed out|reset|Broken"):  # it stops taking more
                deaf.sendall(frames * 2000)
        crowd.plays_on()
        assert web.memory_info().rss - before < 100 * 2**20


def limit_files(processes, size):
    """Any write to a file then fails, as on a full disk."""
    for process in processes:
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def test_the_disk_fills(tmp_path):
    environment = {"BARSORBOTS_DATA": str(tmp_path)}
    for command in (QUICK, LAUNCH):
        manage(*command, environment=environment)
    with servers.site(environment, "--no-worker") as site, under_load([site], tmp_path):
        at_stake = AtStake(site)
        limit_files([site.process], 0)
        assert at_stake.guess().status_code == 503
        at_stake.run_out()
        limit_files([site.process], resource.RLIM_INFINITY)
        at_stake.is_spared()
