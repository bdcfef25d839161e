"""Questions of whether an event comes of some moves, how often, and for how much."""

from __future__ import annotations

import re
from dataclasses import replace

from ...ask.question import Asked, Explain, Value
from ...ask.verdict import NO, YES
from ..meaning import (
    ANY,
    Clause,
    Count,
    Deed,
    UnclearError,
)
from ..parsing.templates import units_of
from ..scenes.calls import Call, Extras, one_by_one
from ..scenes.causation import causation_of
from ..scenes.mechanics import spent
from ..scenes.telling import Teller
from . import bringing
from .fixed import fixed_by_rule, is_for
from .flows import at_the_cap, effect_of, flow, presume_some


def event(teller: Teller, call: Call, extras: Extras, can: bool) -> Asked:
    """ "How many cards do I draw", "how much damage does it take", "does it come back"."""
    scene, asked = teller.scene, call.asked()
    seat = next((v for v in call.arguments.values() if v in teller.cast.seats()), call.actor)
    _set_the_scene(teller, call, seat, extras)
    if len(each_one := one_by_one(call)) > 1 and not can and call.tally == ANY and not asked:
        flow(teller, "", seat or teller.cast.me, None, extras, False, event=call.name)
        return Value(" and ".join(f"({bringing.brought(teller, one)})" for one in each_one))
    if dealing := _from_that_pile(teller, call, extras):
        return dealing
    times = extras.take("times")
    tally = times.value if times else call.tally
    stated = [n for n, v in call.arguments.items() if isinstance(v, Count) and v.value is not None]
    if stated and not asked and tally == ANY:
        asked, tally = stated[0], call.arguments.pop(stated[0])
    elif asked:
        if tally != ANY:
            raise UnclearError
        tally = None
    expression = _counted(teller, call, asked, seat, extras)
    if can and tally is not None and tally.value is not None and extras.has("if"):
        can = False  # "do I get to": what simply happens can happen
        scene.doubted += (NO,)
    if tally is not None and tally.extra:  # only what the move itself leads to is counted
        if not extras.has("if", "from", "for", "on") and not scene.steps:
            raise UnclearError
        tally = replace(tally, extra=False)
    own = all(f.owner in ("", call.actor) for f in call.figures()) and (asked or tally == ANY)
    count = call.arguments.get(asked) or (tally if asked else None)
    if own and (fixed := fixed_by_rule(teller, [call.name], count, extras, call.figures())):
        if seat and not is_for(teller, getattr(fixed, "name", ""), seat):
            raise UnclearError
        return fixed
    can = can or bool(asked and _is_yet_to_spend(teller, call))
    if asked and any(f"{teller.cast.me}.{pool}" in scene.facts for pool in scene.survey.pools):
        scene.doubted += (0,)  # it may only be that the pool is not spent yet
    about = next(iter(call.figures()), None)
    found = flow(teller, expression, seat or teller.cast.me, tally, extras, can, about, call.name)
    doers = [each.actor for each in teller.calls if each.actor] or [teller.turn or teller.cast.me]
    if call.actor not in ("", doers[-1], teller.turn, *call.arguments.values()):
        raise UnclearError  # the event does not say who did it, so it is whoever is playing
    if tally == ANY and isinstance(found, Value) and not scene.convert:
        return _whether(teller, call)
    rerouted = any(f"instead of {call.name}(" in rule.source for rule in scene.game.rules.values())
    if asked and not rerouted and any(each.name == call.name for each in teller.calls):
        raise UnclearError  # it would only repeat the question's own number
    return found


def _set_the_scene(teller: Teller, call: Call, seat: str, extras: Extras) -> None:
    """What the question takes for granted by speaking of the event."""
    scene, survey = teller.scene, teller.scene.survey
    if call.actor in survey.automata:
        teller.stage(teller.turn or call.actor)
        for figure in call.figures() if survey.is_hostile(call.name) else ():
            figure.owner = figure.owner or teller.cast.me
    teller.binder.place(call, first=False)
    if any(e.kind == "with" and isinstance(e.value[0], Clause | Deed) for e in extras.left):
        scene.doubted += (YES,) * bool(survey.automata)  # it may come by other means
    undone = re.findall(r"\A[^=]*?\.(\w+) = no$", survey.source(call.name), re.M)
    for each in scene.game.variables if seat else ():
        if call.signature in survey.shifting(each.name, "-"):
            presume_some(teller, seat, each.name)
        if each.name in undone and each.holder.form == "player":
            scene.presumed[f"{seat}.{each.name}"] = YES


def _from_that_pile(teller: Teller, call: Call, extras: Extras) -> Asked | None:
    """Where all that is asked is whether the card is turned up from a certain pile."""
    scene, dealer = teller.scene, teller.scene.survey.dealer(call.name)
    piles = [f.zone for f in scene.figures if not (f.name or f.traits or f.count > 1)]
    piles += [each.value.zone for each in extras.left if each.kind == "where"]
    alone = len(scene.figures) + len(extras.left) == 1 and call.tally == ANY
    if not dealer or piles != [dealer[1]] or not alone:
        return None
    extras.take("where")
    scene.forget()
    scene.convert = lambda _: YES
    return Explain(dealer[0])


def _counted(teller: Teller, call: Call, number: str, seat: str, extras: Extras) -> str:
    """How often it comes or, with the name of one of its numbers, for how much."""
    game, survey, signature = teller.scene.game, teller.scene.survey, call.signature
    subject = call.text(True)
    if any(isinstance(value, list) for value in call.arguments.values()):
        raise UnclearError
    if call.parameters("number") and at_the_cap(teller, signature, seat, extras):
        if not number:
            raise UnclearError("ask how much")
        name = next(v.name for v in game.variables if signature in survey.shifting(v.name, "+"))
        return f"change in {seat}.{name}"
    if not number:
        return f"times {subject}"
    own = {each.name for each in game.variables if each.holder.form == "player"}
    units = (es for u, es in units_of(game).items() if (signature, number) in es and u not in own)
    alike = [
        e for es in units for e, _ in es if e.parameters[0].type == signature.parameters[0].type
    ]
    teller.scene.doubted += (0,) * (len(alike) > 1)  # another event counts in the same word
    whom = call.arguments.get(signature.parameters[0].name)
    return effect_of(teller, signature, number, whom) or f"total {number} of {subject}"


def _whether(teller: Teller, call: Call) -> Asked:
    """Some rule may have the event's effect without raising it."""
    if any(each.name == call.name for each in teller.calls):
        raise UnclearError
    if (effect := teller.scene.survey.done_otherwise(call.signature)) is not None:
        flag, value = effect
        if len(figures := call.figures()) == 1 and not figures[0].first_use:
            figures[0].state.setdefault(flag, YES if value == NO else NO)
            return Value(f"{figures[0].value}.{flag} = {value}")
        teller.scene.doubted += (NO,)
    return Value(bringing.brought(teller, call))


def _is_yet_to_spend(teller: Teller, event: Call) -> bool:
    """Whether the event comes of spending a pool that the asker has, and is not told to spend."""
    scene, flow = teller.scene, causation_of(teller.scene.game)
    actions = [a for a in scene.survey.actions if a.parameters and event.name in flow.reach(a.name)]
    pools = [f"{teller.cast.me}.{spent(each.parameters[-1])}" for each in actions]
    return any(pool in scene.facts for pool in pools) and not any(
        c.signature in actions for c in teller.calls
    )
