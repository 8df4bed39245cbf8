"""A design's likelihood with the participants integrated out, for many parameter values at once.

Participants with the same counts are merged. The integral is a sum over an even grid, as fine and
as wide as the counts need: Gauss-Hermite's fixed nodes would step over the narrow peak of someone
who has answered hundreds of rounds.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_expit

from analysis.design import SPREAD_SCALE, Codes, Design, Floats

Grid = NDArray[Any]  # single or double precision

MOST_NODES = 801
_FEW_ANSWERS = 16
_THREADS = min(os.cpu_count() or 1, 4)
_DRAWS_AT_ONCE, _VALUES_AT_ONCE = 48, 120_000  # the second keeps the work in the cache
_PEAK_WIDTHS = 1.2  # between nodes: the sum is then within about 1e-6 of the integral
_SEARCH = np.arange(-40.0, 41.0)  # for peaks, in standard deviations
_BEYOND_PEAKS = 4.5
_FINEST_FOR_CORRELATION = 0.25


@dataclass(frozen=True)
class _Band:
    """Patterns with about as many answers, which share a grid."""

    patterns: Codes
    counts: list[Floats]  # for each side: [its cells * 2, patterns]
    most_answers: float


def _log_likelihoods(logits: Floats, shifts: Floats) -> Floats:
    """[draws, cells], [draws, nodes] -> [draws, nodes, cells * 2]"""
    shifted = logits[:, None, :] + shifts[:, :, None]
    right = log_expit(shifted)
    return np.stack([right - shifted, right], axis=-1).reshape(*shifts.shape, -1)


def _blocks(draws: np.ndarray) -> list[np.ndarray]:
    return np.array_split(draws, -(-len(draws) // _DRAWS_AT_ONCE))


def _normalised(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


class Marginal:
    """Parameters are rows of the effects, followed by the spreads.

    With a bias, a participant has skill + bias on one side of the cells and skill - bias on the
    other. Those two are equally wide and correlated, so each side needs only its own grid.
    """

    def __init__(self, design: Design) -> None:
        self._design, self._terms = design, len(design.terms)
        lean = design.lean
        self._sides = [np.full(len(design.cells), True)] if lean is None else [lean > 0, lean < 0]
        counts = design.counts()
        rows = counts.reshape(len(counts), -1)
        as_bytes = rows.view(f"V{rows[0].nbytes}")[:, 0]  # which sort far quicker than rows do
        _, firsts, self._pattern_of, self._times = np.unique(as_bytes, True, True, True)
        patterns = counts[firsts]
        by_side = [patterns[:, side].reshape(len(patterns), -1) for side in self._sides]
        answers = np.max([counts.sum(axis=1) for counts in by_side], axis=0)
        band_of = np.ceil(np.log2(answers.clip(min=_FEW_ANSWERS)) / 2)
        self._bands = [
            _Band(members, [counts[members].T.copy() for counts in by_side], answers[members].max())
            for members in (np.flatnonzero(band_of == band) for band in np.unique(band_of))
        ]

    def _unpack(self, draws: Floats) -> tuple[list[Floats], Floats, Floats]:
        """Each side's logits, the spread on a side, and the correlation between the sides."""
        logits = draws[:, : self._terms] @ self._design.matrix.T
        variances = draws[:, self._terms :] ** 2
        total = variances.sum(axis=1)
        correlation = (2 * variances[:, 0] / total - 1).clip(-0.9999, 0.9999)
        return [logits[:, side] for side in self._sides], np.sqrt(total), correlation

    def _reach(self, band: _Band, draws: Floats) -> float:
        """How far each way a grid must go to hold every peak, in standard deviations."""
        logits, spread, _ = self._unpack(draws)
        shifts, farthest = np.outer(np.quantile(spread, [0.1, 0.9]), _SEARCH), 0.0
        for side, counts in zip(logits, band.counts, strict=True):
            for table in _log_likelihoods(np.median(side, axis=0)[None], shifts):
                heights = counts.T @ table.T - _SEARCH**2 / 2
                farthest = max(farthest, np.abs(_SEARCH[heights.argmax(axis=1)]).max())
        return farthest + _BEYOND_PEAKS

    def _node_count(self, band: _Band, draws: Floats, reach: float) -> int:
        _, spread, correlation = self._unpack(draws)
        narrowest = (1 + spread.max() ** 2 * max(band.most_answers / 4, 1)) ** -0.5
        if len(self._sides) > 1:
            tied = np.sqrt(1 - np.median(correlation**2))
            narrowest = min(narrowest, max(tied, _FINEST_FOR_CORRELATION))
        return 2 * int(np.ceil(reach / (_PEAK_WIDTHS * narrowest))) + 1

    def is_exact_at(self, draws: Floats) -> bool:
        counts = (self._node_count(band, draws, self._reach(band, draws)) for band in self._bands)
        return max(counts) <= MOST_NODES

    def _integrands(
        self, draws: Floats, reaches: Sequence[float]
    ) -> Iterator[tuple[Codes, Grid, list[Grid], Grid | None, Floats]]:
        """For a few patterns at a time: which they are; the nodes; each side's likelihood as
        [draws, nodes, patterns], the first weighted by the prior; the chances of the second side's
        nodes given the first's; and the logarithm of what was divided out."""
        logits, spread, correlation = self._unpack(draws)
        for band, reach in zip(self._bands, reaches, strict=True):
            nodes = np.linspace(
                -reach, reach, min(self._node_count(band, draws, reach), MOST_NODES)
            )
            tables = [_log_likelihoods(side, np.outer(spread, nodes)) for side in logits]
            log_prior = -(nodes**2) / 2 - np.log(np.exp(-(nodes**2) / 2).sum())
            # Single precision is quicker, and enough once each peak is taken out,
            # unless many answers can set two sides so far against each other that it underflows.
            single = len(tables) == 1 or band.most_answers <= _FEW_ANSWERS
            kind, lowest = (np.float32, -28) if single else (np.float64, -230)
            coupling: Grid | None = None
            if len(tables) > 1:
                rho = correlation[:, None, None]
                distances = (nodes - rho * nodes[:, None]) ** 2 / (2 - 2 * rho**2)
                coupling = _normalised((-distances).clip(min=lowest)).astype(kind)
            step = max(_VALUES_AT_ONCE // (len(draws) * len(nodes)), 32)
            for some in (slice(at, at + step) for at in range(0, len(band.patterns), step)):
                heights = [t @ c[:, some] for t, c in zip(tables, band.counts, strict=True)]
                heights[0] += log_prior[:, None]
                peaks = [side.max(axis=1, keepdims=True) for side in heights]
                scaled = [
                    np.exp((side - peak).astype(kind, copy=False).clip(min=lowest))
                    for side, peak in zip(heights, peaks, strict=True)
                ]
                divided_out = np.sum(peaks, axis=0)[:, 0]
                yield band.patterns[some], nodes.astype(kind), scaled, coupling, divided_out

    def log_posterior(self, draws: Floats) -> Floats:
        """Up to a constant: [draws, parameters] -> [draws]"""
        effects, spreads = np.hsplit(draws, [self._terms])
        half_cauchy = -np.log1p((spreads / SPREAD_SCALE) ** 2)
        total = half_cauchy.sum(axis=1) - ((effects / self._design.prior_sds) ** 2).sum(axis=1) / 2
        reaches = [self._reach(band, draws) for band in self._bands]

        def add_likelihood(block: Codes) -> None:
            for patterns, _, sides, coupling, divided_out in self._integrands(
                draws[block], reaches
            ):
                joint = sides[0] if coupling is None else sides[0] * (coupling @ sides[1])
                logs = np.log(joint.sum(axis=1), dtype=float) + divided_out
                total[block] += logs @ self._times[patterns]

        order = self._unpack(draws)[1].argsort()  # draws with like spreads need like grids
        with ThreadPoolExecutor(_THREADS) as threads:
            list(threads.map(add_likelihood, _blocks(order)))
        return total

    def participant_effects(self, draws: Floats) -> tuple[Floats, Floats]:
        """The mean and standard deviation of skill, and of any bias: two [participants, 1 or 2]"""
        moments = np.zeros((2, len(self._times), len(self._sides)))
        reaches = [self._reach(band, draws) for band in self._bands]
        for block in _blocks(draws):
            spread = self._unpack(block)[1][:, None]
            for patterns, nodes, sides, coupling, _ in self._integrands(block, reaches):
                powers = [nodes[:, None] ** n for n in range(3)]
                seconds = (
                    [np.ones(1)]
                    if coupling is None
                    else [coupling @ (sides[1] * p) for p in powers]
                )
                sums = [[(sides[0] * p * other).sum(axis=1) for other in seconds] for p in powers]
                mean = np.array(sums, dtype=float) / sums[0][0]  # [i, j]: of first^i * second^j
                found = [(mean[1, 0], mean[2, 0])]
                if coupling is not None:
                    squares = mean[2, 0] + mean[0, 2]
                    found = [
                        ((mean[1, 0] + sign * mean[0, 1]) / 2, squares / 4 + sign * mean[1, 1] / 2)
                        for sign in (1, -1)
                    ]
                for effect, (first, second) in enumerate(found):
                    moments[0, patterns, effect] += (spread * first).sum(axis=0)
                    moments[1, patterns, effect] += (spread**2 * second).sum(axis=0)
        means, squares = moments[:, self._pattern_of] / len(draws)
        return means, np.sqrt((squares - means**2).clip(min=0))
