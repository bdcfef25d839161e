"""Rows that share a name: equal ones add up their copies, and others must be told apart."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from .. import cells
from ..columns import SheetCard
from ..errors import Problem
from .directions import Directions, quoted
from .grid import Row
from .layout import MAX_COPIES, Layout


@dataclass(frozen=True, slots=True)
class CardRow:
    layout: Layout
    row: Row

    @property
    def name(self) -> str:
        return " ".join(self.row[self.layout.indexes["name"]].split())

    def under(self, header: str) -> str:
        index = self.layout.index_of(header)
        return "" if index is None else self.row[index]


def telling_apart(groups: Sequence[Sequence[CardRow]], differing: Sequence[str]) -> list[str]:
    """Few short columns which part the rows of each group as well as all the `differing` do."""

    def kinds(headers: Sequence[str]) -> int:
        return sum(len({tuple(map(row.under, headers)) for row in group}) for group in groups)

    def length(header: str) -> int:
        return max(len(row.under(header)) for group in groups for row in group)

    chosen: list[str] = []
    while useful := [each for each in differing if kinds([*chosen, each]) > kinds(chosen)]:
        chosen.append(max(useful, key=lambda each: (length(each) <= 20, kinds([*chosen, each]))))
    return chosen


def gather(
    read: list[tuple[CardRow, SheetCard]], directions: Directions, problems: list[Problem]
) -> list[SheetCard]:
    """Rows of one name get their distinguishing cells added to it. Equal ones then add up."""
    headers = [each.string for each in directions.tell_apart_by]
    variants: dict[str, set[str]] = {}
    for source, card in read:
        variants.setdefault(card.name.casefold(), set()).add(_told_apart(source, headers))
    groups: dict[str, list[tuple[CardRow, SheetCard]]] = {}
    for source, card in read:
        if len(variants[card.name.casefold()]) > 1:
            card = replace(card, name=_told_apart(source, headers))
        groups.setdefault(card.name.casefold(), []).append((source, card))
    cards = []
    for group in groups.values():
        first = group[0][1]
        if len(group) > 1:
            problems += _repeat_problems(group, directions)
            citations = tuple(each for _, card in group for each in card.citations)
            first = replace(first, copies=sum(c.copies for _, c in group), citations=citations)
        cards.append(first)
    return cards


def _told_apart(source: CardRow, headers: Sequence[str]) -> str:
    """`Ace Hearts`. A number or a tick says little without its header: `Imp Level 2`."""
    words = [source.name]
    for header in headers:
        cell = " ".join(source.under(header).split())
        if cells.whole_number(cell) is not None or cells.plain(cell) in cells.YES | cells.NO:
            words += [header, cell]
        elif cells.plain(cell) not in cells.BLANKS:
            words.append(cell)
    return " ".join(words) if headers else ""


def _repeat_problems(
    group: list[tuple[CardRow, SheetCard]], directions: Directions
) -> Iterator[Problem]:
    first_row, first = group[0]
    earlier = first_row.layout.table.describe(first_row.row)
    for source, card in group[1:]:
        layout, named = source.layout, source.layout.indexes["name"]
        if differing := _differing([first, card]):
            message = (
                f"the card `{card.name}` is already in {earlier}, with another `{differing[0]}`"
            )
            fix = f"rename one, or add `tell apart by {_proposal(group)}`"
        elif named in source.row.continued:
            message = f"`{card.name}` is merged over several rows, so it may be one card or more"
            fix = "unmerge the cell, and keep a row for each card"
        elif layout is not first_row.layout and not directions.read_tabs:
            message = f"the card `{card.name}` is already in {earlier}"
            tabs = ", ".join(quoted(each.table.tab) for each in (first_row.layout, layout))
            fix = (
                f"add `skip tab {quoted(layout.table.tab)}`; or, to add them up, `read tabs {tabs}`"
            )
        else:
            continue
        yield layout.problem("repeated-card", source.row, named, message, fix)
        return
    if sum(card.copies for _, card in group) > MAX_COPIES:
        message = f"the rows of `{first.name}` add up to more than {MAX_COPIES:,} copies"
        yield Problem("limit", message, first.where, "check their counts")


def _differing(cards: Sequence[SheetCard]) -> list[str]:
    """A blank cell, 0 and `no` are one value."""
    names = dict.fromkeys(name for card in cards for name in card.values)
    return [name for name in names if len({card.values.get(name) or None for card in cards}) > 1]


def _proposal(group: list[tuple[CardRow, SheetCard]]) -> str:
    rows = [row for row, _ in group]
    differing = [
        layout.header[layout.indexes[name]]
        for name in _differing([card for _, card in group])
        for layout in (row.layout for row in rows)
        if name in layout.indexes
    ]
    chosen = telling_apart([rows], list(dict.fromkeys(differing)))
    return ", ".join(map(quoted, chosen or differing[:1]))
