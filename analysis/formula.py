"""Fit a researcher's own Bambi formula."""

import logging
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pytensor

from analysis.design import REAL, Floats
from analysis.errors import AnalysisError
from analysis.nuts import az, sample_until_converged
from analysis.posterior import Diagnostics
from analysis.sample import PAPER_DESIGN, SCALES, Sample
from commons.progress import is_watched

_GROUPS = ("participant", "game", "snippet", "real_snippet")
_NOT_FOR_FORMULAS = ["outcome", "paired", "withdrawn"]


@dataclass(frozen=True)
class CustomFit:
    formula: str
    family: str
    priors: list[str]
    rounds: int
    incomplete: int  # rounds without a value that the formula needs
    draws: dict[str, Floats]  # all but the effects of single participants or snippets
    diagnostics: Diagnostics
    trace: az.InferenceData


def _columns(sample: Sample) -> pd.DataFrame:
    data = sample.answers.drop(columns=_NOT_FOR_FORMULAS, errors="ignore")
    is_real = data["generator"] == ""
    design = pd.DataFrame(PAPER_DESIGN, index=["scale", "conditioning"]).T.reindex(
        data["generator"]
    )
    levels = {
        "generator": (data["generator"].mask(is_real, REAL), [*sample.generators, REAL]),
        "truth": (np.where(is_real, REAL, "generated"), [REAL, "generated"]),
        "guess": (np.where(is_real == data["correct"], REAL, "generated"), [REAL, "generated"]),
        "scale": (design["scale"].to_numpy(), SCALES),
        "conditioning": (design["conditioning"].to_numpy(), ["unconditioned", "conditioned"]),
    }
    own = set(data) - {"generator", "truth", "guess"}
    factors = {
        name: pd.Categorical(values, order, ordered=True)
        for name, (values, order) in levels.items()
        if name not in own
    }
    groups = {name: data[name].astype(str) for name in _GROUPS if name in data}
    return data.assign(**factors, **groups, correct=data["correct"].astype(int))


def _build(formula: str, data: pd.DataFrame, family: str | None) -> tuple[Any, pd.DataFrame]:
    import bambi as bmb
    import formulae

    for library in ("bambi", "pymc"):
        logging.getLogger(library).setLevel(logging.ERROR)
    description = formulae.model_description(formula)
    if description.response is None:
        raise ValueError("it needs a response, as in correct ~ generator")
    if missing := description.var_names - set(data):
        raise ValueError(f"the table has no column {min(missing)}")
    used = data[sorted(description.var_names)].dropna()
    for name in used.select_dtypes("category"):
        used[name] = used[name].cat.remove_unused_categories()
    if used.empty:
        raise ValueError("no round has a value in each of its columns")
    [response, *_] = sorted(description.response.term.var_names)
    family = family or ("bernoulli" if used[response].nunique() <= 2 else "gaussian")
    if family == "bernoulli" and used[response].dtype == "category":
        used[response] = used[response].cat.codes  # so that guess ~ ... is of saying "generated"
    return bmb.Model(formula, used.reset_index(drop=True), family=family), used


def fit_formula(sample: Sample, formula: str, *, family: str | None, seed: int) -> CustomFit:
    """On the answered rounds, real and generated, that have all its columns. Priors are Bambi's."""
    data = _columns(sample)
    try:
        model, used = _build(formula, data, family)
        model.build()
    except Exception as error:  # the formula is code, and its parser has no common error class
        raise AnalysisError(f"Cannot fit the formula {formula!r}: {error}") from error
    names = [
        v.name for v in model.backend.model.free_RVs if "|" not in v.name or "_sigma" in v.name
    ]

    def run(settings: dict[str, Any]) -> az.InferenceData:
        settings["random_seed"] = settings.pop("seed")
        # nutpie compiles the model with numba, so no C++ compiler is needed, or waited for.
        with pytensor.config.change_flags(cxx=""):
            return model.fit(inference_method="nutpie", progressbar=is_watched(), **settings)

    trace, diagnostics = sample_until_converged(run, names, seed)
    draws = {}
    for name in names:
        values = trace.posterior[name].stack(draws=["chain", "draw"])
        for index in np.ndindex(values.shape[:-1]):
            levels = [
                str(values[axis][n].item()) for axis, n in zip(values.dims, index, strict=False)
            ]
            draws[name + "".join(f"[{level}]" for level in levels)] = values.to_numpy()[index]
    priors = [line.strip() for line in str(model).splitlines() if " ~ " in line][1:]
    incomplete = len(data) - len(used)
    return CustomFit(
        formula, model.family.name, priors, len(used), incomplete, draws, diagnostics, trace
    )
