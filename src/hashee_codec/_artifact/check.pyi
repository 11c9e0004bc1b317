from typing import Any

from typing_extensions import disjoint_base

@disjoint_base
class Checker:
    artifact: dict[str, Any]
    data: bytes
    subtype: str
    own_id: str | None
    """The id that stands inside a payload artifact."""
