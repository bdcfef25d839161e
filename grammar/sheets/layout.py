"""Finds which tabs hold cards, and where each keeps the columns that the game wants."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..cells import BadCell, key, plain, read_cell, whole_number
from ..columns import WantedColumn
from ..errors import NOWHERE, Location, Problem, did_you_mean, error
from ..types import Type
from .directions import Directions, names, quoted
from .grid import Row, Table
from .tables import read_tables

MAX_COPIES = 10_000
HEADER_DEPTH = 30  # how many rows may stand above the header

# The headers under which the built-in columns are found when the game names none.
USUAL_HEADERS = {
    "name": ("name", "card name", "title", "card"),
    "copies": ("copies", "count", "qty", "quantity"),
    "line": ("line",),
}
# Matched against a header's `key`. Nothing is read on the strength of it; it raises a question.
_MAY_MEAN_COPIES = re.compile(
    r"(card|deck|print|total)?"
    r"(copies|copy|count|qty|qnty|quantity|amount|amt|number|num|no|nr|cnt|pcs|pieces|howmany)"
    r"(of)?(cards|copies)?((in|per)(the)?(deck|box|set|game)|toprint)?"
    r"|(of|total)?(cards|copies)|(in|per)(the)?(deck|box)|n|x|#|freq|frequency|multiples?"
    r"|anzahl|menge|stück|quantit[éeà]|qté|nombre|exemplaires|cantidad|copias|quantidade|aantal"
    r"|antal|ilość|количество|колво|枚数|数量"
)

Wanted = dict[str, list[WantedColumn]]  # by name: one for each header that it may stand under


@dataclass(frozen=True)
class Layout:
    """Where a table keeps the wanted columns."""

    table: Table
    header: Row
    indexes: dict[str, int]

    @cached_property
    def body(self) -> list[Row]:
        """The rows below the header, which a long sheet may repeat."""
        header, first = [key(cell) for cell in self.header.cells], self.header.filled[0]
        return [
            row
            for row in self.table.rows
            if row.number > self.header.number
            and not (
                row.filled == self.header.filled
                and key(row[first]) == header[first]
                and all(key(row[index]) == header[index] for index in row.filled)
            )
        ]

    @property
    def unread(self) -> list[int]:
        return [index for index in self.header.filled if index not in self.indexes.values()]

    def index_of(self, header: str) -> int | None:
        return next(iter(_matching(self.header, [header])), None)

    def problem(self, code: str, row: Row, index: int, message: str, fix: str) -> Problem:
        here = self.table.describe(row, index)
        return Problem(code, f"{here}: {message}", self.table.place(row, index), fix)


def wanted_columns(columns: Sequence[WantedColumn], where: Location) -> Wanted:
    """A column that is named again keeps the spellings that it was given before."""
    wanted: Wanted = {}
    for column in columns:
        earlier = wanted.setdefault(column.name, [])
        spellings = (earlier[-1].spellings if earlier else ()) + column.spellings
        earlier.append(replace(column, spellings=spellings))
    kind = Type("number", high=MAX_COPIES)
    for name in USUAL_HEADERS:
        given = wanted.get(name) or [WantedColumn(name, kind, where=where)]
        wanted[name] = [replace(column, type=kind) for column in given]
    return wanted


def card_tabs(
    path: Path,
    wanted: Wanted,
    directions: Directions,
    where: Location,
    others: Sequence[WantedColumn],
) -> tuple[list[Layout], list[Problem]]:
    """A workbook may keep a tab for each type of card, beside tabs of notes.

    Those of the `others` that the tabs have are added to `wanted`.
    """
    headers = {name: _headers(name, wanted, directions) for name in wanted}

    def fit(table: Table) -> int:
        return len(_layout(table, headers).indexes) if table.rows else 0

    tabs_named = [*directions.read_tabs, *directions.skip_tabs]
    tables = read_tables(path, fit, where, hidden=bool(tabs_named))
    for tab in tabs_named:
        if not any(names([tab], table.tab) for table in tables):
            fix = did_you_mean(tab.string, [table.tab for table in tables], "delete it here")
            raise error("sheet-tab", f"`{path.name}` has no tab {tab.text}", tab.where, fix)
    layouts = [
        _layout(table, headers)
        for table in tables
        if table.rows and not names(directions.skip_tabs, table.tab)
        if (names(directions.read_tabs, table.tab) if directions.read_tabs else not table.hidden)
    ]
    if not layouts:
        fix = "give it a header row, and a row for each card"
        raise error("sheet-empty", f"`{path.name}` is empty", where, fix)
    own = wanted.keys() - USUAL_HEADERS.keys()
    read = [
        each
        for each in layouts
        if directions.read_tabs or ("name" in each.indexes and (not own or own & {*each.indexes}))
    ] or [max(layouts, key=lambda layout: len(layout.indexes))]
    problems = list(_header_problems(read, wanted, headers, path.name))
    if not problems:
        problems += _doubtful_tabs([each for each in layouts if each not in read], read)
        declared = dict(wanted)
        _add_others(read, wanted, others, directions)
        for layout in read:
            problems += _doubtful_columns(layout, read, declared, directions)
    return read, problems


def _add_others(
    layouts: list[Layout], wanted: Wanted, others: Sequence[WantedColumn], directions: Directions
) -> None:
    """An expansion's sheet has its base's columns without declaring them again."""
    for name, columns in wanted_columns(others, NOWHERE).items():
        if name not in wanted:
            headers = [*(column.header for column in columns if column.header), name]
            for layout in layouts:
                for index in _matching(layout.header, headers)[:1]:
                    if index in layout.unread and not names(
                        directions.skip_columns, layout.header[index]
                    ):
                        layout.indexes[name], wanted[name] = index, columns


def may_mean_copies(layout: Layout, index: int) -> bool:
    """Whether its header and its numbers allow it. Cards are often numbered, each its own."""
    cells = [row[index] for row in layout.body if row[index] and len(row.filled) > 1]
    numbers = [number for cell in cells if (number := whole_number(cell)) is not None]
    rising = numbers == sorted(numbers)
    numbering = len(set(numbers)) == len(numbers) > (2 if rising else 7)
    header = key(layout.header[index])
    return (
        bool(_MAY_MEAN_COPIES.fullmatch(header))
        and 2 * len(numbers) > len(cells)
        and not (numbering and re.fullmatch("(card)?(number|num|no|nr|n|#)", header))
    )


def _headers(name: str, wanted: Wanted, directions: Directions) -> list[str]:
    if name not in USUAL_HEADERS or any(column.header for column in wanted[name]):
        return [column.header or name for column in wanted[name]]
    taken = {key(c.header or c.name) for other in wanted if other != name for c in wanted[other]}
    taken |= {key(each.string) for each in directions.skip_columns}
    return [header for header in USUAL_HEADERS[name] if key(header) not in taken]


def _matching(row: Row, headers: Sequence[str]) -> list[int]:
    for header in headers:
        for same in (plain, key):
            sought = same(header)
            if found := [index for index in row.filled if same(row[index]) == sought]:
                return found
    return []


def _layout(table: Table, headers: dict[str, list[str]]) -> Layout:
    layouts = []
    for row in table.rows[:HEADER_DEPTH]:
        found = {name: _matching(row, each) for name, each in headers.items()}
        layouts.append(Layout(table, row, {name: at[0] for name, at in found.items() if at}))
    best = max(layouts, key=lambda layout: len(layout.indexes))
    return best if best.indexes else max(layouts, key=lambda layout: len(layout.header.filled))


def _header_problems(
    layouts: list[Layout], wanted: Wanted, headers: dict[str, list[str]], file: str
) -> Iterator[Problem]:
    for name, (column, *_) in wanted.items():
        header = column.header or name
        lacking = [layout for layout in layouts if name not in layout.indexes]
        optional = name in ("copies", "line") and not column.header
        if lacking and not optional and (name == "name" or lacking == layouts):
            present = [cell for layout in lacking for cell in layout.header.cells if cell]
            listed = ", ".join(cell[:30] for cell in present[:20])
            fix = f'its columns are {listed}; name the right one with `{name} … from "Header"`'
            tab = f"tab `{lacking[0].table.tab}` of " * (lacking != layouts)
            message = f"{tab}`{file}` has no column `{header}`"
            yield Problem("sheet-column", message, column.where, did_you_mean(header, present, fix))
        for layout in layouts:
            for index in _matching(layout.header, headers[name])[1:]:
                message = f"a second column is headed `{layout.header[index]}`"
                yield layout.problem("sheet-column", layout.header, index, message, "rename one")


def _doubtful_tabs(others: list[Layout], read: list[Layout]) -> Iterator[Problem]:
    """A tab is certainly no list of cards if neither its headers nor its shape are like one."""
    shapes = {_shape(layout) for layout in read}
    for layout in others:
        table, shape = layout.table, _shape(layout)
        headed = layout.indexes.keys() - {"line"} and layout.body
        if headed or (any(shape) and shape in shapes):
            found = ", ".join(cell[:30] for cell in layout.header.cells[:12] if cell)
            message = f"tab `{table.tab}` may hold cards, but under other headers ({found})"
            tabs = ", ".join(quoted(each.table.tab) for each in [*read, layout])
            fix = f"add `skip tab {quoted(table.tab)}`; or, if they are cards, `read tabs {tabs}`"
            yield Problem("sheet-tab", message, table.place(layout.header, 0), fix)


def _shape(layout: Layout) -> tuple[bool, ...]:
    """Which of its columns hold numbers."""
    rows = layout.table.rows[-HEADER_DEPTH:]
    return tuple(
        any(whole_number(row[index]) is not None for row in rows) for index in layout.header.filled
    )


def _doubtful_columns(
    layout: Layout, read: list[Layout], wanted: Wanted, directions: Directions
) -> Iterator[Problem]:
    """A column that is not read, and may be a wanted one under another header."""
    for index in layout.unread:
        header = layout.header[index]
        if names([*directions.skip_columns, *directions.tell_apart_by], header):
            continue
        meant = [
            name
            for name, columns in wanted.items()
            if name not in layout.indexes and name != "line"
            if _may_stand_for(columns[-1], layout, index, read)
        ]
        if _gives_other_copies(layout, index, wanted):
            meant.insert(0, "copies")
        if meant:
            name = meant[0]
            others = [each.header[each.indexes[name]] for each in read if name in each.indexes]
            kept = others[:1] if name in USUAL_HEADERS and name not in layout.indexes else []
            lines = " and ".join(f"`{name} from {quoted(each)}`" for each in [*kept, header])
            fix = f"if it does, add {lines}; if not, `skip column {quoted(header)}`"
            message = f"`{header}` is not read, and may mean `{name}`"
            yield layout.problem("sheet-column", layout.header, index, message, fix)


def _gives_other_copies(layout: Layout, index: int, wanted: Wanted) -> bool:
    counted = layout.indexes.get("copies")
    if counted is not None:  # a second column is a rival only under one of the usual headers
        usual = key(layout.header[index]) in USUAL_HEADERS["copies"]
        if not usual or any(column.header for column in wanted["copies"]):
            return False
    return may_mean_copies(layout, index) and any(
        row[index] and row[index] != ("1" if counted is None else row[counted])
        for row in layout.body
    )


def _may_stand_for(column: WantedColumn, layout: Layout, index: int, read: list[Layout]) -> bool:
    """Other tabs have the wanted column and not this one, whose cells would do for it."""
    having = [other for other in read if column.name in other.indexes]
    header = layout.header[index]
    if not having or any(other.index_of(header) is not None for other in having):
        return False
    if did_you_mean(header, [column.header or column.name]):
        return True
    try:
        return any([read_cell(row[index], column) for row in layout.body if len(row.filled) > 1])
    except BadCell:
        return False
