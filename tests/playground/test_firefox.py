"""One whole job in Firefox: a card's file is filled in, corrected, saved again and answered."""

import json
import sys

import pytest
from playground.firefox import ENTER, firefox
from playground.stage import blocks, program, started

FORM = [
    {"tag": "input", "key": "name", "label": "Name", "required": True},
    {"tag": "input", "key": "count", "label": "Count", "variant": "number"},
    {"tag": "select", "key": "size", "label": "Size", "options": ["S", "L"], "value": "L"},
    {"tag": "action", "key": "order", "label": "Order"},
]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
async def test_a_whole_job(tmp_path):
    binary, path = program("firefox-esr", "firefox"), tmp_path / "card.json"
    (profile := tmp_path / "profile").mkdir()
    path.write_text(json.dumps(blocks(*FORM)))
    async with started(path) as (process, address), firefox(binary, profile) as tab:
        await tab.goto(address)
        await tab.shows("Count")
        await tab.type("[type=number]", f"4111111111111111111{ENTER}")
        await tab.shows("Fill in this field.")
        await tab.shows("too many digits")
        await tab.type("[type=text]", "Ada")

        path.write_text(json.dumps(blocks({"tag": "text", "content": "Nuts ***and*** bolts"}, *FORM)))
        await tab.shows("Nuts and bolts\n\nName")
        await tab.type("[type=number]", f"41{ENTER}")
        await tab.shows("Your last answer counted.")
        values = json.loads(await process.stdout.readline())["values"]
        assert values == {"name": "Ada", "count": 41, "size": "L"}

        await tab.call("browsingContext.reload", context=tab.context, wait="complete")
        await tab.shows("Your last answer counted.")
