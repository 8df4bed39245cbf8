"""Measure texts with the generators' phonology, and hand the measures to the analysis."""

from typing import Any

import pandas as pd

from analysis.errors import AnalysisError
from analysis.feature_report import FORMAT
from analysis.forest import FEWEST_ANSWERS, MOST_SNIPPETS, labelled_snippets, said_real, tell_apart
from analysis.sample import choose_sample
from generation.features import PARSE_DEPTH, NoParserError, parse_depths, text_features

LONGEST_TEXT = 5000  # characters


def _answers(guesses: pd.DataFrame | None) -> pd.DataFrame | None:
    """The single rounds that the fit would use, if there are enough. A pair is another task."""
    try:
        answers = None if guesses is None else choose_sample(guesses, paired=False).answers
    except AnalysisError:
        return None
    return None if answers is None else answers[answers["text"].str.strip() != ""]


def analyse_features(
    snippets: pd.DataFrame, guesses: pd.DataFrame | None, *, seed: int
) -> dict[str, Any]:
    labels, answers, notes = labelled_snippets(snippets), _answers(guesses), []
    texts = sorted(set(labels.index).union(() if answers is None else answers["text"]))
    if len(texts) > MOST_SNIPPETS or max(map(len, texts)) > LONGEST_TEXT:
        raise AnalysisError(f"The limit is {MOST_SNIPPETS:,} texts of {LONGEST_TEXT:,} characters.")
    features = pd.DataFrame(text_features(texts), index=texts)
    try:
        features[PARSE_DEPTH] = parse_depths(texts)
    except NoParserError as error:
        notes.append(str(error))
    if (players := None if answers is None else said_real(features, answers)) is None:
        notes.append(f'What makes players say "real" needs {FEWEST_ANSWERS} answers of both kinds.')
    forest = tell_apart(features.loc[labels.index], labels, seed)
    return {"format": FORMAT, **forest, "said_real": players, "notes": notes, "seed": seed}
