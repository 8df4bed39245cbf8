import csv
import json

import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from analysis.errors import AnalysisError
from analysis.export import guard_formula, unguard_formula, write_export
from analysis.guesses import guesses_from_rows, read_guesses
from analysis.tables import read_table
from tests.analysis.conftest import export_row

SUFFIXES = [".csv", ".jsonl", ".parquet"]
texts = st.text(
    st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from("='\"\n\r,; ")
)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=texts)
@example(text='=HYPERLINK("x")\nnaïve — 你好 🎤\n\'tis "so", ;')
@example(text="'=already quoted")
@example(text="  indented")
def test_any_text_survives_a_round_trip(suffix, text, tmp_path):
    write_export([export_row(text=text)], path := tmp_path / f"guesses{suffix}")
    assert read_table(path, [["text"]], ["participant", "text"])["text"].tolist() == [text]


@given(texts)
def test_guarded_text_is_never_a_formula(text):
    assert not guard_formula(text).lstrip().startswith(("=", "+", "-", "@"))
    assert unguard_formula(guard_formula(text)) == text


def test_csv_is_as_excel_expects_it(tmp_path):
    rows = [export_row(1, text="=1+1\né"), export_row(2, text="'tis plain")]
    path = tmp_path / "guesses.CSV"
    assert write_export(rows, path) == 2
    assert path.read_bytes().startswith(b"\xef\xbb\xbfparticipant,game,round_id,")
    with path.open(encoding="utf-8-sig", newline="") as file:
        cells = [(row["text"], row["export_version"]) for row in csv.DictReader(file)]
    assert cells == [("'=1+1\né", "2"), ("'tis plain", "2")]


def test_other_formats_hold_the_exact_text_and_real_nulls(tmp_path):
    row = export_row(text="=1+1", outcome="timeout", guess=None, correct=None)
    write_export([row], tmp_path / "a.jsonl")
    write_export([row], tmp_path / "a.parquet")
    assert json.loads((tmp_path / "a.jsonl").read_text()) == row
    [stored] = pd.read_parquet(tmp_path / "a.parquet").to_dict("records")
    assert (stored["text"], stored["correct"]) == ("=1+1", None)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_gives_the_same_guesses_as_the_study_it_came_from(suffix, tmp_path):
    rows = [
        export_row(1),
        export_row(2, truth="real", generator=None, correct=False),
        export_row(3, outcome="timeout", guess=None, correct=None),
        export_row(4, outcome="open", guess=None, correct=None),
    ]
    write_export(rows, path := tmp_path / f"guesses{suffix}")
    assert read_guesses(path).to_csv(index=False) == guesses_from_rows(rows).to_csv(index=False)


def test_a_failed_export_leaves_the_earlier_file(tmp_path):
    def failing_rows():
        yield export_row()
        raise OSError("disk full")

    (path := tmp_path / "guesses.csv").write_text("earlier")
    with pytest.raises(OSError, match="disk full"):
        write_export(failing_rows(), path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "earlier")]


def test_an_unknown_format_lists_the_known_ones(tmp_path):
    with pytest.raises(AnalysisError, match=r"\.csv, \.jsonl, \.parquet"):
        write_export([], tmp_path / "guesses.xlsx")
