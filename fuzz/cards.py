"""Valid cards that between them have every kind of block and every payload with rules."""


def blocks(*items, subtype="form"):
    return {"a2h": "0.3", "subtype": subtype, "blocks": list(items)}


def table(rows):
    return blocks({"tag": "table", "key": "t", "columns": ["a", "b"], "rows": rows}, subtype="table")


FORM = blocks(
    {"tag": "input", "key": "name", "variant": "text", "label": "Name", "required": True},
    {"tag": "input", "key": "age", "variant": "number", "label": "Age", "min": 0, "max": 120.0},
    {"tag": "input", "key": "day", "variant": "date", "label": "Day", "min": "2027-01-01"},
    {"tag": "select", "key": "size", "options": ["S", {"value": 2, "label": "M"}], "variant": "radio"},
    {"tag": "checkbox", "key": "agree", "label": "Agree", "value": False},
    {"tag": "action", "key": "submit", "label": "Send", "variant": "primary"},
    {"tag": "action", "key": "cancel", "label": "Cancel", "variant": "secondary"},
)
ANSWER = {"name": "Ada", "age": 36, "day": "2027-02-03", "size": 2, "agree": True}
REPORT = blocks(
    {"tag": "text", "content": "## Done\n**3** files, see [log](https://example.com/l)"},
    {"tag": "status", "key": "job", "state": "running", "label": "Working", "progress": 40},
    {"tag": "code", "content": "print(1)", "language": "python"},
    {"tag": "image", "url": "data:image/png;base64,AAAA", "alt": "A chart"},
    {"tag": "divider"},
    subtype="status",
)
VOTE = {"subtype": "app", "payload": {"ui": "vote_card", "question": "Lunch?", "options": ["Rice", "Soup"]}}
CARDS = [
    FORM,
    REPORT,
    VOTE,
    table([[1.0, "x"], {"a": None, "b": 2.5}, {"a": True}]),
    {"subtype": "info", "title": "_Hi_", "payload": {"body": "`a`", "actions": [{"label": "A", "id": "a"}]}},
    {"subtype": "progress", "artifact_id": "card", "payload": {"percent": 5, "status": "on", "eta_s": 1}},
    {"subtype": "form", "payload": {"fields": [{"id": "name", "type": "text", "required": True}]}},
    {"subtype": "tool_call", "payload": {"tool_name": "ls", "arguments": {"a": [1]}, "timeout_ms": 5}},
]
