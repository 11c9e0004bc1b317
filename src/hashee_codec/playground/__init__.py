"""A blind relay on loopback, and a page that draws cards and answers them. It needs the `agent` extra."""

from hashee_codec.playground._relay import Relay, page_url

__all__ = ["Relay", "page_url"]
