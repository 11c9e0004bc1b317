"""A short, seeded run of each fuzz target, which keeps the targets working and needs no fuzzer."""

from importlib import import_module
from pathlib import Path
from random import Random

import pytest

ROOT = Path(__file__).parents[2]
NAMES = sorted(path.stem for path in ROOT.glob("fuzz/targets/[a-z]*.py"))


@pytest.fixture(params=NAMES)
def target(request, monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return import_module(f"fuzz.targets.{request.param}")


def test_every_seed_is_accepted(target):
    assert all(map(target.run, target.SEEDS))


def test_mutated_seeds_are_judged_rightly(target):
    random = Random(0)

    def change_a_byte(data, _=None):
        at = random.randint(0, len(data))
        return data[:at] + random.randbytes(1) + data[at + 1 :]

    mutate = change_a_byte
    if not hasattr(target, "MUTATED_AS_BYTES"):
        mutate = import_module("fuzz.mutate").Mutator(target.SEEDS, change_a_byte)
    assert {target.run(mutate(random.choice(target.SEEDS), random)) for _ in range(300)} == {True, False}
