"""The whole feature analysis, from a study's texts and a way to measure them."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from analysis.errors import AnalysisError
from analysis.feature_report import FORMAT
from analysis.forest import FEWEST_ANSWERS, MOST_SNIPPETS, labelled_snippets, said_real, tell_apart
from analysis.sample import choose_sample
from commons.limits import LONGEST_TEXT

# Each text's features, and notes on any that could not be measured.
Measure = Callable[[Sequence[str]], tuple[list[dict[str, float]], list[str]]]


def _answers(guesses: pd.DataFrame | None) -> pd.DataFrame | None:
    """The single rounds that the fit would use, if there are enough. A pair is another task."""
    try:
        answers = None if guesses is None else choose_sample(guesses, paired=False).answers
    except AnalysisError:
        return None
    return None if answers is None else answers[answers["text"].str.strip() != ""]


def analyse_features(
    snippets: pd.DataFrame, guesses: pd.DataFrame | None, measure: Measure, *, seed: int
) -> dict[str, Any]:
    labels, answers = labelled_snippets(snippets), _answers(guesses)
    texts = sorted(set(labels.index).union(() if answers is None else answers["text"]))
    if len(texts) > MOST_SNIPPETS or max(map(len, texts)) > LONGEST_TEXT:
        raise AnalysisError(f"The limit is {MOST_SNIPPETS:,} texts of {LONGEST_TEXT:,} characters.")
    measures, notes = measure(texts)
    features = pd.DataFrame(measures, index=texts)
    if (players := None if answers is None else said_real(features, answers)) is None:
        notes.append(f'What makes players say "real" needs {FEWEST_ANSWERS} answers of both kinds.')
    forest = tell_apart(features.loc[labels.index], labels, seed)
    return {"format": FORMAT, **forest, "said_real": players, "notes": notes, "seed": seed}
