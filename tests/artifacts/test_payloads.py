"""The rules of payload artifacts."""

import pytest
from core import SECRET, VOTE, payload, problems

import hashee_codec as hc

FREE = ["reply", "response", "tool_response", "approval", "media"]
VALID = [
    payload(
        "info", body="Hi", icon="i", actions=[{"label": "A", "id": "a"}, {"label": "B", "url": "https://b"}]
    ),
    payload("progress", percent=100, status="anything", eta_s=0),
    payload("form", fields=[{"id": "n", "label": "Name", "type": "text", "required": True}]),
    payload(
        "tool_call", call_id="1", tool_name="ls", arguments={"a": 1}, permission_scope="fs", timeout_ms=5
    ),
    payload("app", ui="a renderer of our own", board=[[0, 2], [4, 0]]),
    {**VOTE, "artifact_id": "01ARZ3NDEKTSV4RRFFQ69G5FAV", "title": "Vote"},
    *[payload(subtype, anything=[{"at": None}], percent="all") for subtype in FREE],
    *[payload(subtype) for subtype in ["info", "progress", "form", "tool_call", *FREE]],
]


@pytest.mark.parametrize("artifact", VALID, ids=lambda artifact: artifact["subtype"])
def test_valid(artifact):
    hc.validate(artifact, strict=True)
    assert hc.decode(hc.encode(artifact)).artifact == artifact


@pytest.mark.parametrize(
    ("artifact", "code", "path"),
    [
        (payload("app"), "missing_field", "/payload/ui"),
        (payload("app", ui=""), "empty", "/payload/ui"),
        (payload("app", ui=2048), "wrong_type", "/payload/ui"),
        (payload("progress", percent=101), "out_of_range", "/payload/percent"),
        (payload("progress", percent=-1), "out_of_range", "/payload/percent"),
        (payload("progress", percent=SECRET), "wrong_type", "/payload/percent"),
        (payload("progress", status=""), "empty", "/payload/status"),
        (payload("progress", eta_s=-1), "out_of_range", "/payload/eta_s"),
        (payload("info", body=1), "wrong_type", "/payload/body"),
        (payload("info", actions=[{"label": "A"}]), "missing_field", "/payload/actions/0"),
        (payload("info", actions=[{"id": "a"}]), "missing_field", "/payload/actions/0/label"),
        (payload("info", actions=[{"id": "a", "label": ""}] * 2), "duplicate_key", "/payload/actions/1/id"),
        (payload("form", fields={}), "wrong_type", "/payload/fields"),
        (payload("form", fields=[{"label": "A"}]), "missing_field", "/payload/fields/0/id"),
        (payload("form", fields=[{"id": "a"}] * 2), "duplicate_key", "/payload/fields/1/id"),
        (payload("form", fields=[{"id": "a", "required": 1}]), "wrong_type", "/payload/fields/0/required"),
        (payload("tool_call", timeout_ms="5s"), "wrong_type", "/payload/timeout_ms"),
        (payload("status"), "unknown_subtype", "/subtype"),
        ({"payload": {}}, "missing_field", "/subtype"),
        ({"subtype": "reply", "payload": []}, "wrong_type", "/payload"),
        ({"subtype": "reply", "payload": None}, "wrong_type", "/payload"),
        ({**VOTE, "title": 1}, "wrong_type", "/title"),
        ({**VOTE, "artifact_id": ""}, "empty", "/artifact_id"),
    ],
)
def test_refused(artifact, code, path):
    assert problems(hc.validate, artifact) == [(code, path)]
