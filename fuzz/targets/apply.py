"""`apply` takes any change without touching its input, agrees with `jsonpatch`, and undoes `diff`."""

import json

import jsonpatch

import hashee_codec as hc
from fuzz.cards import FORM, REPORT, VOTE, table
from fuzz.inputs import document, spelled
from fuzz.oracles import attempt, canonical, refused

_PATCH = [
    {"op": "add", "path": "/payload/options/-", "value": {"a/b": [1]}},
    {"op": "replace", "path": "/payload/options/2/a~1b/0", "value": None},
    {"op": "remove", "path": "/payload/options/0"},
]
_ROWS = [[number, "row"] for number in range(70)]
SEEDS = [
    spelled({"old": old, "change": change})
    for old, change in (
        (REPORT, {"updates": {"job": {"state": "done", "label": None}}}),
        (VOTE, {"artifact": {"payload": {"ui": "2048", "board": [[0, 2], [4, 0]]}}}),
        (VOTE, {"patch": _PATCH}),
        (FORM, {"artifact": {**FORM, "blocks": FORM["blocks"][::-1]}}),
        (table(_ROWS[:6]), {"artifact": table([[9, "new"], *_ROWS[:2], {"a": 1}, *_ROWS[3:6]])}),
        (table(_ROWS), {"artifact": table(_ROWS[35:] + _ROWS[:35])}),
    )
]


def run(data):
    given = document(data) or {}
    old, change = given.get("old"), given.get("change")
    before = canonical([old, change], 70)
    new = attempt(hc.apply, old, change)
    attempt(hc.diff, old, change)
    assert canonical([old, change], 70) == before
    if refused(new):
        return False
    plain_old, plain_change = json.loads(before)
    if "patch" in plain_change:
        assert canonical(jsonpatch.apply_patch(plain_old, plain_change["patch"])) == canonical(new)
    if refused(attempt(hc.diff, old, old)):  # `apply` can shrink a card that is over the size limit
        return False
    for start, end in ((old, new), (new, old)):
        whole, compact = hc.diff(start, end), hc.diff(start, end, compact=True)
        assert (whole == {}) == (canonical(start) == canonical(end))
        assert len(canonical(compact, 70)) <= len(canonical(whole, 70))
        assert canonical(hc.apply(start, whole)) == canonical(hc.apply(start, compact)) == canonical(end)
    return True
