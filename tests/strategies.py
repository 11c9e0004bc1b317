"""Hypothesis strategies for JSON values and valid cards.

The cards are written out here and not drawn from the package's rule table, so that they check it.
"""

import copy

from hypothesis import strategies as st

# Text that has tripped writers up: escapes, what looks like a whole float, and both ends of UTF-16 order.
_AWKWARD = ['"', "\\", "\n", "\x00", "\x7f", "\u2028", ".0,", "5.0]", "~/", "é", "\uff01", "\U0001f680"]

texts = st.text(max_size=12) | st.lists(st.sampled_from(_AWKWARD), max_size=3).map("".join)
names = st.text(min_size=1, max_size=8)
integers = st.integers(-(2**53) + 1, 2**53 - 1)
floats = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False),
    st.integers(-1000, 1000).map(float),
    st.floats(1e-7, 1e-4),
    st.floats(1e15, 1e22),
)
scalars = st.one_of(st.none(), st.booleans(), integers, floats, texts)
json_values = st.recursive(
    scalars,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(texts, inner, max_size=4),
    max_leaves=12,
)
json_objects = st.dictionaries(texts, json_values, max_size=4)


def _fields(required=None, /, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def _one_of(words):
    return st.sampled_from(words.split())


@st.composite
def _tables(draw):
    columns = draw(st.lists(texts, min_size=1, max_size=4, unique=True))
    as_array = st.lists(scalars, min_size=len(columns), max_size=len(columns))
    as_object = st.dictionaries(st.sampled_from(columns), scalars)
    return {"columns": columns, "rows": draw(st.lists(as_array | as_object, max_size=4))}


_flags = st.booleans()
_percents = st.integers(0, 100) | st.floats(0, 100)
_options = st.lists(names, min_size=1, max_size=3, unique=True).flatmap(
    lambda values: st.tuples(*[st.just(v) | _fields({"value": st.just(v)}, label=texts) for v in values])
)

BLOCK_FIELDS = {
    "input": _fields(
        {"label": texts}, variant=_one_of("text textarea number date"), required=_flags, placeholder=texts
    ),
    "select": _fields(
        {"options": _options.map(list)}, label=texts, variant=_one_of("dropdown radio"), required=_flags
    ),
    "checkbox": _fields({"label": texts}, required=_flags, value=_flags),
    "action": _fields({"label": texts}, variant=_one_of("primary secondary danger")),
    "text": _fields({"content": texts}),
    "status": _fields(state=names, label=texts, progress=_percents),
    "table": _tables(),
    "code": _fields({"content": texts}, language=texts),
    "image": _fields({"url": st.just("https://example.com/a.png")}, alt=texts)
    | _fields({"attachment_id": names}),
    "divider": _fields(),
}
KEYLESS_TAGS = ("text", "code", "image", "divider")
BLOCK_SUBTYPES = ("form", "status", "result", "error", "table", "code")

_form_fields = st.lists(
    _fields({"id": names}, label=texts, required=_flags), max_size=3, unique_by=lambda field: field["id"]
)
PAYLOADS = {
    "info": _fields(
        body=texts, icon=texts, actions=st.tuples(_fields({"label": texts, "id": names})).map(list)
    ),
    "progress": _fields(percent=_percents, status=names, eta_s=st.integers(0, 3600)),
    "form": _fields(fields=_form_fields),
    "tool_call": _fields(
        call_id=texts, tool_name=texts, arguments=json_objects, timeout_ms=st.integers(0, 9)
    ),
    "app": _fields({"ui": names}, question=texts, state=json_values),
    **dict.fromkeys(("reply", "response", "tool_response", "approval", "media"), json_objects),
}


@st.composite
def blocks(draw, key):
    """One valid block, which has `key` unless its tag may go without."""
    tag = draw(st.sampled_from(list(BLOCK_FIELDS)))
    block = {"tag": tag, **draw(BLOCK_FIELDS[tag]), **draw(_fields(x_extra=json_values))}
    return block if tag in KEYLESS_TAGS and draw(_flags) else {**block, "key": key}


@st.composite
def block_cards(draw, max_blocks=5):
    keys = draw(st.lists(names, min_size=1, max_size=max_blocks, unique=True))
    subtype = draw(st.sampled_from(BLOCK_SUBTYPES))
    return {"a2h": "0.3", "subtype": subtype, "blocks": [draw(blocks(key)) for key in keys]}


@st.composite
def payload_cards(draw):
    subtype = draw(st.sampled_from(list(PAYLOADS)))
    return {"subtype": subtype, "payload": draw(PAYLOADS[subtype]), **draw(_fields(title=texts))}


cards = block_cards() | payload_cards()


@st.composite
def edits_of(draw, card):
    """A valid card near `card`, as the next state of a live one would be. `card` is left as it is."""
    new = copy.deepcopy(card)
    if "payload" in new:
        new["payload"] = draw(PAYLOADS[new["subtype"]])
        return new
    for block in new["blocks"]:
        edit = draw(_one_of("keep keep set extra remove"))
        if edit == "set":
            block.update(draw(BLOCK_FIELDS[block["tag"]]))
        elif edit == "extra":
            block["x_extra"] = draw(json_values)
        elif edit == "remove":
            block.pop("x_extra", None)
    if draw(st.integers(0, 4)) == 4:
        new["blocks"] = draw(st.permutations(new["blocks"]))[: draw(st.integers(1, len(new["blocks"])))]
    return new


card_pairs = cards.flatmap(lambda old: st.tuples(st.just(old), edits_of(old) | cards))
"""An old and a new card: mostly near each other, and sometimes unrelated."""
