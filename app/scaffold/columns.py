"""Guesses what each column of a card sheet holds, and writes the declarations that read it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...grammar.cells import BLANKS, NO, YES, BadCell, key, plain, read_lines, whole_number
from ...grammar.errors import Location, error
from ...grammar.sheets.cards import HEADER_DEPTH, USUAL_HEADERS, Layout, card_rows
from ...grammar.tables import Row, Table, read_tables
from .names import Names, quoted, slug

_DECORATION = re.compile(
    r"flavou?r|lore|quote|\b(art|artwork|artist|image|img|icon|picture|file|url|notes?|comments?)\b"
    r"|\b(id|no|uuid)$"
)
_ABILITY = re.compile(r"abilit|effect|\b(text|rules?)\b")
_SET = re.compile(r"keywords?|tags|traits")
_MORE_COPIES = re.compile(r"amount|(numberof|noof|num|card)(copies|cards|count)|copiesindeck")
_MOST_VALUES = 40
_LARGEST = 1_000_000


@dataclass(slots=True)
class Guess:
    header: str
    cells: list[str]  # those that are not blank
    holds: str = ""  # name, copies, line, number, flag, enum, set, ability; empty if left out
    name: str = ""
    type: str = ""
    spellings: dict[str, str] = field(default_factory=dict)

    @property
    def odd(self) -> list[str]:
        """What stands in a number column and is no number."""
        return list(self.spellings) if self.holds == "number" else []


@dataclass(frozen=True, slots=True)
class Sheet:
    columns: list[Guess]
    enums: dict[str, dict[str, str]]  # each enum's values, by their plain wording


def guess_sheet(path: Path, names: Names) -> Sheet:
    columns, cards = _columns(path)
    has_abilities = any(_ABILITY.search(_words(column.header)) for column in columns)
    enums: dict[str, dict[str, str]] = {}
    for column in columns:
        column.holds = column.holds or _holds(column, cards, has_abilities)
        if column.holds in USUAL_HEADERS:
            column.name = column.holds
        elif column.holds:
            column.name = names.new(slug(column.header), f"card_{slug(column.header) or 'value'}")
            column.type = column.holds
    for column in columns:
        if column.holds == "number":
            _type_number(column)
        elif column.holds in ("enum", "set"):
            _type_enum(column, enums, names)
    return Sheet(columns, enums)


def declarations(sheet: Sheet, file: str) -> str:
    lines = [_folded(f"enum {name}: ", values.values()) for name, values in sheet.enums.items()]
    lines += [""] * bool(lines) + [f"cards from {quoted(file)} with"]
    for column in sheet.columns:
        if not column.holds:
            lines.append(f"  # not read: {' '.join(column.header.split())}")
            continue
        line = f"  {column.name}" + f": {column.type}" * bool(column.type)
        if not column.type or key(column.name) != key(column.header):
            line += f" from {quoted(column.header)}"
        spelt = [f"{quoted(text)} is {value}" for text, value in column.spellings.items()]
        lines.append(_folded(f"{line} (", spelt) + ")" if spelt else line)
    return "\n".join(lines) + "\n"


def _columns(path: Path) -> tuple[list[Guess], int]:
    tables = [table for table in read_tables(path, _fit) if table.rows]
    tables = [table for table in tables if _usual(_header(table), "name") is not None] or tables[:1]
    columns: dict[str, Guess] = {}
    cards = 0
    for table in tables:
        header = _header(table)
        named = _name_column(table, header)
        rows = list(card_rows(Layout(table, header, {"name": named}), []))
        cards += len(rows)
        for index in header.filled:
            column = columns.setdefault(key(header[index]), Guess(header[index], []))
            column.cells += [r[index] for r in rows if plain(r[index]) not in {*BLANKS, "none"}]
            column.holds = "name" if index == named else column.holds
    if not cards:
        fix = "give it a header row, and a row for each card"
        raise error("sheet-empty", f"`{path.name}` holds no cards", Location(str(path)), fix)
    _find_built_ins(columns)
    return list(columns.values()), cards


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


def _find_built_ins(columns: dict[str, Guess]) -> None:
    counting = [*map(key, USUAL_HEADERS["copies"]), *filter(_MORE_COPIES.fullmatch, columns)]
    if copies := next((columns[header] for header in counting if header in columns), None):
        copies.holds = "copies"
    if "line" in columns:
        try:
            columns["line"].holds = "line" * all(map(read_lines, columns["line"].cells))
        except BadCell:
            return


def _holds(column: Guess, cards: int, has_abilities: bool) -> str:
    header, cells = _words(column.header), column.cells
    if not cells or _DECORATION.search(header) or (header == "description" and has_abilities):
        return ""
    if cards > 3 and column.header == "#" and len(set(cells)) == cards:  # it numbers the rows
        return ""
    numbers = [number for cell in cells if (number := whole_number(cell)) is not None]
    if all(plain(cell) in YES | NO for cell in cells) and len(numbers) < len(cells):
        return "flag"
    if 2 * len(numbers) >= len(cells):
        return "number" if max(map(abs, numbers)) <= _LARGEST else ""
    if _ABILITY.search(header) or header == "description":
        return "ability"
    members = Counter(plain(member) for cell in cells for member in _members(cell))
    amounts = sum(bool(re.search(r"\b\d+ \w|\w \+?\d+\b", member)) for member in members)
    if (2 * amounts > len(members) and len(cells) < cards) or any(
        len(member.split()) > 3 for member in members
    ):
        return "ability"
    if not 0 < len(members) <= _MOST_VALUES or (len(members) == cards > 12):
        return ""
    return "set" if _SET.search(header) or any(len(_members(c)) > 1 for c in cells) else "enum"


def _type_number(column: Guess) -> None:
    numbers = [whole_number(cell) or 0 for cell in column.cells]
    column.type = f"{min(0, *numbers)}..{max(9, *numbers)}"
    column.spellings = {cell: "none" for cell in column.cells if whole_number(cell) is None}


def _type_enum(column: Guess, enums: dict[str, dict[str, str]], names: Names) -> None:
    texts = (
        column.cells if column.holds == "enum" else [m for c in column.cells for m in _members(c)]
    )
    wordings = set(map(_wording, texts))
    shared = (
        name
        for name, known in enums.items()
        if 2 * len(known.keys() & wordings) >= min(len(known), len(wordings))
    )
    title = column.name.title().replace("_", "")
    enum = next(shared, None) or names.new(title, f"{title}Value")
    values = enums.setdefault(enum, {})
    for text in dict.fromkeys(texts):
        if (wording := _wording(text)) not in values:
            values[wording] = names.new(slug(text), f"{column.name}_{slug(text) or 'sign'}")
        if values[wording] != wording.replace(" ", "_"):
            column.spellings[text] = values[wording]
    column.type = f"set of {enum}" if column.holds == "set" else enum


def _wording(text: str) -> str:
    return re.sub(r"(?<=\w)\.$", "", " ".join(plain(text).replace("_", " ").split()))


def _members(cell: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;|/\n]", cell) if part.strip()]


def _words(header: str) -> str:
    return slug(header, 10).replace("_", " ")


def _folded(start: str, items: Iterable[str]) -> str:
    lines = [start]
    for item in items:
        if len(lines[-1]) + len(item) > 96 and lines[-1] != start:
            lines.append("      ")
        lines[-1] += f"{item}, "
    return "\n".join(line.rstrip() for line in lines).removesuffix(",")
