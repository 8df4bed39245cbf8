"""Loaded before Django's settings, so that tests never touch a real database or data folder."""

import atexit
import os
import signal
import tempfile

from hypothesis import settings

_data_folder = tempfile.TemporaryDirectory(prefix="barsorbots-tests-")
atexit.register(_data_folder.cleanup)
os.environ["BARSORBOTS_DATA"] = _data_folder.name
for _name in (
    "DATABASE_URL",
    "REDIS_URL",
    "BARSORBOTS_HOSTS",
    "BARSORBOTS_URL",
    "BARSORBOTS_WRITER_CORPUS",
    "BARSORBOTS_METRICS_TOKEN",
):
    os.environ.pop(_name, None)

# A shell's background job ignores Ctrl+C, and so would the servers that the tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
