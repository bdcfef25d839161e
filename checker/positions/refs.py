"""Naming one value: a card by its name and, where needed, its owner, state and zone."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ...grammar.model import Zone
from ...grammar.types import Type
from .names import word
from .table import Held, Table
from .text import Unreadable, match, number, split

Value = tuple[int, ...]

_MOST_COPIES = 999


@dataclass(frozen=True, slots=True)
class Ref:
    """A value as someone wrote it. A card's may fit several cards; any other has a `value`."""

    text: str
    value: Value | None = None
    kind: int = 0
    owner: int | None = None  # a seat
    zone: str | None = None
    holder: str = ""  # the owner's name, which may be an enum's value
    state: str = ""  # what stood in brackets
    nth: int = 0  # from 1, among those that fit the rest


class Refs:
    def __init__(self, table: Table) -> None:
        self._table, self._names = table, table.names

    def read(self, kind: Type, text: str) -> Ref:
        if kind.form == "card":
            return self._card(text)
        if kind.form == "cards":
            found = match(r"(.+?)(?:'s |\.)(.+)", text)
            holder = self._names.find_holder(found[0]) if found else None
            zone = self._names.zones.get(found[1] if found and holder else text)
            return Ref(text, (zone.id, holder[1] if holder else 0))
        value = self._names.read(kind, text)
        return Ref(text, (value,), kind=value if kind.form == "kind" else 0)

    def read_group(self, text: str) -> tuple[Ref, ...]:
        inside = (match(r"\[(.*)\]", text) or [text])[0]
        counted = (self.counted(part) for part in self.items(inside))
        return tuple(ref for count, rest in counted for ref in [self._card(rest)] * count)

    def items(self, text: str) -> list[str]:
        """Parted by commas, and by an `and` that is not in a card's name."""
        names = [name.lower() for name in self._names.cards.exact if " and " in name.lower()]
        parts = []
        for part in split(text, ","):
            whole = any(name in part.lower() for name in names)
            parts += [part] if whole else split(part, "^and | and ")
        return parts

    def counted(self, text: str) -> tuple[int, str]:
        found = match(r"([0-9]{1,9}|an?) (.+)", text)
        if not found or self._names.cards.find(text):
            return 1, text
        count = 1 if (given := number(found[0])) is None else given
        if count > _MOST_COPIES:
            raise Unreadable(f"{count} cards are too many", found[0], f"give up to {_MOST_COPIES}")
        return count, found[1]

    def fitting(self, ref: Ref, values: Sequence[Value], cells: Sequence[int]) -> list[int]:
        """The indexes of the values that it may mean."""
        fit = [index for index, value in enumerate(values) if self._fits(ref, value, cells)]
        return fit[ref.nth - 1 : ref.nth] if ref.nth else fit

    def write(self, kind: Type, value: Value) -> str:
        if kind.form == "card":
            zone = self._table.zones.get(value[1])
            owner = self._table.owner(zone, value[2]) if zone and value[0] else ""
            return f"{owner}'s " * bool(owner) + self._names.card(value[0])
        if kind.form == "cards":
            zone = self._table.zones.get(value[0])
            return self._names.place(zone, value[1]) if zone else "the group"
        return self._names.write(kind, value[0])

    def label(self, values: Sequence[Value], index: int, cells: Sequence[int], me: str) -> str:
        """The fewest words that tell one card from the rest. `me` is the owner who goes unsaid."""
        kind, zone_id, place = values[index]
        zone = self._table.zones.get(zone_id)
        if zone is None or not kind:
            return self._names.card(kind)
        owner = self._table.owner(zone, place)
        rivals = [other for other in values if other[0] == kind and other[1] in self._table.zones]
        owners = {
            other: self._table.owner(self._table.zones[other[1]], other[2]) for other in rivals
        }
        owned = owner and (len(set(owners.values())) > 1 or me not in (owner, "*"))
        before, after = f"{owner}'s " if owned else "", ""
        rivals = [other for other in rivals if not owned or owners[other] == owner]
        if any(other[1] != zone_id for other in rivals):
            after = f" in {zone.name}"
        places = [other[2] for other in rivals if other[1] == zone_id]
        if len(places) > 1 and zone.form != "pile":
            after = self._differences(cells, zone, place, places) + after
        name = self._names.card(kind)
        fit = self.fitting(self._card(before + name + after), values, cells)
        nth = f"{_ordinal(fit.index(index) + 1)} " if len(fit) > 1 else ""
        return before + nth + name + after

    def read_held(self, text: str, zone: Zone) -> list[Held]:
        """Copies of one card, as they lie in that zone."""
        count, text = self.counted(text)
        name, state = match(r"(.+?) ?\((.*)\)", text) or (text, "")
        if (kind := self._names.kind(name)) is None:
            raise self._names.cards.missing(name)
        stated = self._state(zone, state)
        own = dict(stated.state)
        changed = [v for v in self._table.state[zone] if v in own and own[v] != v.array.initial[0]]
        stacks = tuple((stack, cards) for stack, cards in stated.stacks if cards)
        return [Held(kind, tuple((each, own[each]) for each in changed), stacks)] * count

    def write_held(self, cards: Sequence[Held], ordered: bool = False) -> list[str]:
        runs = [(card, 1) for card in cards] if ordered else list(Counter(cards).items())
        return [
            f"{count} " * (count > 1) + self._names.card(card.kind) + self.write_state(card)
            for card, count in runs
        ]

    def write_state(self, card: Held) -> str:
        """In brackets after a space, or nothing."""
        words = []
        for variable, value in card.state:
            name = word(variable.name)
            if variable.type.form == "flag":
                words.append(name if value else f"not {name}")
            else:
                words.append(f"{name} {self._names.write(variable.type, value)}")
        for stack, cards in card.stacks:
            listed = ", ".join(self.write_held(cards, ordered=True))
            words.append(f"{stack.name} {listed if len(cards) == 1 else f'[{listed}]'}")
        return f" ({', '.join(words)})" if words else ""

    def _card(self, text: str) -> Ref:
        names = self._names
        if text.lower() == "none" and names.cards.find(text) is None:
            return Ref(text)
        rest, zone, holder, state, nth = text, None, None, "", 0
        if not names.kind(rest) and (found := match(r"(.+) (?:in|from) (.+)", rest)):
            rest, zone = found[0], found[1]
            if (owned := match(r"(.+?)'s (.+)", zone)) and (holder := names.find_holder(owned[0])):
                zone = owned[1]
            zone = names.zones.get(zone).name
        if found := match(r"(.+?) ?\((.*)\)", rest):
            rest, state = found
        if not names.kind(rest) and (found := match(r"(.+?)(?:'s |\.)(.+)", rest)):
            if (holder := names.find_holder(found[0])) is None:
                raise names.seats.missing(found[0])
            rest = found[1]
        if not names.kind(rest) and (
            found := match(r"([1-9][0-9]{0,3})(?:st|nd|rd|th) (.+)", rest)
        ):
            nth, rest = int(found[0]), found[1]
        if not (kind := names.kind(rest) or names.kind(re.sub("(?i)^(an?|the) ", "", rest))):
            raise names.cards.missing(rest)
        if state:
            self._check_state(state)
        if holder is None:
            return Ref(text, None, kind, None, zone, "", state, nth)
        (form, enum), index = holder
        name = names.game.seats[index] if form == "player" else names.game.enums[enum].values[index]
        return Ref(text, None, kind, index if form == "player" else None, zone, name, state, nth)

    def _check_state(self, text: str) -> None:
        table, failure = self._table, Unreadable("no card of this game has state", text, "drop it")
        for zone in table.zones.values():
            if table.state[zone] or table.stacks[zone]:
                try:
                    self._state(zone, text)
                except Unreadable as bad:
                    failure = bad
                else:
                    return
        raise failure

    def _state(self, zone: Zone, text: str) -> Held:
        """Just what is stated, initial values included."""
        variables = self._names.variables("card", zone.name)
        stacks = {stack.name: stack for stack in self._table.stacks[zone]}
        state, stacked = {}, {}
        for part in split(text, ","):
            first, _, rest = part.partition(" ")
            negated = first.lower() == "not"
            flag = variables.find(rest if negated else part)
            if flag and flag.type.form == "flag":
                state[flag] = int(not negated)
            elif first in stacks:
                listed = (
                    [] if rest == "nothing" else self.items((match(r"\[(.*)\]", rest) or [rest])[0])
                )
                stack = stacks[first]
                stacked[stack] = tuple(c for each in listed for c in self.read_held(each, stack))
            elif not variables.exact:
                fix = "leave out the brackets, or put the card in a zone where cards have state"
                raise Unreadable(f"a card in {zone.name} has no state", part, fix)
            else:
                turned = match(r"(-?[0-9]+) (.+)", part)
                pair = turned[::-1] if turned else match(r"(.+?)(?: ?= ?| )(\"[^\"]*\"|\S+)", part)
                if pair and not variables.find(pair[0]) and variables.find(first):
                    pair = [first, rest]
                variable = variables.get(pair[0] if pair else part)
                if not pair:
                    raise Unreadable(f"`{part}` has no value", part, f"write `{part} 1`")
                state[variable] = self._names.read(variable.type, pair[1])
        return Held(0, tuple(state.items()), tuple(stacked.items()))

    def _fits(self, ref: Ref, value: Value, cells: Sequence[int]) -> bool:
        if ref.value is not None:
            return ref.value == value
        kind, zone_id, place = value
        zone = self._table.zones.get(zone_id)
        if kind != ref.kind or zone is None:
            return kind == ref.kind and not (ref.zone or ref.holder or ref.state)
        if ref.zone not in (None, zone.name) or ref.holder not in (
            "",
            self._table.owner(zone, place),
        ):
            return False
        try:
            stated = self._state(zone, ref.state)
        except Unreadable:
            return False
        return all(cells[each.array.offset + place] == n for each, n in stated.state) and all(
            tuple(self._table.cards(cells, stack, place)) == cards for stack, cards in stated.stacks
        )

    def _differences(self, cells: Sequence[int], zone: Zone, place: int, rivals: list[int]) -> str:
        state, stacks = [], []
        own = dict(self._table.at(cells, zone, place).state)
        for variable in sorted(self._table.state[zone], key=lambda each: each not in own):
            value = cells[variable.array.offset + place]
            same = [other for other in rivals if cells[variable.array.offset + other] == value]
            if same != rivals:
                state.append((variable, value))
                rivals = same
        for stack in self._table.stacks[zone]:
            cards = self._table.cards(cells, stack, place)
            if any(self._table.cards(cells, stack, other) != cards for other in rivals):
                stacks.append((stack, tuple(cards)))
        return self.write_state(Held(0, tuple(state), tuple(stacks)))


def _ordinal(n: int) -> str:
    return (
        f"{n}{'th' if n % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"
    )
