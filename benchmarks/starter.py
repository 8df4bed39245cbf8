"""How good the shipped generators are, beside the real verse, and how long their commands take."""

import tempfile
from collections.abc import Sequence
from statistics import mean

from benchmarks.timing import time_python
from generation import gutenberg
from generation.checkpoints import load_network
from generation.conditions import condition_of
from generation.config import GENERATORS, RHYME_FIRST
from generation.evaluation import HeldOut
from generation.fixtures import Fixtures
from generation.headers import read_header
from generation.pronunciation import dictionary
from generation.rhymes import mark_rhymes
from generation.text import WORD
from tests.support import ROOT


def describe(snippets: Sequence[Sequence[str]]) -> str:
    words = [WORD.findall(" ".join(lines)) for lines in snippets]
    rhymed = mean(bool(mark_rhymes(lines)) for lines in snippets)
    invented = mean(any(word not in dictionary() for word in each) for each in words)
    per_line = sum(map(len, words)) / sum(map(len, snippets))
    return f"{rhymed:.0%} rhyme, {invented:.0%} have a made-up word, {per_line:.1f} words a line"


def report_quality(fixtures: Fixtures) -> None:
    real = [snippet.lines for snippet in fixtures.read_real(gutenberg.read_lines())]
    print(f"real: {len(real)} snippets, {describe(real)}")
    for name in GENERATORS:
        checkpoint, record = fixtures.checkpoint(name), fixtures.read_generated(name)
        network, snippets = load_network(checkpoint), record["snippets"]
        weights = sum(weight.numel() for weight in network.parameters())
        run, bits = (
            read_header(checkpoint)["training"],
            HeldOut(real, network.cues).bits_per_character(network),
        )
        minutes = (run.get("seconds") or run["cpu_seconds"]) / 60  # the second is format 1's
        print(f"{name}: {weights / 1e6:.2f}M weights, trained for {minutes:.0f} minutes")
        print(f"  {bits:.3f} bits per character on the real snippets")
        print(f"  {describe([snippet['lines'] for snippet in snippets])}")
        print(f"  rejected: {record['rejections']}")
        if network.config.conditioned:
            pairs = [pair for s in snippets for pair in zip(s["lines"], s["template"], strict=True)]
            kept = mean(condition_of(line).rhyme == asked["rhyme"] for line, asked in pairs)
            print(f"  {kept:.0%} of lines have the template's rhyme key")


def report_times() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for command in (
            "annotate corner",
            "generate --generator syllable --count 5",  # the first also unpacks the corpus
            *(
                f"generate --generator {name} --count {n}"
                for name in (*GENERATORS[1::2], RHYME_FIRST)
                for n in (5, 2000)
            ),
        ):
            time_python(
                command, "manage.py", *command.split(), environment={"BARSORBOTS_DATA": folder}
            )


if __name__ == "__main__":
    report_times()  # first, since a child's peak memory starts from this process's own
    report_quality(Fixtures(ROOT / "fixtures"))
