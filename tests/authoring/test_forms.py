import enum
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Literal
from uuid import UUID

import pytest
from authoring_checks import block_of, paths, received, schema_of
from hypothesis import assume, given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

import hashee_codec as hc
from hashee_codec import authoring as ui


class Colour(enum.Enum):
    """Meant for programmers."""

    RED = "red"
    BLUE = "blue"


class Level(enum.IntEnum):
    LOW = 0
    HIGH = 1


class Enforced(BaseModel):
    """Nothing here is beyond what a card can enforce."""

    name: str = Field(alias="fullName")
    greeting: str = "Hello"
    note: str | None = None
    day: date
    until: date | None = None
    start: date = date(2030, 1, 2)
    share: float = Field(0.5, gt=0, lt=1)
    price: Decimal = Field(Decimal("1.50"), ge=0)
    main_colour: Colour
    level: Level = Level.LOW
    other: Colour | None = Colour.BLUE
    adult: bool
    notify: bool = True
    maybe: bool | None = None
    terms: Literal[True]


class Loose(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    count: int = Field(3, ge=1)
    empty: str = ""
    made: float = Field(default_factory=lambda: 1.5)
    needed: int | None
    ticked: bool = False
    day: date | None = None
    level: Level | None = None
    code: str | None = Field(None, min_length=1)


def answers(card):
    """Whatever a client might send: each value given, blank or left out."""
    numbers = [-1, 0, 5e-324, 0.5, 1, 3.0, 2**53 - 1]
    inputs = {"text": ["x", " y "], "date": ["2030-02-28", "0001-01-01"], "number": numbers}

    def values(block):
        if block["tag"] == "input":
            given = inputs[block["variant"]]
            if block["variant"] == "number":
                given = [n for n in given if block.get("min", n) <= n <= block.get("max", n)]
            blanks = ["", " "] if block["variant"] == "text" else []
        else:
            options = block.get("options", [True] if block.get("required") else [True, False])
            given, blanks = [o["value"] if isinstance(o, dict) else o for o in options], []
        return st.sampled_from(given if block.get("required") else [*given, *blanks, None, ...])

    drawn = st.fixed_dictionaries({block["key"]: values(block) for block in card["blocks"][:-1]})
    return drawn.map(lambda answer: {key: value for key, value in answer.items() if value is not ...})


@given(st.data())
def test_the_model_accepts_the_values_just_as_they_are_received(data):
    card = ui.form_from(Enforced, strict=True)
    values = received(card, data.draw(answers(card)))
    Enforced.model_validate(values)
    schema = Enforced.model_json_schema()
    Draft202012Validator(schema).validate(values)
    Draft202012Validator(schema).validate(ui.read_form(schema, values))
    assert ui.read_form(Enforced, values).adult is values["adult"]


@given(st.data())
def test_read_form_makes_any_blank_acceptable(data):
    card = ui.form_from(Loose)
    values = received(card, data.draw(answers(card)))
    assume((values.get("needed") or 0) % 1 == 0)
    assert ui.read_form(Loose, values).needed == values.get("needed")
    Draft202012Validator(Loose.model_json_schema()).validate(ui.read_form(Loose.model_json_schema(), values))


def test_what_blanks_become():
    values = {"count": 2, "empty": None, "made": None, "ticked": None, "code": " "}
    model = ui.read_form(Loose, values)
    assert (model, model.model_fields_set) == (Loose(count=2, needed=None), {"count", "needed", "code"})
    assert ui.read_form(Loose.model_json_schema(), values) == model.model_dump(exclude={"made"})
    assert values["empty"] is None


def test_the_blocks_of_a_model():
    blocks = {block["key"]: block for block in ui.form_from(Enforced)["blocks"]}
    assert blocks["main_colour"] == ui.select(
        key="main_colour", options=["red", "blue"], label="Main Colour", required=True
    )
    assert blocks["level"]["options"] == [{"value": 0, "label": "LOW"}, {"value": 1, "label": "HIGH"}]
    assert blocks["adult"]["options"] == [{"value": True, "label": "Yes"}, {"value": False, "label": "No"}]
    assert blocks["terms"] == ui.checkbox(key="terms", label="Terms", required=True)
    starts = {key: block["value"] for key, block in blocks.items() if "value" in block}
    assert starts == {
        **{"greeting": "Hello", "start": "2030-01-02", "share": 0.5, "price": 1.5},
        **{"level": 0, "other": "blue", "notify": True},
    }
    optional = [key for key, block in blocks.items() if not block.get("required")]
    assert optional == ["note", "until", "other", "maybe", "submit"]


@pytest.mark.parametrize(
    ("field", "part"),
    [
        ({"type": "integer", "exclusiveMinimum": 0, "maximum": 9.5}, {"min": 1, "max": 9}),
        ({"type": "integer", "minimum": -(2**63), "maximum": 2**63 - 1}, {"min": -(2**53), "max": 2**53}),
        ({"type": "number", "exclusiveMaximum": 1}, {"max": 0.9999999999999999}),
        ({"allOf": [{"type": "number", "minimum": 1}, {"type": "integer", "minimum": 2}]}, {"min": 2}),
        ({"anyOf": [{"type": "integer"}, {"type": "number"}]}, {"variant": "number", "placeholder": None}),
        ({"type": ["string", "null"], "maxLength": 500}, {"variant": "textarea", "required": None}),
        (
            {"type": "string", "description": "Yours.", "maxLength": 9},
            {"placeholder": "Yours; at most 9 characters"},
        ),
        ({"type": "number", "exclusiveMaximum": 10**400}, {"max": None}),
        ({"type": "string", "format": "uri", "maxLength": 2083}, {"variant": "text"}),
        ({"allOf": [{"enum": ["a", 1]}, {"enum": [True, "a"]}]}, {"options": ["a"]}),
        ({"enum": ["a", "a", None]}, {"options": ["a"], "required": None}),
        (
            {"type": "string", "enum": ["a", "long", 1, None], "maxLength": 1},
            {"options": ["a"], "required": True},
        ),
        ({"enum": [1, 2], "default": True, "description": "Pick"}, {"value": None, "label": "F (Pick)"}),
        (
            {"oneOf": [{"const": "s", "title": "Small"}, {"const": "m"}]},
            {"options": [ui.option(value="s", label="Small"), "m"]},
        ),
        ({"type": "string", "format": "date", "default": "soon"}, {"value": None}),
    ],
)
def test_a_field_becomes(field, part):
    block = block_of(field)
    assert {name: block.get(name) for name in part} == part


def test_a_boolean_that_defaults_to_false_is_a_checkbox():
    assert block_of({"type": "boolean", "default": False}, required=False) == {
        "tag": "checkbox",
        "value": False,
    }


def test_references_are_followed():
    definitions = {"a/b c": {"$ref": "#/definitions/real"}, "real": {"enum": ["x"], "title": "Type"}}
    block = block_of({"allOf": [{"$ref": "#/definitions/a~1b%20c"}]}, definitions=definitions)
    assert block == {"tag": "select", "options": ["x"], "required": True}
    base = schema_of({"type": "string"})
    card = ui.form_from(
        {"$ref": "#/$defs/base", "properties": {"g": {"type": "number"}}, "$defs": {"base": base}}
    )
    assert [block["key"] for block in card["blocks"]] == ["g", "f", "submit"]


def test_every_unsupported_field_is_named_at_once():
    class Order(BaseModel):
        fine: str
        tags: list[str] = []
        parent: "Order | None" = None
        either: int | str = 0
        anything: Any = None
        token: SecretStr
        data: bytes = b""

    names = ["tags", "parent", "either", "anything", "token", "data"]
    assert paths(ui.form_from, Order) == [f"/properties/{name}" for name in names]
    values = received(ui.form_from(Order, exclude=names), {"fine": "x"})
    assert paths(ui.read_form, Order, values) == ["/token"]
    assert ui.read_form(Order, {**values, "token": "t"}).token.get_secret_value() == "t"


@pytest.mark.parametrize(
    "field",
    [
        True,
        False,
        {"$ref": "#/properties/f"},
        {"allOf": [{"$ref": "#/properties/f"}] * 9},
        {"$ref": "other.json"},
        {"$ref": "#/$defs/absent"},
        {"enum": []},
        {"enum": [[1]]},
        {"enum": [2**53 + 1]},
        {"type": "integer", "minimum": 1.2, "maximum": 1.8},
        {"type": "number", "exclusiveMinimum": True},
        {"type": "number", "multipleOf": 0},
        {"type": "string", "not": {"const": "x"}},
        {"type": "string", "pattern": "("},
        {"type": "string", "required": True},
        {"allOf": [{"type": "string"}, {"type": "number"}]},
        {"oneOf": [{"type": "integer"}, {"type": "number"}]},
    ],
    ids=str,
)
def test_a_field_that_no_block_can_ask_is_named(field):
    assert paths(ui.form_from, schema_of(field)) == ["/properties/f"]


@pytest.mark.parametrize(
    "schema", [None, int, {}, {"type": "array"}, schema_of({"type": "string"}, **{"if": {}})]
)
def test_a_schema_that_is_no_form_is_refused(schema):
    assert paths(ui.form_from, schema) == [""]


@pytest.mark.parametrize(
    ("field", "good", "bad"),
    [
        ({"type": "integer"}, 2.0, 2.5),
        ({"type": "number", "multipleOf": 0.1}, 0.3, 0.35),
        ({"type": "string", "minLength": 2}, "ab", "😀"),
        ({"type": "string", "maxLength": 2}, "😀😀", "abc"),
        ({"type": "string", "pattern": r"^\p{Lu}"}, "Éa", "éA"),
    ],
)
def test_a_rule_that_the_card_cannot_enforce(field, good, bad):
    schema = schema_of(field)
    card = ui.form_from(schema)
    assert card["blocks"][0]["placeholder"]
    assert ui.read_form(schema, received(card, {"f": good})) == {"f": good}
    assert paths(ui.read_form, schema, received(card, {"f": bad})) == ["/f"]
    assert paths(ui.form_from, schema, strict=True) == ["/properties/f"]


def test_a_models_refusal_names_the_fields_and_not_the_answer():
    class Checked(BaseModel):
        id: UUID
        at: datetime
        word: str

        @field_validator("word")
        @classmethod
        def refuse(cls, word):
            raise ValueError(word)

    values = received(ui.form_from(Checked), dict.fromkeys(["id", "at", "word"], "secret"))
    with pytest.raises(hc.ValidationError, match="/id: expected a UUID") as caught:
        ui.read_form(Checked, values)
    assert [problem.path for problem in caught.value.problems] == ["/id", "/at", "/word"]
    assert "secret" not in str(caught.value)
    assert caught.value.__context__ is None


def test_the_options_of_a_form():
    card = ui.form_from(
        Loose, intro="Hi", submit="Go", cancel="No", values={"count": 7, "day": date(2030, 1, 2)}
    )
    blocks = {block.get("key"): block for block in card["blocks"]}
    assert (hc.preview(card), blocks["submit"]["label"]) == ("Hi", "Go")
    assert (blocks["count"]["value"], blocks["day"]["value"]) == (7, "2030-01-02")
    assert received(card, {}, action="cancel") == {}
    assert paths(ui.form_from, Loose, exclude=["cuont"]) == [""]


def test_a_field_may_be_called_submit_and_a_read_only_one_is_skipped():
    card = ui.form_from(
        {"properties": {"submit": {"type": "string"}, "id": {"type": "array", "readOnly": True}}}
    )
    assert [block["key"] for block in card["blocks"]] == ["submit", "submit_"]


def test_too_many_fields_are_refused():
    schema = {"properties": {f"f{n}": {"type": "string"} for n in range(16)}}
    assert len(ui.form_from(schema, exclude=["f0"])["blocks"]) == 16
    with pytest.raises(hc.LimitError):
        ui.form_from(schema)
