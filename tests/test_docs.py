"""The docs agree with the product: their links lead somewhere, and their commands are accepted."""

import re
import shlex

import pytest
from django.core.management import get_commands, load_command_class

from barsorbots.management.overview import GROUPS
from commons import __version__
from tests.support import ROOT, manage

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "fixtures/README.md"])
COMMANDS = {name for name, app in get_commands().items() if app == "barsorbots"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        assert (target := page.parent / path if path else page).exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_commands_shown_are_accepted():
    text = "\n".join(page.read_text() for page in PAGES).replace("\\\n", "")
    shown = re.findall(r"^python manage\.py (.*)", text, re.MULTILINE)
    assert len(shown) > 30
    for name, *arguments in (shlex.split(line, comments=True) for line in shown):
        load_command_class("barsorbots", name).create_parser("", name).parse_args(arguments)


def test_every_command_is_listed_in_the_help_and_the_reference():
    assert {name for names in GROUPS.values() for name in names} == COMMANDS
    assert set(re.findall(r"^  (\w+)  ", manage("--help").stdout, re.MULTILINE)) == COMMANDS
    assert set(re.findall(r"`(\w+)", (ROOT / "docs/api.md").read_text())) >= COMMANDS


def test_the_changelog_has_this_version():
    assert manage("--version").stdout == f"{__version__}\n"
    assert f"\n## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text()


@pytest.mark.parametrize("name", sorted(COMMANDS - {"createsuperuser"}))
def test_every_option_explains_itself(name):
    actions = load_command_class("barsorbots", name).create_parser("", name)._actions
    assert [action.dest for action in actions if not (action.help or "").strip()] == []
