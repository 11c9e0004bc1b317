"""How far an agent has got: its place in the stream, and the answers that its handlers have not finished."""

from __future__ import annotations

from typing import Any

from hashee_codec._lifecycle.responses import load_answer
from hashee_codec._lifecycle.table import Table
from hashee_codec._sealing.stored import COUNT, ID, State, member

_CURSOR = "cursor"
_UNFINISHED = "unfinished "


def cursor_of(table: Table[Any]) -> int | None:
    cursor: int | None = table.note(_CURSOR)
    return cursor


def advance_cursor(table: Table[Any], cursor: int) -> None:
    before = table.note(_CURSOR)
    if before is None or cursor > before:
        table.set_note(_CURSOR, cursor)


def unfinished(table: Table[Any]) -> list[State]:
    """Oldest first. Each has its `id`, the `answer`, its time `at`, and the `holder` of its `lease`."""
    return sorted(table.notes(_UNFINISHED).values(), key=lambda entry: entry["at"])


def get_unfinished(table: Table[Any], answer_id: str) -> State | None:
    entry: State | None = table.note(_UNFINISHED + answer_id)
    return entry


def set_unfinished(table: Table[Any], answer_id: str, entry: State | None) -> None:
    table.set_note(_UNFINISHED + answer_id, entry)


def dump_progress(table: Table[Any]) -> State:
    entries = [{name: entry[name] for name in ("id", "answer", "at")} for entry in unfinished(table)]
    return {"cursor": cursor_of(table), "unfinished": entries}


def load_progress(table: Table[Any], state: State) -> None:
    if state.get("cursor") is not None:
        advance_cursor(table, member(state, "cursor", COUNT))
    for stored in member(state, "unfinished", list):
        entry = {"id": member(stored, "id", ID), "at": member(stored, "at", (int, float))}
        entry.update(answer=load_answer(stored.get("answer")), holder="", lease=[0, 0])
        set_unfinished(table, entry["id"], entry)
