"""Many moves in one transaction, games held in memory, and rounds that an outage spoils."""

import copy

import pytest
from django.utils import timezone

from analysis.guesses import guesses_from_rows
from game import leaderboard, outages, players, services
from game.errors import NotFoundError
from game.export import round_rows
from game.models import Game, Round
from game.rules import Author
from tests.game.conftest import ApiPlayer, make_study


def guess_of(player, guess, key=None):
    key = key or players.key_for(player.client.cookies[players.COOKIE].value)
    return services.Move("guess", key, player.state["round"]["id"], timezone.now(), guess)


def test_a_batch_costs_no_more_queries_than_one_move(study, django_assert_max_num_queries):
    crowd = [ApiPlayer() for _ in range(30)]
    moves = [guess_of(player, Author.REAL) for player in crowd if player.start()]
    with django_assert_max_num_queries(6):
        answers = services.play(moves)
    assert [answer["correct"] for answer in answers] == [
        Round.objects.get(id=move.target).correct for move in moves
    ]


def test_in_one_batch_the_first_guess_counts_and_a_strangers_spoils_nothing(player):
    player.start()
    moves = [
        guess_of(player, Author.GENERATED, "a stranger"),
        *(guess_of(player, guess) for guess in Author),
    ]
    refusal, first, second = services.play(moves)
    assert isinstance(refusal, NotFoundError)
    assert (first, Round.objects.get().guess) == (second, "real")


def test_a_game_that_another_process_has_moved_on_is_read_again(player):
    player.start()
    outdated = copy.deepcopy(services.held)
    first = player.answer(right=False)
    services.held.update(outdated)
    assert player.answer(right=True) == first
    outdated = copy.deepcopy(services.held)
    dealt = player.next()["round"]
    services.held.update(outdated)
    assert (player.next()["round"], Round.objects.count(), player.leaderboard()) == (dealt, 2, [])


def test_a_held_game_cannot_come_back_after_its_player_withdraws(player):
    player.start()
    player.post("studies/starter/withdraw")
    assert isinstance(services.play([guess_of(player, Author.REAL)])[0], NotFoundError)
    assert not Round.objects.exists()


@pytest.mark.parametrize("sudden_death", [True, False])
def test_a_void_round_is_played_again_and_costs_nothing(db, clock, sudden_death):
    study, player = make_study(rounds=2, sudden_death=sudden_death), ApiPlayer()
    outages.beat(first=True)
    player.play([True])
    clock.advance(60)  # with no heartbeat
    assert [row["outcome"] for row in round_rows(study)] == ["answered", "void"]
    assert player.next()["round"]["number"] == 2
    state = player.play([True, False] if sudden_death else [True])
    assert (state["over"], state["score"], state["history"][:2]) == (True, 2, [True, True])
    assert guesses_from_rows(round_rows(study))["outcome"].tolist()[:3] == [
        "answered",
        "void",
        "answered",
    ]


def test_in_a_crowd_ranks_come_from_a_recent_count(study, clock, monkeypatch):
    monkeypatch.setattr(leaderboard, "_CROWD", 1)
    for _ in range(12):
        ApiPlayer().play([True] * 5)
    ranks = [
        ApiPlayer().play([True] * score + [False] * (11 - score))["summary"]["rank"]
        for score in (1, 9)
    ]
    assert ranks == [13, 1]


def test_playing_again_from_memory_never_makes_a_second_game_or_repeats_a_snippet(
    player, django_assert_max_num_queries
):
    player.play([False] * 11)
    outdated = copy.deepcopy(services.held)
    with django_assert_max_num_queries(6):
        game = player.start()["game"]
    services.held.update(copy.deepcopy(outdated))
    assert player.start()["game"] == game
    player.play([False] * 11)
    services.held.update(outdated)
    player.play([False] * 11)
    assert (Game.objects.count(), Round.objects.values("snippet").distinct().count()) == (3, 33)
