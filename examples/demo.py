"""Sends three cards from an agent to a reader, opens them, and prints previews, sizes and times.

Run it with `make demo`. The table lists the modules of this Python's standard library.
"""

import platform
import statistics
import sysconfig
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import hashee_codec as hc

FORM = {
    "a2h": "0.3",
    "subtype": "form",
    "blocks": [
        {"tag": "input", "key": "name", "variant": "text", "label": "Project name", "required": True},
        {"tag": "input", "key": "description", "variant": "textarea", "label": "Description"},
        {"tag": "action", "key": "submit", "label": "Create Project", "variant": "primary"},
    ],
}

key = hc.Key.generate()
agent = hc.Codec(key, conversation_id="demo", sender_id="agent")
reader = hc.Codec(key, conversation_id="demo", sender_id="reader")


def module_table() -> dict[str, Any]:
    rows: list[list[Any]] = []
    for path in Path(sysconfig.get_path("stdlib")).glob("*.py"):
        source = path.read_bytes()
        rows.append([path.stem, source.count(b"\n"), round(len(source) / 1024, 1)])
    rows.sort(key=lambda row: -row[1])
    table = {"tag": "table", "key": "modules", "columns": ["Module", "Lines", "KiB"], "rows": rows}
    return {"a2h": "0.3", "subtype": "table", "blocks": [table]}


def status_card(**fields: object) -> dict[str, Any]:
    return {"a2h": "0.3", "subtype": "status", "blocks": [{"tag": "status", "key": "job", **fields}]}


def microseconds(call: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=200)) * 1e6


def deliver(name: str, seal: Callable[[], hc.Frame], receiver: hc.Codec) -> hc.Message:
    """Seals one frame, opens it at the other end, and prints its size and the time of each step."""
    frame = seal()
    message = receiver.open(frame.data)
    sealing, opening = microseconds(seal), microseconds(lambda: receiver.open(frame.data))
    print(f"\n{name}")
    print(f"  frame    {len(frame.data):,} bytes, sealed in {sealing:.1f} us, opened in {opening:.1f} us")
    if message.preview:
        print(f"  preview  {message.preview}")
    return message


def main() -> None:
    print(f"hashee-codec {hc.__version__} on Python {platform.python_version()}; times are medians of 200")

    form = deliver(
        "The project form",
        lambda: agent.seal_artifact(FORM, title="New project", summary="Name it and **describe** it"),
        reader,
    )
    print(f"  blocks   {', '.join(block['label'] for block in form.artifact['blocks'])}")

    answer = deliver(
        "The reader's answer",
        lambda: reader.seal_response(
            ref_artifact=form.artifact_id, ref_action="submit", values={"name": "Module census"}
        ),
        agent,
    )
    print(f"  values   {answer.ref_action}: {answer.values}")

    running = status_card(state="running", label="Counting lines", progress=0)
    status = deliver("A status card", lambda: agent.seal_artifact(running), reader)

    modules = module_table()
    count = len(modules["blocks"][0]["rows"])

    change = hc.diff(running, status_card(state="done", label=f"Counted {count} modules", progress=100))
    update = deliver(
        "Its update",
        lambda: agent.seal_update(ref_artifact=status.artifact_id, based_on_revision=0, **change),
        reader,
    )
    print(f"  change   {hc.dumps(update.change).decode()}")
    print(f"  preview  {hc.preview(hc.apply(status.artifact, update.change))}")

    table = deliver(
        "A table",
        lambda: agent.seal_artifact(modules, title="Standard library", summary=f"{count} modules by length"),
        reader,
    )
    block = table.artifact["blocks"][0]
    for module, lines, size in [block["columns"], *block["rows"][:5]]:
        print(f"           {module:<14}{lines:>7}{size:>8}")


if __name__ == "__main__":
    main()
