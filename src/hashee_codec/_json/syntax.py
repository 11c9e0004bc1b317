"""Says what is wrong with a text that orjson refused, or that it would not read as it was written."""

import json
from typing import Any

from hashee_codec._errors import JSONSyntaxError, too_deep

_COMMON_FAULTS = {
    ("NaN", "Infinity"): "JSON has no NaN or infinity; write null or a string",
    ("```",): "this is a Markdown code fence; keep only the JSON inside it",
    ("//", "/*", "#"): "JSON has no comments",
    ("'",): "JSON strings take double quotes",
    tuple("“”„‟‘’«»＂"): 'this is a curly quote, as word processors type them; JSON takes straight ones (")',
}


def syntax_error(text: bytes | str, error: json.JSONDecodeError) -> JSONSyntaxError:
    return _encoding_error(text) or JSONSyntaxError(_reason(error), error.pos, error.lineno, error.colno)


def _reason(error: json.JSONDecodeError) -> str:
    """orjson's words, or better ones for what people and language models often leave in JSON."""
    found = error.doc[error.pos : error.pos + 8]
    if error.msg.startswith("unexpected"):
        for start, better in _COMMON_FAULTS.items():
            if found.startswith(start):
                return better
        if not found[:1].isascii() and not found[0].isprintable():
            name = "a no-break space" if found[0] in "\xa0\u202f" else "an invisible character"
            return f"this is {name} (U+{ord(found[0]):04X}); use an ordinary space"
    # A string that opens with a straight quote and closes with a curly one runs on past its end.
    line = error.doc[max(error.pos - 200, 0) : error.pos].rpartition("\n")[2]
    if any(f"”{after}" in f"{line}\n" for after in ",:]}\n"):
        return (
            f'{error.msg}; a string before this may end in a curly quote, where JSON takes a straight one (")'
        )
    return error.msg


def _encoding_error(text: bytes | str) -> JSONSyntaxError | None:
    """Names the cause where it is the encoding, which orjson reports as surrogates or stray characters."""
    if text[:1] == "\ufeff" if isinstance(text, str) else text.startswith(b"\xef\xbb\xbf"):
        return JSONSyntaxError("the text starts with a byte order mark (BOM); save it without one", 0, 1, 1)
    if isinstance(text, bytes):
        encoding = json.detect_encoding(text)
        if not encoding.startswith("utf-8"):
            return JSONSyntaxError(f"the text looks like {encoding.upper()}; save it as UTF-8", 0, 1, 1)
        try:
            text.decode()
        except UnicodeDecodeError as error:
            before = text[: error.start].decode()
            column = len(before) - before.rfind("\n")
            return JSONSyntaxError("the text is not UTF-8", len(before), before.count("\n") + 1, column)
    return None


class _Members(dict[str, Any]):
    """An object as it was written, repeated keys and all."""

    def __init__(self, pairs: Any) -> None:
        self.pairs = pairs

    def items(self) -> Any:
        return self.pairs


def as_written(text: bytes | str, max_depth: int) -> Any:
    """Valid JSON, parsed with every key and every digit."""
    try:
        return json.loads(text, object_pairs_hook=_Members)
    except RecursionError:
        pass
    raise too_deep(max_depth)
