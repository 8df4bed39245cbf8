"""Install the product as a user would, away from the checkout, and use it.

    python -m tests.install_check                      # a wheel built from this checkout
    python -m tests.install_check git+file:///a/clone  # or whatever else pip can install

It is not part of `make test`, because it installs every dependency again.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from random import Random

from commons import __version__
from tests.end_to_end.players import WebPlayer
from tests.end_to_end.servers import Site, running
from tests.support import ROOT


def install(folder, options):
    pip, source = [folder / "venv/bin/python", "-m", "pip", "--quiet"], options.source
    subprocess.run([options.python, "-m", "venv", folder / "venv"], check=True)
    if not source:
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
        [source] = folder.glob("barsorbots-*.whl")
    locked = [] if options.newest else ["--constraint", ROOT / "requirements.txt"]
    subprocess.run([*pip, "install", *locked, source], check=True)
    return folder / "venv/bin/barsorbots"


def use(program, home):
    where = {"cwd": home, "env": {"HOME": str(home), "PATH": os.defpath}}

    def run(*arguments):
        output = subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE, **where)
        return output.stdout.decode()

    assert run("--version") == f"{__version__}\n"
    with running([program, "serve", "--port", 0], lambda log: "Play at" in log, **where) as server:
        site, rng = Site(re.search(r"http://[\d.:]+", server.output())[0], {}, server), Random(0)
        for _ in range(16):
            (player := WebPlayer(site)).play([rng.random() < 0.7 for _ in range(16)])
        for page in ("/", "/write", "/dashboard/login"):
            for file in re.findall(r'"(/static/[^"]+)"', player.http.get(page).text):
                player.http.get(file).raise_for_status()
        written = player.http.post("/write/suggestions", json={"text": "the kettle sings"})
        assert len(written.raise_for_status().json()["suggestions"]) == 5
        assert "Traceback" not in server.output(), server.output()
    assert json.loads(run("export_guesses", "--output", "guesses.csv", "--json"))["rounds"] == 256
    fit = json.loads(run("fit_authenticity_model", "--input", "guesses.csv", "--json"))
    assert (fit["participants"], len(fit["generators"])) == (16, 7)
    assert len(json.loads(run("generate", "--generator", "rhyme-first", "--json"))) == 5
    assert list(home.rglob("report.html"))


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?")
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--newest", action="store_true", help="ignore the lock file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        (home := Path(name, "home")).mkdir()
        use(install(Path(name), options), home)
    print("It installs, serves, plays, writes, exports and fits.")


if __name__ == "__main__":
    main()
