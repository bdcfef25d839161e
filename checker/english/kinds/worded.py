"""Questions put in the game's own wordings of its terms, events and actions."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ...ask.question import Asked, Possibly, Value
from ...ask.verdict import NO, OPEN, YES
from ..meaning import (
    ANY,
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Frame,
    Pronoun,
    Seat,
    UnclearError,
)
from ..scenes.calls import Call, Extras
from ..scenes.causation import causation_of
from ..scenes.telling import Teller
from . import (
    amounts,
    bringing,
    events,
    groups,
    keywords,
    listing,
    outcomes,
    permission,
    targets,
)
from .permission import opposite

_WITH_IT = Extra("with", (Pronoun("it"),))


def worded(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    _ready(teller, clause, extras)
    frame = _frame(teller, _as_its_effect(teller, clause, extras))
    holes = [each for each in (clause.subject, *clause.objects) if listing.is_open(each)]
    if frame.kind == "event":
        return _of_event(teller, frame, clause, holes, extras)
    if teller.binder.signature(frame) in teller.scene.survey.group_actions():
        return groups.repeated(teller, frame, clause, extras)
    if holes and frame.kind == "action" and clause.mode == "can":
        return listing.choices(teller, frame, clause, holes[0], extras)
    call = teller.binder.bind(frame, clause, extras)
    if frame.kind == "action":
        return _of_action(teller, frame, call, clause, extras)
    if frame.kind == "term":
        found = _of_term(teller, call, clause, extras)
        return outcomes.negation(found) if frame.opposite else found
    holder = next(iter(call.arguments.values()), None)
    outcomes.afterwards(teller, extras, holder or teller.cast.me)
    return Value(f"{getattr(holder, 'value', holder)}.{frame.name}" if holder else frame.name)


def _ready(teller: Teller, clause: Clause, extras: Extras) -> None:
    """Takes in the phrases that bear on which wording is meant."""
    told = [each for extra in extras.left if extra.kind == "if" for each in extra.value]
    if clause.mode == "can":
        if any(each.verb == "cause" for each in told):
            teller.conditions(extras)
        if teller.stated and not teller.scene.figures and _WITH_IT in extras.left:
            extras.left.remove(_WITH_IT)  # the number that has just been given
    elif purpose := extras.take("purpose"):
        if (
            clause.mode == "must"
            and HOW_MANY in clause.objects
            and not teller.binder.frames(clause, "term")
        ):
            raise UnclearError  # it asks what is needed, and not what happens
        goal = replace(purpose.value, subject=purpose.value.subject or clause.subject)
        extras.left.append(Extra("if", (goal,)))


def _as_its_effect(teller: Teller, clause: Clause, extras: Extras) -> Clause:
    """ "With Torch" picks the event that Torch's text raises, over an action with the same verb."""
    tools = [t for each in extras.left if each.kind in ("with", "using") for t in each.value]
    names = {each.name for each in tools if isinstance(each, Cards) and not each.place}
    flow, cards = causation_of(teller.scene.game), teller.scene.survey.cards
    raised = {name for card in cards if card.name in names for name in flow.of_card(card)}
    own = tuple(f for f in clause.frames if f.kind == "event" and f.name in raised)
    return replace(clause, frames=own) if own and clause.mode == "can" else clause


def _frame(teller: Teller, clause: Clause) -> Frame:
    binder, last = teller.binder, teller.calls[-1].signature if teller.calls else None
    raised = tuple(frame for frame in clause.frames if frame.kind == "event")
    set_off = (
        causation_of(teller.scene.game).reach(last.name) if last and last.kind == "event" else ()
    )
    if clause.mode == "can" and any(frame.name in set_off for frame in raised):
        return binder.choose(replace(clause, frames=raised), ("event",))
    if _by_itself(teller, clause):
        return binder.choose(clause, ("event", "action"))
    if (
        clause.mode == "must"
        and binder.frames(clause, "event")
        and (not binder.frames(clause, "action") or getattr(clause.first, "count", 0) == HOW_MANY)
    ):
        return binder.choose(clause, ("event",))
    modal = ("action", "term", "event")
    return binder.choose(
        clause, ("term", "variable", "event", "action") if clause.mode == "is" else modal
    )


def _by_itself(teller: Teller, clause: Clause) -> bool:
    """Whether it asks about what a seat that the rules play does in its own phases."""
    scene = teller.scene
    own = causation_of(scene.game).reach(*(each.name for each in scene.survey.phases))
    allowed = clause.mode == "can" and not teller.binder.frames(clause, "event")
    return (
        teller.cast.is_automaton(clause.subject)
        and not allowed
        and any(f.name in own for f in clause.frames)
    )


def _of_term(teller: Teller, call: Call, clause: Clause, extras: Extras) -> Asked:
    scene, can, result = teller.scene, clause.mode == "can", call.signature.result
    if clause.mode == "must" or ("past" in clause.marks and call.value is not None):
        raise UnclearError
    if (
        "said_can" in clause.marks
        and getattr(call.value, "compare", "") == "="
        and call.value.value
    ):
        call.value = replace(call.value, compare=">=")  # what one can do up to 5, one can do 4
    if (
        "said_can" in clause.marks
        and call.value == HOW_MANY
        and Extra("extreme", "most") in extras.left
    ):
        extras.take("extreme")  # as many as one can is the most
    fixed = call.value is not None and (
        call.value == HOW_MANY or scene.survey.is_constant(call.name)
    )
    if can and not fixed and not call.parameters("cards"):
        scene.doubted += (NO,)
    if call.value is None and result and result.form != "flag":
        if result.form != "number":
            raise UnclearError
        call.value = ANY
    found = amounts.term(teller, call, extras, can=can)
    able = can or "said_can" in clause.marks
    if (
        able
        and teller.cast.is_automaton(clause.subject)
        and teller.turn not in scene.survey.automata
    ):
        scene.doubted += (NO,)  # it may only be that it is not its turn
    if able and call.value is None and scene.steps and isinstance(found, Value):
        return Possibly(found.expression)
    return found


def _of_event(
    teller: Teller, frame: Frame, clause: Clause, holes: list[Any], extras: Extras
) -> Asked:
    scene, can = teller.scene, clause.mode == "can"
    reads = " | ".join(teller.binder.signature(frame).reads)
    if (
        frame.subject == "me"
        and " takes {" in reads
        and "{me}" not in reads
        and HOW_MANY in clause.objects
    ):
        raise UnclearError  # what is dealt may be taken by any of several events
    for extra in extras.left:  # "how much does it come back with"
        if extra.kind == "with" and [getattr(each, "count", None) for each in extra.value] == [
            HOW_MANY
        ]:
            subject = Pronoun("it") if isinstance(clause.subject, Cards) else clause.subject
            extras.left.remove(extra)
            extras.left.append(
                Extra("if", (replace(clause, subject=subject, marks=frozenset(), extras=()),))
            )
            return teller.ask(Clause("have", extra.value, subject=clause.subject), extras)
    if holes and getattr(holes[0], "article", "") == "which":
        return listing.which_one(teller, frame, clause, holes[0], extras)
    if extras.has("times") and (again := keywords.saves_again(teller, frame, clause, extras)):
        return again
    if can and extras.has("first_turn", "phase") and clause.objects in ((), (ANY,)):
        can, scene.doubted = False, (NO,)  # "do I get to": what simply happens can happen
    by_itself = _by_itself(teller, clause)
    call = _counted(teller, frame, clause, extras) if by_itself or not can else None
    call = call or teller.binder.bind(frame, clause, extras)
    if by_itself and not call.asked():
        scene.doubted += (NO,) * (can and not scene.steps and not extras.left and not scene.facts)
        return events.event(teller, call, extras, False)
    numbers = call.asked() or call.tally != ANY or call.parameters("number")
    if can and (not numbers or call.figures()):
        return bringing.can_bring(teller, call, extras)
    found = events.event(teller, call, extras, can)
    if clause.mode != "must" or numbers or scene.convert or not isinstance(found, Value):
        return found
    scene.convert = opposite  # one need not, if some way avoids it
    scene.doubted = tuple(map(opposite, scene.doubted))
    return Possibly(f"not ({found.expression})")


def _counted(teller: Teller, frame: Frame, clause: Clause, extras: Extras) -> Call | None:
    """The event for any card, where the question says how many but not which."""
    cards = next((each for each in clause.objects if _is_any(each)), None)
    if cards is None:
        return None
    if cards.traits or cards.owner:
        teller.conditions(extras)
        _all_are(teller, replace(cards, count=None), frame)
    objects = tuple(None if _is_any(each) else each for each in clause.objects)
    call = teller.binder.bind(frame, replace(clause, objects=objects), Extras(()))
    call.tally = cards.count or (Count(2, ">=") if cards.article in ("another", "one") else ANY)
    return call


def _is_any(thing: Any) -> bool:
    """ "A card", "two cards": how many, but not which."""
    if not isinstance(thing, Cards) or thing.name or thing.place or thing.clauses:
        return False
    bare = not thing.traits and not thing.owner and thing.article in ("", "a", "another", "one")
    return bare or (thing.count is not None and thing.count != Count(1))


def _all_are(teller: Teller, kind: Cards, frame: Frame) -> None:
    """To count those of a kind by counting all, there must be some, and none of another kind."""
    scene, cast = teller.scene, teller.cast
    owner = cast.seat(kind.owner) if kind.owner else cast.me
    own = [each for each in scene.figures if each.side == owner and not each.top]
    if not own and (kind.owner or (scene.survey.automata and scene.survey.is_hostile(frame.name))):
        kind = replace(kind, owner=kind.owner or ME, article="")
        own = [cast.figure(replace(kind, count=Count(3)), fresh=True)]
        scene.doubted += (0, 3)  # they may lie elsewhere, or be more
    if not own or any(not set(kind.traits) <= set(each.traits) for each in own):
        raise UnclearError


def _by_that_means(teller: Teller, call: Call, extras: Extras) -> Call:
    """ "Can I go 7 spaces by running" is about running, if that too is counted in spaces."""
    for extra in extras.left:
        told = extra.value[0] if extra.kind == "if" and len(extra.value) == 1 else None
        if (
            told is None
            or told.objects
            or told.extras
            or told.marks
            or told.subject not in (None, ME)
        ):
            continue
        for frame in (each for each in told.frames if each.kind == "action"):
            other = teller.binder.signature(frame)
            names = [[p.name for p in each.parameters] for each in (other, call.signature)]
            if (
                other != call.signature
                and names[0] == names[1]
                and len(call.parameters("number")) == len(names[0]) == 1
            ):
                extras.left.remove(extra)
                return replace(call, signature=other)
    return call


def _paid_with(teller: Teller, call: Call, extras: Extras) -> Amount | None:
    """In "can I do it with a token", the token is to be spent, and not only had."""
    survey = teller.scene.survey
    said = list(extras.left[0].value) if [each.kind for each in extras.left] == ["with"] else []
    token = said[0] if len(said) == 1 and isinstance(said[0], Amount) else None
    if token is None or token.count != Count(1) or call.arguments or teller.scene.figures:
        return None
    if token.measure.kind != "player" or token.measure.name in (
        "",
        *survey.prices(),
        *survey.pools,
    ):
        return None
    if survey.plain_number(teller.cast.me, token.measure.name) > 1:
        return None
    extras.left.clear()
    return token


def _of_action(teller: Teller, frame: Frame, call: Call, clause: Clause, extras: Extras) -> Asked:
    call = _by_that_means(teller, call, extras)
    scene, phases = teller.scene, call.signature.phases
    if _by_itself(teller, clause) and not call.asked():
        return events.event(teller, call, extras, False)
    if clause.mode == "must":
        extras.take("if_able")
        return permission.must(teller, call, extras)
    if clause.mode == "is" and frame.subject == "me":
        later = bool(phases) and scene.survey.plain_phase not in phases
        scene.doubted += (YES, *OPEN, *[NO] * later)  # what cannot be done is not done
    gains = [
        e
        for e in extras.left
        if e.kind == "for" and isinstance(e.value[0], Amount) and e.value[0].count == ANY
    ]
    if clause.mode == "can" and gains and gains[0].value[0].measure.kind == "player":
        extras.left.remove(gains[0])
        if scene.pick("gain", "also", [False, True]):
            teller.conditions(extras, call.actor)
            teller.do(call)
            return Possibly(f"change in {call.actor}.{gains[0].value[0].measure.name} > 0")
    if len(call.signature.parameters) == len(call.figures()) == 1 and clause.mode == "can":
        before = list(extras.left)
        target = extras.take_one(("on", "against", "at"), Cards, Seat)
        if target is not None and not scene.survey.covering():
            return targets.reaches(teller, call, target, extras)
        extras.left = before
    if clause.mode == "can" and (token := _paid_with(teller, call, extras)):
        deed = replace(clause, marks=frozenset(), extras=())
        return teller.ask(Clause("spend", (token, deed), (), clause.subject, clause.marks), extras)
    if "far" in clause.marks and len(call.open("number")) == 1:
        call.arguments[call.open("number")[0].name] = HOW_MANY
    source = scene.survey.source(call.name)
    stops = re.search(r"end (phase|turn)$", source, re.M)
    does_more = re.search(r"^ +(needs|move) ", source, re.M) or call.signature.parameters
    if stops and not does_more and (held := extras.take("with")):
        extras.left.append(Extra("turn_end"))  # it is about what may be kept, not about stopping
        return teller.ask(Clause("have", held.value, (), ME, clause.marks), extras)
    if parameter := call.asked():
        return listing.farthest(teller, call, parameter, extras)
    return permission.may(teller, call, extras)
