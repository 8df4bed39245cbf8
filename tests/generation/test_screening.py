from itertools import cycle

import pytest

from generation.corpus import Passage
from generation.errors import GenerationError
from generation.harvesting import describe_rejections
from generation.sampling import Sampler
from generation.screening import Rejection, Screen
from generation.slurs import has_slur
from generation.snippets import SnippetSource
from generation.text import UNKNOWN

SCREEN = Screen([Passage(0, ["one two three four five,", "six seven eight nine ten's"])])
FRESH = ["a fresh line", "and another", "and a third"]


@pytest.mark.parametrize(
    ("lines", "rejection"),
    [
        (FRESH, None),
        ([], Rejection.EMPTY),
        (["", "...", ""], Rejection.EMPTY),
        ([*FRESH, ""], Rejection.MALFORMED),
        ([*FRESH, "!"], Rejection.MALFORMED),
        ([*FRESH, f"run on{UNKNOWN}"], Rejection.MALFORMED),
        ([*FRESH, "green and fair,;"], Rejection.MALFORMED),
        ([*FRESH, "wait... what?!"], None),
        ([*FRESH, "the gypsy's van"], Rejection.SLUR),
        ([*FRESH, "one, two-three four five!"], Rejection.COPIED_LINE),
        ([*FRESH, "six seven eight nine tens"], Rejection.COPIED_LINE),
        (["so two three four", "five six seven", "eight nine no"], Rejection.COPIED_RUN),
        (["so three four", "five six seven", "eight nine no"], None),  # seven words
    ],
)
def test_rejections(lines, rejection):
    assert SCREEN.rejection(lines) == rejection


def test_slurs_are_whole_words():
    assert not has_slur("a raccoon in japan, spice, a cocoon, the darkest night")


def test_rejections_are_counted_and_replaced(network, corpus, monkeypatch):
    written = cycle([[" A  fresh line", *FRESH], corpus.train[0].lines, ["", "", ""]])
    monkeypatch.setattr(Sampler, "sample", lambda _, asked, __: [next(written) for _ in asked])
    harvest = SnippetSource(corpus).generate(Sampler(network), count=3, seed=0)
    assert [snippet.lines[0] for snippet in harvest.snippets] == ["a fresh line"] * 3
    assert describe_rejections(harvest.rejections) == "2 empty, 2 copied line"
    assert all(bool(s.template) == network.config.conditioned for s in harvest.snippets)


def test_a_generator_that_only_copies_gives_an_error(network, corpus, monkeypatch):
    monkeypatch.setattr(Sampler, "sample", lambda _, asks, __: [corpus.train[0].lines] * len(asks))
    with pytest.raises(GenerationError, match="copied line"):
        SnippetSource(corpus).generate(Sampler(network), count=2, seed=0)
