"""Real servers on loopback, each started and stopped by the tests."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support import ROOT, unavailable


def program(*names):
    # Debian keeps PostgreSQL's server programs and nginx off the PATH.
    folders = [os.environ.get("BARSORBOTS_TEST_PROGRAMS", "/usr/sbin"), "/usr/sbin"]
    folders += [*map(str, Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
    for name in names:
        if found := shutil.which(name, path=os.pathsep.join(folders)):
            return found
    return unavailable(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, is_ready, **options):
    with tempfile.NamedTemporaryFile("w+") as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log, **options)
        process.output = Path(log.name).read_text
        try:
            deadline = time.monotonic() + 180
            while not is_ready(process.output()):
                assert process.poll() is None, process.output()
                assert time.monotonic() < deadline, process.output()
                time.sleep(0.05)
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.wait(30)


class Database(str):
    """Its URL, and a way to stop and start it."""

    def start(self):
        self.stack = ExitStack()
        self.process = self.stack.enter_context(self.run())

    def stop(self):
        self.stack.close()


@contextmanager
def postgresql():
    initdb, port = program("initdb"), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        options = {"user": user, "cwd": folder}
        create = [
            initdb,
            "-D",
            folder,
            *["-U", "test", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"],
        ]
        subprocess.run(create, check=True, capture_output=True, **options)
        command = [program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", folder]
        database = Database(f"postgres://test@127.0.0.1:{port}/postgres")
        database.run = lambda: running(command, lambda log: "ready to accept" in log, **options)
        database.start()
        try:
            yield database
        finally:
            database.stop()


@contextmanager
def redis(port):
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with running(command, lambda log: "Ready to accept" in log):
        yield f"redis://127.0.0.1:{port}"


@dataclass
class Site:
    url: str
    environment: dict
    process: subprocess.Popen


@contextmanager
def site(environment, *options):
    command = [sys.executable, ROOT / "manage.py", "serve", "--port", 0, *options]
    with running(command, lambda log: "Play at" in log, env=os.environ | environment) as process:
        yield Site(re.search(r"http://[\d.:]+", process.output())[0], environment, process)
        assert "Traceback" not in process.output(), process.output()
