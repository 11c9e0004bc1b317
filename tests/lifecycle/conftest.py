import pytest
from lifecycle.scene import Scene


@pytest.fixture
def scene(clock):
    return Scene(clock)
