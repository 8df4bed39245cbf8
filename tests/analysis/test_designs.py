"""Pairs, practice, attention checks and ratings, from an export to the report."""

from random import Random

import pytest

from analysis.features import _answers
from analysis.guesses import guesses_from_rows
from analysis.report import analyse
from analysis.sample import choose_sample


def rows(layouts=(False, True), players=120):
    """Single rounds are 55% right and pairs 85%. Certain answers and experts do better."""
    rng = Random(0)
    for player in range(players):
        shared = {
            "participant": f"p{player}",
            "game": "g",
            "origin": "a test",
            "expertise": 1 + 4 * (player % 2),
        }
        for number in range(1, 25):
            paired, confidence = rng.choice(layouts), rng.choice([1, 3])
            generator = rng.choice(["a", "b", *[None] * 2 * (not paired)])
            chance = (
                (0.85 if paired else 0.55) + 0.07 * (confidence - 2) + 0.07 * (player % 2 * 2 - 1)
            )
            row = {"generator": generator, "correct": rng.random() < chance, "phase": "main"}
            if number == 1:
                row |= {"phase": "practice"}
            elif number == 2:
                row, paired = (
                    {"generator": None, "correct": player >= 10, "phase": "attention"},
                    False,
                )
            yield shared | row | {"number": number, "paired": paired, "confidence": confidence}


def medians(estimates):
    return [estimate["median"] for estimate in estimates.values()]


def test_pairs_are_fitted_apart_and_ratings_reach_the_report(tmp_path):
    summary = analyse(choose_sample(guesses_from_rows(rows())), tmp_path)
    assert medians(summary["generators"]) == pytest.approx([0.55] * 2, abs=0.06)
    assert medians(summary["paired"]) == pytest.approx([0.85] * 2, abs=0.04)
    assert summary["participants"] <= 110
    assert summary["left_out"]["from participants who failed an attention check"] == 10 * 22
    assert summary["left_out"]["were practice"] == 120
    for rating in ("confidence", "expertise"):
        low, high = medians(summary[rating])
        assert high - low == pytest.approx(0.14, abs=0.07)
        assert (tmp_path / "tables" / f"{rating}.csv").exists()


def test_a_study_of_pairs_alone_is_headlined_as_that(tmp_path):
    summary = analyse(
        choose_sample(guesses_from_rows(rows([True], 40)), keep_inattentive=True), tmp_path
    )
    assert (summary["layout"], summary["participants"], summary["detection"]) == (
        "paired",
        40,
        None,
    )
    assert "choose between" in summary["methods"]


def test_the_feature_analysis_never_takes_pairs_for_single_rounds():
    def answers(layouts):
        return _answers(guesses_from_rows(rows(layouts, 40)).assign(text="a line"))

    assert answers([True]) is None
    assert not answers([False, True])["paired"].any()
