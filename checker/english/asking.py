"""From a parsed sentence to a formal question: which kind it is, and who makes sense of it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import (
    Asked,
    Can,
    Ever,
    Explain,
    Extreme,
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
    chances,
    decks,
    flows,
    groups,
    limits,
    ordering,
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
    Deed,
    Extra,
    Frame,
    Pronoun,
    Quantity,
    Query,
    Seat,
    UnclearError,
    parts,
)
from rulelawyer.checker.english.scenes.calls import Call, Extras
from rulelawyer.checker.english.scenes.causation import causation_of
from rulelawyer.checker.english.scenes.scene import Pick, Plan, Scene
from rulelawyer.checker.english.scenes.survey import Survey
from rulelawyer.checker.english.scenes.telling import Teller
from rulelawyer.checker.english.tidying import expected, tidied

_FAR = 999


def is_automaton(teller: Teller, subject: Any) -> bool:
    """Whether it is a seat whose whole turn the rules play."""
    survey, cast = teller.scene.survey, teller.cast
    if not survey.dealing() or not survey.automata or not cast.is_seat(subject):
        return False
    return subject in (Pronoun("he"), *map(Seat, survey.automata), *survey.automata)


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
    teller = Teller(Scene(survey, given, {}), _clause)
    extras = Extras(tidied(survey, Query("moves", None, tuple(said))).extras)
    teller.prepare(extras)
    teller.conditions(extras)
    extras.done()
    return teller.scene.plan(Moves(), teller.cast.me).question


def _plan(teller: Teller, query: Query) -> Plan:
    clause = query.about if isinstance(query.about, Clause) else None
    extras = Extras(query.extras + (clause.extras if clause else ()))
    scene, asked = teller.scene, None
    if not (clause and clause.verb == "join"):
        teller.prepare(extras)
    if clause and query.kind == "clause":
        scene.existential = "ever" in clause.marks
        for kind in (limits.about_a_gap, decks.about_a_deck, groups.about_a_group):
            asked = asked or kind(teller, clause, extras)
    if clause and asked is None:
        _note_topic(teller, clause)
        early = Extras(
            tuple(
                e
                for e in query.extras
                if e.kind == "if" and query.kind != "chance" and not _looks_ahead(e)
            )
        )
        extras.left = [each for each in extras.left if each not in early.left]
        teller.conditions(early)
    asked = asked or _asked(teller, query, extras)
    extras.done()
    teller.settled()
    if scene.existential and not (
        isinstance(asked, Ever) or getattr(asked, "over", "") in ("any", "deck")
    ):
        scene.doubted += (
            YES if scene.convert is permission.opposite else NO,
        )  # only a proof shows "never"
    return scene.plan(_as_provided(teller, asked, expected(query)), teller.cast.me)


def _looks_ahead(condition: Extra) -> bool:
    """ "If it is red, can my card ...": what "it" is has yet to be said."""
    said = (e for e in parts(condition) if isinstance(e, Cards | Amount) or e == Pronoun("it"))
    return next(said, None) == Pronoun("it") or condition.value[0].subject == Pronoun("it")


def _note_topic(teller: Teller, clause: Clause) -> None:
    """What the question is about tells how to take its conditions."""
    subject = clause.subject
    teller.agent = subject if isinstance(subject, Seat) and not subject.clauses else None
    if isinstance(subject, Cards):
        teller.agent = Pronoun("subject")
    about = [e.measure for e in (subject, *clause.objects) if isinstance(e, Amount | Quantity)]
    teller.topic = next((each for each in about if each.name), None)
    counted = [e for e in clause.objects if isinstance(e, Cards) and e.count == HOW_MANY]
    if counted or (HOW_MANY in clause.objects and not about):
        teller.topic_cards = Cards(traits=counted[0].traits if counted else ())
    teller.modest = "can" in clause.marks
    teller.by_play = "can" not in clause.marks and clause.verb in ("win", "lose", "survive")


def _as_provided(teller: Teller, asked: Asked, kind: str) -> Asked:
    """Over just those ways of making the moves that the question tells of."""
    scene = teller.scene
    if not scene.provided:
        return asked
    met = " and ".join(f"({each})" for each in scene.provided)
    scene.premises.append(Possibly(met))
    if asked == Possibly("yes"):
        scene.premises[-1] = asked
    if isinstance(asked, Possibly):
        return replace(asked, condition=f"{met} and ({asked.condition})")
    if not isinstance(asked, Value) or not kind:
        raise UnclearError
    most = scene.pick("provided", "reading", [True, False], ["at best", "at worst"])
    if kind == "number":
        amount = f"(if {met} then {asked.expression} else {0 if most else _FAR})"
        return Extreme("most" if most else "least", amount)
    if not most:
        scene.doubted = tuple(map(permission.opposite, scene.doubted))
        before = scene.convert or (lambda reply: reply)
        scene.convert = lambda reply: before(permission.opposite(reply))
    return Possibly(f"{met} and {'' if most else 'not '}({asked.expression})")


def _asked(teller: Teller, query: Query, extras: Extras) -> Asked:
    scene, cast, about = teller.scene, teller.cast, query.about
    if query.kind == "explain":
        return Explain(about)
    if query.kind == "tally":
        return Value(str(scene.pick("tally", "reading", _tallies(scene.survey, about))))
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
        return chances.chance(teller, about, extras)
    if query.kind == "why":
        found = _clause(teller, replace(about, marks=about.marks - {"not"}), extras)
        return replace(found, why_not="not" in about.marks) if isinstance(found, Can) else found
    return _clause(teller, about, extras)


def _tallies(survey: Survey, what: str) -> list[int]:
    if what == "faces":
        return [high - low + 1 for low, high in survey.dice()]
    if what == "decks":
        decks = [zone.holder.form for zone in survey.game.zones.values() if zone.shuffled]
        return [len(decks)] if set(decks) == {"game"} else []
    return sorted(survey.turn_lengths())


def _clause(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if "not" in clause.marks:
        raise UnclearError("ask it without `not`: a yes or no to that could be taken either way")
    if clause.subject == Pronoun("it") and teller.rolled is not None and not teller.scene.figures:
        clause = replace(clause, subject=ME)  # "does that succeed"
    events = teller.binder.frames(clause, "event")
    named = all(each.name for each in parts(clause) if isinstance(each, Cards))
    if (
        "ever" in clause.marks
        and events
        and named
        and not extras.left
        and not any(isinstance(each, Count) and each != ANY for each in parts(clause))
    ):
        return _ever(teller, teller.binder.bind(events[0], clause, extras))
    if (other := extras.take("before_that")) and len(clause.objects) == 1:
        extras.left.append(
            Extra("before", replace(clause, objects=(other.value,), marks=frozenset(), extras=()))
        )
    elif other:
        raise UnclearError
    if before := extras.take("before"):
        if clause.frames and is_automaton(teller, clause.subject):
            return ordering.prefers(teller, clause, before.value, extras)
        if "must" in clause.marks and clause.frames:
            return ordering.must_first(teller, clause, before.value, extras)
        if "can" not in clause.marks or not clause.frames:
            raise UnclearError
        if teller.scene.pick("before", "also", ["this", "that"]) == "this":
            return _while_undone(teller, clause, before.value, extras)
        if other:
            raise UnclearError
        teller.tell(replace(clause, marks=frozenset(), extras=()))
        later = replace(before.value, marks=before.value.marks | {"can"})
        extras.left += [each for each in later.extras if each.kind != "phase"]
        return _clause(teller, later, extras)
    if clause.frames and is_automaton(teller, clause.subject) and extras.take("first"):
        if not any(getattr(each, "rank", None) for each in clause.objects):
            extras.left.append(Extra("before", replace(clause, objects=(ME,), extras=())))
            return _clause(teller, clause, extras)
    if any(getattr(each, "rank", None) for each in clause.objects) and clause.frames:
        return ordering.by_rank(teller, clause, extras)
    if (
        "can" in clause.marks
        and clause.frames
        and extras.has("first")
        and (extras.has("if") or teller.scene.figures)
    ):
        extras.take("first")  # with all else as it is told
    if "must" in clause.marks and clause.frames and extras.take("first"):
        others = tuple(
            Cards(article="another") if isinstance(each, Cards) else each for each in clause.objects
        )
        return ordering.must_first(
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


def _while_undone(teller: Teller, clause: Clause, later: Clause, extras: Extras) -> Asked:
    """Whether it can be done now, with the cards of what is to come still there."""
    extras.left += [each for each in later.extras if each.kind == "phase"]
    undone = replace(
        later, subject=later.subject or clause.subject, marks=frozenset({"not"}), extras=()
    )
    if any(isinstance(each, Cards) and (each.name or each.owner) for each in later.objects):
        teller.tell(undone)
    return _clause(teller, clause, extras)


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
    flow = causation_of(teller.scene.game)
    by_itself = is_automaton(teller, clause.subject) and not (
        can and not binder.frames(clause, "event")
    )
    by_itself &= bool(
        {f.name for f in clause.frames} & flow.reach(*(p.name for p in teller.scene.survey.phases))
    )
    if can and binder.frames(clause, "action") and extras.has("if"):
        teller.conditions(extras) if any(
            c.verb == "cause" for e in extras.left if e.kind == "if" for c in e.value
        ) else None
    last = teller.calls[-1].signature if teller.calls else None
    set_off = (
        last
        and last.kind == "event"
        and {f.name for f in clause.frames if f.kind == "event"} & flow.reach(last.name)
    )
    if by_itself or (can and set_off):
        kinds = ("event", "action")  # what it can do is what it does
        clause = (
            replace(
                clause, frames=tuple(f for f in clause.frames if f.kind == "event") or clause.frames
            )
            if set_off
            else clause
        )
    if (
        must
        and extras.has("purpose")
        and HOW_MANY in clause.objects
        and not binder.frames(clause, "term")
    ):
        raise UnclearError  # it asks what is needed, and not what happens
    if (
        can
        and teller.stated
        and Extra("with", (Pronoun("it"),)) in extras.left
        and not teller.scene.figures
    ):
        extras.take("with")  # the number that has just been given
    if not can and (purpose := extras.take("purpose")):
        extras.left.append(
            Extra("if", (replace(purpose.value, subject=purpose.value.subject or clause.subject),))
        )
    frame = binder.choose(clause, kinds)
    signature = binder.signature(frame)
    if frame.kind == "action" and signature in teller.scene.survey.group_actions():
        return groups.repeated(teller, frame, clause, extras)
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
    if frame.kind == "event" and can and extras.has("first_turn", "phase") and not clause.objects:
        can, teller.scene.doubted = False, (NO,)  # "do I get to": what simply happens can happen
    any_card = [
        each for each in clause.objects if frame.kind == "event" and not can and _is_any(each)
    ]
    if any_card:
        clause = replace(
            clause, objects=tuple(None if _is_any(each) else each for each in clause.objects)
        )
        if (kind := replace(any_card[0], count=None)).traits or kind.owner:
            teller.conditions(extras)
            _all_are(teller, kind, frame)
    call = binder.bind(frame, clause, Extras(()) if any_card else extras)
    if any_card:
        call.tally = any_card[0].count or (
            Count(2, ">=") if any_card[0].article in ("another", "one") else ANY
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
        able = can or "said_can" in clause.marks
        if able and is_automaton(teller, clause.subject) and not teller.scene.facts:
            teller.scene.doubted += (NO,)
        if able and call.value is None and teller.scene.steps and isinstance(found, Value):
            found = Possibly(found.expression)
        return outcomes.negation(found) if frame.opposite else found
    if by_itself and not call.asked():
        return flows.event(teller, call, extras, False)
    if frame.kind == "event":
        numbers = call.asked() or call.tally != ANY or call.parameters("number")
        if can and (not numbers or call.figures()):
            return permission.can_bring(teller, call, extras)
        found = flows.event(teller, call, extras, can)
        if (
            must
            and isinstance(found, Value)
            and call.tally == ANY
            and not numbers
            and not teller.scene.convert
        ):
            teller.scene.convert = permission.opposite  # one need not, if some way avoids it
            teller.scene.doubted = tuple(map(permission.opposite, teller.scene.doubted))
            return Possibly(f"not ({found.expression})")
        return found
    if must:
        extras.take("if_able")
        return permission.must(teller, call, extras)
    gains = [
        e for e in extras.left if e.kind == "for" and getattr(e.value[0], "count", None) == ANY
    ]
    if can and gains and (gain := extras.take_one(("for",), Amount)):
        if gain.count != ANY or gain.measure.kind != "player":
            raise UnclearError
        if teller.scene.pick("gain", "also", [False, True]):
            teller.conditions(extras, call.actor)
            teller.do(call)
            return Possibly(f"change in {call.actor}.{gain.measure.name} > 0")
    if not can and frame.subject == "me":
        later = signature.phases and teller.scene.survey.plain_phase not in signature.phases
        teller.scene.doubted = (YES, *OPEN, *[NO] * bool(later))  # what cannot be done is not done
    if "far" in clause.marks and len(call.open("number")) == 1:
        call.arguments[call.open("number")[0].name] = HOW_MANY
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
    told = [
        c
        for e in extras.left
        if e.kind == "if"
        for c in e.value
        if c.frames and "not" not in c.marks
    ]
    extras.take_one(("with", "on"), Deed) if Extra(
        "with", (Deed(call.name),)
    ) in extras.left else None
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
