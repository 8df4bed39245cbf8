"""Every command and page, on a study of the usual size and on one ten times as large.

    python -m benchmarks.commands CORPUS.json [--scale 1] [--only fit export]

The texts are the corpus's lines under made-up sources, and the guesses are random. They live in a
temporary folder. `benchmarks.importing` times `import_corpus`.
"""

import argparse
import csv
import re
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from analysis.export import write_export
from benchmarks.timing import time_python
from generation.corpus import Corpus, cut_snippets
from tests.end_to_end import servers
from tests.end_to_end.players import WebPlayer

SNIPPETS, ROUNDS, ROUNDS_A_GAME = 2000, 10_000, 20  # at a scale of 1
SOURCES = ("real", "real", "real", "alpha", "beta", "gamma")
PASSWORD = "only-for-this-benchmark"
PAGES = (
    *("/studies/played", "/api/studies/played/leaderboard", "/write", "/healthz", "/dashboard/"),
    *(f"/dashboard/studies/played/{page}" for page in ("", "live", "settings", "snippets")),
    *(f"/dashboard/studies/played/{page}" for page in ("snippets?search=night", "export.zip")),
    "/admin/game/player/",
)


def rounds_on(texts: list[str], count: int) -> Iterator[dict[str, Any]]:
    rng = Random(0)
    for n in range(count):
        source = SOURCES[(snippet := rng.randrange(len(texts))) % len(SOURCES)]
        game, number = divmod(n, ROUNDS_A_GAME)
        yield {
            **dict.fromkeys(["participant", "game"], f"p{game}"),
            **{"round_id": f"r{n}", "number": number + 1, "outcome": "answered", "phase": "main"},
            **{"text": texts[snippet], "correct": rng.random() < 0.6, "origin": "benchmark"},
            "truth": "real" if source == "real" else "generated",
            "generator": None if source == "real" else source,
        }


def commands(folder: Path, texts: list[str], scale: int) -> Iterator[list[object]]:
    with (folder / "texts.csv").open("w", newline="") as file:
        rows = ((text, SOURCES[n % len(SOURCES)]) for n, text in enumerate(texts))
        csv.writer(file).writerows([("text", "source"), *rows])
    write_export(rounds_on(texts, ROUNDS * scale), folder / "rounds.csv")
    lines, played = "\n".join(texts).split("\n"), ["--study", "played"]
    yield ["--help"]
    yield ["export_guesses", "--output", folder / "first.csv"]  # installs the starter
    yield ["annotate", *lines[: 4 * scale]]
    yield ["suggest", *lines[: 4 * scale], "--count", 5 * scale]
    yield ["import_study", folder / "texts.csv", "--study", "texts", "--draft"]
    yield ["add_generator", "--study", "texts", "--generator", "ngram:3", "--count", 200 * scale]
    yield ["configure_study", "--study", "texts", "--rounds", 20]
    yield ["configure_study", "--study", "texts", "--status", "live"]
    yield ["import_study", folder / "rounds.csv", *played]
    yield ["audit_study", *played]
    yield ["clone_study", *played, "--to", "copy"]
    yield ["export_guesses", *played, "--output", folder / "out.csv"]
    yield ["fit_authenticity_model", *played]
    yield ["analyse_features", *played]
    yield ["simulate_guesses", "--players", 500 * scale, "--output", folder / "simulated.csv"]
    yield ["backup", folder / "site.backup"]
    yield ["restore", folder / "site.backup"]
    for generator in ("rhyme-first", "phoneme"):
        yield ["generate", "--generator", generator, "--count", 100 * scale]
    yield ["create_study", "--study", "made", "--count", 60 * scale]


def time_pages(environment: dict[str, str]) -> None:
    account = ["createsuperuser", "--noinput", "--username", "a", "--email", "a@example.org"]
    secret = environment | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}
    time_python("createsuperuser", "manage.py", *account, environment=secret)
    with servers.site(environment, "--no-worker") as site:
        http = WebPlayer(site).http
        http.post("/dashboard/login", data={"username": "a", "password": PASSWORD})
        for page in PAGES:
            seconds = []
            for _ in range(1 if page.endswith(".zip") else 5):
                started = time.perf_counter()
                http.get(page).raise_for_status()
                seconds.append(time.perf_counter() - started)
            print(f"{page}: {1000 * median(seconds):,.0f} ms", flush=True)
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{site.process.pid}/status").read_text())
        print(f"The web process: {int(peak[0]) / 1024:,.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--scale", type=int, action="append")
    parser.add_argument("--only", nargs="+", default=[""], help="commands that start with these")
    options = parser.parse_args()
    snippets = cut_snippets(Corpus.load(options.corpus).train, Random(0))
    texts = ["\n".join(snippet.lines) for snippet in snippets]
    for scale in options.scale or (1, 10):
        print(f"At {scale} times the usual size")
        with tempfile.TemporaryDirectory() as name:
            some = Random(scale).sample(texts, SNIPPETS * scale)
            for command in commands(Path(name), some, scale):
                if str(command[0]).startswith((*options.only, "import_study")):
                    data = Path(name, "restored" if command[0] == "restore" else "data")
                    label = " ".join(w for w in map(str, command[:3]) if not {" ", "/"} & set(w))
                    time_python(label, "manage.py", *command, environment=_in(data))
            time_pages(_in(Path(name, "data")))


def _in(data: Path) -> dict[str, str]:
    return {"BARSORBOTS_DATA": str(data)}


if __name__ == "__main__":
    main()
