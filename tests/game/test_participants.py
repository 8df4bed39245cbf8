"""Recruits from Prolific, and anyone's right to their own data."""

import json

import pytest
from django.apps import apps

from game.export import payment_rows, round_rows
from game.models import Player
from tests.game.conftest import ApiPlayer, make_study

LINK = {"PROLIFIC_PID": "5f00aa", "STUDY_ID": "6a11bb", "SESSION_ID": "7c22dd"}


@pytest.fixture
def paid(db, clock):
    return make_study(rounds=3, sudden_death=False, completion_code="C0DE42", debrief="Thanks.")


def refusal(player, **entry):
    response = player.post("studies/starter/games", {"consent": True, **entry})
    return response.status_code, response.json()["error"]


def test_one_run_resumes_in_any_browser_and_ends_with_the_code(paid):
    first, second = ApiPlayer(), ApiPlayer()
    game = first.start(**LINK)["game"]
    first.answer()
    page = first.client.get("/studies/starter", LINK).text
    assert game in page
    assert "C0DE42" not in page + json.dumps(first.read())
    assert second.start(**LINK)["round"]["number"] == 2
    summary = second.play([True, False])["summary"]
    assert (summary["completion_code"], summary["debrief"]) == ("C0DE42", "Thanks.")
    for player in (second, ApiPlayer()):
        again = player.start(**LINK | {"PROLIFIC_PID": "5F00AA"})
        assert (again["game"], again["summary"]["completion_code"]) == (game, "C0DE42")
    assert len(list(round_rows(paid))) == 3


def test_recruiters_ids_are_only_in_the_payment_file(paid):
    (player := ApiPlayer()).start(**LINK)
    player.play([True] * 3)
    rows, [payment] = list(round_rows(paid)), payment_rows(paid)
    assert not any(value in json.dumps(rows) for value in LINK.values())
    expected = LINK | {"participant": rows[0]["participant"], "finished": True, "answers": 3}
    assert payment.items() >= expected.items()


def test_who_is_turned_away(paid):
    ApiPlayer().start(**LINK)
    assert refusal(ApiPlayer())[0] == 403
    assert refusal(ApiPlayer(), **LINK | {"SESSION_ID": "other"})[0] == 409
    for bad in ("{{%PROLIFIC_PID%}}", "=1+1", "x" * 65, 5, ["a"]):
        assert refusal(ApiPlayer(), **LINK | {"PROLIFIC_PID": bad})[0] == 400


def test_two_recruits_can_share_a_computer(paid):
    other, player = LINK | {"PROLIFIC_PID": "other"}, ApiPlayer()
    game = player.start(**LINK)["game"]
    assert game not in player.client.get("/studies/starter", other).text
    assert player.start(**other)["game"] != game
    assert player.start(**LINK)["game"] == game
    assert len({row["participant"] for row in round_rows(paid)}) == 2


def test_deleting_leaves_no_trace_and_allows_no_second_run(paid):
    (stays := ApiPlayer()).start(**LINK | {"PROLIFIC_PID": "stays", "SESSION_ID": "own"})
    (player := ApiPlayer()).start(**LINK)
    player.play([True, False])
    data = player.client.get("/api/studies/starter/data").json()
    assert (data["PROLIFIC_PID"], len(data["rounds"])) == ("5f00aa", 3)
    assert player.post("studies/starter/withdraw").json() == {"deleted_rounds": 3}
    stored = str(
        [list(model.objects.values()) for model in apps.get_app_config("game").get_models()]
    )
    assert not any(
        trace in stored for trace in ("5f00aa", "7c22dd", data["participant"], player.state["game"])
    )
    assert (Player.objects.count(), player.leaderboard()) == (1, [])
    assert [row["game"] for row in round_rows(paid)] == [stays.state["game"]]
    assert refusal(player, **LINK)[0] == 409


def test_deleting_in_one_study_spares_another(study):
    other, player = make_study("other"), ApiPlayer()
    player.play([True])
    player.slug = "other"
    player.play([True])
    player.post("studies/starter/withdraw")
    assert (len(list(round_rows(study))), len(list(round_rows(other)))) == (0, 2)
