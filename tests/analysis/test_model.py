import numpy as np
import pandas as pd
import pytest

from analysis import importance, nuts
from analysis.design import detection_design
from analysis.errors import AnalysisError
from analysis.formula import fit_formula
from analysis.guesses import guesses_from_rows
from analysis.model import fit, fit_accuracy, fit_design
from analysis.predictive import predictive_check
from analysis.repeats import measure_repeats
from analysis.sample import choose_sample
from analysis.summary import participant_table, summarise
from analysis.world import World
from barsorbots.simulation import simulate
from tests.analysis.conftest import simulated_guesses

ENDS = [0.1, 0.5, 0.9]
TWO = {"a": 0.55, "b": 0.7}


def played(players, accuracies=TWO, **world):
    return guesses_from_rows(simulate(World(accuracies, **world), players, seed=0))


def summary_of(guesses):
    fits = fit(sample := choose_sample(guesses))
    return summarise(sample, fits, predictive_check(fits.accuracy, 0), margin=0.05)


def test_the_default_fit_is_within_half_a_point_of_bambis_nuts():
    import bambi as bmb
    import pytensor

    guesses = simulated_guesses({"a": 0.3, "b": 0.85, "c": 0.6}, participants=150, each=4)
    ours = fit_accuracy(choose_sample(guesses))
    spread = bmb.Prior("Normal", mu=0, sigma=bmb.Prior("HalfCauchy", beta=1))
    priors = {"generator": bmb.Prior("Normal", mu=0, sigma=2), "1|participant": spread}
    data = guesses.astype({"correct": int, "participant": object, "generator": object})
    model = bmb.Model(ours.design.formula, data, family="bernoulli", priors=priors)
    with pytensor.config.change_flags(cxx=""):
        trace = model.fit(1500, 400, chains=4, inference_method="nutpie", random_seed=1)
    theirs = 1 / (1 + np.exp(-trace.posterior["generator"].quantile(ENDS, ["chain", "draw"])))
    found = np.quantile(np.column_stack(list(ours.accuracy.values())), ENDS, axis=0)
    assert ours.diagnostics.method == importance.METHOD
    assert found == pytest.approx(theirs.to_numpy(), abs=0.005)


def test_poor_weights_hand_over_to_nuts_which_agrees_on_everything(monkeypatch):
    design = detection_design(
        choose_sample(played(150, skill_spread=0.6, bias_spread=0.7)), snippets=()
    )
    quick = fit_design(design, seed=0, participants=True)
    monkeypatch.setattr(importance, "LARGEST_PARETO_K", -9)
    monkeypatch.setattr(importance, "_MOST_BATCHES", 1)
    slow = fit_design(design, seed=0)
    assert (quick.diagnostics.method, slow.diagnostics.method) == (importance.METHOD, "NUTS")
    for part, within in (("accuracy", 0.005), ("spreads", 0.02)):
        for name, draws in getattr(quick, part).items():
            expected = np.quantile(getattr(slow, part)[name], ENDS)
            assert np.quantile(draws, ENDS) == pytest.approx(expected, abs=within), name
    assert np.array(quick.participant_effects) == pytest.approx(
        np.array(slow.participant_effects), abs=0.07
    )


def test_a_fit_that_has_not_converged_gives_no_estimates(monkeypatch):
    monkeypatch.setattr(importance, "_MOST_BATCHES", 1)
    monkeypatch.setattr(nuts, "ATTEMPTS", ((20, 0.8),))
    with pytest.raises(AnalysisError, match="did not converge"):
        fit(choose_sample(simulated_guesses(TWO, participants=5, each=3)))


def test_generators_that_nobody_and_everybody_caught():
    guesses = simulated_guesses(
        {"never": 1e-9, "always": 1 - 1e-9, "x": 0.5}, participants=30, each=2
    )
    found = summary_of(guesses)["generators"]
    assert 0 < found["never"]["lower"] < found["never"]["upper"] < 0.06
    assert 0.94 < found["always"]["lower"] < found["always"]["upper"] < 1


def test_the_seed_fixes_the_numbers_and_the_order_of_rows_does_not_matter():
    guesses = simulated_guesses(TWO | {"": 0.6}, participants=40, each=3)
    first, shuffled = (summary_of(g) for g in (guesses, guesses.sample(frac=1, random_state=0)))
    for part in ("generators", "contrasts", "detection", "data_sha256"):
        assert first[part] == shuffled[part]
    guesses.loc[0, "correct"] ^= True
    assert choose_sample(guesses).digest != first["data_sha256"]


def test_players_who_always_say_generated_raise_the_bias_and_not_the_sensitivity():
    honest = simulated_guesses(TWO | {"": 0.6}, participants=300, each=6)
    stubborn = honest[honest["participant"].str.endswith(("0", "1"))]
    stubborn = stubborn.assign(
        participant="s" + stubborn["participant"], correct=stubborn["generator"] != ""
    )
    before, after = (
        summary_of(g) for g in (honest, pd.concat([honest, stubborn], ignore_index=True))
    )
    assert after["generators"]["a"]["median"] > before["generators"]["a"]["median"] + 0.05
    before, after = before["detection"], after["detection"]
    assert after["bias"]["lower"] > before["bias"]["upper"]
    assert after["one_answer_participants"] == 60
    for name in TWO:
        assert after["without_bias"][name]["median"] == pytest.approx(
            before["without_bias"][name]["median"], abs=0.02
        )
        assert after["without_bias"][name]["median"] < before["without_bias"][name]["upper"]


def test_sudden_death_is_not_mistaken_for_learning_but_learning_is_found():
    guesses = played(1500, skill_spread=1.0, replaying=0.0)
    answered = guesses[guesses["outcome"] == "answered"]
    late, early = (
        answered.loc[answered["number"].between(*n), "correct"] for n in ((11, 20), (1, 3))
    )
    assert late.mean() > early.mean() + 0.06
    assert abs(summary_of(guesses)["learning"]["11\u201320"]["median"]) < 0.03
    guesses.loc[(guesses["number"] <= 3) & (guesses.index % 4 == 0), "correct"] = False
    assert summary_of(guesses)["learning"]["4\u20136"]["lower"] > 0.1


def test_a_participant_who_answers_more_has_a_narrower_skill():
    table = participant_table(fit(choose_sample(played(200, skill_spread=0.8))))
    assert (table["skill_upper"] - table["skill_lower"]).corr(table["guesses"]) < -0.7
    assert table["skill"].corr(table["right"] / table["guesses"]) > 0.8


@pytest.mark.parametrize(
    ("world", "matter"),
    [
        ({}, False),
        ({"snippets": 20_000}, False),
        ({"snippets": 40}, True),
        # With fewer snippets, the bound on their agreement is too loose to rule anything out.
        ({"snippets": 1600}, True),
        ({"snippets": 1600, "snippet_spread": 0.0}, False),
    ],
)
def test_repeats_matter_when_snippets_are_seen_often_and_differ(world, matter):
    assert measure_repeats(choose_sample(played(2500, **world)).rounds).matter == matter


def test_repeated_snippets_get_intercepts_and_wider_intervals():
    guesses = played(250, snippets=20, snippet_spread=1.0)
    aware, naive = (
        fit_accuracy(choose_sample(g)) for g in (guesses, guesses.drop(columns="snippet"))
    )
    assert aware.design.formula.endswith("(1 | snippet)")
    assert np.median(aware.spreads["snippet"]) == pytest.approx(1.0, abs=0.3)
    for name in TWO:
        assert aware.accuracy[name].std() > 2 * naive.accuracy[name].std()
        assert aware.accuracy[name].mean() == pytest.approx(naive.accuracy[name].mean(), abs=0.02)


def test_the_predictive_check_sees_a_model_that_is_wrong():
    posterior = fit_accuracy(choose_sample(simulated_guesses(TWO, participants=200, each=5)))
    for spread, fits in ((posterior.spreads["participant"], True), (np.full(4000, 2.0), False)):
        posterior.spreads["participant"] = spread
        observed, *simulated = predictive_check(posterior, 0).statistics[
            "SD of participants' shares"
        ]
        assert (min(simulated) < observed < max(simulated)) == fits


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("correct ~ age", "no column age"),
        ("generator", "needs a response"),
        ("correct ~ (", "Cannot fit"),
    ],
)
def test_a_formula_that_cannot_be_fitted_is_explained(formula, message):
    with pytest.raises(AnalysisError, match=message):
        fit_formula(choose_sample(played(20)), formula, family=None, seed=0)
