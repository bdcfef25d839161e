"""A position as people would see it on a table, for `play` and the report to draw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ..checker.positions import Notation
from ..checker.positions.table import DECKLIST, Held
from ..checker.positions.waiting import waiting_facts
from ..grammar.core import Position
from ..grammar.model import Card, Holder, Variable, Zone

_IN_STATUS = ("phase", "turn", "over")


class Face(NamedTuple):
    name: str
    printed: str
    state: str


class Heap(NamedTuple):
    name: str
    face_down: bool
    cards: tuple[tuple[Face, int], ...]


class Area(NamedTuple):
    name: str
    values: tuple[str, ...]
    heaps: tuple[Heap, ...]


class Tabletop(NamedTuple):
    status: str
    areas: tuple[Area, ...]


def tabletop(notation: Notation, position: Position) -> Tabletop:
    """A value that is 0, `no` or `none` is left out, unless the game starts with another."""
    table, names = notation.table, notation.names
    values: dict[str, list[str]] = {name: [] for name in ("", *notation.game.seats)}
    heaps: dict[str, list[Heap]] = {name: [] for name in values}

    def place(holder: Holder, index: int) -> tuple[str, str]:
        name = names.holder(holder, index)
        return ("", f"{name} ") if holder.form == "enum" else (name, "")

    for variable, index in table.variables():
        cell = variable.array.offset + index
        if variable.holder.form == "game" and variable.name in _IN_STATUS:
            continue
        if position[cell] != variable.array.initial[index] or _worth_showing(
            notation, variable, cell
        ):
            area, prefix = place(variable.holder, index)
            values[area].append(prefix + _value(notation, variable, position[cell]))
    for zone, index in table.places:
        cards = table.cards(position, zone, index)
        if zone.name != DECKLIST and (cards or zone.holder.form != "enum"):
            area, prefix = place(zone.holder, index)
            heaps[area].append(_heap(notation, zone, prefix, cards))
    areas = [Area(name or "Table", tuple(values[name]), tuple(heaps[name])) for name in values]
    shown = tuple(area for area in areas if area.values or area.heaps)
    return Tabletop("; ".join(_status(notation, position)), shown)


def printed_on(card: Card) -> str:
    parts: list[str] = []
    for column, cell in card.values.items():
        if isinstance(cell, tuple):
            parts += cell
        elif cell is True:
            parts.append(column)
        elif isinstance(cell, int) and cell:
            parts.append(f"{column} {cell}")
        elif isinstance(cell, str):
            parts.append(cell if cell.isidentifier() else f"{column}: {cell.rstrip('.')}")
    return ", ".join(parts).replace("_", " ")


def _worth_showing(notation: Notation, variable: Variable, cell: int) -> bool:
    return variable.type.form == "number" and notation.plain()[cell] != 0


def _value(notation: Notation, variable: Variable, value: int) -> str:
    if variable.type.form == "flag":
        return variable.name if value else f"not {variable.name}"
    return f"{variable.name} {notation.names.write(variable.type, value)}"


def _heap(notation: Notation, zone: Zone, prefix: str, cards: list[Held]) -> Heap:
    faces = Counter(_face(notation, card) for card in cards)
    return Heap(prefix + zone.name, zone.shuffled, tuple(faces.items()))


def _face(notation: Notation, held: Held) -> Face:
    cards = notation.game.cards
    state = [_value(notation, variable, value) for variable, value in held.state]
    for stack, stacked in held.stacks:
        state.append(f"{stack.name}: {', '.join(cards[each.kind - 1].name for each in stacked)}")
    card = cards[held.kind - 1]
    return Face(card.name, printed_on(card), ", ".join(state))


def _status(notation: Notation, position: Position) -> Iterator[str]:
    game = notation.game
    phase, turn, over = (position[game.variable(name).array.offset] for name in _IN_STATUS)
    if over:
        won = game.variable("won", "player").array.offset
        winners = [name for seat, name in enumerate(game.seats) if position[won + seat]]
        yield f"The game is over: {' and '.join(winners) or 'nobody'} won"
    elif phase:
        yield f"{game.seats[turn]}'s turn, {game.variable('phase').type.values[phase]}"
    else:
        yield "Before setup"
    yield from waiting_facts(notation.table, notation.refs, position)
