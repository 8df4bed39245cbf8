"""The paper's model: a Bayesian logistic regression with an intercept for each participant."""

import logging
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.errors import AnalysisError
from analysis.sample import PAPER_DESIGN, SCALES, Sample

with warnings.catch_warnings(action="ignore", category=FutureWarning):  # ArviZ announces version 1
    import arviz as az
    import bambi as bmb
    import pytensor

PAPER_FORMULA = "correct ~ scale * conditioning + (1 | participant)"
OTHER_FORMULA = "correct ~ 0 + generator + (1 | participant)"
CHAINS = 4
# (draws per chain, target acceptance). A run that has not converged is repeated with the next.
# Small samples are the ones that need the careful steps.
ATTEMPTS = ((2000, 0.8), (3000, 0.97), (3000, 0.999))
LARGEST_R_HAT, SMALLEST_EFFECTIVE_SIZE = 1.01, 400

_SPREAD = "1|participant_sigma"


@dataclass(frozen=True)
class Diagnostics:
    draws: int
    divergences: int
    r_hat: float  # the largest among the effects and the participant spread
    effective_size: int  # the smallest, bulk or tail

    @property
    def converged(self) -> bool:
        return (
            self.divergences == 0
            and self.r_hat <= LARGEST_R_HAT
            and self.effective_size >= SMALLEST_EFFECTIVE_SIZE
        )


@dataclass(frozen=True)
class Posterior:
    formula: str
    seed: int
    accuracy: dict[str, NDArray[np.float64]]  # draws for a typical participant, by generator
    participant_spread: NDArray[np.float64]  # draws, in log odds
    diagnostics: Diagnostics


def _is_paper_design(sample: Sample) -> bool:
    return sample.generators == list(PAPER_DESIGN)


def _predictors(generators: pd.Series, sample: Sample) -> dict[str, pd.Categorical]:
    if not _is_paper_design(sample):
        return {"generator": pd.Categorical(generators, sample.generators, ordered=True)}
    scale, conditioning = zip(*generators.map(PAPER_DESIGN), strict=True)
    return {
        "scale": pd.Categorical(scale, SCALES, ordered=True),
        "conditioning": pd.Categorical(
            conditioning, ["unconditioned", "conditioned"], ordered=True
        ),
    }


def _formula(sample: Sample) -> str:
    return PAPER_FORMULA if _is_paper_design(sample) else OTHER_FORMULA


def build_model(sample: Sample) -> bmb.Model:
    # One binomial row for each participant and generator has the same likelihood as its single
    # guesses, so the cost grows with the participants and not with how much they play.
    groups = sample.rounds.groupby(["participant", "generator"])["correct"]
    cells = groups.agg(right="sum", shown="size").reset_index()
    data = pd.DataFrame(
        {
            "right": cells["right"],
            "shown": cells["shown"],
            "participant": pd.factorize(cells["participant"])[0],
            **_predictors(cells["generator"], sample),
        }
    )
    priors = {
        "common": bmb.Prior("Normal", mu=0, sigma=2),
        "1|participant": bmb.Prior("Normal", mu=0, sigma=bmb.Prior("HalfCauchy", beta=1)),
    }
    if _is_paper_design(sample):
        priors["Intercept"] = bmb.Prior("Normal", mu=0, sigma=5)
    formula = _formula(sample).replace("correct", "p(right, shown)")
    return bmb.Model(formula, data, family="binomial", priors=priors, auto_scale=False)


def _diagnose(trace: az.InferenceData) -> Diagnostics:
    sizes = [az.ess(trace, method=method) for method in ("bulk", "tail")]
    return Diagnostics(
        draws=trace.sample_stats["diverging"].size,
        divergences=int(trace.sample_stats["diverging"].sum()),
        r_hat=float(max(values.max() for values in az.rhat(trace).values())),
        effective_size=int(min(values.min() for size in sizes for values in size.values())),
    )


def _typical_accuracy(
    model: bmb.Model, trace: az.InferenceData, sample: Sample
) -> dict[str, NDArray[np.float64]]:
    """Each generator's accuracy for a participant whose own intercept is zero."""
    cells = pd.DataFrame(_predictors(pd.Series(sample.generators), sample))
    predicted = model.predict(trace, data=cells, include_group_specific=False, inplace=False)
    draws = predicted.posterior["p"].to_numpy().reshape(-1, len(cells))
    return dict(zip(sample.generators, draws.T, strict=True))


# nutpie compiles the model with numba, so no C++ compiler is needed, or waited for.
@pytensor.config.change_flags(cxx="")
def fit(sample: Sample, *, seed: int = 0) -> Posterior:
    """Sample the posterior with NUTS. Raises rather than return estimates that are unreliable."""
    for library in ("bambi", "pymc"):
        logging.getLogger(library).setLevel(logging.ERROR)
    model = build_model(sample)
    for draws, acceptance in ATTEMPTS:
        trace = model.fit(
            draws=draws,
            tune=draws // 4,
            chains=CHAINS,
            target_accept=acceptance,
            random_seed=seed,
            inference_method="nutpie",
            progressbar=False,
        )
        # No estimate uses the individual intercepts, and checking thousands of them is slow.
        trace.posterior = trace.posterior.drop_dims("participant__factor_dim")
        diagnostics = _diagnose(trace)
        if diagnostics.converged:
            accuracy = _typical_accuracy(model, trace, sample)
            spread = trace.posterior[_SPREAD].to_numpy().ravel()
            return Posterior(_formula(sample), seed, accuracy, spread, diagnostics)
    raise AnalysisError(
        f"The fit did not converge, so there are no estimates: {diagnostics.divergences} "
        f"divergences, R-hat up to {diagnostics.r_hat:.3f}, effective sample size down to "
        f"{diagnostics.effective_size}. Guesses from more participants usually cure this."
    )
