"""Choose the rounds to fit, account for all the others, and say what is missing."""

from dataclasses import dataclass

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
MOST_GENERATORS, MOST_PARTICIPANTS = 100, 10_000  # the fit's memory grows with the second squared
_PAPER_FEWEST_ANSWERS, _PAPER_LAST_ROUND = 10, 11


@dataclass(frozen=True)
class Sample:
    rounds: pd.DataFrame  # participant, generator, correct
    generators: list[str]
    left_out: dict[str, int]  # reason -> rounds; each round is counted under its first reason

    @property
    def absent(self) -> list[str]:
        """Which of the paper's six have no guesses, in a sample that has no other generators."""
        if not PAPER_DESIGN.keys() >= set(self.generators):
            return []
        return [name for name in PAPER_DESIGN if name not in self.generators]


def describe_left_out(left_out: dict[str, int]) -> str:
    return "; ".join(f"{count:,} {reason}" for reason, count in left_out.items()) or "none"


def _exclusions(guesses: pd.DataFrame, as_in_paper: bool) -> dict[str, pd.Series]:
    reasons = {
        "timed out": guesses["outcome"] == "timeout",
        "still open": guesses["outcome"] == "open",
    }
    if as_in_paper:
        if "number" not in guesses:
            raise AnalysisError("The paper preset needs each round's number, in a `number` column.")
        games = [guesses[name] for name in ("participant", "game") if name in guesses]
        answers = (guesses["outcome"] == "answered").groupby(games).transform("sum")
        reasons["in games with under ten answers"] = answers < _PAPER_FEWEST_ANSWERS
        reasons["after round 11"] = guesses["number"] > _PAPER_LAST_ROUND
    reasons["showed two snippets"] = guesses["paired"]
    reasons["showed real text"] = guesses["generator"] == ""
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


def choose_sample(guesses: pd.DataFrame, *, as_in_paper: bool = False) -> Sample:
    kept = pd.Series(True, index=guesses.index)
    left_out = {}
    for reason, excluded in _exclusions(guesses, as_in_paper).items():
        if count := int((kept & excluded).sum()):
            left_out[reason] = count
        kept &= ~excluded
    rounds = guesses.loc[kept, ["participant", "generator", "correct"]]
    present = set(rounds["generator"])
    generators = [name for name in PAPER_DESIGN if name in present]
    sample = Sample(rounds, generators + sorted(present.difference(generators)), left_out)
    _check_size(sample)
    return sample
