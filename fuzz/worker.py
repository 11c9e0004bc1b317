"""Fuzzes one target: `python -m fuzz.worker TARGET CORPUS [libFuzzer's options]`. `fuzz.run` starts these."""

import os
import sys
from importlib import import_module
from pathlib import Path
from random import Random

import atheris

# The compiled modules report their own coverage; this adds the package's plain Python ones.
with atheris.instrument_imports(include=["hashee_codec"], enable_loader_override=False):
    import hashee_codec  # noqa: F401

from fuzz.mutate import Mutator


def main():
    del os.environ["LD_PRELOAD"]  # the program that turns addresses into source lines cannot load them
    target = import_module(f"fuzz.targets.{sys.argv.pop(1)}")
    for index, seed in enumerate(target.SEEDS):
        Path(sys.argv[1], f"seed-{index}").write_bytes(seed)
    as_bytes = hasattr(target, "MUTATED_AS_BYTES")
    mutator = None if as_bytes else Mutator(target.SEEDS, lambda data: atheris.Mutate(data, len(data) + 32))

    def mutate(data, max_size, seed):
        if as_bytes:
            return atheris.Mutate(data[:600], min(max_size, 600))
        mutated = mutator(data, Random(seed))
        return mutated if len(mutated) <= max_size else data[:max_size]

    def run(data):
        target.run(data)

    atheris.Setup(sys.argv, run, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
