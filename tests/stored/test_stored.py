"""Whatever a release stored opens whole. Each zip here is one release's, and is never remade."""

import json
import zipfile
from contextlib import ExitStack

import pytest

from analysis.study_files import read_study_file
from barsorbots.importing import import_file
from barsorbots.lifecycle import new_study
from commons import __version__
from game.export import round_rows
from tests.end_to_end import servers
from tests.end_to_end.players import WebPlayer
from tests.stored.reading import FOLDER, NETWORKS, losses, run_in


@pytest.fixture(params=sorted(path.stem for path in FOLDER.glob("*.zip")))
def stored(request, tmp_path):
    with zipfile.ZipFile(FOLDER / f"{request.param}.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


def expected(stored):
    return json.loads((stored / "expected.json").read_text())


def rows(path):
    return list(map(json.loads, path.read_text().splitlines()))


def assert_as_exported(now, stored):
    """Later releases may add columns."""
    then = rows(stored / "export.jsonl")
    columns = then[0].keys() - {"export_version"}
    assert len(then) > 100
    assert [{c: r[c] for c in columns} for r in now] == [{c: r[c] for c in columns} for r in then]


def assert_exports_as_it_did(run, stored):
    run("export_guesses", "--study", "pond", "--output", stored / "now.jsonl")
    assert_as_exported(rows(stored / "now.jsonl"), stored)


def test_this_release_is_recorded():
    assert (FOLDER / f"{__version__}.zip").exists(), "Run: python -m tests.stored.record"


def test_the_corpus_and_checkpoints_score_as_they_did(stored):
    found = losses(stored / "data")
    assert found.keys() >= set(NETWORKS)
    assert found == pytest.approx(expected(stored)["losses"], rel=1e-4)
    assert run_in(stored / "data")("suggest", "kettle rolls", "--corpus", "pond", "--count", 1)


def test_the_database_has_every_round_and_a_game_goes_on(stored):
    assert_exports_as_it_did(run_in(stored / "data"), stored)
    with servers.site({"BARSORBOTS_DATA": str(stored / "data")}, "--no-worker") as site:
        player = WebPlayer(site)
        del player.http.cookies["barsorbots_player"]
        player.http.cookies["barsorbots_player"] = expected(stored)["cookie"]
        assert "MC Stored" in player.http.get("/studies/pond").text
        assert player.post("studies/pond/games", consent=True)["round"]["number"] == 5


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_the_backup_restores(stored, database):
    with ExitStack() as stack:
        url = stack.enter_context(servers.postgresql()) if database == "postgresql" else ""
        run = run_in(stored / "new", DATABASE_URL=url)
        run("restore", stored / "site.backup")
        assert_exports_as_it_did(run, stored)


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_each_export_imports_whole(stored, suffix, db):
    study = new_study("pond", {}, draft=False)
    import_file(study, read_study_file(stored / f"export.{suffix}"))
    assert_as_exported(round_rows(study), stored)
