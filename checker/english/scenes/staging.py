"""The moves and events that come before what is asked, and whose turn they leave it."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

from ..meaning import (
    ANY,
    Clause,
    Count,
    Measure,
    UnclearError,
)
from .binding import Binder
from .calls import Call, one_by_one
from .cast import Cast
from .causation import causation_of
from .mechanics import spent
from .scene import Figure, PickKind, Scene

_MOST_REPEATS = 12
_MOST_PAID = 20
_PLENTY = 10
_THE_NEXT = "the next"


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
        self.current: dict[str, bool] = {}  # facts in the present tense, and whether that is sure
        self.past_steps = 0  # how many steps are told in the past tense
        self.left_undone: set[str] = set()  # the actions that are said not to be taken
        self.roller = ""  # who is said to roll
        self.by_chance = False  # what is asked is how likely something is
        self.rolled: int | None = None  # a die's result, until there is a move that it is for

    def do(self, call: Call, times: Count = ANY, pinned: bool = False) -> None:
        if times.value is None or times.compare == "<=" or not 0 < times.value <= _MOST_REPEATS:
            raise UnclearError
        if call.name in self.left_undone:
            raise UnclearError
        if call.asked() or (call.signature.response and not self.scene.steps):
            raise UnclearError
        for name, value in call.arguments.items():
            call.arguments[name] = self.in_its_place(value) if isinstance(value, Figure) else value
        if call.actor in self.scene.survey.automata and times == ANY and self._by_itself(call):
            return
        if (
            self.scene.dealt
            and call.name in causation_of(self.scene.game).reach(self.calls[-1].name)
            and not self.scene.survey.dealer(call.name)
        ):
            self.scene.provided.append(f"happens {call.text(True)}")  # it is not done a second time
            return
        if call.name in ("turn_ends", "turn_begins", "game_ends"):  # they come only by play
            if call.name != "turn_ends" or call.arguments:
                raise UnclearError
            for _ in range(times.value):
                self.end_turn(again=True)
            return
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
        elif self.calls[-1:] and self.calls[-1].name == call.name and call.open("number"):
            return  # "is attacked and damaged" tells of one thing
        else:
            self._complete(call)
        if call.signature.kind == "action" and times.value > 1:
            self.spares(call, times.value - 1)
        for index, each in enumerate(one_by_one(call) * times.value):
            again = index and times.value > 1 and call.signature.kind == "action" and not pinned
            if again and self.scene.pick("apart", "else", [False, True]):
                self.next_turn(call.actor)
                self.scene.assumed.append("it is done once a turn")
            self.step(each)
        told_over = any(text.endswith("ends the turn") for text in call.signature.reads)
        if told_over and self.in_phase and not call.signature.parameters:
            self.end_turn()

    def spares(self, call: Call, copies: int) -> None:
        """A move that takes its card from a pile needs another copy each time."""
        for figure in call.figures():
            if (
                figure.home not in ("", self.scene.survey.field)
                and figure.count == 1
                and not figure.filler
            ):
                spare = self.scene.add(twin=figure, count=copies, aside=True)
                spare.zone, spare.owner = figure.home, figure.side

    def _by_itself(self, call: Call) -> bool:
        """What such a seat is told to do is one way in which its own phase may go."""
        scene = self.scene
        if scene.steps or not scene.survey.is_hostile(call.name) or not self.own_phase(call.name):
            return False
        for figure in call.figures():
            figure.owner = figure.owner or self.cast.me
        self.binder.place(call, first=True)
        scene.provided.append(f"happens {call.text(True)}")
        return True

    def own_phase(self, event: str = "") -> bool:
        """Given a number of a seat that plays by itself, play starts in the phase that spends it.

        To speak of an `event` that the phase leads to takes it for granted that there is plenty.
        """
        scene, survey = self.scene, self.scene.survey
        for seat, phase, pool in itertools.product(survey.automata, survey.phases, survey.pools):
            name, leads = f"{seat}.{pool}", event in causation_of(scene.game).reach(phase.name)
            if (
                phase.automatic
                and name in survey.source(phase.name)
                and (name in scene.facts or leads)
            ):
                scene.facts.setdefault(name, _PLENTY)
                self.stage(seat)
                scene.state("phase", phase.name)
                scene.steps.append("the phase")
                self.calls.append(Call(phase, seat))
                return True
        return False

    def _by_paying(self, event: Call) -> Call | None:
        """With a pool in question, to do something to an opponent's card is to pay for it."""
        scene, figures = self.scene, event.figures()
        if (
            event.actor in ("", *scene.survey.automata)
            or len(figures) != 1
            or not scene.survey.is_hostile(event.name)
        ):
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
        if dealer and scene.game.signatures[dealer[0]].kind == "action":
            self._turn_up(call, *dealer)
        elif dealer:
            figure, (phase, pile) = call.figures()[0], dealer
            if (
                len(scene.steps) > len(scene.dealt)
                or figure.zone not in ("", pile)
                or figure.count > 1
            ):
                raise UnclearError
            call.actor = (*scene.survey.automata, call.actor or self.cast.me)[0]
            self.stage(call.actor)
            figure.zone, figure.top, figure.owner = pile, True, ""
            scene.state("phase", phase)
            scene.checks += [(f"phase = {phase}", len(scene.steps))] * bool(scene.dealt)
            scene.dealt.append(figure)
            scene.steps.append("the phase")
        elif call.signature.kind == "action":
            scene.steps.append(call.move())
            self.in_phase = "end phase" in scene.survey.source(call.name)
            if scene.survey.ends_the_turn(call.signature):
                self.turn = _THE_NEXT
        else:
            self.turn = self.turn or scene.game.seats[0]
            scene.steps.append("event " + call.text().replace("\0m", "\0o"))
        if self.rolled is not None:
            self.roll(self.rolled)

    def _turn_up(self, call: Call, action: str, pile: str) -> None:
        scene, figure = self.scene, call.figures()[0]
        if (
            figure.zone not in ("", pile)
            or figure.count > 1
            or any(c.name == action for c in self.calls)
        ):
            raise UnclearError
        seats = [each for each in call.arguments.values() if each in self.cast.seats()]
        call.actor, self.in_phase = call.actor or (*seats, self.cast.me)[0], False
        self.stage(call.actor)
        figure.zone, figure.top, figure.owner = pile, True, ""
        scene.dealt.append(figure)
        scene.steps.append(f"{call.actor}: {action}")
        self.calls.insert(-1, Call(scene.game.signatures[action], call.actor))

    def _complete(self, call: Call) -> None:
        """An event needs every argument."""
        scene, cast = self.scene, self.cast
        for parameter in call.open("player"):
            suffered = any(" takes {" in text for text in call.signature.reads)
            other = suffered or parameter is not call.signature.parameters[0]
            named = cast.me in call.arguments.values() or (call.actor == cast.me and other)
            call.arguments[parameter.name] = cast.opponent() if named else call.actor or cast.me
        for parameter in call.open("card", "kind"):
            call.arguments[parameter.name] = scene.add()
        for parameter in call.open("number"):
            number = scene.pick(scene.key("amount"), "every", [1, 5], ["by 1", "by 5"])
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
        if not call.actor and scene.survey.is_automatic(call.name):
            call.actor = scene.survey.automata[0]
        if call.actor in scene.survey.automata:
            self.stage(call.actor)

    def aim(self, call: Call) -> None:
        """A move that is told of without its target is aimed at an opponent, if it can be."""
        scene = self.scene
        for parameter in call.open("player"):
            seats = [self.cast.opponent(call.actor), call.actor]
            call.arguments[parameter.name] = scene.pick(scene.key("aim"), "instead", seats)
        for parameter in call.parameters("cards"):  # a lone card is one of any legal group
            listed = call.arguments.get(parameter.name, [])
            if (
                len(listed) == 1
                and not (listed[0].name or listed[0].traits)
                and listed[0].count == 1
            ):
                listed[0].name, *rest = scene.survey.some_group(call.signature)
                listed += [scene.add(name=name, filler=True) for name in rest]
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
        if not scene.survey.needs_company(call.signature):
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

    def in_its_place(self, figure: Figure) -> Figure:
        """A card that has had another played on it is that other from then on."""
        for call in self.calls:
            cards = call.figures()
            if call.signature in self.scene.survey.covering() and cards[1:] == [figure]:
                figure = cards[0]
        return figure

    def settled(self) -> None:
        if self.rolled is not None or self.cast.covered:
            raise UnclearError
        for name, sure in self.current.items() if self.past_steps else ():
            labels = [f"{name} is that after the moves", "before them"]
            if sure or self.scene.pick(f"when {name}", "reading", [True, False], labels):
                self._work_back(name)

    def _work_back(self, name: str) -> None:
        """In "I have played that, and have 3 coins", 3 is what there is after the move."""
        scene, now = self.scene, int(self.scene.facts[name])
        before = sorted(
            range(max(0, now - _MOST_PAID), now + _MOST_PAID), key=lambda n: abs(n - now)
        )
        scene.facts[name] = scene.pick(f"before {name}", "else", before)
        scene.checks.append((f"{name} = {now}", self.past_steps))

    def stage(self, seat: str) -> None:
        """Makes it that seat's turn."""
        if not self.turn and seat != self.scene.game.seats[0]:
            self.scene.state("turn", seat)
        elif self.turn and self.turn != seat:
            self.scene.steps.append(f"until turn is {seat}")
        self.turn = seat

    def end_turn(self, again: bool = False) -> None:
        if self.turn == _THE_NEXT and not again:
            return
        self.stage(self.turn or self.cast.me)
        if self.in_phase and self.scene.dealt:  # a card that calls for another leaves too much open
            self.scene.checks.append(
                (f"phase != {self.scene.facts['phase']}", len(self.scene.steps))
            )
        elif self.in_phase and self.scene.steps[-1] == "the phase":
            self.scene.steps.pop()
        self.scene.steps.append("the turn")
        self.turn, self.in_phase = _THE_NEXT, False

    def next_turn(self, seat: str) -> None:
        self.end_turn()
        self.stage(seat)

    def open_play(self, seat: str) -> None:
        """From setup to that seat's first choice of move."""
        scene = self.scene
        scene.from_setup = True
        scene.steps.append(f"until turn is {seat} and phase is {scene.survey.plain_phase}")

    def first_turn(self, seat: str) -> None:
        seats = self.scene.game.seats
        if self.scene.steps:
            self.stage(seat)
        for flag in self.scene.survey.opening_flags():
            holders = seats[seats.index(seat) :] if flag.holder.form == "player" else [""]
            for holder in holders:
                self.scene.state(f"{holder}.{flag.name}".lstrip("."), "yes")
        self.stage(seat)
