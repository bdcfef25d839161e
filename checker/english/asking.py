"""From a parsed sentence to a formal question: which kind it is, and who makes sense of it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from rulelawyer.checker.ask.question import (
    Asked,
    Can,
    Chance,
    Ever,
    Explain,
    Moves,
    Possibly,
    Question,
    Value,
    WhatHappens,
)
from rulelawyer.checker.ask.verdict import NO, OPEN, YES
from rulelawyer.checker.english.kinds import (
    amounts,
    causes,
    flows,
    groups,
    outcomes,
    permission,
    verbs,
)
from rulelawyer.checker.english.meaning import (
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
    Quantity,
    Query,
    Seat,
    UnclearError,
)
from rulelawyer.checker.english.scenes.calls import Call, Extras
from rulelawyer.checker.english.scenes.scene import Pick, Plan, Scene
from rulelawyer.checker.english.scenes.survey import Survey
from rulelawyer.checker.english.scenes.telling import Teller


def plan(
    survey: Survey,
    query: Query,
    given: Sequence[str],
    choices: Mapping[str, int],
    picks: dict[str, Pick],
) -> Plan:
    """Fills `picks` with what was open, even if no question comes of it."""
    scene = Scene(survey, given, choices)
    try:
        return _plan(Teller(scene, _clause), query)
    finally:
        picks.update(scene.picks)


def situation(survey: Survey, said: Sequence[Extra], given: Sequence[str]) -> Question:
    """What statements alone come to, with each open pick at its first option."""
    teller, extras = Teller(Scene(survey, given, {}), _clause), Extras(tuple(said))
    teller.prepare(extras)
    teller.conditions(extras)
    extras.done()
    return teller.scene.plan(Moves(), teller.cast.me).question


def _plan(teller: Teller, query: Query) -> Plan:
    clause = query.about if isinstance(query.about, Clause) else None
    extras = Extras(query.extras + (clause.extras if clause else ()))
    teller.prepare(extras) if not (clause and clause.verb == "join") else None
    if clause:
        teller.agent = (
            clause.subject
            if isinstance(clause.subject, Seat) and not clause.subject.clauses
            else None
        )
        about = [
            each.measure
            for each in (clause.subject, *clause.objects)
            if isinstance(each, Amount | Quantity)
        ]
        teller.topic = next((each for each in about if each.name), None)
        counted = [
            each for each in clause.objects if isinstance(each, Cards) and each.count == HOW_MANY
        ]
        if counted or (HOW_MANY in clause.objects and not about):
            teller.topic_cards = Cards(traits=counted[0].traits if counted else ())
        if isinstance(clause.subject, Cards):
            teller.agent = Pronoun("subject")
        teller.modest = "can" in clause.marks
        teller.by_play = "can" not in clause.marks and clause.verb in ("win", "lose", "survive")
        early = Extras(tuple(e for e in query.extras if e.kind == "if" and query.kind != "chance"))
        extras.left = [each for each in extras.left if each not in early.left]
        teller.conditions(early)
    asked = _asked(teller, query, extras)
    extras.done()
    teller.settled()
    return teller.scene.plan(asked, teller.cast.me)


def _asked(teller: Teller, query: Query, extras: Extras) -> Asked:
    scene, cast, about = teller.scene, teller.cast, query.about
    if query.kind == "explain":
        return Explain(about)
    if query.kind == "phases":
        return Value(str(scene.pick("phases", "reading", sorted(scene.survey.turn_lengths()))))
    if query.kind == "moves":
        actor = cast.seat(about) if cast.is_seat(about) else ""
        if not actor:
            raise UnclearError
        teller.conditions(extras, actor)
        if turn := extras.take("turn"):
            teller.stage(cast.seat(turn.value))
        if phase := extras.take("phase"):
            scene.state("phase", phase.value)
        extras.take("this_turn")
        teller.stage(teller.turn or actor)
        return Moves()
    if query.kind == "happens":
        if isinstance(about, Quantity):
            outcomes.stays(teller, about, None, extras)
        else:
            holder = about and (cast.seat(about) if cast.is_seat(about) else cast.figure(about))
            teller.by_play = True
            teller.conditions(extras, holder)
            if not scene.steps and not extras.left:
                scene.doubted = ("nothing", [])
            outcomes.afterwards(teller, extras, holder or cast.me)
        return WhatHappens()
    if query.kind == "chance":
        return _chance(teller, about, extras)
    if query.kind == "why":
        found = _clause(teller, replace(about, marks=about.marks - {"not"}), extras)
        return replace(found, why_not="not" in about.marks) if isinstance(found, Can) else found
    return _clause(teller, about, extras)


def _chance(teller: Teller, about: Clause, extras: Extras) -> Asked:
    scene, negated = teller.scene, "not" in about.marks
    if about.marks - {"not"}:
        raise UnclearError
    if test := _of_one_die(teller, about, extras):
        low, high = scene.pick("die", "reading", scene.survey.dice())
        scene.convert = lambda n: Fraction(n, high - low + 1) if isinstance(n, int) else n
        return Value(f"count face in {low}..{high} where {'not ' * negated}({test})")
    if not scene.steps and not extras.left:
        teller.throw()
    if about.verb == "happen":
        found: Asked = flows.event(teller, teller.binder.deed(about.subject, ""), extras, False)
    else:
        found = _clause(teller, replace(about, marks=frozenset()), extras)
    if not isinstance(found, Value) or scene.convert or not (scene.steps or scene.from_setup):
        raise UnclearError
    scene.doubted = (0,) if scene.doubted else ()
    return Chance(f"not ({found.expression})" if negated else found.expression)


def _of_one_die(teller: Teller, clause: Clause, extras: Extras) -> str:
    """A test of one face of a die, if that is all that the clause speaks of."""
    if extras.left or any(
        each.clauses or each.traits for each in [clause.subject] if isinstance(each, Seat)
    ):
        return ""
    if clause.verb == "pick" and clause.objects[0].value is not None:
        return f"face {clause.objects[0].compare} {clause.objects[0].value}"
    for frame in clause.frames:
        forms = [each.type.form for each in teller.binder.signature(frame).parameters]
        if frame.kind == "term" and forms == ["number"] and not clause.objects:
            return f"{'not ' * frame.opposite}{frame.name}(face)"
    return ""


def _clause(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if "not" in clause.marks:
        raise UnclearError("ask it without `not`: a yes or no to that could be taken either way")
    events = teller.binder.frames(clause, "event")
    if "ever" in clause.marks and events and not extras.left:
        return _ever(teller, teller.binder.bind(events[0], clause, extras))
    if (other := extras.take("before_that")) and len(clause.objects) == 1:
        extras.left.append(
            Extra("before", replace(clause, objects=(other.value,), marks=frozenset(), extras=()))
        )
    elif other:
        raise UnclearError
    if before := extras.take("before"):
        if "must" in clause.marks and clause.frames:
            return causes.must_first(teller, clause, before.value, extras)
        if "can" not in clause.marks or not clause.frames:
            raise UnclearError
        if other:
            raise UnclearError
        teller.tell(replace(clause, marks=frozenset(), extras=()))
        later = replace(before.value, marks=before.value.marks | {"can"})
        extras.left += later.extras
        return _clause(teller, later, extras)
    if "must" in clause.marks and clause.frames and extras.take("first"):
        others = tuple(
            Cards(article="another") if isinstance(each, Cards) else each for each in clause.objects
        )
        return causes.must_first(
            teller, clause, replace(clause, objects=others, marks=frozenset(), extras=()), extras
        )
    tool = clause.objects[0] if clause.verb == "use" else None
    if (
        isinstance(tool, Cards)
        and [t.kind for t in tool.traits] == ["says"]
        and "can" in clause.marks
    ):
        return causes.by_effect(teller, tool, extras)
    if clause.frames and not teller.binder.frames(clause, "action", "term", "variable", "event"):
        return causes.by_means_of(teller, clause.subject, replace(clause, subject=ME), extras)
    return (
        _framed(teller, clause, extras) if clause.frames else verbs.general(teller, clause, extras)
    )


def _ever(teller: Teller, call: Call) -> Asked:
    figures = call.figures()
    if call.tally != ANY or call.asked() or any(not each.name or each.state for each in figures):
        raise UnclearError
    for figure in figures:
        figure.last_use = ("box", "")
    return Ever(f"happens {call.text(True)}")


def _framed(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    binder, can, must = teller.binder, "can" in clause.marks, "must" in clause.marks
    kinds: tuple[str, ...] = (
        ("action", "term", "event") if can or must else ("term", "variable", "event", "action")
    )
    if must and binder.frames(clause, "event") and not binder.frames(clause, "action"):
        kinds = ("event",)
    frame = binder.choose(clause, kinds)
    signature = binder.signature(frame)
    if frame.kind == "action" and signature in teller.scene.survey.group_actions():
        return groups.group(teller, frame, clause, extras)
    asking = [each for each in (clause.subject, *clause.objects) if _is_open(each)]
    if asking and frame.kind == "action" and can:
        return _open(teller, frame, clause, asking[0], extras)
    if frame.kind == "event" and (
        left := [e for e in extras.left if e.kind == "with" and _is_asked(e.value)]
    ):
        extras.left.remove(left[0])  # "how much does it come back with"
        extras.left.append(
            Extra(
                "if",
                (
                    replace(
                        clause,
                        subject=Pronoun("it")
                        if isinstance(clause.subject, Cards)
                        else clause.subject,
                        marks=frozenset(),
                        extras=(),
                    ),
                ),
            )
        )
        return teller.ask(Clause("have", left[0].value, subject=clause.subject), extras)
    if asking and frame.kind == "event" and getattr(asking[0], "article", "") == "which":
        return _which_one(teller, frame, clause, asking[0], extras)
    any_card = [
        each for each in clause.objects if frame.kind == "event" and not can and _is_any(each)
    ]
    if any_card:
        clause = replace(
            clause, objects=tuple(None if _is_any(each) else each for each in clause.objects)
        )
        if (kind := replace(any_card[0], count=None)).traits or kind.owner:
            teller.conditions(extras)
            _all_are(teller, kind)
    call = binder.bind(frame, clause, extras)
    if any_card:
        call.tally = (
            Count(2, ">=") if any_card[0].article == "another" else any_card[0].count or ANY
        )
    if frame.kind == "variable":
        holder = next(iter(call.arguments.values()), None)
        outcomes.afterwards(teller, extras, holder or teller.cast.me)
        return Value(f"{getattr(holder, 'value', holder)}.{frame.name}" if holder else frame.name)
    if frame.kind == "term":
        if must or (can and not call.parameters("cards") and call.value is None):
            if must:
                raise UnclearError
            teller.scene.doubted = (NO,)
        if call.value is None and call.signature.result and call.signature.result.form != "flag":
            if call.signature.result.form != "number":
                raise UnclearError
            call.value = ANY
        found = amounts.term(teller, call, extras, can=can)
        return outcomes.negation(found) if frame.opposite else found
    if frame.kind == "event":
        numbers = call.asked() or call.tally != ANY or call.parameters("number")
        if can and (not numbers or call.figures()):
            return permission.can_bring(teller, call, extras)
        return flows.event(teller, call, extras, can)
    if must:
        extras.take("if_able")
        return permission.must(teller, call, extras)
    if can and (gain := extras.take_one(("for",), Amount)):
        if gain.count != ANY or gain.measure.kind != "player":
            raise UnclearError
        if teller.scene.pick("gain", "also", [False, True]):
            teller.conditions(extras, call.actor)
            teller.do(call)
            return Possibly(f"change in {call.actor}.{gain.measure.name} > 0")
    if (
        not can
        and (extras.has("if", "on") or teller.scene.steps)
        and call.actor in teller.scene.game.seats[teller.scene.game.players :]
    ):
        return flows.event(teller, call, extras, False)  # a seat that plays by itself
    if not can and frame.subject == "me":
        teller.scene.doubted = (YES, *OPEN)  # what cannot be done is not done
    stops = re.search(r"end (phase|turn)$", teller.scene.survey.source(call.name), re.MULTILINE)
    if stops and not signature.parameters and (held := extras.take("with")):
        extras.left.append(Extra("turn_end"))  # it is about what may be kept, not about stopping
        return teller.ask(Clause("have", held.value, (), ME, clause.marks), extras)
    if parameter := call.asked():
        return _farthest(teller, call, parameter, extras)
    return permission.may(teller, call, extras)


def _is_asked(things: tuple[Any, ...]) -> bool:
    return len(things) == 1 and isinstance(things[0], Amount) and things[0].count == HOW_MANY


def _is_any(thing: Any) -> bool:
    """ "A card", "two cards": how many, but not which."""
    if not isinstance(thing, Cards) or thing.name or thing.place or thing.clauses:
        return False
    bare = not thing.traits and not thing.owner and thing.article in ("", "a", "another")
    return bare or thing.count == HOW_MANY


def _all_are(teller: Teller, kind: Cards) -> None:
    """To count those of a kind by counting all, there must be some, and none of another kind."""
    scene, cast = teller.scene, teller.cast
    owner = cast.seat(kind.owner) if kind.owner else cast.me
    own = [each for each in scene.figures if each.side == owner and not each.top]
    if not own and kind.owner:
        own = [cast.figure(replace(kind, count=Count(3)), fresh=True)]
    if not own or any(not set(kind.traits) <= set(each.traits) for each in own):
        raise UnclearError


def _which_one(teller: Teller, frame: Frame, clause: Clause, hole: Cards, extras: Extras) -> Asked:
    """Of the cards that the question names, the one that it is sure to happen to."""
    scene = teller.scene
    teller.conditions(extras)
    named = [each for each in scene.figures if each.name and not each.top]
    figure = scene.pick("which", "reading", named, [each.name for each in named])
    for trait in hole.traits:
        teller.cast.describe(figure, trait)
    objects = tuple(figure if each is hole else each for each in clause.objects)
    subject = figure if clause.subject is hole else clause.subject
    call = teller.binder.bind(frame, replace(clause, subject=subject, objects=objects), extras)
    found = flows.event(teller, call, extras, False)
    scene.convert, scene.doubted = lambda reply: figure.name if reply == YES else reply, (NO,)
    return found


def _is_open(thing: Any) -> bool:
    if isinstance(thing, Cards):
        return thing.article == "which" or thing.count == HOW_MANY
    return thing in (Seat("who"), "?")


def _open(teller: Teller, frame: Any, clause: Clause, hole: Any, extras: Extras) -> Asked:
    """ "Which cards can I play", and "how many"."""
    counted = isinstance(hole, Cards) and hole.count == HOW_MANY
    filled = None
    if counted:
        rung = teller.scene.pick("rung", "rung", range(permission.RUNGS))
        filled = replace(hole, count=Count(rung + 1))
        extras.take("each_turn")
    elif isinstance(hole, Cards) and hole != Cards(article="which", plural=hole.plural):
        raise UnclearError
    objects = tuple(filled if each is hole else each for each in clause.objects)
    subject = filled if clause.subject is hole else clause.subject
    call = teller.binder.bind(frame, replace(clause, subject=subject, objects=objects), extras)
    return (permission.may if counted else permission.which)(teller, call, extras)


def _farthest(teller: Teller, call: Call, parameter: str, extras: Extras) -> Asked:
    from rulelawyer.checker.ask.question import Extreme

    del call.arguments[parameter]
    told = [c for e in extras.left if e.kind == "if" for c in e.value if c.frames]
    if told:  # "how far can I go when I run" is about running
        frames = teller.binder.frames(told[0], "action")
        signature = teller.binder.signature(frames[0]) if frames else call.signature
        if (
            len(told) > 1
            or told[0].extras
            or any(told[0].objects)
            or told[0].marks
            or signature.parameters[:1] == ()
            or signature.parameters[0].name != parameter
        ):
            raise UnclearError
        extras.left = [each for each in extras.left if each != Extra("if", (told[0],))]
        call = Call(signature, call.actor)
    teller.scene.doubted = (0, NO)
    direction = extras.take("extreme")
    found = permission.may(teller, call, extras)
    if not isinstance(found, Can) or (direction and direction.value != "most"):
        raise UnclearError
    pools = [name for name in teller.scene.facts if name.startswith(f"{call.actor}.")]
    if ".. me." in call.signature.parameters[-1].domain.replace("..me", ".. me") and not pools:
        raise UnclearError
    return Extreme("most", parameter, "move", found.move)
