"""The rules of a game, through the HTTP API."""

from uuid import uuid4

import pytest
from django.db import IntegrityError
from django.test import Client

from game.export import round_rows
from game.models import Game, Player, Round
from tests.game.conftest import ApiPlayer, make_study


def test_an_open_round_says_nothing_about_its_author(player):
    state = player.start()
    assert (state["score"], state["over"], state["result"]) == (0, False, None)
    assert state["round"] == {
        "id": str(Round.objects.get().id),
        "number": 1,
        "lines": Round.objects.get().snippet.text.split("\n"),
        "remaining_ms": 15_000,
        "sudden_death": False,
    }


def test_the_reveal_credits_the_poet_or_names_the_model(player):
    player.start()
    reveals = set()
    for _ in range(60):
        result = player.answer()
        reveals.add((result["truth"], result["generator"], result["credit"]))
        player.next()
    assert reveals == {
        ("real", None, "A poet"),
        ("generated", "alpha", "About alpha"),
        ("generated", "beta", "About beta"),
    }


def test_ten_safe_rounds_and_then_sudden_death(player):
    state = player.play([True] + [False] * 8)
    assert (state["round"]["number"], state["round"]["sudden_death"]) == (10, False)
    state = player.play([False])
    assert (state["over"], state["round"]["sudden_death"]) == (False, True)
    player.play([True, True])
    result = player.answer(right=False)
    assert (result["correct"], result["score"], result["over"]) == (False, 3, True)
    assert (player.next()["over"], player.state["round"]) == (True, None)
    assert Round.objects.count() == 13
    assert player.state["game"] != player.start()["game"]


def test_the_end_names_the_models_that_fooled_the_player(player):
    summary = player.play([False] * 11)["summary"]
    fooled = {entry["generator"]: entry["times"] for entry in summary["fooled_by"]}
    for name in ("alpha", "beta"):
        assert fooled.get(name, 0) == Round.objects.filter(snippet__generator__name=name).count()


def test_a_reload_keeps_the_snippet_and_the_deadline(player, clock):
    dealt = player.start()["round"]
    clock.advance(6)
    for again in (player.read, player.start, player.next):
        assert again()["round"] == {**dealt, "remaining_ms": 9_000}
    assert Round.objects.count() == 1


def test_the_clock_waits_between_rounds(player, clock):
    player.start()
    result = player.answer()
    clock.advance(600)
    assert (player.read()["round"], player.state["result"]) == (None, result)
    assert player.next()["round"]["remaining_ms"] == 15_000


def test_a_repeated_guess_returns_the_first_result_for_ever(player, clock):
    first_round = player.start()
    first = player.answer(right=False)
    player.play([True] * 9 + [False])
    clock.advance(60)
    player.state = first_round
    assert player.answer(right=True) == first
    assert Game.objects.get().score == 9


@pytest.mark.parametrize(
    ("seconds", "stored"), [(15, ("answered", True, 15_000)), (15.001, ("timeout", None, None))]
)
def test_a_late_guess_is_a_timeout_and_not_a_wrong_answer(player, clock, seconds, stored):
    player.start()
    clock.advance(seconds)
    result = player.answer()
    assert Round.objects.values_list("outcome", "correct", "response_ms").get() == stored
    assert (result["outcome"], result["score"], result["over"]) == (
        stored[0],
        bool(stored[1]),
        False,
    )


@pytest.mark.parametrize("action", ["answer", "read", "next"])
def test_a_timeout_ends_sudden_death(player, clock, action):
    player.play([True] * 10)
    clock.advance(16)
    reply = getattr(player, action)()
    assert (reply["over"], reply["score"]) == (True, 10)


def test_leaving_does_not_dodge_sudden_death(player, clock):
    abandoned = player.play([True] * 10)["game"]
    clock.advance(3600)
    state = player.start()
    assert (state["game"] != abandoned, state["score"]) == (True, 0)
    assert Game.objects.get(id=abandoned).ended_at


def test_an_abandoned_game_keeps_its_rounds(study, player, clock):
    player.play([True, False])

    def exported():
        return [(row["number"], row["outcome"], row["correct"]) for row in round_rows(study)]

    assert exported() == [(1, "answered", True), (2, "answered", False), (3, "open", None)]
    clock.advance(16)
    assert exported()[2] == (3, "timeout", None)


def test_the_client_cannot_set_score_or_time(player, clock):
    round_id = player.start()["round"]["id"]
    clock.advance(2)
    player.post(f"rounds/{round_id}/guess", {"guess": "real", "score": 99, "response_ms": 1})
    assert Game.objects.get().score <= 1
    assert Round.objects.get().response_ms == 2000


def test_another_players_round_looks_like_no_round_at_all(player):
    state, stranger = player.start(), ApiPlayer()
    stranger.start()
    for game, round_id in [(state["game"], state["round"]["id"]), (uuid4(), uuid4()), ("x", "1")]:
        replies = [
            stranger.client.get(f"/api/games/{game}"),
            stranger.post(f"games/{game}/next"),
            stranger.post(f"rounds/{round_id}/guess", {"guess": "real"}),
        ]
        assert [(reply.status_code, list(reply.json())) for reply in replies] == [
            (404, ["error"])
        ] * 3
    assert player.read() == state


def test_a_player_never_sees_a_snippet_twice_and_is_told_when_stock_ends(db):
    make_study("small", stock=4, rounds=0)
    player = ApiPlayer("small")
    player.play([False])
    player.start()
    while not player.state["over"]:
        player.answer()
        player.next()
    assert player.post("studies/small/games", {"consent": True}).status_code == 409
    seen = list(Round.objects.values_list("snippet", flat=True))
    assert len(seen) == len(set(seen))
    assert Game.objects.count() == 2


def test_nothing_is_stored_without_consent(player):
    for body in ({}, {"consent": False}, {"consent": "no"}):
        assert player.post("studies/starter/games", body).status_code == 400
    assert not Player.objects.exists()


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"guess": "maybe"}, 400),
        ({"guess": ["real"]}, 400),
        ("[1]", 400),
        ("{", 400),
        (b"\xff\xfe\xfd", 400),
        ("[" * 4000, 400),
    ],
    ids=range(6),
)
def test_a_bad_guess_gets_a_message_and_leaves_the_round_open(player, body, status):
    reply = player.post(f"rounds/{player.start()['round']['id']}/guess", body)
    assert (reply.status_code, bool(reply.json()["error"])) == (status, True)
    assert Round.objects.get().is_open


def test_changes_need_post_the_csrf_header_and_the_cookie(player):
    path = "/api/studies/starter/games"
    assert player.client.get(path).status_code == 405
    assert player.client.post(path, {"consent": True}, "application/json").status_code == 403
    assert Client().post(path, {"consent": True}, "application/json").status_code == 403


def test_the_database_refuses_a_timeout_that_is_also_wrong(player):
    player.start()
    with pytest.raises(IntegrityError):
        Round.objects.update(outcome="timeout", correct=False)


def test_a_round_costs_a_fixed_number_of_queries(player, django_assert_max_num_queries):
    player.play([True] * 20)
    with django_assert_max_num_queries(3 + 5):  # the test's own three look up the answer
        player.answer()
    with django_assert_max_num_queries(4):
        player.next()
