"""Markdown and code as trees of nodes, which the page builds without parsing any HTML."""

import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pygments import token as kinds
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

Node = str | list[Any]
"""A text, or `[tag, attributes, *children]`."""

# markdown-it drops blocks that lie deeper than its limit, and puts no limit on emphasis.
_DEEPEST = 30
# CommonMark with tables and strikethrough, in which HTML is text.
_PARSER = MarkdownIt("js-default", {"maxNesting": _DEEPEST + 1})
# Some lexers take quadratic time on text that is not in their language.
_LEXING_SECONDS = 0.5
_COLOURS = (
    (kinds.Comment, "comment"),
    (kinds.Generic.Prompt, "comment"),
    (kinds.Keyword, "keyword"),
    (kinds.Operator.Word, "keyword"),
    (kinds.String, "string"),
    (kinds.Generic.Inserted, "string"),
    (kinds.Generic.Deleted, "deleted"),
    (kinds.Number, "constant"),
    (kinds.Name.Constant, "constant"),
    (kinds.Name.Variable, "constant"),
    (kinds.Name.Builtin, "name"),
    (kinds.Name.Function, "name"),
    (kinds.Name.Class, "name"),
    (kinds.Name.Decorator, "name"),
    (kinds.Name.Tag, "name"),
    (kinds.Generic.Subheading, "name"),
)


def markdown(text: str) -> list[Node]:
    blocks = _PARSER.parse(text)
    deadline = time.thread_time() + _LEXING_SECONDS
    opened: list[list[Any]] = [[]]
    for token in (token for block in blocks for token in block.children or [block]):
        if token.hidden:  # the paragraphs of a tight list
            continue
        if token.nesting < 0:
            opened.pop()
            continue
        node = _node(token, deadline)
        opened[-1].append(node)
        if token.nesting > 0 and isinstance(node, list):
            opened.append(node)
        if len(opened) > _DEEPEST:
            return [["pre", {}, text]]
    return opened[0]


def code(text: str, language: str) -> list[Node]:
    return _highlighted(text, language, time.thread_time() + _LEXING_SECONDS)


def _node(token: Token, deadline: float) -> Node:
    match token.type:
        case "fence" | "code_block":
            language = "".join(token.info.split()[:1])
            return ["pre", {}, *_highlighted(token.content, language, deadline)]
        case "code_inline":
            return ["code", {}, token.content]
        case "image":  # loading it would tell its host that the card was read
            return ["a", {"href": token.attrs["src"]}, token.content or token.attrs["src"]]
        case "heading_open":  # below the page's heading and the card's
            return [f"h{min(int(token.tag[1]) + 2, 6)}", {}]
        case "th_open" | "td_open":  # the page's Content-Security-Policy allows no style attribute
            return [token.tag, {"data-align": str(token.attrs.get("style", "")).removeprefix("text-align:")}]
    return [token.tag, token.attrs] if token.tag else token.content


def _highlighted(text: str, language: str, deadline: float) -> list[Node]:
    """`text`, unaltered, and coloured as far as its language is known and the time allows."""
    if time.thread_time() > deadline:
        return [text]
    pieces, end = [], 0
    with suppress(ClassNotFound):
        # `get_tokens` would trim the text and change its line ends. Lexers expect a last line end.
        tokens: Iterable[Any] = get_lexer_by_name(language).get_tokens_unprocessed(f"{text}\n")
        for _, kind, piece in tokens:
            if not text.startswith(piece := piece[: len(text) - end], end) or time.thread_time() > deadline:
                break
            pieces.append((next((name for family, name in _COLOURS if kind in family), ""), piece))
            end += len(piece)
    pieces.append(("", text[end:]))
    nodes: list[Node] = []
    for colour, group in groupby(pieces, key=lambda pair: pair[0]):
        run = "".join(piece for _, piece in group)
        nodes.append(["span", {"class": colour}, run] if colour else run)
    return nodes
