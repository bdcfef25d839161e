"""What a game asks of a card sheet, and what reading one gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from .declared import Cell
from .errors import Location
from .types import Type


@dataclass(frozen=True, slots=True)
class WantedColumn:
    """`name`, `copies` and `line` are always read, and are listed only to give their header."""

    name: str
    type: Type
    header: str = ""  # where it is not the name
    spellings: tuple[tuple[str, str], ...] = ()  # (as in the sheet, the value that it stands for)
    where: Location = field(default_factory=Location)


@dataclass(frozen=True, slots=True)
class SheetCard:
    name: str
    copies: int
    values: Mapping[str, Cell]  # by column name; blank cells are left out
    # Lines of the printed text, with the `line` cell that cites them: one for each of its rows.
    citations: tuple[tuple[tuple[int, ...], Location], ...]
    where: Location
    places: Mapping[str, Location]  # of each cell, by column name

    @property
    def lines(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(line for lines, _ in self.citations for line in lines))
