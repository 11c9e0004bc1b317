"""Reads a card's file: a bare artifact, or the send options around one."""

from typing import Any

import hashee_codec as hc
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
_MAX_PROBLEMS = 100


def read_options(data: bytes, *, strict: bool = False) -> dict[str, Any]:
    """The keywords for `Codec.seal_artifact`, checked. Problems' paths point into the file.

    `conversation_id` is among them if the file has one, and a Codec refuses any but its own.
    """
    value = hc.loads(text_of(data))
    wrapped = isinstance(value, dict) and "artifact" in value and not value.keys() & {"blocks", "payload"}
    options: dict[str, Any] = value if wrapped else {"artifact": value}

    unknown = [name for name in options if name not in OPTIONS]
    problems = [_unknown_option(name) for name in unknown[:_MAX_PROBLEMS]]
    try:
        hc.validate(options["artifact"], strict=strict)
    except hc.ValidationError as error:
        if not wrapped:
            raise
        problems += [problem._replace(path=f"/artifact{problem.path}") for problem in error.problems]
    if problems:
        raise hc.ValidationError(problems[:_MAX_PROBLEMS])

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


def _unknown_option(name: str) -> hc.Problem:
    path = "/" + name.replace("~", "~0").replace("/", "~1")
    return hc.Problem("unknown_field", path, f"this is not a send option; they are {', '.join(OPTIONS)}")
