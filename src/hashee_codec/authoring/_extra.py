"""Loads the libraries of the `authoring` extra, each when a call first needs it."""

from importlib import import_module
from typing import Any

from hashee_codec import CodecError


def library(module: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        advice = 'in a clone of hashee-codec, run: python -m pip install ".[authoring]"'
        raise CodecError("missing_extra", f"{purpose} needs {module.partition('.')[0]}; {advice}") from None
