"""A long preview is cut between graphemes, with its "…" inside the budget."""

import itertools
import unicodedata

import pytest
import regex
from core import FORM, payload

import hashee_codec as hc

EMPTY = payload("reply")


def check_every_budget(graphemes):
    line = "".join(graphemes)
    size = len(line.encode())
    starts = ["", *itertools.accumulate(graphemes)]
    for budget in range(size):
        cuts = [cut for start in starts if len((cut := start + "…").encode()) <= budget]
        expected = cuts[-1][:-1].rstrip(" ") + "…" if cuts else ""
        assert hc.preview(EMPTY, title=line, max_bytes=budget) == expected, (ascii(line), budget)
    assert hc.preview(EMPTY, title=line, max_bytes=size) == line


@pytest.mark.parametrize(
    "graphemes",
    [
        ["a", "b", "👩\u200d💻", "c", "d"],
        ["🇩🇪", "🇫🇷", "🇯🇵"],
        ["o", "n", "e", " ", "t", "w", "o", " ", "3"],
        ["e\u0301", "1\ufe0f\u20e3", "👍🏽", "か\u3099", "\u1100\u1161\u11a8", "가\u11a8", "क्षि", "x"],
    ],
)
def test_every_budget(graphemes):
    check_every_budget(graphemes)


def test_the_default_budget_is_240_bytes():
    assert hc.preview(FORM, title="x" * 240) == "x" * 240
    assert hc.preview(FORM, title="x" * 241) == "x" * 237 + "…"
    assert hc.preview(FORM, title="T", summary="字" * 100) == "T: " + "字" * 78 + "…"


def test_one_grapheme_longer_than_the_budget():
    assert hc.preview(FORM, title="e" + "\u0301" * 500, max_bytes=120) == "…"


def test_every_character_of_the_bmp_is_cut_where_regex_cuts():
    for char in map(chr, range(0xA1, 0x10000)):
        if char.isprintable() or char in "\u0600\u200c\u200d":
            joined = len(regex.findall(r"\X", char * 2)) == 1
            line = hc.preview(EMPTY, title=char * 2 + "tail", max_bytes=len(char.encode()) + 3)
            assert line == ("…" if joined else char + "…"), ascii(char)


def data_lines(path):
    lines = [line.partition("#")[0].strip() for line in path.read_text(encoding="utf-8").splitlines()]
    return [line for line in lines if line]


def from_hex(points):
    return "".join(chr(int(point, 16)) for point in points.split())


def test_the_unicode_break_test(vectors):
    checked = differing = 0
    for line in data_lines(vectors / "unicode" / "GraphemeBreakTest.txt"):
        graphemes = [from_hex(part.replace("×", "")) for part in line.strip("÷ ").split("÷")]
        joined = "".join(graphemes)
        if " " in joined or any(unicodedata.category(char) == "Cc" for char in joined):
            continue  # a preview drops or merges these before it is cut
        if regex.findall(r"\X", joined) != graphemes:
            differing += 1  # regex follows a later Unicode, which joins a virama with no consonant before it
            continue
        # The tail leaves room for the "…" at every boundary. A soft hyphen never joins what precedes it.
        check_every_budget([*graphemes, "\xad", "\xad"])
        checked += 1
    assert checked > 400 and differing <= 4


def test_no_emoji_is_cut_in_two(vectors):
    lines = data_lines(vectors / "unicode" / "emoji-test.txt")
    emoji = [from_hex(line.partition(";")[0]) for line in lines if "component" not in line]
    assert len(emoji) > 5000
    for one in emoji:
        check_every_budget(["a", one, "b", "c", "d", "e"])
