"""Conditions: what "if ..." and "with ..." add to the scene."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import Asked
from rulelawyer.checker.english.meaning import (
    ANY,
    ENOUGH,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Measure,
    Place,
    Pronoun,
    Quantity,
    Seat,
    Several,
    Trait,
    UnclearError,
)
from rulelawyer.checker.english.scenes.calls import Extras
from rulelawyer.checker.english.scenes.samples import fits
from rulelawyer.checker.english.scenes.scene import Figure, Scene
from rulelawyer.checker.english.scenes.staging import Stager

_SOME_CARD = (Cards(article="a"), Cards(article="another"))


class Teller(Stager):
    def __init__(self, scene: Scene, ask: Callable[[Teller, Clause, Extras], Asked]) -> None:
        super().__init__(scene, self.tell)
        self.ask = functools.partial(ask, self)  # for a question that is put in terms of another
        self.stated: list[tuple[Any, Measure]] = []  # each number that is given, and whose it is
        self.topic_cards: Cards | None = None  # what a bare number is a number of
        self.their_side = ""  # who has a card that is only said to be there
        self.by_play = False  # a stated number is to be reached, so that its triggers fire
        self.agent: Any = None  # the subject of the question, and so of "after doing ..."

    def prepare(self, extras: Extras) -> None:
        """Settings and the order of play come first, since they say who everyone is."""
        scene = self.scene
        for extra in list(extras.left):
            if extra.kind == "setting":
                extras.left.remove(extra)
                for name, value in extra.value:
                    scene.set(name, value)
            for clause in extra.value if extra.kind == "if" else ():
                self.prepare_for(clause)
        self.vary_settings()

    def prepare_for(self, clause: Clause) -> None:
        scene = self.scene
        for extra in clause.extras:
            for name, value in extra.value if extra.kind == "setting" else ():
                scene.set(name, value)
        if clause.verb in ("exist", "have", "be") and "not" not in clause.marks:
            for thing in clause.objects:
                if isinstance(thing, Amount) and thing.measure.kind == "setting":
                    scene.set(thing.measure.name, thing.count.value or 0)
        if clause.verb == "first" and clause.subject in (None, Seat("me")):
            self.cast.place_in_order = scene.pick("order", "way", [clause.objects[0] - 1])

    def vary_settings(self) -> None:
        """A question that changes the number of players may have another mode in mind too."""
        scene = self.scene
        if any(isinstance(value, int) for value in scene.settings.values()):
            for name, each in list(scene.game.settings.items()):
                fixed = name in scene.settings or name in dict(scene.game.options.settings)
                if isinstance(each.value, str) and not fixed:
                    choices = sorted(each.choices, key=lambda choice: choice != each.value)
                    labels = [f"{name} {choice}" for choice in choices]
                    if (choice := scene.pick(name, "reading", choices, labels)) != each.value:
                        scene.set(name, choice)

    def conditions(self, extras: Extras, holder: Any = None) -> None:
        """Takes every phrase that is a condition. `holder` is who "with ..." speaks of."""
        for extra in list(extras.left):
            things = extra.value if extra.kind in ("with", "at", "on", "without") else ()
            if extra.kind == "answering":
                self.do(self.binder.deed(extra.value, self.cast.opponent()))
            elif extra.kind in ("if", "after", "turn_after"):
                for clause in extra.value:
                    self.tell(clause)
                if extra.kind == "turn_after":
                    self.next_turn(self.turn)
            elif extra.kind == "against_seat" and self.cast.is_seat(extra.value):
                if self.cast.seat(extra.value) != self.cast.opponent():
                    raise UnclearError
            elif extra.kind == "with" and all(isinstance(t, Clause) and t.frames for t in things):
                if not self.calls:
                    continue
                for each in things:  # "with its bonus"
                    self.tell(each)
            elif extra.kind == "on" and self.dealt(things):
                pass
            elif things and all(isinstance(each, Deed) for each in things):
                if extra.kind == "without":
                    continue
                for deed in things:
                    self.do(
                        self.binder.deed(deed, holder if isinstance(holder, str) else "", holder)
                    )
                    if deed.roll is not None:
                        self.roll(deed.roll)
            elif things and (extra.kind[0] == "w" or all(isinstance(t, Amount) for t in things)):
                for thing in things:
                    self._have(self._holder_of(thing, holder), thing, extra.kind == "without")
            elif extra.kind == "alone":
                self.scene.lacking.append(self.cast.me)
            elif extra.kind != "setting":
                continue
            extras.left.remove(extra)

    def _holder_of(self, thing: Any, holder: Any) -> Any:
        of_card = isinstance(thing, Amount) and thing.measure.kind in ("column", "state")
        if of_card or isinstance(thing, Trait):
            if not isinstance(holder, Figure):
                raise UnclearError
            return holder
        if isinstance(thing, Cards) and thing.place and self.their_side:
            sides = [self.their_side, self.cast.me]
            return self.scene.pick(self.scene.key("side"), "reading", sides)
        return (holder.side if isinstance(holder, Figure) else holder) or self.cast.me

    def tell(self, clause: Clause, head: Any = None) -> None:
        """`head` is the seat or card that a relative clause is about."""
        if clause.marks & {"can", "must", "ever", "asked"}:
            raise UnclearError
        gap = head if "gap" in clause.marks else None
        if clause.subject == Pronoun("who"):
            clause = replace(clause, subject=head)
        if clause.subject is None and clause.frames and self.agent is not None:
            spoken = replace(clause, subject=self.agent)
            kinds = ("variable", "action", "event", "term")
            clause = spoken if self.binder.frames(spoken, *kinds) else clause
        if (
            clause.subject in _SOME_CARD
            and self.binder.frames(replace(clause, subject=None), "event")
            and not self.binder.frames(clause, "variable", "action", "event", "term")
        ):
            events = tuple(each for each in clause.frames if each.kind == "event")
            clause = replace(clause, subject=None, frames=events)  # "if a card restores it"
        extras = Extras(clause.extras)
        extras.take("this_turn")
        if turn := extras.take("turn"):
            self.stage(self.cast.seat(turn.value))
        if clause.frames:
            self._framed(clause, extras, gap, pinned=turn is not None)
        else:
            self._general(clause, extras, head)
        echo = extras.take_one(("from", "by", "on"), Deed) if self.calls else None
        if echo and echo != Deed(self.calls[-1].name):  # "takes 3 damage from a hit"
            raise UnclearError
        self.conditions(extras)
        self.cover()
        if extras.take("last_turn"):
            if not self.scene.steps:
                raise UnclearError
            self.next_turn(self.cast.me)
        extras.done()

    def _framed(self, clause: Clause, extras: Extras, gap: Any, pinned: bool) -> None:
        negated, binder = "not" in clause.marks, self.binder
        frame = binder.choose(clause, ("variable", "action", "event", "term"), told=True)
        parameters = [each.name for each in binder.signature(frame).parameters]
        passive = "me" in frame.objects or frame.subject in parameters[1:]
        if clause.subject is None and frame.kind == "action" and passive:
            raise UnclearError  # "after being ...", with nothing that it could be said of
        figures = len(self.scene.figures)
        call = binder.bind(frame, clause, extras, gap)
        subject = next(iter(call.arguments.values()), None)
        if frame.kind == "variable" and isinstance(subject, Figure):
            self.cast.describe(subject, Trait("state", frame.name, True, negated))
        elif frame.kind == "variable":
            name = f"{subject}.{frame.name}" if subject else frame.name
            self.scene.state(name, "no" if negated else "yes")
        elif frame.kind == "term":
            if call.value is not None or call.open("card", "player", "enum", "number"):
                raise UnclearError
            if isinstance(subject, Figure) and len(call.arguments) == 1:
                self.cast.describe(subject, Trait("term", frame.name, True, negated))
            else:
                self.scene.checks.append(
                    ("not " * negated + call.text(True), len(self.scene.steps))
                )
        elif negated:
            if frame.kind != "action" or len(self.scene.figures) > figures:
                raise UnclearError
            self.scene.lacking += [self.cast.me] * bool(call.open("card"))
        else:
            times = extras.take("times")
            self.conditions(extras, call.actor)
            self.do(call, times.value if times else call.tally, pinned)
            if extras.take("last_only"):
                self.scene.steps.insert(-1, "counting starts")

    def _general(self, clause: Clause, extras: Extras, head: Any) -> None:
        verb, subject, negated = clause.verb, clause.subject, "not" in clause.marks
        first: Any = clause.objects[0] if clause.objects else None
        if extras.take("already"):
            self._have(self.cast.me, first, False)
        elif verb in ("have", "exist"):
            where = extras.take("where")
            holder = self.their_side or self.cast.me if verb == "exist" else self._resolved(subject)
            for thing in clause.objects:
                if where and isinstance(thing, Cards) and not thing.place:
                    thing = replace(thing, place=where.value)
                elif where and not isinstance(thing, Amount):
                    raise UnclearError
                self._have(holder, thing, negated)
        elif verb == "be":
            self._be(subject, first, negated)
        elif verb == "empty" and not negated:
            place = subject if isinstance(subject, Place) else None
            self._empty(*self.cast.zone(place or Place(""), self.cast.me))
        elif verb == "turn":
            seat = self.cast.seat(subject)
            self.stage(self.cast.seat(Seat("other")) if negated and seat == self.cast.me else seat)
            if negated and seat != self.cast.me:
                raise UnclearError
        elif negated:
            raise UnclearError
        elif verb == "first":
            if subject not in (None, Seat("me")) or "order" not in self.scene.picks:
                raise UnclearError
        elif verb == "pick" and first.compare == "=" and first.value is not None:
            self.conditions(extras, self.cast.seat(subject or Seat("me")))
            self.roll(first.value)
        elif verb == "arrive":
            self.reach(self._resolved(subject), first)
        elif verb == "reach" and isinstance(subject, Quantity) and isinstance(first, Count):
            self.reach(self._resolved(subject.of), Amount(first, subject.measure))
        elif verb == "reduce":
            self.reach(self.cast.seat(first), clause.objects[1], subject)
        elif verb == "enter" and first.zone == self.scene.survey.field:
            figure = self.cast.figure(subject)
            self.use(figure, figure.side or self.cast.me, (self.scene.survey.hand,))
        elif verb == "present":
            self.cast.figure(subject)
        elif verb == "undergo":
            holder = self._resolved(subject)
            call = self.binder.deed(first, holder if isinstance(holder, str) else "", holder)
            if call.signature.kind != "event" or first.roll is not None:
                raise UnclearError
            self.do(call)
        elif verb == "suffer":
            self.suffer(self._resolved(subject), first)
        elif verb == "use":
            self.use(self.cast.figure(first), self.cast.seat(subject or Seat("me")))
        else:
            raise UnclearError

    def _resolved(self, subject: Any) -> Any:
        """A seat's name, a figure, or a place."""
        if isinstance(subject, Place | Figure):
            return subject
        if subject is None:
            return self.cast.me
        return self.cast.seat(subject) if self.cast.is_seat(subject) else self.cast.figure(subject)

    def _be(self, subject: Any, what: Any, negated: bool) -> None:
        cast = self.cast
        if isinstance(subject, Quantity) and isinstance(what, Count) and not subject.extreme:
            return self._have(self._resolved(subject.of), Amount(what, subject.measure), negated)
        if isinstance(what, Place) and isinstance(subject, Cards | Several):
            known = isinstance(subject, Cards) and (subject.owner or subject.name)
            owner = "" if known or what.owner else self.their_side
            if isinstance(subject, Cards) and not subject.place:
                return self._have(owner, replace(subject, place=what), negated)
            return self._have(Place(what.zone, what.owner), subject, negated)
        holder = self._resolved(subject)
        if isinstance(what, Trait):
            return self._have(holder, what, negated)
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
                self._have(holder, trait, negated)
        else:
            raise UnclearError
        return None

    def _have(self, holder: Any, thing: Any, negated: bool) -> None:
        cast = self.cast
        if isinstance(thing, Trait):
            trait = replace(thing, negated=thing.negated != negated)
            if isinstance(holder, Figure):
                cast.describe(holder, trait)
            else:
                cast.describe_seat(cast.seat(holder), trait)
        elif isinstance(thing, Amount) and not thing.measure.name and self.topic_cards:
            hand = Place(self.scene.survey.hand)
            self._have(holder, replace(self.topic_cards, count=thing.count, place=hand), negated)
        elif isinstance(thing, Cards) and thing.article == "elided":
            traits = self.topic_cards.traits if self.topic_cards else ()
            self._have(holder, replace(thing, article="", traits=traits), negated)
        elif isinstance(thing, Amount):
            if negated and thing.count != ANY:
                raise UnclearError
            self._amount(holder, replace(thing, count=Count(0)) if negated else thing)
        elif isinstance(thing, Cards | Several) and not isinstance(holder, Figure):
            listed = list(thing.things if isinstance(thing, Several) else [thing])
            place = holder if isinstance(holder, Place) else listed[-1].place
            owner = "" if isinstance(holder, Place) else holder
            for each in (replace(each, place=each.place or place) for each in listed):
                if negated != (each.count == Count(0)):
                    if negated and (each.count or len(listed) > 1):
                        raise UnclearError
                    self._lack(owner or cast.me, each)
                elif each.count == Count(0):
                    raise UnclearError
                else:
                    cast.figure(each, owner, fresh=len(listed) > 1)
        else:
            raise UnclearError

    def _amount(self, holder: Any, amount: Amount) -> None:
        count = amount.count
        measure = amount.measure if amount.measure.name else self.topic
        if count.value is None or measure is None or count.extra:
            raise UnclearError
        amount = Amount(count, measure)
        self.stated.append((holder, measure))
        if count == ENOUGH:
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
        elif self.by_play and count.value == 0 and not self.scene.steps:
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
        name, holder = self.cast.zone(cards.place or Place(scene.default_zone), owner)
        scene.lacking.append(holder or owner)
        printed = [trait for trait in cards.traits if trait.kind in ("column", "member")]
        there = [
            card
            for card in survey.lying(scene.game.zones[name], holder)
            if cards.name in ("", card.name) and all(fits(survey, t, card) for t in printed)
        ]
        if not cards.name and not cards.traits and cards.place and name != survey.field:
            self._empty(name, holder)
        elif (there and (printed or cards.name)) or scene.given:
            raise UnclearError

    def _empty(self, zone: str, holder: str) -> None:
        self.scene.lacking.append(holder)
        if zone != self.scene.survey.field:
            self.scene.emptied.append((holder, f" in {zone}") if holder else (zone, ""))
