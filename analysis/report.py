"""The result of a fit: as data, as text for a terminal, and as files."""

import json
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from analysis.figure import draw_accuracy
from analysis.model import Posterior
from analysis.sample import Sample, describe_left_out

FORMAT = "barsorbots-fit/1"

Summary = dict[str, Any]


def _interval(draws: NDArray[np.float64]) -> dict[str, float]:
    """The median and the central 80%."""
    lower, median, upper = np.quantile(draws, [0.1, 0.5, 0.9]).round(4).tolist()
    return {"median": median, "lower": lower, "upper": upper}


def summarise(sample: Sample, posterior: Posterior) -> Summary:
    counts = sample.rounds["generator"].value_counts()
    return {
        "format": FORMAT,
        "formula": posterior.formula,
        "guesses": len(sample.rounds),
        "participants": sample.rounds["participant"].nunique(),
        "generators": {
            name: {**_interval(draws), "guesses": int(counts[name])}
            for name, draws in posterior.accuracy.items()
        },
        "generators_without_guesses": sample.absent,
        "participant_spread": _interval(posterior.participant_spread),
        "left_out": sample.left_out,
        "diagnostics": asdict(posterior.diagnostics),
        "seed": posterior.seed,
        "versions": {name: version(name) for name in ("bambi", "pymc", "nutpie", "arviz")},
    }


def as_text(summary: Summary) -> str:
    width = max(map(len, ["Generator", *summary["generators"]]))
    row = "{:<{width}}  {guesses:>7,}  {median:>6.1%}  {lower:>5.1%} to {upper:.1%}"
    absent = summary["generators_without_guesses"]
    return "\n".join(
        [
            summary["formula"],
            "{guesses:,} guesses on generated text, from {participants:,} participants.".format(
                **summary
            ),
            f"Rounds left out: {describe_left_out(summary['left_out'])}.",
            *([f"No guesses for: {', '.join(absent)}."] if absent else []),
            "",
            "How often a typical participant catches each generator (50% is a coin toss):",
            f"{'Generator':<{width}}  Guesses  Median  80% interval",
            *(row.format(name, width=width, **fit) for name, fit in summary["generators"].items()),
            "",
            "Participant spread, in log odds: {median:.2f} ({lower:.2f} to {upper:.2f}).".format(
                **summary["participant_spread"]
            ),
            "Converged: {draws:,} draws, {divergences} divergences, R-hat at most {r_hat:.3f}, "
            "effective sample size at least {effective_size:,}.".format(**summary["diagnostics"]),
        ]
    )


def write_report(summary: Summary, posterior: Posterior, folder: Path) -> list[str]:
    """Write the summary and the paper's Figure 1. Returns the files' names."""
    names = ["summary.json", "figure1.png", "figure1.svg"]
    (folder / names[0]).write_text(json.dumps(summary, indent=2) + "\n")
    figure = draw_accuracy(posterior.accuracy, summary["generators"])
    for name in names[1:]:
        figure.savefig(folder / name, dpi=200)
    return names
