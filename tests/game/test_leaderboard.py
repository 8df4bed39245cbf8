from django.test import Client

from game.models import Player
from tests.game.conftest import ApiPlayer, make_study


def named(name, slug="starter"):
    player = ApiPlayer(slug)
    assert player.post("player", {"name": name}).json() == {"name": name}
    return player


def game_scoring(score):
    return [True] * score + [False] * (11 - score)


def test_the_top_ten_has_each_players_best_and_the_earlier_of_a_tie_first(study, clock):
    for name, scores in {"Ada": [2, 9, 4], "Bo": [9], **{f"P{n}": [n] for n in range(9)}}.items():
        player = named(name)
        for score in scores:
            clock.advance(1)
            summary = player.play(game_scoring(score))["summary"]
    assert player.leaderboard() == [("Ada", 9), ("Bo", 9), *((f"P{n}", n) for n in range(8, 0, -1))]
    assert (summary["rank"], summary["players"], summary["best"]) == (3, 11, 8)


def test_an_unfinished_game_counts_and_only_in_its_own_study(study):
    make_study("other")
    named("Ada").play([True] * 3)
    assert ApiPlayer().leaderboard() == [("Ada", 3)]
    assert ApiPlayer("other").leaderboard() == []


def test_the_name_on_the_page_is_the_name_on_the_board(player):
    shown = player.client.get("/").context["settings"]["name"]
    player.play([True])
    assert player.leaderboard() == [(shown, 1)]


def test_staff_can_hide_a_name_and_renaming_does_not_undo_it(study, admin_client):
    player = named("Rude")
    player.play([True])
    selection = {"_selected_action": Player.objects.get().pk}
    Client().post("/admin/game/player/", {"action": "hide_names", **selection})
    assert player.leaderboard() == [("Rude", 1)]
    admin_client.post("/admin/game/player/", {"action": "hide_names", **selection})
    player.post("player", {"name": "Ruder"})
    assert player.leaderboard() == [("Name withheld", 1)]
    admin_client.post("/admin/game/player/", {"action": "show_names", **selection})
    assert player.leaderboard() == [("Ruder", 1)]


def test_staff_cannot_change_a_study_or_delete_a_player(study, admin_client):
    named("Ada")
    assert admin_client.get(f"/admin/game/study/{study.pk}/change/").status_code == 200
    assert admin_client.post(f"/admin/game/study/{study.pk}/change/").status_code == 403
    assert (
        admin_client.post(f"/admin/game/player/{Player.objects.get().pk}/delete/").status_code
        == 403
    )
