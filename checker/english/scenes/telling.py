"""Conditions: what "if ..." and "with ..." add to the scene."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import Asked
from rulelawyer.checker.english.meaning import (
    ANY,
    LAST,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Place,
    Pronoun,
    Quantity,
    Seat,
    Several,
    Sorts,
    Trait,
    UnclearError,
)
from rulelawyer.checker.english.parsing.words import stems
from rulelawyer.checker.english.scenes.calls import Call, Extras
from rulelawyer.checker.english.scenes.causation import causation_of
from rulelawyer.checker.english.scenes.scene import Figure, Scene
from rulelawyer.checker.english.scenes.stating import Stater
from rulelawyer.checker.english.scenes.traits import worded

_POOLS = (10, 60)
_SOME_CARD = (Cards(article="a"), Cards(article="another"))


class Teller(Stater):
    def __init__(self, scene: Scene, ask: Callable[[Teller, Clause, Extras], Asked]) -> None:
        super().__init__(scene, self.tell)
        self.ask = functools.partial(ask, self)  # for a question that is put in terms of another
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
            elif extra.kind == "answered":
                self.tell(extra.value)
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
            elif extra.kind == "suffered":
                self.suffer(holder or self.cast.me, extra.value)
            elif extra.kind == "outcome":
                self.roll_for(extra.value.frames[0].name)
            elif things and all(isinstance(each, Deed) for each in things):
                if extra.kind == "without":
                    continue
                for deed in things:
                    self.act(deed, holder)
            elif things and (extra.kind[0] == "w" or all(isinstance(t, Amount) for t in things)):
                for thing in things:
                    self.have(self._holder_of(thing, holder), thing, extra.kind == "without")
            elif extra.kind == "alone":
                self.scene.lacking.append(self.cast.me)
            elif extra.kind == "die" and not self.scene.steps:
                self.throw()
            elif extra.kind not in ("setting", "die"):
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
        if "can" in clause.marks and (terms := self.binder.frames(clause, "term")):
            clause = replace(clause, frames=tuple(terms), marks=clause.marks - {"can"})
        if clause.marks & {"can", "ever", "asked"} or (
            "must" in clause.marks and not self.binder.frames(clause, "event")
        ):
            raise UnclearError
        gap = head if "gap" in clause.marks else None
        if clause.subject == Pronoun("who"):
            clause = replace(clause, subject=head)
        if clause.subject is None and clause.verb == "get":
            clause = replace(clause, subject=self.agent)
        if (
            clause.subject is None
            and clause.frames
            and (self.agent or clause.frames[0].subject == "me")
        ):
            spoken = replace(clause, subject=self.agent or ME)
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
        if outcome := self._outcome(clause):
            self.conditions(extras, self.cast.me)
            self.roll_for(outcome)
        elif clause.frames:
            self._by_a_card(clause, extras) or self._framed(
                clause, extras, gap, pinned=turn is not None
            )
        else:
            self._general(clause, extras, head)
        echo = extras.take_one(("from", "by", "on"), Deed) if self.calls else None
        worded_so = (
            echo
            and not self.topic
            and set(stems(echo.name)) <= set(stems(" ".join(self.calls[-1].signature.reads)))
        )
        if echo and (
            echo != Deed(echo.name) or not (worded_so or echo.name == self.calls[-1].name)
        ):  # "takes 3 damage from a hit"
            raise UnclearError
        holds = extras.has("with", "without", "at") and self.cast.is_seat(clause.subject)
        self.conditions(
            extras,
            self.cast.seat(
                replace(clause.subject, clauses=())
                if isinstance(clause.subject, Seat)
                else clause.subject
            )
            if holds
            else None,
        )
        self.cover()
        if extras.take("last_turn"):
            if not self.scene.steps:
                raise UnclearError
            self.next_turn(self.cast.me)
        extras.done()

    def _outcome(self, clause: Clause) -> str:
        """The term that a roll is said to meet."""
        frame = clause.frames[0] if clause.frames and not clause.objects else None
        if frame is None or frame.kind != "term" or frame.opposite or "not" in clause.marks:
            return ""
        forms = [each.type.form for each in self.binder.signature(frame).parameters]
        return frame.name if forms == ["number"] else ""

    def _by_a_card(self, clause: Clause, extras: Extras) -> bool:
        """ "Burn it with Torch" uses Torch, and takes only the ways in which that burns it."""
        scene, events = (
            self.scene,
            self.binder.frames(
                replace(clause, frames=tuple(f for f in clause.frames if f.kind == "event")),
                "event",
            ),
        )
        tools = [
            e
            for e in extras.left
            if e.kind == "with" and len(e.value) == 1 and isinstance(e.value[0], Cards)
        ]
        cards = [
            c
            for c in scene.survey.cards
            for e in tools
            if c.name == e.value[0].name and not e.value[0].place
        ]
        effects = causation_of(scene.game).of_card(cards[0]) if len(cards) == 1 else set()
        if not events and any(name in frame.name for name in effects for frame in clause.frames):
            raise UnclearError  # the card is the means, which these words do not allow for
        if not events or events[0].name not in effects:
            return False
        extras.left.remove(tools[0])
        call = self.binder.bind(events[0], clause, extras)
        hostile, me = scene.survey.is_hostile(call.name), call.actor or self.cast.me
        where = extras.take("where")
        for figure in call.figures():
            figure.owner = figure.owner or (self.cast.opponent(me) if hostile else me)
            figure.zone = figure.zone or (
                where.value.zone if where else scene.survey.field if hostile else scene.survey.hand
            )
        tool = self.cast.figure(tools[0].value[0])
        tool.aside = True
        self.use(tool, me)
        scene.provided.append(f"happens {call.text(True)}")
        return True

    def _framed(self, clause: Clause, extras: Extras, gap: Any, pinned: bool) -> None:
        negated, binder = "not" in clause.marks, self.binder
        events = tuple(f for f in clause.frames if f.kind == "event")
        if negated and events and all(each == Cards(article="a") for each in clause.objects):
            clause = replace(clause, frames=events)  # "without burning a card", by whatever means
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
                self._bring_about(call, negated)
        elif negated:
            hostile = (
                self.scene.survey.is_hostile(call.name)
                or call.signature in self.scene.survey.aimed_actions()
            )
            new = self.scene.figures[figures:]
            if frame.kind == "event" and not any(f.name or f.owner for f in call.figures()):
                return self._left_out(call, new)
            if not hostile and (frame.kind != "action" or new):
                raise UnclearError
            for figure in new:  # it is still there
                figure.owner = figure.owner or self.cast.opponent()
            self.scene.lacking += [self.cast.me] * bool(call.open("card") and not hostile)
            if isinstance(gap, Figure):  # it is still where the move would take it from
                gap.zone = gap.zone or call.parameters("card", "cards")[0].zones[0]
        else:
            times = extras.take("times")
            if frame.kind == "event":
                echoes = [
                    e
                    for e in extras.left
                    if e.kind in ("from", "by") and isinstance(e.value[0], Deed)
                ]
                extras.left = [each for each in extras.left if each not in echoes]
            self.conditions(extras, call.actor)
            extras.left += echoes if frame.kind == "event" else []
            self.do(call, times.value if times else call.tally, pinned)
            if extras.take("last_only"):
                self.scene.steps.insert(-1, "counting starts")

    def _left_out(self, event: Call, figures: list[Figure]) -> None:
        """Only the ways in which the moves go without it count, though there is a card for it."""
        for figure in figures:
            figure.filler = True
            figure.owner = self.cast.opponent() if self.scene.survey.is_hostile(event.name) else ""
            figure.zone = "" if figure.owner else self.scene.survey.hand
        self.scene.provided.append(f"not (happens {event.name})")

    def _bring_about(self, call: Call, negated: bool) -> None:
        """For a seat that plays by itself, a term may turn on how much it has to spend."""
        scene = self.scene
        for seat in scene.survey.automata if not scene.steps else ():
            for pool in scene.survey.pools:
                if f"{seat}.{pool}" not in scene.facts and not negated:
                    scene.state(f"{seat}.{pool}", scene.pick(scene.key("pool"), "else", _POOLS))
                self.stage(seat)
        scene.checks.append(("not " * negated + call.text(True), len(scene.steps)))

    def _general(self, clause: Clause, extras: Extras, head: Any) -> None:
        verb, first, negated = clause.verb, clause.first, "not" in clause.marks
        if (
            negated
            and verb in ("spend", "drop", "consume")
            and isinstance(first, Amount)
            and len(clause.objects) == 1
        ):
            count = Count(1) if first.count == ANY else first.count
            self.have(
                self.resolved(clause.subject), Amount(count, first.measure), False
            )  # it is left
        elif verb in ("have", "exist"):
            self._having(clause, extras)
        elif verb == "turn_out":  # "my attack is a critical hit"
            self.act(clause.subject, self.cast.me) if not self.calls and clause.subject else None
            self.roll_as_usual() if negated else self.roll_for(first.frames[0].name)
        elif verb == "be":
            self.be(clause.subject, first, negated)
        elif verb == "turn":
            seat = self.cast.seat(clause.subject)
            if negated and seat != self.cast.me:
                raise UnclearError
            self.stage(self.cast.seat(Seat("other")) if negated else seat)
        elif negated or not (self._of_the_table(clause) or self._of_play(clause, extras)):
            raise UnclearError

    def _having(self, clause: Clause, extras: Extras) -> None:
        where = extras.take("where")
        place = (
            where.value
            if where
            else Place(self.scene.survey.hand)
            if "held" in clause.marks
            else None
        )
        holder = (
            self.their_side or self.cast.me
            if clause.verb == "exist"
            else self.resolved(clause.subject)
        )
        for thing in clause.objects:
            if place and isinstance(thing, Cards | Sorts) and not thing.place:
                thing = replace(thing, place=place)
            elif place and isinstance(thing, Several):
                thing = Several(
                    tuple(replace(each, place=each.place or place) for each in thing.things)
                )
            elif where and not isinstance(thing, Amount):
                raise UnclearError
            self.have(holder, thing, "not" in clause.marks)

    def _of_the_table(self, clause: Clause) -> bool:
        """Whether it says how things stand, and was taken in."""
        verb, subject, first, scene, cast = (
            clause.verb,
            clause.subject,
            clause.first,
            self.scene,
            self.cast,
        )
        if verb == "alone_has":
            for seat in (each for each in cast.seats() if each != cast.seat(subject)):
                scene.lacking += [seat] * (seat != cast.me or not self.their_side)
            self._having(replace(clause, verb="have"), Extras(()))
        elif verb == "already":
            alike = [f for f in scene.figures if not f.other and set(f.traits) >= set(first.traits)]
            if sum(figure.count for figure in alike) != first.count.value:
                self.have(cast.me, replace(first, place=Place(scene.survey.field)), False)
        elif verb == "empty" and isinstance(subject, Place):
            decks = [z.name for z in scene.game.zones.values() if z.shuffled]
            place = (
                Place(scene.pick("deck", "reading", decks))
                if subject.zone in ("box", "each")
                else subject
            )
            self.empty(*cast.zone(place, cast.me))
        elif verb == "empty" and isinstance(subject, Quantity):
            self.reach(
                self.resolved(subject.of or Pronoun("it")), Amount(Count(0), subject.measure)
            )
        elif verb == "come_off" and isinstance(subject, Amount) and subject.count == LAST:
            self.reach(self.resolved(first or Pronoun("it")), Amount(Count(0), subject.measure))
        elif verb == "full" and isinstance(subject, Place):
            self.fill(subject)
        elif verb == "first":
            return subject in (None, ME) and "order" in scene.picks
        elif verb == "present":
            cast.figure(subject)
        elif verb == "acting":
            figure, flags = (
                cast.figure(subject, self.their_side),
                [c.name for c in scene.game.columns.values() if c.type.form == "flag"],
            )
            named = [name for name in flags if stems(name) == (first,)]
            return bool(named) and not cast.describe(figure, Trait("column", named[0]))
        elif verb == "beside":
            other = cast.figure(first)
            cast.figure(subject, other.side or self.their_side, fresh=True)
        elif verb == "tie" and isinstance(subject, Cards) and subject.count == Count(2):
            subject = replace(subject, traits=subject.traits or (Trait("filled", first),))
            one = cast.figure(replace(subject, count=None), fresh=True)
            cast.figure(
                replace(subject, count=None, traits=(*subject.traits, Trait("like", first))),
                one.owner,
                True,
            )
        elif (
            verb == "give"
            and isinstance(subject, Cards | Figure)
            and first.measure.kind in ("unit", "state")
        ):
            cast.describe(cast.figure(subject), worded(scene.survey, first))
        else:
            return False
        return True

    def _of_play(self, clause: Clause, extras: Extras) -> bool:
        """Whether it tells of something done, and was taken in."""
        verb, subject, first, scene, cast = (
            clause.verb,
            clause.subject,
            clause.first,
            self.scene,
            self.cast,
        )
        if verb == "pick" and first.compare == "=" and first.value is not None:
            self.conditions(extras, cast.seat(subject or ME))
            self.roll(first.value)
        elif verb == "end_turn" and cast.seat(subject or ME) == cast.me:
            self.conditions(extras, cast.me)
            self.end_turn()
        elif verb == "arrive":
            self.reach(self.resolved(subject), first)
        elif verb == "reach" and isinstance(subject, Quantity) and isinstance(first, Count):
            self.reach(self.resolved(subject.of), Amount(first, subject.measure))
        elif verb == "reduce":
            self.reach(cast.seat(first), clause.objects[1], subject)
        elif verb == "spend" and first.count == LAST and isinstance(clause.objects[1], Cards):
            self.reach(self.resolved(subject), Amount(Count(0), first.measure), clause.objects[1])
        elif verb == "enter" and (first is None or first.zone == scene.survey.field):
            figure = cast.figure(subject)
            self.use(figure, figure.side or cast.me, (scene.survey.hand,))
        elif verb == "undergo":
            holder = self.resolved(subject)
            call = self.binder.deed(
                replace(first, outcome=""), holder if isinstance(holder, str) else "", holder
            )
            self._undergo(holder, call, first)
        elif (
            verb == "suffer"
            and first.measure.kind in ("unit", "state")
            and first.count.compare == "="
        ):
            self.suffer(self.resolved(subject), first)
        elif verb in ("use", "play"):
            zones = (scene.survey.hand,) * (verb == "play")
            for figure in cast.figures(first):
                self.use(figure, cast.seat(subject or ME), zones)
        elif verb == "cause" and cast.is_seat(first) and (subject is None or cast.is_seat(subject)):
            self.stage(cast.seat(subject or ME))
            self.tell(replace(clause.objects[1], subject=first))
        elif verb == "gain" and first.count == ANY and scene.survey.scoring(first.measure.name):
            self.end_turn() if self.calls else None  # scoring is part of the turn
            return bool(self.calls)
        elif verb == "get" and isinstance(first, Sorts):
            self.have(self.resolved(subject), first, False)
            self.set_going()
        elif verb == "complete" and scene.survey.dealing():
            self._complete_the_row(
                cast.figure(subject)
                if isinstance(subject, Cards | Figure)
                else (scene.dealt or [None])[-1],
                first,
            )
        else:
            return False
        return True

    def _undergo(self, holder: Any, call: Call, deed: Deed) -> None:
        if call.signature.kind == "event" and deed.roll is None:
            return self.do(call)
        if not isinstance(holder, str) or len(call.open("player")) != 1:
            raise UnclearError
        call.actor, call.arguments[call.open("player")[0].name] = self.cast.opponent(holder), holder
        self.do(call)
        return self.roll_for(deed.outcome) if deed.outcome else self.roll_as_usual()

    def _complete_the_row(self, last: Figure | None, sorts: Sorts) -> None:
        """The card that is turned up is the last sort, and its owner has the others."""
        scene = self.scene
        if last is None:
            raise UnclearError
        values = scene.game.columns[sorts.column].type.values
        cards = [card for card in scene.survey.fitting(last.traits) if last.name in ("", card.name)]
        own = {card.values.get(sorts.column) for card in cards}
        if len(own) != 1 or (sorts.count and sorts.count.value != len(values)):
            raise UnclearError
        for value in (each for each in values if each not in own):
            trait = Trait("column", sorts.column, value)
            owner = (*scene.survey.automata, self.cast.me)[0]
            scene.add(traits=[trait], owner=owner, zone=scene.survey.field, filler=True)
