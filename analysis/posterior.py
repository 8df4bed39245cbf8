"""What a fit gives, whichever way it was made, and when it may be believed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from analysis.design import Design, Floats

LARGEST_R_HAT, LARGEST_PARETO_K, SMALLEST_EFFECTIVE_SIZE = 1.01, 0.7, 400

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(31)


def over_snippets(logits: Floats, spread: Floats | float) -> Floats:
    """The chance of a right answer, averaged over snippets that differ by this spread."""
    shifted = np.asarray(logits)[..., None] + np.asarray(spread)[..., None] * _NODES
    return expit(shifted) @ _WEIGHTS / _WEIGHTS.sum()


@dataclass(frozen=True)
class Diagnostics:
    method: str
    draws: int
    effective_size: int  # for NUTS the smallest, bulk or tail, among the effects and spreads
    pareto_k: float | None = None  # of importance weights
    divergences: int | None = None  # this and the next are NUTS's
    r_hat: float | None = None

    @property
    def converged(self) -> bool:
        if self.pareto_k is not None:
            sound = self.pareto_k <= LARGEST_PARETO_K
        else:
            sound = self.divergences == 0 and self.r_hat is not None and self.r_hat <= LARGEST_R_HAT
        return sound and self.effective_size >= SMALLEST_EFFECTIVE_SIZE

    def __str__(self) -> str:
        checks = (
            f"Pareto k {self.pareto_k:.2f}"
            if self.pareto_k is not None
            else f"{self.divergences} divergences, R-hat up to {self.r_hat:.3f}"
        )
        size = f"effective sample size {self.effective_size:,}"
        return f"{self.method} ({self.draws:,} draws, {checks}, {size})"


@dataclass(frozen=True)
class Posterior:
    design: Design
    diagnostics: Diagnostics
    chains: int  # the draws are one chain after another
    effects: Floats  # [draws, terms]
    spreads: dict[str, Floats]  # [draws], in log odds
    # The mean and standard deviation of skill, and of any bias: two [participants, 1 or 2].
    participant_effects: tuple[Floats, Floats] | None

    @cached_property
    def logits(self) -> Floats:
        """[draws, cells]"""
        return self.effects @ self.design.matrix.T

    @cached_property
    def accuracy(self) -> dict[str, Floats]:
        """Each cell's draws for a participant whose own effects are zero.

        It is the average over snippets, as it is without their intercepts. The accuracy on the
        median snippet lies further from chance, and would jump when the intercepts came in.
        """
        spreads = [self.spreads[name] for name in self.design.snippets]
        return {
            cell: over_snippets(logits, np.hypot.reduce(spreads)) if spreads else expit(logits)
            for cell, logits in zip(self.design.cells, self.logits.T, strict=True)
        }
