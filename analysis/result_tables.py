"""The tables of a fit's report, each from its part of the summary."""

from collections.abc import Mapping
from typing import Any

from analysis.display import Column, Table
from analysis.model import RATINGS
from analysis.posterior import Diagnostics
from analysis.summary import Summary

_IN_PAIRS = " beside a real text"
_GENERATOR, _GUESSES = Column("Generator", "name"), Column("Guesses", "guesses", "count")
_CHANGE = [Column("Difference", "", "points"), Column("P(above 0)", "above_zero", "probability")]
_NO_CHANGE = dict.fromkeys(key for column in _CHANGE for key in column.keys)


def _rows(by_name: Mapping[str, Mapping[str, Any]] | None) -> list[dict[str, Any]]:
    return [{"name": name, **values} for name, values in (by_name or {}).items()]


def _detection_rows(summary: Summary) -> list[dict[str, Any]]:
    return [
        {"name": name}
        | {
            f"{measure}_{end}": value
            for measure in ("sensitivity", "without_bias")
            for end, value in summary["detection"][measure][name].items()
        }
        for name in (summary["generators"] if summary["detection"] else ())
    ]


def result_tables(summary: Summary) -> dict[str, Table]:
    """By file name. Those that the data cannot fill are left out."""
    custom = summary["custom"] or {"formula": "", "guesses": 0, "incomplete": 0, "estimates": {}}
    models = summary["models"] | ({"custom": custom} if summary["custom"] else {})
    near = f"P(within {100 * summary['margin']:g} points of chance)"
    accuracy = [
        *(_GENERATOR, _GUESSES, Column("Accuracy", "", "share")),
        Column(near, "near_chance", "probability"),
    ]
    tables = {
        "accuracy": Table(
            "How often a typical participant catches each "
            f"generator{_IN_PAIRS * (summary['layout'] == 'paired')}, "
            "with 80% intervals (50% is a coin toss)",
            accuracy,
            _rows(summary["generators"]),
        ),
        "paired": Table(
            f"How often each generator is caught{_IN_PAIRS}", accuracy, _rows(summary["paired"])
        ),
        **{
            rating: Table(
                f"Accuracy on all texts by {rating}, and in points from the lowest level",
                [
                    Column(rating.title(), "name"),
                    _GUESSES,
                    Column("Accuracy", "accuracy", "share"),
                    *_CHANGE,
                ],
                [
                    row | (_NO_CHANGE if n == 0 else {})
                    for n, row in enumerate(_rows(summary[rating]))
                ],
            )
            for rating in RATINGS
        },
        "contrasts": Table(
            "The first generator's accuracy less the second's, in points",
            [Column("First", "first"), Column("Second", "second"), *_CHANGE],
            summary["contrasts"],
        ),
        "conditioning": Table(
            "Conditioned less unconditioned, in points; below 0, conditioning fools more people",
            [_GENERATOR, *_CHANGE],
            _rows(summary["conditioning"]),
        ),
        "detection": Table(
            'Telling each generator from real text, apart from any leaning to say "generated"',
            [
                *(_GENERATOR, Column("Sensitivity (d')", "sensitivity_", "number")),
                Column("Accuracy without bias", "without_bias_", "share"),
            ],
            _detection_rows(summary),
        ),
        "learning": Table(
            "The same participant's accuracy in later rounds, in points from the first",
            [Column("Rounds", "name"), _GUESSES, *_CHANGE],
            _rows(summary["learning"])[1:],
        ),
        "response_times": Table(
            "Response times: the median, and the middle 80% of answers",
            [Column("Text", "name"), _GUESSES, Column("Seconds", "", "number")],
            _rows(summary["response_seconds"]),
        ),
        "custom": Table(
            "{formula}, on {guesses:,} guesses; {incomplete:,} more lack a value".format(**custom),
            [Column("Term", "name"), Column("Estimate", "", "fine"), _CHANGE[1]],
            _rows(custom["estimates"]),
        ),
        "left_out": Table(
            "Rounds outside the accuracy model, each under its first reason",
            [Column("Reason", "reason"), Column("Rounds", "rounds", "count")],
            [{"reason": why, "rounds": count} for why, count in summary["left_out"].items()],
        ),
        "predictive_check": Table(
            "The guesses beside studies simulated from the fit",
            [
                *(Column("Statistic", "name"), Column("Observed", "observed", "fine")),
                *(Column("Simulated", "", "fine"), Column("Above", "share_above", "probability")),
            ],
            _rows(summary["predictive_check"]),
        ),
        "spreads": Table(
            "Standard deviations, in log odds",
            [Column("Model", "model"), Column("Between", "name"), Column("Spread", "", "number")],
            [
                row | {"model": name}
                for name, model in summary["models"].items()
                for row in _rows(model["spreads"])
            ],
        ),
        "diagnostics": Table(
            "The models, and how each converged",
            [Column("Model", "name"), Column("Formula", "formula"), _GUESSES, Column("Run", "run")],
            [row | {"run": str(Diagnostics(**row["diagnostics"]))} for row in _rows(models)],
        ),
    }
    return {name: table for name, table in tables.items() if table.rows}
