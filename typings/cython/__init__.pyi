# The parts of Cython's pure-Python mode that the source uses, as mypy should see them.
import builtins
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

_F = TypeVar("_F", bound=Callable[..., Any])
_T = TypeVar("_T")

compiled: bool
NULL: Any

bint: TypeAlias = bool
double: TypeAlias = float
int: TypeAlias = builtins.int
uint: TypeAlias = builtins.int
uchar: TypeAlias = builtins.int
longlong: TypeAlias = builtins.int
ulonglong: TypeAlias = builtins.int
Py_ssize_t: TypeAlias = builtins.int
p_const_char: TypeAlias = Any
Py_UCS4: TypeAlias = str
ushort: TypeAlias = builtins.int
p_ushort: TypeAlias = Any
p_uint: TypeAlias = Any
p_char: TypeAlias = Any
p_uchar: TypeAlias = Any
pointer: TypeAlias = list[_T] | Any

def cfunc(function: _F) -> _F: ...
def inline(function: _F) -> _F: ...
def exceptval(value: object = ..., *, check: bool = ...) -> Callable[[_F], _F]: ...
def declare(kind: object, value: object = ...) -> Any: ...
def cast(kind: object, value: object) -> Any: ...
def sizeof(value: object) -> builtins.int: ...
def address(value: object) -> Any: ...
