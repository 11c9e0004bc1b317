"""Each dialect against its provider's published rules and its SDK. No test reaches a provider."""

import copy
import json
from importlib import import_module

import pytest
from authoring_checks import paths
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter, ValidationError

import hashee_codec as hc
from hashee_codec import authoring as ui
from hashee_codec._artifact import rules

DIALECTS = ["openai", "anthropic", "gemini"]
FORM = ui.form_card(
    blocks=[
        ui.input(key="n", label="N", variant="number", required=True, min=0),
        ui.select(key="s", options=["a", ui.option(value=1, label="One")], variant="radio", required=False),
        ui.checkbox(key="c", label="C", required=False, value=True),
        ui.text(content="x"),
        ui.status(key="j", progress=5),
        ui.table(key="t", columns=["a", "b"], rows=[[1, "x"]]),
        ui.code(content="x"),
        ui.image(url="https://example.com/a.png"),
        ui.divider(),
        ui.action(key="go", label="Go", variant="primary"),
    ]
)
VOTE = ui.payload.app(ui="vote_card", data={"options": ["a", "b"], "winner": None})
CALL = ui.payload.tool_call(tool_name="rm", arguments={"path": None})
INFO = ui.payload.info(body="b", actions=[ui.payload.action(label="Go", id="go")])
ASK = ui.payload.form(
    fields=[
        ui.payload.field(id="a", type="select", required=False, options=["x"]),
        ui.payload.field(id="b", type="date", required=False, min="2030-01-02"),
    ]
)
WRITTEN = [
    (FORM, FORM),
    (INFO, INFO),
    (ASK, ASK),
    (VOTE, {**VOTE, "payload": json.dumps(VOTE["payload"])}),
    (CALL, {**CALL, "payload": {"tool_name": "rm", "arguments": '{"path": null}'}}),
]
COMMON = {"type", "description", "properties", "required", "items", "enum", "anyOf", "minItems"}

each_shape = pytest.mark.parametrize("only", ["blocks", "payload"])


def nodes(schema, depth=1):
    yield schema, depth
    for part in schema.get("anyOf", ()):
        yield from nodes(part, depth)
    for part in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from nodes(part, depth + 1)


def assert_subset(schema, keywords):
    Draft202012Validator.check_schema(schema)
    assert schema["type"] == "object"
    for node, _ in nodes(schema):
        assert node.keys() <= COMMON | keywords
        assert ("anyOf" in node) != isinstance(node.get("type"), str)
        assert node.get("type") != "object" or node["properties"]
        assert node.get("type") != "array" or node["items"]
    return [node for node, _ in nodes(schema) if "properties" in node]


@each_shape
def test_openais_rules(only):
    schema = ui.json_schema(dialect="openai", only=only)
    for node in assert_subset(schema, {"additionalProperties", "minimum", "maximum", "maxItems"}):
        assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
    assert max(depth for _, depth in nodes(schema)) <= 10


@each_shape
def test_anthropics_rules(only):
    schema = ui.json_schema(dialect="anthropic", only=only)
    objects = assert_subset(schema, {"additionalProperties"})
    assert all(node["additionalProperties"] is False for node in objects)
    assert all(node.get("minItems", 0) <= 1 for node, _ in nodes(schema))
    # The limits are 24 and 16 for a whole request; docs/models.md gives these figures.
    assert sum(len(node["properties"]) - len(node["required"]) for node in objects) <= (
        15 if only == "blocks" else 21
    )
    assert sum("anyOf" in node for node, _ in nodes(schema)) <= 8


@each_shape
def test_geminis_rules(only):
    schema = ui.json_schema(dialect="gemini", only=only)
    assert_subset(schema, {"propertyOrdering", "minimum", "maximum", "maxItems", "maxLength"})
    for node, _ in nodes(schema):
        assert "anyOf" not in node or len(node) == 1
        assert node.get("type") != "null"
        assert all(isinstance(word, str) for word in node.get("enum", ()))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_dialect_has_every_block_field_and_subtype(dialect):
    card = ui.json_schema(dialect=dialect, limits=hc.Limits(max_blocks=7))["properties"]["artifact"]
    blocks = card["properties"]["blocks"]
    assert blocks.get("maxItems") == 7 or "At most 7 items." in blocks["description"]
    found = {
        one["properties"]["tag"]["enum"][0]: {*one["properties"], "key"} for one in blocks["items"]["anyOf"]
    }
    assert found == {tag: {field.name for field in shape.fields} for tag, shape in rules.BLOCKS.items()}
    cards = ui.json_schema(dialect=dialect, only="payload")["properties"]["artifact"]["anyOf"]
    assert [one["properties"]["subtype"]["enum"][0] for one in cards] == list(rules.PAYLOADS)


def with_nulls(value, schema):
    """`value` as a model must write it where every field is required."""
    for branch in schema.get("anyOf", [schema]):
        if isinstance(value, list) and "items" in branch:
            return [with_nulls(item, branch["items"]) for item in value]
        if isinstance(value, dict) and value.keys() <= branch.get("properties", {}).keys():
            filled = {name: with_nulls(value.get(name), one) for name, one in branch["properties"].items()}
            if Draft202012Validator(branch).is_valid(filled):
                return filled
    return value


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize(
    ("card", "written"), WRITTEN, ids=["form", "info", "payload form", "app", "tool_call"]
)
def test_what_a_model_may_write_becomes_the_card(dialect, card, written):
    schema = ui.json_schema(dialect=dialect, only="blocks" if "blocks" in card else "payload")
    arguments = {"title": "T", "artifact": written}
    if dialect == "openai":
        arguments = with_nulls(arguments, schema)
    Draft202012Validator(schema).validate(arguments)
    before = copy.deepcopy(arguments)
    for given in (arguments, json.dumps(arguments)):
        assert ui.send_options(given) == {"artifact": card, "title": "T", "summary": None}
    assert arguments == before


def test_a_blank_cell_stays():
    card = ui.table_card(blocks=[ui.table(key="t", columns=["a"], rows=[[None], {"a": None}])])
    assert ui.send_options({"artifact": card})["artifact"] == card


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("{", [""]),
        (FORM, [""]),
        ({"artifact": None}, ["/artifact"]),
        ({"artifact": {"subtype": [], "payload": {}}}, ["/artifact/subtype"]),
        ({"artifact": {**VOTE, "payload": "{"}}, ["/artifact/payload"]),
        ({"artifact": {**CALL, "payload": {"arguments": "rm"}}}, ["/artifact/payload/arguments"]),
        ({"artifact": {**INFO, "artifact_id": "mine"}}, ["/artifact/artifact_id"]),
        ({"title": 1, "ttl": 5, "artifact": {**FORM, "x": 1}}, ["/title", "/ttl", "/artifact/x"]),
    ],
)
def test_a_problem_points_into_the_arguments(arguments, expected):
    assert paths(ui.send_options, arguments) == expected


def fake_server(sdk, reply):
    """An HTTP client of the kind that `sdk` uses, which answers without a socket; and the bodies it got."""
    http = import_module(sdk.DefaultHttpxClient.__mro__[1].__module__.partition(".")[0])
    bodies = []

    def answer(request):
        bodies.append(json.loads(request.content))
        return http.Response(200, json=reply)

    return http.Client(transport=http.MockTransport(answer)), bodies


ARGUMENTS = {"artifact": FORM, "title": "T", "summary": "S"}


@each_shape
def test_openais_sdk(only):
    openai = pytest.importorskip("openai")
    from openai.lib._pydantic import _ensure_strict_json_schema

    schema = ui.json_schema(dialect="openai", only=only)
    assert _ensure_strict_json_schema(copy.deepcopy(schema), path=(), root=schema) == schema
    call = {"type": "function_call", "call_id": "c", "name": "send_card", "arguments": json.dumps(ARGUMENTS)}
    http, bodies = fake_server(openai, {"output": [call]})
    tool = {"type": "function", "name": "send_card", "strict": True, "parameters": schema}
    reply = openai.OpenAI(api_key="none", http_client=http).responses.create(
        model="m", input="x", tools=[tool]
    )
    assert bodies[0]["tools"] == [tool]
    assert ui.send_options(reply.output[0].arguments) == ARGUMENTS


@each_shape
def test_anthropics_sdk(only):
    anthropic = pytest.importorskip("anthropic")
    schema = ui.json_schema(dialect="anthropic", only=only)
    # It moves whatever the API would refuse into a description, and drops a type that an enum implies.
    pairs = zip(nodes(schema), nodes(anthropic.transform_schema(schema)), strict=True)
    for (ours, _), (theirs, _) in pairs:
        assert ours.get("description") == theirs.get("description")
        assert ours.keys() - {"type"} == theirs.keys() - {"type"}
    call = {"type": "tool_use", "id": "c", "name": "send_card", "input": ARGUMENTS}
    http, bodies = fake_server(anthropic, {"content": [call]})
    tool = {"name": "send_card", "strict": True, "input_schema": schema}
    client = anthropic.Anthropic(api_key="none", http_client=http)
    reply = client.messages.create(model="m", max_tokens=9, messages=[], tools=[tool])
    assert bodies[0]["tools"] == [tool]
    assert ui.send_options(reply.content[0].input) == ARGUMENTS


@each_shape
def test_geminis_sdk(only):
    types = pytest.importorskip("google.genai.types")
    schema = ui.json_schema(dialect="gemini", only=only)
    declared = types.FunctionDeclaration(name="send_card", parameters=schema)
    kept = declared.parameters.model_dump(mode="json", by_alias=True, exclude_none=True)
    for (ours, _), (theirs, _) in zip(nodes(schema), nodes(kept), strict=True):
        assert (ours.keys(), ours.get("type", "").upper()) == (theirs.keys(), theirs.get("type", ""))
    assert ui.send_options(types.FunctionCall(name="send_card", args=ARGUMENTS).args) == ARGUMENTS


@pytest.mark.parametrize(
    "card",
    [
        FORM,
        VOTE,
        CALL,
        {**INFO, "unknown": 1},
        ui.form_card(blocks=[{"tag": "status", "key": "k", "lable": "x"}]),
        ui.table_card(blocks=[ui.table(key="t", columns=["a"], rows=[[2**53 + 1], [True], {"a": 1}, ["1"]])]),
    ],
)
def test_pydantic_takes_the_types_and_changes_nothing(card):
    adapter = TypeAdapter(ui.Artifact)
    for found in (adapter.validate_python(card), adapter.validate_json(json.dumps(card))):
        assert json.dumps(found, sort_keys=True) == json.dumps(card, sort_keys=True)
    Draft202012Validator(adapter.json_schema()).validate(card)


def test_pydantic_refuses_what_it_would_have_to_convert():
    with pytest.raises(ValidationError):
        TypeAdapter(ui.Artifact).validate_python(ui.payload.progress(percent=True))


def test_the_types_serve_as_a_fastapi_body():
    fastapi = pytest.importorskip("fastapi")
    from fastapi.testclient import TestClient

    app = fastapi.FastAPI()

    @app.post("/")
    def echo(card: ui.Artifact) -> ui.Artifact:
        return card

    client = TestClient(app)
    assert [client.post("/", json=card).json() for card in (FORM, VOTE)] == [FORM, VOTE]
    assert client.post("/", json={"subtype": "form"}).status_code == 422
    assert "InputBlock" in client.get("/openapi.json").text
