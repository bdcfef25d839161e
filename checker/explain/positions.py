"""A position, and what changed between two, as clauses."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from ...grammar import tree as t
from ...grammar.core import Array, Position
from ...grammar.model import Variable, Zone
from ..positions import Notation
from ..positions.table import DECKLIST, Held
from . import english
from .english import agreeing, listed, possessive, spaced
from .words import Words

_MOST_NAMED = 8  # kinds of card in one list; more are only counted
_STATUS = ("phase", "turn", "over")

_Owned = tuple[str, str | None]  # a place in words, and whose it is
# The variables that the language keeps for `during … next turn`, `until`, `once per` and `grant`.
_KEPT = re.compile(r"(.+?)_(in_next_turn_of|next_turn|until_end_of_.+|used|granted)(_\d+)?")


class Change(NamedTuple):
    said: str
    denied: str  # for another outcome, in which it does not happen
    decisive: bool = False  # somebody wins or is out, or the game ends


class PositionWords:
    def __init__(self, notation: Notation, words: Words) -> None:
        self._view, self._words, self._game = notation.table, words, notation.game
        states = (each for each in self._game.tree.state if isinstance(each, t.State))
        self._declared = {name: each for each in states for name in each.names}

    def status(self, position: Position) -> str:
        """Such as "it is Ann's turn, in the main phase"."""
        game, words = self._game, self._words
        phase, turn, over = (position[game.variable(name).array.offset] for name in _STATUS)
        if over:
            won = game.variable("won", "player").array
            winners = [words.seat(n) for n in range(won.size) if position[won.offset + n]]
            verb = "have" if len(winners) > 1 else "has"
            return f"the game is over, and {listed(winners) or 'nobody'} {verb} won"
        if not phase:
            return "the game is not yet set up"
        phases = game.variable("phase").type.values
        within = f", in {words.phase(phases[phase])}" if phases[phase] in game.signatures else ""
        return f"it is {possessive(words.seat(turn))} turn{within}"

    def waiting(self, position: Position) -> Iterator[str]:
        return (f"others may respond as {each}" for each in self.under_way(position))

    def under_way(self, position: Position) -> Iterator[str]:
        """The actions that wait for responses, oldest first."""
        waiting, words = self._game.waiting, self._words
        for depth in range(waiting.depth) if waiting else ():
            assert waiting is not None
            if action := position[waiting.action.offset + depth]:
                name, first = (
                    waiting.actions[action - 1],
                    waiting.value.offset + depth * waiting.width,
                )
                kinds = enumerate((each.type for each in waiting.parameters[name]), first)
                arguments = [words.value(kind, [position[cell]]) for cell, kind in kinds]
                actor = words.seat(position[waiting.actor.offset + depth])
                said = words.say(name, arguments, me=actor)
                yield said if actor in said else f"{possessive(actor)} {said}"

    def facts(self, position: Position, about: Collection[Array] | None = None) -> list[str]:
        """What lies where, and the values that are set. With `about`, only those arrays."""
        told = []
        for zone, holder in self._view.places:
            arrays = [zone.array, *(each.array for each in self._view.state[zone])]
            if zone.name == DECKLIST or (about is not None and not any(a in about for a in arrays)):
                continue
            cards, place = self._view.cards(position, zone, holder), self._words.place(zone, holder)
            if cards:
                told.append(f"{place} {agreeing(place, 'has')} {self._cards(cards, zone.shuffled)}")
            elif about is not None and zone.holder.form != "enum":
                told.append(f"{place} {agreeing(place, 'is')} empty")
        for variable, holder in self._variables():
            value = position[variable.array.offset + holder]
            asked = about is not None and variable.array in about
            notable = value != variable.array.initial[holder]
            if (notable and about is None) or (asked and (notable or _is_an_amount(variable))):
                told.append(self.variable(variable, self._words.holder(variable, holder), value))
        return [*filter(None, told), *self.waiting(position)]

    def changes(self, before: Position, after: Position) -> list[Change]:
        """A flag that lapses as the turn ends goes without saying."""
        turn, over = (self._game.variable(name).array.offset for name in ("turn", "over"))
        passed = after[turn] != before[turn] and after[turn] >= 0
        told = list(self._card_changes(before, after, passed))
        for variable, holder in self._variables():
            old, new = (each[variable.array.offset + holder] for each in (before, after))
            told += self._change(variable, self._words.holder(variable, holder), old, new, passed)
        if after[over] and not before[over]:
            told.append(Change("the game ends", "the game goes on", True))
        elif passed:
            goes = f"to {self._words.seat(after[turn])}"
            told.append(Change(f"the turn goes {goes}", f"the turn does not go {goes}"))
        waiting = list(self.waiting(after))[len(list(self.waiting(before))) :]
        return told + [Change(each, "nothing waits for a response") for each in waiting]

    def variable(self, variable: Variable, owner: str | None, value: int) -> str:
        """Empty for a note that only undoes or holds another variable's change."""
        words, kept = self._words, _KEPT.fullmatch(variable.name)
        if kept and variable.name not in self._declared:
            return self._kept(kept[1], kept[2], owner, value)
        if variable.type.form == "flag":
            return words.flag(variable, owner, bool(value))
        noun = words.state(variable, owner)
        return f"{noun} {agreeing(noun, 'is')} {words.value(variable.type, [value])}"

    def _kept(self, name: str, what: str, owner: str | None, value: int) -> str:
        words, whose = self._words, f" for {owner}" * bool(owner)
        if what == "used":
            return f"{words.rule(name)} is {'used up' if value else 'unused'}{whose}"
        if what == "granted":
            uses = f"{value} use{'s' * (value != 1)}"
            return f"{words.rule(name)} has {uses} left{whose}"
        if what != "in_next_turn_of" or value < 0 or not (state := self._declared.get(name)):
            return ""
        when = f"in {possessive(words.seat(value))} next turn"
        if state.type.form == "flag" and not state.initial:
            return f"{words.flag(state, owner)} {when}"
        return f"{words.state(state, owner)} will change {when}"

    def _variables(self) -> Iterator[tuple[Variable, int]]:
        for variable, holder in self._view.variables():
            if variable.holder.form != "game" or variable.name not in _STATUS:
                yield variable, holder

    def _change(
        self, variable: Variable, owner: str | None, old: int, new: int, turn_passed: bool
    ) -> Iterator[Change]:
        lapsed = turn_passed and variable.lasts and new == variable.array.initial[0]
        if old == new or (lapsed and variable.type.form == "flag"):
            return
        now, was = (self.variable(variable, owner, each) for each in (new, old))
        of_a_seat = variable.holder.form == "player"
        if of_a_seat and variable.name == "won" and new:
            yield Change(f"{owner} wins", f"{owner} does not win", True)
        elif variable.type.form == "number" and variable.name in self._declared:
            noun = self._words.state(variable, owner)
            goes = f"{noun} {agreeing(noun, 'goes')} from {old} to {new}"
            yield Change(goes, f"{noun} {agreeing(noun, 'stays')} at {old}")
        elif now:
            denied = was or f"it is not so that {now}"
            yield Change(f"now {now}", denied, of_a_seat and variable.name == "out")

    def _card_changes(self, before: Position, after: Position, passed: bool) -> Iterator[Change]:
        left: dict[int, list[_Owned]] = {}
        arrived: list[tuple[int, _Owned]] = []
        restated: list[Change] = []

        def compare(place: _Owned, old: Sequence[Held], new: Sequence[Held]) -> None:
            missing = list((Counter(old) - Counter(new)).elements())
            for card in (Counter(new) - Counter(old)).elements():
                alike = [other for other in missing if other.kind == card.kind]
                was = max(alike, key=lambda c: len(set(c.state) & set(card.state)), default=None)
                if was is None:
                    arrived.append((card.kind, place))
                else:
                    missing.remove(was)
                restated.extend(self._state_changes(place[1], was or Held(card.kind), card, passed))
                compare_stacks(place[1], card.kind, was or Held(0), card)
            for card in missing:
                left.setdefault(card.kind, []).append(place)
                compare_stacks(place[1], card.kind, card, Held(0))

        def compare_stacks(owner: str | None, kind: int, old: Held, new: Held) -> None:
            were, are = dict(old.stacks), dict(new.stacks)
            for stack in {**were, **are}:
                place = self._stack(stack, self._card(kind, owner)), owner
                compare(place, were.get(stack, ()), are.get(stack, ()))

        for zone, holder in self._view.places:
            place = self._words.place(zone, holder), self._words.holder(zone, holder)
            compare(place, *(self._view.cards(each, zone, holder) for each in (before, after)))
        routes: dict[tuple[str, str], list[Held]] = {}
        for kind, (target, owner) in arrived:
            origins = left.get(kind) or [("", None)]
            origin = next((each for each in origins if each[1] == owner), origins[0])
            origins.remove(origin)
            routes.setdefault((origin[0], target), []).append(Held(kind))
        for kind, origins in left.items():
            for origin in origins:
                routes.setdefault((origin[0], ""), []).append(Held(kind))
        shuffled = {self._words.place(*each) for each in self._view.places if each[0].shuffled}
        for (source, target), cards in routes.items():
            named = self._cards(cards, not source and target in shuffled)
            if not source:
                gets, does = agreeing(target, "gets"), agreeing(target, "does")
                yield Change(f"{target} {gets} {named}", f"{target} {does} not get {named}")
            else:
                goes, does = ("goes", "does") if len(cards) == 1 else ("go", "do")
                way = f"to {target}" if target else "out of the game"
                yield Change(f"{named} {goes} from {source} {way}", f"{named} {does} not go {way}")
        yield from restated

    def _state_changes(
        self, owner: str | None, old: Held, new: Held, passed: bool
    ) -> Iterator[Change]:
        were, are = dict(old.state), dict(new.state)
        for variable in {**were, **are}:
            was, now = (each.get(variable, variable.array.initial[0]) for each in (were, are))
            yield from self._change(variable, self._card(new.kind, owner), was, now, passed)

    def _card(self, kind: int, owner: str | None) -> str:
        name = self._game.cards[kind - 1].name
        return f"{possessive(owner)} {name}" if owner else name

    def _stack(self, stack: Zone, card: str) -> str:
        if spaced(stack.name) in english.PREPOSITIONS:
            return f"the stack {spaced(stack.name)} {card}"
        return self._words.state(stack, card)

    def _cards(self, cards: Iterable[Held], face_down: bool = False) -> str:
        copies = Counter(cards)
        if len(copies) > _MOST_NAMED or (face_down and copies.total() > _MOST_NAMED):
            return f"{copies.total()} cards"
        return listed(
            f"{count} " * (count > 1) + self._card(card.kind, None) + self._state(card)
            for card, count in copies.items()
        )

    def _state(self, card: Held) -> str:
        parts = [self._words.label(variable, value) for variable, value in card.state]
        parts += [f"{spaced(stack.name)}: {self._cards(cards)}" for stack, cards in card.stacks]
        return f" ({', '.join(parts)})" if parts else ""


def _is_an_amount(variable: Variable) -> bool:
    return variable.type.form == "number" and variable.holder.form != "enum"
