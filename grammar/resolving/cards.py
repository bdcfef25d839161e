"""The cards, from sheets and from the rules, and the tables of their columns."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..citations import read_citations
from ..declared import Card, Cell
from ..errors import Location, Problem, did_you_mean, error
from ..sheets import WantedColumn, read_cards
from ..sheets.cards import MAX_CARDS, check_card_count
from ..syntax import Declaration, Node
from ..tree import Heading
from ..types import NONE, NUMBER, Type
from . import constants, settings
from .context import Resolver
from .wordings import Abilities
from .words import could_be_card, spelling

BLANK_COPIES = 2

_BUILT_IN = ("name", "copies", "line")
Sheets = dict[object, Any]  # those that have been read
_Places = dict[tuple[str, str], Location]  # of each cell, by card and column


def declare_cards(r: Resolver, sheets: Sheets) -> None:
    whole, earlier = True, list[WantedColumn]()
    found: list[Card] = []
    places: _Places = {}
    for declaration in r.book.declared("sheet", "cards_have"):
        with r.reporting(declaration.node):
            wanted = _columns(r, declaration)
            if declaration.node.kind == "sheet":
                found += _sheet_cards(r, declaration, wanted, earlier, places, sheets)
            elif lines := _sheet_lines(declaration):
                message, fix = (
                    "only a sheet has rows, tabs and headers",
                    "put it under `cards from`",
                )
                raise error("syntax", message, lines[0].where, fix)
            earlier += wanted
            continue
        whole &= declaration.node.kind != "sheet"
    if not whole:  # any name might be that of a card in the sheet
        r.doubtful.update(
            each.text for each in r.book.nodes("NAME", "STRING") if could_be_card(each)
        )
    types = {name: column.type for name, column in r.tree.columns.items()}
    for declaration in r.book.declared("card"):
        with r.reporting(declaration.node):
            card = _inline_card(r, declaration, types, places)
            marks = declaration.node.parts[1].each("replaces")
            old = {spelling(name.text) for mark in marks for name in mark.parts[0].parts}
            replaced = (n for n, c in enumerate(found if old else ()) if spelling(c.name) in old)
            place = next(replaced, len(found))
            found[place : place + 1] = [card]
    with r.reporting():
        found = _unrepealed(r, found)
    with r.reporting():
        found = _only(r, _in_scope(r, found))
    for spec in r.tree.options.cards:
        found.append(
            Card(0, spec.name, spec.copies, dict(spec.values), (), "described", False, spec.where)
        )
    for n in range(r.tree.options.blanks):
        found.append(Card(0, f"Invented {n + 1}", BLANK_COPIES, {}, origin="blank"))
    r.tree.cards = [replace(card, kind=kind) for kind, card in enumerate(found, 1)]
    _check_names(r)
    r.kinds = {spelling(card.name): card.kind for card in reversed(r.tree.cards)}
    for card in r.tree.cards:
        r.kinds[card.name] = card.kind
        r.symbol("card", card.name, card.where)
    _fill_columns(r, places)


def _columns(r: Resolver, declaration: Declaration) -> list[WantedColumn]:
    node, columns, wanted = declaration.node, r.tree.columns, []
    r.book.add_cited("cards", node, node.each("CITE"), declaration.game)
    for column in (part for listed in node.each("columns") for part in listed.each("column")):
        names, written, header, spellings, notes = column.parts
        reads = tuple(text for note in notes.each("reads") for text in note.parts[0].strings())
        for note in notes.each("initial", "until", "family", "seen_by"):
            message = f"a column is printed on the card, and cannot say `{note.line}`"
            raise error("syntax", message, note.where, "make it state of the cards in a field")
        pairs = (
            tuple((s.parts[0].string, s.parts[1].text) for s in spellings.parts)
            if spellings
            else ()
        )
        for name in names.parts:
            r.book.add_cited(name.text, column, notes.each("CITE"), declaration.game)
            if name.text in _BUILT_IN:
                type = NUMBER
            elif written is None and name.text not in columns:
                fix = f"write `{name.text}: number`, or another type"
                raise error("type", f"the column `{name.text}` has no type", name.where, fix)
            else:
                forms = ("flag", "number", "enum", "set", "ability")
                type = (
                    constants.read_type(r, written, forms) if written else columns[name.text].type
                )
                if name.text not in columns:
                    heading = Heading(name.text, "column", name.where, reads, type=type)
                    columns[name.text] = r.declare(heading)
                if columns[name.text].type != type:
                    message = f"the column `{name.text}` was declared with another type"
                    raise error("duplicate", message, name.where, "give both the same type")
            title = header.string if header else ""
            wanted.append(WantedColumn(name.text, type, title, pairs, name.where))
    return wanted


def _sheet_lines(declaration: Declaration) -> tuple[Node, ...]:
    columns = declaration.node.each("columns")
    return tuple(line for listed in columns for line in listed.each("sheet_line"))


def _sheet_cards(
    r: Resolver,
    declaration: Declaration,
    wanted: list[WantedColumn],
    earlier: list[WantedColumn],
    places: _Places,
    sheets: Sheets,
) -> Iterator[Card]:
    name = declaration.node.parts[0]
    path = declaration.folder / name.string
    lines = _sheet_lines(declaration)
    key = str(path), tuple(wanted), tuple(earlier), tuple(line.text for line in lines)
    if key not in sheets:
        sheets[key] = read_cards(path, wanted, name.where, lines, earlier)
    for row in sheets[key]:
        places.update({(row.name, column): where for column, where in row.places.items()})
        cites = tuple(f"{declaration.game}:{line}" for line in row.lines)
        yield Card(0, row.name, row.copies, row.values, cites, where=row.where)


def _inline_card(
    r: Resolver, declaration: Declaration, types: dict[str, Type], places: _Places
) -> Card:
    name, header, properties = declaration.node.parts
    values: dict[str, Cell] = {}
    copies = 1
    for word, given in (each.parts for each in (properties.parts if properties else ())):
        if word.text == "copies" and given:
            copies = constants.whole_number(r, given, 0, 10_000)
            continue
        column, cell = _property(r, word, given, types)
        named = word.text == column
        enum = types[column].name
        r.use(word, r.tree.columns[column] if named else r.symbol("value", word.text, within=enum))
        earlier = values.get(column)
        if isinstance(earlier, tuple) and isinstance(cell, tuple):
            cell = earlier + cell
        elif column in values:
            message = f"{name.string} is given its `{column}` twice"
            raise error("duplicate", message, word.where, "keep one")
        values[column], places[name.string, column] = cell, (given or word).where
    _, cites = read_citations(header.each("CITE"), declaration.game)
    return Card(
        0, name.string, copies, values, cites, "game", bool(header.each("todo")), name.where
    )


def _property(
    r: Resolver, word: Node, given: Node | None, types: dict[str, Type]
) -> tuple[str, Cell]:
    type = types.get(word.text)
    if given is None:
        if type and type.form == "flag":
            return word.text, True
        holders = [name for name, each in types.items() if word.text in each.values]
        if len(holders) == 1:
            return holders[0], (word.text,) if types[holders[0]].form == "set" else word.text
        if holders or type:
            fix = f"write `{holders[0]} {word.text}`" if holders else "put its value after it"
            raise error("type", f"`{word.text}` alone does not say enough", word.where, fix)
    if type is None or given is None:
        known = [*types, "copies", *(value for each in types.values() for value in each.values)]
        fix = did_you_mean(word.text, known, "declare it under `cards have`")
        raise error("name", f"cards have no `{word.text}`", word.where, fix)
    if type.form == "ability":
        if given.kind != "STRING" and given.text != "todo":
            raise error("type", "an ability is a wording", given.where, "put it in double quotes")
        return word.text, given.string
    if type.form == "number":
        return word.text, constants.whole_number(r, given, type.low, type.high)
    if type.form == "flag":
        return word.text, bool(constants.constant(r, given, type))
    index = constants.constant(r, given, r.tree.enums[type.name])
    members = type.values[index : index + 1] if index != NONE else ()
    return word.text, members if type.form == "set" else next(iter(members), None)


def _unrepealed(r: Resolver, found: list[Card]) -> list[Card]:
    book = r.book
    declared = {each.node.parts[0].text for each in book.declared("setting", "seat")}
    for name, node in book.repealed.items():
        if name not in book.successors and name not in declared:
            kept = [card for card in found if spelling(card.name) != spelling(name)]
            if len(kept) == len(found):
                fix = did_you_mean(name, [*book.items, *declared], "name a declaration or a card")
                raise error("name", f"there is no `{name}` to repeal", node.where, fix)
            found = kept
    return found


def _in_scope(r: Resolver, found: list[Card]) -> list[Card]:
    """A scope's box holds the cards that it lists. Others that are named stay, with no copies."""
    lines = settings.scope_lines(r, "cards")
    if not lines:
        return found
    listed: dict[str, int] = {}
    known = {spelling(card.name): card for card in found}
    for line in lines:
        for entry in re.findall(r'(?:["“][^"”]*["”]|[^,"“])+', line.text):
            count, _, name = entry.strip().partition(" ")
            if not re.fullmatch("[0-9]{1,4}", count) or not name:
                count, name = "1", entry.strip()
            if spelling(name) not in known:
                fix = did_you_mean(
                    name, [c.name for c in found], 'write `cards 2 Imp, 1 "Big Imp"`'
                )
                raise error("name", f"there is no card called {name}", line.where, fix)
            listed[spelling(name)] = listed.get(spelling(name), 0) + int(count)
    named = {spelling(node.string) for node in r.book.nodes("NAME", "STRING")}
    texts = [cell for key in listed for cell in known[key].values.values() if isinstance(cell, str)]
    wordings = spelling(" ".join(texts + [line.text for line in settings.scope_lines(r, "given")]))
    return [
        replace(card, copies=listed.get(key, 0))
        for key, card in ((spelling(card.name), card) for card in found)
        if key in listed or key in named or key in wordings
    ]


def _only(r: Resolver, found: list[Card]) -> list[Card]:
    if r.tree.options.only is None:
        return found
    named = {spelling(node.string) for node in r.book.nodes("NAME", "STRING")}
    keys = {card.name: spelling(card.name) for card in found}
    kept = {name for name, key in keys.items() if name in r.tree.options.only or key in named}
    while True:
        cells = [cell for card in found if card.name in kept for cell in card.values.values()]
        texts = spelling(" ".join(cell for cell in cells if isinstance(cell, str)))
        if not (more := {name for name, key in keys.items() if key in texts} - kept):
            return [card for card in found if card.name in kept]
        kept |= more


def _check_names(r: Resolver) -> None:
    if len(r.tree.cards) > MAX_CARDS:
        check_card_count(len(r.tree.cards), r.tree.cards[MAX_CARDS].where)
    seen: dict[str, Card] = {}
    for card in r.tree.cards:
        earlier = seen.setdefault(card.name.casefold(), card)
        if earlier is not card:
            message = f"there is already a card called {earlier.name}, at {earlier.where}"
            fix = "rename one, or mark the later one `replaces` the other"
            r.report(Problem("duplicate", message, card.where, fix))


def _fill_columns(r: Resolver, places: _Places) -> None:
    abilities, headings = Abilities(r), r.tree.columns
    for card in [Card(0, "", 0, {}), *r.tree.cards]:
        for name in sorted(card.values.keys() - headings.keys() - r.doubtful):
            raise error("name", f"cards have no `{name}`", card.where, did_you_mean(name, headings))
        for name, heading in headings.items():
            where = places.get((card.name, name), card.where)
            heading.cells.append(_encoded(abilities, heading, None, where))
            with r.reporting():
                heading.cells[-1] = _encoded(abilities, heading, card.values.get(name), where)
    allowed = [line for each in r.book.declared("cards_may") for line in each.node.each("may_do")]
    for name in headings:
        for line in (line for line in allowed if line.parts[0].text == name):
            for wording in line.parts[1].parts:
                with r.reporting():
                    abilities.number(wording.string, wording.where)
    ability = abilities.finish()
    for heading in headings.values():
        type = ability if heading.type.form == "ability" else heading.type
        heading.type = replace(type, optional=type.form == "enum")


def _encoded(abilities: Abilities, column: Heading, cell: Cell, where: Location) -> list[int]:
    name, type = column.name, column.type
    if type.form == "ability":
        return [abilities.number(str(cell), where) if cell else 0]
    if type.form in ("flag", "number"):
        if cell is not None and not (isinstance(cell, int) and type.low <= cell <= type.high):
            fix = f"it runs from {type.low} to {type.high}"
            raise error("type", f"a card's `{name}` cannot be {cell}", where, fix)
        return [int(cell or 0)]
    members = cell if isinstance(cell, tuple) else (str(cell),) * (cell is not None)
    for member in members:
        if member not in type.values:
            fix = did_you_mean(member, type.values, f"use one of {', '.join(type.values)}")
            raise error("type", f"a card's `{name}` cannot be {member}", where, fix)
    if type.form == "set":
        return [int(value in members) for value in type.values]
    return [type.values.index(members[0]) if members else NONE]
