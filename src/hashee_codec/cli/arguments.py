"""The commands and their options. Each names its function as "module.function" within this package."""

import argparse
from collections.abc import Callable
from typing import NoReturn

from hashee_codec import __version__
from hashee_codec.cli.files import STDIN
from hashee_codec.cli.terminal import printable

KEY_VARIABLE = "HASHEE_CODEC_KEY"

_CARD = "a bare card, the send options around one, or what open prints"
_OR_STDIN = f"(default, or {STDIN}: standard input)"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def parse(argv: list[str] | None) -> argparse.Namespace:
    """Exits with status 2 on bad usage."""
    args, extra = _parser().parse_known_args(argv)
    if "files" in args and all(word == STDIN or not word.startswith("-") for word in extra):
        args.files += extra  # argparse ends a list at the first option
    elif extra:
        # Values are not echoed, because one may be a key that was given by mistake.
        names = [word.partition("=")[0] for word in extra if word.startswith("--")]
        if "--key" in names:
            args.parser.error(f"a key is never an argument; use --key-file or {KEY_VARIABLE}")
        args.parser.error(f"unknown option {names[0]}" if names else "unexpected argument")
    return args


def _parser() -> Parser:
    parser = Parser(
        prog="hashee-codec",
        description="Check, preview, diff, seal and open Hashee Artifacts.",
        epilog="Exit status: 0 for success, 1 for bad input, 2 for bad usage.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"hashee-codec {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, function: str, summary: str, *, json: bool = True) -> Parser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        sub.set_defaults(function=function, parser=sub, json=False)
        if json:
            sub.add_argument("--json", action="store_true", help="write results and errors as lines of JSON")
        return sub

    sub = command("check", "artifacts.check", "list everything that would stop a card from being sent")
    sub.add_argument("files", metavar="FILE", nargs="*", help=f"{_CARD} {_OR_STDIN}")
    sub.add_argument("--strict", action="store_true", help="refuse every unknown field")

    sub = command("preview", "artifacts.preview", "print a card's preview, the text of its notification")
    _add_file(sub, _CARD)
    sub.add_argument(
        "--max-bytes", metavar="N", type=_number(0, 2**31), default=240, help="in UTF-8 (default: 240)"
    )

    sub = command("canonical", "artifacts.canonical", "write JSON in its canonical form (RFC 8785)")
    _add_file(sub, "any JSON")

    sub = command("diff", "artifacts.diff", "print the change that turns one card into another")
    sub.add_argument("old", metavar="OLD", help=f"{_CARD} ({STDIN}: standard input)")
    sub.add_argument("new", metavar="NEW", help="likewise")
    sub.add_argument("--compact", action="store_true", help="give a JSON Patch wherever that is smaller")

    sub = command("keygen", "keys.keygen", "write a new key to a file that only you can read")
    sub.add_argument("file", metavar="FILE", help="must not exist yet")
    sub.add_argument(
        "--identity", metavar="ID", help="make a signing identity for ID, with its public half in FILE.pub"
    )

    sub = command("seal", "frames.seal", "check and encrypt a card, and write its frame")
    _add_file(sub, _CARD)
    _add_key_options(sub, conversation="needed unless the file has a conversation_id")
    sub.add_argument("--sender", metavar="ID", help="needed unless the key is an identity")

    sub = command("open", "frames.open_frame", "authenticate and decrypt a frame, and print what it holds")
    _add_file(sub, "a frame")
    _add_key_options(sub, conversation="refuse a frame of any other (default: the frame's own)")

    sub = command("inspect", "frames.inspect", "print a frame's clear header, which is not authenticated")
    _add_file(sub, "a frame")

    sub = command("schema", "artifacts.schema", "print the JSON Schema of cards")
    sub.add_argument(
        "--dialect",
        choices=["openai", "anthropic", "gemini"],
        help="give a tool's arguments, for this provider",
    )
    sub.add_argument("--only", choices=["blocks", "payload"], help="keep to one shape of card")
    sub.add_argument("--strict", action="store_true", help="refuse every unknown field")

    sub = command("play", "play.play", "draw a card or run an agent in the browser", json=False)
    sub.add_argument("file", metavar="FILE", help="a JSON card, redrawn when saved, or a Python agent")
    sub.add_argument("--port", metavar="N", type=_number(0, 65535), default=0, help="(default: any free one)")
    sub.add_argument("--no-browser", action="store_true", help="only print the page's address")
    return parser


def _add_file(sub: Parser, holding: str) -> None:
    sub.add_argument("file", metavar="FILE", nargs="?", help=f"{holding} {_OR_STDIN}")


def _add_key_options(sub: Parser, conversation: str) -> None:
    sub.add_argument("--key-file", metavar="FILE", help=f"from keygen (default: the text in {KEY_VARIABLE})")
    sub.add_argument(
        "--member",
        metavar="FILE",
        action="append",
        default=[],
        help="with an identity: another device's .pub file; repeat it for each",
    )
    sub.add_argument("--conversation", metavar="ID", help=conversation)


def _number(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}")
        return int(text)

    return number
