"""The next-line models' scores as tables, and the paper's Figure 2."""

import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from generation.checkpoints import read_weights
from generation.comparison_plots import save_figure
from generation.config import LEAKY, PHONEME, PHONEMES_ONLY, WORD_LSTM
from generation.next_line.evaluation import NextLineScores, Quality
from generation.next_line.lexicon import FIRST_PHONEME, SYMBOLS
from generation.tabulation import table

_IN_THE_PAPER = {LEAKY: "0.68", PHONEMES_ONLY: "1.72"}
_KINDS = {  # by a symbol's last character
    "1": ("Stressed vowel", "#D55E00", "o"),
    "2": ("Secondary stress", "#E69F00", "^"),
    "0": ("Unstressed vowel", "#009E73", "v"),
    "": ("Consonant", "#0072B2", "s"),
}


def _losses(scores: NextLineScores) -> str:
    rows = [
        (
            name,
            f"{model.parameters / 1e6:.1f}M",
            "" if name == WORD_LSTM else f"{model.loss.per_symbol:.3f}",
            f"{model.loss.per_word:.3f}",
            _IN_THE_PAPER.get(name, ""),
        )
        for name, model in scores.models.items()
    ]
    heads = ["Model", "Parameters", "Nats a symbol", "Nats a word", "The paper's, a symbol"]
    leak = f"\n{LEAKY} is shown the word that it predicts, so its loss is no forecast."
    return f"Next line: the test split\n{table(heads, rows)}{leak * (LEAKY in scores.models)}"


def _suggestions(scores: NextLineScores) -> str:
    def row(name: str, quality: Quality, first: float | None = None) -> tuple[str, ...]:
        shares = (f"{quality.end_rhymes:.1%}", f"{quality.near_rhymes:.1%}")
        ranked = "" if first is None else f"{first:.1%}"
        return name, *shares, f"{quality.rhyme_density:.2f}", f"{quality.copied:.1%}", ranked

    rows = [
        row(f"{name}, unsteered", model.unsteered, model.true_line_first)
        for name, model in scores.models.items()
        if model.unsteered
    ]
    steered = {"as served": scores.as_served, "asked to rhyme": scores.asked_to_rhyme}
    rows += [row(f"{PHONEME}, {how}", quality) for how, quality in steered.items() if quality]
    heads = ["Top suggestion", "End rhyme", "By vowels", "Density", "Copied"]
    rows.append(row("the real next line", scores.real))
    return (
        f"{table([*heads, f'True line first of {scores.candidates}'], rows)}\n"
        "Only the unsteered rows compare the networks: in the others, a search finds the rhyme.\n"
        f"From {scores.prompts:,} prompts, so a share has a standard error of up to "
        f"{50 / math.sqrt(scores.prompts):.1f} points."
    )


def describe_next_line(scores: NextLineScores) -> str:
    return f"{_losses(scores)}\n\n{_suggestions(scores)}"


def plot_phonemes(checkpoint: Path, stem: Path) -> None:
    """The first two principal components of the learned phoneme embeddings."""
    vectors = read_weights(checkpoint)[0]["phonemes.weight"].float().numpy()[FIRST_PHONEME:]
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    points, shares = left[:, :2] * sizes[:2], sizes**2 / (sizes**2).sum()
    names = np.array(SYMBOLS[FIRST_PHONEME:])
    kinds = np.array([name[-1] * name[-1].isdigit() for name in names])
    figure = Figure(figsize=(5, 5.4), layout="constrained")
    axes = figure.subplots()
    for kind, (label, colour, marker) in _KINDS.items():
        x, y = points[kinds == kind].T
        axes.scatter(x, y, s=16, color=colour, marker=marker, label=label)
    axes.margins(0.08)
    # Labels go where there is room, those of the commonest kinds first.
    spots, taken = (points - points.min(axis=0)) / np.ptp(points, axis=0), list[int]()
    for at in np.argsort(np.isin(kinds, ("0", "2")), kind="stable").tolist():
        if not (abs(spots[taken] - spots[at]) < (0.075, 0.028)).all(axis=1).any():
            axes.annotate(names[at], points[at], (3, 2), textcoords="offset points", fontsize=8)
            taken.append(at)
    axes.set_xlabel(f"First component ({shares[0]:.0%} of the variance)")
    axes.set_ylabel(f"Second component ({shares[1]:.0%})")
    figure.legend(loc="outside upper center", ncols=2)
    save_figure(figure, stem)
