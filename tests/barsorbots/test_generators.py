"""The n-gram baseline, a Hugging Face model, and endpoints: a scripted one and llama.cpp."""

import json
import time
from http.server import BaseHTTPRequestHandler

import pytest
from django.apps import apps
from django.core.management import CommandError

from game.models import Snippet
from generation.outside.tasks import Reply
from tests.end_to_end.llama import SMALL_MODEL, llama_server
from tests.game.conftest import ApiPlayer
from tests.support import serving
from tests.texts import made_up, write_snippets

KEY = "sk-only-for-this-test"


@pytest.fixture
def add(run, tmp_path):
    run("import_study", write_snippets(tmp_path / "a.csv", real=made_up(200)), "--study", "mine")
    return lambda model, *options: run(
        "add_generator", "--study", "mine", "--generator", model, *options
    )


def written(name):
    return list(
        Snippet.objects.filter(generator__name=name)
        .order_by("id")
        .values("text", "seed", "temperature")
    )


def test_an_ngram_learns_from_texts_that_are_never_dealt(add):
    result = add("ngram:2", "--count", 60)
    assert (result["generator"], result["snippets"], result["set_aside"]) == ("ngram-2", 60, 100)
    assert len(result["checkpoint_sha256"]) == 64
    assert {snippet["text"].count("\n") for snippet in written("ngram-2")} == {1}
    add("ngram:2", "--count", 60, "--name", "again")
    assert written("again") == written("ngram-2")
    ApiPlayer("mine").play([True] * 40)
    assert not Snippet.objects.filter(use="training", rounds__isnull=False).exists()
    assert add("ngram:2", "--count", 70)["snippets"] == 70
    with pytest.raises(CommandError, match="other weights or settings"):
        add("ngram:2", "--count", 80, "--temperature", 0.5)
    with pytest.raises(CommandError, match="has been played"):
        add("ngram:3")


def test_a_hugging_face_model_is_repeatable(add):
    result = add(f"hf:{SMALL_MODEL}", "--count", 4, "--top-p", 0.9, "--prompt", "A poem:\n")
    assert (result["kind"], len(result["checkpoint_sha256"]), result["set_aside"]) == ("hf", 64, 0)
    add(
        f"hf:{SMALL_MODEL}",
        "--count",
        2,
        "--top-p",
        0.9,
        "--prompt",
        "A poem:\n",
        "--name",
        "again",
    )
    assert written("again") == written("distilgpt2")[:2]
    assert add(f"hf:{SMALL_MODEL}", "--count", 2, "--name", "shown")["set_aside"] == 20


def test_llama_cpp_with_a_key(add, monkeypatch, tmp_path):
    monkeypatch.setenv("MY_KEY", KEY)
    with llama_server(tmp_path, KEY) as address:
        with pytest.raises(CommandError, match=r"401.*--key-variable"):
            add("openai:small", "--endpoint", address)
        result = add(
            "openai:small", "--endpoint", address, "--key-variable", "MY_KEY", "--count", 3
        )
    assert (result["snippets"], result["decoding"]["served_by"]) == (3, "small")
    assert all(snippet["text"] and snippet["seed"] for snippet in written("small"))


def scripted(statuses, requests):
    """An endpoint that answers with each status in turn, and then always well."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((time.monotonic(), self.headers["Authorization"]))
            status = statuses.pop(0) if statuses else 200
            choice = {"message": {"content": f"text {body['seed']}"}, "finish_reason": "stop"}
            reply = {"choices": [choice]} if status == 200 else {"error": str(self.headers)}
            self.send_response(status)
            if status == 429:
                self.send_header("Retry-After", "1")
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

    return serving(Handler)


def test_limits_are_honoured_and_no_key_is_sent_unasked(add, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with scripted([429, 200, 503], requests := []) as address:
        assert (
            add("openai:m", "--endpoint", address, "--count", 3, "--per-minute", 40)["snippets"]
            == 3
        )
    times, keys = zip(*requests, strict=True)
    assert times[1] - times[0] >= 1
    assert times[4] - times[0] >= 2.9
    assert set(keys) == {None}


def test_a_failure_keeps_what_was_written_and_never_shows_the_key(add, run, monkeypatch, tmp_path):
    monkeypatch.setenv("MY_KEY", KEY)
    with scripted([200, 200, 400], requests := []) as address:
        command = ("openai:m", "--endpoint", address, "--key-variable", "MY_KEY", "--count", 5)
        with pytest.raises(CommandError, match=r"400.*\[key\]") as error:
            add(*command)
        assert len(written("m")) == 2
        assert (add(*command)["snippets"], len(requests)) == (5, 6)
    run("export_guesses", "--study", "mine", "--output", tmp_path / "out.csv")
    codebook = (tmp_path / "out.codebook.md").read_text()
    stored = str([list(model.objects.values()) for model in apps.get_models()])
    assert requests[0][1] == f"Bearer {KEY}"
    assert KEY not in stored + codebook + str(error.value)
    assert address not in codebook


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["openai:m"], "needs --endpoint"),
        (["openai:m", "--endpoint", f"http://user:{KEY}@127.0.0.1/v1"], "no password"),
        (["openai:m", "--endpoint", "http://127.0.0.1/v1", "--key-variable", KEY], "must name"),
        (["ngram:0"], "order"),
        (["gpt:2"], "no generator"),
        (["syllable"], "--corpus"),
    ],
)
def test_unusable_generators_are_refused_and_nothing_is_set_aside(add, arguments, message):
    with pytest.raises(CommandError, match=message) as error:
        add(*arguments)
    assert KEY not in str(error.value)
    assert not Snippet.objects.filter(use="training").exists()


@pytest.mark.parametrize(
    ("text", "finished", "lines"),
    [("a\n\nb\nc", True, ["a", "b", "c"]), ("a\n\nb\nc\n", False, ["a", "b"]), ("a\nb", False, [])],
)
def test_a_line_that_was_cut_short_is_never_kept(text, finished, lines):
    assert Reply(text, finished).lines(2) == lines
