"""The moves and events that come before what is asked, and whose turn they leave it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from rulelawyer.checker.english.meaning import (
    ANY,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Measure,
    UnclearError,
)
from rulelawyer.checker.english.parsing.words import stems
from rulelawyer.checker.english.scenes.calls import Binder, Call, one_by_one, spent
from rulelawyer.checker.english.scenes.cast import Cast
from rulelawyer.checker.english.scenes.scene import Figure, PickKind, Scene

_MOST_REPEATS = 12
_MOST_PAID = 20


class Stager:
    def __init__(self, scene: Scene, tell: Callable[[Clause, Any], None]) -> None:
        self.scene = scene
        self.cast = Cast(scene, tell)
        self.binder = Binder(self.cast)
        self.turn = ""  # whose it is after the steps so far; empty while that is open
        self.calls: list[Call] = []
        self.in_phase = False  # the last step leads into phases that may run by themselves
        self.modest = False  # a move's open numbers do not matter, so 1 will do
        self.topic: Measure | None = None  # the number that the question is about
        self.rolled: int | None = None  # a die's result, until there is a move that it is for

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
        elif paid := self._by_paying(call):
            self.do(paid, times, pinned)
            self.scene.checks.append((f"happens {call.text(True)}", len(self.scene.steps)))
            return
        else:
            self._complete(call)
        for each in one_by_one(call) * times.value:
            self.step(each)

    def _by_paying(self, event: Call) -> Call | None:
        """With a pool in question, to do something to an opponent's card is to pay for it."""
        scene, figures = self.scene, event.figures()
        if not event.actor or len(figures) != 1 or not scene.survey.is_hostile(event.name):
            return None
        figures[0].owner = figures[0].owner or self.cast.opponent(event.actor)
        for action in scene.survey.aimed_actions():
            pool = spent(action.parameters[-1])
            stated = f"{event.actor}.{pool}" in scene.facts or self.topic == Measure("player", pool)
            if pool and stated and len(action.parameters) == 2:
                amount = Count(scene.pick(scene.key("paid"), "else", range(1, _MOST_PAID)))
                names = (each.name for each in action.parameters)
                return Call(
                    action, event.actor, dict(zip(names, (figures[0], amount), strict=True))
                )
        return None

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
            scene.steps.append("event " + call.text().replace("\0m", "\0o"))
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

    def cover(self) -> None:
        """What is said of the card under another was so before that one was played on it."""
        survey = self.scene.survey
        while self.cast.covered:
            top, under = self.cast.covered.pop()
            actions = [
                each
                for each in survey.actions_on(survey.hand)
                if len(each.parameters) == 2 and survey.field in each.parameters[1].zones
            ]
            action = self.scene.pick("cover", "else", actions, [each.name for each in actions])
            names = (each.name for each in action.parameters)
            self.do(Call(action, "", dict(zip(names, (top, under), strict=True))))

    def throw(self) -> None:
        """A die that is spoken of with no move is thrown in whichever action has one."""
        scene = self.scene
        actions = [
            a
            for a in scene.survey.actions
            if re.search(r"^ +roll \w+ in", scene.survey.source(a.name), re.M)
        ]
        if len(actions) == 1:
            self.do(Call(actions[0]))

    def settled(self) -> None:
        if self.rolled is not None or self.cast.covered:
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

    def use(self, figure: Figure, actor: str, zones: tuple[str, ...] = ()) -> None:
        """Whichever action takes that card alone: from the hand, or else in the field."""
        survey = self.scene.survey
        zones = zones or ((figure.zone,) if figure.zone else (survey.hand, survey.field))
        actions = [action for zone in zones for action in survey.actions_on(zone)]
        action = self.scene.pick(self.scene.key("use"), "else", actions, [a.name for a in actions])
        grouped = action.parameters[0].type.form == "cards"
        self.do(Call(action, actor, {action.parameters[0].name: [figure] if grouped else figure}))

    def suffer(self, holder: Any, amount: Amount) -> None:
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

    def reach(self, holder: Any, amount: Amount, by: Any = None) -> None:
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

    def dealt(self, things: tuple[Any, ...]) -> bool:
        """ "On a red card", where a phase turns up the top card of a pile."""
        scene = self.scene
        events = [each for each in scene.survey.events if scene.survey.dealer(each.name)]
        if len(events) != 1 or len(things) != 1 or not isinstance(things[0], Cards):
            return False
        seat = (*scene.game.seats[scene.game.players :], self.cast.me)[0]
        self.do(Call(events[0], seat, {events[0].parameters[0].name: self.cast.figure(things[0])}))
        return True
