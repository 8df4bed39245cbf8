"""A running site, over real HTTP and WebSockets, on both databases."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from threading import Barrier

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from generation.config import GENERATORS
from tests.end_to_end import servers
from tests.end_to_end.cluster import eventually
from tests.end_to_end.players import WebPlayer, guess_for, receive
from tests.support import manage
from tests.texts import made_up, write_snippets


def six_at_once(action):
    barrier = Barrier(6)

    def together(index):
        barrier.wait()
        return action(index)

    with ThreadPoolExecutor(6) as pool:
        return list(pool.map(together, range(6)))


def export(site, path):
    manage("export_guesses", "--output", path, environment=site.environment)
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_six_simultaneous_requests_make_one_game_one_round_and_one_guess(site, tmp_path):
    player = WebPlayer(site)
    states = six_at_once(lambda _: player.start())
    game, firsts = states[0]["game"], []
    for _ in range(8):
        assert len({(state["game"], state["round"]["id"]) for state in states}) == 1
        results = six_at_once(lambda n, r=states[0]["round"]: player.answer(r, right=n % 2 == 0))
        assert results == [results[0]] * 6
        firsts.append(results[0]["correct"])
        states = six_at_once(lambda _: player.post(f"games/{game}/next"))
    assert states[0]["score"] == sum(firsts)
    stored = [row["correct"] for row in export(site, tmp_path / "a.jsonl") if row["game"] == game]
    assert stored == [*firsts, None]


def ask(socket, **message):
    socket.send(json.dumps(message))
    return receive(socket, "status")


def test_the_socket_plays_the_same_game_as_http(site):
    player = WebPlayer(site)
    with player.socket() as socket, WebPlayer(site).socket() as stranger:
        state = ask(socket, action="start", consent=True)["reply"]
        assert player.start()["round"]["id"] == state["round"]["id"]
        guess = {"round": state["round"]["id"], "guess": guess_for(state["round"]["lines"])}
        assert ask(stranger, action="guess", **guess)["status"] == 404
        assert ask(stranger, action="read", game=state["game"])["status"] == 404
        result = ask(socket, action="guess", **guess)["reply"]
        assert (result["correct"], result) == (True, player.answer(state["round"], right=False))
        assert ask(socket, action="next", game=state["game"])["reply"]["round"]["number"] == 2


def test_a_move_over_http_needs_the_token_our_origin_and_its_method(site):
    player = WebPlayer(site)
    path = f"/api/games/{player.start()['game']}/next"
    doubts = [
        {"X-CSRFToken": ""},
        {"X-CSRFToken": "x" * 32},
        {"Origin": "https://elsewhere.test"},
        {"Host": "elsewhere.test"},
    ]
    assert [player.http.post(path, headers=doubt).status_code for doubt in doubts] == [
        403,
        403,
        403,
        400,
    ]
    assert player.http.get(path).status_code == 405
    assert player.http.post(path, content=iter([b" " * 3000] * 2)).status_code == 413
    assert player.http.post(path, headers={"Origin": site.url}).json()["round"]["number"] == 1


def test_bad_messages_are_refused(site):
    with WebPlayer(site).socket() as socket:
        for message in ("{", "[]", b"\xff", '{"action": []}', '{"action": "rename", "name": 1}'):
            socket.send(message)
            assert receive(socket, "status")["status"] == 400
        socket.send(" " * 5000)
        with pytest.raises(ConnectionClosed):
            receive(socket, "status")


@pytest.mark.parametrize(
    "options",
    [
        {"origin": "https://elsewhere.test"},
        {"origin": "http://127.0.0.1:1"},
        {"path": "/ws/studies/unknown"},
        {"path": "/elsewhere"},
    ],
)
def test_sockets_from_other_pages_or_for_other_paths_are_refused(site, options):
    with pytest.raises(InvalidStatus, match="403"), WebPlayer(site).socket(**options):
        pass


def test_the_leaderboard_is_live_across_web_processes(site):
    with servers.site(site.environment) as second, WebPlayer(second).socket() as watcher:
        receive(watcher, "leaderboard")
        player = WebPlayer(site)
        player.play([True] * 12)
        player.post("player", name="Live Wire")
        board = receive(watcher, "leaderboard", lambda top: top and top[0]["name"] == "Live Wire")
        assert board["leaderboard"][0] == {"name": "Live Wire", "score": 12}


def test_a_killed_server_loses_no_guess_and_keeps_the_deadline(site):
    with servers.site(site.environment) as doomed:
        player = WebPlayer(doomed)
        player.play([True, True])
        before = player.start()
        [worker] = psutil.Process(doomed.process.pid).children()
        doomed.process.kill()
    player.http.base_url = site.url
    after = player.start()
    assert (after["score"], after["round"]["id"]) == (2, before["round"]["id"])
    assert after["round"]["remaining_ms"] < before["round"]["remaining_ms"]
    eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE, 30)


def test_the_worker_that_serve_starts_tops_up_stock(site, tmp_path):
    def run(*arguments):
        return json.loads(
            manage(*arguments, "--study", "low", "--json", environment=site.environment).stdout
        )

    run("import_study", write_snippets(tmp_path / "a.csv", real=made_up(100)))
    add = ("add_generator", "--generator", "ngram:2", "--count", 5)
    eventually(lambda: run(*add)["snippets"] == 105)


def test_no_visitors_address_is_stored_or_logged(site):
    player = WebPlayer(site)
    player.http.headers["X-Forwarded-For"] = "203.0.113.77"
    player.play([True])
    assert player.http.get("/missing").status_code == 404
    files = filter(Path.is_file, Path(site.environment["BARSORBOTS_DATA"]).rglob("*"))
    stored = b"".join(map(Path.read_bytes, files))
    assert b"203.0.113.77" not in stored
    assert b"127.0.0.1" not in stored
    assert site.process.output().split("Play at")[1].count("\n") == 1


def test_play_then_export_then_fit(site, tmp_path):
    rng = Random(0)
    for _ in range(16):
        WebPlayer(site).play([rng.random() < 0.7 for _ in range(16)])
    rows = export(site, tmp_path / "guesses.jsonl")
    answered = [row for row in rows if row["outcome"] == "answered"]
    assert all(row["truth"] == guess_for(row["text"].split("\n")) for row in rows)
    assert all(row["correct"] == (row["guess"] == row["truth"]) for row in answered)

    # One database is fitted directly and the other through its export, to cover both routes.
    manage("export_guesses", "--output", tmp_path / "guesses.csv", environment=site.environment)
    source = [] if "DATABASE_URL" in site.environment else ["--input", tmp_path / "guesses.csv"]
    options = [*source, "--output", tmp_path, "--json"]
    fit = json.loads(
        manage("fit_authenticity_model", *options, environment=site.environment).stdout
    )
    assert fit["guesses"] == sum(row["truth"] == "generated" for row in answered)
    assert tuple(fit["generators"]) == GENERATORS
    assert all(0 < g["lower"] < g["median"] < g["upper"] < 1 for g in fit["generators"].values())
