"""Guesses what each column of a card sheet holds, and writes the declarations that read it."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...grammar.cells import (
    BLANKS,
    CROSSES,
    NO,
    TICKS,
    YES,
    BadCell,
    is_failed_formula,
    key,
    plain,
    read_lines,
    spelling,
    whole_number,
)
from ...grammar.sheets.directions import quoted
from ...grammar.sheets.layout import USUAL_HEADERS, may_mean_copies
from .names import Names, slug
from .tabs import Tabs, guess_tabs

_DECORATION = re.compile(
    r"flavou?r|lore|quote|\b(art|artwork|artist|image|img|icon|picture|file|url|notes?|comments?)\b"
    r"|\b(id|no|uuid)$"
)
_ABILITY = re.compile(r"abilit|effect|\b(text|rules?)\b")
_SET = re.compile(r"keywords?|tags|traits")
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
    doubtful: bool = False  # if it is not read, the game must say that this is meant

    @property
    def odd(self) -> list[str]:
        """What stands in a number column and is no number."""
        return list(self.spellings) if self.holds == "number" else []


@dataclass(frozen=True, slots=True)
class Sheet:
    columns: list[Guess]
    enums: dict[str, dict[str, str]]  # each enum's values, by their plain wording
    directions: list[str]  # lines that settle its rows and tabs
    doubts: list[str]  # those of them that are guesses, in words


def guess_sheet(path: Path, names: Names) -> Sheet:
    tabs = guess_tabs(path)
    columns, cards = _columns(tabs), sum(len(rows) for _, rows in tabs.read)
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
        elif column.holds == "flag" and TICKS & set(map(plain, column.cells)):
            column.spellings = {cell: "no" for cell in column.cells if plain(cell) in CROSSES}
    own = [column.header for column in columns if column.type]
    return Sheet(columns, enums, tabs.directions(own), tabs.doubts)


def declarations(sheet: Sheet, file: str) -> str:
    lines = [_folded(f"enum {name}: ", values.values()) for name, values in sheet.enums.items()]
    lines += [""] * bool(lines) + [f"cards from {quoted(file)} with"]
    for column in sheet.columns:
        if not column.holds:
            remark = f"  # not read: {' '.join(column.header.split())}"
            lines.append(f"  skip column {quoted(column.header)}" if column.doubtful else remark)
            continue
        line = f"  {column.name}" + f": {column.type}" * bool(column.type)
        if not column.type or key(column.name) != key(column.header):
            line += f" from {quoted(column.header)}"
        spelt = [f"{quoted(text)} is {value}" for text, value in column.spellings.items()]
        lines.append(_folded(f"{line} (", spelt) + ")" if spelt else line)
    return "\n".join(lines + [f"  {line}" for line in sheet.directions]) + "\n"


def _columns(tabs: Tabs) -> list[Guess]:
    columns: dict[str, Guess] = {}
    for layout, rows in tabs.read:
        own = {key(layout.header[index]): index for index in layout.header.filled}
        for header, index in own.items():
            column = columns.setdefault(header, Guess(layout.header[index], []))
            cells = (row[index] for row in rows if not is_failed_formula(row[index]))
            column.cells += [cell for cell in cells if plain(cell) not in {*BLANKS, "none"}]
            built_in = [name for name, at in layout.indexes.items() if at == index]
            column.holds = "".join(built_in) or column.holds
            column.doubtful |= len(tabs.read) > 1 or may_mean_copies(layout, index)
    with contextlib.suppress(KeyError, BadCell):
        if all(map(read_lines, columns["line"].cells)):
            columns["line"].holds = columns["line"].holds or "line"
    return list(columns.values())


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
        if values[wording] != plain(text).removesuffix(".").replace(" ", "_"):
            column.spellings[text] = values[wording]
    column.type = f"set of {enum}" if column.holds == "set" else enum


def _wording(text: str) -> str:
    return re.sub(r"(?<=\w)\.$", "", " ".join(spelling(text).replace("_", " ").split()))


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
