"""Where the cards of a move come from, and the cards that it needs and a question leaves out."""

from __future__ import annotations

import re
from typing import Any

from ....grammar.model import Parameter
from ..meaning import (
    UnclearError,
)
from .calls import Call
from .cast import Cast
from .scene import Figure
from .survey import Test
from .traits import fits


class Placer:
    def __init__(self, cast: Cast) -> None:
        self._cast, self._scene = cast, cast.scene
        self._asides: set[str] = set()  # actions that the words fit less well than another

    def place(self, call: Call, first: bool) -> None:
        """Notes where the move takes each of its cards from."""
        for parameter in call.parameters("card", "kind", "cards"):
            value: Any = call.arguments.get(parameter.name)
            for figure in value if isinstance(value, list) else [value] * (value is not None):
                use = self.source(call, parameter, figure)
                zone = self._scene.game.zones.get(use[0])
                if (
                    zone
                    and zone.holder.form == "game"
                    and figure.owner
                    and not figure.home
                    and call.signature.kind == "action"
                ):
                    raise UnclearError  # it is somebody's, and so not from a pile that all share
                source = self._scene.survey.source(call.name)
                self._is_for(call, figure, source)
                self._wear(figure, parameter, source)
                if call.name not in self._asides:  # or "a card" would become one made for it
                    figure.tests += self._scene.survey.tests(call.signature, parameter)
                if first:
                    elsewhere = (
                        figure.zone and parameter.zones and figure.zone not in parameter.zones
                    )
                    if elsewhere and not figure.first_use:
                        raise UnclearError  # the move cannot take it from where it is said to be
                    figure.first_use = figure.first_use or use
                else:
                    figure.last_use = use

    def _wear(self, figure: Figure, parameter: Parameter, source: str) -> None:
        """To mend a card takes for granted some harm."""
        for state in re.findall(rf"needs .*\b{parameter.name}\.(\w+) > 0", source):
            if any(each.name == state for each in self._scene.survey.states()):
                figure.state.setdefault(state, 1)

    def _is_for(self, call: Call, figure: Figure, source: str) -> None:
        """A move that is named for a kind of card, and never tests it, expects to meet no other."""
        survey = self._scene.survey
        kind = survey.named_for(call.name)
        if kind and source.count(str(kind.value)) == 1 and len(call.parameters("card")) == 1:
            alike = (
                c for c in survey.fitting([*figure.traits, kind]) if figure.name in ("", c.name)
            )
            if next(alike, None) is None:
                raise UnclearError

    def source(self, call: Call, parameter: Parameter, figure: Figure | None) -> tuple[str, str]:
        survey, zones = self._scene.survey, parameter.zones
        if not zones:
            return "" if survey.scattered else survey.field or survey.hand, ""
        theirs = parameter.domain.lstrip("(").startswith("opponent")
        game = self._scene.game
        holding = [
            zone
            for zone in zones
            if figure and any(c.name == figure.name for c in survey.lying(game.zones[zone]))
        ]
        return (holding or zones)[0], self._cast.opponent(call.actor) if theirs else call.actor

    def supply(self, call: Call) -> None:
        """A card that the move needs and the question does not name is there to be used."""
        scene = self._scene
        used = call.figures()
        for parameter in call.open("card", "kind"):
            zone, owner = self.source(call, parameter, None)
            there = [
                each
                for each in scene.figures
                if each not in used and not each.other and (each.side or self._cast.me) == owner
                if self._lies_in(each, zone) and not self._seated(each, owner)
                if not (each.last_use or each.spent) or zone == scene.survey.field
                if not each.first_use or each.first_use[0] != zone or zone == scene.survey.field
                if self._could_serve(each, scene.survey.tests(call.signature, parameter))
            ]
            asked = [
                f for f in scene.figures if f.last_use and f not in used and f.last_use[0] == zone
            ]
            if asked and zone in scene.game.zones and scene.game.zones[zone].holder.form == "game":
                raise UnclearError  # "can I get that by swapping": it may be the very card
            emptied = any(holder == owner and zone in where for holder, where in scene.emptied)
            seated = (
                owner != call.actor and zone == scene.survey.field and scene.survey.residents(owner)
            )
            if (
                not there
                and not seated
                and owner not in scene.lacking
                and not emptied
                and not scene.given
            ):
                there = [scene.add(owner=owner, zone=zone, filler=True)]
                scene.assumed.append(f"{owner} has {there[0].kind} to use")
                there[0].spent = zone != scene.survey.field
                self._wear(there[0], parameter, scene.survey.source(call.name))
            for each in there:
                each.tests += scene.survey.tests(call.signature, parameter)
            own = owner == call.actor and there and there[0].count == 1
            if len(there) == 1 and (there[0].filler or own or len(call.signature.parameters) == 1):
                call.arguments[parameter.name] = there[0]

    def _could_serve(self, figure: Figure, tests: list[Test]) -> bool:
        """Whether some card that fits its description is of a sort that the move can use."""
        survey = self._scene.survey
        printed = [trait for trait in figure.traits if trait.kind not in ("like", "text")]
        cards = [
            card
            for card in survey.cards
            if figure.name in ("", card.name) and all(fits(survey, t, card) for t in printed)
        ]
        usable = (all(survey.holds(test, card) is not False for test in tests) for card in cards)
        return not cards or any(usable)

    def _lies_in(self, figure: Figure, zone: str) -> bool:
        survey = self._scene.survey
        played = figure.first_use is not None and figure.first_use[0] == survey.hand
        return zone == (survey.field if played else self._scene.resting(figure))

    def _seated(self, figure: Figure, owner: str) -> bool:
        """Whether it is a card that setup puts in the field, and so no help to a move."""
        survey = self._scene.survey
        sorts = {card.values.get(survey.sort) for card in survey.residents(owner)}
        return any(trait.name == survey.sort and trait.value in sorts for trait in figure.traits)
