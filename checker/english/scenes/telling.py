"""Conditions: what "if ..." and "with ..." add to the scene."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...ask.question import Asked
from ..meaning import (
    ME,
    Amount,
    Cards,
    Clause,
    Deed,
    Extra,
    Pronoun,
    Seat,
    Trait,
    UnclearError,
)
from ..parsing.words import stems
from .calls import Call, Extras
from .causation import causation_of
from .narrating import narrate
from .scene import Figure, Scene
from .stating import Stater

_POOLS = (0, 10, 60)
_SOME_CARD = (Cards(article="a"), Cards(article="another"))


class Teller(Stater):
    def __init__(self, scene: Scene, ask: Callable[[Teller, Clause, Extras], Asked]) -> None:
        super().__init__(scene, self.tell)
        self.ask = functools.partial(ask, self)  # for a question that is put in terms of another
        self.early: tuple[Extra, ...] = ()  # the conditions that were put before the question
        self._goes_on = False  # the clause in hand carries on a story
        self.asks_number = False  # then a number that is given is where it starts from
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
        elif clause.verb == "first" and clause.subject == Seat("opponent"):
            if scene.game.players != 2 or clause.first > 2 or "not" in clause.marks:
                raise UnclearError
            self.cast.place_in_order = scene.pick("order", "way", [2 - clause.first])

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
                for clause, then in itertools.pairwise(extra.value):
                    if self._may_share(clause, then):
                        raise UnclearError  # "after buying and selling it"
                for index, clause in enumerate(extra.value):
                    self._goes_on = index > 0 or (extra in self.early and bool(self.scene.steps))
                    self.tell(clause)
                self._goes_on = False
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
            elif extra.kind == "for" and self.scene.dealt and self._is_automaton(extra.value):
                pass  # "it comes up for him"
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
                facts = set(self.scene.facts)
                if any(isinstance(t, Cards) and t == Cards(owner=t.owner) for t in things):
                    raise UnclearError  # "with his effect" is a means, and not some card of his
                for thing in things:
                    self.have(self._holder_of(thing, holder), thing, extra.kind == "without")
                if self.scene.steps and self.modest and isinstance(self.agent, Seat):
                    self._note_tense(Clause("have"), facts, len(self.scene.steps))
            elif extra.kind == "alone":
                self.scene.lacking.append(self.cast.me)
            elif extra.kind == "die" and not self.scene.steps:
                self.throw()
            elif extra.kind not in ("setting", "die"):
                continue
            extras.left.remove(extra)

    def _may_share(self, clause: Clause, then: Clause) -> bool:
        """Whether the first verb lacks a card that the second could lend it."""
        if clause.objects or clause.extras or clause.subject != then.subject:
            return False
        actions = (f for f in clause.frames if f.kind == "action" and f.subject == "me")
        forms = (p.type.form for f in actions for p in self.binder.signature(f).parameters[:1])
        return any(isinstance(each, Cards) for each in then.objects) and "card" in forms

    def _is_automaton(self, things: tuple[Any, ...]) -> bool:
        return len(things) == 1 and self.cast.is_automaton(things[0])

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
        if clause.subject == Seat("each") and clause.verb not in ("have", "when"):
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
        extras, facts, steps = Extras(clause.extras), set(self.scene.facts), len(self.scene.steps)
        extras.take("this_turn")
        if clause.frames and self.calls and extras.take("next_turn"):
            self.next_turn(self.turn or self.cast.me)
        if turn := extras.take("turn"):
            self.stage(self.cast.seat(turn.value))
        if outcome := self._outcome(clause):
            self.conditions(extras, self.cast.me)
            self.roll_for(outcome)
        elif clause.frames:
            if not self._by_a_card(clause, extras):
                self._framed(clause, extras, gap, pinned=turn is not None)
        else:
            narrate(self, clause, extras)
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
        self._note_tense(clause, facts, steps)
        extras.done()

    def _note_tense(self, clause: Clause, facts: set[str], steps: int) -> None:
        """`facts` and `steps` are what there was before the clause."""
        scene = self.scene
        new = [n for n in scene.facts if n not in facts and isinstance(scene.facts[n], int)]
        new = [name for name in new if name.partition(".")[0] in self.cast.seats()]
        if (
            clause.verb == "have"
            and any(e.kind == "if" for e in clause.extras)
            and scene.steps[steps:]
        ):
            self.past_steps = len(scene.steps)  # "I have 2 left after ..."
            self.current |= dict.fromkeys(new, True)
        elif "past" in clause.marks and len(scene.steps) > steps:
            self.past_steps = len(scene.steps)
        elif clause.verb == "have" and "past" not in clause.marks and not self.asks_number:
            asked = self.topic.name if self.topic else ""
            for name in (each for each in new if not each.endswith(f".{asked}")):
                later = self.past_steps or (self._goes_on and scene.steps)
                if later or name.partition(".")[2] in scene.survey.prices():
                    self.current[name] = bool(self.past_steps)
                    self.past_steps = self.past_steps or len(scene.steps)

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
        scene.provided.append(f"(happens {call.text(True)}){self.or_taken(call)}")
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
        if "shares" in clause.marks:
            self._share(call)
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
            if frame.kind == "event" and clause.subject is self.agent and not clause.objects:
                raise UnclearError  # "without dying" is an outcome, and no part of the scene
            if frame.kind == "event" and not any(f.name or f.owner for f in call.figures()):
                return self._left_out(call, new)
            if not hostile and (frame.kind != "action" or new or extras.has("times")):
                raise UnclearError
            for figure in new:  # it is still there
                figure.owner = figure.owner or self.cast.opponent()
            self.scene.lacking += [self.cast.me] * bool(call.open("card") and not hostile)
            if frame.kind == "action" and not hostile and call.parameters("card"):
                self.left_undone.add(call.name)
                gap = gap or next(iter(call.figures()), None)
            if isinstance(gap, Figure):  # it is still where the move would take it from
                gap.zone = gap.zone or call.parameters("card", "cards")[0].zones[0]
        else:
            times = extras.take("times")
            tools = (t for each in extras.left if each.kind == "with" for t in each.value)
            if (
                frame.kind == "event"
                and call.figures()
                and self.scene.survey.field
                and any(isinstance(t, Cards) and not t.place for t in tools)
            ):
                raise UnclearError  # what it took to do it would be left out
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

    def _share(self, call: Call) -> None:
        """In "buy and play a card" there is one card, unless both would take it from one place."""
        figures = [each for each in self.scene.figures if each.last_use]
        for parameter in call.open("card")[:1]:
            if len(figures) != 1:
                raise UnclearError
            if (figures[0].last_use or ("",))[0] not in parameter.zones:
                call.arguments[parameter.name] = figures[0]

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
                    if not (size := scene.pick(scene.key("pool"), "else", _POOLS)):
                        continue
                    scene.state(f"{seat}.{pool}", size)
                self.stage(seat)
        scene.checks.append(("not " * negated + call.text(True), len(scene.steps)))
