"""Compact diffs, checked against the `jsonpatch` package, and patches against the public vectors."""

import copy
import json
import random
import time

import jsonpatch
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lifecycle.scene import Scene, app, blocks

import hashee_codec as hc

# Makes a patch smaller than the payload, so that `diff` chooses it.
BALLAST = "x" * 5000


def checked_diff(old, new, **options):
    change = hc.diff(old, new, compact=True, **options)
    assert hc.dumps(hc.apply(old, change, **options)) == hc.dumps(new)
    assert len(hc.dumps(change)) <= len(hc.dumps(hc.diff(old, new, **options)))
    if "patch" in change:
        assert {operation["op"] for operation in change["patch"]} <= {"add", "remove", "replace"}
        assert hc.dumps(jsonpatch.apply_patch(hc.loads(hc.dumps(old)), change["patch"])) == hc.dumps(new)
    return change


def table(rows):
    return blocks({"tag": "table", "key": "t", "columns": ["a", "b", "c"], "rows": rows}, subtype="table")


ROWS = {
    "arrays": lambda n: [n, f"customer {n}", n * 1.25],
    "objects": lambda n: {"a": n, "b": f"customer {n}", "c": n * 1.25},
    "all the same": lambda n: [0, "pending", 1.5],
    "three repeating": lambda n: {"a": n % 3, "b": "pending", "c": None},
    "wide and the same": lambda n: [0, "w" * 150, 1.5],
}


@pytest.mark.parametrize("where", [0, 1, 200, -1])
@pytest.mark.parametrize("kind", ROWS)
def test_a_row_on_top_of_a_60_kb_table_and_a_changed_cell_cost_under_400_bytes(clock, kind, where):
    row = ROWS[kind]
    old = table([row(n) for n in range(60_000 // (len(hc.dumps(row(501))) + 1))])
    assert 57_000 < len(hc.dumps(old)) < 64_000
    new = copy.deepcopy(old)
    rows = new["blocks"][0]["rows"]
    rows[where]["c" if isinstance(rows[0], dict) else 2] = "changed"
    rows.insert(0, row(9998))
    change = checked_diff(old, new)
    assert len(hc.dumps(change)) < 400
    scene = Scene(clock, compact=True)
    frame = scene.outbox.update(scene.begin(old), new)
    assert scene.person.open(frame.data).change == change
    assert scene.deliver(frame) == new


@pytest.mark.parametrize("kind", ["arrays", "three repeating"])
@pytest.mark.parametrize("edit", ["prepend", "append", "drop", "cells", "middle"])
def test_a_hundred_edits_cost_about_a_hundred_operations(kind, edit):
    rows = [ROWS[kind](n) for n in range(1500)]
    more = [ROWS[kind](n) for n in range(5000, 5100)]
    edited = {
        "prepend": more + rows,
        "append": rows + more,
        "middle": rows[:700] + more + rows[700:],
        "drop": rows[100:],
        "cells": [ROWS[kind](n + (n % 15 == 0)) for n in range(1500)],
    }[edit]
    assert len(checked_diff(table(rows), table(edited))["patch"]) <= 100


def test_scattered_insertions_among_distinct_rows_are_each_one_operation():
    old, new = ([ROWS["arrays"](n) for n in range(2000) if n % 10 or full] for full in (False, True))
    assert len(checked_diff(table(old), table(new))["patch"]) == 200


def test_a_patch_is_used_only_where_it_is_smaller():
    assert checked_diff(app(n=1), app(n=2)) == {"artifact": {"payload": {"ui": "game", "n": 2}}}
    assert checked_diff(app(n=1), app(n=1.0)) == {}


def test_a_patch_shares_nothing_with_its_input():
    new = app(pad=BALLAST, rows=[[1]])
    checked_diff(app(pad=BALLAST), new)["patch"][0]["value"][0].clear()
    assert new["payload"]["rows"] == [[1]]


VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 1.0, "", "long enough to be worth keeping " * 3]),
    lambda inner: (
        st.lists(inner, max_size=6)
        | st.tuples(inner, inner)
        | st.dictionaries(st.sampled_from(["", "a", "0", "~", "~1", "a/b", "é"]), inner, max_size=4)
    ),
    max_leaves=20,
)


@settings(max_examples=200)
@given(VALUES, VALUES)
def test_any_two_values(old, new):
    checked_diff(app(pad=BALLAST, v=old), app(pad=BALLAST, v=new))


def test_a_few_edits_of_an_array_never_cost_more_operations_than_edits():
    rng = random.Random(1)
    for _ in range(600):
        words = [letter * 60 for letter in "abcdef"[: rng.randint(1, 6)]]
        old = rng.choices(words, k=rng.choice([0, 1, 2, 5, 30, 300]))
        new, edits = old.copy(), rng.choice([1, 2, 3, 10, 64, 150])
        for _ in range(edits):
            at = rng.randint(0, len(new))
            new[at : at + rng.randint(0, 1)] = rng.choices(words, k=rng.randint(0, 1))
        change = checked_diff(app(pad=BALLAST, v=old), app(pad=BALLAST, v=new))
        assert edits > 64 or len(change.get("patch", [])) <= edits


def tree(depth, leaf):
    return [tree(depth - 1, leaf), tree(depth - 1, leaf)] if depth else leaf


def chain(leaf):
    for _ in range(55):
        leaf = [0, leaf]
    return leaf


HOSTILE = {
    "reversed": lambda side: list(range(100_000))[:: 1 - 2 * side],
    "random bits": lambda side: random.Random(side).choices([0, 1], k=100_000),
    "nothing in common": lambda side: [side] * 100_000,
    "sparse among equals": lambda side: [int(n % 2000 == side) for n in range(100_000)],
    "many short arrays": lambda side: [[side] * 64 for _ in range(2000)],
    "rows that differ at the end": lambda side: [[0] * 1000 + [side] for _ in range(100)],
    "deep": lambda side: chain([0] * 100_000 + [side]),
    "under a long key": lambda side: {"k" * 4_000_000: tree(15, side)},
}


@pytest.mark.parametrize("shape", HOSTILE)
def test_large_hostile_input_takes_far_less_than_quadratic_time(shape):
    old, new = app(v=HOSTILE[shape](0)), app(v=HOSTILE[shape](1))
    limits = hc.Limits(max_artifact_bytes=10**7, max_frame_bytes=10**7)
    start = time.process_time()
    checked_diff(old, new, limits=limits)
    assert time.process_time() - start < 10


def vector_cases(vectors):
    for name in ("tests.json", "spec_tests.json"):
        for case in json.loads((vectors / "json-patch-tests" / name).read_text(encoding="utf-8")):
            if not case.get("disabled"):
                yield case


def test_the_json_patch_vectors_apply_or_are_refused(vectors):
    applied = refused = 0
    for case in vector_cases(vectors):
        patch = copy.deepcopy(case["patch"])
        for operation in patch:
            if isinstance(path := operation.get("path"), str) and path[:1] in ("", "/"):
                operation["path"] = f"/payload/doc{path}"
        if "expected" in case and all(step["op"] in ("add", "remove", "replace") for step in patch):
            assert hc.apply(app(doc=case["doc"]), {"patch": patch}) == app(doc=case["expected"]), case
            applied += 1
        else:
            with pytest.raises(hc.ValidationError):
                hc.apply(app(doc=case["doc"]), {"patch": patch})
            refused += 1
    assert applied > 40 and refused > 40


def test_the_json_patch_vectors_diff_both_ways(vectors):
    pairs = [(case["doc"], case["expected"]) for case in vector_cases(vectors) if "expected" in case]
    assert len(pairs) > 60
    for pair in pairs:
        one, other = (app(pad=BALLAST, doc=doc) for doc in pair)
        assert set(checked_diff(one, other)) == set(checked_diff(other, one)) <= {"patch"}


@pytest.mark.parametrize(
    "operation",
    [
        {"op": "remove", "path": ""},
        {"op": "replace", "path": "", "value": []},
        {"op": "remove", "path": "/payload/v/-"},
        {"op": "remove", "path": "/payload/v/٠"},
        {"op": "remove", "path": "/payload/v/" + "9" * 5000},
        {"op": "add", "path": "/payload/ui/0", "value": 1},
        {"op": "add", "path": "/payload/~2", "value": 1},
        {"op": ["add"], "path": "/payload/x", "value": 1},
        "remove",
    ],
)
def test_a_patch_that_fails_part_way_changes_nothing(operation):
    old = app(v=[1])
    with pytest.raises(hc.ValidationError):
        hc.apply(old, {"patch": [{"op": "add", "path": "/payload/v/0", "value": 0}, operation]})
    assert old == app(v=[1])


def test_a_patch_is_an_array():
    with pytest.raises(hc.ValidationError) as caught:
        hc.apply(app(), {"patch": {"op": "remove", "path": "/payload"}})
    assert (caught.value.code, caught.value.path) == ("wrong_type", "/patch")
