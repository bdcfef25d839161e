"""Limits on a zone or a number, and how far a number that is given lies from one."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...ask.question import Asked, Possibly
from ...ask.verdict import OPEN, Reply
from ..meaning import (
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Mode,
    Place,
    Quantity,
    UnclearError,
    parts,
)
from ..parsing.lexicon import lexicon_of
from ..parsing.thesaurus import gist
from ..parsing.words import spaced, stems
from ..scenes.calls import Extras
from ..scenes.survey import Survey
from ..scenes.telling import Teller
from .printed import compared

_ADDING = ("fit", "have", "put", "include", "play", "need")


def limit_term(survey: Survey, cards: Cards, zone: str, mode: Mode) -> str:
    """A number term whose name says that it is this limit."""
    said = [str(t.name if t.value is True else t.value) for t in cards.traits]
    if cards.name or cards.copies or any(trait.negated for trait in cards.traits):
        return ""
    bags = lexicon_of(survey.game).bags
    words = [{"can": "most", "must": "least"}[mode], *said]
    wider = {
        survey.field: [words] * bool(said),
        survey.hand: [[words[0], zone]] * (not survey.scattered),
    }
    if survey.scattered and said and survey.home(cards.traits, "") == zone:
        every = all(
            c in survey.fitting(cards.traits) for c in survey.cards if survey.is_seen_in(c, zone)
        )
        wider[zone] = [words, *[[words[0], zone]] * every]
    for names in ([*words, zone], *wider.get(zone, [])):
        if term := bags.get(gist(stems(spaced(" ".join(names))))):
            return term
    return ""


def about_a_gap(teller: Teller, clause: Clause, extras: Extras) -> Asked | None:
    """ "How many more can I add", "how many over am I". None if it is no such question."""
    survey = teller.scene.survey
    things = (clause.subject, *clause.objects)
    more = [
        e for e in things if isinstance(e, Cards) and e.count == HOW_MANY and e.article == "another"
    ]
    played = {f.name for f in clause.frames} & {a.name for a in survey.actions_on(survey.hand)}
    if clause.verb == "gap" and isinstance(clause.objects[1], Cards):
        side, kind = clause.objects
    elif more and (clause.verb in _ADDING or played):
        side, kind = "short" if clause.verb == "need" else "room", more[0]
        if side == "room" and clause.mode != "can":
            return None
    else:
        return None
    said = list(parts((clause, tuple(extras.left))))
    have, number = _stated(said, extras)
    if kind.traits not in ((), have.traits):
        raise UnclearError
    zones = {each.zone for each in said if isinstance(each, Place)}
    held = any(isinstance(each, Clause) and "held" in each.marks for each in said)
    ending = extras.take("turn_end") is not None or any(
        isinstance(e, Clause) and (e.frames or e.verb == "end_turn") and e is not clause
        for e in said
    )
    zones |= {survey.hand} if held or ending else {survey.field} if played else set()
    if len(zones) > 1:
        raise UnclearError
    zone = zones.pop() if zones else survey.field if have.traits else survey.hand
    counted = replace(
        have, count=HOW_MANY, place=None, article="", owner=None, copies=have.copies or kind.copies
    )
    if kind.name != have.name:
        raise UnclearError
    modal = frozenset({"must" if side == "short" else "can"})
    limit = Clause("have", (counted,), subject=Place(zone), marks=modal)
    found = teller.ask(limit, extras)

    def gap(limit: Reply) -> Reply:
        return (
            max(0, number - limit if side == "over" else limit - number)
            if isinstance(limit, int)
            else limit
        )

    teller.scene.then(gap)
    return found


def _stated(said: list[Any], extras: Extras) -> tuple[Cards, int]:
    """The one number of cards that is given. The phrases that give it are taken."""
    counted = [e for e in said if isinstance(e, Cards) and e.count and e.count.value is not None]
    counted += [Cards(count=Count(e.size)) for e in said if isinstance(e, Place) and e.size]
    if len(counted) != 1 or counted[0].count is None or counted[0].count.compare != "=":
        raise UnclearError
    for extra in list(extras.left):
        told = extra.value if extra.kind == "if" else ()
        plain = all(_only_has(each) for each in told)
        gives = extra.kind == "where" or (extra.kind == "with" and extra.value == (counted[0],))
        if (told and plain) or gives:
            extras.left += [e for c in told for e in c.extras if e.kind == "counting"]
            extras.left.remove(extra)
    return counted[0], counted[0].count.value or 0


def _only_has(clause: Clause) -> bool:
    if [each.kind for each in clause.extras] == ["if"] and len(held := clause.extras[0].value) == 1:
        return _only_has(replace(clause, extras=())) and _only_has(held[0])  # "..., holding 9"
    ends = any("end" in frame.name or "finish" in frame.name for frame in clause.frames)
    kinds = {each.kind for each in clause.extras} - {"with", "where", "counting", "plain"}
    mine = clause.subject in (None, ME) or isinstance(clause.subject, Place)
    one = (
        sum(
            isinstance(e, Cards)
            for e in parts(
                (clause.objects, tuple(e for e in clause.extras if e.kind != "counting"))
            )
        )
        <= 1
    )
    return (
        (clause.verb in ("have", "be", "exist", "end_turn") or ends)
        and mine
        and one
        and not kinds
        and "not" not in clause.marks
    )


def reaches(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """Whether a number can pass a bound: by any one event that raises it, from just below."""
    scene, cast = teller.scene, teller.cast
    bound, subject = clause.objects[0], clause.subject
    if isinstance(subject, Quantity) and isinstance(bound, Count):
        bound, subject = Amount(bound, subject.measure), subject.of
    if isinstance(bound, Count):
        bound = Amount(bound, scene.survey.vital())
    if (
        isinstance(bound, Amount)
        and bound.count == HOW_MANY
        and Extra("extreme", "most") in extras.left
    ):
        extras.take("extreme")
    if not isinstance(bound, Amount) or bound.measure.kind != "player" or extras.left:
        raise UnclearError
    count, seat = bound.count, cast.seat(subject) if subject else cast.me
    name = bound.measure.name
    if count.value is None:
        return ceiling(teller, name, count)
    if count.value < 1 or count.compare == "<=":
        raise UnclearError
    events = scene.survey.shifting(name, "+")
    event = scene.pick("rise", "way", events, [each.name for each in events])
    scene.state(f"{seat}.{name}", count.value - 1)
    scene.steps.append(f"event {event.name}({seat}, 1)")
    return Possibly(f"{seat}.{name} >= {count.value}")


def ceiling(teller: Teller, name: str, count: Any) -> Asked:
    """The top of a number's range is its limit only if a rule stops it there, and not the model."""
    scene, seat = teller.scene, teller.cast.me
    events = scene.survey.shifting(name, "+")
    event = scene.pick("rise", "reading", events, [each.name for each in events])
    scene.state(f"{seat}.{name}", scene.survey.variable(name, "player").type.high)
    scene.steps.append(f"event {event.name}({seat}, 1)")
    scene.doubted += OPEN
    return compared(f"{seat}.{name}", count)
