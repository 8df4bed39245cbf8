"""Fit the regressions, each by the quickest method that can be trusted with it."""

from dataclasses import dataclass

from analysis.design import Design, accuracy_design, detection_design, learning_design
from analysis.errors import NotConvergedError
from analysis.importance import sample_by_importance
from analysis.posterior import Posterior
from analysis.repeats import Repeats, measure_repeats
from analysis.sample import Sample

_HEADLINE_ERROR, _OTHER_ERROR = 0.0008, 0.0015  # from sampling, in the ends of intervals


@dataclass(frozen=True)
class Fits:
    seed: int
    repeats: Repeats | None  # None where the table does not say which snippet a round showed
    accuracy: Posterior
    detection: Posterior | None
    learning: Posterior | None
    not_fitted: dict[str, str]  # why, for either of those two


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


def _intercepts(repeats: Repeats | None) -> list[str]:
    return ["snippet"] if repeats and repeats.matter else []


def fit_accuracy(sample: Sample, *, seed: int = 0) -> Posterior:
    """The headline model alone."""
    snippets = _intercepts(measure_repeats(sample.rounds))
    return fit_design(accuracy_design(sample, snippets=snippets), seed=seed)


def fit(sample: Sample, *, seed: int = 0) -> Fits:
    repeats, snippets = measure_repeats(sample.rounds), _intercepts(measure_repeats(sample.answers))
    others = {
        "detection": (detection_design(sample, snippets=snippets), "too few rounds with real text"),
        "learning": (learning_design(sample), "no round numbers, or only the first three"),
    }
    headline = accuracy_design(sample, snippets=_intercepts(repeats))
    accuracy = fit_design(headline, seed=seed, participants=True)
    fitted, not_fitted = dict.fromkeys(others), {}
    for name, (design, lack) in others.items():
        if design is None:
            not_fitted[name] = f"The table has {lack}."
            continue
        try:
            fitted[name] = fit_design(
                design, seed=seed, error=_OTHER_ERROR, participants=name == "detection"
            )
        except NotConvergedError as error:
            not_fitted[name] = str(error)
    return Fits(seed, repeats, accuracy, **fitted, not_fitted=not_fitted)
