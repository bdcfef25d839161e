"""Reads the cards out of a designer's own spreadsheet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from .. import cells
from ..columns import SheetCard, WantedColumn
from ..declared import Cell
from ..errors import Location, Problem, RulesError, did_you_mean, error
from ..syntax import Node
from .directions import Directions, names_row, quoted, read_directions
from .grid import Row
from .layout import Layout, Wanted, card_tabs, wanted_columns
from .repeats import CardRow, gather
from .rows import label, sort_rows, stray_separators

MAX_CARDS = 5000

_MAX_PROBLEMS = 100


def read_cards(
    path: Path,
    columns: Sequence[WantedColumn],
    where: Location,
    lines: Sequence[Node] = (),
    others: Sequence[WantedColumn] = (),
) -> list[SheetCard]:
    """The sheet's cards, in order. `where` is the declaration, and `lines` its directions.

    `others` are the columns that the game declares elsewhere, which are read if the sheet has them.
    """
    wanted, directions = wanted_columns(columns, where), read_directions(lines)
    layouts, problems = card_tabs(path, wanted, directions, where, others)
    if problems:
        raise RulesError(*problems)
    problems += _idle_directions(layouts, directions)
    rows: list[CardRow] = []
    for layout in layouts:
        certain, doubts = sort_rows(layout, directions)
        problems += [doubt.problem for doubt in doubts]
        problems += [*stray_separators(layout, certain), *_mixed_marks(layout, certain, wanted)]
        rows += [CardRow(layout, row) for row in certain]
    check_card_count(len({row.name.casefold() for row in rows}), where)
    cards = gather([(row, _card(row, wanted, problems)) for row in rows], directions, problems)
    if len(problems) > _MAX_PROBLEMS:
        message = f"and {len(problems) - _MAX_PROBLEMS} more problems in this sheet"
        problems[_MAX_PROBLEMS:] = [Problem("sheet-cell", message, Location(str(path)))]
    if problems:
        raise RulesError(*sorted(problems, key=lambda problem: problem.where.line or 1 << 30))
    return cards


def check_card_count(count: int, where: Location) -> None:
    if count > MAX_CARDS:
        message = f"a game has at most {MAX_CARDS:,} different cards"
        raise error("limit", message, where, "check one set at a time")


def _idle_directions(layouts: list[Layout], directions: Directions) -> Iterator[Problem]:
    """A line that names nothing in the sheet is a slip, or the sheet has changed under it."""
    labels = [(row, label(layout, row)) for layout in layouts for row in layout.body]
    for named in (*directions.skip_rows, *directions.read_rows):
        found = [text for row, text in labels if names_row([named], row, text)]
        if not found:
            fix = did_you_mean(named.string, [text for _, text in labels], "delete it here")
            yield Problem("sheet-row", f"the sheet has no row {named.text}", named.where, fix)
        elif named.kind == "NUMBER" and len(found) > 1:
            fix = f"name it by its text, as in {quoted(found[0])}"
            yield Problem("sheet-row", f"several tabs have a row {named.text}", named.where, fix)
    for named in (*directions.skip_columns, *directions.tell_apart_by):
        if all(layout.index_of(named.string) is None for layout in layouts):
            headers = [cell for layout in layouts for cell in layout.header.cells if cell]
            fix = did_you_mean(named.string, headers, "delete it here")
            yield Problem("sheet-column", f"the sheet has no column {named.text}", named.where, fix)
    for named in directions.read_columns:
        fix = f"write `some_name: number from {named.text}`"
        yield Problem("syntax", "a column is read by giving it a name and a type", named.where, fix)


def _mixed_marks(layout: Layout, rows: list[Row], wanted: Wanted) -> Iterator[Problem]:
    for name, index in layout.indexes.items():
        column = wanted[name][-1]
        if column.type.form == "flag" and any(cells.plain(r[index]) in cells.TICKS for r in rows):
            crossed = (row for row in rows if cells.plain(row[index]) in cells.CROSSES)
            if row := next((r for r in crossed if not cells.is_spelt_out(r[index], column)), None):
                message = f"`{row[index]}` stands beside ticks, so it may mean yes or no"
                fix = f"say which: `{name}: flag ({quoted(row[index])} is no)`"
                yield layout.problem("sheet-cell", row, index, message, fix)


def _card(source: CardRow, wanted: Wanted, problems: list[Problem]) -> SheetCard:
    layout, row, table = source.layout, source.row, source.layout.table
    places = {name: table.place(row, index) for name, index in layout.indexes.items()}
    values: dict[str, Cell] = {}
    lines: tuple[int, ...] = ()
    for name, index in layout.indexes.items():
        try:
            if name == "name":
                cells.refuse_failed_formula(row[index])
                if not row[index]:
                    raise cells.BadCell("is blank", "name the card")
            elif name == "line":
                lines = cells.read_lines(row[index])
            elif (value := cells.read_cell(row[index], wanted[name][-1])) is not None:
                values[name] = value
        except cells.BadCell as bad:
            shown = "this" if row[index] in ("", cells.UNCALCULATED) else f"`{row[index][:60]}`"
            here = f"{table.describe(row, index)} ({layout.header[index]})"
            message = f"{here}: {shown} {bad.complaint}"
            problems.append(Problem("sheet-cell", message, places[name], bad.fix))
    copies = values.pop("copies", 1)
    assert isinstance(copies, int)
    citations = ((lines, places["line"]),) if lines else ()
    places = dict.fromkeys(wanted, places["name"]) | places
    return SheetCard(source.name, copies, values, citations, places["name"], places)
