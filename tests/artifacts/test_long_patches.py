from random import Random

import jsonpatch
import pytest
from core import payload

import hashee_codec as hc


@pytest.mark.parametrize("seed", range(4))
def test_many_edits_of_long_arrays_agree_with_jsonpatch(seed):
    random, length = Random(seed), 9000
    old, patch = payload("reply", v=[[0], *[n % 10 for n in range(length - 1)]]), []
    patch.append({"op": "add", "path": "/payload/v/0/-", "value": 7})
    for number in range(2500):
        op = random.choice(["add", "add", "remove", "replace"])
        at = random.choice([0, length - (op != "add"), random.randrange(length)])
        patch.append({"op": op, "path": f"/payload/v/{at}", "value": [number]})
        length += (op == "add") - (op == "remove")
        if op != "remove" and number % 5 == 0:
            patch.append({"op": "add", "path": f"/payload/v/{at}/0", "value": 1})
    assert hc.apply(old, {"patch": patch}) == jsonpatch.apply_patch(old, hc.loads(hc.dumps(patch)))
    assert len(old["payload"]["v"]) == 9000
