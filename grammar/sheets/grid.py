"""Rows of text, whatever the file that they came from, with no idea of what they mean."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..errors import Location, error

MAX_ROWS = 20_000
MAX_COLUMNS = 500

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it
    line: int  # as a text editor does; they part after a cell of several lines
    cells: tuple[str, ...]
    spanning: tuple[int, ...] = ()  # the cells that are merged across several columns
    continued: tuple[int, ...] = ()  # the cells that are merged with the one above

    def __getitem__(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @cached_property
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if cell]


@dataclass(frozen=True, slots=True)
class Table:
    file: str
    rows: tuple[Row, ...]  # blank ones are left out
    tab: str = ""  # empty for a text file, in which a stray separator shifts the cells after it
    hidden: bool = False
    alone: bool = True  # so that messages need not name the tab

    def place(self, row: Row, index: int) -> Location:
        return Location(self.file, row.line, index + 1)

    def describe(self, row: Row, index: int | None = None) -> str:
        parts = [f"tab `{self.tab}`"] * (not self.alone) + [f"row {row.number}"]
        return ", ".join(parts if index is None else [*parts, f"column {_letters(index)}"])


class Merge(NamedTuple):
    """Counted from 1, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int


def check_size(rows: int, columns: int, where: Location) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        message = f"this sheet is past the limit of {MAX_ROWS:,} rows and {MAX_COLUMNS} columns"
        raise error("too-large", message, where, "keep only the card list in it")


def tidy(cell: str) -> str:
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return "\n".join(" ".join(line.split()) for line in cell.strip().splitlines())


def merged_rows(texts: Mapping[int, dict[int, str]], merges: Iterable[Merge]) -> tuple[Row, ...]:
    """`texts` are the filled cells, by row and column. A merged one speaks for each of its rows."""
    spanning: dict[int, list[int]] = {}
    continued: dict[int, list[int]] = {}
    for top, left, bottom, right in merges:
        if not (text := texts.get(top, {}).get(left, "")):
            continue
        if right > left:
            spanning.setdefault(top, []).append(left - 1)
        below = range(top + 1, bottom + 1)
        for row in below if len(below) < len(texts) else [n for n in texts if n in below]:
            if row in texts:
                texts[row][left] = text
                continued.setdefault(row, []).append(left - 1)
    return tuple(
        Row(
            row,
            row,
            tuple(cells.get(column, "") for column in range(1, max(cells) + 1)),
            tuple(spanning.get(row, ())),
            tuple(continued.get(row, ())),
        )
        for row, cells in sorted(texts.items())
    )


def _letters(index: int) -> str:
    above, last = divmod(index, 26)
    return (_letters(above - 1) if above else "") + chr(ord("A") + last)
