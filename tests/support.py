"""Helpers that tests in every folder use."""

import os
import subprocess
import sys
from pathlib import Path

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
