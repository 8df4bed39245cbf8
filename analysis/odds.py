"""Odds ratios from a logistic regression, with intervals that allow for repeated measures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.linear_model import LogisticRegression

from analysis.design import EFFECT_SD, Floats

_EIGHTY_PERCENT = ndtri(0.9)


def _between(scores: Floats, groups: Sequence[pd.Series]) -> Floats:
    sums = pd.DataFrame(scores).groupby([g.to_numpy() for g in groups]).sum().to_numpy()
    return sums.T @ sums


def odds_ratios(
    predictors: pd.DataFrame,
    outcome: pd.Series,
    clusters: tuple[pd.Series, pd.Series] | None = None,
) -> dict[str, dict[str, float]]:
    """For one unit of each predictor, the others held equal, with 80% intervals.

    The effects' usual prior keeps them finite where a predictor separates the outcomes.
    """
    values = predictors.to_numpy(float)
    model = LogisticRegression(C=EFFECT_SD**2, solver="newton-cholesky").fit(values, outcome)
    chances, matrix = model.predict_proba(values)[:, 1], np.c_[values, np.ones(len(values))]
    prior = np.diag([EFFECT_SD**-2] * values.shape[1] + [0])
    covariance = np.linalg.inv(matrix.T * (chances * (1 - chances)) @ matrix + prior)
    variances = covariance.diagonal()
    if clusters:  # Cameron, Gelbach and Miller's two-way sandwich
        scores = matrix * (outcome.to_numpy(float) - chances)[:, None]
        meat = sum(_between(scores, [groups]) for groups in clusters) - _between(scores, clusters)
        variances = np.maximum(variances, (covariance @ meat @ covariance).diagonal())
    ends = model.coef_[0][:, None] + np.outer(variances[:-1] ** 0.5, [0, -1, 1]) * _EIGHTY_PERCENT
    return {
        name: dict(zip(("median", "lower", "upper"), np.exp(row).round(4).tolist(), strict=True))
        for name, row in zip(predictors, ends, strict=True)
    }
