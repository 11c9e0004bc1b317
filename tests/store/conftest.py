import itertools
from functools import partial

import pytest
from lifecycle.scene import Scene
from store.servers import KINDS, running

NAMES = (f"test_{number}" for number in itertools.count())


@pytest.fixture(scope="session", params=KINDS)
def server(request):
    with running(request.param) as server:
        yield server


@pytest.fixture
def opener(server):
    """Opens this test's own part of the server, here or in another process."""
    return partial(server.opener, name=next(NAMES))


@pytest.fixture
def store(opener):
    with opener() as store:
        yield store


@pytest.fixture
def scene(clock, store):
    return Scene(clock, store=store)
