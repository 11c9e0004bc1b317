"""Frames that every release, and every other implementation, must open or refuse as labelled."""

import json
from pathlib import Path

import pytest
from keys import readers
from keys.cast import KEY, describe, refused
from keys.frozen import make

VECTORS, READING = (
    json.loads((Path(__file__).parent / "frozen" / name).read_bytes())
    for name in ["frames.json", "reading.json"]
)


def check(make_reader, vectors, case):
    described = vectors["readers"][case["reader"]]
    reader = make_reader(described)
    assert all([reader.accept(grant) for grant in described.get("grants", [])])
    call = getattr(reader, case["call"])
    if case["outcome"] != "ok":
        with refused(case["outcome"]):
            call(case["frame"])
    elif case["call"] == "accept":
        assert call(case["frame"]) is case["result"]
    elif case["call"] == "shown":
        assert call(case["frame"]) == case.get("result")
    else:
        assert call(case["frame"]) == {
            name: value for name, value in case["result"].items() if name != "sequence"
        }


@pytest.mark.parametrize("case", VECTORS["cases"], ids=lambda case: case["name"])
def test_frozen_frame(make_reader, case):
    check(make_reader, VECTORS, case)


@pytest.mark.parametrize("case", READING["cases"], ids=lambda case: case["name"])
def test_frozen_reading(make_reader, case):
    check(lambda described: known_members(make_reader(described)), READING, case)


def known_members(reader):
    """The JavaScript module hands over a plaintext as it is, where Python keeps only what it knows."""
    opened = reader.open
    reader.open = lambda data: {name: value for name, value in opened(data).items() if name != "later"}
    return reader


def test_the_size_limit(make_reader):
    """Too large to be worth freezing."""
    reader = make_reader(describe(KEY))
    data = reader.respond()
    assert reader.open(data.ljust(204_800))["ref_action"] == "approve"
    with refused("too_large"):
        reader.open(data.ljust(204_801))


def test_the_script_still_makes_good_vectors_and_never_overwrites(tmp_path):
    make.main(tmp_path)
    written = (tmp_path / "frames.json").read_bytes()
    fresh = json.loads(written)
    for case in fresh["cases"]:
        check(readers.Python, fresh, case)
    with pytest.raises(SystemExit, match="frozen"):
        make.main(tmp_path)
    (tmp_path / "exports.json").unlink()
    make.main(tmp_path)
    assert (tmp_path / "frames.json").read_bytes() == written
