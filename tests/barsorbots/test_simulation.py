import json
from itertools import groupby
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import AnalysisError
from analysis.planning import players_needed
from analysis.world import World
from barsorbots.simulation import simulate
from tests.support import manage

TWO = {"a": 0.55, "b": 0.75}


@settings(max_examples=30)
@given(st.integers(0, 999), st.sampled_from([0, 5, 50]), st.sampled_from([0.0, 0.1]))
def test_games_follow_the_rules(seed, snippets, quitting):
    rows = list(simulate(World(TWO, snippets=snippets, quitting=quitting), 10, seed))
    assert len({(row["participant"], row["snippet"]) for row in rows}) == len(rows)
    for _, game in groupby(rows, key=lambda row: row["game"]):
        *earlier, last = game
        assert [row["number"] for row in earlier] == list(range(1, last["number"]))
        assert all(row["correct"] for row in earlier[10:])
        assert snippets or quitting or (last["number"] > 10 and not last["correct"])
    for row in rows:
        assert row["correct"] == (row["guess"] and row["guess"] == row["truth"])
        assert (row["response_ms"] or 0) <= 15_000


def test_the_accuracies_are_averages_over_snippets():
    world = World(TWO, 0.9, skill_spread=0, bias_spread=0, snippet_spread=1.5)
    rows = [row for row in simulate(world, 3000, 0) if row["guess"]]
    for name, accuracy in (TWO | {None: 0.9}).items():
        share = fmean(row["correct"] for row in rows if row["generator"] == name)
        assert share == pytest.approx(accuracy, abs=0.012)


def test_a_simulated_file_is_fitted_to_its_known_effects(tmp_path):
    path = tmp_path / "games.parquet"
    manage("simulate_guesses", "--accuracy", "A=55%", "b=0.75", "--players", 900, "--output", path)
    result = manage("fit_authenticity_model", "--input", path, "--output", tmp_path, "--json")
    fit = json.loads(result.stdout)
    assert {n: g["median"] for n, g in fit["generators"].items()} == pytest.approx(TWO, abs=0.025)
    assert fit["detection"]["real"]["median"] == pytest.approx(0.6, abs=0.025)


def test_the_players_needed_agree_with_the_textbook():
    """Shares of 0.55 and 0.7 take 160 independent answers each, and a player gives 3.3 to each.

    That players differ adds a little.
    """
    options = "--tell-apart b a --accuracy a=0.55 b=0.7 --trials 20 --json"
    plan = json.loads(manage("simulate_guesses", *options.split()).stdout)
    assert 1 <= plan["players"] / (160 / 3.3) <= 1.35
    assert 0.55 <= plan["power"] <= 1


@pytest.mark.parametrize(
    ("world", "message"),
    [
        (World({"a": 0.5, "c": 0.6}), "b has no --accuracy"),
        (World({"a": 0.5, "b": 0.5}), "the same accuracy"),
        (World({"a": 0.5, "b": 0.55}, snippets=20), "over 98 snippets"),
        (World({"a": 0.5, "b": 0.501}), "Up to 20,000"),
    ],
)
def test_a_hopeless_plan_says_why(world, message):
    with pytest.raises(AnalysisError, match=message):
        players_needed(simulate, world, "a", "b", power=0.8, trials=1, seed=0)
