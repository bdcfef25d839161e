"""Tells cards from section titles and totals. What is in doubt is refused, never guessed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..cells import is_failed_formula, key, plain, whole_number
from ..errors import Problem
from .directions import Directions, names_row, quoted
from .grid import Row
from .layout import Layout

_TITLE = re.compile(r"^#(?!\d)|:$")
_ORNAMENT = re.compile(r"^(//|--|==|\*\*|__|\u2014)|^\[.*\]$", re.DOTALL)
_TOTAL = re.compile(r"(grand)?totals?(cards)?|sum")  # these two are matched against a `key`
_SUMMARY = re.compile(r"(grand|sub)?totals?(cards)?\d*|sum|average|avg|mean")


@dataclass(frozen=True, slots=True)
class Doubt:
    """A row that may or may not be a card."""

    row: Row
    skip: str  # the line that says that it is none
    problem: Problem


def label(layout: Layout, row: Row) -> str:
    """What `skip row` and `read row` know it by: its name, or else its first cell."""
    return row[layout.indexes["name"]] or row[row.filled[0]]


def sort_rows(layout: Layout, directions: Directions) -> tuple[list[Row], list[Doubt]]:
    """The rows that are cards, and those that may be."""
    sorter, cards, doubts = _Sorter(layout), [], []
    for row, below in zip(layout.body, [*layout.body[1:], None], strict=False):
        known_by = label(layout, row)
        if names_row(directions.read_rows, row, known_by):
            verdict: bool | str = True
        else:
            skipped = names_row(directions.skip_rows, row, known_by)
            verdict = not skipped and sorter.is_card(row, below)
        if verdict is True:
            cards.append(row)
        elif verdict:
            doubts.append(_doubt(layout, row, verdict))
        sorter.passed(row, verdict is True)
    return cards, doubts


def _doubt(layout: Layout, row: Row, message: str) -> Doubt:
    text, named = label(layout, row), layout.indexes["name"]
    own_words = row[named] or whole_number(text) is None
    known_by = quoted(text) if own_words and text.isprintable() else row.number
    skip = f"skip row {known_by}"
    fix = f"if it is no card, add `{skip}`; if it is one, "
    fix += f"`read row {known_by}`" if row[named] else "name it"
    return Doubt(row, skip, layout.problem("sheet-row", row, named, message, fix))


class _Sums:
    """Of each column over a run of cards, plainly and counting each copy."""

    def __init__(self, copies: int | None) -> None:
        self._copies = copies
        self.cards = 0
        self._plain: dict[int, int] = {}
        self._weighted: dict[int, int] = {}

    def add(self, row: Row) -> None:
        copies = None if self._copies is None else whole_number(row[self._copies])
        self.cards += 1
        for index, number in _numbers(row).items():
            self._plain[index] = self._plain.get(index, 0) + number
            weight = 1 if copies is None else copies
            self._weighted[index] = self._weighted.get(index, 0) + number * weight

    def matched_by(self, row: Row) -> set[int]:
        return {
            index
            for index, number in _numbers(row).items()
            if number in (self._plain.get(index, 0), self._weighted.get(index, 0))
        }


def _numbers(row: Row) -> dict[int, int]:
    return {at: number for at in row.filled if (number := whole_number(row[at])) is not None}


class _Sorter:
    """Goes down the rows. A verdict is whether a row is a card, or else the doubt in words."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._named = layout, layout.indexes["name"]
        self._copies = layout.indexes.get("copies")
        self._all, self._section = _Sums(self._copies), _Sums(self._copies)
        self._above: Row | None = None
        self._full = [row for row in layout.body if row[self._named] and len(row.filled) > 1]
        pairs = zip(layout.body, layout.body[1:], strict=False)
        self._type_titles = sum(
            len(row.filled) == 1 and bool(self._types_named(row, below)) for row, below in pairs
        )
        sparsest = min((len(row.filled) for row in self._full), default=0)
        shared = set.intersection(*(set(row.filled) for row in self._full)) if self._full else set()
        # Whether a card with nothing but a name would be unlike all the others.
        self._cards_say_more = len(self._full) > 1 and (sparsest > 2 or len(shared) > 1)

    def passed(self, row: Row, card: bool) -> None:
        if card:
            self._all.add(row)
            self._section.add(row)
            self._above = row
        else:
            self._section = _Sums(self._copies)

    def is_card(self, row: Row, below: Row | None) -> bool | str:
        layout, name = self._layout, row[self._named]
        if is_failed_formula(name):
            return True  # so that the cell is refused
        if all(plain(row[index]) == "false" for index in row.filled):
            return False  # check boxes dragged down past the last card
        if (total := self._as_total(row, below)) is not None:
            return total
        if len(row.filled) == 1:
            return self._alone(row, below)
        if not name:
            return any(row[index] for index in layout.indexes.values()) and "this card has no name"
        if key(name) == key(layout.header[self._named]):
            return f"`{name}` may start another table, with other headers"
        return True

    def _as_total(self, row: Row, below: Row | None) -> bool | str | None:
        name, numbers = row[self._named], _numbers(row)
        if name and self._named in numbers:
            return None
        words = {key(row[at]) for at in row.filled if any(map(str.isalpha, row[at]))}
        summary = bool(words) and all(map(_SUMMARY.fullmatch, words))
        says_total = "total" in plain(name) or bool(_SUMMARY.fullmatch(key(name)))
        if name and not says_total and below is not None and len(below.filled) > 1:
            return None
        sums = max((self._all, self._section), key=lambda each: len(each.matched_by(row)))
        matched = sums.matched_by(row)
        adding = {index for index in matched if numbers[index]}
        if adding and matched == numbers.keys():
            if all(map(_TOTAL.fullmatch, words)) and (words or not name):
                return False
            # Under any other name, a row at the foot of a list is in doubt if chance is unlikely.
            sparse = self._above is not None and len(row.filled) < len(self._above.filled)
            counts = self._copies in adding and sums.cards > 1
            says_total |= (counts and sparse) or (len(adding) > 1 and sums.cards > 2)
        if summary or (says_total and adding and sums.cards > 1):
            return f"`{label(self._layout, row)}` may be a card or a row of totals"
        return None

    def _alone(self, row: Row, below: Row | None) -> bool | str:
        index = row.filled[0]
        text, wanted = row[index], index in self._layout.indexes.values()
        if _TITLE.search(text) or index in row.spanning:
            return False
        doubt = f"`{text}` stands alone in its row, so it may be a card or a title"
        if index != self._named:
            # A title that fills in this column for the cards below it would be lost.
            speaks_for_cards = below is not None and below[self._named] and not below[index]
            first = index <= self._layout.header.filled[0] and whole_number(text) is None
            return wanted and (bool(speaks_for_cards) or not first) and doubt
        types = self._types_named(row, below)
        if self._is_title(row, types) or (self._cards_say_more and _ORNAMENT.search(text)):
            return False
        return doubt if self._cards_say_more or types or _ORNAMENT.search(text) else True

    def _types_named(self, row: Row, below: Row | None) -> dict[int, str]:
        """The cells below of which it is the heading: "Spells", above a spell."""
        word = key(row[self._named]).removesuffix("cards")
        forms = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
        if below is None or not word:
            return {}
        return {
            n: key(below[n]) for n in below.filled if n != self._named and key(below[n]) in forms
        }

    def _is_title(self, row: Row, types: dict[int, str]) -> bool:
        """A lone "Wall" above a wall may be a card, but "Walls" where the walls begin is none."""
        text = row[self._named]
        return any(
            (self._above is None or key(self._above[index]) != kind)
            and (key(text) != kind or text.isupper() or self._type_titles > 1)
            for index, kind in types.items()
        )


def stray_separators(layout: Layout, rows: list[Row]) -> Iterator[Problem]:
    for row in rows:
        if not layout.table.tab and row.filled[-1] >= len(layout.header.cells):
            message = f"{layout.table.describe(row)} has more cells than the header"
            fix = "put quotes around a cell that holds the separator"
            yield Problem("sheet-row", message, layout.table.place(row, row.filled[-1]), fix)
