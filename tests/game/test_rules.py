from collections import Counter
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.dealing import Dealer, Decks
from game.errors import RefusedError
from game.names import clean_name, stage_name
from game.rules import Author, Outcome, Phase, Rules, Verdict, judge

DEALT = datetime(2030, 1, 1, tzinfo=UTC)
authors = st.sampled_from(Author)


@given(authors, st.none() | authors, st.integers(0, 30_000) | st.sampled_from([15_000, 15_001]))
def test_judging(truth, guess, elapsed_ms):
    now = DEALT + timedelta(milliseconds=elapsed_ms)
    verdict = judge(truth=truth, guess=guess, deadline=Rules().deadline(DEALT), now=now)
    if elapsed_ms > 15_000:
        assert verdict == Verdict(Outcome.TIMEOUT, guess=None, correct=None)
    elif guess is None:
        assert verdict == Verdict(Outcome.OPEN)
    else:
        assert verdict == Verdict(Outcome.ANSWERED, guess, guess == truth)


@given(st.integers(1, 30), st.sampled_from([True, False, None]))
def test_only_a_miss_after_round_ten_ends_the_game(number, correct):
    assert Rules().ends_game(number, correct) == (number >= 11 and correct is not True)


@given(st.integers(0, 3), st.integers(1, 9), st.integers(0, 4), st.booleans(), st.text())
def test_a_game_has_the_rounds_that_were_set(practice, rounds, checks, sudden_death, game):
    rules = Rules(15, rounds, sudden_death, practice, checks)
    numbers = range(1, practice + rounds + checks + 1)
    phases = [rules.phase(number, game) for number in numbers]
    assert phases[:practice] == [Phase.PRACTICE] * practice
    assert (phases.count(Phase.MAIN), phases.count(Phase.ATTENTION)) == (rounds, checks)
    ending = [number for number in numbers if rules.ends_game(number, False)]
    assert ending == ([] if sudden_death else [numbers[-1]])


def test_stock_levels_do_not_skew_the_deal():
    decks = Decks(range(10), [range(100, 102), range(1000, 2000), range(10_000, 10_050)])
    dealer = Dealer(Random(0))
    shares = Counter(len(str(*dealer.deal(decks, {0, 100}))) for _ in range(30_000))
    expected = {1: 15_000, 3: 5_000, 4: 5_000, 5: 5_000}
    assert shares == pytest.approx(expected, abs=300)


def test_every_snippet_is_dealt_once_before_any_is_dealt_again():
    decks, dealer = Decks(range(30), [range(100, 130)]), Dealer(Random(0))
    dealt = Counter(each for _ in range(90) for each in dealer.deal(decks, set(), paired=True))
    assert set(dealt.values()) == {3}


def test_a_pair_has_a_real_text_that_was_matched_to_its_generator():
    decks, dealer = Decks([1, 2], [[10], [20]], [[1], [2]]), Dealer(Random(0))
    assert {tuple(dealer.deal(decks, set(), paired=True)) for _ in range(50)} == {(1, 10), (2, 20)}


@given(st.lists(st.integers(0, 12), min_size=2, max_size=5), st.integers(), st.booleans())
def test_nothing_is_dealt_twice_and_dealing_stops_when_one_deck_runs_out(sizes, seed, paired):
    piles = [range(100 * n, 100 * n + size) for n, size in enumerate(sizes)]
    seen, dealer = set(), Dealer(Random(seed))
    while dealt := dealer.deal(Decks(piles[0], piles[1:]), seen, paired=paired):
        assert seen.isdisjoint(dealt)
        assert not any(seen.issuperset(pile) for pile in piles)
        seen.update(dealt)
    assert any(seen.issuperset(pile) for pile in piles)


@given(st.text())
def test_made_up_names_pass_the_check_on_typed_ones(seed):
    assert clean_name(stage_name(seed)) == stage_name(seed)


@pytest.mark.parametrize("name", ["Zoë <b>", "李白", "=1+1", "MC 👩\u200d🎤"])
def test_names_are_kept_as_typed(name):
    assert clean_name(f"  {name}\n") == name


@pytest.mark.parametrize("name", ["", " ", "x" * 25, "a\u202eb", "a\0", "a\ud800", "!!", 7, None])
def test_unusable_names_are_refused(name):
    with pytest.raises(RefusedError):
        clean_name(name)
