"""The core is compiled, its layers import only earlier ones, and it loads no optional dependency."""

import gc
import importlib
import importlib.machinery
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from core import FORM

import hashee_codec as hc

SOURCE = Path(__file__).parents[1] / "src" / "hashee_codec"
LAYERS = ["_errors", "_limits", "_json", "_artifact", "_sealing", "_lifecycle"]
CORE = [path for path in sorted(SOURCE.rglob("*.p*")) if path.suffix in (".py", ".pyx", ".pxd")]
CORE = [path for path in CORE if path.relative_to(SOURCE).parts[0].partition(".")[0] in LAYERS]
LIBRARIES = {"orjson", "cryptography", "pybase64", "regex"}


def module_name(path):
    return ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts)


def test_every_module_with_declarations_loads_as_an_extension():
    names = [module_name(path) for path in CORE if path.suffix == ".pxd" and path.with_suffix(".py") in CORE]
    names += [module_name(path) for path in CORE if path.suffix == ".pyx"]
    assert {name.split(".")[1] for name in names} == set(LAYERS) - {"_errors"}
    for name in names:
        assert isinstance(importlib.import_module(name).__loader__, importlib.machinery.ExtensionFileLoader)


def test_a_message_runs_no_python_code():
    codec = hc.Codec(hc.Key.generate(), conversation_id="c1", sender_id="agent-1")
    new = {**FORM, "blocks": [{**block, "label": "Done"} for block in FORM["blocks"]]}
    called = []
    before = sys.getprofile()
    gc.disable()  # a collection would run the callbacks of Hypothesis
    sys.setprofile(lambda frame, event, _: event == "call" and called.append(frame.f_code.co_qualname))
    try:
        card = codec.open(codec.seal_artifact(FORM, title="**Long** " * 50).data)
        update = codec.open(codec.seal_update(ref_artifact="a1", revision=1, **hc.diff(FORM, new)).data)
        hc.validate(hc.apply(card.artifact, update.change))
        codec.open(codec.seal_response(ref_artifact="a1", ref_action="submit", values={"n": 5.0}).data)
        hc.inspect(codec.seal_expiry(ref_artifact="a1", revision=2).data)
        hc.loads(hc.dumps(hc.decode(hc.encode(FORM)).artifact))
    finally:
        sys.setprofile(before)
        gc.enable()
    assert called == []


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_earlier_layers_and_required_libraries(layer):
    ours = set(LAYERS[: LAYERS.index(layer) + 1])
    # NumPy and the like are recognised without being imported.
    others = LIBRARIES | sys.stdlib_module_names | {"cython", "cpython", "libc"}
    imports = re.compile(r"^ *(?:from (\S+) c?import (\w*)|c?import (\S+))", re.MULTILINE)
    paths = [path for path in CORE if module_name(path).split(".")[1] == layer]
    assert paths
    for path in paths:
        for module, member, whole in imports.findall(path.read_text(encoding="utf-8")):
            top, second, *_ = f"{module or whole}.{member}".removeprefix("cython.cimports.").split(".")
            assert second in ours if top == "hashee_codec" else top in others, (path, module or whole)


def test_importing_the_package_loads_nothing_optional():
    script = (
        "import json, sys, orjson, pybase64, cryptography.hazmat.primitives.hpke;"
        "before = set(sys.modules); from hashee_codec import *;"
        "print(json.dumps([*set(sys.modules) - before]))"
    )
    loaded = json.loads(
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    )
    tops = {name.partition(".")[0] for name in loaded if not re.match("_cython_|cython_runtime", name)}
    assert tops - sys.stdlib_module_names <= LIBRARIES - {"regex"} | {"hashee_codec"}
    assert {name.split(".")[1] for name in loaded if name.startswith("hashee_codec.")} == set(LAYERS)
