"""Each setting of a study, as a player meets it and as the export records it."""

import json

import pytest

from game.export import round_rows
from game.models import Round, Study
from generation.presenting import Formatter
from tests.game.conftest import ApiPlayer, make_study

pytestmark = pytest.mark.usefixtures("db", "clock")
SHORT = {"rounds": 4, "sudden_death": False}


def is_generated(lines):
    return lines[-1][0] in "23"


def test_a_pair_has_one_of_each_in_either_order_and_the_guess_is_about_the_first():
    study, player, expected = make_study(layout="paired", rounds=30), ApiPlayer(), []
    for number in range(30):
        shown = player.start()["round"]
        first = is_generated(shown["lines"])
        assert is_generated(shown["second_lines"]) != first
        guess = "real" if number % 2 else "generated"
        result = player.post(f"rounds/{shown['id']}/guess", {"guess": guess}).json()
        assert result["truth"] == ("generated" if first else "real")
        assert result["correct"] == (guess == result["truth"])
        expected.append(
            (not first, result["correct"], "generated" if result["correct"] else "real")
        )
    rows = list(round_rows(study))
    assert [(row["real_first"], row["correct"], row["guess"]) for row in rows] == expected
    assert {row["real_first"] for row in rows} == {True, False}
    assert all(is_generated(r["text"].split()) > is_generated(r["real_text"].split()) for r in rows)


def test_a_mixed_study_deals_both_kinds():
    study = make_study(layout="mixed", rounds=30)
    ApiPlayer().play([True] * 30)
    assert {row["paired"] for row in round_rows(study)} == {True, False}


@pytest.mark.parametrize("layout", ["single", "paired"])
def test_practice_and_checks_are_marked_and_score_nothing(layout):
    study = make_study(practice_rounds=2, attention_checks=3, layout=layout, **SHORT)
    (player := ApiPlayer()).start()
    while shown := player.state["round"]:
        if "please choose" in (line := shown["lines"][-1]):
            guess = "real" if line.endswith(("real", "text a")) else "generated"
            assert player.post(f"rounds/{shown['id']}/guess", {"guess": guess}).json()["correct"]
        else:
            player.answer()
        player.next()
    phases = [row["phase"] for row in round_rows(study)]
    assert phases[:2] == ["practice"] * 2
    assert sorted(phases[2:]) == ["attention"] * 3 + ["main"] * 4
    assert (player.state["over"], player.state["score"]) == (True, 4)


def test_without_feedback_nothing_tells_whether_an_answer_was_right():
    make_study(feedback=False, **SHORT)
    seen = []
    for right in (True, False):
        (player := ApiPlayer()).start()
        result = player.answer(right)
        [own] = player.client.get("/api/studies/starter/data").json()["rounds"]
        state = player.read() | {"game": None, "result": None}
        seen.append((result | {"lines": None}, state, own["truth"], player.leaderboard()))
    assert seen[0] == seen[1]
    assert player.play([True] * 3)["score"] == 3


def test_without_a_leaderboard_nobody_is_ranked():
    make_study(leaderboard=False, **SHORT)
    assert (player := ApiPlayer()).play([True] * 4)["summary"]["rank"] is None
    assert player.leaderboard() == []


@pytest.mark.parametrize("bad", [None, 0, 9, "2", True, 1.5, [1]])
def test_ratings_are_required_and_exported(bad):
    study, player = make_study(confidence=True, expertise_question="How much?"), ApiPlayer()
    refusal = player.post("studies/starter/games", {"consent": True, "expertise": bad})
    assert refusal.status_code == 400
    player.start(expertise=4)
    assert "confidence" in player.answer(confidence=bad)["error"]
    player.answer(confidence=2)
    assert [(row["confidence"], row["expertise"]) for row in round_rows(study)] == [(2, 4)]


@pytest.mark.parametrize(
    ("masking", "shown"),
    [("slurs", "shit, c*****"), ("explicit", "s***, c*****"), ("none", "shit, coolie")],
)
def test_masking(masking, shown):
    assert Formatter(masking=masking).text(" Shit ,  COOLIE\n\n") == shown


def test_a_draft_is_hidden_from_players():
    make_study(), make_study("draft", status="draft")
    player = ApiPlayer()
    assert player.client.get("/studies/draft").status_code == 404
    assert player.post("studies/draft/games", {"consent": True}).status_code == 404
    assert player.client.get("/api/studies/draft/leaderboard").status_code == 404


def test_closing_lets_games_finish_and_starts_no_more():
    make_study(**SHORT)
    (player := ApiPlayer()).play([True])
    Study.objects.update(status="closed")
    assert player.play([True] * 3)["over"]
    assert player.post("studies/starter/games", {"consent": True}).status_code == 409
    assert Round.objects.count() == 4


def test_an_open_round_is_not_given_away_by_the_players_own_data():
    make_study()
    (player := ApiPlayer()).start()
    data = json.dumps(player.client.get("/api/studies/starter/data").json())
    assert not any(word in data for word in ("real", "generated", "alpha", "beta", "poet"))
