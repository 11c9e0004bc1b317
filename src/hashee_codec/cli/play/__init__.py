"""Starts the playground, which needs the optional `agent` extra."""

from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path

import hashee_codec as hc
from hashee_codec.cli.files import STDIN, UsageError, blamed_on

_NEEDED = {"aiohttp": "aiohttp", "markdown_it": "markdown-it-py", "pygments": "Pygments"}


def play(args: Namespace) -> None:
    if args.file == STDIN:
        raise UsageError("play watches a file, so it cannot read standard input")
    if missing := [name for module, name in _NEEDED.items() if find_spec(module) is None]:
        raise hc.CodecError(
            "missing_extra",
            f'play needs {missing[0]}; in a clone of hashee-codec, run: python -m pip install ".[agent]"',
        )
    from hashee_codec.cli.play import serve

    path = Path(args.file)
    with blamed_on(args.file):
        path.open("rb").close()
    serve.serve(path, port=args.port, open_browser=not args.no_browser)
