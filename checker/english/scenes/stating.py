"""Facts that a question states: who has what, and what a card or a number is."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...ask.verdict import NO, YES
from ..meaning import (
    ANY,
    ENOUGH,
    LAST,
    LEADING,
    PRINTED,
    Amount,
    Cards,
    Clause,
    Count,
    Measure,
    Place,
    Pronoun,
    Quantity,
    Seat,
    Several,
    Sorts,
    Trait,
    UnclearError,
)
from .acting import Actor
from .scene import Figure, Scene
from .traits import fits


class Stater(Actor):
    def __init__(self, scene: Scene, tell: Callable[[Clause, Any], None]) -> None:
        super().__init__(scene, tell)
        self.stated: list[tuple[Any, Measure]] = []  # each number that is given, and whose it is
        self.topic_cards: Cards | None = None  # what a bare number is a number of
        self.their_side = ""  # who has a card that is only said to be there
        self.by_play = False  # a stated number is to be reached, so that its triggers fire

    def resolved(self, subject: Any) -> Any:
        """A seat's name, a figure, or a place."""
        if isinstance(subject, Place | Figure | Quantity):
            return subject
        if subject is None:
            return self.cast.me
        return self.cast.seat(subject) if self.cast.is_seat(subject) else self.cast.figure(subject)

    def be(self, subject: Any, what: Any, negated: bool) -> None:
        cast = self.cast
        if isinstance(subject, Quantity) and isinstance(what, Count) and not subject.extreme:
            return self.have(self.resolved(subject.of), Amount(what, subject.measure), negated)
        if isinstance(subject, Place) and isinstance(what, Cards | Several):
            return self.have(subject, what, negated)
        if isinstance(what, Seat) and isinstance(subject, Cards) and not subject.owner:
            return self.have(cast.seat(what), subject, negated)  # "it is mine"
        if isinstance(what, Place) and isinstance(subject, Cards | Several):
            known = isinstance(subject, Cards) and (subject.owner or subject.name)
            owner = "" if known or what.owner else self.their_side
            if isinstance(subject, Cards) and not subject.place:
                return self.have(owner, replace(subject, place=what), negated)
            return self.have(Place(what.zone, what.owner), subject, negated)
        of_card = subject is None and isinstance(what, Trait) and what.kind != "player"
        holder = self.resolved(Pronoun("subject") if of_card and self.scene.figures else subject)
        if isinstance(what, Trait):
            return self.have(holder, what, negated)
        if not isinstance(holder, Figure) or (negated and not isinstance(what, Cards)):
            raise UnclearError
        if isinstance(what, Place):
            holder.zone, owner = cast.zone(what, holder.owner)
            holder.owner = owner
        elif isinstance(what, Cards) and what == Cards(
            what.name, what.traits, article=what.article
        ):
            if (negated and (what.name or len(what.traits) != 1)) or (holder.name and what.name):
                raise UnclearError
            holder.name = holder.name or what.name
            for trait in what.traits:
                self.have(holder, trait, negated)
        else:
            raise UnclearError
        return None

    def have(self, holder: Any, thing: Any, negated: bool) -> None:
        cast = self.cast
        if isinstance(holder, Quantity) and isinstance(thing, Amount) and not thing.measure.name:
            return self.be(holder, thing.count, negated)  # "my score is at 3"
        if isinstance(thing, Trait):
            trait = replace(thing, negated=thing.negated != negated)
            if isinstance(holder, Figure):
                cast.describe(holder, trait)
            else:
                cast.describe_seat(cast.seat(holder), trait)
        elif isinstance(thing, Amount) and not thing.measure.name and self.topic_cards:
            self.have(holder, replace(self.topic_cards, count=thing.count), negated)
        elif isinstance(thing, Cards) and thing.article == "elided":
            traits = self.topic_cards.traits if self.topic_cards else ()
            self.have(holder, replace(thing, article="", traits=traits), negated)
        elif isinstance(thing, Sorts) and isinstance(holder, str) and not negated:
            figures = cast.figures(thing, holder)
            if len(figures) == 1 and holder in self.scene.survey.automata:
                figures[0].owner = ""  # it is the one that is turned up
        elif isinstance(thing, Amount):
            if negated and thing.count != ANY:
                raise UnclearError
            self._amount(holder, replace(thing, count=Count(0)) if negated else thing)
        elif isinstance(thing, Cards | Several) and not isinstance(holder, Figure):
            listed = list(thing.things if isinstance(thing, Several) else [thing])
            place = holder if isinstance(holder, Place) else listed[-1].place
            owner = "" if isinstance(holder, Place) else holder
            for each in (replace(each, place=each.place or place) for each in listed):
                if each.count and not (each.place or each.name or each.traits or each.clauses):
                    each = replace(each, place=Place(self.scene.survey.hand))  # "I have 7 cards"
                if negated != (each.count == Count(0)):
                    if negated and (each.count or len(listed) > 1):
                        raise UnclearError
                    self._lack(owner or cast.me, each)
                elif each.count == Count(0):
                    raise UnclearError
                else:
                    twice = [c.name for c in listed].count(each.name) > 1
                    fresh = len(listed) > 1 and (twice or not each.name)
                    figure = cast.figure(each, owner, fresh)
                    figure.had, figure.counted = True, each.count is not None
                    if (
                        figure.counted
                        and self.modest
                        and any(c.actor == figure.side and c.figures() for c in self.calls)
                    ):
                        raise UnclearError("say how many there were before the move")
        else:
            raise UnclearError

    def _amount(self, holder: Any, amount: Amount) -> None:
        count = amount.count
        measure = amount.measure if amount.measure.name else self.topic
        if measure is None or (
            measure.kind != "player" and not amount.measure.name and isinstance(holder, str)
        ):
            measure = self.scene.survey.vital()
        if count.value is None or count.extra or count == LAST:
            raise UnclearError
        amount = Amount(count, measure)
        self.stated += [(holder, measure)] * (
            measure.kind in ("player", "state") and count.value != 0
        )
        if count == LEADING:
            for seat in self.cast.seats():
                self.scene.state(f"{seat}.{measure.name}", 1 + (seat == holder))
        elif count == ENOUGH:
            if not self.modest:
                raise UnclearError
        elif measure.kind == "setting":
            if self.scene.settings.get(measure.name) != count.value:
                raise UnclearError
        elif isinstance(holder, Figure) and measure.kind in ("column", "state", "term"):
            self.cast.describe(holder, Trait(measure.kind, measure.name, count))
        elif measure.kind == "game":
            self.scene.state(measure.name, count.value)
        elif measure.kind != "player" or not isinstance(holder, str):
            raise UnclearError
        elif (self.by_play and count.value == 0 and not self.scene.steps) or (
            count.value == 0 and self.modest and self.scene.survey.is_fatal(measure.name)
        ):
            self.reach(holder, amount)
        else:
            self.scene.state(f"{holder}.{measure.name}", count.value)
            if count.compare != "=":
                self.scene.assumed.append(f"{holder} has just {count.value} {measure.name}")

    def _lack(self, owner: str, cards: Cards) -> None:
        """The plain position has nothing in hand or in the field, but for what setup put there."""
        scene, survey = self.scene, self.scene.survey
        if cards.clauses or (cards.owner and cards.place):
            raise UnclearError
        owner = self.cast.seat(cards.owner) if cards.owner else owner
        usual = (
            survey.home(cards.traits, cards.name) if survey.scattered and not cards.place else ""
        )
        name, holder = self.cast.zone(cards.place or Place(usual or scene.default_zone), owner)
        if any(f.side in ("", owner) and set(cards.traits) & set(f.traits) for f in scene.figures):
            scene.doubted += (YES, NO) * (cards.article != "another" and not cards.place)
        scene.lacking.append(holder or owner)
        scene.absent += [(holder or owner, name, cards)] * (cards.article != "another")
        printed = [trait for trait in cards.traits if trait.kind in PRINTED]
        there = [
            card
            for card in survey.lying(scene.game.zones[name], holder)
            if cards.name in ("", card.name) and all(fits(survey, t, card) for t in printed)
        ]
        if not cards.name and not cards.traits and cards.place and name != survey.field:
            self.empty(name, holder)
        elif (there and (printed or cards.name)) or scene.given:
            raise UnclearError

    def fill(self, place: Place) -> None:
        """To its limit, if the game has a term for one."""
        survey = self.scene.survey
        names = [
            n for n in (f"{place.zone}_limit", f"max_{place.zone}") if n in survey.game.signatures
        ]
        found = re.search(r"means (\d+)$", survey.source(names[0]).rstrip()) if names else None
        if found is None or not survey.is_constant(names[0]):
            raise UnclearError
        self.have(self.cast.me, Cards(count=Count(int(found[1])), place=place), False)

    def empty(self, zone: str, holder: str) -> None:
        self.scene.lacking.append(holder)
        if zone != self.scene.survey.field:
            self.scene.emptied.append((holder, f" in {zone}") if holder else (zone, ""))
