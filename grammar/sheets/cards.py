"""Reads the cards out of a designer's own spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..cells import BadCell, key, plain, read_cell, read_lines, whole_number
from ..columns import SheetCard, WantedColumn
from ..errors import Location, Problem, RulesError, did_you_mean, error
from ..model import Cell
from ..syntax import Node
from ..tables import UNCALCULATED, Row, Table, read_tables
from ..types import Type

MAX_COPIES = 10_000

# The headers under which the built-in columns are found when the game names none.
USUAL_HEADERS = {
    "name": ("name", "card name", "title", "card"),
    "copies": ("copies", "count", "qty", "quantity"),
    "line": ("line",),
}
HEADER_DEPTH = 30  # how many rows may stand above the header

_MAX_PROBLEMS = 100
_HEADING = re.compile(r"^(#|//|--|==|\*\*|__|\u2014)|:$|^\[.*\]$", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Layout:
    """Where a table keeps the wanted columns."""

    table: Table
    header: Row
    indexes: dict[str, int]

    @property
    def body(self) -> list[Row]:
        """The rows below the header, which a long sheet may repeat."""
        header = [key(cell) for cell in self.header.cells if cell]
        below = (row for row in self.table.rows if row.number > self.header.number)
        return [row for row in below if [key(cell) for cell in row.cells if cell] != header]


def read_cards(
    path: Path, columns: Sequence[WantedColumn], where: Location, lines: Sequence[Node] = ()
) -> list[SheetCard]:
    """The sheet's cards, in order. `where` is the declaration that names the sheet."""
    wanted = _with_built_ins(columns, where)
    tables = read_tables(path, lambda table: _fit(table, wanted), where)
    layouts = _card_tabs([_layout(table, wanted) for table in tables if table.rows], wanted)
    if not layouts:
        fix = "give it a header row, and a row for each card"
        raise error("sheet-empty", f"`{path.name}` is empty", where, fix)
    problems = list(_header_problems(layouts, wanted, path.name))
    if problems:
        raise RulesError(*problems)
    cards: list[SheetCard] = []
    first_seen: dict[str, str] = {}
    for layout in layouts:
        for row in card_rows(layout, problems):
            card = _card(layout, row, wanted, problems)
            here = layout.table.describe(row, layout.indexes["name"])
            if (first := first_seen.setdefault(plain(card.name), here)) != here:
                message = f"{here}: the card `{card.name}` is already in {first}"
                fix = "rename one, or keep one row and give its number of copies"
                problems.append(Problem("repeated-card", message, card.where, fix))
            cards.append(card)
    if len(problems) > _MAX_PROBLEMS:
        message = f"and {len(problems) - _MAX_PROBLEMS} more problems in this sheet"
        problems[_MAX_PROBLEMS:] = [Problem("sheet-cell", message, Location(str(path)))]
    if problems:
        raise RulesError(*sorted(problems, key=lambda problem: problem.where.line or 1 << 30))
    return cards


def _with_built_ins(columns: Sequence[WantedColumn], where: Location) -> dict[str, WantedColumn]:
    wanted = {column.name: column for column in columns}
    for name in USUAL_HEADERS:
        given = wanted.get(name) or WantedColumn(name, Type("number"), where=where)
        kind = Type("number", high=MAX_COPIES)
        wanted[name] = WantedColumn(name, kind, given.header, given.spellings, given.where)
    return wanted


def _headers(column: WantedColumn, wanted: dict[str, WantedColumn]) -> list[str]:
    if column.header or column.name not in USUAL_HEADERS:
        return [column.header or column.name]
    taken = {key(other.header or other.name) for other in wanted.values() if other is not column}
    return [header for header in USUAL_HEADERS[column.name] if key(header) not in taken]


def _matching(row: Row, headers: Sequence[str]) -> list[int]:
    for header in headers:
        for same in (plain, key):
            sought, cells = same(header), enumerate(row.cells)
            if found := [index for index, cell in cells if cell and same(cell) == sought]:
                return found
    return []


def _layout(table: Table, wanted: dict[str, WantedColumn]) -> Layout:
    headers = {name: _headers(column, wanted) for name, column in wanted.items()}
    layouts = []
    for row in table.rows[:HEADER_DEPTH]:
        found = {name: _matching(row, each) for name, each in headers.items()}
        layouts.append(Layout(table, row, {name: at[0] for name, at in found.items() if at}))
    best = max(layouts, key=lambda layout: len(layout.indexes))
    return best if best.indexes else max(layouts, key=lambda layout: len(layout.header.filled))


def _fit(table: Table, wanted: dict[str, WantedColumn]) -> int:
    return len(_layout(table, wanted).indexes) if table.rows else 0


def _card_tabs(layouts: list[Layout], wanted: dict[str, WantedColumn]) -> list[Layout]:
    """A workbook may keep a tab for each type of card, beside tabs of notes."""
    own = wanted.keys() - USUAL_HEADERS.keys()
    named = [layout for layout in layouts if "name" in layout.indexes]
    tabs = [layout for layout in named if not own or own & layout.indexes.keys()]
    return tabs or sorted(layouts, key=lambda layout: -len(layout.indexes))[:1]


def _header_problems(
    layouts: list[Layout], wanted: dict[str, WantedColumn], file: str
) -> Iterator[Problem]:
    present = [cell for layout in layouts for cell in layout.header.cells if cell]
    for name, column in wanted.items():
        header = column.header or name
        optional = name in ("copies", "line") and not column.header
        if not optional and not any(name in layout.indexes for layout in layouts):
            listed = ", ".join(cell[:30] for cell in present[:20])
            fix = f'its columns are {listed}; name the right one with `{name} … from "Header"`'
            message = f"`{file}` has no column `{header}`"
            yield Problem("sheet-column", message, column.where, did_you_mean(header, present, fix))
        for layout in layouts:
            table, row = layout.table, layout.header
            for index in _matching(row, _headers(column, wanted))[1:]:
                message = f"{table.describe(row, index)}: a second column is headed `{row[index]}`"
                yield Problem("sheet-column", message, table.place(row, index), "rename one")


def card_rows(layout: Layout, problems: list[Problem]) -> Iterator[Row]:
    """The rows that are cards, and not section titles, notes or totals."""
    table, body, named = layout.table, layout.body, layout.indexes["name"]
    full = [row for row in body if row[named] and len(row.filled) > 1]
    always = [n for n in layout.header.filled if n != named and full and all(r[n] for r in full)]
    for row, following in zip(body, [*body[1:], None], strict=False):
        name, alone = row[named], len(row.filled) == 1
        here, place = table.describe(row, named), table.place(row, named)
        if table.separated and row.filled[-1] >= len(layout.header.cells):
            message = f"{table.describe(row)} has more cells than the header"
            fix = "put quotes around a cell that holds the separator"
            problems.append(Problem("sheet-row", message, table.place(row, row.filled[-1]), fix))
        elif _is_total(row, layout, full) or (alone and _is_title(row, following, layout)):
            continue
        elif not name or name == UNCALCULATED:
            if any(row[index] for index in layout.indexes.values()) and not _is_unticked(row):
                fix = "name the card, or delete the row"
                problems.append(Problem("sheet-row", f"{here}: this card has no name", place, fix))
        elif alone and always and len(full) > 1:
            message = f"{here}: `{name}` stands alone in its row, so it may be a card or a title"
            fix = f"for a card, fill in `{layout.header[always[0]]}`; start a title with #"
            problems.append(Problem("sheet-row", message, place, fix))
        else:
            yield row


def _is_unticked(row: Row) -> bool:
    """Check boxes dragged down past the last card export as FALSE."""
    return all(plain(row[index]) == "false" for index in row.filled)


def _is_title(row: Row, following: Row | None, layout: Layout) -> bool:
    index = row.filled[0]
    text = row[index]
    if _HEADING.search(text) or index in row.spanning:
        return True
    if index != layout.indexes["name"]:
        return whole_number(text) is None and index <= layout.header.filled[0]
    if following is None:
        return False
    # "Spells", above a card whose type is "spell".
    kinds = {key(following[n]) for n in following.filled if n != index}
    word = key(text).removesuffix("cards")
    return bool(kinds & {word, word.removesuffix("s"), re.sub("ies$", "y", word)})


def _is_total(row: Row, layout: Layout, full: list[Row]) -> bool:
    """A row with no name of its own whose number adds up those above it."""
    labels = {key(cell) for cell in row.cells if cell and whole_number(cell) is None}
    if labels - {"total", "totals", "sum", "totalcards", "grandtotal"}:
        return False
    above = [each for each in full if each.number < row.number]
    return len(above) > 1 and any(
        whole_number(row[index]) == sum(whole_number(each[index]) or 0 for each in above) != 0
        for index in row.filled
    )


def _card(
    layout: Layout, row: Row, wanted: dict[str, WantedColumn], problems: list[Problem]
) -> SheetCard:
    table = layout.table
    places = {name: table.place(row, index) for name, index in layout.indexes.items()}
    values: dict[str, Cell] = {}
    lines: tuple[int, ...] = ()
    for name, index in layout.indexes.items():
        try:
            if name == "line":
                lines = read_lines(row[index])
            elif name != "name" and (value := read_cell(row[index], wanted[name])) is not None:
                values[name] = value
        except BadCell as bad:
            shown = "this" if row[index] == UNCALCULATED else f"`{row[index][:60]}`"
            here = f"{table.describe(row, index)} ({layout.header[index]})"
            message = f"{here}: {shown} {bad.complaint}"
            problems.append(Problem("sheet-cell", message, places[name], bad.fix))
    copies = values.pop("copies", 1)
    assert isinstance(copies, int)
    name = " ".join(row[layout.indexes["name"]].split())
    places = dict.fromkeys(wanted, places["name"]) | places
    return SheetCard(name, copies, values, lines, places["name"], places)
