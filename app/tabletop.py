"""A position as people would see it on a table, for `play` and the report to draw."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ..checker.explain import Narrator, Words, sentence, spaced
from ..checker.positions import Notation
from ..checker.positions.table import DECKLIST, Held
from ..grammar.core import Position
from ..grammar.model import Variable, Zone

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
    view, narrator = notation.table, Narrator(notation)
    words = narrator.words
    values: dict[str, list[str]] = {name: [] for name in ("", *map(spaced, notation.game.seats))}
    heaps: dict[str, list[Heap]] = {name: [] for name in values}

    def place(state: Zone | Variable, index: int) -> tuple[str, str]:
        name = words.holder(state, index) or ""
        return ("", f"{name} ") if state.holder.form == "enum" else (name, "")

    for variable, index in view.variables():
        cell = variable.array.offset + index
        if variable.holder.form == "game" and variable.name in _IN_STATUS:
            continue
        usually_set = variable.type.form == "number" and notation.plain()[cell] != 0
        if usually_set or position[cell] != variable.array.initial[index]:
            area, prefix = place(variable, index)
            values[area].append(prefix + words.label(variable, position[cell]))
    for zone, index in view.places:
        cards = view.cards(position, zone, index)
        if zone.name != DECKLIST and (cards or zone.holder.form != "enum"):
            area, prefix = place(zone, index)
            faces = Counter(_face(words, card) for card in cards)
            name = prefix + words.state(zone).removeprefix("the ")
            heaps[area].append(Heap(name, zone.shuffled, tuple(faces.items())))
    areas = [Area(name or "Table", tuple(values[name]), tuple(heaps[name])) for name in values]
    status = [narrator.positions.status(position), *narrator.positions.waiting(position)]
    return Tabletop(sentence("; ".join(status)), tuple(a for a in areas if a.values or a.heaps))


def _face(words: Words, held: Held) -> Face:
    cards = words.game.cards
    state = [words.label(variable, value) for variable, value in held.state]
    for stack, stacked in held.stacks:
        names = ", ".join(cards[each.kind - 1].name for each in stacked)
        state.append(f"{spaced(stack.name)}: {names}")
    card = cards[held.kind - 1]
    return Face(card.name, words.printed(card), ", ".join(state))
