import csv
import functools
import json
from http.server import SimpleHTTPRequestHandler
from unittest.mock import Mock

import pytest
from django.core.management import CommandError

from analysis.export import COLUMNS, write_csv
from commons import fetching
from game.export import round_rows
from game.models import Round, Snippet, Study
from tests.game.conftest import ApiPlayer, make_study
from tests.support import outside_data, serving
from tests.texts import made_up, write_snippets


def added(result):
    return result["snippets"], result["guesses"]


@pytest.fixture
def file(tmp_path):
    model = made_up(60, seed=1)
    return write_snippets(tmp_path / "a.csv", real=made_up(80), model=[*model, model[0].upper()])


def test_a_file_makes_a_playable_study_and_repeating_it_adds_nothing(run, file):
    assert run("import_study", file, "--study", "mine", "--preview")["guesses"] == 0
    assert not Study.objects.exists()
    command = ("import_study", file, "--study", "mine", "--rounds", 2, "--no-sudden-death")
    assert added(run(*command)) == (140, 0)
    assert ApiPlayer("mine").play([True, True])["over"]
    stored = list(Snippet.objects.values())
    assert added(run(*command)) == (0, 0)
    assert list(Snippet.objects.values()) == stored
    assert sorted(s["copies"] for s in stored)[-2:] == [1, 2]


def test_a_faulty_file_adds_nothing(run, file):
    file.write_text(file.read_text() + "no source,\n")
    with pytest.raises(CommandError, match="row 143 has no source"):
        run("import_study", file, "--study", "mine")
    assert not Study.objects.exists()


def test_a_failure_while_storing_adds_nothing(run, file, monkeypatch):
    monkeypatch.setattr(
        "barsorbots.importing._store_rounds", Mock(side_effect=OSError("disk full"))
    )
    with pytest.raises(CommandError):
        run("import_study", file, "--study", "mine")
    assert (Study.objects.count(), Snippet.objects.count()) == (0, 0)


def test_a_played_study_takes_only_more_of_its_own_generators(run, file, tmp_path):
    run("import_study", file, "--study", "mine")
    ApiPlayer("mine").play([True])
    more = functools.partial(write_snippets, tmp_path / "more.csv")
    for source in ("real", "another"):
        with pytest.raises(CommandError, match="has been played"):
            run("import_study", more(**{source: ["new"]}), "--study", "mine")
    assert added(run("import_study", more(model=["new"]), "--study", "mine")) == (1, 0)
    assert Round.objects.count() == 2


def test_explicit_texts_bring_a_content_warning(run, tmp_path):
    run(
        "import_study",
        write_snippets(tmp_path / "a.csv", real=["oh shit"], m=["b"]),
        "--study",
        "a",
    )
    assert "explicit" in Study.objects.get().content_warning


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet"])
def test_an_export_imports_again_without_loss(run, clock, tmp_path, suffix):
    design = {"layout": "mixed", "practice_rounds": 1, "attention_checks": 2, "rounds": 5}
    study = make_study(confidence=True, expertise_question="?", **design)
    for snippet in study.snippets.all():
        Snippet.objects.filter(pk=snippet.pk).update(
            text=f"={snippet.text}", temperature=snippet.generator_id and 0.653
        )
    for expertise in (1, 5, 3):
        clock.advance(60)
        (player := ApiPlayer()).start(expertise=expertise)
        for number in range(9):
            clock.advance(20 if number == 3 else 1.5)
            player.answer(number % 3 != 0, confidence=1 + number % 3)
            player.next()
    run("export_guesses", "--output", path := tmp_path / f"out{suffix}")
    rows = list(round_rows(study))
    assert {row["outcome"] for row in rows} == {"answered", "timeout", "open"}
    assert run("import_study", path, "--study", "copy")["guesses"] == len(rows)
    assert list(round_rows(Study.objects.get(slug="copy"))) == [r | {"study": "copy"} for r in rows]
    for slug in ("copy", "starter"):
        assert added(run("import_study", path, "--study", slug)) == (0, 0)


def test_an_export_of_the_first_release_imports(run, clock, tmp_path):
    study = make_study()
    ApiPlayer().play([True] * 11 + [False])
    first_columns = list(COLUMNS)[: list(COLUMNS).index("export_version")]
    rows = list(round_rows(study))
    old = ({name: row[name] for name in first_columns} | {"export_version": 1} for row in rows)
    write_csv(old, tmp_path / "old.csv", [*first_columns, "export_version"])
    run("import_study", tmp_path / "old.csv", "--study", "copy")
    assert list(round_rows(Study.objects.get(slug="copy"))) == [r | {"study": "copy"} for r in rows]


def test_a_later_export_closes_the_rounds_that_were_open(run, clock, tmp_path):
    study, player = make_study(), ApiPlayer()
    for _ in range(2):
        player.play([True])
        run("export_guesses", "--output", tmp_path / "out.csv")
        run("import_study", tmp_path / "out.csv", "--study", "copy")
    assert list(round_rows(Study.objects.get(slug="copy"))) == [
        r | {"study": "copy"} for r in round_rows(study)
    ]


def test_simulated_guesses_never_enter_a_study(run, tmp_path):
    run("simulate_guesses", "--players", 3, "--output", tmp_path / "a.csv")
    with pytest.raises(CommandError, match="simulated"):
        run("import_study", tmp_path / "a.csv", "--study", "mine")


def test_the_original_games_file_from_an_address(run, tmp_path):
    path = outside_data("paper-guesses.csv")
    with serving(functools.partial(SimpleHTTPRequestHandler, directory=path.parent)) as address:
        result = run("import_study", f"{address}/{path.name}", "--study", "paper")
        with pytest.raises(CommandError, match="404"):
            run("import_study", f"{address}/missing.csv", "--study", "paper")
    assert (added(result), result["warnings"]) == ((12_864, 8845), [])
    assert ApiPlayer("paper").play([True] * 3)["score"] == 3
    fit = ("fit_authenticity_model", "--preset", "paper", "--output", tmp_path)
    direct, imported = run(*fit, "--input", path), run(*fit, "--study", "paper")
    assert imported["guesses"] == direct["guesses"]
    for name, estimate in direct["generators"].items():
        assert imported["generators"][name] == pytest.approx(estimate, abs=0.01)
    # Those players' rounds were not matched, and their report must say so.
    assert imported["study"]["shape_accuracy"] > 0.8
    assert "sees only shape" in (tmp_path / "report.html").read_text()


def test_a_download_past_the_limit_is_refused(run, file, monkeypatch):
    monkeypatch.setattr(fetching, "LARGEST_DOWNLOAD", 100)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=file.parent)
    with serving(handler) as address, pytest.raises(CommandError, match="over the limit"):
        run("import_study", f"{address}/{file.name}", "--study", "mine")


def test_a_github_page_stands_for_its_file():
    address = fetching.direct_address("https://github.com/a/b/blob/main/data/c.csv")
    assert address == "https://raw.githubusercontent.com/a/b/main/data/c.csv"


def test_the_codebook_explains_every_column_and_keeps_the_code_secret(run, tmp_path):
    make_study(completion_code="C0DE42")
    ApiPlayer().start(PROLIFIC_PID="5f00aa")
    files = run(
        "export_guesses", "--output", tmp_path / "a.csv", "--payments", tmp_path / "pay.csv"
    )
    codebook, export = (
        (tmp_path / "a.codebook.md").read_text(),
        (tmp_path / "a.csv").read_text("utf-8-sig"),
    )
    assert all(f"`{name}`" in codebook for name in next(csv.reader(export.splitlines())))
    assert not any(
        secret in codebook + export + json.dumps(files) for secret in ("C0DE42", "5f00aa")
    )
    [payment] = csv.DictReader((tmp_path / "pay.csv").read_text("utf-8-sig").splitlines())
    assert (payment["PROLIFIC_PID"], payment["finished"], payment["answers"]) == (
        "5f00aa",
        "False",
        "0",
    )
