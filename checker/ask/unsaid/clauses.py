"""Departures in words, each a clause that can follow "unless" or "if"."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from ....grammar.model import Game, Variable
from ...explain import listed, spaced
from ...explain.english import agreeing, possessive, with_article
from ...positions.table import Place
from ..situating.scene import Scene
from .departures import Departure, Departures, Fewer, Just, More, Span, Valued

_NAMED = 3  # cards


def sort_of(game: Game, kinds: Collection[int], among: Collection[int]) -> str:
    """The cards in a few words, by what is printed on them and on no other of `among`."""
    wanted, traits = set(kinds), dict[str, set[int]]()
    if wanted >= set(among) and len(wanted) > 1:
        return "any card"
    for card in (game.cards[kind - 1] for kind in sorted({*among, *kinds})):
        for name, value in card.values.items():
            form = game.columns[name].type.form if name in game.columns else ""
            words = {"flag": [name], "enum": [value], "set": value}.get(form) if value else ()
            for word in words if isinstance(words, list | tuple) else ():
                traits.setdefault(spaced(str(word)), set()).add(card.kind)
    shared, left = list[str](), set(wanted)
    for word, having in sorted(traits.items(), key=lambda trait: -len(trait[1])):
        if having <= wanted and len(having & left) > 1:
            shared.append(word)
            left -= having
    names = [game.cards[kind - 1].name for kind in sorted(left)]
    if len(others := set(among) - wanted) < min(_NAMED, len(names) - 1):
        return f"any card but {listed((game.cards[k - 1].name for k in sorted(others)), 'or')}"
    for word, having in traits.items() if len(shared) + len(names) > 2 else ():
        if wanted < having and len(others := having - wanted) < _NAMED:
            but = listed((game.cards[kind - 1].name for kind in sorted(others)), "or")
            return with_article(f"{word} card other than {but}")
    sorts = [with_article(f"{listed(shared, 'or')} card")] * bool(shared)
    return _few(names, sorts)


def _few(names: list[str], before: Sequence[str] = ()) -> str:
    if len(names) > _NAMED:
        names = [*names[: _NAMED - 1], f"one of {len(names) - _NAMED + 1} others"]
    return listed([*before, *names], "or")


class Clauses:
    def __init__(self, scene: Scene, departures: Departures) -> None:
        self._game, self._departures, self._start = scene.game, departures, departures.start
        self._words, self._table = scene.runtime.words, scene.runtime.notation.table
        self._refs = scene.runtime.notation.refs

    def of(self, facts: Collection[Departure]) -> str:
        return " and ".join(map(self._clause, facts))

    def _clause(self, fact: Departure) -> str:
        match fact:
            case Valued(index, span):
                plain = self._start[span.variable.array.offset + index]
                return self._valued(self._owner(span.variable, index), span, plain)
            case Just(place, cards):
                held = listed(self._refs.write_held(cards, place[0].form == "stack"))
                return f"{self._place(place)} {f'holds just {held}' if cards else 'is empty'}"
            case Fewer(place, kind, count):
                name, had = self._name(kind), self._departures.had(More(place, (kind,)))
                if count == had:
                    return f"{name} is gone from {self._place(place)}"
                return f"{self._place(place)} has at most {had - count} of {name}"
        return self._more(fact)

    def _more(self, fact: More) -> str:
        zone, holder = fact.place
        owner = self._words.holder(zone, holder)
        if fact.instead:
            card = f"{possessive(owner)} " if owner else ""
            return self._state(fact, card + self._name(fact.kinds[0]))
        what = sort_of(self._game, fact.kinds, self._departures.candidates(zone))
        had, one = self._departures.had(More(fact.place, fact.kinds)) > 0, len(fact.kinds) == 1
        what = "a card" if what == "any card" else what
        if fact.count > 1:
            sort = f"of {what}" if one else "cards" if what == "a card" else f"cards, each {what},"
            what = f"{fact.count}{' more' * had} {sort}"
        elif had:
            what = f"another {re.sub(r'^(an?|any) ', '', what)}"
        there = f"{owner} has {what} in {spaced(zone.name)}"
        told = there if owner else f"{self._place(fact.place)} has {what}"
        return f"{told}, and {self._state(fact, 'it')}" if fact.state or fact.stacks else told

    def _state(self, fact: More, card: str) -> str:
        clauses = [self._valued(card, span, span.variable.array.initial[0]) for span in fact.state]
        for stack, cards in fact.stacks:
            names = listed(dict.fromkeys(self._name(each.kind) for each in cards))
            clauses.append(f"{self._words.state(stack, card)} holds {names}")
        return " and ".join(clauses).replace("it's ", "its ")

    def _valued(self, owner: str | None, span: Span, plain: int) -> str:
        variable, words = span.variable, self._words
        rule = variable.name.removesuffix("_used")
        if rule != variable.name and rule in self._game.rules:  # made for a `once per`
            used = f"{words.rule(rule)} has {'already' if span.value else 'not yet'} been used"
            return f"{used} for {owner}" if owner else used
        if variable.type.form == "flag":
            return words.flag(variable, owner, bool(span.value))
        value = words.value(variable.type, [plain if span.outside else span.value])
        if variable.name == "turn" and owner is None:
            return f"it is {possessive(value)} turn"
        if span.among and not span.outside:
            value = _few([words.value(variable.type, [each]) for each in span.among])
        if span.low != span.high and not span.outside:
            array = variable.array
            if span.high == array.high[0] or span.low == array.low[0]:
                value += " or more" if span.value == span.low else " or less"
            else:
                value = f"from {span.low} to {span.high}"
        noun = words.state(variable, owner)
        return f"{noun} {agreeing(noun, 'is')} {'not ' * span.outside}{value}"

    def _owner(self, variable: Variable, index: int) -> str | None:
        if variable.holder.form != "card":
            return self._words.holder(variable, index)
        return self._card_at(variable.holder.name, index)

    def _place(self, place: Place) -> str:
        zone, holder = place
        if zone.holder.form == "card":
            return self._words.state(zone, self._card_at(zone.holder.name, holder))
        return self._words.place(zone, holder)

    def _card_at(self, zone_name: str, slot: int) -> str:
        zone = self._game.zones[zone_name]
        owner, name = (
            self._table.owner(zone, slot),
            self._name(self._start[zone.array.offset + slot]),
        )
        return f"{possessive(owner)} {name}" if owner else name

    def _name(self, kind: int) -> str:
        return self._game.cards[kind - 1].name
