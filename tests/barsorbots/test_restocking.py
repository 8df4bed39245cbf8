import pytest

from barsorbots import restocking, scheduling, tasks, writing
from game.models import Generator, Job, Snippet, Study
from generation.errors import GenerationError
from tests.game.conftest import ApiPlayer
from tests.texts import made_up, write_snippets


@pytest.fixture
def add(run, clock, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "close_old_connections", lambda: None)  # the test is a transaction
    monkeypatch.setattr(scheduling, "wake_worker", lambda queue: tasks.run_jobs(queue) or True)
    file = write_snippets(tmp_path / "a.csv", real=made_up(400), imported=made_up(60, seed=1))
    run("import_study", file, "--study", "mine", "--layout", "paired", "--rounds", 50)
    return lambda *options: run(
        "add_generator", "--study", "mine", "--generator", "ngram:2", *options
    )


def stock():
    return Snippet.objects.filter(generator__name="ngram-2").count()


def test_low_stock_is_topped_up_once_and_then_workers_are_idle(add):
    add("--count", 5)
    for _ in range(3):
        scheduling.tick()
    assert (stock(), Job.objects.count()) == (105, 1)
    restocking.restock(Generator.objects.get(name="ngram-2"), 105)
    assert stock() == 105


def test_stock_that_is_seen_too_often_grows_up_to_its_limit(add):
    add("--count", 50, "--most", 120)
    for players, expected in ((5, 50), (2, 120), (12, 120)):
        for _ in range(players):
            ApiPlayer("mine").play([True] * 50)
        scheduling.tick()
        assert stock() == expected


def test_only_live_studies_are_topped_up(add):
    add("--count", 5)
    Study.objects.update(status="closed")
    scheduling.tick()
    assert not Job.objects.exists()


def test_a_task_that_runs_twice_at_once_adds_its_snippets_once(add, monkeypatch):
    add("--count", 5)
    write = writing._write_outside

    def overtaken(*arguments):
        monkeypatch.setattr(writing, "_write_outside", write)
        restocking.restock(Generator.objects.get(name="ngram-2"), 105)
        write(*arguments)

    monkeypatch.setattr(writing, "_write_outside", overtaken)
    scheduling.tick()
    assert (
        list(Snippet.objects.filter(generator__name="ngram-2").values_list("copies", flat=True))
        == [1] * 105
    )


def test_a_failing_generator_is_shown_and_retried_ever_less_often(
    add, clock, admin_client, monkeypatch
):
    add("--count", 5)
    tries = []

    def fail(*_):
        tries.append(seconds)
        raise GenerationError("The model is on fire.")

    with monkeypatch.context() as patch:
        patch.setattr(writing, "_write_outside", fail)
        for seconds in range(0, 220, 10):  # noqa: B007
            scheduling.tick()
            clock.advance(10)
    assert tries == [0, 30, 90, 210]
    assert "on fire" in admin_client.get("/dashboard/studies/mine/").text
    clock.advance(240)
    scheduling.tick()
    assert stock() == 105
    assert "on fire" not in admin_client.get("/dashboard/studies/mine/").text
