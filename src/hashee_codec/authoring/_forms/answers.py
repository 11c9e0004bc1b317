"""A form's answer read back, and held to the rules that its card could not enforce."""

import copy
import re
from collections.abc import Mapping
from typing import Any, TypeVar, overload

from hashee_codec import Problem, ValidationError, dumps
from hashee_codec._errors import Report, invalid, pointer
from hashee_codec.authoring._forms import models
from hashee_codec.authoring._forms.fields import Fields, dict_argument
from hashee_codec.authoring._forms.questions import Question
from hashee_codec.authoring._forms.resolve import Unsupported
from hashee_codec.authoring._forms.rules import UnusablePattern

_T = TypeVar("_T")
_TYPES: dict[str, tuple[type, ...]] = {"text": (str,), "number": (int, float), "several": (list, tuple)}
# pydantic's codes for breaking a rule that the input's placeholder states.
_STATED = re.compile(
    r"string_\w+|int_from_float|multiple_of|too_(short|long)|(uuid|url|time|datetime)_\w*parsing"
)
_REQUIRED = "a value is required"


class AnswerError(ValidationError):
    """The person's answer breaks a rule of the form."""

    feedback: dict[str, str]
    """What to tell that person, by field; "" is the form as a whole. Unlike `problems`, it may quote them."""

    def __init__(self, problems: list[Problem], feedback: dict[str, str]) -> None:
        super().__init__(problems)
        self.feedback = feedback


class _Faults:
    def __init__(self) -> None:
        self.report = Report()
        self.feedback: dict[str, str] = {}

    def add(self, code: str, name: str | None, message: str, feedback: str | None = None) -> None:
        self.report.add(code, "" if name is None else pointer("", name), message)
        self.feedback.setdefault(name or "", feedback or message)


@overload
def read_form(schema: type[_T], values: Mapping[str, Any]) -> _T: ...
@overload
def read_form(schema: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]: ...
def read_form(schema: Any, values: Mapping[str, Any]) -> Any:
    """The `values` of an answer from `Outbox.receive` as an instance of a class, or a dict for a schema.

    A blank becomes null where that is allowed, and the default where it is not. The rules that the card
    could not enforce are checked, and an AnswerError names each field that breaks one.
    """
    fields = Fields(schema)
    answer: Any = dict_argument("values", values)
    faults = _Faults()
    wanted: dict[str | None, str] = {}
    for name in fields.schemas:
        try:
            question = fields.question(name)
        except Unsupported as reason:
            # The card left it out, so any value is the caller's own. But a pattern is never just skipped.
            if isinstance(reason, UnusablePattern) and answer.get(name) is not None:
                raise invalid("unsupported_field", pointer("/properties", name), str(reason)) from None
            continue
        wanted[name] = " and ".join(rule.wanted for rule in question.rules)
        if question.boxes:
            _gather_boxes(question, answer)
        _fill_blank(question, answer, fields.of_model)
        if not fields.of_model and answer.get(name) is not None:
            _check_rules(question, answer[name], faults)
    if fields.of_model:
        answer, refusals = models.instance_of(schema, dumps(answer))
        for refusal in refusals:
            _add_refusal(refusal, wanted.get(refusal.name), faults)
    else:
        for name in fields.required:
            if name not in answer:
                faults.add("missing_value", name, _REQUIRED)
    if faults.feedback:
        raise AnswerError(faults.report.problems, faults.feedback)
    return answer


def _gather_boxes(question: Question, answer: dict[str, Any]) -> None:
    chosen = question.ticked(answer)
    for key in question.boxes:
        answer.pop(key, None)
    if question.name in answer or (chosen is None and not question.required):
        return
    # Where an empty list is refused but the field may be blank, no tick is that blank.
    may_be_blank = question.nullable or not (question.required or question.schema.get("default"))
    blank = not chosen and question.schema.get("minItems", 0) > 0 and may_be_blank
    answer[question.name] = None if blank else chosen or []


def _fill_blank(question: Question, answer: dict[str, Any], of_model: bool) -> None:
    name = question.name
    value = answer.get(name)
    if value is not None and (question.kind != "text" or not isinstance(value, str) or value.strip()):
        return
    if question.nullable and (name in answer or question.required):
        answer[name] = None
        return
    answer.pop(name, None)
    default = question.schema.get("default")
    # A model fills in its own, and so knows which fields were set.
    if not of_model and (default is not None or (question.nullable and "default" in question.schema)):
        answer[name] = copy.copy(default)


def _check_rules(question: Question, value: Any, faults: _Faults) -> None:
    for rule in question.rules:
        if isinstance(value, bool) or not isinstance(value, _TYPES[question.kind]) or not rule.holds(value):
            faults.add("invalid_value", question.name, f"expected {rule.wanted}")


def _add_refusal(fault: models.Fault, wanted: str | None, faults: _Faults) -> None:
    if fault.kind == "missing":
        faults.add("missing_value", fault.name, _REQUIRED)
    elif fault.is_literal:
        faults.add("invalid_value", fault.name, fault.message)
    elif wanted and _STATED.fullmatch(fault.kind):
        faults.add("invalid_value", fault.name, f"expected {wanted}")
    else:
        message = f"the model refuses this ({fault.kind}); its reason is in .feedback"
        faults.add("invalid_value", fault.name, message, fault.message)
