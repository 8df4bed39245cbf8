import json

import numpy as np
import pandas as pd
import pytest

from analysis.errors import AnalysisError
from analysis.forest import labelled_snippets, said_real, tell_apart
from tests.support import manage


def noise(count):
    values = np.random.default_rng(0).normal(size=(count, 3))
    return pd.DataFrame(values, [f"text {n}" for n in range(count)], ["tell", "noise", "more"])


def test_the_forest_finds_the_feature_that_tells_and_its_odds():
    features = noise(1200)
    labels = pd.Series(pd.Categorical(["a", "b"] * 600), features.index)
    features["tell"] += labels == "b"
    found = tell_apart(features, labels, seed=0)
    assert found["out_of_bag_accuracy"] == pytest.approx(0.69, abs=0.05)  # the best possible
    tell, *others = (lost["median"] for lost in found["importances"].values())
    assert (next(iter(found["importances"])), tell > 0.1, max(others) < 0.03) == (
        "tell",
        True,
        True,
    )
    assert np.log(found["odds_ratios"]["b"]["tell"]["median"]) == pytest.approx(1.25**0.5, abs=0.15)


def test_each_text_counts_once_and_only_for_one_generator():
    rows = [(name, f"{name} {n}") for name in ("syllable", "character", "x") for n in range(20)] * 3
    rows += [("syllable", "shared"), ("character", "shared"), ("", "real")]
    labels = labelled_snippets(pd.DataFrame(rows, columns=["generator", "text"]))
    assert labels.value_counts(sort=False).to_dict() == {"character": 20, "syllable": 20}
    with pytest.raises(AnalysisError, match=r"two generators .* has 20, \w+ has 19"):
        labelled_snippets(pd.DataFrame(rows[:39], columns=["generator", "text"]))


def test_what_sways_players_has_wider_intervals_when_texts_repeat():
    rng = np.random.default_rng(1)

    def ratio(texts):
        features, shown = noise(texts), rng.integers(texts, size=6000)
        logits = (0.5 * features["tell"].to_numpy() + rng.normal(size=texts))[shown]
        says_real, is_real = rng.random(6000) < 1 / (1 + np.exp(-logits)), shown % 2 == 0
        answers = pd.DataFrame({"text": features.index[shown], "correct": says_real == is_real})
        answers = answers.assign(
            generator=np.where(is_real, "", "a"), participant=np.arange(6000) // 10
        )
        return said_real(features, answers)["odds_ratios"]["tell"]

    fresh, repeated = ratio(6000), ratio(60)
    assert 1.3 < fresh["lower"] < fresh["upper"] < 1.7
    assert np.log(repeated["upper"] / repeated["lower"]) > 2.5 * np.log(
        fresh["upper"] / fresh["lower"]
    )


def test_a_study_that_nobody_has_played_has_a_feature_report(tmp_path):
    found = json.loads(manage("analyse_features", "--output", tmp_path, "--json").stdout)
    assert list(found["snippets"]) == ["character", "syllable", "hierarchical"]
    assert (found["said_real"], "word length" in found["importances"]) == (None, True)
    assert (tmp_path / "figure2.png").read_bytes().startswith(b"\x89PNG")
