"""The posterior predictive check: could the fitted model have produced guesses like these?"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from analysis.design import Codes, Design, Floats
from analysis.posterior import Posterior

BINS = np.linspace(0, 1, 11)
_REPLICATES = (100, 500)
_ROUNDS_TO_SIMULATE = 3_000_000


@dataclass(frozen=True)
class Check:
    """Each has the observed value first, and then one for each simulated study."""

    statistics: dict[str, Floats]
    histograms: Floats  # of the participants' accuracies: [1 + replicates, bins]


def _shares(groups: Codes, correct: NDArray[np.bool_]) -> Floats:
    return np.bincount(groups, correct) / np.bincount(groups)


def _describe(design: Design, correct: NDArray[np.bool_]) -> tuple[dict[str, float], Floats]:
    by_cell, by_participant = (_shares(g, correct) for g in (design.cell, design.participant))
    statistics = {f"Share caught: {c}": x for c, x in zip(design.cells, by_cell, strict=True)}
    statistics["SD of participants' shares"] = by_participant.std()
    for name, codes in design.snippets.items():
        statistics[f"SD of {name.replace('_', ' ')}s' shares"] = _shares(codes, correct).std()
    return statistics, np.histogram(by_participant, BINS)[0]


def predictive_check(posterior: Posterior, seed: int) -> Check:
    """Deals the same rounds to new participants, and new snippets where the model has them."""
    design, rng = posterior.design, np.random.default_rng(seed)
    count = int(np.clip(_ROUNDS_TO_SIMULATE / len(design.correct), *_REPLICATES))
    described = [_describe(design, design.correct)]
    for draw in rng.choice(len(posterior.logits), count, replace=False):
        logits = posterior.logits[draw][design.cell]
        for name, groups in {"participant": design.participant, **design.snippets}.items():
            logits += rng.normal(0, posterior.spreads[name][draw], groups.max() + 1)[groups]
        described.append(_describe(design, rng.random(len(logits)) < expit(logits)))
    statistics, histograms = zip(*described, strict=True)
    by_name = {name: np.array([each[name] for each in statistics]) for name in statistics[0]}
    return Check(by_name, np.array(histograms))
