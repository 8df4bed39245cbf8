"""The whole analysis of a sample, from the fits to the folder of results."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from analysis.export import guard_formula
from analysis.figures import draw_accuracy, draw_intervals, draw_predictive, draw_skill, render
from analysis.model import RATINGS, Fits, fit
from analysis.netcdf import write_posterior
from analysis.pages import remove_results, write_page
from analysis.predictive import BINS, Check, predictive_check
from analysis.result_tables import result_tables
from analysis.sample import Sample
from analysis.summary import Summary, participant_table, summarise, summarise_custom
from analysis.wording import methods, on_bias, on_snippets, on_study
from commons.writing import replacing, write_whole

# Results that only some tables give.
_OPTIONAL = (
    *("contrasts", "conditioning", "detection", "learning", "response_times", "custom", "left_out"),
    *("sensitivity", "paired", *RATINGS),
    *(f"posterior_{name}" for name in ("detection", "learning", "paired", "custom", *RATINGS)),
)


def _figures(summary: Summary, fits: Fits, check: Check, people: pd.DataFrame) -> dict[str, Figure]:
    figures = {
        "figure1": draw_accuracy(fits.accuracy.accuracy, summary["generators"]),
        "skill": draw_skill(people[["skill_lower", "skill", "skill_upper"]].to_numpy()),
        "predictive_check": draw_predictive(BINS, check.histograms),
    }
    if paired := summary["paired"]:
        figures["paired"] = draw_accuracy(fits.others["paired"].accuracy, paired)
    if detection := summary["detection"]:
        label = "Sensitivity, d\u2032 (median and 80% interval)"
        figures["sensitivity"] = draw_intervals(detection["sensitivity"], label)
    if learning := summary["learning"]:
        stages = {f"Rounds {stage}": change for stage, change in learning.items()}
        label = "Change in accuracy, in points (median and 80% interval)"
        figures["learning"] = draw_intervals(stages, label, 100)
    return figures


def analyse(
    sample: Sample,
    folder: Path,
    *,
    seed: int = 0,
    margin: float = 0.05,
    formula: str | None = None,
    family: str | None = None,
    study: Summary | None = None,
) -> Summary:
    """Nothing is written unless the accuracy model, and any formula, have converged.

    `study` has what no table of guesses can tell: `shape_accuracy` and the number `retired`.
    """
    custom = None
    if formula:
        from analysis.formula import fit_formula  # Bambi is slow to import

        custom = fit_formula(sample, formula, family=family, seed=seed)
    fits = fit(sample, seed=seed)
    check, people = predictive_check(fits.accuracy, seed), participant_table(fits)
    summary = summarise(sample, fits, check, margin=margin)
    summary |= {"custom": custom and summarise_custom(custom), "study": study}
    summary["methods"] = methods(summary)
    figures = {
        name: render(figure) for name, figure in _figures(summary, fits, check, people).items()
    }

    remove_results(folder, _OPTIONAL)
    guarded = people.assign(participant=people["participant"].map(guard_formula))
    write_whole(
        folder / "tables" / "participants.csv", guarded.to_csv(index=False).encode("utf-8-sig")
    )
    write_posterior(fits.accuracy, folder / "posterior.nc")
    for name, posterior in fits.others.items():
        write_posterior(posterior, folder / f"posterior_{name}.nc")
    if custom:
        with replacing(folder / "posterior_custom.nc") as path:
            custom.trace.to_netcdf(str(path), groups=["posterior", "sample_stats"])
    notes = {
        "on_bias": on_bias(summary),
        "on_snippets": on_snippets(summary),
        "on_study": on_study(summary),
    }
    write_page(folder, "fit.html", summary, result_tables(summary), figures, **notes)
    return summary
