import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analysis import tables
from analysis.errors import AnalysisError
from analysis.guesses import read_guesses
from analysis.sample import PAPER_DESIGN, choose_sample
from tests.analysis.conftest import simulated_guesses
from tests.support import outside_data

HEADER = "participant,generator,correct\n"
CLEAN = HEADER + "zoë,syllable-conditioned,true\n007,character,false\n007,,true\n"
EXPECTED = [["zoë", "syllable-conditioned", True], ["007", "character", False], ["007", "", True]]


@pytest.fixture
def read(tmp_path):
    def read(content, name="guesses.csv"):
        (path := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return read_guesses(path)[["participant", "generator", "correct"]].to_numpy().tolist()

    return read


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    delimiter=st.sampled_from([",", ";", "\t", "|", ", "]),
    newline=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "My guesses, January\n", "Pilot;;\n\n", "sep=;\n"]),
    booleans=st.sampled_from([("TRUE", "FALSE"), ("1", "0"), ("Yes", "no"), ("1.0", "0.0")]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    real=st.sampled_from(["", "real", "Human", "NA"]),
)
def test_a_table_reads_the_same_however_it_was_saved(
    read, delimiter, newline, encoding, title, booleans, case, real
):
    text = CLEAN.replace("true", booleans[0]).replace("false", booleans[1])
    text = text.replace(HEADER, case(HEADER)).replace("character", case("character"))
    text = (text.replace(",,", f",{real},") + ",,\n").replace(",", delimiter)
    assert read((title + text).replace("\n", newline).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column named participant"),
        (HEADER, "no rows"),
        ("participant,model,correct\na,b,1\n", "no column named generator"),
        ("participant,generator,correct,Correct\na,b,1,0\n", "two columns named correct"),
        (HEADER + "a,b,1\n\na,b,maybe\n", "row 4 has 'maybe' for correct"),
        (HEADER + "a,b,\n", "row 2 has '' for correct"),
        (HEADER + "a,b\n", "row 2 has '' for correct"),
        (HEADER + ",b,1\n", "row 2 has '' for participant"),
        (HEADER + "ann,b,1\nAnn,b,1\n", "row 3 .* another letter case"),
        (HEADER + "1.23457E+17,b,1\n", "row 2 .* rounded"),
        ("x" * 200_000, "no column named"),
        (HEADER + "a,b,1,extra\n", "row 2 has more cells"),
        (HEADER + 'a,b,1\n"a,b,1\na,b,0\n', "row 3 has a stray quotation mark"),
        ("participant,generator,correct,truth\na,,1,generated\n", "row 2 .* truth is generated"),
        ("participant,generator,correct,round_id\na,b,1,r\na,b,1,r\n", "row 3 .* already"),
        ("participant,generator,correct,export_version\na,b,1,2\n", "newer release"),
        (bytes(range(256)), "not text"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_what_cannot_be_read_is_named(read, content, message):
    with pytest.raises(AnalysisError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.jsonl", "row 1 is not one JSON"), ("a.parquet", "not a Parquet"), ("a.xlsx", "workbook")],
)
def test_other_kinds_of_file_are_named(read, name, message):
    with pytest.raises(AnalysisError, match=message):
        read(CLEAN, name)


def test_a_file_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "LARGEST_FILE", 10)
    with pytest.raises(AnalysisError, match="over the limit"):
        read(CLEAN)


def test_a_model_named_on_a_real_round_is_not_credited_with_it(read):
    assert read("participant,generator,correct,truth\na,syllable,1,real\n") == [["a", "", True]]


def test_every_round_is_fitted_or_accounted_for():
    guesses = simulated_guesses(dict.fromkeys(["", *PAPER_DESIGN], 0.6), participants=10, each=1)
    guesses.loc[[1, 2], "outcome"] = "timeout"
    guesses.loc[3, "outcome"] = "open"
    sample = choose_sample(guesses)
    assert sample.left_out == {"timed out": 2, "still open": 1, "showed real text": 10}
    assert len(sample.rounds) == 57


def test_too_little_data_says_what_is_missing():
    guesses = simulated_guesses({"character": 0.5, "syllable": 0.5}, participants=1, each=5)
    with pytest.raises(AnalysisError) as refusal:
        choose_sample(guesses.iloc[:7])
    assert "2 participants (it has 1)" in str(refusal.value)
    assert "(syllable has 2, character-conditioned has 0, " in str(refusal.value)


def test_too_much_data_is_refused_before_fitting():
    with pytest.raises(AnalysisError, match="This table has 1 and 10,001"):
        choose_sample(simulated_guesses({"a": 0.5}, participants=10_001, each=1))


def test_the_paper_preset_takes_the_papers_sample():
    guesses = read_guesses(outside_data("paper-guesses.csv"))
    sample = choose_sample(guesses, as_in_paper=True)
    assert (len(sample.rounds), sample.rounds["participant"].nunique()) == (1832, 636)
    assert len(sample.rounds) + sample.left_out["showed real text"] == 3620
    assert len(sample.rounds) + sum(sample.left_out.values()) == 8845
    assert len(choose_sample(guesses).rounds) == 2171
