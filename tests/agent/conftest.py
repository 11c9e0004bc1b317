import itertools
from contextlib import nullcontext
from functools import partial

import pytest
from agent.rig import pytest_pyfunc_call, runner  # noqa: F401
from agent.wire import Stream, Wire
from store.servers import running

NAMES = (f"test_{number}" for number in itertools.count())


@pytest.fixture(scope="session", params=["memory", "sqlite"])
def server(request):
    """The tests of workers and of crashes also ask for Redis and PostgreSQL."""
    if request.param == "memory":
        yield None
    else:
        with running(request.param) as server:
            yield server


@pytest.fixture
def opener(server):
    """Opens this test's own part of the server, here or in another process. It is None for memory."""
    return server and partial(server.opener, name=next(NAMES))


@pytest.fixture
def store(opener):
    with opener() if opener else nullcontext() as store:
        yield store


@pytest.fixture
def wire():
    return Wire()


@pytest.fixture
def stream(store):
    return Stream(store=store)
