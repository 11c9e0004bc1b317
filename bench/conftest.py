"""The fixtures that time calls and file the results, and the report at the end of a run."""

import json
from collections import defaultdict
from pathlib import Path

import machine
import pytest
import report
import timing

HERE = Path(__file__).parent

times = defaultdict(lambda: defaultdict(dict))  # call -> case -> contender -> seconds
groups = {}  # case -> the groups of cards that it is in
figures = []


def pytest_collection_modifyitems(items):
    """Runs the files in the order in which their results are best read."""
    first = ["test_sends", "test_whole_cards", "test_other_calls", "test_signed"]
    items.sort(key=lambda item: first.index(item.path.stem) if item.path.stem in first else len(first))


def pytest_addoption(parser):
    parser.addoption("--before", type=Path, help="the results of an earlier run, to compare our times with")


@pytest.fixture
def contest():
    """Times each of `{name: function}` on new copies of `value`, and files it under a call and a case.

    `fresh(count)` builds a batch where copying will not do; it may be a dict with one for each name.
    A `batched` function takes the whole batch, which spares a wrapper around a call with keywords.
    A tuple of functions is a peer that can be built in several ways, of which the fastest counts.
    """

    def run(
        call, case, contenders, value=None, *, fresh=None, count=None, rounds=timing.ROUNDS, batched=False
    ):
        builders = (
            fresh if isinstance(fresh, dict) else dict.fromkeys(contenders, fresh or timing.copies(value))
        )
        entries = [
            (name, function if batched else timing.for_each(function), builders[name])
            for name, functions in contenders.items()
            for function in (functions if isinstance(functions, tuple) else [functions])
        ]
        times[call][case].update(timing.fastest(entries, count or timing.batch_size(value), rounds))

    return run


@pytest.fixture
def race(contest):
    """A contest with one contender."""
    return lambda call, case, name, function, *value, **options: contest(
        call, case, {name: function}, *value, **options
    )


@pytest.fixture
def filed():
    """Files a time that was measured elsewhere."""
    return lambda call, case, contender, seconds: times[call][case].update({contender: seconds})


@pytest.fixture
def figure():
    """Files a figure that is not the time of one call, and perhaps the stack's beside it."""
    return lambda name, value, unit, stack=None: figures.append([name, value, unit, stack])


@pytest.fixture
def card(request):
    """The `cases.Case` of a test marked `every_card`. The report needs its groups."""
    groups[request.param.name] = request.param.groups
    return request.param


def pytest_terminal_summary(terminalreporter, exitstatus, config):
    whole = [Path(path).resolve() for path in config.args] == [
        HERE
    ] and "deselected" not in terminalreporter.stats
    results = {
        "machine": machine.describe(),
        "pgo": machine.has_pgo(),
        "passed": exitstatus == 0,
        "seconds": times,
        "groups": groups,
        "figures": figures,
    }
    path = HERE.parent / "build" / ("bench.json" if whole else "bench-part.json")
    lines = report.every_case(results)
    if before := config.getoption("before"):
        lines += report.slower_than(results, json.loads(before.read_bytes()))
    terminalreporter.write_line("\n".join(["", *lines, "", f"Saved as {path}"]))
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(results), encoding="utf-8")
