"""The commands that write and read frames: seal, open and inspect."""

from argparse import Namespace
from typing import Any

import hashee_codec as hc
from hashee_codec.cli.cards import load_options
from hashee_codec.cli.files import UsageError, bad_usage, blamed_on, or_stdin, read, stdin_once, text_of
from hashee_codec.cli.keys import load_sealer
from hashee_codec.cli.terminal import say, say_exactly, say_json

_IDS = "type conversation_id sender_id artifact_id revision based_on_revision expires_at"
_HEADER_FIELDS = f"format {_IDS} subtype forwardable key_id epoch signer size".split()
_MESSAGE_FIELDS = f"{_IDS} title summary preview".split()
_CONTENT_FIELDS = {
    "artifact": ["forwardable", "artifact"],
    "artifact_update": ["change"],
    "artifact_response": ["ref_action", "values"],
}


def seal(args: Namespace) -> None:
    name = or_stdin(args.file)
    stdin_once(name, args.key_file, *args.member)
    sealer = load_sealer(args)
    if isinstance(sealer, hc.Key) and args.sender is None:
        raise UsageError("--sender is needed with a shared key")
    if isinstance(sealer, hc.Recipients) and not args.member:
        raise UsageError("--member is needed with an identity, or only you could open the frame")
    options = load_options(name)
    conversation_id = options.get("conversation_id") if args.conversation is None else args.conversation
    if conversation_id is None:
        raise UsageError("--conversation is needed, since the file has no conversation_id")
    with bad_usage():
        codec = hc.Codec(sealer, conversation_id=conversation_id, sender_id=args.sender)
    with blamed_on(name):
        if options.get("conversation_id") not in (None, conversation_id):
            problem = hc.Problem("wrong_conversation", "/conversation_id", "this differs from --conversation")
            raise hc.ValidationError([problem])
        frame = codec.seal_artifact(**options)
    say_exactly(frame.data)


def open_frame(args: Namespace) -> None:
    name = or_stdin(args.file)
    stdin_once(name, args.key_file, *args.member)
    sealer = load_sealer(args)
    data, header = _load_frame(name)
    if header.type == "push" and args.conversation is None:
        raise UsageError("--conversation is needed, since a push does not name its own")
    conversation_id = header.conversation_id if args.conversation is None else args.conversation
    with bad_usage():
        codec = hc.Codec(sealer, conversation_id=conversation_id)
    with blamed_on(name):
        message = codec.open(data)
    say_json(_fields(message, _MESSAGE_FIELDS + _CONTENT_FIELDS.get(message.type, [])), indent=not args.json)


def inspect(args: Namespace) -> None:
    _, header = _load_frame(or_stdin(args.file))
    fields = _fields(header, _HEADER_FIELDS)
    if header.type == "push":  # its revision is in the ciphertext, with the ids
        fields = {name: value for name, value in fields.items() if name != "revision" and value != ""}
    if args.json:
        say_json(fields, indent=False)
    else:
        for name, value in fields.items():
            say(f"{name:<18}{value if isinstance(value, str) else hc.dumps(value).decode()}")


def _load_frame(name: str) -> tuple[str | bytes, hc.Header]:
    with blamed_on(name):
        data = text_of(read(name)).rstrip()  # a final newline must not take a full frame over its limit
        return data, hc.inspect(data)


def _fields(source: object, names: list[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(source, name)) is not None}
