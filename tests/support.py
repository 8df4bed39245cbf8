"""Helpers that tests in every folder use."""

import os
import subprocess
import sys
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

ROOT = Path(__file__).resolve().parent.parent


def unavailable(reason):
    """Skip on a developer's machine; fail in CI, which must install everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def outside_data(name):
    folder = os.environ.get("BARSORBOTS_TEST_DATA")
    if not folder:
        unavailable(f"set BARSORBOTS_TEST_DATA to a folder that holds {name}")
    return ROOT / folder / name


@contextmanager
def serving(handler):
    """A small web server of the test's own, on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def manage(*arguments, environment=None, check=True):
    """Run a command as a user would, in a process of its own."""
    result = subprocess.run(
        [sys.executable, ROOT / "manage.py", *map(str, arguments)],
        env={**os.environ, **(environment or {})},
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert not check or result.returncode == 0, result.stderr
    return result
