"""Questions of what is allowed: may I, must I, what can I, how often, and what it takes."""

from __future__ import annotations

import itertools
from dataclasses import replace

from ...ask.question import Asked, Can, Moves, Possibly
from ...ask.verdict import NO, YES, Reply
from ..meaning import (
    ANY,
    HOW_MANY,
    Amount,
    Count,
    Extra,
    Place,
    Pronoun,
    UnclearError,
)
from ..scenes.calls import Call, Extras, one_by_one
from ..scenes.causation import causation_of
from ..scenes.scene import Figure
from ..scenes.telling import Teller
from . import paying
from .accidents import doubt_the_scene

RUNGS = 12


def opposite(reply: Reply) -> Reply:
    return YES if reply == NO else NO if reply == YES else reply


def may(teller: Teller, call: Call, extras: Extras) -> Asked:
    """Whether the action can be taken, after whatever the question says came first."""
    scene, binder, cast = teller.scene, teller.binder, teller.cast
    if extras.has("answering", "answered") and not call.signature.response:
        call = _as_response(teller, call)
    where = extras.take("where")
    if where and not any(where.value == Place(z) for p in call.open("card") for z in p.zones[:1]):
        figures = call.figures()
        if not figures or figures[-1].zone:
            raise UnclearError
        zone, owner = cast.zone(where.value)
        played = [p.zones for p in call.parameters("card")] == [(scene.survey.hand,)]
        if not (played and zone == scene.survey.field):
            figures[-1].zone, figures[-1].owner = zone, owner or figures[-1].owner
        elif scene.survey.only_moves(call.signature):
            figures[-1].zone = zone
        elif owner not in ("", cast.me):
            raise UnclearError
    if extras.has("alone") and call.open("card"):
        raise UnclearError
    binder.seat_actor(call)
    binder.place(call, first=False)
    for figure in call.figures():
        bare = not (figure.name or figure.traits or figure.state or figure.first_use or figure.twin)
        figure.filler |= bare and figure.count == 1 and bool(teller.calls)  # any card will do
        stated = scene.game.zones.get(figure.zone)
        if stated and stated.shuffled and figure.last_use and figure.last_use[0] != figure.zone:
            raise UnclearError  # "play it in my deck" is about building one
    if any(p.domain.startswith("opponent") for p in call.signature.parameters):
        teller.their_side = cast.opponent(call.actor)
    subject = call.figures()[0] if call.figures() else None
    answering, said = extras.has("answering", "answered"), list(extras.left)
    aimed = any(
        p.domain.startswith("opponent") or p.type.form == "player"
        for p in call.signature.parameters
    )
    if not aimed and any(e.kind == "against_seat" and not cast.is_automaton(e.value) for e in said):
        raise UnclearError
    paying.offered(teller, call, extras)
    teller.conditions(extras, call.actor)
    for figure in scene.figures if teller.their_side else ():
        if figure.name and not (figure.side or figure.home or figure.placed or figure.top):
            sides = [teller.their_side, call.actor]
            figure.owner = scene.pick(
                scene.key("whose"), "reading", sides, [f"{s}'s" for s in sides]
            )
    paying.settle(teller, call, extras, [*said, *teller.early])
    for name, value in call.arguments.items():
        call.arguments[name] = teller.in_its_place(value) if isinstance(value, Figure) else value
    if extras.take("at_once") and not scene.steps and subject:
        teller.use(subject, call.actor, (scene.survey.hand,))
    again = Extra("times", Count(2))
    if (
        again in extras.left
        and extras.has("next_turn")
        and all(c.name != call.name for c in teller.calls)
    ):
        extras.left.remove(again)  # the first time is in this turn
        teller.do(replace(call, arguments=dict(call.arguments)))
    pinned = _time(teller, call, extras, answering)
    binder.supply(call)
    if (price := extras.take_one(("for",), Amount)) and price.measure.name in scene.survey.prices(
        call.signature
    ):
        teller.have(call.actor, price, False)
    elif price:
        raise UnclearError
    for price in scene.survey.prices(call.signature) if "rung" in scene.picks else ():
        scene.presumed[f"{call.actor}.{price}"] = scene.survey.variable(price, "player").type.high
    if extras.take("free"):
        for price in scene.survey.prices(call.signature):
            scene.state(f"{call.actor}.{price}", 0)
    if not pinned and not call.signature.response:
        _own_turn(teller, call.actor)
    if (
        scene.steps
        and call.signature.phases
        and all(c.signature.kind == "event" for c in teller.calls)
        and not scene.dealt
        and not any(s.startswith(("the ", "until")) for s in scene.steps)
    ) and call.signature.phases[0] != scene.survey.plain_phase:
        scene.facts.setdefault("phase", call.signature.phases[0])
    if call.signature.response and not teller.calls:
        _provoke(teller, call.actor)
    *earlier, last = _repeated(teller, call, extras)
    # In "again if I restore it", the first time comes before the restoring.
    since = list(itertools.takewhile(lambda step: step.startswith("event "), scene.steps[::-1]))
    del scene.steps[len(scene.steps) - len(since) * bool(earlier) :]
    for each in earlier:
        binder.place(each, first=True)
        teller.step(each)
    if scene.existential and earlier and last.figures():
        _helped(teller, last.figures()[0])
    scene.steps += since[::-1] * bool(earlier)
    subject = call.figures()[0] if call.figures() else None
    if subject and (earlier or not subject.name):
        teller.company(call, "way")
    doubt_the_scene(teller, last, said)
    if scene.provided:
        teller.do(last)
        return Possibly("yes")
    return Can(last.move())


def _as_response(teller: Teller, call: Call) -> Call:
    """The action that takes the same things, but in answer to another's move."""
    shape = [(each.type.form, each.zones) for each in call.signature.parameters]
    actions = [a for a in teller.scene.survey.actions if a.response]
    alike = [a for a in actions if [(p.type.form, p.zones) for p in a.parameters] == shape]
    if not alike:
        return call
    names = {
        old.name: new.name
        for old, new in zip(call.signature.parameters, alike[0].parameters, strict=True)
    }
    return replace(
        call, signature=alike[0], arguments={names[n]: v for n, v in call.arguments.items()}
    )


def _helped(teller: Teller, figure: Figure) -> None:
    """ "Ever" allows for anything that a card's text can do to it in between."""
    scene = teller.scene
    possible = causation_of(scene.game).by_cards()
    events = [
        e
        for e in scene.survey.events
        if e.name in possible and [p.type.form for p in e.parameters] == ["card"]
    ]
    if event := scene.pick("help", "way", [None, *events]):
        teller.step(Call(event, "", {event.parameters[0].name: figure}))
        scene.assumed.append(f"some card's effect brings about {event.name} in between")


def _time(teller: Teller, call: Call, extras: Extras, answering: bool) -> bool:
    """Whether the question says whose turn it is."""
    scene, cast = teller.scene, teller.cast
    pinned = (bool(teller.turn) and not scene.steps) or answering
    if first := extras.take("first_turn"):
        owner = first.value
        if owner == Pronoun("it") or (owner == Pronoun("they") and not cast.is_seat(owner)):
            teller.use(cast.figure(owner), call.actor, (scene.survey.hand,))
        else:
            teller.first_turn(cast.seat(owner) if owner else call.actor)
            pinned = True
    if later := extras.take("next_turn"):
        stated = any(figure.state for figure in scene.figures) or scene.facts
        labels = ["as things stand now", "as they stand then"]
        if not stated or scene.pick("later", "reading", [True, False], labels):
            own = later.value in (None, Pronoun("it"))
            teller.next_turn(call.actor if own else cast.seat(later.value))
        pinned = True
    if turn := extras.take("turn"):
        teller.stage(call.actor if turn.value == Pronoun("it") else cast.seat(turn.value))
        pinned = True
    if phase := extras.take("phase"):
        if scene.steps and (teller.in_phase or phase.value != scene.survey.plain_phase):
            raise UnclearError
        scene.state("phase", phase.value)
    pinned |= extras.take("this_turn") is not None and bool(scene.steps)
    return pinned


def _own_turn(teller: Teller, actor: str) -> None:
    """After another's move, "can I" may mean there and then, or on my own turn."""
    labels = ["there and then", f"on {actor}'s own turn"]
    others = bool(teller.calls) and teller.calls[-1].signature.kind == "action"
    if others and teller.turn != actor and teller.scene.pick("now", "reading", [1, 0], labels):
        return
    teller.stage(actor)


def _provoke(teller: Teller, actor: str) -> None:
    """A response needs a move by someone else to answer."""
    scene = teller.scene
    if (
        teller.turn in ("", actor)
        and scene.picks.get("verb 0")
        and len(scene.picks["verb 0"].labels) > 1
    ):
        raise UnclearError
    waiting = scene.game.waiting.actions if scene.game.waiting else ()
    actions = [each for each in scene.survey.actions if each.name in waiting and not each.response]
    action = scene.pick("provoked", "else", actions, [each.name for each in actions])
    other = teller.turn if teller.turn not in ("", actor) else teller.cast.opponent(actor)
    move = Call(action, other)
    for parameter in move.open("player"):
        move.arguments[parameter.name] = actor
    teller.do(move)


def _repeated(teller: Teller, call: Call, extras: Extras) -> list[Call]:
    """To do it twice is to do it once, and then be able to again."""
    scene = teller.scene
    said = extras.take("times")
    times: Count = said.value if said else call.tally
    counted = len(one_by_one(call)) > 1
    if said or times != ANY or counted:
        extras.take("each_turn", "per")
    if said and times == Count(2) and any(each.name == call.name for each in teller.calls):
        times = ANY  # "again", where the question has told of the first time
    if times == HOW_MANY:
        times = Count(scene.pick("rung", "rung", range(RUNGS)) + 1)
    if times.extra:
        times = ANY if teller.calls and times.value == 1 else Count(0)
    if not times.value or times.compare == "<=" or times.value > RUNGS:
        raise UnclearError
    calls = one_by_one(call)
    if times.value > 1:
        for parameter in call.open("number"):
            if not counted:
                call.arguments[parameter.name] = Count(1)
        for figure in call.figures():
            if figure.filler and not _stays(teller, figure):
                figure.count = times.value
        piled = any(f.name and f.home not in ("", scene.survey.field) for f in call.figures())
        if piled and scene.pick("copies", "reading", [False, True], ["one card", "several copies"]):
            teller.spares(call, times.value - 1)
        _second_target(teller, call, times.value)
        _second_user(teller, call, times.value)
    if len({each.text() for each in calls}) > 1:
        calls = calls[:: scene.pick("sequence", "reading", [1, -1], ["in that order", "backwards"])]
    if len(calls) > 1:
        for parameter in call.open("number"):
            calls = [replace(c, arguments={**c.arguments, parameter.name: Count(1)}) for c in calls]
    repeated = calls * times.value
    fillers = {n for n, v in call.arguments.items() if isinstance(v, Figure) and v.filler}
    theirs = {name for name in fillers if call.arguments[name].owner != call.actor}
    last = repeated[-1]
    repeated[-1] = replace(
        last, arguments={n: v for n, v in last.arguments.items() if n not in theirs}
    )
    return repeated


def _stays(teller: Teller, figure: Figure) -> bool:
    return figure.home == teller.scene.survey.field or bool(figure.name)


def _second_target(teller: Teller, call: Call, times: int) -> None:
    """The first go may use up a card of the opponent's."""
    for figure in call.figures():
        if figure.filler and figure.owner not in ("", call.actor):
            figure.count = times


def _second_user(teller: Teller, call: Call, times: int) -> None:
    """ "Can I do it twice" may mean with one card, or with two."""
    own = [each for each in call.figures() if each.filler and each.owner == call.actor]
    labels = ["with one card", "with several"]
    if own and len(call.parameters("card")) > 1:
        own[0].count = teller.scene.pick("users", "reading", [1, times], labels)


def which(teller: Teller, call: Call, extras: Extras) -> Asked:
    """ "What can I buy?" lists the moves, in the position as it is described."""
    teller.binder.seat_actor(call)
    teller.binder.place(call, first=False)
    teller.conditions(extras, call.actor)
    if not teller.scene.given and not teller.scene.figures:
        raise UnclearError("say which cards are on the table")
    teller.stage(teller.turn or call.actor)
    return Moves(call.move())


def must(teller: Teller, call: Call, extras: Extras) -> Asked:
    """An action is not compulsory if the turn can end without it."""
    scene = teller.scene
    if any(figure.traits or figure.name for figure in call.figures()) or call.tally != ANY:
        raise UnclearError
    if any(isinstance(value, str) for value in call.arguments.values()):
        raise UnclearError
    teller.binder.seat_actor(call)
    teller.binder.place(call, first=False)
    teller.conditions(extras, call.actor)
    extras.take("each_turn", "this_turn")
    teller.binder.supply(call)
    if turn := extras.take("turn"):
        teller.stage(teller.cast.seat(turn.value))
    teller.stage(call.actor)
    phase = extras.take("phase")
    if phase and (scene.steps or phase.value not in call.signature.phases):
        raise UnclearError
    if call.signature.phases and not scene.steps:
        scene.state("phase", phase.value if phase else call.signature.phases[0])
    scene.convert = opposite
    ended = f"happens turn_ends({call.actor})"
    return Possibly(f"({ended}) and not (happens {call.name})", this_turn=True)
