"""Whether snippets are seen so often that ignoring it would narrow the intervals."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

LARGEST_INFLATION = 1.1  # of a variance; intervals are then under 5% too narrow
_LARGEST_AGREEMENT = 0.25  # assumed: snippets that differ by about 1.3 in log odds
_STANDARD_ERRORS = 2


@dataclass(frozen=True)
class Repeats:
    views: float  # of the average round's snippet, for the source where that is most
    inflation: float  # the most by which repeats plausibly multiply an estimate's variance

    @property
    def matter(self) -> bool:
        return self.inflation > LARGEST_INFLATION


def measure_repeats(rounds: pd.DataFrame) -> Repeats | None:
    """In pairs, the real snippets' repeats add to the generated ones'."""
    if not (parts := [_design_effect(rounds, name) for name in snippet_columns(rounds)]):
        return None
    inflation = 1 + sum(part.inflation - 1 for part in parts)
    return Repeats(max(part.views for part in parts), round(inflation, 3))


def snippet_columns(rounds: pd.DataFrame) -> list[str]:
    names = ["snippet", *["real_snippet"] * bool(rounds["paired"].any())]
    return [name for name in names if name in rounds]


def _design_effect(rounds: pd.DataFrame, column: str) -> Repeats:
    """With an upper bound on how far two views of one snippet agree."""
    by_source = rounds.groupby("generator")["correct"]
    errors = rounds["correct"] - by_source.transform("mean")
    variance = (errors**2).mean()
    snippets = errors.groupby(rounds[column])
    views = snippets.transform("size").groupby(rounds["generator"]).mean().max()
    if not (pairs := (snippets.size() * (snippets.size() - 1)).sum()):
        return Repeats(1.0, 1.0)
    agreement = _LARGEST_AGREEMENT
    # With few snippets the estimate is too unsteady, and centring by source biases it down.
    if variance and (snippets.size() > 1).sum() >= 30 * by_source.ngroups:
        estimate = ((snippets.sum() ** 2).sum() - (errors**2).sum()) / pairs / variance
        bound = max(estimate, 0) + _STANDARD_ERRORS * np.sqrt(2 / pairs)
        agreement = min(agreement, bound)
    return Repeats(round(float(views), 2), round(float(1 + (views - 1) * agreement), 3))
