"""Whole games in Chromium, at phone width."""

import re
import signal

import pytest
from playwright.sync_api import expect

from generation.text import WORD
from tests.end_to_end.pages import check_accessible, question
from tests.end_to_end.players import WebPlayer, guess_for
from tests.support import manage

pytestmark = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def start(page):
    page.goto("/")
    page.get_by_role("button", name="Agree and play").click()


def tap_answer(page, number, right=True):
    page.locator(f"[data-guess={guess_for(question(page, number), right)}]").click()
    expect(page.locator("#verdict")).to_be_visible()  # while hidden, it has the last round's text
    expect(page.locator("#verdict")).to_contain_text("Right" if right else "Wrong")


def test_the_report_stands_alone_and_is_accessible(browser, site, tmp_path):
    manage("simulate_guesses", "--players", 80, "--output", tmp_path / "guesses.csv")
    manage("fit_authenticity_model", "--input", tmp_path / "guesses.csv", "--output", tmp_path)
    context = browser.new_context(viewport={"width": 320, "height": 640}, offline=True)
    (page := context.new_page()).set_content((tmp_path / "report.html").read_text())
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 5
    check_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="LaTeX").first.click()
    assert download.value.path().read_bytes() == (tmp_path / "tables/accuracy.tex").read_bytes()
    context.close()


def test_a_whole_game_by_keyboard_with_every_screen_accessible(page):
    page.goto("/")
    expect(page.get_by_text("What is recorded")).to_be_visible()
    check_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    for number, right in enumerate([True, False] * 5 + [True, True, False], start=1):
        guess = guess_for(question(page, number), right)
        expect(page.locator("#verse")).to_be_focused()
        if number in (1, 11):
            check_accessible(page)
        keys = ("ArrowLeft", "ArrowRight") if number % 2 else ("r", "g")
        page.keyboard.press(keys[guess == "generated"])
        expect(page.locator("#verdict")).to_be_focused()
        expect(page.locator("#verdict")).to_contain_text("Right" if right else "Wrong")
        was_real = (guess == "real") == right
        expect(page.locator("#byline")).to_contain_text("Gutenberg" if was_real else "Bot: ")
        if number in (1, 2, 12, 13):
            check_accessible(page)
        page.keyboard.press("Enter")
        if number == 10:
            expect(page.get_by_role("heading", name="Sudden death")).to_be_focused()
            check_accessible(page)
            page.keyboard.press("Space")
    expect(page.get_by_role("heading", name="Final score 7")).to_be_focused()
    expect(page.locator("#rank")).to_have_text(re.compile(r"Rank \d+ of \d+"))
    expect(page.locator("#fooled")).to_contain_text(re.compile("fooled", re.IGNORECASE))
    expect(page.locator("#leaderboard .you")).to_contain_text("7")
    check_accessible(page)
    page.get_by_role("button", name="Copy result").click()
    expect(page.locator("#copy")).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.splitlines()[:3] == ["Bars or Bots: I scored 7", "🟩🟥" * 5, "💀🟩🟩🟥"]
    page.get_by_role("button", name="Play again").click()
    question(page, 1)


def test_a_reload_keeps_the_round_and_its_clock_runs_out(page):
    start(page)
    lines = question(page, 1)
    expect(page.locator("#seconds")).to_have_text("12")
    page.reload()
    assert question(page, 1) == lines
    assert int(page.locator("#seconds").inner_text()) <= 12
    expect(page.locator("#announcer")).to_have_text("5 seconds left")
    expect(page.locator("#verdict")).to_have_text("Out of time")
    page.reload()
    expect(page.locator("#verdict")).to_have_text("Out of time")


def test_a_round_that_runs_out_while_the_site_hangs_is_void(page, site):
    for command in (
        ("clone_study", "--study", "starter", "--to", "quick", "--rounds", 1, "--seconds", 5),
        ("configure_study", "--study", "quick", "--status", "live"),
    ):
        manage(*command, environment=site.environment)
    page.goto("/studies/quick")
    page.get_by_role("button", name="Agree and play").click()
    question(page, 1)
    site.process.send_signal(signal.SIGSTOP)
    try:
        page.wait_for_timeout(6000)
    finally:
        site.process.send_signal(signal.SIGCONT)
    expect(page.locator("#verdict")).to_contain_text("Void")
    check_accessible(page)
    page.locator("#next").click()
    tap_answer(page, 1)


def test_the_reveal_marks_the_rhymes(page):
    start(page)
    for number in range(1, 100):  # about half of all snippets have one
        lines = question(page, number)
        tap_answer(page, number)
        if marked := page.locator("#verse mark").all_text_contents():
            break
        page.locator("#next").click()
        if number == 10:
            page.locator("#bring-it").click()
    assert len(marked) >= 2
    assert set(marked) <= {WORD.findall(line)[-1] for line in lines}


def refuse(socket):
    socket.close()


def swallow_requests(socket):
    socket.send('{"leaderboard": []}')


@pytest.mark.parametrize("block", [refuse, swallow_requests])
def test_play_goes_on_over_http_when_sockets_are_blocked(page, block):
    page.route_web_socket("**/ws/**", block)
    start(page)
    tap_answer(page, 1)
    page.locator("#next").click()
    tap_answer(page, 2)
    expect(page.locator("#score")).to_have_text("2")
    if block is refuse:
        expect(page.locator("#leaderboard .you")).to_contain_text("2")


def test_a_guess_that_cannot_be_sent_can_be_tried_again(page):
    page.route_web_socket("**/ws/**", refuse)
    start(page)
    page.route("**/guess", lambda route: route.abort(), times=1)
    page.locator("[data-guess=real]").click()
    expect(page.get_by_role("alert")).to_contain_text("No connection")
    tap_answer(page, 1)
    expect(page.locator("#problem")).to_be_empty()


def test_a_double_tap_on_next_does_not_answer_the_next_round(page):
    start(page)
    tap_answer(page, 1)
    page.locator("#next").click()
    question(page, 2)
    page.locator("[data-guess=real]").dispatch_event("click", {"detail": 2})
    page.reload()
    assert len(question(page, 2)) in (3, 4)


def test_the_board_updates_live_and_names_stay_text(page, site):
    page.route("**/leaderboard", lambda route: route.abort())  # only the socket can bring it
    page.goto("/")
    rival = WebPlayer(site)
    rival.post("player", name="</script><img src=x>")
    rival.play([True] * 40)
    for _ in range(2):
        expect(page.locator("#leaderboard li").first).to_have_text("</script><img src=x>, score 40")
        assert page.locator("img").count() == 0
        page.reload()


def test_renaming(page):
    start(page)
    question(page, 1)
    page.get_by_label("Your stage name").fill("")
    page.keyboard.type("gr!")  # letters that would be guesses anywhere else
    page.keyboard.press("Enter")
    expect(page.locator("#name-status")).to_have_text("You are now gr!.")
    tap_answer(page, 1)
    expect(page.locator("#leaderboard .you")).to_contain_text("gr!")
    page.get_by_label("Your stage name").fill("!!")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#name-status")).to_contain_text("needs a letter")


def test_motion_follows_the_players_preference(page):
    start(page)
    question(page, 1)
    assert page.evaluate("document.getAnimations().length") == 0
    page.emulate_media(reduced_motion="no-preference")
    assert page.evaluate("document.getAnimations().length") > 0


def test_staff_hide_a_name_in_the_admin(page, site):
    password = {"DJANGO_SUPERUSER_PASSWORD": "only for this test"}
    account = ["--noinput", "--username", "staff", "--email", "staff@example.test"]
    manage("createsuperuser", *account, environment=site.environment | password)
    rude = WebPlayer(site)
    rude.post("player", name="Rude Name")
    rude.play([True] * 12)
    page.goto("/admin/game/player/")
    page.get_by_label("Username").fill("staff")
    page.get_by_label("Password").fill("only for this test")
    page.get_by_role("button", name="Log in").click()
    page.get_by_role("row", name="Rude Name").get_by_role("checkbox").check()
    page.get_by_label("Action:").select_option("hide_names")
    page.locator("button[name=index]").click()
    expect(page.get_by_text("Names hidden: 1")).to_be_visible()
    page.goto("/")
    expect(page.locator("#leaderboard")).to_contain_text("Name withheld")
    assert "Rude Name" not in page.content()
