import csv
import json

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.errors import AnalysisError
from analysis.study_files import read_study_file


def save(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.create_sheet("Notes").append(["nothing to import"])
        book.save(path)
    elif path.suffix == ".jsonl":
        path.write_text(
            "".join(json.dumps(dict(zip(rows[0], r, strict=True))) + "\n" for r in rows[1:])
        )
    else:
        with path.open("w", newline="", encoding="utf-8-sig") as file:
            csv.writer(file).writerows(rows)
    return path


def read(path):
    return [(row["text"], row["generator"]) for row in read_study_file(path).snippets]


line = st.text("ab ,;\"'é李|<\t", max_size=8).map(lambda rest: f"x{rest}".strip())
texts = st.lists(line, min_size=1, max_size=3).map("\n".join)


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
@settings(max_examples=25)
@given(
    st.lists(st.tuples(texts, st.sampled_from(["real", "Human ", "Real.", "GPT-2"])), min_size=1)
)
def test_every_format_gives_the_same_snippets(tmp_path_factory, suffix, rows):
    path = save(tmp_path_factory.mktemp("files") / f"a{suffix}", [("Text", "Source"), *rows])
    assert read(path) == [(text, "gpt-2" * (source == "GPT-2")) for text, source in rows]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_every_faulty_row_is_named_by_its_number_in_the_sheet(tmp_path, suffix):
    rows = [
        ["My texts"],
        ["text", "source"],
        ["fine", "real"],
        [],
        [" ", "m"],
        ["a", ""],
        ["b" * 5001, "m"],
    ]
    with pytest.raises(AnalysisError) as error:
        read(save(tmp_path / f"a{suffix}", rows))
    assert [fault[:16] for fault in str(error.value).splitlines()[1:]] == [
        "row 5 has no tex",
        "row 6 has no sou",
        "row 7 has a text",
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"text,model\na,b\n", "no column named source"),
        ("a.csv", b"text,source\n", "no rows"),
        ("a.xlsx", b"text,source\na,b\n", "not an .xlsx workbook"),
        ("a.jsonl", b'{"text": "a\\u0000", "source": "m"}', "row 1 has a null"),
        ("a.jsonl", b'{"text": "a", "source": "m"}\n[1]', "row 2 is not one JSON object"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AnalysisError, match=message):
        read(tmp_path / name)
