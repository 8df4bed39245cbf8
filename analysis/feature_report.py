"""The feature analysis as text, and as a folder with a page, tables and the paper's Figure 2."""

from pathlib import Path
from typing import Any

from analysis.display import Column, Table
from analysis.figures import draw_intervals, render
from analysis.pages import remove_results, write_page

FORMAT = "barsorbots-features/1"


def _tables(summary: dict[str, Any]) -> dict[str, Table]:
    feature, ratio = Column("Feature", "name"), Column("Odds ratio", "", "number")
    tables = {
        "importances": Table(
            "Held-out accuracy lost when a feature is shuffled, in points (80% of shuffles)",
            [feature, Column("Importance", "", "points")],
            [{"name": name, **lost} for name, lost in summary["importances"].items()],
        ),
        "odds_ratios": Table(
            f"Odds of each generator against {summary['reference']}, for one standard deviation "
            "more (80% intervals)",
            [Column("Generator", "generator"), feature, ratio],
            [
                {"generator": generator, "name": name, **ratios[name]}
                for generator, ratios in summary["odds_ratios"].items()
                for name in summary["importances"]
            ],
        ),
    }
    if players := summary["said_real"]:
        ranked = sorted(players["odds_ratios"].items(), key=lambda item: -item[1]["median"])
        tables["said_real"] = Table(
            f'Odds that a player says "real", for one standard deviation more, from '
            f"{players['guesses']:,} guesses (80% intervals)",
            [feature, ratio],
            [{"name": name, **odds} for name, odds in ranked],
        )
    return tables


def _headline(summary: dict[str, Any]) -> str:
    classes = ", ".join(f"{name} ({count:,})" for name, count in summary["snippets"].items())
    return (
        f"A random forest tells apart the distinct snippets of {classes} with "
        f"{summary['out_of_bag_accuracy']:.1%} out-of-bag accuracy. Always naming the commonest "
        f"gives {summary['largest_class_share']:.1%}. The paper reports 91.7% for its three scales."
    )


def describe_features(summary: dict[str, Any]) -> str:
    tables = (table.as_text() for table in _tables(summary).values())
    return "\n\n".join([_headline(summary), *tables, *summary["notes"]])


def write_feature_report(summary: dict[str, Any], folder: Path) -> None:
    tables = _tables(summary)
    figures = {"figure2": draw_intervals(summary["importances"], "Accuracy lost, in points", 100)}
    remove_results(folder, ["said_real"])
    if "said_real" in tables:
        ranked = {row["name"]: row for row in tables["said_real"].rows}
        figures["said_real"] = draw_intervals(ranked, 'Odds ratio for saying "real"', line=1)
    rendered = {name: render(figure) for name, figure in figures.items()}
    write_page(folder, "features.html", summary, tables, rendered, headline=_headline(summary))
