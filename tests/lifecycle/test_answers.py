"""A response's values, checked against what the card asked."""

from datetime import date

import pytest
from lifecycle.scene import app, blocks, rewrapped

import hashee_codec as hc

SUBMIT = {"tag": "action", "key": "submit", "label": "Send", "variant": "primary"}
CANCEL = {"tag": "action", "key": "cancel", "label": "Cancel", "variant": "secondary"}
NAME = {"tag": "input", "key": "x", "label": "Name", "required": True}
NUMBER = {**NAME, "variant": "number", "min": 0, "max": 10}
DATE = {**NAME, "variant": "date", "min": "2027-01-01"}
SELECT = {"tag": "select", "key": "x", "options": ["a", {"value": 1, "label": "One"}], "required": True}
BOX = {"tag": "checkbox", "key": "x", "label": "Agree", "required": True}


def form(kind, **more):
    return {"subtype": "form", "payload": {"fields": [{"id": "x", "type": kind, "required": True, **more}]}}


def outcomes(scene, artifact, action, values):
    """The problems that the reader's check and the sender's check each find."""
    card = scene.begin(artifact)
    for check in (
        lambda: scene.inbox.respond(card, action, values),
        lambda: scene.outbox.receive(scene.answer(card, action, values).data),
    ):
        try:
            check()
        except hc.ValidationError as error:
            assert "secret" not in str(error)
            yield [(problem.code, problem.path) for problem in error.problems]
        else:
            yield []


@pytest.mark.parametrize(
    ("asked", "value", "code"),
    [
        (NAME, "Ada", None),
        (NAME, " ", "missing_value"),
        (NAME, None, "missing_value"),
        (NAME, ["secret"], "wrong_type"),
        ({**NAME, "required": False}, None, None),
        (NUMBER, 0, None),
        (NUMBER, 10.0, None),
        (NUMBER, 10.5, "out_of_range"),
        (NUMBER, -1, "out_of_range"),
        (NUMBER, True, "wrong_type"),
        (NUMBER, "5", "wrong_type"),
        (DATE, "2027-01-01", None),
        (DATE, date(2027, 3, 1), None),
        (DATE, "2026-12-31", "out_of_range"),
        (DATE, "2027-02-30", "wrong_type"),
        (DATE, "20270201", "wrong_type"),
        (DATE, 20270201, "wrong_type"),
        (SELECT, "a", None),
        (SELECT, 1.0, None),
        (SELECT, True, "unknown_option"),
        (SELECT, "One", "unknown_option"),
        (SELECT, "secret", "unknown_option"),
        (SELECT, None, "missing_value"),
        (BOX, True, None),
        (BOX, False, "missing_value"),
        (BOX, 1, "wrong_type"),
        ({**BOX, "required": False}, False, None),
        (form("email"), "a@example.com", None),
        (form(None), 5, "wrong_type"),
        (form("integer"), 2.0, None),
        (form("integer"), 2.5, "wrong_type"),
        (form("boolean"), "yes", "wrong_type"),
        (form("integer", min=1, max="12"), 12, None),
        (form("number", min=1, max="12"), 12.5, "out_of_range"),
        (form("date", min="2027-01-01"), "2026-12-31", "out_of_range"),
        (form("radio", options=SELECT["options"]), 1, None),
        (form("select", options=SELECT["options"]), "One", "unknown_option"),
        (form("select", options=SELECT["options"]), None, "missing_value"),
        (form("colour"), [1, 2, 3], None),
        (form("colour"), None, "missing_value"),
    ],
)
def test_each_value_is_checked(scene, asked, value, code):
    artifact = asked if "payload" in asked else blocks(asked, SUBMIT)
    expected = [] if code is None else [(code, "/values/x")]
    assert list(outcomes(scene, artifact, "submit", {"x": value})) == [expected, expected]


def test_every_problem_is_listed(scene):
    artifact = blocks(NAME, {"tag": "text", "key": "a/b", "content": "Hello"}, SUBMIT)
    expected = [
        ("unknown_action", "/ref_action"),
        ("unknown_key", "/values/a~1b"),
        ("missing_value", "/values/x"),
    ]
    assert list(outcomes(scene, artifact, "secret", {"a/b": "secret"})) == [expected, expected]


@pytest.mark.parametrize(
    ("actions", "values", "codes"),
    [
        ([SUBMIT, CANCEL], {}, []),
        ([SUBMIT, {**CANCEL, "variant": "danger"}], {}, []),
        ([SUBMIT, CANCEL], {"x": 5}, ["wrong_type"]),
        ([{**CANCEL, "variant": "danger"}], {}, ["missing_value"]),
        ([SUBMIT, {**CANCEL, "variant": None}], {}, ["missing_value"]),
    ],
)
def test_backing_out_needs_no_required_value(scene, actions, values, codes):
    expected = [(code, "/values/x") for code in codes]
    assert list(outcomes(scene, blocks(NAME, *actions), "cancel", values)) == [expected, expected]


def test_other_payloads_pass_unchecked(scene):
    assert list(outcomes(scene, app(), "anything", {"any": [1]})) == [[], []]


def test_a_reader_can_answer_a_block_of_a_later_version(scene):
    card = scene.begin(blocks(NAME, SUBMIT))
    state = hc.loads(scene.inbox.export())["state"]
    state["cards"][0]["artifact"]["blocks"][0]["tag"] = "slider"
    inbox = hc.Inbox.restore(scene.person, rewrapped(scene.inbox.export(), state))
    assert scene.agent.open(inbox.respond(card, "submit", {"x": 7}).data).values == {"x": 7}
