import math
from importlib.util import find_spec

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generation.features import parse_depths, text_features
from tests.support import unavailable


def test_features_worked_out_by_hand():
    [found] = text_features(["Big bad kettle, night\nthe the light\n\nall otters"])
    assert found == pytest.approx(
        {
            "rhyme density": 2 / 3,
            "assonance": 2 / 11,
            "alliteration": 2 / 6,  # "all otters" share no consonant
            "word length": 11 / 9,
            "lexical diversity": math.log(9) - 2 / 9 * math.log(2),
            "word repetition": 1 / 6,
        }
    )


@given(st.text(max_size=30))
def test_any_text_has_finite_features(text):
    assert all(0 <= value < math.inf for value in text_features([text])[0].values())


def test_parse_depth_is_the_mean_over_lines():
    if not find_spec("en_core_web_sm"):
        unavailable("spaCy's en_core_web_sm is not installed")
    shallow, deep = "She sings.", "She sings in the garden."
    assert parse_depths([shallow, deep, f"{shallow}\n{deep}", "..."]) == [1, 3, 2, 0]
