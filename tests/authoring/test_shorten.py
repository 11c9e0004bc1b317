import pytest
from hypothesis import given
from hypothesis import strategies as st

import hashee_codec as hc
from hashee_codec import authoring as ui

GRAPHEMES = [
    "a",
    " ",
    '"',
    "\r\n",
    "\x01",
    "中",
    "e\u0301",
    "👩‍💻",
    "🇯🇵",
    "👍🏽",
    "\u1112\u1161\u11ab",
    "e" + "\u0301" * 600,
]


def size(text):
    return len(hc.dumps(text)) - 2


@given(st.lists(st.tuples(st.sampled_from(GRAPHEMES), st.sampled_from([1, 2, 150])), max_size=4), st.data())
def test_it_keeps_the_most_whole_graphemes(runs, data):
    parts = [part for part, count in runs for _ in range(count if len(part) < 9 else 1)]
    text = "".join(parts)
    limit = data.draw(st.integers(3, size(text) + 4))
    while size(text) > limit:
        parts.pop()
        text = "".join(parts) + "…"
    whole = "".join(part * (count if len(part) < 9 else 1) for part, count in runs)
    assert ui.shorten(whole, max_bytes=limit) == text


def test_a_long_run_of_flags_is_cut_between_two():
    assert ui.shorten("a" + "🇯🇵" * 100_000, max_bytes=400_008) == "a" + "🇯🇵" * 50_000 + "…"


@pytest.mark.parametrize(
    ("text", "limit"), [("abcd", 2), ("abcd", 3.5), (b"abcd", 3), ("\ud83d", 9)], ids=ascii
)
def test_a_wrong_argument_is_refused(text, limit):
    with pytest.raises(hc.ValidationError):
        ui.shorten(text, max_bytes=limit)
