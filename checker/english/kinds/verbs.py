"""Questions made with the verbs that any game has: have, be, start, keep, go, win."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rulelawyer.checker.ask.question import (
    Asked,
    Value,
)
from rulelawyer.checker.ask.verdict import NO
from rulelawyer.checker.english.kinds import (
    amounts,
    causes,
    effects,
    flows,
    groups,
    holding,
    needing,
    outcomes,
    permission,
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


def general(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    verb, subject, cast = clause.verb, clause.subject, teller.cast
    first: Any = clause.objects[0] if clause.objects else None
    can, must = "can" in clause.marks, "must" in clause.marks
    mode: holding.Mode = "can" if can else "must" if must else "is"
    if verb == "grant":
        extras.left.append(Extra("taker", first))
        return flows.change(
            teller, replace(clause, verb="give", objects=clause.objects[1:]), extras
        )
    if verb == "work" and isinstance(subject, Clause) and subject.frames and not must:
        return teller.ask(replace(subject, marks=frozenset({"can"})), extras)
    if verb == "join" or (isinstance(subject, Amount) and subject.measure.kind == "setting"):
        return _players(teller, clause, mode, extras)
    if (
        verb == "use"
        and can
        and isinstance(subject, Cards)
        and len(teller.scene.survey.group_actions()) == 1
    ):
        cards = holding.listed((subject, first))
        return holding.in_group(
            teller, teller.scene.survey.group_actions()[0], cards, "can", extras
        )
    if verb in ("spend", "spent") and can:
        amount = first if verb == "spend" else subject
        return effects.spends(teller, amount, clause.objects[-1], extras)
    if verb == "make" and not must:
        return outcomes.makes(teller, clause, extras)
    if verb == "yield" and teller.calls:
        return flows.change(
            teller, replace(clause, verb="gain", subject=teller.calls[-1].actor), extras
        )
    if verb == "total" and mode == "is":
        return _have(teller, clause, mode, extras)
    if verb == "pay_for" and can:
        return effects.spends(teller, clause.objects[1], Clause("use", (first,)), extras)
    if verb == "skip" and can:
        deed = (
            Clause(frames=(Frame("action", first.name, "me", ()),))
            if isinstance(first, Deed)
            else first
        )
        if isinstance(first, Deed) and (
            first != Deed(first.name) or teller.scene.game.signatures[first.name].kind != "action"
        ):
            raise UnclearError
        extras.left += deed.extras
        found = teller.ask(replace(deed, subject=subject, marks=frozenset({"must"})), extras)
        if teller.scene.convert is not permission.opposite:
            raise UnclearError
        teller.scene.convert = None
        return found
    if verb == "now":
        teller.conditions(extras)
        if len({measure for _, measure in teller.stated}) != 1:
            raise UnclearError
        holder, measure = teller.stated[0]
        return amounts.quantity(teller, Quantity(measure, subject or holder), HOW_MANY, extras)
    if verb == "add" and mode == "is":
        return effects.adds(teller, subject, first, extras)
    if verb in ("affect", "multiply") and not must:
        return effects.affects(teller, subject, first, verb == "multiply")
    if verb == "belong" and isinstance(subject, Cards) and subject.count:
        if mode != "is":
            return holding.holds(teller, first, (subject,), mode, extras)
        either: list[holding.Mode] = ["can", "must"]
        bound = teller.scene.pick("bound", "reading", either, ["at most", "at least"])
        return holding.holds(teller, first, (subject,), bound, extras)
    if verb == "legal" and isinstance(subject, Several) and first is None and mode == "is":
        names = [each.name for each in teller.scene.survey.group_actions()]
        deed = Deed(teller.scene.pick("group", "reading", names))
        return groups.whole(teller, Clause("have", (subject,), subject=deed), extras)
    if verb == "stack" and not must:
        return effects.stacks(teller, subject, first, extras)
    if verb == "sooner" and not can:
        return effects.sooner(teller, subject, first, extras)
    if verb == "choose" and not must:
        return effects.chooses(teller, subject, first, extras)
    if verb == "first" and mode == "is" and first == 1:
        teller.conditions(extras)
        teller.scene.from_setup = True
        return Value("turn" if subject == Seat("who") else f"turn = {cast.seat(subject)}")
    if verb == "heal" and mode == "is":
        wounds = [v for v in teller.scene.survey.states() if v.name in ("damage", "wounds")]
        if isinstance(subject, Cards) and wounds:
            subject = Quantity(Measure("state", wounds[0].name), subject)
        if isinstance(subject, Quantity):
            return outcomes.negation(outcomes.stays(teller, subject, None, extras))
    if verb == "pay" and must:
        price = first or Amount(ANY, Measure("player", ""))
        return needing.need(teller, Clause("need", (price,), subject=subject), extras)
    if verb in ("need", "needed", "enough"):
        return needing.need(teller, clause, extras)
    if verb == "cause" and not must:
        caused = replace(
            clause.objects[1], subject=first, marks=clause.objects[1].marks | clause.marks
        )
        extras.left += caused.extras
        keywords = subject.traits if isinstance(subject, Cards) and not subject.article else ()
        if isinstance(first, Cards):  # "does this keyword let a card ..."
            if (
                not keywords
                or subject != Cards(traits=keywords)
                or any(t.kind != "member" for t in keywords)
            ):
                raise UnclearError
            able = replace(caused, subject=replace(first, traits=first.traits + keywords))
            return teller.ask(replace(able, marks=caused.marks | {"can"}), extras)
        return causes.by_means_of(teller, subject, caused, extras)
    if verb == "prevent" and mode == "is":
        return causes.prevents(teller, clause, extras)
    if verb == "left" and isinstance(subject, Amount):
        return _have(teller, Clause("have", (subject,)), mode, extras)
    if verb == "dealt":
        verb, subject, first = "start", first, subject
        clause = replace(clause, subject=subject, objects=(first,))
    if verb == "get" and (
        extras.take("start")
        or (not teller.scene.survey.phases[0].automatic and extras.take("first_turn"))
        or isinstance(getattr(subject, "who", ""), int)
    ):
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
    if verb == "include":
        placed = extras.has("where", "in") or getattr(first, "place", None)
        if not placed and teller.scene.game.deck_rules:
            extras.left.append(Extra("where", Place(teller.scene.survey.deck)))
        verb = "put"
    if verb in ("have", "exist", "put"):
        if verb == "put" and not extras.has("where", "in") and not getattr(first, "place", None):
            raise UnclearError
        return _have(teller, replace(clause, verb=verb), mode, extras)
    if verb == "be":
        return _be(teller, clause, mode, extras)
    if verb == "legal" and isinstance(subject, Deed) and mode == "is":
        return groups.group_with(teller, subject, extras)
    if verb == "legal" and isinstance(subject, Clause) and mode == "is":
        return groups.whole(teller, subject, extras)
    if verb == "legal" and isinstance(subject, Cards | Several) and isinstance(first, Place):
        return holding.holds(teller, first, (subject,), "can", extras)
    if (
        verb == "gain"
        and isinstance(subject, Cards | Several)
        and not teller.scene.survey.scoring(first.measure.name)
    ):
        clause = replace(clause, verb="give")
    if verb in ("gain", "drop", "give"):
        return flows.change(teller, clause, extras)
    if verb == "reach" and can:
        return outcomes.reaches(teller, clause, extras)
    if verb in ("keep", "forfeit") and cast.is_seat(subject) and not (can and verb == "forfeit"):
        found = outcomes.stays(teller, first, None, extras, cast.seat(subject))
        return found if verb == "keep" else outcomes.negation(found)
    if verb in ("use", "play") and can and cast.is_seat(subject):
        return _use(teller, clause, extras)
    if can or must:
        raise UnclearError
    if verb == "exceed":
        return outcomes.exceeds(teller, subject, *clause.objects)
    if verb == "withstand" and not cast.is_seat(subject):
        figure = cast.figure(subject)
        teller.tell(Clause("suffer", (first,), subject=figure))
        return outcomes.stays(teller, figure, None, extras)
    if verb == "send" and subject == ME:
        return outcomes.goes(teller, first, clause.objects[1], extras)
    if verb == "go":
        return outcomes.goes(teller, subject, first, extras)
    if verb in ("stay", "leave"):
        found = outcomes.stays(teller, subject, first, extras)
        return found if verb == "stay" else outcomes.negation(found)
    if verb in ("win", "lose", "survive", "over"):
        return outcomes.ends(teller, clause, extras)
    raise UnclearError


def _use(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    scene, survey = teller.scene, teller.scene.survey
    actor, figure = teller.cast.seat(clause.subject), teller.cast.figure(clause.objects[0])
    zones = (survey.field, survey.hand) if clause.verb == "use" else (survey.hand,)
    actions = [a for zone in zones for a in survey.actions_on(zone)]
    actions = [each for each in actions if each.parameters[0].type.form == "card"]
    action = scene.pick("verb 0", "way", actions, [each.name for each in actions])
    scene.lacking.append(actor)
    return permission.may(teller, Call(action, actor, {action.parameters[0].name: figure}), extras)


def _have(teller: Teller, clause: Clause, mode: holding.Mode, extras: Extras) -> Asked:
    subject, things = clause.subject, clause.objects
    first = things[0]
    if len(things) == 1 and isinstance(first, Amount):
        if first.measure.kind == "setting":
            return _players(teller, replace(clause, subject=first), mode, extras)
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
    if isinstance(first, Place) and mode == "is" and not isinstance(first.owner, Seat):
        extras.left.append(Extra("start"))
        things = (Cards(place=Place(first.zone)),)
        if first.zone not in (teller.scene.survey.hand, teller.scene.survey.deck):
            teller.scene.doubted = (NO,)  # it may only be empty for now
    if isinstance(first, Clause) and mode == "can":
        return groups.whole(teller, first, extras)
    return holding.holds(teller, subject, things, mode, extras)


def _players(teller: Teller, clause: Clause, mode: holding.Mode, extras: Extras) -> Asked:
    """How many can play, from the range of the setting."""
    scene, amount = teller.scene, clause.subject
    if not isinstance(amount, Amount):
        amount = extras.take_one(("with",), Amount)
    if amount is None and (said := extras.take("setting")) and len(said.value) == 1:
        name, value = said.value[0]
        amount = Amount(Count(value), Measure("setting", name)) if isinstance(value, int) else None
    if amount is None and extras.take("alone") and "players" in scene.game.settings:
        amount = Amount(Count(1), Measure("setting", "players"))
    if amount is None or amount.measure.kind != "setting" or scene.settings:
        raise UnclearError
    choices = scene.game.settings[amount.measure.name].choices
    low, high, count = choices[0], choices[-1], amount.count
    if count.value is None and mode == "must":
        return Value(str(low))
    if count.value is None or mode != "can" or count.value > int(high):
        # The top of the range is as far as the model goes, which the rules may pass.
        raise UnclearError(f"the rules are written for {low} to {high} {amount.measure.name}")
    scene.assumed.append(f"{amount.measure.name} goes from {low} to {high}")
    return Value("yes" if count.compare == ">=" else f"{count.value} >= {low}")


def _be(teller: Teller, clause: Clause, mode: holding.Mode, extras: Extras) -> Asked:
    subject, what = clause.subject, clause.objects[0]
    if isinstance(subject, Deed) and subject.count == HOW_MANY and isinstance(what, Extra):
        return holding.groups_in(teller, subject, what.value, extras)
    if isinstance(what, Deed) and isinstance(subject, Several) and "in" not in clause.marks:
        return groups.whole(teller, Clause("have", (subject,), subject=what), extras)
    if isinstance(what, Place | Deed) and isinstance(subject, Cards | Several):
        later = mode == "is" and extras.has("if", "turn_end", "next_turn")
        if later and isinstance(what, Place) and isinstance(subject, Cards) and not subject.count:
            return outcomes.stays(teller, subject, what, extras)
        return holding.holds(teller, what, (subject,), mode, extras)
    if isinstance(subject, Place) and isinstance(what, Cards):
        return holding.holds(teller, subject, (what,), mode, extras)
    if (
        isinstance(subject, Quantity)
        and isinstance(what, What | Count)
        and what != What(what.column if isinstance(what, What) and what.column else "-")
    ):
        if mode == "can" and isinstance(what, Count):
            return outcomes.reaches(teller, clause, extras)
        if mode == "is":
            return amounts.quantity(
                teller, subject, what if isinstance(what, Count) else HOW_MANY, extras
            )
    if (
        isinstance(subject, Several)
        and len(subject.things) == 2
        and getattr(what, "kind", "") == "like"
    ):
        sign = "!=" if what.negated else "="
        return outcomes.exceeds(teller, subject.things[0], sign, what.name, subject.things[1])
    if mode != "is" or not isinstance(subject, Cards | Pronoun | Seat):
        raise UnclearError
    if what == HOW_MANY and isinstance(subject, Cards):
        names = [name for name in ("cost", "price") if name in teller.scene.game.columns]
        column = Measure("column", teller.scene.pick("price", "reading", names))
        return amounts.quantity(teller, Quantity(column, subject), None, extras)
    if isinstance(what, What) and what.column in teller.scene.game.columns:
        return amounts.quantity(
            teller, Quantity(Measure("column", what.column), subject), None, extras
        )
    if isinstance(what, Trait | Cards):
        return outcomes.is_so(teller, subject, what, extras)
    raise UnclearError
