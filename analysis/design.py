"""The regressions, as arrays. Every way of fitting starts from one of these."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.sample import FEWEST_GUESSES_PER_GENERATOR, PAPER_DESIGN, SCALES, Sample

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

REAL = "real"
INTERCEPT_SD, EFFECT_SD, SPREAD_SCALE = 5.0, 2.0, 1.0  # the paper's priors
_LATER_STAGES = (4, 7, 11, 21, 51)  # the round that each starts at


@dataclass(frozen=True)
class Design:
    """logit P(correct) = matrix[cell] @ effects + skill + lean[cell] * bias + snippets

    Skill and bias are a participant's. Each of the last three is normal, with a half-Cauchy spread.
    """

    formula: str
    cells: list[str]
    terms: dict[str, float]  # each effect's prior standard deviation
    matrix: Floats  # [cells, terms]
    lean: Floats | None  # [cells]: 1 where "generated" is the right answer, else -1
    participants: list[str]
    correct: NDArray[np.bool_]  # this and the rest: [rounds]
    cell: Codes
    participant: Codes
    snippets: dict[str, Codes]  # `snippet` and, in paired rounds, `real_snippet`; or neither

    @property
    def spreads(self) -> list[str]:
        return ["participant", *["bias"] * (self.lean is not None), *self.snippets]

    @property
    def prior_sds(self) -> Floats:
        return np.array(list(self.terms.values()))

    def counts(self) -> Floats:
        """Each participant's wrong and right answers: [participants, cells, 2]"""
        shape = (len(self.participants), len(self.cells), 2)
        places = np.ravel_multi_index((self.participant, self.cell, self.correct), shape)
        return np.bincount(places, minlength=np.prod(shape)).reshape(shape).astype(float)

    def rough_effects(self) -> tuple[Floats, Floats]:
        """A centre and a square root of the covariance, from pooled counts."""
        wrong, right = self.counts().sum(axis=0).T + 0.5
        weighted = self.matrix.T * (wrong * right / (wrong + right))
        covariance = np.linalg.inv(weighted @ self.matrix + np.diag(self.prior_sds**-2.0))
        return covariance @ weighted @ np.log(right / wrong), np.linalg.cholesky(covariance)


def _design(
    rounds: pd.DataFrame,
    cell_of_round: pd.Series,
    cells: list[str],
    *,
    factor: str,
    snippets: Sequence[str] = (),
    lean: Floats | None = None,
    coding: pd.DataFrame | None = None,
) -> Design:
    """Without a `coding`, each cell has an effect of its own."""
    if coding is None:
        factor, coding = f"0 + {factor}", pd.DataFrame(np.eye(len(cells)), columns=cells)
    groups = ["(1 | participant)", *["(0 + lean | participant)"] * (lean is not None)]
    participant, names = pd.factorize(rounds["participant"], sort=True)
    return Design(
        formula=" + ".join([f"correct ~ {factor}", *groups, *(f"(1 | {s})" for s in snippets)]),
        cells=cells,
        terms={name: INTERCEPT_SD if name == "Intercept" else EFFECT_SD for name in coding},
        matrix=coding.to_numpy(float),
        lean=lean,
        participants=list(names),
        correct=rounds["correct"].to_numpy(bool),
        cell=pd.Index(cells).get_indexer(cell_of_round),
        participant=participant,
        snippets={name: pd.factorize(rounds[name], sort=True)[0] for name in snippets},
    )


def _paper_coding() -> pd.DataFrame:
    scale, conditioning = np.array(list(PAPER_DESIGN.values())).T
    scales, conditioned = (
        {name: scale == name for name in SCALES[1:]},
        conditioning == "conditioned",
    )
    both = {f"{name}:conditioned": column & conditioned for name, column in scales.items()}
    return pd.DataFrame({"Intercept": True, **scales, "conditioned": conditioned, **both})


def accuracy_design(sample: Sample, *, snippets: Sequence[str]) -> Design:
    """The paper's model, on the rounds that showed generated text."""
    rounds, is_paper = sample.rounds, sample.generators == list(PAPER_DESIGN)
    return _design(
        rounds,
        rounds["generator"],
        sample.generators,
        factor="scale * conditioning" if is_paper else "generator",
        coding=_paper_coding() if is_paper else None,
        snippets=snippets,
    )


def detection_design(sample: Sample, *, snippets: Sequence[str]) -> Design | None:
    """With the real rounds too, which tell skill from a leaning to say "generated"."""
    rounds, cells = sample.answers, [*sample.generators, REAL]
    if len(rounds) - len(sample.rounds) < FEWEST_GUESSES_PER_GENERATOR:
        return None
    lean = np.array([1.0] * len(sample.generators) + [-1.0])
    sources = rounds["generator"].replace("", REAL)
    return _design(rounds, sources, cells, factor="source", lean=lean, snippets=snippets)


def learning_design(sample: Sample) -> Design | None:
    """Accuracy by how many rounds a participant has been dealt.

    Only good players reach late rounds, so plain averages would rise without any learning.
    """
    if "experience" not in (rounds := sample.answers):
        return None
    stages = pd.cut(rounds["experience"], [-np.inf, *_LATER_STAGES, np.inf], right=False)
    spans = rounds["experience"].groupby(stages).agg(["min", "max"]).to_numpy()
    cells = [f"{first}\u2013{last}" if first < last else str(first) for first, last in spans]
    stages = stages.cat.remove_unused_categories().cat.rename_categories(cells)
    return _design(rounds, stages, cells, factor="stage") if len(cells) > 1 else None


def rating_design(sample: Sample, rating: str) -> Design | None:
    """Accuracy at each level of confidence or of expertise."""
    rounds = sample.answers.dropna(subset=rating)
    levels = rounds[rating].astype(int).astype(str)
    cells = sorted(levels.unique())
    return _design(rounds, levels, cells, factor=rating) if len(cells) > 1 else None
