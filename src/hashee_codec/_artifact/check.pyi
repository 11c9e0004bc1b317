from typing import Any

from typing_extensions import disjoint_base

@disjoint_base
class Checker:
    @property
    def artifact(self) -> dict[str, Any]: ...
    @property
    def data(self) -> bytes: ...
    @property
    def subtype(self) -> str: ...
    @property
    def own_id(self) -> str | None:
        """The id that stands inside a payload artifact."""
