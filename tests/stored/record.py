"""Record what this release stores, for later ones to open. Run it once, when releasing:

    python -m tests.stored.record

The lyrics are nonsense and the players are scripts, all made here.
"""

import json
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path
from random import Random

from commons import __version__
from generation.config import config_for
from generation.corpus import Corpus
from generation.training import train
from tests.end_to_end import servers
from tests.end_to_end.players import WebPlayer
from tests.generation.lyrics.conftest import lyrics, verse
from tests.stored.reading import FOLDER, NETWORKS, losses, run_in

_TINY = {"embedding_size": 8, "condition_size": 8, "encoder_size": 8, "decoder_size": 24}
_BRIEF = {"hidden_size": 24, "batch_size": 8, "epochs": 8, "budget": 0, "learning_rate": 0.02}
# So that the real starter, with its poems, is not installed.
_NO_STARTER = "Study.objects.create(slug='starter', title='None', status='closed')"


def play(data):
    rng = Random(0)
    with servers.site({"BARSORBOTS_DATA": str(data)}, "--no-worker") as site:
        for number in range(12):
            player = WebPlayer(site)
            link = {"PROLIFIC_PID": f"{number:024x}"} if number < 3 else {}
            for _ in range(12 if number else 4):  # the first leaves a game unfinished
                round_ = player.post("studies/pond/games", consent=True, **link)["round"]
                guess = {"guess": rng.choice(["real", "generated"]), "confidence": 1 + number % 3}
                player.post(f"rounds/{round_['id']}/guess", **guess)
            if not number:
                player.post("player", name="MC Stored")
                unfinished = player.http.cookies["barsorbots_player"]
    return unfinished


def record(folder):
    run = run_in(data := folder / "data")
    songs = [{"artist": "Otter", "title": f"{n}", "lyrics": lyrics(verse(n))} for n in range(150)]
    (source := data.with_name("songs.json")).write_text(json.dumps(songs))
    run("import_corpus", source, "--name", "pond")
    corpus = Corpus.load(data / "corpora/pond.json")
    for name in NETWORKS:
        config = replace(config_for(name, "starter"), **_TINY, **_BRIEF)
        train(corpus, config, data / f"weights/pond/{name}.safetensors")
    run("migrate", plain=True)
    run("shell", "-c", _NO_STARTER, plain=True)
    design = ["--layout", "mixed", "--confidence", "--no-sudden-death", "--attention-checks", 1]
    generators = ["--generator", "phoneme", "--generator", "syllable-conditioned"]
    run("create_study", "--corpus", "pond", "--count", 30, "--rounds", 11, *generators, *design)
    cookie = play(data)
    for suffix in ("csv", "jsonl", "parquet"):
        run("export_guesses", "--study", "pond", "--output", folder / f"export.{suffix}")
    run("backup", folder / "site.backup")
    (folder / "expected.json").write_text(json.dumps({"cookie": cookie, "losses": losses(data)}))
    kept = ["data/corpora/*", "data/weights/*/*.safetensors", "data/*.sqlite3", "export.[cjp][sa]*"]
    with zipfile.ZipFile(FOLDER / f"{__version__}.zip", "x", zipfile.ZIP_DEFLATED) as archive:
        for pattern in (*kept, "site.backup", "expected.json"):
            for path in sorted(folder.glob(pattern)):
                archive.write(path, path.relative_to(folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        record(Path(name))
