"""Key files: writing a new one, and reading one back as a sealer."""

import os
from argparse import Namespace
from contextlib import ExitStack

import pybase64

import hashee_codec as hc
from hashee_codec.cli.arguments import KEY_VARIABLE
from hashee_codec.cli.files import STDIN, UsageError, bad_usage, blamed_on, read, text_of
from hashee_codec.cli.terminal import say, say_json

_MAX_KEY_BYTES = 16_384


def keygen(args: Namespace) -> None:
    if args.file == STDIN:
        raise UsageError("a key goes to a file, never to standard output")
    made = {"key_file": args.file}
    # Both halves of an identity are written, or neither.
    with ExitStack() as undo:
        if args.identity is None:
            _create(args.file, pybase64.b64encode(hc.Key.generate().export()), 0o600, undo)
        else:
            with bad_usage():
                me = hc.Identity.generate(args.identity)
            made |= {"public_file": f"{args.file}.pub", "fingerprint": me.fingerprint}
            _create(args.file, me.export(), 0o600, undo)
            _create(made["public_file"], me.public.export(), 0o644, undo)
        undo.pop_all()
    if args.json:
        say_json(made, indent=False)
    else:
        for name, value in made.items():
            say(f"{name.replace('_', ' ')}: {value}")


def _create(name: str, line: bytes, mode: int, undo: ExitStack) -> None:
    """The file has its mode from the start, and "x" refuses a link as it does an existing file."""
    with blamed_on(name):
        try:
            with open(name, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
                undo.callback(os.unlink, name)
                file.write(line + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except FileExistsError:
            raise hc.CodecError("file_exists", "this exists already, and keygen never overwrites") from None


def load_sealer(args: Namespace) -> hc.Key | hc.Recipients:
    if args.key_file is not None:
        with blamed_on("--key-file"):  # not on its name, which may be a key that was given by mistake
            secret = _parse_secret(read(args.key_file, _MAX_KEY_BYTES))
    elif os.environ.get(KEY_VARIABLE):
        with blamed_on(KEY_VARIABLE):
            secret = _parse_secret(os.fsencode(os.environ[KEY_VARIABLE]))
    else:
        raise UsageError(f"give a key with --key-file or in {KEY_VARIABLE}; `hashee-codec keygen` makes one")

    if isinstance(secret, hc.Key):
        if args.member:
            raise UsageError("--member goes with an identity, and this is a shared key")
        return secret
    members = []
    for name in args.member:
        with blamed_on(name):
            members.append(hc.PublicIdentity.load(text_of(read(name, _MAX_KEY_BYTES))))
    with blamed_on("--member"):
        return hc.Recipients(secret, members)


def _parse_secret(data: bytes) -> hc.Key | hc.Identity:
    text = text_of(data).strip()
    if text[:1] == "{":
        return hc.Identity.load(text)
    try:
        return hc.Key(pybase64.b64decode(text, validate=True))
    except ValueError:
        raise hc.CodecError(
            "invalid_key", "expected 32 bytes in base64, or an identity, as `hashee-codec keygen` writes them"
        ) from None
