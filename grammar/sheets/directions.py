"""The lines under `cards from` that settle what a sheet leaves in doubt."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..cells import plain
from ..syntax import Node
from .grid import Row


@dataclass(frozen=True, slots=True)
class Directions:
    """Each holds the strings and numbers that follow its words."""

    skip_rows: tuple[Node, ...] = ()
    read_rows: tuple[Node, ...] = ()
    skip_tabs: tuple[Node, ...] = ()
    read_tabs: tuple[Node, ...] = ()
    skip_columns: tuple[Node, ...] = ()
    read_columns: tuple[Node, ...] = ()  # no direction, but a likely slip
    tell_apart_by: tuple[Node, ...] = ()


def read_directions(lines: Iterable[Node]) -> Directions:
    said: dict[str, tuple[Node, ...]] = {}
    for line in lines:
        words, *named = line.parts
        field = re.sub(r"(row|tab|column)$", r"\1s", "_".join(words.text.split()))
        said[field] = (*said.get(field, ()), *named)
    return Directions(**said)


def names(named: Iterable[Node], text: str) -> bool:
    return any(plain(each.string) == plain(text) for each in named)


def names_row(named: Iterable[Node], row: Row, label: str) -> bool:
    """A string is the row's `label`, and a number counts rows as a spreadsheet does."""
    return any(
        each.text == str(row.number) if each.kind == "NUMBER" else names([each], label)
        for each in named
    )


def quoted(text: str) -> str:
    """As a string of the language."""
    return '"' + re.sub(r'["\\]', r"\\\g<0>", " ".join(text.split())) + '"'
