"""A form card from a JSON Schema or a pydantic model, and its answer read back."""

from collections.abc import Collection, Mapping
from typing import Any, Protocol, Self, TypeVar, overload

from hashee_codec import Limits, dumps, loads, validate
from hashee_codec._errors import Report, invalid
from hashee_codec.authoring._arguments import listed
from hashee_codec.authoring._blocks import action, form_card, text
from hashee_codec.authoring._questions import CONDITIONS, Question
from hashee_codec.authoring._resolve import Resolver, Unsupported
from hashee_codec.authoring._types import Block, BlockArtifact


class Model(Protocol):
    """The part of a pydantic model that a form needs."""

    @classmethod
    def model_json_schema(cls) -> dict[str, Any]: ...

    @classmethod
    def model_validate_json(cls, json_data: bytes, /) -> Self: ...


_M = TypeVar("_M", bound=Model)


def form_from(
    schema: Mapping[str, Any] | type[Model],
    *,
    intro: str | None = None,
    submit: str = "Submit",
    cancel: str | None = None,
    values: Mapping[str, Any] | None = None,
    exclude: Collection[str] = (),
    strict: bool = False,
    limits: Limits | None = None,
) -> BlockArtifact:
    """A checked form card with a block for each field of `schema`, whose answers `read_form` reads.

    `intro` is text above the fields, `submit` and `cancel` are the buttons' labels, and `values` fills
    fields in. Every field that no block can ask for is named in one ValidationError; leave those out with
    `exclude`. `strict` also names each field with a rule that the card cannot enforce, such as a pattern.
    """
    left_out = set(listed("exclude", exclude))
    fields = _Fields(schema)
    if not left_out <= fields.schemas.keys():
        raise invalid("invalid_argument", "", "exclude names a field that the schema does not have")
    asked = [name for name in fields.schemas if name not in left_out]
    known = {} if values is None else _values_argument(values)
    start = loads(dumps({name: known[name] for name in asked if name in known}))
    blocks: list[Block] = [] if intro is None else [text(content=intro)]
    report = Report()
    for name in asked:
        try:
            if name not in fields.required and fields.flat(name).get("readOnly"):
                continue
            question = fields.question(name)
            if strict and question.rules:
                raise Unsupported(f"a card cannot insist on {question.rules[0].wanted}")
            block = question.block(start)
            _check_numbers(block)
            blocks.append(block)
        except Unsupported as reason:
            advice = f"no block can ask for this field: {reason}; change it, or pass it in exclude="
            report.add("unsupported_field", _pointer("properties", name), advice)
    if report.problems:
        raise report.error()
    blocks.append(action(key=_free_key("submit", fields.schemas), label=submit, variant="primary"))
    if cancel is not None:
        blocks.append(action(key=_free_key("cancel", fields.schemas), label=cancel, variant="secondary"))
    card = form_card(blocks=blocks)
    validate(card, limits=limits)
    return card


@overload
def read_form(schema: type[_M], values: Mapping[str, Any]) -> _M: ...
@overload
def read_form(schema: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]: ...
def read_form(schema: Any, values: Mapping[str, Any]) -> Any:
    """The `values` of a response from `Outbox.receive` as an instance of a model, or a dict for a schema.

    A blank becomes null where that is allowed, and the default where it is not. The rules that the card
    could not enforce are checked, and a ValidationError names each field that breaks one.
    """
    fields = _Fields(schema)
    is_model = not isinstance(schema, Mapping)
    answer = dict(_values_argument(values))
    report = Report()
    wanted = {}
    for name in fields.schemas:
        try:
            question = fields.question(name)
        except Unsupported:
            continue  # the card left it out, so any value is the caller's own
        wanted[name] = " and ".join(rule.wanted for rule in question.rules)
        _fill_blank(question, answer, is_model)
        if not is_model and answer.get(name) is not None:
            _check_rules(question, answer[name], report)
    if is_model:
        return _instance(schema, answer, wanted)
    for name in fields.required:
        if name not in answer:
            report.add("missing_value", _pointer(name), "a value is required")
    if report.problems:
        raise report.error()
    return answer


class _Fields:
    def __init__(self, schema: Any) -> None:
        if hasattr(schema, "model_json_schema"):
            schema = schema.model_json_schema()
        if not isinstance(schema, Mapping):
            raise invalid("invalid_argument", "", "expected a JSON Schema as a dict, or a pydantic model")
        self.root = schema
        try:
            flat = Resolver(schema).flat(schema)
            if "object" not in flat.get("type", ["object"]) or "properties" not in flat:
                raise Unsupported('it is not an object with "properties"')
            if word := next((word for word in (*CONDITIONS, "enum") if word in flat), None):
                raise Unsupported(f'a form cannot follow "{word}"')
        except Unsupported as reason:
            raise invalid("unsupported_schema", "", f"no form can stand for this schema: {reason}") from None
        self.required = dict.fromkeys(flat.get("required", ()))
        # A required name with no schema takes anything, and is reported as such.
        self.schemas = {**flat["properties"]}
        self.schemas.update({name: True for name in self.required if name not in self.schemas})

    def question(self, name: str) -> Question:
        if not isinstance(name, str) or not name:
            raise Unsupported("its name is empty, or not a string")
        return Question(name, self.flat(name), name in self.required)

    def flat(self, name: str) -> dict[str, Any]:
        return Resolver(self.root).flat(self.schemas[name])


def _values_argument(values: Any) -> dict[str, Any]:
    if not isinstance(values, Mapping):
        raise invalid("invalid_argument", "", "values must be a dict")
    return dict(values)


def _pointer(*tokens: object) -> str:
    return "".join("/" + str(token).replace("~", "~0").replace("/", "~1") for token in tokens)


def _free_key(key: str, taken: Collection[str]) -> str:
    while key in taken:
        key += "_"
    return key


def _check_numbers(block: Block) -> None:
    """Names the field itself, where `validate` would name only a place in the card."""
    try:
        dumps(block)
    except ValueError:
        raise Unsupported("its choices, bounds or default cannot be written exactly in JSON") from None


def _fill_blank(question: Question, answer: dict[str, Any], is_model: bool) -> None:
    name = question.name
    value = answer.get(name)
    if value is not None and (question.kind != "text" or not isinstance(value, str) or value.strip()):
        return
    if question.nullable and (name in answer or question.required):
        answer[name] = None
        return
    answer.pop(name, None)
    default = question.schema.get("default")
    if not is_model and (default is not None or (question.nullable and "default" in question.schema)):
        answer[name] = default  # a model fills in its own, and so knows which fields were set


def _check_rules(question: Question, value: Any, report: Report) -> None:
    right_type = isinstance(value, str) if question.kind == "text" else type(value) in (int, float)
    for rule in question.rules:
        if not right_type or not rule.holds(value):
            report.add("invalid_value", _pointer(question.name), f"expected {rule.wanted}")


def _instance(model: Any, answer: dict[str, Any], wanted: dict[Any, str]) -> Any:
    data = dumps(answer)  # as JSON, which is how a strict model takes dates and enums
    report = Report()
    try:
        return model.model_validate_json(data)
    except ValueError as error:
        if not hasattr(error, "errors"):
            raise
        for fault in error.errors():  # its messages can quote the answer, so only its codes are passed on
            name, kind = (*fault["loc"], None)[0], fault["type"]
            path = "" if name is None else _pointer(name)
            if kind == "missing":
                report.add("missing_value", path, "a value is required")
            elif wanted.get(name) and kind not in ("value_error", "assertion_error"):
                report.add("invalid_value", path, f"expected {wanted[name]}")
            else:
                report.add("invalid_value", path, f"the model refuses this ({kind})")
    raise report.error()
