"""Guesses which tabs and rows of a sheet hold cards, and writes the lines that say so."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from ...grammar.cells import key, plain, whole_number
from ...grammar.errors import Location, error
from ...grammar.sheets.directions import Directions, quoted
from ...grammar.sheets.grid import Row, Table
from ...grammar.sheets.layout import HEADER_DEPTH, USUAL_HEADERS, Layout
from ...grammar.sheets.repeats import CardRow, telling_apart
from ...grammar.sheets.rows import label, sort_rows
from ...grammar.sheets.tables import read_tables

_MORE_COPIES = re.compile(r"amount|(numberof|noof|num|card)(copies|cards|count)|copiesindeck")


@dataclass(slots=True)
class Tabs:
    read: list[tuple[Layout, list[Row]]] = field(default_factory=list)  # with their cards' rows
    skips: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def directions(self, headers: list[str]) -> list[str]:
        """`headers` are of the columns that the game reads, beside the built-in ones."""
        lines = list(dict.fromkeys(self.skips))
        by_name: dict[str, list[CardRow]] = {}
        for card in (CardRow(layout, row) for layout, rows in self.read for row in rows):
            by_name.setdefault(card.name.casefold(), []).append(card)
        groups = [group for group in by_name.values() if len(group) > 1]
        if chosen := telling_apart(groups, headers):
            lines.append(f"tell apart by {', '.join(map(quoted, chosen))}")
        shared = [group[0].name for group in groups if group[0].layout is not group[-1].layout]
        if shared:
            self.doubts.append(f"{shared[0]} is in several tabs, whose copies are added up.")
        bare = any(all(tab.index_of(each) is None for each in headers) for tab, _ in self.read)
        if shared or (bare and len(self.read) > 1):
            lines.append(f"read tabs {', '.join(quoted(tab.table.tab) for tab, _ in self.read)}")
        return lines


def guess_tabs(path: Path) -> Tabs:
    tables, tabs = [table for table in read_tables(path, _fit) if table.rows], Tabs()
    named = [table for table in tables if _usual(_header(table), "name") is not None] or tables[:1]
    for table in tables:
        if table not in named:
            tabs.skips.append(f"skip tab {quoted(table.tab)}")
            tabs.doubts.append(f"The tab {table.tab} is skipped, as it has no column of names.")
            continue
        header = _header(table)
        found = {"name": _name_column(table, header), "copies": _copies_column(header)}
        layout = Layout(table, header, {name: at for name, at in found.items() if at is not None})
        every = {header[index]: index for index in header.filled}
        rows, doubts = sort_rows(Layout(table, header, every | layout.indexes), Directions())
        tabs.read.append((layout, rows))
        for doubt in doubts:
            tabs.skips.append(doubt.skip)
            where = f"{table.describe(doubt.row)} ({label(layout, doubt.row)})"
            tabs.doubts.append(f"The sheet's {where} is skipped, but may be a card.")
    if not any(rows for _, rows in tabs.read):
        fix = "give it a header row, and a row for each card"
        raise error("sheet-empty", f"`{path.name}` holds no cards", Location(str(path)), fix)
    return tabs


def _fit(table: Table) -> int:
    """The right separator gives a wide header, and rows no wider than it."""
    if not table.rows:
        return 0
    header = _header(table)
    even = sum(len(row.cells) == len(header.cells) for row in table.rows)
    return even * (len(header.filled) > 1) + len(table.rows) * (_usual(header, "name") is not None)


def _header(table: Table) -> Row:
    top = table.rows[:HEADER_DEPTH]
    widest = max(len(row.filled) for row in top)
    wide = [row for row in top if 2 * len(row.filled) > widest]
    return next((row for row in wide if _usual(row, "name") is not None), wide[0])


def _usual(header: Row, name: str) -> int | None:
    keys = [key(cell) for cell in header.cells]
    return next(
        (keys.index(key(usual)) for usual in USUAL_HEADERS[name] if key(usual) in keys), None
    )


def _name_column(table: Table, header: Row) -> int:
    if (usual := _usual(header, "name")) is not None:
        return usual
    body = [row for row in table.rows if row.number > header.number and len(row.filled) > 1]

    def likelihood(index: int) -> tuple[bool, int]:
        words = {row[index] for row in body if row[index] and whole_number(row[index]) is None}
        return bool(re.search("name|title", plain(header[index]))), len(words)

    return max(header.filled, key=likelihood)


def _copies_column(header: Row) -> int | None:
    if (usual := _usual(header, "copies")) is not None:
        return usual
    return next((at for at in header.filled if _MORE_COPIES.fullmatch(key(header[at]))), None)
