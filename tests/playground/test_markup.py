"""Typesetting keeps every character of a text, whatever it holds."""

import pytest

from hashee_codec.playground import _markup


def text_of(nodes):
    return "".join(node if isinstance(node, str) else text_of(node[2:]) for node in nodes)


@pytest.mark.parametrize(
    "language", ["python", "JSON", "console", "yaml", "html", "robotframework", "absent", ""]
)
@pytest.mark.parametrize(
    "text", ["", "\n\n$ a\r\n\tb: 'c'\r\n\n", "\ufeffx = 1", '{"a": <b>', "$ ls\nlast line"]
)
def test_code_is_never_altered(language, text):
    assert text_of(_markup.code(text, language)) == text


def test_code_is_coloured_until_its_time_runs_out(monkeypatch):
    ticks = iter(range(100))
    monkeypatch.setattr(_markup.time, "thread_time", lambda: next(ticks) / 10)
    *coloured, rest = _markup.code("if 1: pass\n" * 20, "python")
    assert coloured[0] == ["span", {"class": "keyword"}, "if"]
    assert rest.endswith("if 1: pass\n" * 19)


@pytest.mark.parametrize(
    "text", [f"{'> ' * 150}deep", f"{'- ' * 150}deep", f"{'*a **b ' * 2000}deep{' b** a*' * 2000}"], ids=len
)
def test_what_is_nested_too_deeply_is_shown_as_written(text):
    assert _markup.markdown(text) == [["pre", {}, text]]


def test_no_depth_loses_text():
    for depth in range(40):
        for mark in ("> ", "- "):
            assert "deep" in text_of(_markup.markdown(f"{mark * depth}deep"))


def test_html_and_images_make_no_element_of_their_own():
    nodes = _markup.markdown("<b>a</b> &lt; ![plan](https://example.test/p.png)\nb")
    link = ["a", {"href": "https://example.test/p.png"}, "plan"]
    assert nodes == [["p", {}, "<b>a</b> < ", link, ["br", {}], "b"]]
