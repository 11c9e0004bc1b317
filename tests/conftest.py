from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Seeded, and with no deadline, so that a busy machine gives the same result as an idle one.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

VECTORS = Path(__file__).parents[2] / "shared" / "vectors"


@pytest.fixture(scope="session")
def vectors():
    """The folder of public test data, which is not part of this repository."""
    if not VECTORS.is_dir():
        pytest.skip("the public test vectors are not at ../shared/vectors")
    return VECTORS


class Clock:
    """A clock that moves only when a test moves it."""

    def __init__(self, now=1_800_000_000.0):
        self.now = now

    def __call__(self):
        return self.now


@pytest.fixture
def clock():
    return Clock()
