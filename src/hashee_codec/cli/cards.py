"""Reads a card's file: a bare artifact, the send options around one, or what `open` prints."""

from typing import Any

import hashee_codec as hc
from hashee_codec._errors import MAX_PROBLEMS, invalid, pointer
from hashee_codec.cli.files import blamed_on, read, text_of

OPTIONS = (
    "artifact",
    "title",
    "summary",
    "forwardable",
    "artifact_id",
    "ttl",
    "expires_at",
    "conversation_id",
)


def read_options(data: bytes, *, strict: bool = False) -> dict[str, Any]:
    """The keywords for `Codec.seal_artifact`, checked. Problems' paths point into the file.

    `conversation_id` is among them if the file has one, and a Codec refuses any but its own.
    """
    value = hc.loads(text_of(data))
    options: dict[str, Any] = {"artifact": value}
    path = ""
    if isinstance(value, dict) and not value.keys() & {"blocks", "payload"}:
        if "type" in value and "sender_id" in value:
            options, path = _from_message(value)
        elif "artifact" in value:
            options, path = value, "/artifact"

    unknown = [name for name in options if name not in OPTIONS]
    problems = [_unknown_option(name) for name in unknown[:MAX_PROBLEMS]]
    try:
        hc.validate(options["artifact"], strict=strict)
    except hc.ValidationError as error:
        if not path:
            raise
        problems += [problem._replace(path=path + problem.path) for problem in error.problems]
    if problems:
        raise hc.ValidationError(problems[:MAX_PROBLEMS])

    # The rules for the other options, and the limit on the whole message, live in the Codec.
    conversation_id = options.get("conversation_id")
    trial = hc.Codec(
        hc.Key.generate(),
        conversation_id="trial" if conversation_id is None else conversation_id,
        sender_id="trial",
    )
    trial.seal_artifact(**options)
    return options


def load_options(name: str, *, strict: bool = False) -> dict[str, Any]:
    with blamed_on(name):
        return read_options(read(name), strict=strict)


def _from_message(message: dict[str, Any]) -> tuple[dict[str, Any], str]:
    """The card in an opened frame, and its path. The ids and the expiry were that frame's, and are left."""
    holder, path = (message["change"], "/change") if "change" in message else (message, "")
    artifact = holder.get("artifact") if isinstance(holder, dict) else None
    if artifact is None or (path and isinstance(artifact, dict) and "subtype" not in artifact):
        reason = "this message holds no whole card; an answer, an expiry, a push or a diff does not"
        raise invalid("missing_field", "", reason)
    beside: dict[str, Any] = {
        name: message[name] for name in ("title", "summary", "forwardable") if name in message
    }
    return {"artifact": artifact, **beside}, f"{path}/artifact"


def _unknown_option(name: str) -> hc.Problem:
    path = pointer("", name)
    return hc.Problem("unknown_field", path, f"this is not a send option; they are {', '.join(OPTIONS)}")
