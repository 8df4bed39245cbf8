"""From a file of lyrics to a study that is played, by the commands alone."""

import json
import signal
import subprocess
import sys
from functools import partial
from itertools import product

import pytest

from generation.conditions import condition_of
from tests.end_to_end.players import WebPlayer
from tests.generation.lyrics.conftest import lyrics, verse
from tests.support import ROOT, manage

pytestmark = pytest.mark.parametrize("site", ["sqlite"], indirect=True)

ARTIST = "<b>MC Otter</b>"


def write_songs(path, seeds):
    songs = [{"artist": ARTIST, "title": f"No. {n}", "lyrics": lyrics(verse(n))} for n in seeds]
    path.write_text(json.dumps(songs))
    return path


@pytest.fixture(scope="module")
def run(site):
    def command(line, *more, check=True):
        result = manage(*line.split(), *more, "--json", environment=site.environment, check=check)
        return json.loads(result.stdout) if check else result.stderr

    return command


@pytest.fixture(scope="module")
def pond(run, tmp_path_factory):
    songs = write_songs(tmp_path_factory.mktemp("songs") / "songs.json", range(100))
    assert run("import_corpus --name pond", songs)["songs"] == 100
    assert "Run: train --corpus pond" in run("create_study --corpus pond", check=False)
    run("train --corpus pond --generator syllable --generator rhyme-first --epochs 8")
    return songs


def test_a_study_plays_with_credits_and_exports(site, run, pond, tmp_path):
    made = run("create_study --corpus pond --count 20 --top-p 0.95")
    assert list(made["sources"]) == ["real", "syllable", "rhyme-first"]
    assert "may be explicit" in WebPlayer(site).http.get(made["path"]).text
    credits = set()
    for player, guess in product([WebPlayer(site) for _ in range(5)], ("real", "generated") * 3):
        round_ = player.post("studies/pond/games", consent=True)["round"]
        result = player.post(f"rounds/{round_['id']}/guess", guess=guess)
        credits |= {result["credit"]} if result["truth"] == "real" else set()
    assert {credit.partition(", \u201cNo. ")[0] for credit in credits} == {ARTIST}
    assert run("export_guesses --study pond --output", tmp_path / "g.csv")["rounds"] == 30
    assert "already" in run("create_study --corpus pond", check=False)


def test_the_tables_cover_what_is_trained(run, pond, tmp_path):
    result = run("evaluate_models --corpus pond --lines 2 --output", tmp_path)
    has_control = {name: bool(scores["control"]) for name, scores in result["generators"].items()}
    assert has_control == {"syllable": False, "rhyme-first": True}
    assert (tmp_path / "table6.png").read_bytes().startswith(b"\x89PNG")


def test_weights_from_before_a_corpus_was_replaced_are_refused(run, tmp_path):
    run("import_corpus --name lake", write_songs(tmp_path / "a.json", range(20)))
    run("train --corpus lake --generator syllable --epochs 1")
    more = write_songs(tmp_path / "b.json", range(60))
    assert "--replace" in run("import_corpus --name lake", more, check=False)
    run("import_corpus --name lake --replace", more)
    assert "now held out" in run("evaluate_models --corpus lake", check=False)


def test_an_interrupted_import_leaves_nothing(site, tmp_path):
    songs = write_songs(tmp_path / "songs.json", range(40_000))
    command = [sys.executable, ROOT / "manage.py", "import_corpus", songs, "--name", "big"]
    environment = {"BARSORBOTS_DATA": str(tmp_path)}
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs ignore it
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, preexec_fn=heed
    ) as process:
        process.stderr.read(1)  # its progress bar
        process.send_signal(signal.SIGINT)
        assert b"Interrupted" in process.stderr.read()
    assert (process.returncode, list(tmp_path.glob("corpora/*"))) == (130, [])


def test_a_template_by_hand_is_followed(site, run):
    snippets = run(
        "generate --generator rhyme-first --count 20 --scheme AABB --rhymes light morning "
        "--lengths 8"
    )
    got = [[condition_of(line) for line in snippet["lines"]] for snippet in snippets]
    asked = ["AY1", "AY1", "AO1-IH0", "AO1-IH0"]
    assert sum([line.rhyme for line in lines] == asked for lines in got) >= 16
    assert sum(line.length == 8 for lines in got for line in lines) >= 72
