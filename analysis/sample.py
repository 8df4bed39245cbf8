"""Choose the rounds to fit, account for all the others, and say what is missing."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.errors import AnalysisError

SCALES = ("character", "syllable", "hierarchical")
# The paper's three by two design: generator -> (scale, conditioning).
PAPER_DESIGN = {
    scale + suffix: (scale, conditioning)
    for scale in SCALES
    for suffix, conditioning in (("", "unconditioned"), ("-conditioned", "conditioned"))
}
FEWEST_GUESSES_PER_GENERATOR = 5
FEWEST_PARTICIPANTS = 2
MOST_GENERATORS, MOST_PARTICIPANTS = 100, 500_000
FASTEST_MS = 500  # nobody reads even one line sooner
_SCRIPTED_SHARE = 0.9
_PAPER_FEWEST_ANSWERS, _PAPER_LAST_ROUND = 10, 11
_REAL_TEXT = "showed real text"


@dataclass(frozen=True)
class Sample:
    answers: pd.DataFrame  # the usable rounds, real and generated
    left_out: dict[str, int]  # reason -> rounds; each round is counted under its first reason
    as_in_paper: bool = False
    fastest_ms: int = 0  # quicker answers are left out
    note: str = ""

    @cached_property
    def rounds(self) -> pd.DataFrame:
        """Those that showed generated text, which the headline model fits."""
        return self.answers[self.answers["generator"] != ""]

    @cached_property
    def generators(self) -> list[str]:
        present = set(self.rounds["generator"].unique())
        papers = [name for name in PAPER_DESIGN if name in present]
        return papers + sorted(present.difference(papers))

    @property
    def absent(self) -> list[str]:
        """Which of the paper's six have no guesses, in a sample that has no other generators."""
        if not PAPER_DESIGN.keys() >= set(self.generators):
            return []
        return [name for name in PAPER_DESIGN if name not in self.generators]

    @property
    def digest(self) -> str:
        """The same for the same answers, whatever their order or the kind of file."""
        columns = self.answers[["participant", "generator", "correct"]]
        hashes = np.sort(pd.util.hash_pandas_object(columns, index=False).to_numpy())
        return hashlib.sha256(hashes.astype("<u8").tobytes()).hexdigest()


def describe_left_out(left_out: dict[str, int]) -> str:
    return "; ".join(f"{count:,} {reason}" for reason, count in left_out.items()) or "none"


def _exclusions(guesses: pd.DataFrame, as_in_paper: bool, fastest_ms: int) -> dict[str, pd.Series]:
    reasons = {}
    if "withdrawn" in guesses:
        withdrew = guesses["withdrawn"].groupby(guesses["participant"]).transform("any")
        reasons["from participants who withdrew"] = withdrew
    reasons["timed out"] = guesses["outcome"] == "timeout"
    reasons["still open"] = guesses["outcome"] == "open"
    if as_in_paper:
        if "number" not in guesses:
            raise AnalysisError("The paper preset needs each round's number, in a `number` column.")
        games = [guesses[name] for name in ("participant", "game") if name in guesses]
        answers = (guesses["outcome"] == "answered").groupby(games).transform("sum")
        reasons["in games with under ten answers"] = answers < _PAPER_FEWEST_ANSWERS
        reasons["after round 11"] = guesses["number"] > _PAPER_LAST_ROUND
    reasons["showed two snippets"] = guesses["paired"]
    if fastest_ms:
        reasons[f"answered in under {fastest_ms} ms"] = guesses["response_ms"] < fastest_ms
    return reasons


def _check_size(sample: Sample) -> None:
    counts = sample.rounds["generator"].value_counts()
    participants = sample.rounds["participant"].nunique()
    if len(counts) > MOST_GENERATORS or participants > MOST_PARTICIPANTS:
        raise AnalysisError(
            f"The fit takes up to {MOST_GENERATORS} generators and {MOST_PARTICIPANTS:,} "
            f"participants. This table has {len(counts):,} and {participants:,}."
        )
    needs = []
    if participants < FEWEST_PARTICIPANTS:
        needs.append(f"answers from {FEWEST_PARTICIPANTS} participants (it has {participants})")
    if counts.empty or counts.min() < FEWEST_GUESSES_PER_GENERATOR:
        thin = [
            f"{name} has {counts.get(name, 0)}"
            for name in sample.generators + sample.absent
            if counts.get(name, 0) < FEWEST_GUESSES_PER_GENERATOR
        ]
        needs.append(
            f"{FEWEST_GUESSES_PER_GENERATOR} answers for each generator ({', '.join(thin)})"
        )
    if needs:
        raise AnalysisError(
            f"Too little data. The fit uses answered rounds that showed generated text, and needs "
            f"{' and '.join(needs)}. Rounds left out: {describe_left_out(sample.left_out)}."
        )


def _with_experience(guesses: pd.DataFrame) -> pd.DataFrame:
    """Number a participant's rounds on through their games, which count in the table's order."""
    if "number" not in guesses or "game" not in guesses:
        return guesses.assign(experience=guesses["number"]) if "number" in guesses else guesses
    games = guesses.groupby(["participant", "game"], sort=False)
    lengths = games["number"].max()
    earlier = (lengths.groupby(level="participant").cumsum() - lengths).to_numpy()
    return guesses.assign(experience=guesses["number"] + earlier[games.ngroup()])


def _select(guesses: pd.DataFrame, as_in_paper: bool, fastest_ms: int, note: str = "") -> Sample:
    kept, left_out = pd.Series(True, index=guesses.index), {}
    for reason, excluded in _exclusions(guesses, as_in_paper, fastest_ms).items():
        if count := int((kept & excluded).sum()):
            left_out[reason] = count
        kept &= ~excluded
    if real := int((kept & (guesses["generator"] == "")).sum()):
        left_out[_REAL_TEXT] = real
    sample = Sample(guesses[kept], left_out, as_in_paper, fastest_ms, note)
    _check_size(sample)
    return sample


def choose_sample(
    guesses: pd.DataFrame, *, as_in_paper: bool = False, fastest_ms: int | None = None
) -> Sample:
    guesses = _with_experience(guesses)
    if "response_ms" not in guesses or fastest_ms is not None or as_in_paper:
        return _select(guesses, as_in_paper, (fastest_ms or 0) * ("response_ms" in guesses))
    try:
        return _select(guesses, as_in_paper, FASTEST_MS)
    except AnalysisError:
        # With no people's answers to spoil, the table is a script's, and is fitted as that.
        share = (guesses["response_ms"].dropna() < FASTEST_MS).mean()
        if not share > _SCRIPTED_SHARE:
            raise
        note = (
            f"{share:.0%} of the answers took under {FASTEST_MS} ms, and too few others are left. "
            "They are all fitted: either a script played, or the times are not in milliseconds."
        )
        return _select(guesses, as_in_paper, 0, note)
