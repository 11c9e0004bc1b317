from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import final

class Kind(IntEnum):
    TEXT = 0
    NAME = 1
    URL = 2
    CHOICE = 3
    FLAG = 4
    NUMBER = 5
    TEXT_OR_NUMBER = 6
    SCALAR = 7
    ANY = 8
    NUMERAL = 9
    DATE = 10
    NO_BOUND = 11
    ARRAY = 12
    TEXTS = 13
    LIST = 14
    OPTIONS = 15
    ROWS = 16
    BLOCKS = 17
    PAYLOAD = 18

@final
class Words:
    @property
    def words(self) -> tuple[str, ...]: ...
    def __new__(cls, words: Iterable[str]) -> Words: ...

def index_names(shapes: list[Shape]) -> Words: ...

@final
class Field:
    @property
    def name(self) -> str: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def doc(self) -> str: ...
    @property
    def required(self) -> bool: ...
    @property
    def ours(self) -> bool:
        """Hashee's docs name the feature but no field for it, so the name is this project's."""
    @property
    def unique(self) -> bool:
        """No two objects of one array share this field's value."""
    @property
    def filled(self) -> bool:
        """When it is written, this array is not empty."""
    @property
    def choices(self) -> tuple[str, ...]: ...
    @property
    def starts(self) -> tuple[str, ...]: ...
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...
    @property
    def at_most(self) -> str | None:
        """The field that this one is not above."""
    @property
    def limit(self) -> str | None:
        """The attribute of `Limits` that bounds this field's length."""
    @property
    def of(self) -> Shape | None: ...
    def __new__(
        cls,
        name: str,
        kind: Kind,
        doc: str,
        *,
        required: bool = False,
        ours: bool = False,
        unique: bool = False,
        filled: bool = False,
        choices: tuple[str, ...] = (),
        starts: tuple[str, ...] = (),
        low: float | None = None,
        high: float | None = None,
        at_most: str | None = None,
        limit: str | None = None,
        of: Shape | None = None,
    ) -> Field: ...

@final
class Shape:
    @property
    def name(self) -> str: ...
    @property
    def doc(self) -> str: ...
    @property
    def fields(self) -> tuple[Field, ...]: ...
    @property
    def one_of(self) -> tuple[str, ...]:
        """At least one of these optional fields must be set."""
    @property
    def headings(self) -> tuple[str, ...]:
        """The fields whose text may stand in a preview, best first."""
    @property
    def label(self) -> str:
        """The preview of a card of this subtype that has no text of its own."""
    @property
    def answered_once(self) -> bool:
        """The subtype asks for a decision, so by default only one answer to the current revision counts."""
    @property
    def asks(self) -> bool:
        """The block takes a value, which only an action can submit."""
    @property
    def switch(self) -> str | None: ...
    @property
    def cases(self) -> dict[str | None, Shape]:
        """The stricter shape that writing uses, for each value of the field `switch`."""
    def __new__(
        cls,
        name: str,
        doc: str,
        *fields: Field,
        one_of: tuple[str, ...] = (),
        headings: tuple[str, ...] = (),
        label: str = "",
        answered_once: bool = False,
        asks: bool = False,
    ) -> Shape: ...
    def by(self, switch: str, cases: Mapping[str | None, tuple[Field, ...]]) -> Shape: ...
