"""How well shape alone tells real texts from generated ones, and by what."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from analysis.design import Floats
from analysis.shape import FEATURES, shapes_of
from analysis.verdicts import FAIR

_FOLDS, _MOST_OF_A_KIND = 5, 20_000
_BEYOND_CHANCE = 1.8  # Kolmogorov's statistic at p = 0.003, since many features are tried


class Dealt(NamedTuple):
    text: str
    is_real: bool
    generator: str  # its own, or for a real text the one that it stands beside, if any
    weight: float  # how often it comes up


def _predictions(shapes: Floats, is_real: np.ndarray, weights: Floats) -> list[np.ndarray]:
    """Each text's, by two kinds of classifier that have not seen it."""
    leaf, folds = int(np.clip(len(shapes) // 20, 2, 20)), min(_FOLDS, *np.bincount(is_real))
    classifiers = [
        LogisticRegression(C=0.1, max_iter=500),
        HistGradientBoostingClassifier(
            max_iter=60,
            max_depth=5,
            min_samples_leaf=leaf,
            max_bins=63,
            early_stopping=False,
            random_state=0,
        ),
    ]
    scaled, found = scale(shapes), [np.zeros(len(shapes), bool) for _ in classifiers]
    for known, unseen in StratifiedKFold(folds, shuffle=True, random_state=0).split(
        shapes, is_real
    ):
        balanced = weights[known] / np.bincount(is_real[known], weights[known])[1 * is_real[known]]
        for classifier, guessed in zip(classifiers, found, strict=True):
            classifier.fit(scaled[known], is_real[known], balanced / balanced.mean())
            guessed[unseen] = classifier.predict(scaled[unseen])
    return found


def _sampling_variance(sides: Iterable[Floats]) -> float:
    return sum((weights**2).sum() / weights.sum() ** 2 for weights in sides)


def _single_tells(shapes: Floats, is_real: np.ndarray, weights: Floats) -> list[dict[str, Any]]:
    """Features that one threshold turns into a better rule than is fair, or than chance gives."""
    sides, tells = (is_real, ~is_real), []
    signed = np.where(is_real, weights / weights[is_real].sum(), -weights / weights[~is_real].sum())
    chance = _BEYOND_CHANCE * _sampling_variance(weights[side] for side in sides) ** 0.5
    for name, values in zip(FEATURES, shapes.T, strict=True):
        gap = np.abs(np.bincount(np.unique(values, return_inverse=True)[1], signed).cumsum()).max()
        if gap > max(chance, 2 * FAIR - 1):
            real, generated = (round(np.average(values[s], weights=weights[s]), 3) for s in sides)
            accuracy = round(0.5 + gap / 2, 4)
            tells.append(
                {"feature": name, "accuracy": accuracy, "real": real, "generated": generated}
            )
    return sorted(tells, key=lambda tell: -tell["accuracy"])


@threadpool_limits.wrap(1)  # threads slow such small fits down, most of all beside a busy site
def measure_tells(dealt: Iterable[Dealt]) -> dict[str, Any] | None:
    """None without two texts of each kind. A text counts once, so that none can be memorised."""
    table = pd.DataFrame(dealt, columns=Dealt._fields)
    table = table.groupby(["text", "is_real"], as_index=False).agg(
        {"generator": "first", "weight": "sum"}
    )
    table = table.sample(frac=1, random_state=0).groupby("is_real").head(_MOST_OF_A_KIND)
    is_real, weights = table["is_real"].to_numpy(bool), table["weight"].to_numpy(float)
    if np.bincount(is_real, minlength=2).min() < 2:
        return None
    shapes = shapes_of(table["text"].tolist())

    def accuracy(guessed: np.ndarray, among: np.ndarray) -> float:
        sides = (among & is_real, among & ~is_real)
        return round(
            float(
                np.mean([np.average((guessed == is_real)[s], weights=weights[s]) for s in sides])
            ),
            4,
        )

    def findings(among: np.ndarray) -> dict[str, Any]:
        variance = _sampling_variance(weights[among & side] for side in (is_real, ~is_real)) / 16
        return {
            "shape_accuracy": accuracy(best, among),
            "standard_error": round(variance**0.5, 4),
            "tells": _single_tells(shapes[among], is_real[among], weights[among]),
        }

    everything, by_generator = np.full(len(table), True), {}
    guesses = _predictions(shapes, is_real, weights)
    best = max(guesses, key=lambda guessed: accuracy(guessed, everything))
    for name in sorted(set(table["generator"][~is_real])):
        own = (table["generator"] == name).to_numpy()
        by_generator[name] = findings(own if (own & is_real).any() else own | is_real)
    return findings(everything) | {"generators": by_generator}
