"""Runs one command, and turns every way that it can end into a message and an exit status."""

import argparse
import io
import os
import sys
from contextlib import suppress
from importlib import import_module

from hashee_codec import CodecError
from hashee_codec.cli.arguments import parse
from hashee_codec.cli.files import InputError, UsageError
from hashee_codec.cli.terminal import say, say_json

# What a shell reports for a program that the signal ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: list[str] | None = None) -> int:
    if sys.stdout is None:
        return _fail("standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            return _run(parse(argv))
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # Python flushes again at exit, and would report the same failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED if isinstance(error, BrokenPipeError) else _fail(error.strerror or str(error))
    except CodecError as error:
        return _fail(str(error))
    except MemoryError:
        return _fail("out of memory")
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        # Only the type, since the text of an error that nobody foresaw may quote a card or a key.
        return _fail(f"unexpected {type(error).__name__}; set PYTHONDEVMODE=1 to see where it was raised")


def _run(args: argparse.Namespace) -> int:
    module, function = args.function.split(".")
    try:
        status: int | None = getattr(import_module(f"hashee_codec.cli.{module}"), function)(args)
    except UsageError as error:
        args.parser.error(str(error))
    except InputError as error:
        if args.json:
            say_json(error.as_json(), indent=False, error=True)
        else:
            for line in error.lines():
                say(line, error=True)
        return 1
    return status or 0


def _fail(reason: str) -> int:
    with suppress(OSError):
        say(f"hashee-codec: {reason}", error=True)
    return 1
