from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import log_expit
from scipy.stats import halfcauchy, norm

from analysis.design import accuracy_design, detection_design
from analysis.guesses import guesses_from_rows
from analysis.joint import joint_of, log_density, unfold
from analysis.sample import PAPER_DESIGN, choose_sample
from analysis.world import World
from barsorbots.simulation import simulate


@pytest.fixture(params=["accuracy", "detection", "paired", "fresh"])
def design(request):
    world = World(dict.fromkeys(PAPER_DESIGN, 0.6), snippets=5)
    sample = choose_sample(guesses_from_rows(simulate(world, 20, seed=0)))
    designer = detection_design if request.param == "detection" else accuracy_design
    design = designer(sample, snippets=["snippet"] * (request.param != "fresh"))
    partners = (
        {"real_snippet": np.arange(len(design.cell)) % 7} if request.param == "paired" else {}
    )
    return replace(design, snippets=design.snippets | partners)


def natural(design, joint, point):
    effects, spreads, values, _ = unfold(joint, point)
    return np.concatenate([effects, spreads, values[len(design.cells) :]])


def textbook_density(design, parameters):
    effects, spreads, rest = np.split(
        parameters, np.cumsum([len(design.terms), len(design.spreads)])
    )
    logits = (design.matrix @ effects)[design.cell]
    total = norm.logpdf(effects, 0, design.prior_sds).sum() + halfcauchy.logpdf(abs(spreads)).sum()
    for name, spread in zip(design.spreads, spreads, strict=True):
        codes = design.snippets.get(name, design.participant)
        own, rest = np.split(rest, [codes.max() + 1])
        total += norm.logpdf(own, 0, abs(spread)).sum()
        logits += own[codes] * (design.lean[design.cell] if name == "bias" else 1)
    return total + log_expit(np.where(design.correct, logits, -logits)).sum()


def test_the_density_is_the_models_own_in_other_coordinates(design):
    joint, rng, offsets = joint_of(design), np.random.default_rng(0), []
    for sign in (1, 1, -1):
        point = sign * joint.start(rng)
        jacobian = approx_fprime(point, lambda at: natural(design, joint, at))
        expected = textbook_density(design, natural(design, joint, point))
        offsets.append(log_density(joint, point)[0] - expected - np.linalg.slogdet(jacobian)[1])
    assert np.ptp(offsets) < 1e-4


def test_the_gradient_is_the_densitys(design):
    joint = joint_of(design)
    point = joint.start(np.random.default_rng(1))
    expected = approx_fprime(point, lambda at: log_density(joint, at)[0], 1e-7)
    assert log_density(joint, point)[1] == pytest.approx(expected, abs=1e-3)
