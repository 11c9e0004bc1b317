"""`dumps` agrees with `rfc8785` byte for byte, and holds to its limits exactly."""

import hashee_codec as hc
from fuzz.inputs import document, spelled
from fuzz.mutate import ODD_VALUES
from fuzz.oracles import attempt, canonical, refused

_DEEP = hc.Limits(max_depth=320)
SEEDS = [
    spelled({"value": value})
    for value in (
        [25.0, -0.0, 0.00003, 2e-7, 3e20, 1e21, 1e-6, 10**16, 10**20, "5.0,"],
        {"\uff01": 1.0, "\U0001f680": {"2": 4.8e-6, "10": "\n\u2028"}},
        [value for value in ODD_VALUES if value != {"$object": 0}],
        {"$nest": [{"$subclass": 5.0}, 260]},
        {"$repeat": [[{"a": 1.0, "b": "é"}, {"$tuple": [2, 0.5]}], 40]},
    )
]


def run(data):
    value = document(data)
    expected = canonical(value, _DEEP.max_depth)
    written = attempt(hc.dumps, value, limits=_DEEP)
    assert (None if refused(written) else written) == expected
    assert refused(attempt(hc.dumps, value)) == (canonical(value) is None)
    if expected is None:
        return False
    assert hc.dumps(hc.loads(written, limits=_DEEP), limits=_DEEP) == written
    for spare in (0, -1):
        limits = hc.Limits(max_depth=_DEEP.max_depth, max_json_bytes=len(written) + spare)
        assert refused(attempt(hc.dumps, value, limits=limits)) == (spare < 0)
    return True
