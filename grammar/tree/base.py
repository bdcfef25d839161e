"""What all nodes of the typed tree share, and the symbols that names resolve to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeVar, dataclass_transform

from .. import syntax
from ..declared import Holder
from ..errors import NOWHERE, Location
from ..types import Type

Class = TypeVar("Class", bound=type)
Kind = TypeVar("Kind", bound="Node")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def record(cls: Class) -> Class:
    """A dataclass that is equal only to itself, so that it can be a key."""
    dataclass(eq=False, repr=False)(cls)
    return cls


@record
class Node:
    """Nodes are not changed once the tree is resolved."""

    source: syntax.Node

    @property
    def where(self) -> Location:
        return self.source.where

    @property
    def text(self) -> str:
        """As written. For a node that is only implied, the words that imply it."""
        return self.source.line

    @property
    def heading(self) -> str:
        """Its first line."""
        return self.source.text.partition("\n")[0].strip()

    def children(self) -> list[Node]:
        found: list[Node] = []
        for part in vars(self).values():
            if type(part) is tuple:
                found += [each for each in part if isinstance(each, Node)]
            elif part is not None and isinstance(part, Node):
                found.append(part)
        return found

    def blocks(self) -> list[tuple[Node, ...]]:
        """Each run of statements that stands directly under it."""
        return []

    def walk(self) -> Iterator[Node]:
        """This node and all within it, in the order written."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children())

    def find(self, kind: type[Kind]) -> list[Kind]:
        return [node for node in self.walk() if isinstance(node, kind)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.text!r}>"


@record
class Symbol:
    """A declared name. Its `kind` is `local`, `setting`, `seat`, `enum`, `value`, `card`,
    `column`, `variable`, `zone`, or a definition's. What is built in is declared NOWHERE."""

    name: str
    kind: str
    where: Location = NOWHERE

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"


@record
class Name(Symbol):
    """A parameter, a phrase's blank, `this`, or what a binder, pattern or `let` names."""

    type: Type = field(kw_only=True)
    origins: list[Node] = field(default_factory=list)  # the expressions and domains it stands for
    changes: bool = False  # a `let` that is set again
    zone: str = ""  # where a parameter says that its card is


@record
class State(Symbol):
    """A variable. Two fields may each have one of the same name."""

    type: Type = field(kw_only=True)
    holder: Holder = field(kw_only=True)
    initial: int | None = None
    reads: tuple[str, ...] = ()
    lasts: str = ""  # the period at whose end it is reset
    points_into: str = ""  # the field in which it remembers a card
    family: Type | None = None  # the enum for each of whose values there is one

    @property
    def names(self) -> list[str]:
        """Those of its variables in a position."""
        return (
            [f"{self.name}_{each}" for each in self.family.values] if self.family else [self.name]
        )


@record
class Area(Symbol):
    """A zone as it is declared: one for each of its holders."""

    form: Literal["pile", "field", "stack"] = field(kw_only=True)
    holder: Holder = field(kw_only=True)
    size: int = 0  # of a field or stack
    shuffled: bool = False
    reads: tuple[str, ...] = ()
    seen_by: Literal["all", "holder", "nobody"] = "all"  # its cards; anyone can count them

    @property
    def slots(self) -> Holder:
        """Its cards, as the holders of their state."""
        return Holder("card", self.holder.count * self.size, self.name)


@record
class Heading(Symbol):
    """A column of the cards. `cells` has a row for no card, and then one for each kind."""

    type: Type = field(kw_only=True)
    reads: tuple[str, ...] = ()
    cells: list[list[int]] = field(default_factory=list)
    lost: State | None = None  # the flag of a card that has lost what it has in this column
