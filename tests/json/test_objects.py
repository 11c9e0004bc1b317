"""Keys are sorted as `rfc8785` sorts them, also where an object reuses the order of an earlier one."""

import io
import sys
import tracemalloc
from collections import ChainMap, OrderedDict, UserDict
from collections.abc import Mapping
from enum import Enum
from itertools import permutations
from random import Random
from types import MappingProxyType

import pytest
import rfc8785
from core import card, payload, problems, refusal

import hashee_codec as hc

KEYS = [
    "",
    "a",
    "a\0",
    "ab",
    "b",
    "abcdefg",
    "abcdefgh",
    "abcdefgh1",
    "abcdefgh0",
    "é",
    "！",
    "🚀",
    "\x7f",
    "A",
]


def table(columns, rows):
    return card({"tag": "table", "key": "t", "columns": columns, "rows": rows})


def test_every_order_of_keys_that_are_nearly_alike():
    rows = [dict(zip(keys, range(3), strict=True)) for keys in permutations(KEYS, 3)]
    assert hc.dumps(rows) == rfc8785.dumps(rows)


@pytest.mark.parametrize("width", [1, 2, 3, 12, 13, 16, 17, 32, 33, 48, 49, 200])
def test_rows_that_nearly_share_their_keys(width):
    random = Random(width)
    names = random.sample(
        [f"{start}{number}" for start in ("c", "a long name ", "列") for number in range(99)], width
    )
    row = {name: index for index, name in enumerate(names)}
    rows = [row, row.copy()]
    for at in range(width):
        other = [*names[:at], "other", *names[at + 1 :]]
        swapped = [*names[1 : at + 1], names[0], *names[at + 1 :]]
        for keys in (other, swapped, names[:at], [name[:1] + name[1:] for name in names]):
            rows += [dict(zip(keys, range(width), strict=False)), row]
    assert hc.dumps(rows) == rfc8785.dumps(rows)
    unknown = [f"/blocks/0/rows/{index}/other" for index, each in enumerate(rows) if "other" in each]
    found = problems(hc.validate, table(names, rows), limits=hc.Limits(max_artifact_bytes=10**7))
    assert found == [("unknown_column", path) for path in unknown[:100]]


def test_keys_that_fit_one_table_are_checked_again_in_the_next():
    row = {"a": 1}
    first, second = table(["a"], [row])["blocks"][0], {**table(["b"], [row])["blocks"][0], "key": "u"}
    assert problems(hc.validate, card(first, second)) == [("unknown_column", "/blocks/1/rows/0/a")]


def test_objects_inside_objects_with_the_same_keys():
    random = Random(2)
    shapes = [random.sample(KEYS, random.randint(1, 4)) for _ in range(80)]

    def tree(depth):
        return {key: tree(depth - 1) if depth else random.random() for key in random.choice(shapes)}

    value = [tree(4) for _ in range(30)]
    assert hc.dumps(value) == rfc8785.dumps(value)


def test_a_key_that_is_freed_is_not_taken_for_the_next_at_its_address():
    def rows(number):
        return {f"b{number.real}": 0, f"{'ac'[int(number.real) % 2]}{number.real}": 1}

    value = [complex(number) for number in range(200)]
    assert hc.dumps(value, default=rows) == rfc8785.dumps([rows(number) for number in value])


class Pairs(Mapping):
    def __init__(self, members):
        self.members = dict(members)

    def __getitem__(self, key):
        return self.members[key]

    def __iter__(self):
        return iter(self.members)

    def __len__(self):
        return len(self.members)


MAPPINGS = [MappingProxyType, Pairs, UserDict, ChainMap, OrderedDict]
MAPPINGS += [frozendict] if sys.version_info >= (3, 15) else []  # noqa: F821


@pytest.mark.parametrize("mapping", MAPPINGS)
def test_any_mapping_is_an_object_wherever_it_stands(mapping):
    def converted(value):
        if isinstance(value, dict):
            return mapping({key: converted(item) for key, item in value.items()})
        return [converted(item) for item in value] if isinstance(value, list) else value

    for artifact in (
        table(["b", "a"], [{"b": 1, "a": 2.5}] * 3),
        payload("reply", z={"y": {}}, a=[{"b": 0}]),
    ):
        assert hc.dumps(converted(artifact)) == rfc8785.dumps(artifact)
        assert hc.encode(converted(artifact)) == hc.encode(artifact)
        assert hc.diff(converted(artifact), artifact) == {}
        codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="s")
        frame = codec.seal_update(ref_artifact="a", revision=1, artifact=converted(artifact))
        assert codec.open(frame.data).artifact == artifact
    assert problems(hc.validate, table(["a"], [mapping({"a": mapping({})}), mapping({"b": 1})])) == [
        ("wrong_type", "/blocks/0/rows/0/a"),
        ("unknown_column", "/blocks/0/rows/1/b"),
    ]


def test_a_mapping_that_gives_a_key_twice_is_refused():
    class Multiple(Pairs):
        def items(self):
            return [("a", 1), ("a", 2)]

    assert problems(hc.dumps, Multiple({})) == [("duplicate_key", "/a")]


def test_rows_that_need_converting_cost_no_copy_of_the_table():
    state = Enum("State", [f"s{number}" for number in range(40)])
    rows = [Pairs({"a": state(number % 40 + 1), "b": number}) for number in range(3000)]
    tracemalloc.start()
    try:
        data = hc.encode(table(["a", "b"], rows))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert hc.decode(data).artifact == table(["a", "b"], [{"a": n % 40 + 1, "b": n} for n in range(3000)])
    assert peak < 4 * len(data)


def test_dump_writes_to_a_file_all_or_nothing():
    file = io.BytesIO()
    refusal(hc.dump, [1, float("nan")], file)
    hc.dump({"b": {1}, "a": 5.0}, file, default=list)
    assert file.getvalue() == b'{"a":5,"b":[1]}'
