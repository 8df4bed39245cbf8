"""The writer page, with a real worker and the shipped weights. The lines are made for the tests."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from generation.pronunciation import pronounce
from generation.rhymes import sounds_rhyme
from generation.text import WORD
from tests.end_to_end.pages import check_accessible
from tests.end_to_end.players import WebPlayer
from tests.support import manage

LINES = "The cat in a hat kept the kettle alight\nand we waited for word in the wind of the night"
on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def rhymes(line, word):
    return sounds_rhyme(pronounce(WORD.findall(line)[-1]), pronounce(word))


def offered(page):
    return page.locator("#suggestions li").evaluate_all("all => all.map(li => li.dataset.line)")


def ask(player, **question):
    return player.http.post("/write/suggestions", json=question, timeout=60)


def test_a_writer_sees_colours_and_picks_a_rhyming_line(page):
    page.goto("/write")
    check_accessible(page)
    page.get_by_label("Your lines").fill(LINES)
    expect(page.locator("#marks .end")).to_have_text(["alight", "night"])
    expect(page.locator("#marks .internal")).to_have_text(["cat", "hat"])
    expect(page.locator("#marks u")).to_have_text(["k", "k", "w", "w", "w"])
    expect(page.locator("#marks p").last).to_have_attribute("data-syllables", "12")
    expect(page.locator("#in-words")).to_contain_text("End rhymes: alight, night")

    page.get_by_role("button", name="Suggest a line").click()
    expect(page.locator("#suggestions li")).to_have_count(5)
    page.get_by_role("button", name="More", exact=True).click()
    expect(page.locator("#suggestions li").nth(5)).to_be_visible()
    assert len(set(offered(page))) == len(offered(page))

    page.get_by_role("button", name="night", exact=True).click()
    expect(page.locator("#suggestions li")).to_have_count(5)
    assert all(rhymes(line, "night") for line in offered(page))
    check_accessible(page)
    page.get_by_label("Rhyme with").fill("stone")
    page.keyboard.press("Enter")
    expect(page.locator("#suggestions li")).to_have_count(5)
    chosen = offered(page)[1]
    assert rhymes(chosen, "stone")
    page.locator("#suggestions button").nth(1).click()
    page.reload()
    expect(page.get_by_label("Your lines")).to_have_value(f"{LINES}\n{chosen}\n")


@on_sqlite
def test_bad_input_gets_a_message_and_stays_text(page):
    page.goto("/write")
    for typed, message in (
        ("", "Write a line first"),
        ("quiero caminar contigo por la ciudad", "does not look like English"),
        ("la " * 2000, "over 4,000 characters"),
        ("la " * 100, "Line 1 has 300 characters"),
    ):
        page.get_by_label("Your lines").fill(typed)
        page.get_by_role("button", name="Suggest a line").click()
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(page.get_by_label("Your lines")).to_have_value(typed)
    check_accessible(page)
    page.get_by_label("Your lines").fill(markup := "<img src=x> \U0001f3a4 big <b>bold</b> bear")
    expect(page.locator("#marks u").first).to_have_text("b")
    assert page.locator("#marks").text_content() == markup
    expect(page.locator("#marks img, #marks b")).to_have_count(0)


def test_the_model_runs_in_a_worker_that_gives_way_to_the_game(site):
    player = WebPlayer(site)
    with ThreadPoolExecutor(4) as pool:
        asking = [pool.submit(ask, player, text=LINES, seed=n) for n in range(4)]
        assert player.post("studies/starter/games", consent=True)["round"]
        assert [len(reply.result().json()["suggestions"]) for reply in asking] == [5] * 4
    web = psutil.Process(site.process.pid)
    [writer] = [child for child in web.children(recursive=True) if "writer" in child.cmdline()]
    has_torch = [any("libtorch" in m.path for m in p.memory_maps()) for p in (web, writer)]
    assert has_torch == [False, True]
    assert writer.nice() >= min(web.nice() + 15, 19)
    assert "kettle" not in site.process.output()


@on_sqlite
def test_requests_are_checked_and_limited(site):
    player = WebPlayer(site)
    assert httpx.post(f"{site.url}/write/suggestions", json={"text": LINES}).status_code == 403
    assert ask(player, text=[LINES]).json() == {"error": "text must be text."}
    assert ask(player, text="a" * 5000).status_code == 413
    refusal = next(r for _ in range(40) if (r := ask(player, text=1)).status_code == 429)
    assert int(refusal.headers["Retry-After"]) > 0


@on_sqlite
def test_suggest_and_a_study_use_the_shipped_weights(site):
    def run(*arguments):
        return json.loads(manage(*arguments, "--json", environment=site.environment).stdout)

    found = run("suggest", *LINES.split("\n"), "--count", 3, "--rhyme", "day")
    assert [rhymes(suggestion["line"], "day") for suggestion in found] == [True] * 3
    assert all(len(s["phonemes"]) == len(WORD.findall(s["line"])) for s in found)
    assert "Write a line first" in manage("suggest", " ", check=False).stderr

    run("create_study", "--study", "sounds", "--generator", "phoneme", "--count", 40)
    credits = set()
    for player in (WebPlayer(site) for _ in range(16)):
        round_ = player.post("studies/sounds/games", consent=True)["round"]
        credits.add(str(player.post(f"rounds/{round_['id']}/guess", guess="real")))
    assert any("one sound at a time" in credit for credit in credits)
