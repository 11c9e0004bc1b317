import copy
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hashee_codec as hc
from hashee_codec import authoring as ui

CELLS = st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8)
ROWS = st.lists(st.lists(CELLS, min_size=2, max_size=2) | st.fixed_dictionaries({"b": CELLS}), max_size=25)


def card_of(rows):
    table = ui.table(key="t", columns=["a", "b"], rows=rows)
    return ui.table_card(blocks=[ui.text(content="Héllo"), table, ui.action(key="next", label="Next")])


def rows_of(card):
    return card["blocks"][1]["rows"]


def size(value):
    return len(hc.dumps(value))


@given(ROWS, st.integers(330, 600), st.integers(0, 20))
def test_pages_are_full_and_lose_nothing(rows, limit, reserve):
    pages = ui.paginate(card_of(rows), reserve=reserve, limits=hc.Limits(max_artifact_bytes=limit))
    assert hc.dumps([row for page in pages for row in rows_of(page)]) == hc.dumps(rows)
    for page in pages:
        assert page == card_of(rows_of(page))
        assert size(page) <= limit - reserve
    for page, after in pairwise(pages):
        assert size(card_of([*rows_of(page), rows_of(after)[0]])) > limit - reserve


def test_5000_rows_can_be_sent():
    table = ui.table_from({"id": 2**60 + n, "name": f'名前 "{n}"\n', "share": n / 7} for n in range(5000))
    codec = hc.Codec(hc.Key.generate(), conversation_id="c", sender_id="s")
    opened = [codec.open(codec.seal_artifact(page).data).artifact for page in ui.paginate(table)]
    assert [row for card in opened for row in card["blocks"][0]["rows"]] == table["rows"]


def test_a_row_fits_to_the_byte():
    free = 65_536 - size(card_of([["", 1]]))
    assert [size(page) for page in ui.paginate(card_of([["x" * free, 1]]))] == [65_536]
    with pytest.raises(hc.LimitError, match="shorten=True") as caught:
        ui.paginate(card_of([[1, 2], ["x" * (free + 1), 1]]))
    error = caught.value
    assert (error.code, error.path, error.excess) == ("row_too_large", "/blocks/1/rows/1", 1)


def test_shortening_cuts_only_the_longest_texts_of_a_row_that_cannot_fit():
    rows = [["x" * 60_000, "y"], ["🇯🇵" * 20_000, "y" * 1000], {"a": '"' * 50_000, "b": "z" * 50_000}]
    pages = ui.paginate(card_of(rows), shorten=True)
    first, second, third = [row for page in pages for row in rows_of(page)]
    assert first == rows[0]
    assert (second[0].replace("🇯🇵", ""), second[1]) == ("…", "y" * 1000)
    assert (third["a"].lstrip('"'), third["b"].lstrip("z")) == ("…", "…")
    assert all(65_520 < size(page) <= 65_536 for page in pages[1:])


def test_shortening_does_not_ruin_short_cells():
    table = ui.table_from([["x" * 36] * 2000], header=False)
    with pytest.raises(hc.LimitError, match=r"^/rows/0: .*leave out some columns$"):
        ui.paginate(table, shorten=True)


def test_pages_share_nothing_with_the_card_or_each_other():
    card = card_of([["x" * 40_000, 1], ["y" * 70_000, 2]])
    before = copy.deepcopy(card)
    first, second = ui.paginate(card, shorten=True)
    first["blocks"][0]["content"] = rows_of(first)[0][1] = "edited"
    assert card == before
    assert second["blocks"][0] == card["blocks"][0]


@pytest.mark.parametrize(
    ("row", "end"), [([1], ""), ([1, float("nan")], "/1"), ([[], 1], "/0"), ({"z": 1}, "/z")]
)
def test_a_bad_row_is_named_by_its_place_in_the_whole_table(row, end):
    card = card_of([["x" * 40_000, 1]] * 3 + [row])
    for value, path in ((card, "/blocks/1/rows/3"), (card["blocks"][1], "/rows/3")):
        with pytest.raises(hc.ValidationError, match=f"^{path}{end}: "):
            ui.paginate(value)


def test_key_picks_the_table():
    card = card_of([["x" * 40_000, 1]] * 2)
    card["blocks"].append(ui.table_from([{"total": 2}], key="totals"))
    assert [page["blocks"][3]["rows"] for page in ui.paginate(card, key="t")] == [[[2]], [[2]]]
    with pytest.raises(hc.ValidationError, match="2 tables"):
        ui.paginate(card)


@pytest.mark.parametrize(
    "call",
    [
        lambda: ui.paginate([{"a": 1}]),
        lambda: ui.paginate(ui.text(content="x")),
        lambda: ui.paginate({"tag": "table", "key": "t", "columns": []}),
        lambda: ui.paginate(card_of([]), reserve=-1),
        lambda: ui.paginate(card_of([]), reserve=70_000),
        lambda: ui.paginate(ui.table(key="t", columns=["x" * 70_000], rows=[])),
        lambda: ui.truncate(card_of([["x" * 70_000, 1]]), note="{count}"),
    ],
)
def test_what_cannot_be_paged_is_refused(call):
    with pytest.raises(hc.ValidationError):
        call()


@given(ROWS, st.integers(280, 600))
def test_truncating_keeps_the_most_rows_and_says_so(rows, limit):
    def expected(shown):
        card = card_of(rows[:shown])
        if shown < len(rows):
            card["blocks"].insert(2, ui.text(content=f"Showing {shown} of {len(rows)} rows."))
        return hc.dumps(card)

    fitting = [data for data in map(expected, range(len(rows) + 1)) if len(data) <= limit]
    assert hc.dumps(ui.truncate(card_of(rows), limits=hc.Limits(max_artifact_bytes=limit))) == fitting[-1]
