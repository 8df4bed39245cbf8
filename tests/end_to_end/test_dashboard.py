"""A researcher's whole path in Chromium, with the worker that `serve` starts."""

import csv
import re
import zipfile
from random import Random

import httpx
import pytest
from playwright.sync_api import expect

from barsorbots.dashboard.urls import GUARDED
from tests.end_to_end.pages import check_accessible, question
from tests.end_to_end.players import WebPlayer
from tests.support import manage
from tests.texts import made_up, write_snippets

PASSWORD = "only for this test"
MARKUP = "<img src=x onerror=alert(1)>"
REAL, MODEL = made_up(1500, words=(2, 10)), made_up(200, words=(3, 7), seed=1)


@pytest.fixture(scope="module")
def account(site):
    options = ["--noinput", "--username", "researcher", "--email", "r@example.test"]
    manage(
        "createsuperuser",
        *options,
        environment=site.environment | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD},
    )


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def upload(page, path):
    page.get_by_label("A CSV, JSON Lines or xlsx file").set_input_files(path)
    press(page, "Preview")


def download(page, name):
    with page.expect_download() as started:
        press(page, name, "link")
    return started.value.path()


def create(page, tmp_path):
    page.goto("/dashboard/")
    check_accessible(page)
    page.get_by_label("Username").fill("researcher")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    page.get_by_label("Title").fill(f"Mine {MARKUP}")
    page.get_by_label("Address").fill("mine")
    check_accessible(page)
    press(page, "Create")
    upload(page, write_snippets(tmp_path / "bad.csv", real=["fine", " "], **{"": ["lost"]}))
    expect(page.get_by_role("alert")).to_contain_text(
        re.compile("row 3 has no text.*row 4 has no source")
    )
    press(page, "Upload it again", "link")
    check_accessible(page)
    upload(page, write_snippets(tmp_path / "good.csv", real=REAL, model=[MARKUP, *MODEL]))
    expect(page.get_by_text("201 texts")).to_be_visible()
    expect(page.locator("blockquote", has_text=MARKUP)).to_be_visible()
    check_accessible(page)
    press(page, "Import")
    expect(page.get_by_text("Added 1,701 snippets")).to_be_visible()


def design(page):
    press(page, "Settings", "link")
    page.get_by_label("Layout").select_option("paired")
    texts = {
        "Consent": f"I agree. {MARKUP}",
        "Content warning": "Nonsense.",
        "Debrief": "That was all.",
    }
    numbers = {"Rounds": "6", "Practice rounds": "1", "Attention checks": "1"}
    for label, value in (
        texts | numbers | {"Expertise question": "Are you an expert?", "Completion code": "C0DE42"}
    ).items():
        page.get_by_label(label, exact=True).fill(value)
    page.get_by_label("Confidence").check()
    page.get_by_label("Feedback").uncheck()
    page.get_by_label("Leaderboard").uncheck()
    press(page, "Save")
    expect(page.get_by_text("It gives answers away")).to_be_visible()
    check_accessible(page)
    page.get_by_label("Sudden death").uncheck()
    press(page, "Save")
    expect(page.locator("#audit")).to_contain_text("No problem was found")
    check_accessible(page)


def right_guess(lines):
    is_real = lines[-1].endswith("text a") or "\n".join(lines) in REAL
    return "real" if is_real else "generated"


def take_part(page, link):
    page.goto(link)
    for text in ("I agree.", "Nonsense.", "Prolific ids"):
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.locator(".board")).to_be_hidden()
    check_accessible(page)
    page.get_by_label("Very").check()
    press(page, "Agree and play")
    for number in range(1, 9):
        lines = question(page, number)
        expect(page.locator("#second-verse")).to_be_visible()
        if number == 3:
            page.goto(link)
            assert question(page, number) == lines
            check_accessible(page)
        if number % 2:
            page.keyboard.press("1" if right_guess(lines) == "real" else "7")
        else:
            page.locator(f"[data-guess={right_guess(lines)}][data-confidence='1']").click()
        expect(page.locator("#verdict")).to_contain_text("Answer saved" if number > 1 else "Right")
        if number < 3:
            check_accessible(page)
        page.locator("#next").click()
    for _ in range(2):
        expect(page.locator("#completion-code")).to_have_text("C0DE42")
        expect(page.get_by_role("heading", name="Final score 6")).to_be_visible()
        expect(page.get_by_text("That was all.")).to_be_visible()
        expect(page.get_by_role("button", name="Play again")).to_be_hidden()
        check_accessible(page)
        page.goto(link)


def crowd(site, size):
    rng = Random(0)
    for number in range(size):
        player = WebPlayer(site)
        state = player.post(
            "studies/mine/games", consent=True, expertise=2, PROLIFIC_PID=f"p{number}"
        )
        while shown := state["round"]:
            tries = "please choose" in shown["lines"][-1] or rng.random() < 0.4
            guess = right_guess(shown["lines"]) if tries else rng.choice(["real", "generated"])
            player.post(f"rounds/{shown['id']}/guess", guess=guess, confidence=rng.randint(1, 3))
            state = player.post(f"games/{state['game']}/next")


def test_from_a_file_to_a_paid_study_and_its_report(page, open_page, site, account, tmp_path):
    create(page, tmp_path)
    design(page)
    visitor = open_page()
    assert visitor.goto("/studies/mine").status == 404
    press(page, "Launch")
    link = re.sub(r"\{\{%(\w+)%\}\}", r"my-\1", page.locator("#prolific-link").inner_text())
    take_part(visitor, link)
    crowd(site, 20)
    expect(page.locator("#players")).to_have_text("21")
    expect(page.locator("#guesses")).to_have_text("126")

    with zipfile.ZipFile(download(page, "Export and codebook")) as archive:
        assert archive.namelist() == ["mine.csv", "mine.codebook.md"]
        rows = list(csv.DictReader(archive.read("mine.csv").decode("utf-8-sig").splitlines()))
    assert [(r["confidence"], r["expertise"]) for r in rows[:2]] == [("3", "4"), ("1", "4")]
    assert "my-prolific_pid,my-STUDY_ID,my-SESSION_ID" in download(page, "Payment file").read_text()

    visitor.on("dialog", lambda dialog: dialog.accept())
    visitor.get_by_text("Your data", exact=True).click()
    assert "my-SESSION_ID" in download(visitor, "Download").read_text()
    press(visitor, "Delete")
    expect(visitor.get_by_text("has been deleted")).to_be_visible()
    expect(page.locator("#players")).to_have_text("20")

    press(page, "Fit the guesses so far")
    expect(page.get_by_alt_text("Figure 1")).to_be_visible()
    page.wait_for_function("() => document.images[0].naturalWidth > 0")
    check_accessible(page)
    report = download(page, "Report").read_text()
    assert all(words in report for words in ("sees only shape", "choose between", "who withdrew"))

    press(page, "Snippets", "link")
    expect(page.locator(".snippets li").first).to_contain_text(re.compile("Fooled [1-9]"))
    check_accessible(page)
    page.get_by_role("button", name="Retire").first.click()
    expect(page.get_by_text("is retired")).to_be_visible()
    press(page, "Settings", "link")
    expect(page.get_by_label("Seconds")).to_be_disabled()
    press(page, "Clone")
    expect(page.get_by_label("Seconds")).to_be_enabled()
    assert page.locator("img").count() == 0
    page.get_by_label("Delete this draft").check()
    press(page, "Delete")
    expect(page.get_by_text("Deleted mine-2")).to_be_visible()


def test_a_player_can_reach_none_of_it(page, site):
    player = WebPlayer(site)
    player.play([True])
    page.goto("/")
    for route in GUARDED:
        path = "/dashboard/" + re.sub("<.*?>", "1", route.replace("<slug:slug>", "starter"))
        page.goto(path)
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
        answer = player.http.post(path, data={"status": "closed", "slug": "x", "title": "x"})
        assert answer.headers["Location"].startswith("/dashboard/login")
    assert httpx.get(f"{site.url}/healthz", trust_env=False).json() == {"ready": True}
