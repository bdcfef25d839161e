"""Reading a position: facts laid over a base."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from ...grammar.core import Position
from ...grammar.errors import Location
from ...grammar.model import Game, Line, Options, Variable, Zone
from ...grammar.types import CARD
from .described import with_option, without_descriptions
from .names import Index, holder_key
from .refs import Refs
from .table import DECKLIST, Held, Place, Table, kinds_in, store
from .text import Unreadable, located, match, number, split
from .waiting import add_waiting, cards_on

_Holder = tuple[tuple[str, str], int]
_THE_GAME: _Holder = ("game", ""), 0
_FORMS = "write `Ann has CARD in ZONE`, `Ann has 3 NUMBER` or `NAME = VALUE`"


@dataclass(frozen=True, slots=True)
class Situation:
    """`stated` are the offsets of the cells that the text spoke of."""

    position: Position
    stated: frozenset[int]
    zones: frozenset[tuple[str, int]]
    readings: Mapping[str, str]


@dataclass(slots=True)
class _Listed:
    where: Location
    cards: list[Held] = field(default_factory=list)
    top: list[Held] = field(default_factory=list)
    whole: bool = False  # the base's cards go


class PositionReader:
    """Reads one position. With `add`, cards join those of the base and come from nowhere."""

    def __init__(self, table: Table, refs: Refs, base: Position, add: bool) -> None:
        self._table, self._refs, self._names = table, refs, table.names
        self._base, self._add = base, add
        self._cells = list(base)
        self._stated: set[int] = set()
        self._readings: dict[str, str] = {}
        self._listed: dict[Place, _Listed] = {}
        self._later: list[tuple[Location, Callable[[], None]]] = []

    def read(self, lines: Iterable[Line], tidy: Callable[[list[int]], Position]) -> Situation:
        for line in lines:
            with located(line.where):
                for fact in split(without_descriptions(line.text), r"[;\n]"):
                    self._fact(re.sub(r"^given |\.$", "", fact), line.where)
        for place, listed in self._listed.items():
            with located(listed.where):
                self._lay(place, listed)
        for where, finish in self._later:
            with located(where):
                finish()
        zones = frozenset((zone.name, holder) for zone, holder in self._listed)
        return Situation(tidy(self._cells), frozenset(self._stated), zones, self._readings)

    def _fact(self, fact: str, where: Location) -> None:
        if (options := with_option(Options(), fact)) is not None:
            self._option(options, fact)
        elif (found := match(r"card (.+)", fact)) and self._names.cards.find(found[0]):
            return  # its description was read before the game was compiled
        elif found := match(r"waiting (.+:.+)", fact):
            text = found[0]
            self._later.append(
                (where, lambda: add_waiting(self._table, self._refs, self._cells, text))
            )
        elif found := match(r"([^=]+?) ?= ?(.+)", fact):
            self._assign(found[0], found[1], where)
        elif found := match(r"(.+?) (?:has|have|holds) (.+)", fact):
            self._has(found[0], found[1], where)
        elif found := match(r"(.+) is (not )?(.+)", fact):
            subject, negated, rest = found
            if not negated and (self._split(subject) or self._variable(_THE_GAME, subject)):
                self._assign(subject, rest, where)
            else:
                self._assign(f"{subject}.{rest}", "no" if negated else "yes", where)
        elif (found := match(r"(not )?(.+)", fact)) and (
            self._split(found[1]) or self._variable(_THE_GAME, found[1])
        ):
            self._assign(found[1], "no" if found[0] else "yes", where)
        else:
            raise Unreadable(f"`{fact}` is not a fact about a position", fact, _FORMS)

    def _option(self, options: Options, fact: str) -> None:
        game = self._table.game
        for name, reading in options.assume:
            self._stated.add(set_reading(game, self._cells, name, reading))
            self._readings[name] = reading
        settled = {(name, each.value) for name, each in game.settings.items()}
        if not settled.issuperset(options.settings) or options.scope not in (
            None,
            game.options.scope,
        ):
            raise Unreadable(f"the game was not loaded with `{fact}`", fact, "use --set or --scope")

    def _variable(self, holder: _Holder, name: str) -> Variable | None:
        return self._names.variables(*holder[0]).find(name)

    def _split(self, text: str) -> tuple[_Holder, Variable] | None:
        """`Ann.name` or `Ann's name`, where that is a variable."""
        found = match(r"(.+)(?:\.|'s )(.+)", text)
        holder = self._names.find_holder(found[0]) if found else None
        variable = self._variable(holder, found[1]) if found and holder else None
        return (holder, variable) if holder and variable else None

    def _assign(self, target: str, value: str, where: Location) -> None:
        found = match(r"(.+)(?:\.|'s )(.+)", target)
        holder = self._names.find_holder(found[0]) if found else _THE_GAME
        if holder is not None:
            name = found[1] if found else re.sub("(?i)^the ", "", target)
            self._set(self._names.variables(*holder[0]).get(name), holder[1], value)
            return
        assert found is not None
        try:
            ref, name = self._refs.read(CARD, found[0]), found[1]
        except Unreadable:
            raise self._subjects().missing(found[0]) from None

        def finish() -> None:
            cards = cards_on(self._table, self._cells)
            for index in self._refs.fitting(ref, cards, self._cells):
                zone = self._table.zones[cards[index][1]]
                if self._table.state[zone]:
                    variable = self._names.variables("card", zone.name).get(name)
                    return self._set(variable, cards[index][2], value)
            raise Unreadable(f"`{ref.text}` is in no field", ref.text, "say where it is as well")

        self._later.append((where, finish))

    def _set(self, variable: Variable, holder: int, text: str) -> None:
        value = self._names.read(variable.type, text)
        if text.lower() == "none" and value < variable.array.low[holder]:
            raise Unreadable(f"{variable.name} is never none", text, "give it a value")
        store(self._cells, variable.array, holder, value, variable.name)
        self._stated.add(variable.array.offset + holder)

    def _subjects(self) -> Index[str]:
        game = self._table.game
        shared = (zone.name for zone in game.zones.values() if zone.holder.form == "game")
        known = [*game.seats, *shared, *self._names.cards.exact]
        return Index("player, zone or card", ((name, name) for name in known))

    def _has(self, subject: str, text: str, where: Location) -> None:
        names, zone = self._names, None
        subject = re.sub("(?i)^the ", "", subject)
        holder = _THE_GAME if subject == "game" else names.find_holder(subject)
        if holder is None:
            found = match(r"(.+?)(?:\.|'s )(.+)", subject)
            if found and (holder := names.find_holder(found[0])):
                zone = names.zones.get(found[1])
            elif zone := names.zones.find(subject):
                holder = _THE_GAME
            elif names.kind(subject.rpartition("'s ")[2]) and (found := match(r"(\S+) (.+)", text)):
                return self._assign(f"{subject}.{found[1]}", found[0], where)
            else:
                raise self._subjects().missing(subject)
        pending: list[str] = []
        items = self._refs.items(text)
        for index, item in enumerate(items):
            item, own, on_top = self._destination(item)
            last = index == len(items) - 1
            if own is None and zone is None and self._amount(holder, item, exactly=not last):
                continue
            pending.append(item)
            if target := own or (zone if last or on_top else None):
                self._list(self._place(holder, target), pending, on_top, where)
                pending = []
        for item in pending:
            if not self._amount(holder, item, exactly=False):
                self._nowhere(holder, item)
        return None

    def _nowhere(self, holder: _Holder, item: str) -> None:
        if found := match(r".+ (?:in|on top of) (.+)", item):
            raise self._names.zones.missing(found[0])
        name = self._refs.counted(item)[1]
        if not self._names.kind(name.partition(" (")[0]):
            raise self._names.variables(*holder[0]).missing(name)
        zones = [z.name for z in self._table.zones.values() if holder_key(z.holder) == holder[0]]
        fix = f"add `in ZONE`, which is one of {', '.join(zones)}"
        raise Unreadable(f"where is `{item}`?", item, fix)

    def _destination(self, item: str) -> tuple[str, Zone | None, bool]:
        on_top = match(r"(.+) on top", item)
        item = on_top[0] if on_top else item
        found = match(r"(.+) (in|on top of|on) (?:the |their |his |her )?(.+)", item)
        if found and found[1] != "in" and (over := match(r"top of (?:the )?(.+)", found[2])):
            found = [found[0], "on top of", over[0]]
        zone = self._names.zones.find(found[2]) if found else None
        if not found or zone is None:
            return item, None, bool(on_top)
        return found[0], zone, bool(on_top) or found[1] == "on top of"

    def _amount(self, holder: _Holder, item: str, exactly: bool) -> bool:
        """Reads `3 name` as a variable. In the midst of a list, a card of that name comes first."""
        amount, _, name = item.partition(" ")
        variables = self._names.variables(*holder[0])
        if (variable := variables.find(item)) and variable.type.form == "flag":
            amount, name = "yes", item
        elif amount != "no" and number(amount) is None:
            return False
        variable = variables.find(name)
        if variable is None or (exactly and name != variable.name and self._names.kind(name)):
            return False
        self._set(
            variable, holder[1], "0" if amount == "no" and variable.type.form != "flag" else amount
        )
        return True

    def _place(self, holder: _Holder, zone: Zone) -> Place:
        if holder_key(zone.holder) != holder[0]:
            owner = self._names.holder(zone.holder, 0)
            form = f"{owner} has CARD in {zone.name}" if owner else f"{zone.name} has CARD"
            form = f"CARD ({zone.name} CARD)" if zone.holder.form == "card" else form
            raise Unreadable(f"whose {zone.name} is meant?", zone.name, f"write `{form}`")
        return zone, holder[1]

    def _list(self, place: Place, items: list[str], on_top: bool, where: Location) -> None:
        listed, zone = self._listed.setdefault(place, _Listed(where)), place[0]
        if on_top and zone.form == "field":
            raise Unreadable(f"{zone.name} has no top", "on top", f"write `in {zone.name}`")
        listed.whole |= zone.form != "field" and not on_top and not self._add
        for item in items:
            if item.lower() in ("nothing", "no cards") or item.startswith("only "):
                listed.whole = True
            if item.lower() not in ("nothing", "no cards"):
                cards = self._refs.read_held(item.removeprefix("only "), zone)
                (listed.top if on_top else listed.cards).extend(cards)

    def _lay(self, place: Place, listed: _Listed) -> None:
        table, (zone, holder) = self._table, place
        before = table.cards(self._cells, zone, holder)
        kept = [] if listed.whole else list(before)
        if zone.form == "field" and not self._add:
            for card in listed.cards:
                if (ousted := self._ousted(card, kept)) is not None:
                    kept.remove(ousted)
        if zone.form == "pile" and not self._add:
            kept = list((Counter(kept) - Counter(listed.top)).elements())
        top = [card.kind for card in listed.top]
        if not listed.whole and self._add:
            top += table.top(self._cells, zone, holder)
        cards = [*listed.top, *listed.cards, *kept]
        table.put(self._cells, zone, holder, cards, top if zone.form == "pile" else ())
        self._stated.update(table.cells(zone, holder))
        if not self._add and zone.name != DECKLIST:
            self._withdraw(place, kinds_in(cards) - kinds_in(before))

    def _ousted(self, card: Held, kept: list[Held]) -> Held | None:
        """The setup's card that this one stands for: itself, or one of a type that no pile has."""
        game = self._table.game
        for other in kept:
            if other.kind == card.kind:
                return other
        column = next((c.name for c in game.columns.values() if c.type.form == "enum"), None)
        sort = [each.values.get(column or "") for each in game.cards]
        if not kept or sort[card.kind - 1] is None:
            return None
        for kind, zone, _ in cards_on(self._table, self._base):
            if self._table.zones[zone].form == "pile" and sort[kind - 1] == sort[card.kind - 1]:
                return None
        return next((other for other in kept if sort[other.kind - 1] == sort[card.kind - 1]), None)

    def _withdraw(self, place: Place, kinds: Counter[int]) -> None:
        """Stated cards came from the owner's piles, or else the game's, where those have any."""
        piles = [
            (zone, holder)
            for zone, holder in self._table.places
            if zone.form == "pile" and zone.name != DECKLIST and (zone, holder) not in self._listed
        ]
        own = [p for p in piles if (p[0].holder, p[1]) == (place[0].holder, place[1])]
        for zone, holder in own + [p for p in piles if p[0].holder.form == "game"]:
            top = self._table.top(self._cells, zone, holder)
            for kind, count in kinds.items():
                cell = zone.array.offset + holder * zone.size + kind - 1
                taken = min(count, self._cells[cell] - top.count(kind))
                self._cells[cell] -= taken
                kinds[kind] -= taken


def set_reading(game: Game, cells: list[int], name: str, reading: str) -> int:
    """Returns the offset of its cell."""
    ambiguity = Index("ambiguity", game.ambiguities.items()).get(name)
    index = Index("reading", ((each, n) for n, each in enumerate(ambiguity.readings))).get(reading)
    if ambiguity.assumed not in (None, ambiguity.readings[index]):
        message = f"`{name}` is already settled as `{ambiguity.assumed}`"
        raise Unreadable(message, reading, "drop this reading, or what settles it")
    cells[ambiguity.array.offset] = index
    return ambiguity.array.offset
