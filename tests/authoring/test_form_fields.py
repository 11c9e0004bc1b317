"""Fields as other tools write them: named choices, several choices, OpenAPI 3.0, patterns and dataclasses."""

import enum
import pickle
from collections.abc import Callable
from dataclasses import dataclass, field, make_dataclass
from datetime import date
from typing import Literal

import pytest
from authoring_checks import block_of, paths, received, schema_of
from pydantic import BaseModel, Field, create_model, field_validator, model_validator

import hashee_codec as hc
from hashee_codec import authoring as ui

SMALL, LARGE = {"const": "s", "title": "Small"}, {"const": "l", "title": "Large"}
SIZES = {"type": "array", "title": "Sizes", "items": {"anyOf": [SMALL, LARGE]}}


def read(schema, values):
    return ui.read_form(schema, received(ui.form_from(schema), values))


@pytest.mark.parametrize(
    "choices",
    [
        {"enum": ["s"], "enumNames": ["Small"]},
        {"enum": ["s", 1], "x-enum-varnames": ["Small", "One"], "type": "string"},
        {"oneOf": [SMALL]},
        {"anyOf": [SMALL, {"type": "null"}]},
        {"anyOf": [{"oneOf": [SMALL]}, {"enum": [None]}]},
        {"allOf": [{"oneOf": [SMALL, LARGE]}, {"enum": ["s"], "enumNames": ["Little"]}]},
    ],
    ids=str,
)
def test_a_choice_is_shown_by_its_name(choices):
    block = block_of(choices)
    assert block["options"] == [{"value": "s", "label": "Small"}]
    assert "label" not in block  # the field keeps its own


@pytest.mark.parametrize(
    "hint",
    [float | Literal["auto"], float | Literal["a", "b"], float | date, int | Literal[0.5], float | str],
)
def test_a_number_or_something_else_is_refused(hint):
    model = create_model("Model", f=(hint, "auto" if hint == float | str else ...))
    assert paths(ui.form_from, model) == ["/properties/f"]


@pytest.mark.parametrize(
    "field",
    [
        {"enum": ["a", "b"], "enumNames": ["A"]},
        {**SIZES, "minItems": 3},
        {**SIZES, "contains": {"const": "s"}},
        {"type": "array", "items": {"type": "string"}},
        {"type": "array", "items": {"enum": ["a"], "not": {}}},
        {"type": "number", "minimum": 1, "maximum": 1, "exclusiveMaximum": True},
    ],
    ids=str,
)
def test_a_field_that_cannot_be_asked_as_meant_is_refused(field):
    assert paths(ui.form_from, schema_of(field)) == ["/properties/f"]


def test_a_start_that_the_box_would_refuse_is_left_out():
    assert "value" not in block_of({"type": "number", "minimum": 1, "default": 0})


def test_openapi_3_0():
    assert read(schema_of({"type": "string", "nullable": True}), {"f": ""}) == {"f": None}
    listed = {"type": "string", "nullable": True, "enum": ["a", None]}
    assert read(schema_of(listed), {"f": None}) == {"f": None}
    assert block_of({**listed, "enum": ["a"]})["required"]  # 3.0.3: the enum must list null too
    assert block_of({"type": "string", "nullable": False})["required"]
    bounds = {"minimum": 0, "exclusiveMinimum": True, "maximum": 9, "exclusiveMaximum": False}
    block = block_of({"type": "integer", **bounds})
    assert (block["min"], block["max"]) == (1, 9)


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [
        (r"^\d{4}$", "1234", "１２３４"),
        (r"^\d{4}$", "1234", "1234\n"),
        (r"^\w+$", "a_1", "é"),
        (r"^.$", "😀", "ab"),
        (r"^(?<year>\d+)-\k<year>$", "1-1", "1-2"),
        (r"^[\w-.]+\@x$", "a.b@x", "a b@x"),
        (r"^(a+)+$", "aa", "a" * 10_000 + "b"),
        (r"^(a+)+\1$", "aa", "a" * 100 + "b"),
    ],
    ids=lambda text: text[:20],
)
def test_a_pattern_means_what_it_does_in_javascript(pattern, good, bad):
    schema = schema_of({"type": "string", "pattern": pattern})
    assert read(schema, {"f": good}) == {"f": good}
    assert paths(read, schema, {"f": bad}) == ["/f"]


@pytest.mark.parametrize(
    "pattern",
    ["a{5000000}", "(" * 3000 + ")" * 3000, r"\p{L}" * 50_000, "(?P<a>a)", r"\Aa\Z", r"\p{L}\-", "\ud800("],
    ids=lambda text: ascii(text[:12]),
)
def test_a_pattern_that_cannot_be_followed_is_refused(pattern):
    schema = schema_of({"type": "string", "pattern": pattern})
    assert paths(ui.form_from, schema) == paths(ui.read_form, schema, {"f": "a"}) == ["/properties/f"]


def test_a_model_keeps_its_own_patterns():
    model = create_model("Model", f=(str, Field(pattern=r"(?i)^é\w$")))
    assert read(model, {"f": "Éé"}).f == "Éé"
    assert paths(read, model, {"f": "x"}) == ["/f"]


def test_an_array_of_choices_is_checkboxes():
    schema = schema_of({**SIZES, "default": ["l"], "maxItems": 1})
    assert ui.form_from(schema)["blocks"][:2] == [
        ui.checkbox(key="f[s]", label="Sizes (at most 1 chosen): Small"),
        ui.checkbox(key="f[l]", label="Sizes: Large", value=True),
    ]
    assert read(schema, {"f[s]": True, "f[l]": False}) == {"f": ["s"]}
    assert paths(read, schema, {"f[s]": True, "f[l]": True}) == ["/f"]
    assert paths(ui.form_from, schema, strict=True) == ["/properties/f"]
    for values in ({"f": {"s"}}, {"f[s]": True}):
        assert [block.get("value") for block in ui.form_from(schema, values=values)["blocks"]][:2] == [
            True,
            None,
        ]


def test_what_no_tick_means():
    none = {"f[s]": False, "f[l]": False}
    assert (
        read(schema_of(SIZES), {}) == read(schema_of({**SIZES, "default": ["s"]}, False), none) == {"f": []}
    )
    assert read(schema_of({**SIZES, "default": ["s"]}, False), {}) == {"f": ["s"]}
    some = {**SIZES, "minItems": 1}
    assert read(schema_of(some, False), none) == {}
    assert read(schema_of({**some, "type": ["array", "null"]}), none) == {"f": None}
    assert paths(read, schema_of(some), none) == ["/f"]
    assert paths(read, schema_of({**some, "default": ["s"]}, False), none) == ["/f"]


def test_boxes_never_share_a_key():
    schema = {"properties": {"f": {"type": "array", "items": {"enum": [1, "1"]}}, "f[1]": {"type": "string"}}}
    assert read(schema, {"f[1]__": True, "f[1]": "x"}) == {"f": ["1"], "f[1]": "x"}


class Day(enum.IntEnum):
    MONDAY = 1
    FRIDAY = 5


@dataclass
class Shift:
    name: str
    start: date
    days: set[Day] = field(default_factory=set)
    hours: int = 8
    paid: bool = field(default=True, init=False)

    def __post_init__(self):
        if self.hours > 12:
            raise ValueError("a shift is at most 12 hours")


def test_a_dataclass():
    labels = [block["label"] for block in ui.form_from(Shift)["blocks"]]
    assert labels == ["Name", "Start", "Days: MONDAY", "Days: FRIDAY", "Hours", "Submit"]
    values = {"name": "A", "start": "2030-01-02", "days[5]": True, "hours": 8}
    assert read(Shift, values) == Shift("A", date(2030, 1, 2), {Day.FRIDAY})
    with pytest.raises(ui.AnswerError, match=r"^a shift is at most 12 hours$"):
        read(Shift, {**values, "hours": 13})


def test_a_class_with_fields_that_json_lacks():
    hooked = make_dataclass("Hooked", [("a", int), ("hook", Callable, field(default=len))])
    assert paths(ui.form_from, hooked) == ["/properties/hook"]
    assert ui.read_form(hooked, received(ui.form_from(hooked, exclude=["hook"]), {"a": 1})) == hooked(1)
    assert paths(ui.form_from, make_dataclass("Odd", [("a", hc.Key)])) == [""]
    assert paths(ui.form_from, make_dataclass("Later", [("a", "Undefined")])) == [""]


class Trip(BaseModel):
    city: str = Field("Oslo", max_length=20)
    start: date = Field(ge=date(2030, 1, 1))
    end: date

    @field_validator("city")
    @classmethod
    def served(cls, city):
        if city != "Oslo":
            raise ValueError(f"no flights to {city}")
        return city

    @model_validator(mode="after")
    def ordered(self):
        if self.start >= self.end:
            raise ValueError("start must be before end")
        return self


def refused(**values):
    with pytest.raises(ui.AnswerError) as caught:
        read(Trip, {"city": "Oslo", "start": "2030-01-02", "end": "2030-01-03", **values})
    return pickle.loads(pickle.dumps(caught.value))


def test_a_validators_message_reaches_the_person():
    error = refused(end="2030-01-01")
    assert (str(error), error.feedback) == ("start must be before end", {"": "start must be before end"})
    first = ui.form_from(Trip, feedback=error.feedback)["blocks"][0]
    assert first == ui.status(key="feedback", state="error", label="start must be before end")


def test_a_message_that_quotes_the_answer_stays_out_of_logs():
    error = refused(city="[Secret](x)", start="2029-01-01")
    assert "Secret" not in f"{error} {error!r} {error.problems}"
    labels = [block["label"] for block in ui.form_from(Trip, feedback=error.feedback)["blocks"]]
    assert labels[0] == "City — no flights to [Secret](x)"
    assert labels[1].startswith("Start — ") and "2030-01-01" in labels[1]
