"""What a question says of one deck or one group of cards, as conditions on its contents."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ....grammar.model import Signature
from ...ask.question import Extreme
from ...ask.verdict import NO, YES, Reply
from ..meaning import (
    ANY,
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Mode,
    Place,
    Pronoun,
    Quantity,
    Several,
    Trait,
    UnclearError,
    spread,
)
from ..scenes.calls import Call, Extras
from ..scenes.survey import Survey
from ..scenes.telling import Teller
from ..scenes.traits import condition

DECK = "me.decklist"
INCLUDING = ("use", "put", "include", "play", "used", "belong", "fit")
FEWEST_LISTED = 3  # cards in a list that is the whole group, and not just part of one


def listed(things: Any) -> list[Cards]:
    cards = spread(things)
    if not cards or not all(isinstance(each, Cards) and not each.clauses for each in cards):
        raise UnclearError
    return cards


def counting(cards: Cards, *zones: str) -> str:
    if cards.rank or cards.only or cards.sole:
        raise UnclearError
    test = condition(cards.traits, cards.name)
    domain = zones[0] if len(zones) == 1 else f"({', '.join(zones)})"
    return f"(count c in {domain}{f' where {test}' * bool(test)})"


def _singles(cards: Cards, zone: str) -> str:
    """How many of them have no second copy there."""
    test = "".join(f" and {each}" for each in [condition(cards.traits, cards.name)] if each)
    return f"(count c in {zone} where (count d in {zone} where d.name = c.name) = 1{test})"


def numbering(cards: Cards, *zones: str, exactly: bool = True) -> str:
    count = cards.count or ANY
    if count.value is None or cards.article in ("every", "which", "another", "each"):
        raise UnclearError
    compare = ">=" if count.compare == "=" and count.value and not exactly else count.compare
    counted = _singles(cards, zones[0]) if cards.article == "different" else counting(cards, *zones)
    return f"{counted} {compare} {count.value}"


def number_in(cards: Cards) -> int:
    count = cards.count or Count(1)
    if (
        count.value is None
        or count.compare != "="
        or (cards.plural and not cards.count and not cards.name)
    ):
        raise UnclearError
    return count.value


def _whether(reply: Reply) -> Reply:
    return YES if reply == 1 else NO if reply == 0 else reply


class Contents:
    """Of the group that `action` takes or, with none, of a player's deck."""

    def __init__(self, survey: Survey, action: Signature | None = None) -> None:
        self.survey, self.action = survey, action
        groups = (p.name for p in action.parameters if p.type.form == "cards") if action else ()
        self.name = next(iter(groups), DECK)
        self.cards: list[Cards] = []  # that are in it
        self.held: list[Cards] = []  # that there are to make it from
        self.tests: list[str] = []
        self.stated: list[Amount] = []  # the player's own numbers
        self.among_others = False  # `cards` are not all of it
        self.made = False  # it is told of as done

    def hear(self, extras: Extras) -> None:
        """Takes every phrase that speaks of it."""
        phases = self.action.phases if self.action else ()
        for extra in list(extras.left):
            if extra.kind == "if":
                for clause in extra.value:
                    self.told(clause)
            elif extra.kind == "with" and all(self._is_a_players(each) for each in extra.value):
                continue
            elif extra.kind in ("with", "against", "for", "from", "in", "as"):
                self.among_others |= extra.kind == "in" and isinstance(extra.value[0], Deed)
                self.add(*extra.value)
            elif extra.kind == "without":
                self.add(*_none_of(extra.value))
            elif extra.kind == "where" and not self.action:
                self.add(extra.value)
            elif extra.kind == "counting" and not self.action:
                if not self.survey.counts_in_deck(extra.value.traits) or extra.value.count:
                    continue
            elif extra.kind == "together":
                self.among_others = True
            elif not (extra.kind == "phase" and extra.value in phases):
                continue
            extras.left.remove(extra)

    def _is_a_players(self, thing: Any) -> bool:
        return (
            isinstance(thing, Amount)
            and thing.measure.kind == "player"
            and not self.survey.group_term(thing.measure)
        )

    def add(self, *things: Any) -> None:
        for thing in spread(things):
            if isinstance(thing, Pronoun) and thing.word in ("it", "they", "both") and self.held:
                self.cards, self.held = self.cards + self.held, []
            elif self.is_itself(thing):
                self.add(*filter(None, [getattr(thing, "holding", None)]))
                self.among_others |= getattr(thing, "holding", None) is not None
            elif (
                isinstance(thing, Clause) and thing.verb == "have" and self.is_itself(thing.subject)
            ):
                self.add(thing.subject, *thing.objects)
            elif isinstance(thing, Amount):
                self.tests.append(self._compared(Quantity(thing.measure), thing.count))
            elif isinstance(thing, Extra) and thing.kind == "in":
                self.add(*thing.value)
            elif (
                not isinstance(thing, Cards)
                or thing.clauses
                or thing.owner not in (None, ME)
                or thing.article == "which"
            ):
                raise UnclearError
            elif thing.place and not self.is_itself(thing.place) and thing.count != Count(0):
                self._hold(thing)
            elif thing.count == Count(0):
                self.tests.append(numbering(thing, self.name))
            else:
                self.add(*filter(None, [thing.place]))
                self.cards.append(replace(thing, place=None, owner=None))

    def _hold(self, cards: Cards) -> None:
        if not self.action or cards.place not in (
            None,
            *(Place(self.survey.hand, o) for o in (None, ME)),
        ):
            raise UnclearError
        self.held.append(replace(cards, place=None))

    def is_itself(self, thing: Any) -> bool:
        if isinstance(thing, Deed) and self.action:
            return replace(thing, holding=None, count=None, each=False) == Deed(
                self.action.name
            ) and thing.count in (None, ANY, Count(1))
        if isinstance(thing, Place) and not self.action:
            return thing.zone in (self.survey.deck, "decklist") and thing.size is None
        return False

    def told(self, clause: Clause) -> None:
        verb, subject, first = clause.verb, clause.subject, clause.first
        negated = "not" in clause.marks
        if clause.marks - {"not", "past", "just", "held"}:
            raise UnclearError
        if verb == "all":
            for each in clause.objects:
                self.told(each)
        elif self.action and not negated and verb == "include" and subject == ME:
            self.add(*clause.objects)
        elif self.action and not negated and (verb == "play" or self.is_made_by(clause)):
            self.made = True
            self.add(*(each for each in (subject, *clause.objects) if each not in (None, ME, ANY)))
        elif verb in ("have", "exist"):
            self._had(ME if "held" in clause.marks else subject, clause.objects, negated)
        elif verb == "be" and isinstance(subject, Place) and subject.zone == self.survey.hand:
            self._had(ME, clause.objects, negated)
        elif verb == "be" and isinstance(subject, Cards) and isinstance(first, Cards | Trait):
            self._is(subject, first, negated)
        elif verb == "be" and isinstance(subject, Quantity) and isinstance(first, Count):
            self.tests.append(self._compared(subject, first, negated))
        elif verb == "total":
            total = Quantity(first.measure, subject) if isinstance(subject, Cards) else subject
            self.tests.append(self._compared(total, first.count, negated))
        elif verb == "compare":
            self.tests.append(f"{'not ' * negated}({self.comparison(clause)})")
        else:
            raise UnclearError
        extras = Extras(clause.extras)
        self.hear(extras)
        extras.done()

    def is_made_by(self, clause: Clause) -> bool:
        return self.action is not None and any(f.name == self.action.name for f in clause.frames)

    def _had(self, holder: Any, things: tuple[Any, ...], negated: bool) -> None:
        if negated:
            things = _none_of(things)
        if holder == ME and self.action:
            for each in spread(things):
                if self._is_a_players(each):
                    self.stated.append(each)
                elif isinstance(each, Cards) and each.count != Count(0):
                    self._hold(each)
                else:
                    self.add(each)
        elif holder in (None, ME, Pronoun("it")) or self.is_itself(holder):
            self.add(*things)
            self.among_others = True
        else:
            raise UnclearError

    def _is(self, one: Cards, other: Cards | Trait, negated: bool) -> None:
        """ "My captain is red", "Smith is my captain"."""
        said = other if isinstance(other, Cards) else Cards(traits=(other,))
        if negated or (one.name and said.name) or one.count or said.count:
            raise UnclearError
        self.add(
            replace(
                one,
                name=one.name or said.name,
                traits=one.traits + said.traits,
                sole=one.sole + said.sole,
            )
        )
        self.among_others = True

    def comparison(self, clause: Clause) -> str:
        sign, other = clause.objects
        return f"{self.value(clause.subject)} {sign} {self.value(other)}"

    def _compared(self, what: Any, count: Count, negated: bool = False) -> str:
        if count.value is None:
            raise UnclearError
        return f"{'not ' * negated}({self.value(what)} {count.compare} {count.value})"

    def value(self, what: Any) -> str:
        """A number of the whole: a term of it, or the total of a column over some of its cards."""
        if isinstance(what, Cards):
            what = Quantity(self.survey.worth(), what)
        if not isinstance(what, Quantity) or what.extreme or what.arguments:
            raise UnclearError
        if term := self.survey.group_term(what.measure):
            if what.of not in (None, ME, Pronoun("it")) and not self.is_itself(what.of):
                raise UnclearError
            return f"{term.name}({self.name})"
        if what.measure.kind != "column" or not isinstance(what.of, Cards) or what.of.count:
            raise UnclearError
        test = condition(what.of.traits, what.of.name)
        column = what.measure.name or self.survey.worth().name
        return f"(total c.{column} for c in {self.name}{f' where {test}' * bool(test)})"

    def conditions(self) -> list[str]:
        return [*self.tests, *(self._holding(each, exactly=False) for each in self.cards)]

    def _holding(self, cards: Cards, exactly: bool) -> str:
        if not (cards.copies and not cards.name and cards.count):
            bare = not cards.traits and not cards.name
            return numbering(cards, self.name, exactly=exactly or bare)
        if cards.count.compare == "<=":
            raise UnclearError
        test = "".join(f" and {t}" for t in [condition(cards.traits, "")] if t)
        many = f"(count d in {self.name} where d = c) >= {cards.count.value}"
        return f"(some c in {self.name} where {many}{test})"

    def extreme(self, direction: Any, expression: str, where: list[str]) -> Extreme:
        over, subject = ("any", self.action.name) if self.action else ("deck", "")
        return Extreme(direction, expression, over, subject, " and ".join(where))  # type: ignore[arg-type]

    def limit(self, cards: list[Cards], mode: Mode) -> tuple[Extreme, Any]:
        """How many of those it can or must have, or whether; and how to read the number found."""
        direction, where = "most" if mode == "can" else "least", self.conditions()
        if mode == "is" or any(each.place or each.owner for each in cards):
            raise UnclearError
        if any(e.article == "different" and (mode != "can" or e.count == HOW_MANY) for e in cards):
            raise UnclearError
        if len(cards) == 1 and cards[0].count == HOW_MANY:
            if any(
                each.count and each.traits in ((), cards[0].traits)
                for each in self.cards
                if not each.name and cards[0].traits
            ):
                raise UnclearError("ask how many there can be in all")
            if cards[0].copies and not cards[0].name:
                test = condition(cards[0].traits, "")
                copies = f"highest (count d in {self.name} where d = c) for c in {self.name}"
                return self.extreme(
                    direction, f"({copies}{f' where {test}' * bool(test)})", where
                ), None
            return self.extreme(direction, counting(cards[0], self.name), where), None
        if mode == "must" and any(each.copies and not each.name for each in cards):
            raise UnclearError
        if len(cards) > 1 and any(not (each.traits or each.name or each.copies) for each in cards):
            raise UnclearError("say how many cards there are in all")
        tests = [self._holding(each, exactly=mode == "can") for each in cards]
        if mode == "can":
            tests, where = [*where, *tests], []
        if not tests:
            raise UnclearError
        return self.extreme(direction, f"(if {' and '.join(tests)} then 1 else 0)", where), _whether


def _none_of(things: Any) -> tuple[Cards, ...]:
    cards = listed(things)
    if any(each.count for each in cards):
        raise UnclearError
    return tuple(replace(each, count=Count(0)) for each in cards)


def group_call(teller: Teller, contents: Contents) -> Call:
    assert contents.action is not None
    figures = teller.cast.figures(Several(tuple(contents.cards)))
    return Call(contents.action, teller.cast.me, {contents.name: figures})


def lay_out(teller: Teller, contents: Contents, cards: list[Cards]) -> None:
    """Puts the cards where the action picks its group from."""
    scene = teller.scene
    assert contents.action is not None
    zones = next(p.zones for p in contents.action.parameters if p.name == contents.name)
    scene.default_zone = zones[0] if zones else scene.default_zone
    if not cards and not scene.given:
        raise UnclearError("say which cards there are")
    if any(not each.name for each in cards):
        raise UnclearError("name the cards")
    if cards:
        teller.cast.figures(Several(tuple(cards)), teller.cast.me)


def hear_goal(contents: Contents, extras: Extras) -> None:
    if purpose := extras.take("purpose"):
        goal = purpose.value
        if goal.verb == "legal":
            contents.add(goal.subject)
        else:
            contents.told(replace(goal, verb="play") if goal.verb in INCLUDING else goal)
