"""Small changes to a position, and which of them would give another answer."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from ...grammar.core import Array, Position
from ...grammar.model import Variable
from ..positions.table import DECKLIST, Held, Place, kinds_in
from .desk import with_cell
from .lumping import named_by
from .scene import Scene
from .text import listed
from .verdict import Reply

_BUILT_IN = ("over", "won", "out", "phases_follow")
_MOST_VALUES = 12  # of an enum, all of which are tried
_FARTHEST = 6  # changes
_NAMED = 3  # cards


@dataclass(frozen=True, slots=True)
class Change:
    position: Position
    fact: str  # what is then so; for a new card, with `{}` in its place
    kinds: tuple[int, ...] = ()  # the new card, and those that the rules at hand take alike
    number: tuple[int, str] | None = None  # the cell and name of a number that went to its bound


class Changes:
    """Only what `reads` holds is changed. `fixed` cells and `unwanted` new cards are left alone."""

    def __init__(
        self, scene: Scene, reads: set[Array], fixed: Collection[int], unwanted: Collection[int]
    ) -> None:
        self._scene, self._reads, self._fixed = scene, reads, fixed
        self._notation = scene.desk.notation
        self._table = self._notation.table
        columns = [name for name, each in scene.game.columns.items() if each.array in reads]
        named = named_by(scene.desk, scene.game.rules)
        alike: dict[object, list[int]] = {}
        for card in scene.game.cards:
            if card.origin == "game" and not card.todo and card.kind not in unwanted:
                traits = tuple(card.values.get(name) for name in columns)
                alike.setdefault(card.kind if card.kind in named else traits, []).append(card.kind)
        self._alike = [tuple(kinds) for kinds in alike.values()]
        self._unwanted = unwanted

    def additions(self, position: Position) -> Iterator[Change]:
        """What a question might have left unsaid."""
        yield from self._of_variables(position, clock=False)
        for place in self.places():
            yield from self._of_cards(position, place, fresh_only=True)
        for place in self.places():
            stated = (place[0].name, place[1]) in self._scene.situation.zones
            if not place[0].shuffled and not (stated and place[0].form == "pile"):
                yield from self._new_cards(position, place)

    def any_kind(self, position: Position) -> Iterator[Change]:
        for place in self.places():
            yield from self._of_cards(position, place, fresh_only=False)
        yield from self._of_variables(position, clock=True)
        for place in self.places():
            yield from self._without_cards(position, place)
        for place in self.places():
            yield from self._new_cards(position, place)

    def nearest(self, start: Position, change: Change, holds: Callable[[Position], bool]) -> Change:
        """Brings a number back from its bound, as far as `holds` stays true."""
        if change.number is None:
            return change
        cell, name = change.number
        kept, lost = change.position[cell], start[cell]
        while abs(kept - lost) > 1:
            middle = (kept + lost) // 2
            kept, lost = (middle, lost) if holds(with_cell(start, cell, middle)) else (kept, middle)
        side = "" if kept == change.position[cell] else " or more" if kept > lost else " or less"
        return Change(with_cell(start, cell, kept), f"{name} is {kept}{side}", number=change.number)

    def cleared(self, start: Position, place: Place, holds: Callable[[Position], bool]) -> str:
        """The fewest cards that must leave the place for `holds` to be true, if that does it."""
        cards = self._table.cards(start, *place)
        kept = [card for card in cards if card.kind in self._unwanted]
        if place[0].shuffled or kept == cards or not holds(self._holding(start, place, kept)):
            return ""
        gone = []
        for card in (card for card in cards if card.kind not in self._unwanted):
            if holds(self._holding(start, place, [*kept, card])):
                kept.append(card)
            else:
                gone.append(Held(card.kind))
        names = listed(self._notation.refs.write_held(gone) or ["nothing"])
        return f"{names} are gone from {self._notation.names.place(*place)}"

    def told(self, changes: Sequence[Change]) -> list[str]:
        """New cards that go to one place are told together, by what they share."""
        facts: dict[str, list[int]] = {}
        for change in changes:
            facts.setdefault(change.fact, []).extend(change.kinds)
        return [fact.format(self.any_of(k)) if k else fact for fact, k in facts.items()]

    def any_of(self, kinds: list[int]) -> str:
        game, wanted = self._scene.game, set(kinds)
        cards = [c for c in game.cards if c.origin == "game" and c.kind not in self._unwanted]
        traits: dict[str, set[int]] = {}
        for card in cards:
            for name, value in card.values.items():
                form = game.columns[name].type.form if name in game.columns else ""
                words = {"flag": [name], "enum": [value], "set": value}.get(form) if value else ()
                for word in words if isinstance(words, list | tuple) else ():
                    traits.setdefault(str(word).replace("_", " "), set()).add(card.kind)
        if len(wanted) == len(cards) > 1:
            return "any card"
        shared, left = list[str](), set(wanted)
        for word, having in sorted(traits.items(), key=lambda trait: -len(trait[1])):
            if having <= wanted and len(having & left) > 1:
                shared.append(word)
                left -= having
        names = [game.cards[kind - 1].name for kind in sorted(left)]
        if len(names) > _NAMED:
            names[_NAMED - 1 :] = [f"one of {len(names) - _NAMED + 1} others"]
        sorts = (
            [f"{'an' if shared[0][0] in 'aeiou' else 'a'} {listed(shared, 'or')} card"]
            if shared
            else []
        )
        return listed(sorts + names, "or")

    def places(self) -> list[Place]:
        return [
            (zone, holder)
            for zone, holder in self._table.places
            if zone.array in self._reads and zone.name != DECKLIST
        ]

    def _of_variables(self, position: Position, clock: bool) -> Iterator[Change]:
        for variable, holder in self._table.variables():
            cell = variable.array.offset + holder
            skipped = variable.name in _BUILT_IN or (
                variable.name in ("turn", "phase") and not clock
            )
            if skipped or variable.array not in self._reads or cell in self._fixed:
                continue
            name = self._notation.names.variable(variable, holder)
            for value in self._values(variable, holder, position[cell]):
                if variable.name != "phase" or value:
                    yield self._set(position, cell, name, variable, value)

    def _of_cards(self, position: Position, place: Place, fresh_only: bool) -> Iterator[Change]:
        zone, holder = place
        seen = set()
        for slot in (
            range(holder * zone.size, (holder + 1) * zone.size) if zone.form != "pile" else ()
        ):
            card = self._table.at(position, zone, slot)
            if not card.kind or card in seen:
                continue
            seen.add(card)
            owner = self._table.owner(zone, slot)
            called = f"{owner}'s " * bool(owner) + self._scene.game.cards[card.kind - 1].name
            for variable in self._table.state[zone]:
                cell, array = variable.array.offset + slot, variable.array
                if array in self._reads and not (
                    fresh_only and position[cell] != array.initial[slot]
                ):
                    for value in self._values(variable, slot, position[cell]):
                        yield self._set(
                            position, cell, f"{called}.{variable.name}", variable, value
                        )

    def _values(self, variable: Variable, index: int, now: int) -> list[int]:
        low, high = variable.array.low[index], variable.array.high[index]
        if variable.type.form == "number":
            return [value for value in (low, high) if value != now]
        return [value for value in range(low, high + 1) if value != now][:_MOST_VALUES]

    def _set(self, at: Position, cell: int, name: str, variable: Variable, value: int) -> Change:
        if variable.type.form == "number":
            return Change(with_cell(at, cell, value), "", number=(cell, name))
        fact = f"{name} is {self._notation.names.write(variable.type, value)}"
        if variable.type.form == "flag" and "." in name:
            fact = flag_said(name.rpartition(".")[0], variable, bool(value))
        rule = variable.name.removesuffix("_used")
        if rule != variable.name and rule in self._scene.game.rules:  # made for a `once per`
            fact = f"`{rule}` has {'already' if value else 'not yet'} been used"
            fact += f" for {name.rpartition('.')[0]}" * ("." in name)
        return Change(with_cell(at, cell, value), fact)

    def _without_cards(self, position: Position, place: Place) -> Iterator[Change]:
        cards = self._table.cards(position, *place)
        for card in dict.fromkeys(cards) if not place[0].shuffled else ():
            if card.kind not in self._unwanted:
                rest = list(cards)
                rest.remove(card)
                name = self._scene.game.cards[card.kind - 1].name
                name = f"one {name}" if any(each.kind == card.kind for each in rest) else name
                where = self._notation.names.place(*place)
                yield Change(self._holding(position, place, rest), f"{name} is gone from {where}")

    def _new_cards(self, position: Position, place: Place) -> Iterator[Change]:
        zone, holder = place
        cards = self._table.cards(position, zone, holder)
        owner = self._notation.names.holder(zone.holder, holder)
        fact = f"{owner} has {{}} in {zone.name}" if owner else f"{zone.name} has {{}}"
        for kinds in self._alike if zone.form == "pile" or len(cards) < zone.size else ():
            cell = holder * zone.size + kinds[0] - 1
            if self._scene.desk.beyond_the_box(kinds[0], 1 + kinds_in(cards)[kinds[0]]):
                continue
            if zone.form != "pile" or position[zone.array.offset + cell] < zone.array.high[cell]:
                more = self._holding(position, place, [Held(kinds[0]), *cards])
                again = len(kinds) == 1 and any(card.kind == kinds[0] for card in cards)
                yield Change(more, fact.replace("{}", "another {}") if again else fact, kinds)

    def _holding(self, position: Position, place: Place, cards: list[Held]) -> Position:
        cells = list(position)
        self._table.put(cells, *place, cards)
        return self._scene.desk.runner.tidy(cells)


def turning(
    changes: Changes, start: Position, answer: Reply, reply: Callable[[Position], Reply | None]
) -> list[tuple[Change, Reply]]:
    """The additions that give another answer. `reply` gives None where it cannot tell."""
    found = []
    for change in changes.additions(start):
        if (other := reply(change.position)) not in (None, answer):
            near = changes.nearest(start, change, lambda at: reply(at) not in (None, answer))
            found.append((near, other if near is change else reply(near.position)))
    return [(change, other) for change, other in found if other is not None]


def mending(
    changes: Changes, start: Position, faults: Callable[[Position], int | None]
) -> list[list[str]]:
    """Ways to bring `faults` down to 0: any single changes, or else one short run of them."""
    made: list[str] = []
    position, now = start, faults(start)
    for _ in range(_FARTHEST):
        tried = [
            (n, c) for c in changes.any_kind(position) if (n := faults(c.position)) is not None
        ]
        least = min((n for n, _ in tried), default=None)
        if now is None or least is None or least >= now:
            return _by_clearing(changes, position, faults, made)
        best = [
            changes.nearest(position, change, _at_most(faults, least))
            for count, change in tried
            if count == least
        ]
        if least == 0:
            return [[*made, fact] for fact in changes.told(best)]
        made.append(changes.told(best)[0])
        position, now = best[0].position, least
    return []


def _by_clearing(
    changes: Changes, start: Position, faults: Callable[[Position], int | None], made: list[str]
) -> list[list[str]]:
    """Where several cards each stand in the way, no one change helps: all go, and some return."""
    now = faults(start)
    for place in changes.places():
        gone = changes.cleared(start, place, lambda at: faults(at) == 0) if now else None
        if gone:
            return [[*made, gone]]
    return []


def _at_most(faults: Callable[[Position], int | None], most: int) -> Callable[[Position], bool]:
    return lambda position: (count := faults(position)) is not None and count <= most


def flag_said(subject: str, variable: Variable, value: bool) -> str:
    words = (variable.reads or [variable.name.replace("_", " ")])[0]
    if words.startswith("has "):
        return f"{subject} has {'not ' * (not value)}{words.removeprefix('has ')}"
    if variable.reads or (words.endswith("ed") and " " not in words):
        return f"{subject} is {'not ' * (not value)}{words}"
    return f"{subject}.{variable.name} is {'yes' if value else 'no'}"
