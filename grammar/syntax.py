"""The syntax tree. A node's `kind` and `parts` are those of its production in rules.lark."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .errors import Location


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """A token has an upper-case kind and no parts. An optional part that is absent is None."""

    kind: str
    parts: tuple[Any, ...]
    text: str = field(repr=False)
    where: Location = field(repr=False)

    @property
    def string(self) -> str:
        """A name, or what stands between a string's quotes."""
        if self.kind != "STRING":
            return self.text
        return re.sub(r'\\(["\\])', r"\1", self.text[1:-1])

    @property
    def line(self) -> str:
        """The text with its line breaks closed up."""
        return " ".join(self.text.split())

    def strings(self) -> tuple[str, ...]:
        return tuple(part.string for part in self.parts)

    def each(self, *kinds: str) -> list[Node]:
        return [part for part in self.parts if part is not None and part.kind in kinds]

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            if node.parts:
                waiting += filter(None, reversed(node.parts))

    def names(self) -> set[str]:
        return {node.text for node in self.walk() if node.kind == "NAME"}


@dataclass(frozen=True, slots=True)
class Declaration:
    node: Node
    game: str  # whose text its citations count the lines of; empty for the prelude
    folder: Path
    cites: tuple[Node, ...] = ()  # those of the `use` that brought it in
