from typing_extensions import disjoint_base

@disjoint_base
class Checker:
    subtype: str
    own_id: str | None
    """The id that stands inside a payload artifact."""
