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
        ("participant,generator,correct,export_version\na,b,1,3\n", "newer release"),
        ("participant,generator,correct,response_ms\na,b,1,1.000\n", "row 2 .* thousands"),
        ("participant,generator,correct,response_ms,note\n,,,,hello\n", "row 2 has '' for part"),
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
    many = dict.fromkeys(map(str, range(101)), 0.5)
    with pytest.raises(AnalysisError, match="This table has 101 and 5"):
        choose_sample(simulated_guesses(many, participants=5, each=1))


def test_hasty_answers_and_those_who_withdrew_are_left_out_and_counted():
    guesses = simulated_guesses({"a": 0.6}, participants=10, each=3)
    guesses = guesses.assign(response_ms=[499, 500, None] * 10, withdrawn=guesses.index == 1)
    sample = choose_sample(guesses)
    assert sample.left_out == {"from participants who withdrew": 3, "answered in under 500 ms": 9}
    assert (len(sample.rounds), sample.note) == (18, "")
    assert len(choose_sample(guesses, fastest_ms=0).rounds) == 27


def test_a_scripts_answers_are_fitted_only_when_there_are_no_peoples():
    guesses = simulated_guesses({"a": 0.6}, participants=100, each=3).assign(response_ms=20)
    assert (len((sample := choose_sample(guesses)).rounds), "script" in sample.note) == (300, True)
    guesses.loc[:5, "response_ms"] = 4000
    assert len(choose_sample(guesses).rounds) == 6


def test_rounds_are_numbered_on_through_a_participants_games():
    guesses = simulated_guesses({"a": 0.6}, participants=2, each=4)
    guesses = guesses.assign(game=list("zzyyzzzy"), number=[1, 2, 1, 2, 1, 2, 3, 1])
    assert choose_sample(guesses).answers["experience"].tolist() == [1, 2, 3, 4] * 2


@pytest.mark.parametrize(("cell", "ms"), [("812", 812), ("812,5", 812.5), ("4812.125", 4812.125)])
def test_response_times_as_people_write_them(cell, ms, tmp_path):
    (path := tmp_path / "a.csv").write_text(
        f"participant;generator;correct;response_ms\na;b;1;{cell}"
    )
    assert read_guesses(path)["response_ms"].tolist() == [ms]


def test_codes_and_counts_may_have_any_number_of_zero_decimals(read):
    table = "participant,generator,correct,number\na,b,1.000,2.000\na,b,0.000000,3.000000\n"
    assert read(table) == [["a", "b", True], ["a", "b", False]]


def test_snippets_are_told_apart_by_generator_and_blank_ones_are_all_different(tmp_path):
    rows = "a,x,1,7\nb,x,1,7\nc,y,1,7\nd,y,1,\ne,y,1,"
    (path := tmp_path / "a.csv").write_text(f"participant,generator,correct,Snippet\n{rows}")
    assert read_guesses(path)["snippet"].factorize()[0].tolist() == [0, 0, 1, 2, 3]


def test_the_paper_preset_takes_the_papers_sample():
    guesses = read_guesses(outside_data("paper-guesses.csv"))
    sample = choose_sample(guesses, as_in_paper=True)
    assert (len(sample.rounds), sample.rounds["participant"].nunique()) == (1832, 636)
    assert len(sample.rounds) + sample.left_out["showed real text"] == 3620
    assert len(sample.rounds) + sum(sample.left_out.values()) == 8845
    assert len(choose_sample(guesses).rounds) == 2171 - 7
