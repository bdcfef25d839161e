"""Questions of how effects meet: whether they add up, which number goes first, and who chooses."""

from __future__ import annotations

from typing import Any

from rulelawyer.checker.ask.question import Asked, Possibly, Value
from rulelawyer.checker.ask.verdict import DEPENDS
from rulelawyer.checker.english.calls import Call, Extras
from rulelawyer.checker.english.meaning import (
    ANY,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Quantity,
    Several,
    UnclearError,
)
from rulelawyer.checker.english.outcomes import afterwards
from rulelawyer.checker.english.telling import Teller

_PLENTY = 10


def stacks(teller: Teller, subject: Any, other: Any, extras: Extras) -> Asked:
    """Whether a player with both cards gets more than one who has either alone."""
    scene, cast = teller.scene, teller.cast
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
    scene.doubted = (DEPENDS,)
    return Value(f"{first} and not ({' or '.join(others)})")


def spends(teller: Teller, amount: Any, purpose: Clause | Deed, extras: Extras) -> Asked:
    """Whether the action, in some way of taking it, is paid for out of that number."""
    scene, seat = teller.scene, teller.cast.me
    if not isinstance(amount, Amount) or amount.measure.kind != "player":
        raise UnclearError
    if amount.count not in (ANY, Count(1)):
        raise UnclearError
    name = f"{seat}.{amount.measure.name}"
    high = scene.survey.variable(amount.measure.name, "player").type.high
    scene.state(name, 1 if amount.count == Count(1) else min(_PLENTY, high))
    teller.conditions(extras, seat)
    if isinstance(purpose, Deed):
        teller.do(teller.binder.deed(purpose, seat))
    else:
        teller.tell(purpose)
    if not teller.calls or teller.calls[-1].signature.kind != "action":
        raise UnclearError
    return Possibly(f"drop in {name} > 0")


def chooses(teller: Teller, subject: Any, what: Deed, extras: Extras) -> Asked:
    """Whether the seat gets a choice, where the rules let someone choose for that event."""
    scene, cast = teller.scene, teller.cast
    rules = [r for r in scene.game.rules.values() if what.name in r.mentions and "chooses" in r.source]
    if not rules or what != Deed(what.name) or not cast.is_seat(subject):
        raise UnclearError
    seat = cast.seat(subject)
    teller.conditions(extras, seat)
    if not teller.in_phase or extras.left:
        afterwards(teller, extras, seat)
    return Value(f"{seat} chooses")
