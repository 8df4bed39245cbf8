from contextlib import ExitStack

import pytest

from tests.end_to_end import servers


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def site(request, tmp_path_factory):
    """The site from a new data folder: as `make play` runs it, and on PostgreSQL with Redis."""
    environment = {"BARSORBOTS_DATA": str(tmp_path_factory.mktemp("data"))}
    with ExitStack() as stack:
        if request.param == "postgresql":
            environment["DATABASE_URL"] = stack.enter_context(servers.postgresql())
            environment["REDIS_URL"] = stack.enter_context(servers.redis(servers.free_port()))
        yield stack.enter_context(servers.site(environment))
