"""The commands that need no key: check, preview, canonical, diff and schema."""

from argparse import Namespace

import hashee_codec as hc
from hashee_codec.cli.cards import load_options
from hashee_codec.cli.files import InputError, blamed_on, label, or_stdin, read, stdin_once, text_of
from hashee_codec.cli.terminal import say, say_exactly, say_json


def check(args: Namespace) -> int:
    """The problems are this command's result, so they go to standard output."""
    stdin_once(*args.files)
    status = 0
    for name in args.files or [or_stdin(None)]:
        try:
            load_options(name, strict=args.strict)
        except InputError as error:
            status = 1
            report, lines = error.as_json(), error.lines()
        else:
            report, lines = {"file": label(name), "ok": True, "problems": []}, [f"{label(name)}: ok"]
        if args.json:
            say_json(report, indent=False)
        else:
            for line in lines:
                say(line)
    return status


def preview(args: Namespace) -> None:
    options = load_options(or_stdin(args.file))
    line = hc.preview(
        options["artifact"],
        title=options.get("title"),
        summary=options.get("summary"),
        max_bytes=args.max_bytes,
    )
    if args.json:
        say_json({"preview": line}, indent=False)
    else:
        say(line)


def canonical(args: Namespace) -> None:
    name = or_stdin(args.file)
    with blamed_on(name):
        data = hc.dumps(hc.loads(text_of(read(name, hc.Limits().max_json_bytes))))
    say_exactly(data)


def diff(args: Namespace) -> None:
    stdin_once(args.old, args.new)
    old, new = load_options(args.old), load_options(args.new)
    change = hc.diff(old["artifact"], new["artifact"], compact=args.compact)
    say_json(change, indent=not args.json)
    differing = [name for name in {**old, **new} if name != "artifact" and old.get(name) != new.get(name)]
    if differing:
        say(f"note: a change holds only the card; these differ too: {', '.join(differing)}", error=True)


def schema(args: Namespace) -> None:
    from hashee_codec.authoring import json_schema

    say_json(json_schema(dialect=args.dialect, only=args.only, strict=args.strict), indent=not args.json)
