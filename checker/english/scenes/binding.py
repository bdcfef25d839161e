"""Fitting a clause's subject and objects to the parameters of an action, event or term."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import Any

from ....grammar.model import Parameter, Signature
from ....grammar.types import CARD, PLAYER
from ..meaning import (
    ANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Frame,
    Place,
    Pronoun,
    Seat,
    Several,
    Trait,
    UnclearError,
)
from .calls import Call, Extras
from .mechanics import spent
from .placing import Placer
from .scene import Figure, PickKind

_CARDS = Place | Cards | Several | Pronoun | Figure | Clause | Seat | str


def roles(frame: Frame, clause: Clause) -> list[tuple[str, Any]]:
    pairs = [(frame.subject, clause.subject), *zip(frame.objects, clause.objects, strict=True)]
    return [(role, value) for role, value in pairs if role and value is not None]


class Binder(Placer):
    def signature(self, frame: Frame) -> Signature:
        game = self._scene.game
        if frame.kind != "variable":
            return game.signatures[frame.name]
        variable = next(each for each in game.variables if each.name == frame.name)
        holder = variable.holder
        types = {"player": [PLAYER], "card": [CARD], "game": []}.get(holder.form)
        types = [game.enums[holder.name]] if types is None else types
        return Signature(frame.name, "term", tuple(Parameter("holder", each) for each in types))

    def frames(self, clause: Clause, *kinds: str) -> list[Frame]:
        """Those of the first kind that the clause's things fit, and about as near as the best."""
        fitting = [frame for frame in clause.frames if self._fits(frame, clause)]
        for kind in kinds:
            found = [frame for frame in fitting if frame.kind == kind]
            if found and found[0].rank <= fitting[0].rank + 1:
                slack = found[0].rank + (kind == "action")
                named = {f.name: f for f in reversed(found) if f.rank <= slack}
                return sorted((f for f in found if named.get(f.name) is f), key=self._distance)
        return []

    def choose(self, clause: Clause, kinds: tuple[str, ...], told: bool = False) -> Frame:
        """Of actions with the same words, one that is `told` of is the first that works."""
        frames = self.frames(clause, *kinds)
        way = bool(frames) and frames[0].kind == "action"
        key, names = self._scene.key("verb"), [frame.name for frame in frames]
        kind: PickKind = "reading" if not way else "else" if told else "way"
        frame = self._scene.pick(key, kind, frames, names)
        if way and self._distance(frame) > self._distance(frames[0]):
            self._asides.add(frame.name)
        return frame

    def _distance(self, frame: Frame) -> tuple[int, int]:
        unsaid = [
            p
            for p in self.signature(frame).parameters
            if p.name not in (frame.subject, *frame.objects)
        ]
        return frame.rank, sum(p.type.form == "card" for p in unsaid)

    def _fits(self, frame: Frame, clause: Clause) -> bool:
        types = {each.name: each.type.form for each in self.signature(frame).parameters}
        domains = defaultdict(str, {p.name: p.domain for p in self.signature(frame).parameters})
        for role, value in roles(frame, clause):
            form = "player" if role == "me" or role[0] == "=" else types.get(role)
            seat = self._cast.is_seat(value)
            if form == "player" and not (
                seat or (isinstance(value, Pronoun) and value.word in ("he", "they"))
            ):
                return False
            stands_in = (
                frame.kind == "action"
                and role == frame.subject
                and (not clause.form or clause.first == ME)
            )
            stands_in |= self._is_whole_side(frame, clause, domains[role])
            card = not seat or (frame.kind != "action" and self._cast.may_be_card(value))
            if form in ("card", "kind", "cards") and not card and not (stands_in and role in types):
                return False
            if form in ("card", "kind", "cards") and not isinstance(value, _CARDS):
                return False
            theirs = (
                isinstance(value, Cards) and value.owner not in (None, ME) and clause.subject == ME
            )
            if (
                theirs
                and frame.kind == "action"
                and domains[role].startswith("me.")
                and any(f.kind == "event" for f in clause.frames)
            ):
                return False  # it is done to the card, and not with it
            if isinstance(value, Place) and (frame.kind != "event" or form != "card"):
                return False
            if form in ("card", "kind") and isinstance(value, Clause):
                return False
            single = isinstance(value, Cards) and not value.count
            if form == "cards" and frame.kind == "term" and single:
                return False
        return True

    def _is_whole_side(self, frame: Frame, clause: Clause, domain: str) -> bool:
        """Where only cards can be attacked, "attacks me" is to attack some card of mine."""
        forms = (p.type.form for f in clause.frames for p in self.signature(f).parameters)
        told = clause.first == ME and not clause.marks & {"can", "must", "asked"}
        return (
            told
            and frame.kind == "action"
            and domain.startswith("opponents.")
            and "player" not in forms
        )

    def bind(self, frame: Frame, clause: Clause, extras: Extras, gap: Any = None) -> Call:
        cast = self._cast
        call = Call(self.signature(frame))
        parameters = {each.name: each for each in call.signature.parameters}
        for role, value in roles(frame, clause):
            parameter = parameters.get(role)
            if role == "#":
                call.tally = value
            elif parameter is None and role == "value":
                call.value = value
            elif parameter is None:
                call.actor = cast.seat(value, role[1:] if role[0] == "=" else "")
                if role[0] == "=" and call.actor != role[1:]:
                    raise UnclearError
            elif (
                parameter.type.form != "player"
                and isinstance(value, Seat | Pronoun | str)
                and (parameter.type.form != "enum" and cast.is_seat(value))
                and (frame.kind == "action" or not cast.may_be_card(value))
            ):
                if parameter.domain.startswith("me."):
                    call.actor = cast.seat(value)
                elif not self._is_whole_side(frame, clause, parameter.domain):
                    raise UnclearError
            else:
                self.fill(call, parameter, value)
        if gap is not None:
            open_ = call.open("player") if isinstance(gap, str) else call.open("card", "kind")
            if not open_:
                raise UnclearError
            self.fill(call, open_[0], gap)
        self._take_extras(call, extras)
        cards = [each.name for each in call.parameters("card")]
        if frame.subject in cards[1:] and isinstance(by := call.arguments.get(cards[0]), Figure):
            by.aside = True
        return call

    def deed(self, deed: Deed, actor: str, about: Any = None) -> Call:
        actor = self._cast.seat(deed.by) if deed.by else actor
        call = Call(self._scene.game.signatures[deed.name], actor, tally=deed.count or ANY)
        if (deed.by or deed.each) and call.signature.kind != "action":
            raise UnclearError
        if deed.holding or deed.roll is not None or deed.outcome:
            raise UnclearError
        if isinstance(about, Figure) and call.open("card"):
            call.arguments[call.open("card")[-1].name] = about
        if deed.amount is not None:
            if not call.open("number"):
                raise UnclearError
            call.arguments[call.open("number")[0].name] = Count(deed.amount)
        printed = tuple(trait for trait in deed.traits if trait.kind != "option")
        valued = [p for p in call.open("enum") if printed and printed[0].value in p.type.values]
        if valued and len(printed) == 1:
            call.arguments[valued[0].name] = printed[0].value
        elif printed and call.open("card"):
            call.arguments[call.open("card")[0].name] = self._cast.figure(Cards(traits=printed))
        elif printed and all(trait.kind == "member" for trait in printed):
            self._cast.figure(Cards(traits=printed), actor or self._cast.me).aside = True
        elif printed:
            raise UnclearError
        for trait in (each for each in deed.traits if each.kind == "option"):
            if trait.name not in (each.name for each in call.parameters("flag")):
                raise UnclearError
            call.arguments[trait.name] = "yes"
        return call

    def fill(self, call: Call, parameter: Parameter, value: Any) -> None:
        cast, form = self._cast, parameter.type.form
        if form == "player":
            theirs = parameter.domain.startswith("opponent") and isinstance(value, Seat)
            generic = theirs and value.who == "any"
            value = cast.seat(value, cast.opponent(call.actor) if generic else "")
        elif form == "cards":
            if isinstance(value, Clause) and len(value.objects) == 1:
                value = value.objects[0]
            value = cast.figures(value)
        elif form in ("card", "kind"):
            survey = self._scene.survey
            played = isinstance(value, Cards) and parameter.zones == (survey.hand,)
            stays = not survey.only_moves(call.signature)
            if played and stays and value.place in (Place(survey.field), Place(survey.field, ME)):
                value = replace(value, place=None)  # that is where it is going
            if (
                played
                and getattr(value.place, "zone", "") == "each"
                and value.count in (None, Count(1))
            ):
                decks = [z for z in survey.game.zones.values() if z.shuffled]
                value = replace(value, place=None, count=Count(len(decks)))
            whole = isinstance(value, Place)  # what befalls a zone befalls any card in it
            dealt = (
                self._scene.dealt if value == Pronoun("it") and survey.is_hostile(call.name) else []
            )
            apart = [*call.figures(), *dealt]
            listed = cast.figures(Cards(place=value) if whole else value, apart=apart)
            value = listed if len(listed) > 1 else listed[0]
        elif form == "enum" and isinstance(value, Trait):  # any one that has that flag
            flag, negated = value.name, value.negated
            value = parameter.type.values[len(parameter.type.values) // 2]
            self._scene.state(f"{value}.{flag}", "no" if negated else "yes")
        elif isinstance(value, Count) and value.compare == "<=":
            raise UnclearError
        call.arguments[parameter.name] = value

    def _take_extras(self, call: Call, extras: Extras) -> None:
        """ "With X", "on X" and "for 3" give parameters that the wording left out."""
        if call.signature.kind == "term":
            return
        for parameter in call.open("card", "kind", "player"):
            mine = parameter.domain.startswith("me.")
            words = ("with", "from") if mine else ("on", "to", "at", "against")
            types = (Seat,) if parameter.type.form == "player" else (Cards, Pronoun)
            before = list(extras.left)
            if (thing := extras.take_one(words, *types)) is not None:
                if isinstance(thing, Cards) and (
                    thing.count or (thing.place and not (mine and thing.plural))
                ):
                    extras.left = before
                else:
                    self.fill(call, parameter, thing)
        rolled = call.signature.kind == "event" and self._scene.survey.rolling_for(call.name)
        for parameter in call.open("number"):
            if not rolled and (number := extras.take("number")):
                self.fill(call, parameter, number.value)
            elif (amount := self._amount_for(parameter, extras)) is not None:
                self.fill(call, parameter, amount.count)

    def _amount_for(self, parameter: Parameter, extras: Extras) -> Amount | None:
        for extra in extras.left:
            amount = extra.value[0] if extra.kind == "for" and len(extra.value) == 1 else None
            if isinstance(amount, Amount) and spent(parameter) == amount.measure.name:
                extras.left.remove(extra)
                return amount
        return None

    def seat_actor(self, call: Call) -> None:
        """Who acts follows from whose cards and seats the move names."""
        for parameter in call.signature.parameters:
            value = call.arguments.get(parameter.name)
            first = value[0] if isinstance(value, list) else value
            side = first.side if isinstance(first, Figure) else first
            if not call.actor and isinstance(side, str) and side in self._cast.seats():
                if parameter.domain.startswith("me."):
                    call.actor = side
                elif parameter.domain.startswith("opponent") or side == self._cast.me == value:
                    call.actor = self._cast.opponent(side)
        call.actor = call.actor or self._cast.me
