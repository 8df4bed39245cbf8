import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.matching import match_shapes
from analysis.tells import Dealt, measure_tells
from tests.texts import made_up

REAL = made_up(3000, words=(2, 12))
STOCKS = [made_up(400, words=(3, 6), seed=1), made_up(400, words=(4, 8), seed=2)]


def tells(real, stocks):
    generated = [Dealt(text, False, f"g{n}", 1) for n, stock in enumerate(stocks) for text in stock]
    return measure_tells([Dealt(text, True, "", 1) for text in real] + generated)


def test_matching_takes_away_what_shape_tells():
    before = tells(REAL, STOCKS)
    assert before["shape_accuracy"] > 0.75
    assert "words in the longest line" in [tell["feature"] for tell in before["tells"]]
    chosen = match_shapes(REAL, STOCKS)
    assert len(chosen) > 200
    assert tells([REAL[n] for n in chosen], STOCKS)["shape_accuracy"] < 0.55


def test_a_tell_that_cannot_be_matched_is_named_for_its_generator():
    stocks = [STOCKS[0], [f"{text}!" for text in STOCKS[1]]]
    found = tells([REAL[n] for n in match_shapes(REAL, stocks)], stocks)["generators"]
    assert "exclamation marks" in [tell["feature"] for tell in found["g1"]["tells"]]
    assert "exclamation marks" not in [tell["feature"] for tell in found["g0"]["tells"]]


def test_neither_repeats_nor_unequal_numbers_raise_the_figure():
    found = tells(made_up(300) * 20, [made_up(2000, seed=1)])
    assert found["shape_accuracy"] == pytest.approx(0.5, abs=0.04)


@settings(max_examples=40)
@given(
    st.lists(st.text(), max_size=8),
    st.lists(st.lists(st.text(), min_size=1, max_size=4), min_size=1, max_size=3),
)
def test_a_small_pool_is_dealt_whole_and_shared_evenly(real, stocks):
    chosen = match_shapes(real, stocks)
    assert sorted(chosen) == list(range(len(real)))
    shares = [list(chosen.values()).count(n) for n in range(len(stocks))]
    assert max(shares) - min(shares) <= 1
