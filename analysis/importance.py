"""Fit a design without snippet intercepts: importance sampling from around its posterior mode."""

import functools
from collections.abc import Callable
from itertools import product

import numpy as np
from arviz_stats.base import array_stats
from numpy.random import Generator
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import multivariate_t
from threadpoolctl import threadpool_limits

from analysis.design import Design, Floats
from analysis.marginal import Marginal
from analysis.posterior import LARGEST_PARETO_K, SMALLEST_EFFECTIVE_SIZE, Diagnostics, Posterior

METHOD = "importance sampling"
KEPT_DRAWS = 4000
_BATCH, _MOST_BATCHES, _MOST_ADAPTATIONS = 700, 36, 4
_TAILS = 5  # the proposal's degrees of freedom
_GOOD_EFFICIENCY = 0.45
_EFFECTIVE_SIZES = (SMALLEST_EFFECTIVE_SIZE, 5000)
_DRAWS_FOR_PARTICIPANTS = 48
_STEP = 0.3  # for finite differences, in rough standard deviations


def _rough_estimate(design: Design) -> tuple[Floats, Floats]:
    """A centre and a square root of the covariance, with spreads as logarithms."""
    effects, effects_root = design.rough_effects()
    terms, spreads = len(effects), len(design.spreads)
    root = np.eye(terms + spreads) * min(0.3, 2 / np.sqrt(len(design.participants)))
    root[:terms, :terms] = effects_root
    return np.append(effects, [np.log(0.4)] * spreads), root


def _mode(log_density: Callable[[Floats], Floats], design: Design) -> tuple[Floats, Floats]:
    """The mode and the inverse curvature there. The weights correct any error in either.

    Spreads are searched as logarithms, where the mode cannot lie on the edge at zero.
    """
    is_spread = np.arange(len(design.terms) + len(design.spreads)) >= len(design.terms)

    def unlogged(points: Floats) -> Floats:
        return np.where(is_spread, np.exp(points.clip(-20, 20)), points)

    start, root = _rough_estimate(design)
    steps = np.eye(size := len(start)) * _STEP
    first, second = np.tril_indices(size, -1)
    forward = np.vstack([steps, steps[first] + steps[second]])

    @functools.cache
    def around(point: tuple[float, ...]) -> tuple[float, Floats, Floats]:
        offsets = np.vstack([np.zeros(size), forward, -forward])
        points = start + (offsets + point) @ root.T
        values = -log_density(unlogged(points)) - points[:, is_spread].sum(axis=1)
        ahead, behind = values[1:].reshape(2, -1)
        bends = (ahead + behind - 2 * values[0]) / _STEP**2
        hessian = np.diag(bends[:size])
        hessian[first, second] = (bends[size:] - bends[first] - bends[second]) / 2
        hessian[second, first] = hessian[first, second]
        return values[0], (ahead - behind)[:size] / (2 * _STEP), hessian

    found = minimize(
        lambda point: around(tuple(point))[:2],
        np.zeros(size),
        method="trust-exact",
        jac=True,
        hess=lambda point: around(tuple(point))[2],
        options={"gtol": 0.05, "maxiter": 25, "initial_trust_radius": 200},
    )
    curvatures, axes = np.linalg.eigh(around(tuple(found.x))[2])
    mode = unlogged(start + root @ found.x)
    scaled = (
        np.where(is_spread, mode, 1)[:, None] * root @ axes / np.sqrt(curvatures.clip(min=0.01))
    )
    return mode, scaled @ scaled.T


def _propose(centre: Floats, shape: Floats, terms: int, rng: Generator) -> tuple[Floats, Floats]:
    """Draws from a t distribution whose spreads are folded at zero, and their log densities."""
    proposal = multivariate_t(centre, shape, _TAILS, allow_singular=True)
    draws = proposal.rvs(_BATCH, rng)
    draws[:, terms:] = np.abs(draws[:, terms:])
    folds = product(*[[1]] * terms, *[[1, -1]] * (len(centre) - terms))
    return draws, np.logaddexp.reduce([proposal.logpdf(draws * signs) for signs in folds])


def _smoothed(log_ratios: Floats) -> tuple[Floats, float, float]:
    """Normalised weights, their Pareto k, and their effective sample size."""
    log_weights, pareto_k = array_stats.psislw(-log_ratios)  # it negates what it is given
    weights = np.exp(log_weights - log_weights.max())
    weights /= weights.sum()
    return weights, float(pareto_k), 1 / (weights**2).sum()


def _size_needed(design: Design, draws: Floats, weights: Floats, error: float) -> float:
    """An interval's end has about 1.7 times the Monte Carlo error of a mean."""
    accuracy = expit(draws[:, : len(design.terms)] @ design.matrix.T)
    variance = weights @ (accuracy - weights @ accuracy) ** 2
    return float(np.clip(variance.max() * (1.7 / error) ** 2, *_EFFECTIVE_SIZES))


def _resample(draws: Floats, weights: Floats, rng: Generator) -> Floats:
    """Systematically, which adds the least noise, and then shuffled."""
    points = (np.arange(KEPT_DRAWS) + rng.random()) / KEPT_DRAWS
    chosen = weights.cumsum().searchsorted(points).clip(max=len(draws) - 1)
    return draws[rng.permutation(chosen)]


@threadpool_limits.wrap(1)  # the products are small, and `Marginal` has threads of its own
def sample_by_importance(
    design: Design, *, seed: int, error: float, participants: bool
) -> Posterior | None:
    """None where this method cannot be trusted.

    `error` is the Monte Carlo error allowed in the ends of each cell's interval.
    """
    marginal, rng = Marginal(design), np.random.default_rng(seed)
    centre, shape = _mode(marginal.log_posterior, design)

    def batch() -> tuple[Floats, Floats]:
        draws, log_densities = _propose(centre, shape, len(design.terms), rng)
        return draws, marginal.log_posterior(draws) - log_densities

    draws, log_ratios = batch()
    weights, pareto_k, size = _smoothed(log_ratios)
    for _ in range(_MOST_ADAPTATIONS):
        if size >= _GOOD_EFFICIENCY * _BATCH and pareto_k < 0.5:
            break
        trust = size / (size + 2 * len(centre))  # a few heavy draws say little about the shape
        centre = centre + trust * (weights @ draws - centre)
        shape = shape + trust * (np.cov(draws.T, aweights=weights, ddof=0) - shape)
        draws, log_ratios = batch()
        weights, pareto_k, size = _smoothed(log_ratios)
    while size < _size_needed(design, draws, weights, error) or pareto_k > LARGEST_PARETO_K:
        if len(draws) >= _MOST_BATCHES * _BATCH:
            return None
        draws, log_ratios = map(np.concatenate, zip((draws, log_ratios), batch(), strict=True))
        weights, pareto_k, size = _smoothed(log_ratios)

    diagnostics = Diagnostics(METHOD, len(draws), int(size), pareto_k=round(pareto_k, 3))
    kept = _resample(draws, weights, rng)
    few = kept[:_DRAWS_FOR_PARTICIPANTS]
    if not (diagnostics.converged and marginal.is_exact_at(few)):
        return None
    effects, spread_draws = np.hsplit(kept, [len(design.terms)])
    spreads = dict(zip(design.spreads, spread_draws.T, strict=True))
    own = marginal.participant_effects(few) if participants else None
    return Posterior(design, diagnostics, 1, effects, spreads, own)
