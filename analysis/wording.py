"""A summary in words: for the terminal, and as a methods paragraph."""

from analysis.design import EFFECT_SD, INTERCEPT_SD, SPREAD_SCALE
from analysis.model import RATINGS
from analysis.posterior import Diagnostics
from analysis.result_tables import result_tables
from analysis.sample import describe_left_out
from analysis.summary import Summary


def on_snippets(summary: Summary) -> str:
    if (repeats := summary["repeats"]) is None:
        return "The table has no snippet or text column, so each round counts as a fresh snippet."
    if summary["snippet_intercepts"]:
        return (
            f"A snippet was typically seen up to {repeats['views']:.1f} times, so the model has an "
            "intercept for each snippet."
        )
    return "Snippets have no intercepts: their repeats could not narrow the intervals by 5%."


def on_study(summary: Summary) -> str:
    study, sentences = summary["study"] or {}, []
    if summary["layout"] == "paired":
        sentences.append("Each round showed a real and a generated text to choose between.")
    if summary["paired"]:
        sentences.append(
            "Rounds that showed two texts were fitted apart from those that showed one."
        )
    if (shape := study.get("shape_accuracy")) is not None:
        sentences.append(
            "A classifier that sees only shape tells the real from the generated texts "
            f"dealt {shape:.1%} "
            f"of the time (standard error {100 * study['standard_error']:.1f} points)."
        )
    if retired := study.get("retired"):
        sentences.append(f"Snippets retired from play: {retired:,}; their earlier rounds count.")
    return " ".join(sentences)


def on_bias(summary: Summary) -> str:
    if not (detection := summary["detection"]):
        why = summary["not_fitted"]["detection"]
        mixed = ' These accuracies mix skill with any leaning to say "generated".'
        return why + mixed * (summary["layout"] == "single")
    return (
        "On real text, a typical participant is right {median:.1%} of the time "
        "({lower:.1%} to {upper:.1%}). ".format(**detection["real"])
        + 'The leaning to say "generated" is {median:+.2f} ({lower:+.2f} to {upper:+.2f}) in '
        "standard deviations.".format(**detection["bias"])
    )


def methods(summary: Summary) -> str:
    versions, diagnostics = summary["versions"], Diagnostics(**summary["diagnostics"])
    intercept = f"Normal(0, {INTERCEPT_SD:g}) on the intercept, " * (
        "0 + " not in summary["formula"]
    )
    how = (
        f"We sampled it with nutpie {versions['nutpie']}, by"
        if diagnostics.method == "NUTS"
        else "We integrated the participants' intercepts out by quadrature, and drew the other "
        "parameters by Pareto-smoothed"
    )
    sentences = [
        f"We analysed {summary['guesses']:,} guesses on generated text from "
        f"{summary['participants']:,} participants (rounds left out: "
        f"{describe_left_out(summary['left_out'])}).",
        summary["note"],
        on_study(summary),
        f"We fitted the Bayesian logistic regression {summary['formula']}, with the priors "
        f"{intercept}Normal(0, {EFFECT_SD:g}) on the effects and HalfCauchy({SPREAD_SCALE:g}) on "
        "each standard deviation.",
        on_snippets(summary),
        f"{how} {diagnostics}. The seed was {summary['seed']}.",
        "We report posterior medians and central 80% intervals for a participant whose own "
        "intercept is zero" + ", averaged over snippets" * summary["snippet_intercepts"] + ".",
    ]
    if detection := summary["models"].get("detection"):
        sentences.append(
            f"Sensitivity (d\u2032) and response bias come from {detection['formula']}, fitted to "
            f"{detection['guesses']:,} guesses on real and generated text, where lean is 1 for "
            "generated text and \u22121 for real text."
        )
    if learning := summary["models"].get("learning"):
        sentences.append(
            f"Learning comes from {learning['formula']}, where stage is how many rounds the "
            "participant had been dealt."
        )
    for name in RATINGS:
        if rated := summary["models"].get(name):
            sentences.append(f"Accuracy by {name} comes from {rated['formula']}.")
    return " ".join(filter(None, sentences))


def as_text(summary: Summary) -> str:
    tables, absent = result_tables(summary), summary["generators_without_guesses"]
    opening = [
        summary["formula"],
        "{guesses:,} guesses on generated text, from {participants:,} participants.".format(
            **summary
        ),
        f"Rounds left out: {describe_left_out(summary['left_out'])}.",
        f"No guesses for: {', '.join(absent)}." * bool(absent),
        summary["note"],
        on_study(summary),
        on_snippets(summary),
    ]
    shown = [
        tables[name] for name in ("accuracy", "detection", "paired", "custom") if name in tables
    ]
    closing = [
        on_bias(summary),
        "Participant spread, in log odds: {median:.2f} ({lower:.2f} to {upper:.2f}).".format(
            **summary["participant_spread"]
        ),
        f"Converged: {Diagnostics(**summary['diagnostics'])}.",
    ]
    parts = ["\n".join(filter(None, opening)), *(table.as_text() for table in shown)]
    return "\n\n".join([*parts, "\n".join(closing)])
