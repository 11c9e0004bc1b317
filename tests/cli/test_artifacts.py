"""preview, canonical, diff and schema."""

import copy
import json
from pathlib import Path

import hashee_codec as hc
from hashee_codec.authoring import json_schema


def test_preview_takes_title_and_summary_from_the_options(cli, save, card):
    save("c.json", {"artifact": card, "title": "Build", "summary": "**3** steps"})
    expected = hc.preview(card, title="Build", summary="3 steps")
    assert cli("preview", "c.json") == (0, expected + "\n", "")
    assert cli("preview", "--json", "c.json").json == {"preview": expected}


def test_preview_keeps_to_max_bytes(cli, save, card):
    assert cli("preview", "--max-bytes=8", save("c.json", card)).out == "Café…\n"


def test_canonical_writes_exact_bytes_with_no_newline(cli):
    Path("v.json").write_text('{"b": [25.0, 3e20, "\\u009b"],\n "a": "\\u00e9"}\n')
    assert cli("canonical", "v.json") == (0, '{"a":"é","b":[25,300000000000000000000,"\x9b"]}', "")


def test_an_error_goes_to_standard_error_in_the_form_asked_for(cli):
    Path("v.json").write_text('{"id": 9007199254740993}')
    plain, for_machines = cli("canonical", "v.json"), cli("canonical", "--json", "v.json")
    assert plain[:2] == for_machines[:2] == (1, "")
    assert plain.err.startswith("v.json: /id: ")
    assert json.loads(for_machines.err)["problems"][0]["path"] == "/id"


def test_diff_prints_the_change(cli, save, card):
    new = copy.deepcopy(card)
    new["blocks"][1]["state"] = "done"
    save("old.json", card)
    save("new.json", {"artifact": new})
    assert cli("diff", "old.json", "new.json").json == {"updates": {"job": {"state": "done"}}}
    assert cli("diff", "--json", "old.json", "new.json") == (0, '{"updates":{"job":{"state":"done"}}}\n', "")
    assert cli("diff", "old.json", "old.json") == (0, "{}\n", "")


def test_diff_can_be_compact(cli, save):
    old, new = ({"subtype": "app", "payload": {"ui": "x", "text": "x" * 500, "n": n}} for n in (1, 2))
    change = cli("diff", "--compact", save("old.json", old), save("new.json", new)).json
    assert list(change) == ["patch"]
    assert hc.apply(old, change) == new


def test_diff_says_what_a_change_cannot_hold(cli, save, card):
    result = cli("diff", save("old.json", card), save("new.json", {"artifact": card, "title": "New"}))
    assert (result.status, result.json) == (0, {})
    assert "title" in result.err


def test_diff_names_the_file_at_fault(cli, save, card):
    result = cli("diff", save("old.json", card), save("new.json", {**card, "blocks": 1}))
    assert (result.status, result.out) == (1, "")
    assert result.err.startswith("new.json: /blocks: ")


def test_schema_is_the_library_s(cli):
    assert cli("schema").json == cli("schema", "--json").json == json_schema()


def test_schema_takes_the_library_s_options(cli):
    assert cli("schema", "--only", "blocks", "--strict").json == json_schema(only="blocks", strict=True)
    for dialect in ("openai", "anthropic", "gemini"):
        assert cli("schema", "--dialect", dialect).json == json_schema(dialect=dialect)
    assert cli("schema", "--dialect", "other").status == 2
