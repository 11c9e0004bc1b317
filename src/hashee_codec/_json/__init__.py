"""Layer 1: canonical JSON (RFC 8785). Cython walks and checks; orjson writes and parses."""
