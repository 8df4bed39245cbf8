"""Choose the real texts that, taken together, are shaped like each generator's.

Each next text is the one that best cancels the difference so far (kernel herding). Nearest
neighbours would drift towards ordinary real shapes, since a generator's oddest texts have none.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from analysis.shape import shapes_of

FEWEST, MOST = 50, 5000  # real texts chosen
_MOST_CANDIDATES = 20_000
_QUANTILES = (0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.97)
_CONJUNCTIONS, _RIDGE = 600, 0.2
_CLOSE_ENOUGH = 0.1  # standard deviations apart, which a linear rule tells 52% of the time
_NARROW_ENOUGH = 0.04  # between two shares of answers, which tells 52% of the time
_NEARLY_BEST, _HOPELESS = 1.03, 2.0  # times the least distance seen
_AT_ONCE = 8


def _answers(shapes: NDArray[np.float64], generated: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """To the questions that a decision tree would ask."""
    cuts = np.quantile(shapes[generated], _QUANTILES, axis=0, method="lower").T
    return np.hstack([x[:, None] > np.unique(at) for x, at in zip(shapes.T, cuts, strict=True)])


def _embed(shapes: NDArray[np.float64], answers: NDArray[np.bool_]) -> NDArray[np.float32]:
    """The answers and some pairs of them, with their overlap taken out, and the shapes as well."""
    rng = np.random.default_rng(0)
    if (varied := answers[:, answers.any(axis=0) & ~answers.all(axis=0)]).size:
        first, second = (
            varied[:, rng.integers(varied.shape[1], size=_CONJUNCTIONS)]
            ^ (rng.random(_CONJUNCTIONS) < 0.5)
            for _ in range(2)
        )
        answers = np.hstack([varied, first & second])
    centred = answers - answers.mean(axis=0, dtype=np.float32)
    covariance = centred.T @ centred / len(centred) + _RIDGE * np.eye(centred.shape[1])
    whitened = centred @ np.linalg.cholesky(np.linalg.inv(covariance)).astype(np.float32)
    scaled = (shapes - shapes.mean(axis=0)) / (shapes.std(axis=0) + 1e-9)
    return np.hstack([whitened, scaled.clip(-3, 3)], dtype=np.float32)


def _sample(count: int, most: int) -> NDArray[np.intp]:
    return np.random.default_rng(0).permutation(count)[:most]


def _acceptable(misses: dict[int, float], good_enough: float) -> list[int]:
    limit = max(_NEARLY_BEST * min(misses.values()), good_enough)
    return [size for size, miss in misses.items() if miss <= limit]


def match_shapes(real: Sequence[str], stocks: Sequence[Sequence[str]]) -> dict[int, int]:
    """The index of each chosen real text -> the stock that it stands beside.

    Every stock gets an equal share, and as many are chosen as keep the shapes alike.
    """
    if not (real and stocks and all(stocks)):
        return {}
    candidates = _sample(len(real), _MOST_CANDIDATES)
    most = max(_MOST_CANDIDATES // len(stocks), 1000)
    samples = [[stock[n] for n in _sample(len(stock), most)] for stock in stocks]
    texts = [real[n] for n in candidates] + [text for sample in samples for text in sample]
    owner = np.repeat(np.arange(-1, len(stocks)), [len(candidates), *map(len, samples)])
    answers = _answers(shapes := shapes_of(texts), owner >= 0)
    points = _embed(shapes, answers)
    wanted = np.mean([answers[owner == stock].mean(axis=0) for stock in range(len(stocks))], axis=0)
    excess = np.zeros_like(wanted)
    pool, lanes = points[owner < 0], list(range(len(stocks))) * -(-_AT_ONCE // len(stocks))
    if len(pool) < 20 * FEWEST:  # more lanes are quicker, but each needs room to correct itself
        lanes = lanes[: len(stocks)]
    aims = np.array([points[owner == stock].mean(axis=0) for stock in lanes])
    owed, costs = np.zeros_like(aims), (pool**2).sum(axis=1) / 2
    chosen: list[tuple[int, int]] = []
    distances: dict[int, float] = {}
    gaps: dict[int, float] = {}  # on the one question where it is widest
    while room := min(len(pool), MOST) - len(chosen):
        gains = (owed + aims) @ pool.T
        for lane, stock in enumerate(lanes[:room]):
            costs[best := (gains[lane] - costs).argmax()] = np.inf
            owed[lane] += aims[lane] - pool[best]
            excess += answers[best] - wanted
            chosen.append((int(candidates[best]), stock))
        if len(chosen) >= min(FEWEST, len(pool)):
            distances[len(chosen)] = last = float(np.linalg.norm(owed.sum(axis=0))) / len(chosen)
            gaps[len(chosen)] = np.abs(excess).max() / len(chosen)
            if last > _HOPELESS * max(min(distances.values()), _CLOSE_ENOUGH):
                break
    close = _acceptable(distances, _CLOSE_ENOUGH)
    return dict(chosen[: max(_acceptable({size: gaps[size] for size in close}, _NARROW_ENOUGH))])
