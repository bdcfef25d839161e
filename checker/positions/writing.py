"""Writing a position, and what changed between two."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from ...grammar.core import Position
from ...grammar.model import Game, Variable, Zone
from .described import described_in
from .facts import Holds, quote
from .refs import Refs
from .table import Held, Place, Table, kinds_in
from .text import Unreadable
from .waiting import add_waiting, waiting_facts, waits_in

LISTED = 6  # more cards than this that move together are only counted


def position_facts(
    table: Table,
    refs: Refs,
    position: Position,
    plain: Position,
    build: Callable[[list[Holds]], Position],
    cells: Collection[int] | None,
) -> list[str]:
    """A pile is left out where reading the rest gives it, as with a deck that was drawn from."""
    facts = [
        f"{table.names.variable(each, holder)} = {table.names.write(each.type, position[cell])}"
        for each, holder in table.variables()
        if position[cell := each.array.offset + holder] != plain[cell]
        and (cells is None or cell in cells)
    ]

    def differs(place: Place, other: Position) -> bool:
        own = table.cells(*place)
        return any(position[c] != other[c] for c in own if cells is None or c in cells)

    def zone_facts(places: Collection[Place]) -> list[Holds]:
        chosen = [place for place in table.places if place in places]
        return _zone_facts(table, refs, position, plain, chosen)

    stated = {
        place
        for place in table.places
        if differs(place, plain)
        and (
            place[0].form != "pile"
            or kinds_in(table.cards(position, *place)) - kinds_in(table.cards(plain, *place))
        )
    }
    while True:
        meant = build(zone_facts(stated))
        wrong = {place for place in table.places if place not in stated and differs(place, meant)}
        if not wrong:
            return facts + _by_owner(zone_facts(stated)) + waiting_facts(table, refs, position)
        stated |= wrong


def _zone_facts(
    table: Table, refs: Refs, position: Position, plain: Position, places: list[Place]
) -> list[Holds]:
    facts = []
    for zone, holder in places:
        top = [Held(kind) for kind in table.top(position, zone, holder)]
        cards = table.cards(position, zone, holder)
        if top:
            cards = list((Counter(cards) - Counter(top)).elements())
        only = False
        if zone.form == "field":
            cards, only = _beyond_setup(table, cards, table.cards(plain, zone, holder))
        owner, listed = (
            table.names.holder(zone.holder, holder),
            refs.listed(cards, zone.form == "stack"),
        )
        facts.append(Holds(owner, zone.name, listed, only=only))
        facts += [Holds(owner, zone.name, refs.listed(top, ordered=True), on_top=True)] * bool(top)
    return facts


def _by_owner(facts: list[Holds]) -> list[str]:
    """One fact for each seat: `Ann has Imp in hand, Wall in field`."""
    parts: dict[str, list[str]] = {}
    for fact in facts:
        subject, _, rest = str(fact).partition(" has ")
        parts.setdefault(subject, []).append(rest)
    shared = {fact.zone for fact in facts if not fact.owner}
    return [
        f"{subject} has " + (f"; {subject} has " if subject in shared else ", ").join(rests)
        for subject, rests in parts.items()
    ]


def _beyond_setup(table: Table, cards: list[Held], setup: list[Held]) -> tuple[list[Held], bool]:
    """What must be said of a field, and whether `only` must come before it."""
    if not setup:
        return cards, False
    new = list((Counter(cards) - Counter(setup)).elements())
    first = next((c.name for c in table.game.columns.values() if c.type.form == "enum"), "")

    def sorts(held: Iterable[Held]) -> set[object]:
        return {table.game.cards[c.kind - 1].values.get(first) or c.kind for c in held}

    if not Counter(setup) - Counter(cards) and not sorts(new) & sorts(setup):
        return new, False
    missing = Counter(c.kind for c in setup) - Counter(c.kind for c in cards)
    return cards, bool(missing)


def option_facts(game: Game, every_setting: bool) -> list[str]:
    scope = [f"scope {game.options.scope}"] if game.options.scope else []
    return scope + [
        f"set {name} = {each.value}"
        for name, each in game.settings.items()
        if each.value != each.default or (every_setting and len(each.choices) > 1)
    ]


def reading_facts(game: Game, position: Position, named: Collection[str]) -> list[str]:
    assumed = dict(game.options.assume)
    return [
        f"assume {name} = {each.readings[position[each.array.offset]]}"
        for name, each in game.ambiguities.items()
        if name in assumed or (not each.assumed and (name in named or position[each.array.offset]))
    ]


def card_facts(game: Game, used: Callable[[str], bool] = lambda name: True) -> list[str]:
    invented = [card for card in game.cards if card.origin != "game"]
    return [
        str(described_in(game, card))
        for card in invented
        if card.copies or used(card.name) or used(quote(card.name))
    ]


class Differences(NamedTuple):
    routes: dict[tuple[str, str], list[Held]]  # the cards that went from one place to another
    others: list[tuple[int, str]]  # each with the card that it names, or 0


def changes(table: Table, refs: Refs, before: Position, after: Position) -> list[str]:
    routes, others = differences(table, refs, before, after)
    return [
        route_text(
            f"{len(cards)} cards" if len(cards) > LISTED else ", ".join(refs.write_held(cards)),
            *route,
        )
        for route, cards in routes.items()
    ] + [text for _, text in others]


def route_text(cards: str, origin: str, place: str) -> str:
    return f"{cards}: {origin} -> {place}" if origin else f"{cards} -> {place}"


def differences(table: Table, refs: Refs, before: Position, after: Position) -> Differences:
    names = table.names
    lost: dict[int, list[str]] = {}
    gained: list[tuple[Held, str]] = []
    restated: list[tuple[int, str]] = []

    def compare(label: str, owner: str, old: Sequence[Held], new: Sequence[Held]) -> None:
        gone = list((Counter(old) - Counter(new)).elements())
        for card in (Counter(new) - Counter(old)).elements():
            same = [other for other in gone if other.kind == card.kind]
            was = max(same, key=lambda c: len(set(c.state) & set(card.state)), default=None)
            if was is None:
                gained.append((card, label))
            else:
                gone.remove(was)
                if said := _state_changes(table, was, card):
                    restated.append((card.kind, f"{owner}{names.card(card.kind)}: {said}"))
            stacks(owner, card.kind, was or Held(0), card)
        for card in gone:
            lost.setdefault(card.kind, []).append(label)
            stacks(owner, card.kind, card, Held(0))

    def stacks(owner: str, kind: int, old: Held, new: Held) -> None:
        were, are = dict(old.stacks), dict(new.stacks)
        for stack in {**were, **are}:
            label = f"{stack.name} {owner}{names.card(kind)}"
            compare(label, owner, were.get(stack, ()), are.get(stack, ()))

    for zone, holder in table.places:
        owner = names.holder(zone.holder, holder)
        held = table.cards(before, zone, holder), table.cards(after, zone, holder)
        compare(names.place(zone, holder), f"{owner}'s " * bool(owner), *held)
    routes: dict[tuple[str, str], list[Held]] = {}
    for card, place in gained:
        origins = lost.get(card.kind) or [""]
        origin = next((o for o in origins if o.split("'")[0] == place.split("'")[0]), origins[0])
        origins.remove(origin)
        routes.setdefault((origin, place), []).append(Held(card.kind, card.state))
    for kind, origins in lost.items():
        for origin in origins:
            routes.setdefault((origin, "out of the game"), []).append(Held(kind))
    for each, holder in table.variables():
        old, new = before[each.array.offset + holder], after[each.array.offset + holder]
        if old != new:
            text = _change(table, names.variable(each, holder), each, old, new)
            restated.append((new if each.type.form == "kind" else 0, text))
    waited = waiting_facts(table, refs, before)
    waits = [(0, text) for text in waiting_facts(table, refs, after)[len(waited) :]]
    return Differences(routes, restated + waits)


def _change(table: Table, name: str, variable: Variable, old: int, new: int) -> str:
    if variable.type.form == "number":
        return f"{name} {old} -> {new}"
    return f"{name} = {table.names.write(variable.type, new)}"


def _state_changes(table: Table, old: Held, new: Held) -> str:
    were, are, said = dict(old.state), dict(new.state), []
    for variable in {**were, **are}:
        first = variable.array.initial[0]
        was, now = were.get(variable, first), are.get(variable, first)
        if was != now and variable.type.form == "flag":
            said.append(variable.name if now else f"no longer {variable.name}")
        elif was != now:
            said.append(_change(table, variable.name, variable, was, now))
    return ", ".join(said)


def carried(table: Table, position: Position, other: Table) -> list[int] | None:
    """What `other` has no name for is dropped, unless it is a card or a value in use."""
    cells = list(other.game.program.blank())
    variables = {(v.name, v.holder.form, v.holder.name): v for v in other.game.variables}

    def value(variable: Variable, own: int) -> tuple[Variable, int] | None:
        twin = variables.get((variable.name, variable.holder.form, variable.holder.name))
        if twin is None:
            return None
        return twin, other.names.read(twin.type, table.names.write(variable.type, own))

    def kind(own: int) -> int:
        return other.names.cards.get(table.names.card(own))

    def zone(own: Zone) -> Zone:
        return other.names.zones.get(own.name)

    def held(card: Held) -> Held:
        state = tuple(pair for each, own in card.state if (pair := value(each, own)))
        stacks = tuple((zone(stack), tuple(map(held, cards))) for stack, cards in card.stacks)
        return Held(kind(card.kind), state, stacks)

    try:
        for variable, holder in table.variables():
            if pair := value(variable, position[variable.array.offset + holder]):
                array = pair[0].array
                if holder >= array.size or not array.low[holder] <= pair[1] <= array.high[holder]:
                    return None
                cells[array.offset + holder] = pair[1]
        for own, holder in table.places:
            if cards := [held(card) for card in table.cards(position, own, holder)]:
                if holder >= zone(own).holder.count:
                    return None
                top = [kind(each) for each in table.top(position, own, holder)]
                other.put(cells, zone(own), holder, cards, top)
        for name, ambiguity in table.game.ambiguities.items():
            twin = other.game.ambiguities.get(name)
            reading = ambiguity.readings[position[ambiguity.array.offset]]
            if twin and not twin.assumed and reading in twin.readings:
                cells[twin.array.offset] = twin.readings.index(reading)
        for fact in waits_in(table, Refs(table), position):
            add_waiting(other, Refs(other), cells, fact)
    except Unreadable:
        return None
    return cells
