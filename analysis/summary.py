"""Everything that a fit found, as plain data. The text, tables and figures all come from this."""

from dataclasses import asdict
from importlib.metadata import version
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, ndtri

from analysis.design import REAL, SPREAD_SCALE, Floats
from analysis.model import RATINGS, Fits
from analysis.posterior import Posterior
from analysis.predictive import Check
from analysis.sample import Sample
from commons import __version__

if TYPE_CHECKING:
    from analysis.formula import CustomFit

FORMAT = "barsorbots-fit/2"
QUANTILES = (0.1, 0.5, 0.9)
_CONDITIONED = "-conditioned"
_LIBRARIES = ("numpy", "scipy", "pandas", "arviz-stats", "arviz", "pymc", "nutpie", "bambi")
_ONE_ANSWER_RUN = 10  # answers; so many alike by chance is rare

Summary = dict[str, Any]


def interval(draws: Floats) -> dict[str, float]:
    """The median and the central 80%."""
    lower, median, upper = np.quantile(draws, QUANTILES).round(4).tolist()
    return {"median": median, "lower": lower, "upper": upper}


def _share(happened: np.ndarray) -> float:
    return round(float(np.mean(happened)), 4)


def _difference(draws: Floats) -> dict[str, float]:
    return interval(draws) | {"above_zero": _share(draws > 0)}


def _generators(sample: Sample, posterior: Posterior, margin: float) -> Summary:
    counts, found = sample.rounds.groupby("generator")["correct"].agg(["size", "sum"]), {}
    for (name, draws), logits in zip(posterior.accuracy.items(), posterior.logits.T, strict=True):
        guesses, caught = counts.loc[name].tolist()
        found[name] = interval(draws) | {"guesses": guesses, "caught": caught}
        found[name] |= {"near_chance": _share(abs(draws - 0.5) <= margin)}
        if "snippet" in posterior.spreads:
            found[name] = found[name] | {"median_snippet": interval(expit(logits))}
    return found


def _conditioning(accuracy: dict[str, Floats]) -> Summary:
    pairs = [name for name in accuracy if name + _CONDITIONED in accuracy]
    changes = {name: accuracy[name + _CONDITIONED] - accuracy[name] for name in pairs}
    if len(pairs) > 1:
        changes["on average"] = np.mean(list(changes.values()), axis=0)
    return {name: _difference(draws) for name, draws in changes.items()}


def _detection(sample: Sample, posterior: Posterior) -> Summary:
    """Equal-variance signal detection, for a typical participant."""
    scores = {name: ndtri(draws.clip(1e-9, 1 - 1e-9)) for name, draws in posterior.accuracy.items()}
    on_real, answers = scores.pop(REAL), sample.answers
    said_generated = (answers["generator"] != "") == answers["correct"]
    habits = said_generated.groupby(answers["participant"]).agg(["size", "nunique"])
    return {
        "real": interval(posterior.accuracy[REAL]) | {"guesses": len(answers) - len(sample.rounds)},
        "bias": interval((np.mean(list(scores.values()), axis=0) - on_real) / 2),
        "sensitivity": {name: interval(score + on_real) for name, score in scores.items()},
        "without_bias": {name: interval(ndtr((s + on_real) / 2)) for name, s in scores.items()},
        "one_answer_participants": int(
            ((habits["size"] >= _ONE_ANSWER_RUN) & (habits["nunique"] == 1)).sum()
        ),
    }


def _from_first(posterior: Posterior) -> Summary:
    """Each cell's accuracy less the first's."""
    first, counts = next(iter(posterior.accuracy.values())), np.bincount(posterior.design.cell)
    return {
        stage: _difference(draws - first)
        | {"guesses": count, "accuracy": interval(draws)["median"]}
        for (stage, draws), count in zip(posterior.accuracy.items(), counts.tolist(), strict=True)
    }


def _response_times(sample: Sample) -> Summary | None:
    if "response_ms" not in sample.answers or not sample.answers["response_ms"].count():
        return None
    timed = sample.answers[["generator", "correct", "response_ms"]].dropna()
    groups = dict(list(timed["response_ms"].groupby(timed["generator"].replace("", REAL))))
    groups = {name: groups[name] for name in [*sample.generators, REAL] if name in groups}
    for right, times in timed.groupby("correct")["response_ms"]:
        groups["all right answers" if right else "all wrong answers"] = times
    return {
        name: interval(ms.to_numpy() / 1000) | {"guesses": len(ms)} for name, ms in groups.items()
    }


def _predictive(check: Check) -> Summary:
    return {
        name: {"observed": round(float(values[0]), 4)}
        | interval(values[1:])
        | {"share_above": _share((np.sign(values[1:] - values[0]) + 1) / 2)}
        for name, values in check.statistics.items()
    }


def _model(posterior: Posterior) -> Summary:
    design = posterior.design
    priors = [f"{term} ~ Normal(0, {sd:g})" for term, sd in design.terms.items()]
    return {
        "formula": design.formula,
        "guesses": len(design.correct),
        "priors": priors
        + [f"{name} spread ~ HalfCauchy({SPREAD_SCALE:g})" for name in design.spreads],
        "spreads": {name: interval(draws) for name, draws in posterior.spreads.items()},
        "diagnostics": asdict(posterior.diagnostics),
    }


def participant_table(fits: Fits) -> pd.DataFrame:
    """Skill and any bias, in log odds from the typical participant, with 80% intervals."""
    posterior = fits.others.get("detection", fits.accuracy)
    design = posterior.design
    table = pd.DataFrame(
        {"participant": design.participants, "guesses": np.bincount(design.participant)}
    )
    table["right"] = np.bincount(design.participant, design.correct).astype(int)
    if posterior.participant_effects:
        means, sds = (moment.T for moment in posterior.participant_effects)
        for name, mean, sd in zip(("skill", "bias"), means, sds, strict=False):
            lower, table[name], upper = (mean + ndtri(q) * sd for q in QUANTILES)
            table[f"{name}_lower"], table[f"{name}_upper"] = lower, upper
    return table.round(3)


def summarise_custom(fit: "CustomFit") -> Summary:
    return {
        **{name: getattr(fit, name) for name in ("formula", "family", "priors", "incomplete")},
        "guesses": fit.rounds,
        "estimates": {name: _difference(draws) for name, draws in fit.draws.items()},
        "diagnostics": asdict(fit.diagnostics),
    }


def summarise(sample: Sample, fits: Fits, check: Check, *, margin: float) -> Summary:
    headline, accuracy = _model(fits.accuracy), fits.accuracy.accuracy
    detection, paired = fits.others.get("detection"), fits.others.get("paired")
    return {
        "format": FORMAT,
        **{name: headline[name] for name in ("formula", "guesses", "diagnostics")},
        "participants": len(fits.accuracy.design.participants),
        "generators": _generators(sample, fits.accuracy, margin),
        "generators_without_guesses": sample.absent,
        "margin": margin,
        "participant_spread": headline["spreads"]["participant"],
        "repeats": fits.repeats and asdict(fits.repeats),
        "snippet_intercepts": bool(fits.accuracy.design.snippets),
        "contrasts": [
            {"first": first, "second": second} | _difference(accuracy[first] - accuracy[second])
            for first, second in combinations(accuracy, 2)
        ],
        "conditioning": _conditioning(accuracy),
        "layout": "paired" if sample.is_paired else "single",
        "paired": paired and sample.pairs and _generators(sample.pairs, paired, margin),
        "detection": detection and _detection(sample, detection),
        **{
            name: _from_first(fits.others[name]) if name in fits.others else None
            for name in ("learning", *RATINGS)
        },
        "response_seconds": _response_times(sample),
        "not_fitted": fits.not_fitted,
        "left_out": sample.left_out,
        "fastest_ms": sample.fastest_ms,
        "paper_sample": sample.as_in_paper,
        "note": sample.note,
        "predictive_check": _predictive(check),
        "models": {name: _model(posterior) for name, posterior in fits.models.items()},
        "custom": None,
        "study": None,
        "seed": fits.seed,
        "data_sha256": sample.digest,
        "versions": {"barsorbots": __version__} | {name: version(name) for name in _LIBRARIES},
    }
