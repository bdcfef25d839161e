"""Conditions: what "if ...", "with ..." and "on my next turn" add to the scene."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import Asked
from rulelawyer.checker.english.calls import Binder, Call, Extras, one_by_one, spent
from rulelawyer.checker.english.cast import Cast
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
from rulelawyer.checker.english.samples import fits
from rulelawyer.checker.english.scene import Figure, PickKind, Scene
from rulelawyer.checker.english.words import stems

_MOST_REPEATS = 12


class Teller:
    def __init__(self, scene: Scene, ask: Callable[[Teller, Clause, Extras], Asked]) -> None:
        self.scene = scene
        self.ask = functools.partial(ask, self)  # for a question that is put in terms of another
        self.stated: list[tuple[Any, Measure]] = []  # each number that is given, and whose it is
        self.topic_cards: Cards | None = None
        self.topic: Measure | None = None  # what a bare number is a number of
        self.cast = Cast(scene, self.tell)
        self.binder = Binder(self.cast)
        self.turn = ""  # whose it is after the steps so far; empty while that is open
        self.calls: list[Call] = []
        self.in_phase = False  # the last step leads into phases that may run by themselves
        self.their_side = ""  # who has a card that is only said to be there
        self.by_play = False  # a stated number is to be reached, so that its triggers fire
        self.modest = False  # a move's open numbers do not matter, so 1 will do
        self.agent: Any = None  # the subject of the question, and so of "after doing ..."
        self.rolled: int | None = None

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
            elif extra.kind == "on" and self._dealt(things):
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

    def _dealt(self, things: tuple[Any, ...]) -> bool:
        """ "On a red card", where a phase turns up the top card of a pile."""
        scene = self.scene
        events = [each for each in scene.survey.events if scene.survey.dealer(each.name)]
        if len(events) != 1 or len(things) != 1 or not isinstance(things[0], Cards):
            return False
        seat = (*scene.game.seats[scene.game.players :], self.cast.me)[0]
        self.do(Call(events[0], seat, {events[0].parameters[0].name: self.cast.figure(things[0])}))
        return True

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
        if extras.take("last_turn"):
            if not self.scene.steps:
                raise UnclearError
            self.next_turn(self.cast.me)
        extras.done()

    def _framed(self, clause: Clause, extras: Extras, gap: Any, pinned: bool) -> None:
        negated, binder = "not" in clause.marks, self.binder
        frame = binder.choose(clause, ("variable", "action", "event", "term"), told=True)
        if clause.subject is None and frame.subject not in ("", "me") and frame.kind == "action":
            if (
                "me" in frame.objects
                or not self.binder.signature(frame).parameters[0].name == frame.subject
            ):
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

    def do(self, call: Call, times: Count = ANY, pinned: bool = False) -> None:
        if times.value is None or times.compare == "<=" or not 0 < times.value <= _MOST_REPEATS:
            raise UnclearError
        if call.asked() or (call.signature.response and not self.scene.steps):
            raise UnclearError
        if call.signature.kind == "action":
            self.binder.seat_actor(call)
            self.aim(call)
            self.binder.place(call, first=True)
            self.binder.supply(call)
            self.pay_for(call)
            self.company(call)
            if not pinned and not call.signature.response:
                self.stage(call.actor)
        else:
            self._complete(call)
        for each in one_by_one(call) * times.value:
            self.step(each)

    def step(self, call: Call) -> None:
        scene = self.scene
        self.calls.append(call)
        dealer = scene.survey.dealer(call.name) if call.signature.kind == "event" else None
        self.in_phase = dealer is not None
        if dealer:
            figure, (phase, pile) = call.figures()[0], dealer
            if scene.steps or figure.zone not in ("", pile):
                raise UnclearError
            call.actor = (*scene.game.seats[scene.game.players :], call.actor or self.cast.me)[0]
            self.stage(call.actor)
            figure.zone, figure.top, figure.owner = pile, True, ""
            scene.state("phase", phase)
            scene.steps.append("the phase")
        elif call.signature.kind == "action":
            scene.steps.append(call.move())
            self.in_phase = "end phase" in scene.survey.source(call.name)
        else:
            self.turn = self.turn or scene.game.seats[0]
            scene.steps.append(f"event {call.text()}")
        if self.rolled is not None:
            self.roll(self.rolled)

    def _complete(self, call: Call) -> None:
        """An event needs every argument."""
        scene, cast = self.scene, self.cast
        for parameter in call.open("player"):
            named = cast.me in call.arguments.values() or (
                call.actor == cast.me and parameter is not call.signature.parameters[0]
            )
            call.arguments[parameter.name] = cast.opponent() if named else call.actor or cast.me
        for parameter in call.open("card", "kind"):
            call.arguments[parameter.name] = scene.add()
        for parameter in call.open("number"):
            number = scene.pick(scene.key("amount"), "reading", [1, 5], ["by 1", "by 5"])
            call.arguments[parameter.name] = Count(number)
        for parameter in call.open("flag"):
            call.arguments[parameter.name] = "no"
        if call.open("enum", "cards"):
            raise UnclearError
        if not scene.survey.dealer(call.name):
            self.binder.place(call, first=True)
        elif call.actor and call.actor not in (
            scene.game.seats[scene.game.players :] or [call.actor]
        ):
            raise UnclearError
        if call.actor in scene.game.seats[scene.game.players :]:
            self.stage(call.actor)

    def aim(self, call: Call) -> None:
        """A move that is told of without its target is aimed at an opponent, if it can be."""
        scene = self.scene
        for parameter in call.open("player"):
            seats = [self.cast.opponent(call.actor), call.actor]
            call.arguments[parameter.name] = scene.pick(scene.key("aim"), "else", seats)
        for parameter in call.open("cards"):
            if scene.given or any(each.home in parameter.zones for each in scene.figures):
                continue
            names = scene.survey.some_group(call.signature)
            call.arguments[parameter.name] = [scene.add(name=name, filler=True) for name in names]
            scene.assumed.append(f"the {call.name} is one such as {', '.join(names)}")

    def company(self, call: Call, kind: PickKind = "else") -> None:
        """An ability may need a card like its own beside it, which a question takes for granted."""
        scene, figures = self.scene, call.figures()
        zones = [each.zones for each in call.signature.parameters]
        if zones != [(scene.survey.field,)] or not figures or call.actor in scene.lacking:
            return
        own = [each for each in scene.figures if each.side in ("", call.actor)]
        if own == figures and not own[0].state and scene.pick("company", kind, [False, True]):
            other = scene.add(twin=own[0], owner=call.actor, zone=scene.survey.field, filler=True)
            scene.assumed.append(f"{call.actor} also has {other.kind}")

    def pay_for(self, call: Call) -> None:
        """An amount that comes out of a pool: the pool holds it, or else all of it is spent."""
        for parameter in call.parameters("number"):
            pool, amount = f"{call.actor}.{spent(parameter)}", call.arguments.get(parameter.name)
            if spent(parameter) and amount is None and pool in self.scene.facts:
                call.arguments[parameter.name] = Count(int(self.scene.facts[pool]) or None)
            elif amount is None and self.modest:
                call.arguments[parameter.name] = Count(1)

    def roll(self, number: int) -> None:
        steps = self.scene.steps
        self.rolled = None if steps else number
        if steps:
            steps[-1] += f"; chance picks {number}"

    def settled(self) -> None:
        if self.rolled is not None:
            raise UnclearError

    def stage(self, seat: str) -> None:
        """Makes it that seat's turn."""
        if not self.turn and seat != self.scene.game.seats[0]:
            self.scene.state("turn", seat)
        elif self.turn and self.turn != seat:
            self.scene.steps.append(f"until turn is {seat}")
        self.turn = seat

    def end_turn(self) -> None:
        self.stage(self.turn or self.cast.me)
        if self.in_phase and self.scene.steps[-1] == "the phase":
            self.scene.steps.pop()
        self.scene.steps.append("the turn")
        self.turn, self.in_phase = "the next", False

    def next_turn(self, seat: str) -> None:
        self.end_turn()
        self.stage(seat)

    def first_turn(self, seat: str) -> None:
        seats = self.scene.game.seats
        if self.scene.steps:
            self.stage(seat)
        for flag in self.scene.survey.opening_flags():
            holders = seats[seats.index(seat) :] if flag.holder.form == "player" else [""]
            for holder in holders:
                self.scene.state(f"{holder}.{flag.name}".lstrip("."), "yes")
        self.stage(seat)

    def _general(self, clause: Clause, extras: Extras, head: Any) -> None:
        verb, subject, negated = clause.verb, clause.subject, "not" in clause.marks
        first = clause.objects[0] if clause.objects else None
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
            self._reach(self._resolved(subject), first)
        elif verb == "reach" and isinstance(subject, Quantity) and isinstance(first, Count):
            self._reach(self._resolved(subject.of), Amount(first, subject.measure))
        elif verb == "reduce":
            self._reach(self.cast.seat(first), clause.objects[1], subject)
        elif verb == "enter" and first.zone == self.scene.survey.field:
            figure = self.cast.figure(subject)
            self.use(figure, figure.side or self.cast.me, (self.scene.survey.hand,))
        elif verb == "undergo":
            holder = self._resolved(subject)
            call = self.binder.deed(first, holder if isinstance(holder, str) else "", holder)
            if call.signature.kind != "event" or first.roll is not None:
                raise UnclearError
            self.do(call)
        elif verb == "suffer":
            self._suffer(self._resolved(subject), first)
        elif verb == "use":
            self.use(self.cast.figure(first), self.cast.seat(subject or Seat("me")))
        else:
            raise UnclearError

    def use(self, figure: Figure, actor: str, zones: tuple[str, ...] = ()) -> None:
        """Whichever action takes that card alone: from the hand, or else in the field."""
        survey = self.scene.survey
        zones = zones or ((figure.zone,) if figure.zone else (survey.hand, survey.field))
        actions = [action for zone in zones for action in survey.actions_on(zone)]
        action = self.scene.pick(self.scene.key("use"), "else", actions, [a.name for a in actions])
        grouped = action.parameters[0].type.form == "cards"
        self.do(Call(action, actor, {action.parameters[0].name: [figure] if grouped else figure}))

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
        measure, count = amount.measure, amount.count
        measure = measure if measure.name else self.topic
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
            self._reach(holder, amount)
        else:
            self.scene.state(f"{holder}.{measure.name}", count.value)
            if count.compare != "=":
                self.scene.assumed.append(f"{holder} has just {count.value} {measure.name}")

    def _suffer(self, holder: Any, amount: Amount) -> None:
        """By the event that is worded as taking so much of it."""
        scene, form = self.scene, "card" if isinstance(holder, Figure) else "player"
        events = [
            each
            for each in scene.survey.events
            if [p.type.form for p in each.parameters] == [form, "number"]
            if amount.measure.name in each.name
            or any(re.search(rf"takes \S+ {amount.measure.name}", text) for text in each.reads)
        ]
        event = scene.pick(scene.key("fall"), "reading", events, [each.name for each in events])
        who, how_much = (each.name for each in event.parameters)
        self.do(Call(event, "", {who: holder, how_much: amount.count}))

    def _reach(self, holder: Any, amount: Amount, by: Any = None) -> None:
        """By each event that can take one off the number, since rules may tell them apart."""
        scene, name, value = self.scene, amount.measure.name, amount.count.value
        if amount.measure.kind != "player" or not isinstance(holder, str) or value is None:
            raise UnclearError
        events = [
            event
            for event in scene.survey.events
            if [each.type.form for each in event.parameters] == ["player", "number"]
        ]
        lowering = [e for e in events if re.search(rf"\.{name} -=", scene.survey.source(e.name))]
        events = lowering + [event for event in events if event not in lowering]
        if by is not None:
            if not isinstance(by, Deed) or by.traits:
                raise UnclearError
            worded = [e for e in events if set(stems(by.name)) <= set(stems(" ".join(e.reads)))]
            events = [each for each in events if each.name == by.name] or worded
        event = scene.pick(scene.key("fall"), "reading", events, [each.name for each in events])
        who, how_much = (each.name for each in event.parameters)
        scene.state(f"{holder}.{name}", value + 1)
        self.do(Call(event, "", {who: holder, how_much: Count(1)}))
        scene.checks.append((f"{holder}.{name} = {value}", len(scene.steps)))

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
