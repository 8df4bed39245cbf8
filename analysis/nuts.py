"""Fit any design with PyMC and NUTS: for snippet intercepts, and where importance weights fail."""

import functools
import logging
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from analysis.design import SPREAD_SCALE, Design
from analysis.errors import NotConvergedError
from analysis.posterior import Diagnostics, Posterior

with warnings.catch_warnings(action="ignore", category=FutureWarning):  # ArviZ announces version 1
    import arviz as az
    import nutpie
    import pymc as pm
    import pytensor

CHAINS = 4
# (draws per chain, target acceptance). A run that has not converged is repeated with the next.
# Small samples are the ones that need the careful steps.
ATTEMPTS = ((700, 0.8), (2000, 0.9), (3000, 0.98), (3000, 0.999))
_TUNING = 400
_MANY_ANSWERS = 60  # to a level: past this, the data pin it and the centred form mixes better
_LEVELS_ROUNDED_TO = 32  # spare levels have no data, and let a like study reuse the compiled model


def sample_until_converged(
    run: Callable[[int, dict[str, Any]], az.InferenceData], names: Sequence[str], seed: int
) -> tuple[az.InferenceData, Diagnostics]:
    """`run` gets the attempt's number and nutpie's settings. Only `names` are diagnosed."""
    logging.getLogger("pymc").setLevel(logging.ERROR)
    for attempt, (draws, acceptance) in enumerate(ATTEMPTS):
        settings = {"draws": draws, "tune": _TUNING, "chains": CHAINS, "target_accept": acceptance}
        # nutpie compiles the model with numba, so no C++ compiler is needed, or waited for.
        with pytensor.config.change_flags(cxx=""):
            trace = run(attempt, settings | {"seed": seed + 1})
        checked = trace.posterior[list(names)]
        sizes = [az.ess(checked, method=method) for method in ("bulk", "tail")]
        diagnostics = Diagnostics(
            method="NUTS",
            draws=CHAINS * draws,
            effective_size=int(min(each.min() for size in sizes for each in size.values())),
            divergences=int(trace.sample_stats["diverging"].sum()),
            r_hat=round(float(max(each.max() for each in az.rhat(checked).values())), 4),
        )
        if diagnostics.converged:
            return trace, diagnostics
    raise NotConvergedError(
        f"The fit did not converge, so there are no estimates ({diagnostics}). "
        "Guesses from more participants usually cure this."
    )


def _data(design: Design) -> dict[str, np.ndarray]:
    """One binomial row for each participant, cell and snippet."""
    keys = {"participant": design.participant, "cell": design.cell, "snippet": design.snippet}
    rounds = pd.DataFrame({name: codes for name, codes in keys.items() if codes is not None})
    rows = pd.Series(design.correct).groupby([rounds[name] for name in rounds]).agg(["sum", "size"])
    data = {name: rows.index.get_level_values(name).to_numpy(np.int32) for name in rounds}
    data |= {"right": rows["sum"].to_numpy(float), "shown": rows["size"].to_numpy(float)}
    if design.lean is not None:
        data["lean"] = design.lean[data["cell"]]
    return data | {"matrix": design.matrix, "prior_sds": design.prior_sds}


def _build(data: dict[str, np.ndarray], groups: Sequence[tuple[str, int, bool]]) -> pm.Model:
    with pm.Model() as model:
        given = {name: pm.Data(name, values) for name, values in data.items()}
        effects = pm.Normal("effects", 0, given["prior_sds"], shape=len(data["prior_sds"]))
        logit = (given["matrix"] @ effects)[given["cell"]]
        for name, levels, centred in groups:
            spread = pm.HalfCauchy(f"{name}_spread", SPREAD_SCALE)
            own = pm.Normal(f"{name}_own", 0, spread if centred else 1, shape=levels)
            own = own if centred else own * spread
            logit += (
                own[given["participant"]] * given["lean"] if name == "bias" else own[given[name]]
            )
        # The binomial's log density, without its constants and checks.
        pm.Potential("correct", given["right"] * logit - given["shown"] * pm.math.log1pexp(logit))
    return model


@functools.lru_cache(maxsize=8)
def _compiled_like(terms: int, groups: tuple[tuple[str, int, bool], ...]) -> list[Any]:
    """Holds the compiled model of this shape, once there is one."""
    return []


def sample_by_nuts(design: Design, *, seed: int) -> Posterior:
    data, centred = _data(design), {}
    codes = {n: design.snippet if n == "snippet" else design.participant for n in design.spreads}
    answers = {name: np.bincount(np.asarray(each)) for name, each in codes.items()}

    def run(attempt: int, settings: dict[str, Any]) -> az.InferenceData:
        # The centred form diverges when a spread is near zero, so the last attempts avoid it.
        centred.update({n: attempt < 2 and np.median(answers[n]) > _MANY_ANSWERS for n in answers})
        groups = tuple(
            (name, len(each) + -len(each) % _LEVELS_ROUNDED_TO, bool(centred[name]))
            for name, each in answers.items()
        )
        if not (held := _compiled_like(len(design.terms), groups)):
            held.append(nutpie.compile_pymc_model(_build(data, groups)))
        model = held[0].with_data(**data)
        return nutpie.sample(model, progress_bar=False, save_warmup=False, **settings)

    names = ["effects", *(f"{name}_spread" for name in design.spreads)]
    trace, diagnostics = sample_until_converged(run, names, seed)

    def draws_of(name: str) -> np.ndarray:
        return np.concatenate(trace.posterior[name].to_numpy())

    spreads = {name: draws_of(f"{name}_spread") for name in design.spreads}
    own = [
        draws_of(f"{name}_own")[:, : len(design.participants)]
        * (1 if centred[name] else spreads[name][:, None])
        for name in design.spreads
        if name != "snippet"
    ]
    means, sds = (
        np.array([moment(each, axis=0) for each in own]).T for moment in (np.mean, np.std)
    )
    return Posterior(design, diagnostics, CHAINS, draws_of("effects"), spreads, (means, sds))
