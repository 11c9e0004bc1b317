"""One card for each renderer, with a text that it must show."""

from agent.rig import app
from playground.stage import EXAMPLES, blocks

import hashee_codec as hc


def example(name):
    return hc.loads((EXAMPLES / "cards" / f"{name}.json").read_bytes())["artifact"]


def payload(subtype, **payload):
    return {"subtype": subtype, "payload": payload}


STEPS = [{"label": "Build", "state": "done"}, {"label": "Test", "state": "running"}, {"label": "Ship"}]
TILES = [[2, 4, 8, 16], [0, 32, 64, 128], [0, 256, 512, 1024], [0, 0, 2, 2048]]
GUESSES = [{"number": 50, "hint": "too high"}, {"number": 25, "hint": "too low"}]
FIELDS = [
    {"id": "name", "label": "Name", "required": True},
    {"id": "pin", "label": "PIN", "type": "password"},
    {"id": "seats", "label": "Seats", "type": "integer", "min": 1},
    {"id": "plan", "label": "Plan", "type": "select", "options": ["Solo", "Team"]},
    {"id": "news", "label": "Send me news", "type": "boolean"},
]
LINKS = [
    {"label": "Snooze", "id": "snooze"},
    {"label": "Details", "url": "https://example.test/"},
    {"label": "Write", "url": "mailto:help@example.test"},
    {"label": "Call", "url": "tel:+15550100"},
]
MARKDOWN = """\
## Steps
1. Install ***both*** tools
   1. the [compiler](https://example.test/cc "Its manual")
   2. the linker
2. Run:
   ```python
   def area(r):  # *not* emphasis
       return 3.14 * r ** 2 if r else "none"
   ```

| Tool | Size |
| --- | --: |
| `cc` | 12 |
"""
NOTE = "The supplier confirmed the order by phone and will deliver to the loading dock before noon on Friday."
ORDERS = {
    "tag": "table",
    "key": "orders",
    "columns": ["Order", "Customer name", "Note", "Placed on", "Shipping address", "Total"],
    "rows": [
        [f"A-{n}", "Northern Traders", NOTE, "2027-03-04", "12 Harbour Road, Oslo", 80.5 * n] for n in (1, 2)
    ],
}
DIFF = {"tag": "code", "language": "diff", "content": "@@ -1 +1 @@\n-retries = 3\n+retries = 5"}

GALLERY = {
    "inputs": (example("booking"), "Half an hour"),
    "outputs": (example("report"), "Packaging"),
    "error": (
        blocks(
            {"tag": "status", "key": "s", "state": "failed", "label": "Upload", "progress": 40},
            {
                "tag": "text",
                "content": "## Why\n> The disk is full\n\n1. Free space\n2. Retry\n```\ndf -h\n```",
            },
            {"tag": "image", "url": "https://images.test/disk.png", "alt": "Disk use"},
            {"tag": "image", "attachment_id": "att_1"},
            subtype="error",
        ),
        "Load from images.test",
    ),
    "markdown": (blocks({"tag": "text", "content": MARKDOWN}, DIFF, subtype="result"), "the linker"),
    "wide_table": (blocks(ORDERS, subtype="table"), "Harbour Road"),
    "info": (
        payload("info", icon="🔔", body="Your backup runs **tonight** at 02:00.", actions=LINKS),
        "Snooze",
    ),
    "progress": (payload("progress", percent=62.5, status="running", eta_s=40), "about 40 s left"),
    "form": (payload("form", question="Sign up?", fields=FIELDS), "Seats"),
    "tool_call": (
        payload(
            "tool_call",
            call_id="call_7",
            tool_name="send_email",
            arguments={"to": "team@example.test", "subject": "Lunch", "body": f"{NOTE} {NOTE}"},
            permission_scope="mail:send",
            timeout_ms=30000,
        ),
        "team@example.test",
    ),
    "approval": (payload("approval", question="Pay this invoice?", amount=120, currency="EUR"), "EUR"),
    "reply": (payload("reply", text="Yes, *Thursday* works."), "Yes, Thursday works."),
    "response": (payload("response", status="accepted", ticket=4821), "4821"),
    "tool_response": (payload("tool_response", call_id="call_7", result={"sent": True}), '"sent": true'),
    "media": (payload("media", url="https://images.test/a.png", alt="A floor plan"), "A floor plan"),
    "vote_card": (app("vote_card", question="Lunch?", options=["Noodles", "Rice"], counts=[3, 1]), "4 votes"),
    "progress_card": (
        app("progress_card", title="Release", percent=45, status="running", steps=STEPS),
        "45%",
    ),
    "tic_tac_toe": (app("tic_tac_toe", board=[*"X O", *" XO", *"   "], message="Your move"), "Your move"),
    "2048": (app("2048", board=TILES, score=28140, bestScore=30012, gameOver=True), "Score 28140Best 30012"),
    "guess_number": (app("guess_number", guesses=GUESSES, message="25 is too low"), "50 too high"),
    "text_form": (app("text_form", question="What should I call it?", placeholder="A name"), "Send"),
    "fallback": (app("weather", city="Oslo", degrees=[3, 5]), '"city": "Oslo"'),
}
