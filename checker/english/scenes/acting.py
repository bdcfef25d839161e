"""Finding the move or event for what is told without naming one: a roll, a use, a loss."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ...ask.verdict import NO
from ..meaning import (
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Several,
    UnclearError,
    spread,
)
from ..parsing.words import stems
from .calls import Call, Extras
from .causation import causation_of
from .scene import Figure, PickKind
from .staging import Stager


class Actor(Stager):
    def take_roll(self, extras: Extras, event: str = "", about: Figure | None = None) -> None:
        """ "On a 5" is a roll, and a roll that has no move yet gets the one that has a die."""
        face = extras.take("number") if self.scene.survey.dice() else None
        if face and (face.value.compare != "=" or face.value.value is None):
            raise UnclearError
        if face:
            self.roll(face.value.value)
        if self.rolled is not None or (self.by_chance and event and not self.scene.steps):
            self.throw(event, about)

    def roll_as_usual(self) -> None:
        """A roll that is not spoken of is tried with a few middling faces, which must agree."""
        scene = self.scene
        if (
            self.calls
            and "chance picks" not in scene.steps[-1]
            and scene.survey.rolls_in(self.calls[-1].name)
        ):
            low, high = scene.pick("die", "reading", scene.survey.dice())
            middle = (low + high) // 2
            face = scene.pick("usual", "reading", [middle, middle + 1, (middle + high) // 2 + 1])
            rolled = scene.steps[-1]
            scene.steps[:] = [
                f"{e}; chance picks {face}" if e == rolled else e for e in scene.steps
            ]
            scene.assumed.append("the roll is a middling one")
            scene.doubted += (0,)  # it may only have missed

    def roll_for(self, term: str) -> None:
        faces = self.scene.survey.faces(term)
        self.roll(
            self.scene.pick(
                self.scene.key("face"), "reading", faces, [f"a roll of {n}" for n in faces]
            )
        )

    def throw(self, event: str = "", about: Figure | None = None) -> None:
        """A die that is spoken of with no move is thrown in the action that has one.

        Given the `event` that is asked about, that is an action which may lead to it.
        """
        actions = self.scene.survey.rolling_for(event)
        if len(actions) == 1:
            self.do(self.binder.deed(Deed(actions[0].name), self.roller, about))

    def as_rolled(self, deed: Deed) -> Deed:
        """A "critical" one is one whose roll meets the term `is_critical`."""
        for trait in deed.traits:
            if trait.kind == "option" and f"is_{trait.name}" in self.scene.game.signatures:
                others = tuple(each for each in deed.traits if each != trait)
                deed = replace(deed, outcome=f"is_{trait.name}", traits=others)
        return deed

    def act(self, deed: Deed, holder: Any = None) -> None:
        """`holder` is who does it, or the card that it is done to."""
        if not self.scene.survey.rolls_in(deed.name) and deed.amount is None:
            deed = replace(deed, amount=deed.roll, roll=None)  # "a hit of 3"
        deed = self.as_rolled(deed)
        plain = replace(deed, roll=None, outcome="")
        own = isinstance(holder, str) and not self.scene.survey.is_automatic(deed.name)
        call = self.binder.deed(plain, holder if own else "", holder)
        if call.signature.kind == "event" and call.open("number"):
            terms = (
                n for n in self.scene.game.signatures if n.startswith("is_") and n[3:] in call.name
            )
            if term := next(terms, ""):
                return self.roll_for(term)  # it says how a move went, and is no second one
            if self.calls and self.calls[-1].signature.kind == "action":
                raise UnclearError
        self.do(call, call.tally)
        if deed.roll is not None:
            self.roll(deed.roll)
        return self.roll_for(deed.outcome) if deed.outcome else None

    def set_going(self) -> None:
        """Where a phase turns up cards and no move is told of, the card spoken of is turned up."""
        scene, event = self.scene, self.scene.survey.dealing()
        if event is None or scene.steps or not scene.survey.automata:
            return
        loose = [f for f in scene.figures if not (f.side or f.home or f.filler or f.state)]
        theirs = [f for f in scene.figures if f.side in scene.survey.automata and not f.filler]
        theirs = [f for f in theirs if not f.name and [type(t.value) for t in f.traits] == [str]]
        if len(theirs) < 2 or len({each.traits[0].name for each in theirs}) > 1:
            theirs = []  # of a row that is told of only by its sorts, any may have come last
        if scene.existential and not scene.figures and self.turn in scene.survey.automata:
            loose = [scene.add()]
        if len(loose) == 1 or theirs:
            figure = (loose or theirs)[0]
            figure.zone = ""
            self.deal(figure)

    def deal(self, figure: Figure) -> None:
        event = self.scene.survey.dealing()
        assert event is not None
        if figure.count > 1 and self.scene.survey.automata:  # the others came before
            owner, field = self.scene.survey.automata[0], self.scene.survey.field
            self.scene.add(twin=figure, count=figure.count - 1, owner=owner, zone=field)
            figure.count = 1
        self.do(Call(event, "", {event.parameters[-1].name: figure}))

    def dealt(self, things: tuple[Any, ...]) -> bool:
        """ "On a red card", where a phase turns up the top card of a pile."""
        event = self.scene.survey.dealing()
        if event is None or len(things) != 1 or not isinstance(things[0], Cards | Several):
            return False
        if self.modest and not self.scene.survey.automata:
            return False  # "can I use it on a red card"
        if any(each.owner or each.place for each in spread(things)):
            return False
        for figure in self.cast.figures(things[0]):
            self.deal(figure)
        return True

    def cover(self) -> None:
        """What is said of the card under another was so before that one was played on it."""
        while self.cast.covered:
            top, under = self.cast.covered.pop()
            actions = self.scene.survey.covering()
            action = self.scene.pick("cover", "else", actions, [each.name for each in actions])
            names = (each.name for each in action.parameters)
            self.do(Call(action, "", dict(zip(names, (top, under), strict=True))))

    def use(
        self, figure: Figure, actor: str, zones: tuple[str, ...] = (), kind: PickKind = "else"
    ) -> None:
        """Whichever action takes that card alone: from the hand, or else in the field."""
        survey = self.scene.survey
        if survey.scattered:
            zones = (self.scene.resting(figure),)
        zones = zones or ((figure.zone,) if figure.zone else (survey.hand, survey.field))
        actions = [action for zone in zones for action in survey.actions_on(zone)]
        actions = [each for each in actions if each not in survey.group_actions()]
        actions = [each for each in actions if not survey.only_moves(each)] or actions
        action = self.scene.pick(self.scene.key("use"), kind, actions, [a.name for a in actions])
        self.do(Call(action, actor, {action.parameters[0].name: figure}))

    def use_on(self, figure: Figure, target: Figure | str) -> None:
        """By a move that takes them both or, for a card whose text picks, with no other to pick."""
        scene, survey = self.scene, self.scene.survey
        form = "card" if isinstance(target, Figure) else "player"
        actions = [
            a for a in survey.actions if [p.type.form for p in a.parameters] == ["card", form]
        ]
        actions = [
            a
            for a in actions
            if not a.response and not a.parameters[1].domain.startswith(("(me.", "me."))
        ]
        if isinstance(target, Figure):
            target.owner = target.owner or self.cast.opponent(figure.side)
        card = next((each for each in survey.cards if each.name == figure.name), None)
        worded = card is not None and bool(causation_of(scene.game).of_card(card))
        if card is not None and not survey.lasts(card):
            actions = [each for each in actions if survey.field not in each.parameters[0].zones]
        action = scene.pick(scene.key("use"), "else", [*actions, *[None] * worded])
        if action is None:
            self.use(figure, figure.side or self.cast.me)
        else:
            names = (each.name for each in action.parameters)
            self.do(Call(action, "", dict(zip(names, (figure, target), strict=True))))

    def or_taken(self, event: Call) -> str:
        """An event that a rule reroutes does not count as such, but its card still leaves."""
        scene, figures = self.scene, event.figures()
        rerouted = any(f"instead of {event.name}(" in r.source for r in scene.game.rules.values())
        if not rerouted or len(figures) != 1 or figures[0].zone in ("", scene.survey.field):
            return ""
        if (
            any(figures[0] in call.figures() for call in self.calls)
            or not figures[0].side
            or figures[0].count > 1
        ):
            return ""
        zone = (
            f"{figures[0].side}.{figures[0].zone}"
            if figures[0].zone in scene.survey.piles
            else figures[0].zone
        )
        return f" or drop in (count c in {zone} where c is {figures[0].kind}) > 0"

    def suffer(self, holder: Any, amount: Amount) -> None:
        """By the event that is worded as taking so much of it."""
        scene, form = self.scene, "card" if isinstance(holder, Figure) else "player"
        unit = amount.measure.name or r"\w+"
        events = [
            each
            for each in scene.survey.events
            if [p.type.form for p in each.parameters] == [form, "number"]
            if unit in each.name
            or any(re.search(rf"takes \S+ {unit}$", text) for text in each.reads)
        ]
        event = scene.pick(scene.key("fall"), "reading", events, [each.name for each in events])
        who, how_much = (each.name for each in event.parameters)
        self.do(Call(event, "", {who: holder, how_much: amount.count}))

    def reach(self, holder: Any, amount: Amount, by: Any = None) -> None:
        """By each event that can take one off the number, since rules may tell them apart."""
        scene, value = self.scene, amount.count.value
        if amount.measure.kind == "state" and isinstance(holder, Figure) and value is not None:
            holder.state[amount.measure.name] = value + 1  # it is counted down as a turn ends
            scene.doubted += (NO,)
            return self.end_turn()
        name = amount.measure.name or scene.survey.vital().name
        if amount.measure.kind != "player" or not isinstance(holder, str) or value is None:
            raise UnclearError
        if isinstance(by, Cards):
            scene.state(
                f"{holder}.{name}", value + scene.pick(scene.key("cost"), "else", range(1, 5))
            )
            self.use(self.cast.figure(by), holder)
            scene.checks.append((f"{holder}.{name} = {value}", len(scene.steps)))
            return
        events = [
            event
            for event in scene.survey.events
            if [each.type.form for each in event.parameters] == ["player", "number"]
        ]
        lowering = [e for e in events if re.search(rf"\.{name} -=", scene.survey.source(e.name))]
        events = lowering + [event for event in events if event not in lowering]
        if isinstance(by, Deed):
            by = replace(by, by=None)
        if isinstance(by, Clause) and by.frames and by.frames[0].kind == "term":
            by = Deed(by.frames[0].name.removeprefix("is_"))
        if by is not None:
            if not isinstance(by, Deed) or by.traits or by.outcome:
                raise UnclearError
            worded = [e for e in events if set(stems(by.name)) <= set(stems(" ".join(e.reads)))]
            events = [each for each in events if each.name == by.name] or worded
        event = scene.pick(scene.key("fall"), "reading", events, [each.name for each in events])
        who, how_much = (each.name for each in event.parameters)
        scene.state(f"{holder}.{name}", value + 1)
        self.do(Call(event, "", {who: holder, how_much: Count(1)}))
        scene.checks.append((f"{holder}.{name} = {value}", len(scene.steps)))
