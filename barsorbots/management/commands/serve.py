import gc
import socket
from contextlib import nullcontext, suppress
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from barsorbots.children import worker_child
from barsorbots.management.base import ProductCommand, between
from barsorbots.studies import prepare_database
from game.actions import LARGEST_MESSAGE


def _allow_many_sockets() -> None:
    """The usual soft limit is 1,024 open files."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


class Command(ProductCommand):
    help = "Run the game. Sets up the database and the starter study on first use."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--port",
            type=between(0, 65535),
            default=8000,
            help="0 picks a free one (default: 8000)",
        )
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on; give this machine's own to let its network play "
            "(default: 127.0.0.1, this machine only)",
        )

        parser.add_argument(
            "--no-worker", action="store_true", help="leave the jobs to workers that run elsewhere"
        )

    def handle(self, *args: Any, host: str, port: int, no_worker: bool, **options: Any) -> None:
        # This thread's connection is left open on purpose. Requests close theirs, and whenever the
        # last one closes SQLite rewrites its log into the database, which takes far longer.
        prepare_database()
        try:
            listener = socket.create_server((host, port), backlog=2048)
        except OSError as error:
            raise CommandError(
                f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port or --host."
            ) from error
        settings.ALLOWED_HOSTS.append(host)
        if host == "0.0.0.0" and not settings.PUBLIC_URL:
            self.stderr.write("Visitors must use a name or address listed in BARSORBOTS_HOSTS.")
        config = uvicorn.Config(
            "barsorbots.asgi:application",
            lifespan="off",
            # Uvicorn's access and info logs name each visitor's address.
            access_log=False,
            log_level="warning",
            server_header=False,
            forwarded_allow_ips=settings.PROXIES,
            ws_max_size=LARGEST_MESSAGE,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=3,
        )
        config.load()
        _allow_many_sockets()
        gc.freeze()  # or each full collection would pause every player to go through Django
        self.stdout.write(f"Play at http://{host}:{listener.getsockname()[1]}/ (Ctrl+C stops)")
        self.stdout.flush()
        try:
            with nullcontext() if no_worker else worker_child():
                uvicorn.Server(config).run(sockets=[listener])
        except KeyboardInterrupt:
            self.stdout.write("Stopped.")
