"""The writer page when no worker answers."""

import pytest

from barsorbots.writer import errands


@pytest.mark.parametrize(
    ("setting", "message"), [("PATIENCE_SECONDS", "not answering"), ("_MOST_WAITING", "busy")]
)
def test_a_missing_or_busy_worker_gets_a_message(client, monkeypatch, setting, message):
    monkeypatch.setattr(errands, setting, 0)
    reply = client.post("/write/marks", {"text": "a line"}, content_type="application/json")
    assert (reply.status_code, message in reply.json()["error"]) == (503, True)
    assert not errands._waiting
