"""Questions of what comes and goes over some moves: gains, losses, and how often."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ....grammar.model import Signature
from ...ask.question import Asked, Extreme, Possibly
from ...ask.verdict import NO, OPEN
from ..meaning import (
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Several,
    UnclearError,
    parts,
)
from ..scenes.calls import Extras
from ..scenes.causation import causation_of
from ..scenes.scene import Figure
from ..scenes.telling import Teller
from ..scenes.timing import comes_later, whole_turn, window
from .amounts import direction_of
from .printed import compared

_MOST_HELPERS = 30


def flow(
    teller: Teller,
    expression: str,
    seat: str,
    count: Any,
    extras: Extras,
    can: bool,
    about: Any = None,
    event: str = "",
) -> Asked:
    """How much of something comes or goes over the moves that the question describes."""
    scene = teller.scene
    if can:
        scene.default_zone = scene.survey.hand
        while extra := extras.take("from"):
            extras.left.append(replace(extra, kind="with"))
        teller.conditions(extras, seat)
        extras.take("this_turn", "each_turn")
        means = [each for each in scene.figures if each.side in ("", teller.cast.me)]
        pooled = any(f"{teller.cast.me}.{pool}" in scene.facts for pool in scene.survey.pools)
        if not scene.given and not ((means or pooled) and all(each.name for each in means)):
            raise UnclearError("name the cards that there are to do it with")
        for figure in means:
            figure.zone = figure.home or scene.survey.hand
        scene.default_zone = scene.survey.field or scene.survey.hand
        teller.stage(teller.turn or (teller.cast.me if means or pooled else seat))
        scene.doubted += (0,)
        if isinstance(count, Count) and count.value is not None:
            if count.compare == "<=":
                raise UnclearError
            return Possibly(f"({expression}) >= {count.value}", this_turn=True)
        return Extreme(direction_of(extras), expression, "turn")
    source = extras.take_one(("from", "for"), Cards, Several, Deed, Clause)
    source = source or _means(teller, extras, event)
    if purpose := extras.take("purpose"):
        extras.left.append(Extra("if", (purpose.value,)))
    teller.conditions(extras, seat)
    if isinstance(source, Deed) and _is_suffered(teller, source, expression, event):
        teller.tell(Clause("undergo", (source,), subject=seat))
    elif isinstance(source, Deed):
        teller.act(source, about or seat)
    elif isinstance(source, Clause):
        teller.tell(source)
    elif source is not None:
        for figure in teller.cast.figures(source):
            obtain(teller, figure, seat, about)
    teller.set_going()
    opening = [each.name for each in scene.survey.phases[:1] if each.automatic]
    whole = extras.total or extras.has("each_turn")
    if (
        whole
        and teller.calls
        and not scene.dealt
        and event in causation_of(scene.game).reach(*opening)
    ):
        raise UnclearError  # some of it comes before the moves that are told of
    if extras.take("start") or ("order" in scene.picks and not scene.steps and not extras.left):
        scene.from_setup = True
        scene.doubted += (0, NO)  # setup may do it by other means
        teller.cast.seats_named.append(seat)
        teller.cast.any_player_may_ask()
    elif teller.in_phase and scene.dealt and event == teller.calls[-1].name:
        scene.steps.append("the phase")
        scene.doubted += (len(scene.steps),)  # there may be more yet
    elif teller.in_phase and not extras.left and (not event or comes_later(teller, event)):
        teller.end_turn()
    elif teller.in_phase and scene.dealt and not extras.left:
        scene.assumed.append("only what comes of the cards that are named is counted")
    if (
        event
        and not scene.steps
        and teller.turn in scene.survey.automata
        and teller.own_phase(event)
    ):
        extras.take("each_turn", "this_turn")
    if scene.dealt:
        extras.take("each_turn")
    if (
        scene.steps
        and extras.has("turn_end")
        and not teller.in_phase
        and teller.turn in teller.cast.seats()
    ):
        labels = ["over the whole turn", "only as it ends"]
        scene.steps += ["counting starts"] * scene.pick("span", "reading", [0, 1], labels)
    window(teller, extras, seat)
    teller.take_roll(extras, event, about)
    if about and teller.calls and _is_passed_over(teller, about):
        scene.doubted += (0, NO)
    if event and not scene.figures and _at_a_moment(teller, event):
        helpers = [None, *scene.survey.cards]
        if card := scene.pick("helper", "else", helpers[:_MOST_HELPERS]):
            scene.add(name=card.name, owner=teller.cast.me, filler=True)
            scene.assumed.append(f"{teller.cast.me} has a card such as {card.name}")
        scene.doubted += (NO, 0)
    if (
        event
        and teller.calls
        and len(scene.steps) == len(teller.calls)
        and not _may_lead_to(teller, event)
    ):
        scene.doubted += (0,)  # the moves have nothing to do with what is counted
    if not scene.steps and not scene.from_setup and not teller.own_phase():
        scene.presumed.clear()
        if scene.figures or scene.facts:
            raise UnclearError
        whole_turn(teller, seat)
        scene.doubted += (0, NO)
    if any(
        each.actor == seat and _is_suffered(teller, Deed(each.name), expression, event)
        for each in teller.calls
        if each.signature.kind == "action" and not each.figures()
    ):
        scene.doubted += (0, NO)  # the seat may have been meant for its target
    if not teller.calls and not event:
        scene.doubted += (0, NO)  # it may come and go again within the turn
    return compared(expression, count)


def _is_suffered(teller: Teller, deed: Deed, expression: str, event: str) -> bool:
    """What is lost "from an attack" is lost by its target."""
    game, signature = teller.scene.game, teller.scene.game.signatures[deed.name]
    aimed = signature.kind == "action" and any(
        p.type.form == "player" for p in signature.parameters
    )
    lowers = (causation_of(game).lowers(event, each.name) for each in game.variables)
    return aimed and (expression.startswith("drop in") or (bool(event) and any(lowers)))


def at_the_cap(teller: Teller, event: Signature, seat: str, extras: Extras) -> bool:
    """With the number given and a limit on it, a gain may be what is offered or what is added."""
    scene = teller.scene
    names = [v.name for v in scene.game.variables if event in scene.survey.shifting(v.name, "+")]
    said = (
        e.measure.name for e in parts(tuple(extras.left)) if isinstance(e, Amount) and e.count.value
    )
    stated = any(f"{seat}.{name}" in scene.facts for name in names) or bool(set(said) & set(names))
    labels = ["before the limit", "after it"]
    return (
        stated
        and scene.survey.is_capped(event)
        and scene.pick("cap", "reading", [False, True], labels)
    )


def _means(teller: Teller, extras: Extras, event: str) -> Cards | Deed | None:
    """ "In one raid", or "with" a card whose own text is all that could do it."""
    survey = teller.scene.survey
    if teller.scene.steps or len(extras.left) != 1 or extras.left[0].kind not in ("in", "with"):
        return None
    thing, *more = extras.left[0].value
    cards = [card for card in survey.cards if card.name == getattr(thing, "name", "")]
    worded = any(event in causation_of(survey.game).of_card(card) for card in cards)
    acted = isinstance(thing, Deed) and survey.game.signatures[thing.name].kind == "action"
    if more or not (acted or (worded and not thing.place)):
        return None
    extras.left.clear()
    means: Cards | Deed = replace(thing, count=None) if thing.count == Count(1) else thing
    return means


def _is_passed_over(teller: Teller, figure: Figure) -> bool:
    """Whether the moves are all made with cards that only stand in, and none with this one."""
    used = [each for call in teller.calls for each in call.figures()]
    return bool(used) and figure not in used and all(each.filler for each in used)


def _may_lead_to(teller: Teller, event: str) -> bool:
    flow, names = causation_of(teller.scene.game), [call.name for call in teller.calls]
    names += [each.name for each in teller.scene.survey.phases if teller.in_phase]
    by_text = any(call.signature.kind == "action" and call.figures() for call in teller.calls)
    return event in {*names, *flow.reach(*names)} or (by_text and event in flow.by_cards())


def _at_a_moment(teller: Teller, event: str) -> bool:
    """Whether all that is told is a moment at which the event may come, given the right card."""
    calls = teller.calls
    bare = len(calls) == 1 and calls[0].signature.kind == "event" and not calls[0].arguments
    return (
        bare
        and not teller.scene.facts
        and event in causation_of(teller.scene.game).reach(calls[0].name)
    )


def obtain(teller: Teller, figure: Figure, seat: str, target: Figure | None = None) -> None:
    """What a card gives is what comes of using it, in the first way that gives anything."""
    scene = teller.scene
    dealt = scene.survey.dealing()
    if dealt and (seat in scene.survey.automata or teller.turn in scene.survey.automata):
        if figure.count > 1 or (figure.owner and figure not in scene.dealt):
            raise UnclearError
        if figure not in scene.dealt:
            teller.deal(figure)
    elif target is not None:
        teller.use_on(figure, target)
    elif not any(figure in call.figures() for call in teller.calls):
        scene.doubted += (0,) if figure.name else (0, NO)
        teller.use(figure, figure.side or teller.cast.me)


def effect_of(teller: Teller, event: Signature, number: str, target: Any) -> str:
    """Where the event alters its own number, what counts is the change that it makes."""
    survey = teller.scene.survey
    if not survey.tempers(event.name, number):
        return ""
    changed = re.findall(rf"\b{event.parameters[0].name}\.(\w+) ([-+])=", survey.source(event.name))
    if len(changed) != 1 or target is None:
        raise UnclearError
    holder = target.value if isinstance(target, Figure) else target
    teller.scene.doubted += OPEN
    return f"{'change' if changed[0][1] == '+' else 'drop'} in {holder}.{changed[0][0]}"


def presume_some(teller: Teller, seat: str, variable: str) -> None:
    """To ask about losing something takes it for granted that there is some to lose."""
    scene, number = teller.scene, teller.scene.survey.variable(variable, "player")
    if not number.array.initial[0]:
        scene.presumed[f"{seat}.{variable}"] = min(10, number.type.high)
