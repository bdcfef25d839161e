"""Questions of how much a move or card deals, in a word that events count in."""

from __future__ import annotations

from typing import Any

from ...ask.question import Asked
from ...ask.verdict import NO, YES
from ..meaning import (
    HOW_MANY,
    Amount,
    Cards,
    Clause,
    Deed,
    Seat,
    Several,
    UnclearError,
)
from ..parsing.templates import units_of
from ..scenes.calls import Call, Extras
from ..scenes.scene import Figure
from ..scenes.telling import Teller
from ..scenes.traits import compares
from .flows import effect_of, flow


def deals(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "How much damage does it do to that"."""
    cast, subject = teller.cast, clause.subject
    said = extras.take_one(("to", "on", "against"), Cards, Seat)
    target = said and (
        cast.seat(said, cast.opponent()) if cast.is_seat(said) else cast.figure(said, fresh=True)
    )
    teller.scene.only_yes |= clause.mode == "can"
    if isinstance(subject, Several):
        raise UnclearError
    if isinstance(subject, Deed):
        teller.conditions(extras, cast.me)
        teller.act(subject, target if isinstance(target, Figure) else cast.me)
    elif cast.is_seat(subject):
        teller.conditions(extras, cast.seat(subject))
        teller.set_going()
    else:
        figure = cast.figure(subject)
        teller.conditions(extras, figure)
        if not any(figure in call.figures() for call in teller.calls):
            teller.use_on(figure, target or cast.opponent())
    if not teller.calls:
        raise UnclearError
    return in_units(teller, clause.first, target, extras)


def in_units(teller: Teller, amount: Amount, target: Any, extras: Extras) -> Asked:
    """By whichever events count in that word. Those that come to anything must agree."""
    scene = teller.scene
    form = "card" if isinstance(target, Figure) else "player"
    events = units_of(scene.game).get(amount.measure.name, [])
    events = [e for e in events if target is None or e[0].parameters[0].type.form == form]
    event, number = scene.pick("unit", "reading", events, [each.name for each, _ in events])
    whom = Call(event, arguments={event.parameters[0].name: target}).text(True)
    if amount.count != HOW_MANY:
        scene.then(
            lambda n: (YES if compares(n, amount.count) else NO) if isinstance(n, int) else n
        )
    if any(call.name == event.name for call in teller.calls):
        scene.assumed.append(f"what is counted is the {amount.measure.name} that takes effect")
    scene.doubted += (0,) * (len(events) > 1 or target is None)
    teller.roll_as_usual()
    total = effect_of(teller, event, number, target) or f"total {number} of {whom}"
    return flow(teller, total, teller.cast.me, None, extras, False, event=event.name)
