"""Questions of how effects meet: whether they add up, which number goes first, and who chooses."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ....grammar.model import Signature
from ...ask.question import Asked, Explain, Value
from ...ask.verdict import DEPENDS, NO, YES
from ..meaning import (
    ME,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Quantity,
    Several,
    UnclearError,
)
from ..parsing.words import stems
from ..scenes.calls import Call, Extras
from ..scenes.causation import causation_of
from ..scenes.telling import Teller

_PLENTY = 10
_SEVERAL = 6


def stacks(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether a player with both cards gets more than one who has either alone."""
    scene, cast, subject, other = teller.scene, teller.cast, clause.subject, clause.first
    if subject == ME:
        subject, other = other, None
    extras.take_one(("on", "in", "for"), Deed)
    things = list(subject.things if isinstance(subject, Several) else [subject])
    things += [other] * (other is not None)
    cards = [each for each in things if isinstance(each, Cards)]
    outcomes = [each.frames[0].name for each in things if isinstance(each, Clause) and each.frames]
    if len(things) == 1 and cards and cards[0].count in (None, Count(2)):
        cards *= 2
    if len(cards) + len(outcomes) != 2 or len(things) > 2 or not cards or len(cast.seats()) < 2:
        raise UnclearError
    if any(each.clauses or each.place or each.owner for each in cards):
        raise UnclearError
    words = {str(t.value) for each in cards for t in each.traits if t.kind == "member"}
    rules = {rule.name for rule in scene.game.rules.values() if words & rule.mentions}
    terms = [
        each
        for each in scene.game.signatures.values()
        if each.result and each.result.form == "number" and rules & set(each.rules)
        if [p.type.form for p in each.parameters if p.type.form != "flag"] == ["player"]
    ]
    term = scene.pick("term", "reading", terms, [each.name for each in terms])
    flags = [p.name for p in term.parameters if {p.name, f"is_{p.name}"} & set(outcomes)]
    if len(flags) != len(outcomes):
        raise UnclearError
    both, one = cast.seats()[:2]
    alone = scene.pick("alone", "also", [0, 1])
    for index, each in enumerate(cards):
        for seat in (both, one)[: 1 + (index == alone)]:
            cast.figure(Cards(each.name, each.traits), seat, fresh=True)

    def value(seat: str, with_flag: bool) -> str:
        said = {p.name: "yes" if with_flag and p.name in flags else "no" for p in term.parameters}
        said |= {p.name: seat for p in term.parameters if p.type.form == "player"}
        return Call(term, arguments=said).text()

    return Value(f"{value(both, True)} > {value(one, alone == 1)}")


def sooner(teller: Teller, subject: Any, other: Any, extras: Extras) -> Asked:
    """With plenty of both, every event that costs a little of either takes it from the first."""
    scene, seat = teller.scene, teller.cast.me
    said = [each for each in (subject, other) if each is not None]
    if not all(isinstance(q, Quantity) and q.measure.kind == "player" for q in said):
        raise UnclearError
    names = [each.measure.name for each in said]
    falling = [v.name for v in scene.game.variables if scene.survey.shifting(v.name, "-")]
    rest = names[1:] or [name for name in falling if name != names[0]]
    direct = [event for name in falling for event in scene.survey.shifting(name, "-")]
    events = [
        each
        for each in scene.survey.events
        if [p.type.form for p in each.parameters] == ["player", "number"] and each not in direct
    ]
    event = scene.pick("loss", "reading", events, [each.name for each in events])
    for name in (names[0], *rest):
        scene.state(f"{seat}.{name}", min(_PLENTY, scene.survey.variable(name, "player").type.high))
    scene.steps.append(f"event {event.name}({seat}, 1)")
    first, *others = (f"drop in {seat}.{name} > 0" for name in (names[0], *rest))
    if not others:
        raise UnclearError
    scene.checks.append((" or ".join([first, *others]), 1))
    scene.doubted += (DEPENDS,)
    return Value(f"{first} and not ({' or '.join(others)})")


def adds(teller: Teller, subject: Any, total: Quantity, extras: Extras) -> Asked:
    """Whether the total is more than nothing when that card is all there is to count."""
    scene, cast, survey = teller.scene, teller.cast, teller.scene.survey
    if isinstance(subject, Quantity) and subject == Quantity(survey.worth(), subject.of):
        subject = subject.of  # "do its points count"
    name = total.measure.name
    term = (
        survey.scoring(name) if total.measure.kind == "player" else scene.game.signatures.get(name)
    )
    if term is None or total.extreme or len(term.parameters) != 1 or not isinstance(subject, Cards):
        raise UnclearError
    figure = cast.figure(replace(subject, owner=None), cast.me)
    if term.parameters[0].type.form == "cards":
        figure.zone = survey.hand
        return Value(f"{term.name}({cast.me}.{survey.hand}) > 0")
    piles = [
        z.name for z in scene.game.zones.values() if z.form == "pile" and z.holder.form == "player"
    ]
    figure.zone = scene.pick(
        "pile", "reading", [z for z in piles if z in scene.game.rules[term.name].mentions]
    )
    return Value(f"{term.name}({cast.me}) > 0")


def affects(teller: Teller, subject: Any, target: Any, factor: int | None) -> Asked:
    """Whether any rule of the amount that is named for the target speaks of the subject.

    With a `factor` it has to multiply by that, or by anything if that is 0.
    """
    scene, game = teller.scene, teller.scene.game
    if isinstance(subject, Clause) and subject.frames:
        causes = {subject.frames[0].name.removeprefix("is_")}
    elif isinstance(subject, Cards) and not subject.name and not subject.clauses:
        causes = {str(t.value) for t in subject.traits if t.kind == "member" and not t.negated}
    else:
        raise UnclearError
    if (
        isinstance(target, Cards)
        and len(target.traits) == 1
        and all(c.verb == "be" and "not" in c.marks for c in target.clauses)
    ):
        target = str(target.traits[0].value)
    name = target.name if isinstance(target, Deed) and target == Deed(target.name) else target
    if not isinstance(name, str) or len(causes) != 1:
        raise UnclearError
    numbers = [s for s in game.signatures.values() if s.result and s.result.form == "number"]
    modified = [s for s in numbers if set(s.rules) - {s.name} and stems(name)[-1] in stems(s.name)]

    def multiplies(source: str) -> bool:
        said = re.findall(r"multiply .* by (\w+)", source)
        terms = [name for name in said if name in game.signatures]
        said += [
            n
            for name in terms
            for n in re.findall(r"means (\d+)$", scene.survey.source(name), re.M)
        ]
        return str(factor) in said if factor else bool(said)

    def ruling(term: Signature) -> list[str]:
        sources = ((rule, scene.survey.source(rule)) for rule in term.rules if rule != term.name)
        return [
            rule
            for rule, source in sources
            if causes & game.rules[rule].mentions and (factor is None or multiplies(source))
        ]

    if not any(ruling(each) for each in numbers):
        raise UnclearError
    found = [each for each in modified if ruling(each)]
    if not modified:
        raise UnclearError
    scene.convert = lambda _: YES if found else NO
    return Explain((found or modified)[0].name)


def chooses(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether the seat has a choice to make, where just one rule on the way could give one."""
    scene, cast, what = teller.scene, teller.cast, clause.first
    if not cast.is_seat(clause.subject):
        raise UnclearError
    seat = cast.seat(clause.subject)
    if source := extras.take_one(("for",), Cards):
        extras.left.append(Extra("on", (source,)))
    teller.conditions(extras, seat)
    teller.set_going()
    if not scene.steps and not any(teller.own_phase(a.name) for a in scene.survey.aimed_actions()):
        raise UnclearError
    named = [v for call in teller.calls for v in call.arguments.values() if isinstance(v, str)]
    for holder in (each for each in named if each in scene.survey.automata):
        for card in scene.survey.distinct(())[:_SEVERAL]:  # so that there is something to choose
            scene.add(name=card.name, owner=holder, filler=True)
    flow = causation_of(scene.game)
    starts = [call.name for call in teller.calls]
    reached = {*starts, *flow.reach(*starts)}
    rules = [
        r
        for r in scene.game.rules.values()
        if " chooses " in r.source and reached & {r.name, *r.mentions}
    ]
    if isinstance(what, Deed) and not any(what.name in rule.mentions for rule in rules):
        raise UnclearError
    scene.doubted += (NO,) * (seat not in scene.survey.automata and not isinstance(what, Deed))
    return Value(f"{seat} chooses")
