"""The quadrature, against brute force on one very fine grid."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import log_expit, logsumexp
from scipy.stats import halfcauchy, norm

from analysis.design import accuracy_design, detection_design
from analysis.marginal import Marginal
from analysis.sample import choose_sample
from tests.analysis.conftest import simulated_guesses

NODES = np.linspace(-4, 4, 801)  # log odds


def by_brute_force(design, parameters):
    """The log posterior, and each participant's mean and SD of skill, on one very fine grid."""
    effects, spreads = np.split(parameters, [len(design.terms)])
    skill = 2 * NODES[:, None]
    bias = np.zeros((1, 1)) if design.lean is None else 2 * NODES[None, ::2]
    log_prior = sum(norm.logpdf(x, 0, sd) for x, sd in zip((skill, bias), spreads, strict=False))
    log_prior -= logsumexp(log_prior)
    leans = np.ones(len(design.cells)) if design.lean is None else design.lean
    logits = np.array(
        [x + skill + s * bias for x, s in zip(design.matrix @ effects, leans, strict=True)]
    )
    joint = np.tensordot(design.counts(), log_expit(np.stack([-logits, logits], 1))) + log_prior
    totals = logsumexp(joint, axis=(1, 2))
    weights = np.exp(joint - totals[:, None, None])
    mean, square = ((weights * skill**n).sum(axis=(1, 2)) for n in (1, 2))
    prior = norm.logpdf(effects, 0, design.prior_sds).sum() + halfcauchy.logpdf(spreads).sum()
    return totals.sum() + prior, mean, np.sqrt(square - mean**2)


@settings(max_examples=12)
@given(
    each=st.sampled_from([2, 9, 60, 700]),
    spreads=st.tuples(st.floats(0.15, 1.2), st.floats(0.15, 1.2)),
    designer=st.sampled_from([accuracy_design, detection_design]),
    cheat=st.booleans(),
)
def test_participants_are_integrated_out_however_much_they_play(each, spreads, designer, cheat):
    guesses = simulated_guesses({"a": 0.6, "b": 0.4, "": 0.55}, participants=4, each=each)
    guesses.loc[(guesses["participant"] == "p0") & cheat, "correct"] = True
    design = designer(choose_sample(guesses), snippets=())
    size = len(design.terms) + len(design.spreads)
    points = np.array([[*np.full(len(design.terms), x), *spreads][:size] for x in (0.1, 0.4)])
    points[1, len(design.terms) :] *= 1.1
    marginal, (first, second) = Marginal(design), (by_brute_force(design, p) for p in points)
    assert np.diff(marginal.log_posterior(points)) == pytest.approx(second[0] - first[0], abs=0.01)
    means, sds = marginal.participant_effects(points[:1])
    assert means[:, 0] == pytest.approx(first[1], abs=0.01)
    assert sds[:, 0] == pytest.approx(first[2], abs=0.01)
