"""A worker that another command runs beside itself, and that never outlives it."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def worker_child(*options: str) -> Iterator[None]:
    command = [sys.executable, "-c", "from barsorbots.cli import main; main()", "worker", "--child"]
    paths = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONSAFEPATH": "1"}
    # In a session of its own, or Ctrl+C would reach it too.
    with subprocess.Popen(
        [*command, *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=os.environ | paths,
        start_new_session=True,
    ) as child:
        try:
            yield
        finally:
            child.kill()


def follow_parent() -> None:
    """Its end of the pipe closes however it dies. Unfinished work is safe to lose."""

    def wait() -> None:
        os.read(0, 1)
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(15)  # players come first
