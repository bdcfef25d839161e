"""Which kind of question each general verb makes: have, be, start, keep, go, win."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import Asked
from rulelawyer.checker.ask.verdict import NO, OPEN, YES
from rulelawyer.checker.english.kinds import (
    amounts,
    causes,
    chances,
    effects,
    endings,
    gains,
    holding,
    keywords,
    lasting,
    limits,
    needing,
    ordering,
    outcomes,
    permission,
    printed,
    seating,
    spending,
    targets,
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
    Measure,
    Place,
    Pronoun,
    Quantity,
    Seat,
    Several,
    Trait,
    UnclearError,
    What,
)
from rulelawyer.checker.english.scenes.calls import Call, Extras
from rulelawyer.checker.english.scenes.telling import Teller

_Handler = Callable[[Teller, Clause, Extras], Asked]


def general(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if isinstance(clause.subject, Amount) and clause.subject.measure.kind == "setting":
        return seating.players(teller, clause, extras)
    handler, modes = _VERBS.get(clause.verb, (None, ""))
    if handler is None or clause.mode not in modes.split():
        raise UnclearError
    return handler(teller, clause, extras)


def _have(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    subject, things, first, mode = clause.subject, clause.objects, clause.first, clause.mode
    if all(isinstance(each, Trait) for each in things) and mode == "is":
        return outcomes.is_so(teller, subject, Cards(traits=things), extras)
    if len(things) == 1 and isinstance(first, Amount):
        if first.measure.kind == "setting":
            return seating.players(teller, replace(clause, subject=first), extras)
        if mode == "must":
            raise UnclearError
        if mode == "can" and first.measure.kind == "player":
            return limits.reaches(teller, clause, extras)
        what = Quantity(first.measure, subject)
        return amounts.quantity(teller, what, first.count, extras, mode == "can")
    if isinstance(first, Place) and mode == "is" and not isinstance(first.owner, Seat):
        extras.left.append(Extra("start"))
        things = (Cards(place=Place(first.zone)),)
        if first.zone not in (teller.scene.survey.hand, teller.scene.survey.deck):
            teller.scene.doubted = (NO,)  # it may only be empty for now
    if "held" in clause.marks and not extras.has("where"):
        extras.left.append(Extra("where", Place(teller.scene.survey.hand)))
    return holding.holds(teller, subject, things, mode, extras)


def _start(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    subject, first = clause.subject, clause.first
    extras.left.append(Extra("start"))
    if isinstance(first, Place) and isinstance(subject, Cards):
        return holding.holds(teller, first, (replace(subject, owner=None),), "is", extras)
    if isinstance(first, Count) and isinstance(subject, Quantity):
        return amounts.quantity(teller, subject, first, extras)
    return _have(teller, clause, extras)


def _dealt(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    return _start(teller, replace(clause, subject=clause.first, objects=(clause.subject,)), extras)


def _get(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    first_turn = not teller.scene.survey.phases[0].automatic and extras.take("first_turn")
    numbered = isinstance(getattr(clause.subject, "who", ""), int)
    if isinstance(clause.first, Place):
        return _have(teller, clause, extras)
    if not (extras.take("start") or first_turn or numbered or "order" in teller.scene.picks):
        raise UnclearError
    return _start(teller, clause, extras)


def _put(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if (
        clause.marks & {"can", "said_can"}
        and extras.has("on")
        and not teller.scene.survey.covering()
    ):
        return targets.used_on(teller, clause, extras)
    if not extras.has("where", "in") and not getattr(clause.first, "place", None):
        raise UnclearError
    return _have(teller, clause, extras)


def _left(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if isinstance(clause.subject, Amount):
        return _now(teller, Clause("now", (clause.subject,)), extras)
    extras.left.append(Extra("left"))
    return holding.holds(teller, None, (clause.subject,), "is", extras)


def _now(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Of the number that the question gives, or the one that it names."""
    amount = clause.first
    if amount and (had := extras.take_one(("from",), Amount)):  # "how much is left from 9"
        if had.measure.name not in ("", amount.measure.name):
            raise UnclearError
        teller.have(teller.cast.me, Amount(had.count, amount.measure), False)
    teller.conditions(extras)
    stated = [each for each in teller.stated if amount is None or each[1] == amount.measure]
    if len(set(stated)) > 1 or not (stated or amount):
        raise UnclearError
    holder, measure = stated[0] if stated else (None, amount.measure)
    if on := extras.take_one(("on",), Cards, Pronoun):
        holder = on
    count = amount.count if amount else HOW_MANY
    return amounts.quantity(teller, Quantity(measure, clause.subject or holder), count, extras)


def _be(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    subject, what, mode = clause.subject, clause.first, clause.mode
    if isinstance(what, Place) and isinstance(subject, Cards | Several):
        later = mode == "is" and extras.has("if", "turn_end", "next_turn")
        if later and isinstance(subject, Cards) and not subject.count:
            return lasting.stays(teller, subject, what, extras)
        return holding.holds(teller, what, (subject,), mode, extras)
    if isinstance(subject, Place) and isinstance(what, Cards):
        return holding.holds(teller, subject, (what,), mode, extras)
    if (
        isinstance(subject, Quantity)
        and subject == Quantity(subject.measure)
        and what == What()
        and subject.measure.kind == "unit"
    ):
        return gains.yields(teller, Clause("yield", (Amount(HOW_MANY, subject.measure),)), extras)
    if isinstance(subject, Quantity) and (isinstance(what, Count) or what == What()):
        if mode == "can" and isinstance(what, Count):
            return limits.reaches(teller, clause, extras)
        if mode == "is":
            return amounts.quantity(teller, subject, HOW_MANY if what == What() else what, extras)
    if (
        isinstance(subject, Several)
        and len(subject.things) == 2
        and getattr(what, "kind", "") == "like"
    ):
        sign = "!=" if what.negated else "="
        return printed.exceeds(teller, subject.things[0], sign, what.name, subject.things[1])
    if mode != "is":
        raise UnclearError
    if what == HOW_MANY and isinstance(subject, Deed):
        extras.left.insert(0, Extra("on", (subject,)))
        unit = teller.scene.pick("noun", "reading", teller.scene.survey.units_from(subject.name))
        return gains.yields(teller, Clause("yield", (Amount(what, Measure("unit", unit)),)), extras)
    if not isinstance(subject, Cards | Pronoun | Seat):
        raise UnclearError
    columns = teller.scene.game.columns
    if what == HOW_MANY and isinstance(subject, Cards):
        what = What(
            teller.scene.pick("price", "reading", [n for n in ("cost", "price") if n in columns])
        )
    if isinstance(what, What) and what.column in columns:
        return amounts.quantity(
            teller, Quantity(Measure("column", what.column), subject), None, extras
        )
    if isinstance(what, Trait | Cards):
        return outcomes.is_so(teller, subject, what, extras)
    raise UnclearError


def _total(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    amount = clause.first
    if isinstance(clause.subject, Quantity) and not amount.measure.name:  # "what does it come to"
        return amounts.quantity(teller, clause.subject, amount.count, extras)
    if amount.measure.kind != "column":
        return _have(teller, clause, extras)
    return printed.total(teller, clause.subject, amount.measure.name, amount.count, extras)


def _belong(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if clause.mode == "is" or not getattr(clause.subject, "count", None):
        raise UnclearError
    return holding.holds(teller, clause.first, (clause.subject,), clause.mode, extras)


def _make(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Can I make two attacks"."""
    deed = clause.first
    if not isinstance(deed, Deed) or deed != Deed(deed.name, count=deed.count):
        raise UnclearError
    if teller.scene.game.signatures[deed.name].kind != "action":
        raise UnclearError
    teller.scene.doubted = (NO,)  # another action may go by the same word
    call = Call(
        teller.scene.game.signatures[deed.name],
        teller.cast.seat(clause.subject),
        tally=deed.count or ANY,
    )
    return permission.may(teller, call, extras)


def _fit(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    return holding.holds(teller, None, (clause.subject,), "can", extras)


def _change(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if clause.verb == "grant":
        extras.left.append(Extra("taker", clause.first))
        clause = replace(clause, verb="give", objects=clause.objects[1:])
    if clause.verb == "suffer":
        if clause.first.measure.kind != "state":
            raise UnclearError
        clause = replace(clause, verb="drop")
    if clause.verb == "gain" and isinstance(clause.subject, Cards | Several):
        clause = replace(clause, verb="give")
    return gains.change(teller, clause, extras)


def _end_with(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """What is had afterwards. For a seat that spends it all by itself, that is what it gains."""
    spender = teller.cast.is_automaton(clause.subject)
    if spender and clause.first.measure.name in teller.scene.survey.pools:
        return _change(teller, replace(clause, verb="gain"), extras)
    return _have(teller, clause, extras)


def _allotted(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    deed, signature = clause.first, teller.scene.game.signatures[clause.first.name]
    if deed != Deed(deed.name, count=HOW_MANY) or signature.kind != "action":
        raise UnclearError
    first = signature.parameters[0] if signature.parameters else None
    own = first.name if first and first.domain.startswith("me.") else "me"
    frame = Frame("action", deed.name, own if isinstance(clause.subject, Cards) else "me", ())
    extras.left.append(Extra("times", HOW_MANY))
    return teller.ask(Clause("", (), (frame,), clause.subject, frozenset({"can"})), extras)


def _work(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if isinstance(clause.subject, Clause) and clause.subject.frames:
        return teller.ask(replace(clause.subject, marks=frozenset({"can"})), extras)
    return keywords.replaces(teller, clause, extras)


def _use(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    scene, survey = teller.scene, teller.scene.survey
    if isinstance(clause.first, Clause) and clause.first.frames:
        return teller.ask(replace(clause.first, subject=clause.subject, marks=clause.marks), extras)
    if clause.verb == "used":
        clause = replace(clause, verb="use", subject=ME, objects=(clause.subject,))
    tools = [t for each in extras.left if each.kind == "with" for t in each.value]
    if not teller.cast.is_seat(clause.subject) or any(
        isinstance(t, Cards) and t.name for t in tools
    ):
        raise UnclearError
    actor = teller.cast.seat(clause.subject)
    if clause.mode == "is":
        scene.doubted = (YES, *OPEN)  # what cannot be done is not done
        if actor not in survey.automata:
            raise UnclearError
    figure = teller.cast.figure(_once_dealt(teller, clause.first, actor))
    zones = (survey.field, survey.hand) if clause.verb == "use" else (survey.hand,)
    zones = (survey.field,) if actor in survey.automata else zones
    actions = [a for zone in zones for a in survey.actions_on(zone) if not survey.only_moves(a)]
    actions = [each for each in actions if each.parameters[0].type.form == "card"]
    action = scene.pick("verb 0", "way", actions, [each.name for each in actions])
    scene.lacking.append(actor)
    return permission.may(teller, Call(action, actor, {action.parameters[0].name: figure}), extras)


def _once_dealt(teller: Teller, cards: Any, seat: str) -> Any:
    """ "The cards that he turns up" are those that then lie before him."""
    survey, told = teller.scene.survey, getattr(cards, "clauses", ())
    dealt = len(told) == 1 and any(survey.dealer(frame.name) for frame in told[0].frames)
    if dealt and seat in survey.automata and cards.plural:
        return replace(cards, clauses=(), article="", place=Place(survey.field, Seat(seat)))
    return cards


def _legal(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Are raids allowed"."""
    deed = clause.subject
    if not isinstance(deed, Deed) or deed != Deed(deed.name):
        raise UnclearError
    alike = [a for a in teller.scene.survey.actions if a.name.startswith(deed.name)]
    if not alike:
        raise UnclearError
    frames = tuple(Frame("action", each.name, "me", ()) for each in alike)
    return teller.ask(Clause("", (), frames, ME, frozenset({"can"})), extras)


def _skip(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    deed = clause.first
    if isinstance(deed, Deed):
        if deed != Deed(deed.name) or teller.scene.game.signatures[deed.name].kind != "action":
            raise UnclearError
        deed = Clause(frames=(Frame("action", deed.name, "me", ()),))
    extras.left += deed.extras
    found = teller.ask(replace(deed, subject=clause.subject, marks=frozenset({"must"})), extras)
    if teller.scene.convert is not permission.opposite:
        raise UnclearError
    teller.scene.convert = None
    return found


def _wait(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """To have to wait a turn is not to be able to at once."""
    extras.left += [*clause.first.extras, Extra("at_once")]
    found = teller.ask(
        replace(clause.first, subject=clause.subject, marks=frozenset({"can"})), extras
    )
    if teller.scene.convert:
        raise UnclearError
    teller.scene.convert = permission.opposite
    return found


def _keep(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    first, cast = clause.first, teller.cast
    listed = first.things if isinstance(first, Several) else (first,)
    if (
        clause.verb == "keep"
        and clause.mode == "can"
        and all(getattr(e, "count", None) and isinstance(e, Cards) for e in listed)
    ):
        extras.left += [Extra("turn_end")] * (not extras.has("turn_end"))
        return _have(teller, clause, extras)
    if not cast.is_seat(clause.subject):
        raise UnclearError
    if isinstance(first, Amount) and first.count == HOW_MANY and clause.verb == "keep":
        return _now(teller, replace(clause, verb="now"), extras)
    found = lasting.stays(teller, first, None, extras, cast.seat(clause.subject))
    return found if clause.verb == "keep" else outcomes.negation(found)


def _stay(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if isinstance(clause.subject, Amount) and clause.subject.count == HOW_MANY:
        if clause.verb != "stay":
            raise UnclearError
        return _left(teller, clause, extras)
    if clause.first is None and (where := extras.take("where")):
        clause = replace(clause, objects=(where.value,))
    found = lasting.stays(teller, clause.subject, clause.first, extras)
    return found if clause.verb == "stay" else outcomes.negation(found)


def _later(extras: Extras) -> Extras:
    if not extras.has("next_turn", "turn_end"):
        raise UnclearError
    return extras


def _remove(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """ "Does doing that remove the damage" is whether it leaves when that is done."""
    if not isinstance(clause.subject, Clause):
        raise UnclearError
    extras.left.insert(0, Extra("if", (clause.subject,)))
    return _stay(teller, Clause("leave", subject=clause.first), extras)


def _heal(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    subject = clause.subject
    wounds = [v for v in teller.scene.survey.states() if v.name in ("damage", "wounds")]
    if isinstance(subject, Cards) and wounds:
        subject = Quantity(Measure("state", wounds[0].name), subject)
    if not isinstance(subject, Quantity):
        raise UnclearError
    return outcomes.negation(lasting.stays(teller, subject, None, extras))


def _withstand(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    extras.left.append(Extra("if", (Clause("suffer", clause.objects, subject=clause.subject),)))
    return endings.ends(teller, replace(clause, verb="survive"), extras)


def _hurt(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    if not isinstance(clause.subject, Cards):
        raise UnclearError
    extras.left.append(Extra("to", clause.objects))
    hurting = Clause("give", (Amount(ANY, Measure("unit", "damage")),), subject=clause.subject)
    return gains.change(teller, hurting, extras)


def _fund(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    paying = teller.cast.is_seat(clause.subject) and clause.mode != "can"
    return (spending.is_free if paying else spending.spends)(teller, clause, extras)


def _pay(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    price = clause.first or Amount(ANY, Measure("player", ""))
    return needing.need(teller, Clause("need", (price,), subject=clause.subject), extras)


def _affect(teller: Teller, clause: Clause, _: Extras) -> Asked:
    return effects.affects(teller, clause.subject, clause.first, clause.verb == "multiply")


_ANY_MODE = "is can must"
_VERBS: dict[str, tuple[_Handler, str]] = {
    "add": (lambda t, c, e: effects.adds(t, c.subject, c.first, e), "is"),
    "affect": (_affect, "is can"),
    "allotted": (_allotted, "is"),
    "afford": (spending.affords, "can"),
    "be": (_be, _ANY_MODE),
    "belong": (_belong, _ANY_MODE),
    "block": (keywords.replaces, "is can"),
    "cause": (causes.caused, "is can"),
    "choose": (effects.chooses, "is can"),
    "come_off": (lasting.wears_down, "is"),
    "consume": (spending.consumes, "is"),
    "count": (_make, "can"),
    "dealt": (_dealt, "is"),
    "discard": (lasting.discards, _ANY_MODE),
    "drop": (_change, _ANY_MODE),
    "enable": (causes.enables, "is can"),
    "end_turn": (endings.ends_turn, "is can"),
    "end_with": (_end_with, "is"),
    "enough": (needing.need, "is"),
    "exceed": (lambda t, c, _: printed.exceeds(t, c.subject, *c.objects), "is"),
    "exist": (_have, _ANY_MODE),
    "face": (chances.face, "is"),
    "first": (seating.goes_first, "is can"),
    "fit": (_fit, "is can"),
    "follow": (seating.follows, "is"),
    "forfeit": (_keep, "is must"),
    "free": (spending.is_free, "is"),
    "fund": (_fund, _ANY_MODE),
    "gain": (_change, _ANY_MODE),
    "get": (_get, "is"),
    "give": (_change, _ANY_MODE),
    "go": (lambda t, c, e: lasting.goes(t, c.subject, c.first, e), "is"),
    "grant": (_change, _ANY_MODE),
    "have": (_have, _ANY_MODE),
    "heal": (_heal, "is"),
    "include": (_put, _ANY_MODE),
    "join": (seating.players, _ANY_MODE),
    "keep": (_keep, _ANY_MODE),
    "hurt": (_hurt, "is can"),
    "kill": (causes.kills, "is can"),
    "leave": (_stay, "is"),
    "left": (_left, "is"),
    "legal": (_legal, "is"),
    "lose": (endings.ends, "is"),
    "make": (outcomes.makes, "is can"),
    "multiply": (_affect, "is can"),
    "need": (needing.need, "is"),
    "needed": (needing.need, "is"),
    "now": (_now, "is"),
    "over": (endings.ends, "is"),
    "pay": (_pay, "is must"),
    "pay_for": (spending.spends, "can"),
    "play": (_use, "can"),
    "precede": (seating.goes_first, "is can"),
    "present": (lambda t, c, e: _stay(t, replace(c, verb="stay"), _later(e)), "is"),
    "prevent": (causes.prevents, "is"),
    "put": (_put, _ANY_MODE),
    "reach": (limits.reaches, "can"),
    "remove": (_remove, "is"),
    "render": (outcomes.renders, "is"),
    "retaliate": (targets.strikes_back, "is can"),
    "skip": (_skip, "can"),
    "sooner": (lambda t, c, e: effects.sooner(t, c.subject, c.first, e), "is must"),
    "spare": (ordering.spares, "is"),
    "spend": (spending.spends, "can"),
    "spent": (spending.spends, "can"),
    "split": (spending.splits, "can"),
    "stack": (effects.stacks, "is can"),
    "start": (_start, _ANY_MODE),
    "stay": (_stay, "is can"),
    "suffer": (_change, "is"),
    "survive": (endings.ends, "is can"),
    "turns": (seating.turns, "is"),
    "total": (_total, "is"),
    "use": (_use, "is can"),
    "used": (_use, "can"),
    "wait": (_wait, "must"),
    "win": (endings.ends, "is"),
    "withstand": (_withstand, "is"),
    "work": (_work, "is can"),
    "yield": (gains.yields, "is"),
}
