import json
from pathlib import Path

import pytest

BAD = {
    "a2h": "0.3",
    "subtype": "form",
    "blocks": [{"tag": "button"}, {"tag": "input", "key": "name", "lable": "Name"}],
}


def paths(result):
    return [problem["path"] for problem in result.json["problems"]]


def test_takes_a_bare_artifact_and_send_options(cli, save, card):
    options = {"artifact": card, "title": "T", "summary": "S", "forwardable": True, "conversation_id": "c"}
    result = cli("check", save("bare.json", card), save("options.json", options))
    assert result == (0, "bare.json: ok\noptions.json: ok\n", "")


def test_prints_each_problem_with_its_path(cli, save):
    result = cli("check", save("bad.json", BAD))
    first, second = result.out.splitlines()
    assert result.status == 1
    assert first.startswith("bad.json: /blocks/0/tag: ") and '"action"' in first
    assert second.startswith("bad.json: /blocks/1/lable: ") and '"label"' in second


def test_paths_point_into_the_file(cli, save):
    result = cli("check", "--json", save("bad.json", {"artifact": BAD, "ti/tel": "T"}))
    assert paths(result) == ["/ti~1tel", "/artifact/blocks/0/tag", "/artifact/blocks/1/lable"]


def test_goes_on_after_a_bad_file(cli, save, card):
    result = cli("check", "--json", "absent.json", save("bad.json", BAD), save("good.json", card))
    reports = [json.loads(line) for line in result.out.splitlines()]
    assert result.status == 1
    assert [(report["file"], report["ok"]) for report in reports] == [
        ("absent.json", False),
        ("bad.json", False),
        ("good.json", True),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_syntax_error_has_its_line_and_column(cli, encoding, newline):
    Path("c.json").write_bytes('{\n  "a": 1,\n  "é项": oops\n}'.replace("\n", newline).encode(encoding))
    assert "c.json: not valid JSON at line 3, column 9" in cli("check", "c.json").out
    (problem,) = cli("check", "--json", "c.json").json["problems"]
    assert (problem["code"], problem["line"], problem["column"]) == ("invalid_json", 3, 9)


@pytest.mark.parametrize(
    "option",
    [
        {"title": 7},
        {"forwardable": "yes"},
        {"ttl": -1},
        {"expires_at": 1},
        {"artifact_id": ""},
        {"conversation_id": 7},
    ],
    ids=lambda option: next(iter(option)),
)
def test_refuses_options_that_sealing_would(cli, save, card, option):
    result = cli("check", save("c.json", {"artifact": card, **option}))
    assert result.status == 1
    assert next(iter(option)) in result.out


def test_holds_the_whole_frame_to_its_limit(cli, save, card):
    result = cli("check", "--json", save("c.json", {"artifact": card, "summary": "x" * 160_000}))
    assert result.json["problems"][0]["code"] == "too_large"


def test_an_unknown_field_passes_unless_strict(cli, save, card):
    save("c.json", {**card, "artifact": "a field of the card's own"})
    assert cli("check", "c.json").status == 0
    assert paths(cli("check", "--strict", "--json", "c.json")) == ["/artifact"]


def test_lists_at_most_100_problems(cli, save):
    save("c.json", {"artifact": BAD, **{f"option{number}": 1 for number in range(500)}})
    assert len(paths(cli("check", "--json", "c.json"))) == 100


@pytest.mark.parametrize("text", ["", "null", "[]", '"artifact"', '{"artifact": null}', '{"a": 1, "a": 2}'])
def test_refuses_what_is_not_a_card(cli, text):
    Path("c.json").write_text(text)
    result = cli("check", "--json", "c.json")
    assert (result.status, result.json["ok"], result.err) == (1, False, "")
