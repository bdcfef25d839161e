"""From a parsed sentence to a formal question: which kind it is, and who makes sense of it."""

from __future__ import annotations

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
    Needed,
    Possibly,
    Question,
    Value,
    WhatHappens,
)
from rulelawyer.checker.ask.verdict import NO, YES, Reply
from rulelawyer.checker.english import amounts, holding, outcomes, permission
from rulelawyer.checker.english.calls import Call, Extras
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
    Measure,
    Place,
    Pronoun,
    Quantity,
    Query,
    Seat,
    Several,
    Trait,
    UnclearError,
    What,
)
from rulelawyer.checker.english.scene import Pick, Plan, Scene
from rulelawyer.checker.english.survey import Survey
from rulelawyer.checker.english.telling import Teller
from rulelawyer.checker.english.timing import window


def plan(survey: Survey, query: Query, given: Sequence[str], choices: Mapping[str, int], picks: dict[str, Pick]) -> Plan:
    """Fills `picks` with what was open, even if no question comes of it."""
    scene = Scene(survey, given, choices)
    try:
        return _plan(Teller(scene), query)
    finally:
        picks.update(scene.picks)


def situation(survey: Survey, said: Sequence[Extra], given: Sequence[str]) -> Question:
    """What statements alone come to, with each open pick at its first option."""
    teller, extras = Teller(Scene(survey, given, {})), Extras(tuple(said))
    teller.prepare(extras)
    teller.conditions(extras)
    extras.done()
    return teller.scene.plan(Moves(), teller.cast.me).question


def _plan(teller: Teller, query: Query) -> Plan:
    clause = query.about if isinstance(query.about, Clause) else None
    extras = Extras(query.extras + (clause.extras if clause else ()))
    teller.prepare(extras)
    if clause:
        teller.agent = clause.subject if isinstance(clause.subject, Seat) and not clause.subject.clauses else None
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
    found = _clause(teller, replace(about, marks=frozenset()), extras)
    if not isinstance(found, Value) or scene.convert or not (scene.steps or scene.from_setup):
        raise UnclearError
    scene.doubted = (0,) if scene.doubted else ()
    return Chance(f"not ({found.expression})" if negated else found.expression)


def _of_one_die(teller: Teller, clause: Clause, extras: Extras) -> str:
    """A test of one face of a die, if that is all that the clause speaks of."""
    if extras.left or any(each.clauses or each.traits for each in [clause.subject] if isinstance(each, Seat)):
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
    if "ever" in clause.marks and not extras.left and clause.frames:
        if frames := teller.binder.frames(clause, "event"):
            return _ever(teller, teller.binder.bind(frames[0], clause, extras))
    if before := extras.take("before"):
        if "must" in clause.marks and clause.frames:
            return _must_first(teller, clause, before.value, extras)
        if "can" not in clause.marks or not clause.frames:
            raise UnclearError
        teller.tell(replace(clause, marks=frozenset(), extras=()))
        later = replace(before.value, marks=before.value.marks | {"can"})
        extras.left += later.extras
        return _clause(teller, later, extras)
    if "must" in clause.marks and clause.frames and extras.take("first"):
        other = tuple(Cards(article="another") if isinstance(each, Cards) else each for each in clause.objects)
        return _must_first(teller, clause, replace(clause, objects=other, marks=frozenset(), extras=()), extras)
    if clause.frames and not teller.binder.frames(clause, "action", "term", "variable", "event"):
        return _by_means_of(teller, clause.subject, replace(clause, subject=ME), extras)
    return _framed(teller, clause, extras) if clause.frames else _general(teller, clause, extras)


def _must_first(teller: Teller, first: Clause, then: Clause, extras: Extras) -> Asked:
    """One thing must come first if, while its card is there, the other cannot be done."""
    scene, binder = teller.scene, teller.binder
    call = binder.bind(binder.choose(first, ("action", "event")), first, Extras(()))
    if len(call.figures()) != 1 or scene.convert:
        raise UnclearError
    figure = call.figures()[0]
    figure.owner = figure.owner or teller.cast.opponent()
    extras.left += then.extras
    found = _clause(teller, replace(then, subject=then.subject or ME, marks=then.marks | {"can"}), extras)
    if not isinstance(found, Can) or not any(p.domain.startswith("opponent") for a in scene.survey.actions if a.name in found.move for p in a.parameters):
        raise UnclearError
    scene.convert = permission.opposite
    return found


def _by_means_of(teller: Teller, means: Any, clause: Clause, extras: Extras) -> Asked:
    """A card or an amount as the subject of what a player does: "does it draw a card"."""
    binder, scene = teller.binder, teller.scene
    kinds = [kind for kind in ("action", "event") if binder.frames(clause, kind)]
    if not kinds or "must" in clause.marks:
        raise UnclearError
    if isinstance(means, Amount) and means.measure.kind == "state" and len(clause.objects) == 1:
        figure = teller.cast.figure(clause.objects[0])
        teller.tell(Clause("suffer", (means,), subject=figure))
        clause = replace(clause, objects=(figure,), marks=clause.marks - {"can"})
        return _framed(teller, replace(clause, frames=tuple(binder.frames(clause, "event"))), extras)
    if isinstance(means, Cards | Pronoun) and not clause.objects and kinds == ["event"]:
        done_to = [(f, binder.signature(f).parameters) for f in binder.frames(clause, "event")]
        frames = tuple(replace(f, subject=ps[0].name) for f, ps in done_to if ps and ps[0].type.form == "card")
        if frames:  # "does it reset", for "is it reset"
            return _framed(teller, replace(clause, subject=means, frames=frames), extras)
    if isinstance(means, Cards) and "can" in clause.marks and kinds[0] == "event":
        extras.left.insert(0, Extra("using", (means,)))
    elif isinstance(means, Clause) and means.frames:
        extras.left.insert(0, Extra("if", (replace(means, subject=ME),)))
    elif isinstance(means, Amount) or isinstance(means, Cards) and (kinds[0] == "action" or "can" in clause.marks):
        if isinstance(means, Cards) and kinds[0] == "action" and not any(f.name.startswith("use") or "uses" in " ".join(binder.signature(f).reads) for f in binder.frames(clause, "action")):
            raise UnclearError
        if means in (Amount(ANY, getattr(means, "measure", None)),):
            raise UnclearError
        extras.left.insert(0, Extra("with", (means,)))
        clause = replace(clause, marks=clause.marks | {"can"})
    elif isinstance(means, Cards | Several) and not scene.steps:
        extras.left.insert(0, Extra("from", (means,)))
    else:
        raise UnclearError
    return _framed(teller, clause, extras)


def _ever(teller: Teller, call: Call) -> Asked:
    figures = call.figures()
    if call.tally != ANY or call.asked() or any(not each.name or each.state for each in figures):
        raise UnclearError
    for figure in figures:
        figure.last_use = ("box", "")
    return Ever(f"happens {call.text(True)}")


def _framed(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    binder, can, must = teller.binder, "can" in clause.marks, "must" in clause.marks
    kinds = ("action", "term", "event") if can or must else ("term", "variable", "event", "action")
    if must and binder.frames(clause, "event") and not binder.frames(clause, "action"):
        kinds = ("event",)
    frame = binder.choose(clause, kinds)
    signature = binder.signature(frame)
    if frame.kind == "action" and signature in teller.scene.survey.group_actions():
        return _group(teller, frame, clause, extras)
    asking = [each for each in (clause.subject, *clause.objects) if _is_open(each)]
    if asking and frame.kind == "action" and can:
        return _open(teller, frame, clause, asking[0], extras)
    call = binder.bind(frame, clause, extras)
    if frame.kind == "variable":
        holder = next(iter(call.arguments.values()), None)
        outcomes.afterwards(teller, extras, holder or teller.cast.me)
        return Value(f"{getattr(holder, 'value', holder)}.{frame.name}" if holder else frame.name)
    if frame.kind == "term":
        if must or (can and not call.parameters("cards") and call.value is None):
            if must:
                raise UnclearError
            teller.scene.doubted = (NO,)
        found = amounts.term(teller, call, extras, can=can)
        return outcomes.negation(found) if frame.opposite else found
    if frame.kind == "event":
        numbers = call.asked() or call.tally != ANY or call.parameters("number")
        if can and (not numbers or call.figures()):
            return permission.can_bring(teller, call, extras)
        return amounts.event(teller, call, extras, can)
    if must:
        return permission.must(teller, call, extras)
    if not can:
        raise UnclearError
    if parameter := call.asked():
        return _farthest(teller, call, parameter, extras)
    return permission.may(teller, call, extras)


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
    direction = extras.take("extreme")
    found = permission.may(teller, call, extras)
    if not isinstance(found, Can) or (direction and direction.value != "most"):
        raise UnclearError
    pools = [name for name in teller.scene.facts if name.startswith(f"{call.actor}.")]
    if ".. me." in call.signature.parameters[-1].domain.replace("..me", ".. me") and not pools:
        raise UnclearError
    return Extreme("most", parameter, "move", found.move)


def _group(teller: Teller, frame: Any, clause: Clause, extras: Extras) -> Asked:
    """A list of three or more named cards is the whole group. Anything less is part of one."""
    signature = teller.binder.signature(frame)
    parts = [(clause.subject, frame.subject), *zip(clause.objects, frame.objects, strict=True)]
    group = next(each.name for each in signature.parameters if each.type.form == "cards")
    thing = next((value for value, role in parts if role == group), None)
    tally = next((value for value, role in parts if role == "#"), ANY)
    if "must" in clause.marks and thing is None:
        return permission.must(teller, teller.binder.bind(frame, clause, extras), extras)
    if "can" not in clause.marks:
        raise UnclearError
    if isinstance(thing, Clause):
        thing = Several(tuple(holding.listed(thing.objects)))
    if tally == HOW_MANY and not extras.has("each_turn"):
        return holding.groups_in(teller, Deed(signature.name, count=HOW_MANY), (thing,) * bool(thing), extras)
    if tally != ANY or extras.has("times"):
        raise UnclearError
    if thing is None and extras.has("from"):
        return holding.groups_in(teller, Deed(signature.name), (), extras)
    cards = holding.listed((thing,)) if thing else []
    named = all(each.name for each in cards)
    whole = named and sum((each.count or ANY).value or 0 for each in cards) > 2
    if cards and not whole and named and not extras.has("with", "without", "together"):
        whole = teller.scene.pick("whole", "reading", [False, True], ["with others", "alone"])
    if whole or extras.has("alone"):
        call = Call(signature, teller.cast.me, {group: teller.cast.figures(Several(tuple(cards)))})
        return permission.may(teller, call, extras)
    return holding.in_group(teller, signature, cards, "can", extras)


def _general(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    verb, subject, cast = clause.verb, clause.subject, teller.cast
    first = clause.objects[0] if clause.objects else None
    can, must = "can" in clause.marks, "must" in clause.marks
    mode: holding.Mode = "can" if can else "must" if must else "is"
    if verb == "pay" and must:
        price = first or Amount(ANY, Measure("player", ""))
        return _need(teller, Clause("need", (price,), subject=subject), extras)
    if verb in ("need", "needed", "enough"):
        return _need(teller, clause, extras)
    if verb == "cause" and not must:
        caused = replace(clause.objects[1], subject=first, marks=clause.objects[1].marks | clause.marks)
        extras.left += caused.extras
        return _by_means_of(teller, subject, caused, extras)
    if verb == "prevent" and mode == "is":
        return _prevents(teller, clause, extras)
    if verb == "left" and isinstance(subject, Amount):
        return _have(teller, Clause("have", (subject,)), mode, extras)
    if verb == "dealt":
        verb, subject, first = "start", first, subject
        clause = replace(clause, subject=subject, objects=(first,))
    if verb == "get" and (extras.take("start") or isinstance(getattr(subject, "who", ""), int)):
        verb = "start"
    if verb == "keep" and can and isinstance(first, Cards) and first.count:
        verb = "have"
    if verb == "start":
        extras.left.append(Extra("start"))
        if isinstance(first, Place) and isinstance(subject, Cards):
            return holding.holds(teller, first, (replace(subject, owner=None),), "is", extras)
        if isinstance(first, Count) and isinstance(subject, Quantity):
            return amounts.quantity(teller, subject, first, extras)
        verb = "have"
    if verb in ("have", "exist", "put"):
        if verb == "put" and not extras.has("where", "in") and not getattr(first, "place", None):
            raise UnclearError
        return _have(teller, replace(clause, verb=verb), mode, extras)
    if verb == "be":
        return _be(teller, clause, mode, extras)
    if verb == "legal" and isinstance(subject, Deed) and mode == "is":
        return _group_with(teller, subject, extras)
    if verb == "legal" and isinstance(subject, Clause) and mode == "is":
        return _whole(teller, subject, extras)
    if verb == "legal" and isinstance(subject, Cards | Several) and isinstance(first, Place):
        return holding.holds(teller, first, (subject,), "can", extras)
    if verb in ("gain", "drop", "give"):
        return amounts.change(teller, clause, extras)
    if verb == "reach" and can:
        return outcomes.reaches(teller, clause, extras)
    if verb in ("keep", "forfeit") and cast.is_seat(subject) and not (can and verb == "forfeit"):
        found = outcomes.stays(teller, first, None, extras, cast.seat(subject))
        return found if verb == "keep" else outcomes.negation(found)
    if verb == "use" and can:
        return _use(teller, clause, extras)
    if can or must:
        raise UnclearError
    if verb == "exceed":
        return outcomes.exceeds(teller, subject, *clause.objects)
    if verb == "make":
        return outcomes.makes(teller, clause, extras)
    if verb == "withstand" and not cast.is_seat(subject):
        figure = cast.figure(subject)
        teller.tell(Clause("suffer", (first,), subject=figure))
        return outcomes.stays(teller, figure, None, extras)
    if verb == "send" and subject == ME:
        return outcomes.goes(teller, *clause.objects, extras)
    if verb == "go":
        return outcomes.goes(teller, subject, first, extras)
    if verb in ("stay", "leave"):
        found = outcomes.stays(teller, subject, first, extras)
        return found if verb == "stay" else outcomes.negation(found)
    if verb in ("win", "lose", "survive", "over"):
        return outcomes.ends(teller, clause, extras)
    raise UnclearError


def _group_with(teller: Teller, deed: Deed, extras: Extras) -> Asked:
    actions = [each for each in teller.scene.survey.group_actions() if each.name == deed.name]
    listed = [each for extra in extras.left if extra.kind == "with" for each in extra.value]
    if not actions or any(isinstance(each, Several) for each in listed):
        raise UnclearError
    return holding.in_group(teller, actions[0], [], "can", extras)


def _prevents(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """The card is on the other side from whoever it may stop."""
    scene, cast = teller.scene, teller.cast
    who, deed = clause.objects
    cause = cast.figure(clause.subject)
    if not cast.is_seat(who):
        raise UnclearError
    actor = cast.seat(who)
    cause.owner = cause.owner or cast.opponent(actor)
    extras.left += deed.extras
    found = _clause(teller, replace(deed, subject=actor, marks=deed.marks | {"can"}), extras)
    if not isinstance(found, Can) or scene.convert:
        raise UnclearError
    scene.convert = permission.opposite
    return found


def _use(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    scene, survey = teller.scene, teller.scene.survey
    actor, figure = teller.cast.seat(clause.subject), teller.cast.figure(clause.objects[0])
    actions = [a for zone in (survey.field, survey.hand) for a in survey.actions_on(zone)]
    actions = [each for each in actions if each.parameters[0].type.form == "card"]
    action = scene.pick("verb 0", "way", actions, [each.name for each in actions])
    scene.lacking.append(actor)
    return permission.may(teller, Call(action, actor, {action.parameters[0].name: figure}), extras)


def _whole(teller: Teller, filled: Clause, extras: Extras) -> Asked:
    """ "Is a deck of 45 cards legal", and the like of a group."""
    if isinstance(filled.subject, Deed):
        cards = holding.listed(filled.objects)
        actions = [a for a in teller.scene.survey.group_actions() if a.name == filled.subject.name]
        if actions and len(cards) > 2 and all(each.name for each in cards):
            figures = teller.cast.figures(Several(tuple(cards)))
            call = Call(actions[0], teller.cast.me, {actions[0].parameters[0].name: figures})
            return permission.may(teller, call, extras)
    return holding.holds(teller, filled.subject, filled.objects, "can", extras)


def _have(teller: Teller, clause: Clause, mode: holding.Mode, extras: Extras) -> Asked:
    subject, things = clause.subject, clause.objects
    first = things[0]
    if extreme := next((e for e in extras.left if e.kind == "extreme" and mode != "is"), None):
        if not isinstance(first, Amount) and extreme.value == {"can": "most", "must": "least"}[mode]:
            extras.left.remove(extreme)
    if len(things) == 1 and isinstance(first, Amount):
        if first.measure.kind == "setting":
            return _setting(teller, first, mode)
        if mode == "can" and first.count.value is not None:
            return outcomes.reaches(teller, clause, extras)
        if mode == "must":
            raise UnclearError
        what = Quantity(first.measure, subject)
        return amounts.quantity(teller, what, first.count, extras, mode == "can")
    if len(things) == 1 and isinstance(first, Trait) and mode == "is":
        return outcomes.is_so(teller, subject, first, extras)
    if len(things) == 1 and isinstance(first, Deed) and mode != "must":
        return holding.groups_in(teller, first, (), extras)
    if isinstance(first, Place) and mode == "is" and first.owner is None:
        extras.left.append(Extra("start"))
        things = (Cards(place=first),)
    if isinstance(first, Clause) and mode == "can":
        return _whole(teller, first, extras)
    return holding.holds(teller, subject, things, mode, extras)


def _setting(teller: Teller, amount: Amount, mode: holding.Mode) -> Asked:
    raise UnclearError


def _be(teller: Teller, clause: Clause, mode: holding.Mode, extras: Extras) -> Asked:
    subject, what = clause.subject, clause.objects[0]
    if isinstance(subject, Deed) and subject.count == HOW_MANY and isinstance(what, Extra):
        return holding.groups_in(teller, subject, what.value, extras)
    if isinstance(what, Deed) and isinstance(subject, Several) and "in" not in clause.marks:
        return _whole(teller, Clause("have", (subject,), subject=what), extras)
    if isinstance(what, Place | Deed) and isinstance(subject, Cards | Several):
        if mode == "is" and isinstance(what, Place) and extras.has("if", "turn_end", "next_turn"):
            if isinstance(subject, Cards) and not subject.count:
                return outcomes.stays(teller, subject, what, extras)
        return holding.holds(teller, what, (subject,), mode, extras)
    if isinstance(subject, Place) and isinstance(what, Cards):
        return holding.holds(teller, subject, (what,), mode, extras)
    if isinstance(subject, Quantity) and isinstance(what, What | Count) and what != What(what.column if isinstance(what, What) and what.column else "-"):
        if mode == "can" and isinstance(what, Count):
            return outcomes.reaches(teller, clause, extras)
        if mode == "is":
            return amounts.quantity(teller, subject, what if isinstance(what, Count) else HOW_MANY, extras)
    if isinstance(subject, Several) and len(subject.things) == 2 and getattr(what, "kind", "") == "like":
        sign = "!=" if what.negated else "="
        return outcomes.exceeds(teller, subject.things[0], sign, what.name, subject.things[1])
    if mode != "is" or not isinstance(subject, Cards | Pronoun | Seat):
        raise UnclearError
    if what == HOW_MANY and isinstance(subject, Cards):
        names = [name for name in ("cost", "price") if name in teller.scene.game.columns]
        column = Measure("column", teller.scene.pick("price", "reading", names))
        return amounts.quantity(teller, Quantity(column, subject), None, extras)
    if isinstance(what, What) and what.column in teller.scene.game.columns:
        return amounts.quantity(teller, Quantity(Measure("column", what.column), subject), None, extras)
    if isinstance(what, Trait | Cards):
        return outcomes.is_so(teller, subject, what, extras)
    raise UnclearError


def _need(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "How many coins do I need to ...", "do I need a ... to ...", "is 3 enough to ..."."""
    scene, cast = teller.scene, teller.cast
    things = clause.objects if clause.verb == "need" else (clause.subject,)
    needer = clause.subject if clause.verb == "need" and clause.subject != Pronoun("it") else None
    purpose = extras.take("purpose")
    if clause.marks & {"can", "must"}:
        raise UnclearError
    if purpose is None and isinstance(things[0], Amount) and (goods := extras.take_one(("for",), Cards)):
        actions = [a for a in scene.survey.actions if things[0].measure.name in scene.survey.prices(a) and [p.type.form for p in a.parameters] == ["card"]]
        frames = tuple(Frame("action", a.name, "me", (a.parameters[0].name,)) for a in actions)
        purpose = Extra("purpose", Clause("", (goods,), frames))
    if purpose is None and isinstance(needer, Cards) and len(scene.survey.group_actions()) == 1:
        extras.left.append(Extra("with", (needer,)))
        return holding.in_group(teller, scene.survey.group_actions()[0], holding.listed(things), "must", extras)
    if purpose is None:
        if clause.verb == "enough":
            raise UnclearError
        return _have(teller, Clause("have", things, subject=needer), "must", extras)
    goal: Clause = purpose.value
    extras.left += goal.extras
    first = things[0]
    if isinstance(needer, Cards) and isinstance(first, Amount) and not goal.objects:
        # "What does this card cost to play": the card is the object.
        cards = [(f, p) for f in goal.frames for p in teller.binder.signature(f).parameters[:1] if p.type.form == "card"]
        frames = tuple(replace(f, objects=(p.name,)) for f, p in cards if f.subject == "me")
        goal, needer = replace(goal, objects=(needer,), frames=frames), None
    goal = replace(goal, subject=goal.subject or needer, marks=goal.marks | {"can"})
    if isinstance(first, Amount) and not first.measure.name:
        paid = [n for f in teller.binder.frames(goal, "action") for n in scene.survey.prices(teller.binder.signature(f))]
        price = scene.pick("price", "reading", list(dict.fromkeys(paid)) or scene.survey.prices())
        things = (first := replace(first, measure=Measure("player", price)),)
    groups = [f for f in teller.binder.frames(goal, "action") if teller.binder.signature(f) in scene.survey.group_actions()]
    if groups:
        return _needed_in_group(teller, groups[0], goal, things, extras)
    if len(things) == 1 and isinstance(first, Amount) and first.count == HOW_MANY:
        found = _clause(teller, goal, extras)
        if first.measure.kind != "player" or not isinstance(found, Can | Possibly):
            raise UnclearError
        scene.doubted = ()
        seat = cast.seat(needer) if cast.is_seat(needer) and needer else cast.me
        return Needed("least", f"{seat}.{first.measure.name}", found)
    if clause.verb == "enough":
        extras.left.append(Extra("with", things))
        return _clause(teller, goal, extras)
    if isinstance(first, Amount) and first.count != ANY and first.count.value and len(things) == 1:
        things, kind = (replace(first, count=Count(first.count.value - 1)),), "with"
    else:
        kind = "without"
    if scene.pick("need", "also", ["with", "without"]) == "with":
        extras.left.append(Extra("with", (first,) if isinstance(first, Amount) else things))
        scene.doubted = (NO,)
        return _clause(teller, goal, extras)
    extras.left.append(Extra(kind, things))
    found = _clause(teller, goal, extras)
    if scene.convert:
        raise UnclearError
    scene.convert = permission.opposite
    return found


def _needed_in_group(teller: Teller, frame: Any, goal: Clause, things: tuple[Any, ...], extras: Extras) -> Asked:
    signature = teller.binder.signature(frame)
    inside = tuple(each for each in goal.objects if isinstance(each, Cards | Several))
    if inside:
        extras.left.append(Extra("with", inside))
    if goal.subject is not None and not teller.cast.is_seat(goal.subject):
        raise UnclearError
    return holding.in_group(teller, signature, holding.listed(things), "must", extras)
