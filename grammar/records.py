"""`dataclass` for the engine's own types, which a short command makes by the hundred.

The standard one compiles six methods for a frozen class, and its instances are slow to make and to
unpickle. Here only `__init__` is compiled, and `frozen` is left to the type checker to enforce.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

__all__ = ["dataclass"]


def _record(cls: Any, frozen: bool, eq: bool, more: dict[str, bool]) -> Any:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or one is made from its signature
    cls = dataclasses.dataclass(cls, eq=False, repr=False, **more)
    if "__repr__" not in vars(cls):
        cls.__repr__ = _shown
    if not eq:
        return cls
    compared = _getter([field.name for field in dataclasses.fields(cls) if field.compare])

    def equal(self: object, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    cls.__eq__ = equal
    cls.__hash__ = (lambda self: hash(compared(self))) if frozen else None
    return cls


def _getter(names: list[str]) -> Callable[[object], object]:
    return attrgetter(*names) if names else lambda _: ()


def _shown(self: Any) -> str:
    names = (field.name for field in dataclasses.fields(self) if field.repr)
    return f"{type(self).__qualname__}({', '.join(f'{n}={getattr(self, n)!r}' for n in names)})"


if TYPE_CHECKING:
    from dataclasses import dataclass
else:

    def dataclass(cls=None, /, *, frozen=False, eq=True, **more):
        if cls is None:
            return lambda cls: _record(cls, frozen, eq, more)
        return _record(cls, frozen, eq, more)
