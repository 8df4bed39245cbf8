import json
from io import StringIO

import pytest
from django.core.management import call_command

from barsorbots import studies
from tests.game.conftest import clock  # noqa: F401


@pytest.fixture
def run(db, monkeypatch):
    """A command's JSON result, on the test database and without the starter study."""
    monkeypatch.setattr(studies, "install_starter", lambda fixtures: None)

    def run(*arguments):
        call_command(*map(str, arguments), "--json", stdout=(output := StringIO()))
        return json.loads(output.getvalue())

    return run
