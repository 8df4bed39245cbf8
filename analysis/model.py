"""Fit the regressions, each by the quickest method that can be trusted with it."""

from dataclasses import dataclass

import pandas as pd

from analysis.design import (
    Design,
    accuracy_design,
    detection_design,
    learning_design,
    rating_design,
)
from analysis.errors import NotConvergedError
from analysis.importance import sample_by_importance
from analysis.posterior import Posterior
from analysis.repeats import Repeats, measure_repeats, snippet_columns
from analysis.sample import Sample

RATINGS = ("confidence", "expertise")
_HEADLINE_ERROR, _OTHER_ERROR = 0.0008, 0.0015  # from sampling, in the ends of intervals


@dataclass(frozen=True)
class Fits:
    seed: int
    repeats: Repeats | None  # None where the table does not say which snippet a round showed
    accuracy: Posterior
    others: dict[str, Posterior]  # detection, learning, paired, confidence, expertise
    not_fitted: dict[str, str]  # why, for any of those that a reader would look for

    @property
    def models(self) -> dict[str, Posterior]:
        return {"accuracy": self.accuracy, **self.others}


def fit_design(
    design: Design, *, seed: int, error: float = _HEADLINE_ERROR, participants: bool = False
) -> Posterior:
    """Raises rather than return estimates that are unreliable."""
    if not design.snippets and (
        posterior := sample_by_importance(design, seed=seed, error=error, participants=participants)
    ):
        return posterior
    from analysis.nuts import sample_by_nuts  # it takes longer to import than the above to run

    return sample_by_nuts(design, seed=seed)


def _intercepts(rounds: pd.DataFrame, repeats: Repeats | None = None) -> list[str]:
    repeats = repeats or measure_repeats(rounds)
    return snippet_columns(rounds) if repeats and repeats.matter else []


def fit_accuracy(sample: Sample, *, seed: int = 0) -> Posterior:
    """The headline model alone."""
    return fit_design(accuracy_design(sample, snippets=_intercepts(sample.rounds)), seed=seed)


def _other_designs(sample: Sample) -> dict[str, Design | str]:
    """Each one, or the reason why there is none."""
    designs: dict[str, Design | str] = {
        "detection": 'Every round showed a pair, where a leaning to say "generated" cannot help.'
        if sample.is_paired
        else detection_design(sample, snippets=_intercepts(sample.answers))
        or "The table has too few rounds with real text.",
        "learning": learning_design(sample)
        or "The table has no round numbers, or only the first three.",
    }
    if pairs := sample.pairs:
        designs["paired"] = accuracy_design(pairs, snippets=_intercepts(pairs.rounds))
    # Not another table's columns of these names, which only a formula reads.
    for rating in sample.answers.columns.intersection(
        RATINGS if "origin" in sample.answers else []
    ):
        designs[rating] = rating_design(sample, rating) or f"All answers have the same {rating}."
    return designs


def fit(sample: Sample, *, seed: int = 0) -> Fits:
    repeats = measure_repeats(sample.rounds)
    headline = accuracy_design(sample, snippets=_intercepts(sample.rounds, repeats))
    accuracy, fitted, not_fitted = fit_design(headline, seed=seed, participants=True), {}, {}
    for name, design in _other_designs(sample).items():
        if isinstance(design, str):
            not_fitted[name] = design
            continue
        error = _HEADLINE_ERROR if name == "paired" else _OTHER_ERROR
        try:
            fitted[name] = fit_design(
                design, seed=seed, error=error, participants=name == "detection"
            )
        except NotConvergedError as failure:
            not_fitted[name] = str(failure)
    return Fits(seed, repeats, accuracy, fitted, not_fitted)
