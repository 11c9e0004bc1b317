import pytest
from agent.rig import pytest_pyfunc_call, runner  # noqa: F401
from agent.wire import Stream, Wire

from hashee_codec.store import SQLiteStore


@pytest.fixture(params=["memory", "sqlite"])
def store(request, tmp_path):
    if request.param == "memory":
        yield None
    else:
        with SQLiteStore(tmp_path / "state.db") as store:
            yield store


@pytest.fixture
def wire():
    return Wire()


@pytest.fixture
def stream(store):
    return Stream(store=store)
