"""The commands, each run as a user runs it."""

import json
import socket

import pytest

from generation.conditions import condition_of
from tests.support import manage


def test_annotate():
    notes = json.loads(manage("annotate", "Unite around the corner", "Hey!", "--json").stdout)
    assert notes[0]["syllables"][-1] == ["cor", "ner"]
    assert [(note["rhyme"], note["length"]) for note in notes] == [("AO1-ER0", 7), ("EY1", 1)]
    assert "cor-ner" in manage("annotate", "corner").stdout


def generate(generator, seed, count=3, environment=None):
    options = ["--generator", generator, "--count", count, "--seed", seed, "--json"]
    return json.loads(manage("generate", *options, environment=environment).stdout)


def test_generate_repeats_with_its_seed_and_follows_its_templates():
    snippets = generate("syllable-conditioned", 1, count=50)
    assert (
        generate("syllable-conditioned", 1) == snippets[:3] != generate("syllable-conditioned", 2)
    )
    pairs = [pair for s in snippets for pair in zip(s["lines"], s["template"], strict=True)]
    rhymed = sum(condition_of(line).rhyme == asked["rhyme"] for line, asked in pairs)
    assert rhymed / len(pairs) > 0.4  # by chance, about one in ten


def test_generate_uses_what_train_wrote(tmp_path):
    own = {"BARSORBOTS_DATA": str(tmp_path)}
    trial = ["--generator", "syllable", "--verses", 300, "--epochs", 2, "--json"]
    result = json.loads(manage("train", *trial, environment=own).stdout)["syllable"]
    assert result["checkpoint"] == str(tmp_path / "weights" / "starter" / "syllable.safetensors")
    snippets = generate("syllable", 0, environment=own)
    assert [(len(s["lines"]) in (3, 4), s["template"]) for s in snippets] == [(True, None)] * 3
    assert snippets != generate("syllable", 0)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("generate --generator word", "hierarchical-conditioned"),
        ("generate --generator syllable --count 0", "from 1 to"),
        ("train --corpus ../nowhere", "Choose from: starter"),
        ("export_guesses --study nope --output a.csv", "Choose from: starter"),
        ("export_guesses --output /dev/null/a.csv", "/dev/null"),
        ("fit_authenticity_model", "no guesses yet"),
        ("fit_authenticity_model --input missing.csv", "no such file"),
    ],
)
def test_errors_are_a_message_and_a_status(arguments, message):
    result = manage(*arguments.split(), "--json", check=False)
    assert (result.returncode != 0, result.stdout) == (True, "")
    assert message in result.stderr


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = manage("serve", "--port", taken.getsockname()[1], check=False)
    assert (result.returncode, "Try another --port" in result.stderr) == (1, True)


@pytest.mark.parametrize("variable", ["DATABASE_URL", "REDIS_URL"])
def test_a_mistaken_url_is_explained(variable):
    result = manage("serve", environment={variable: "game.db"}, check=False)
    assert (result.returncode, f"{variable} must" in result.stderr) == (1, True)


def test_a_terminal_without_unicode_still_gets_the_result():
    result = manage("annotate", "caf\u00e9", environment={"PYTHONIOENCODING": "ascii"})
    assert result.stdout.startswith("ca-f\\xe9")
