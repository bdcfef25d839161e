"""Questions about an action that takes a group of cards, such as a run or a set."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...ask.question import Asked, Can, Moves
from ..meaning import (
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
    Mode,
    Pronoun,
    Quantity,
    Several,
    UnclearError,
    parts,
    spread,
)
from ..scenes.calls import Extras
from ..scenes.telling import Teller
from . import permission, scores
from .collections import (
    FEWEST_LISTED,
    INCLUDING,
    Contents,
    counting,
    group_call,
    hear_goal,
    lay_out,
    listed,
    number_in,
)

_SCORING = ("gain", "give", "yield", "be", "have", "total")


def about_a_group(teller: Teller, clause: Clause, extras: Extras) -> Asked | None:
    """None if it is not about what a group holds or is worth."""
    survey = teller.scene.survey
    said = list(parts((clause, tuple(extras.left))))
    names = {each.name for each in said if isinstance(each, Deed | Frame)}
    actions = [a for a in survey.group_actions() if a.name in names] or survey.group_actions()
    if len(actions) != 1 or "not" in clause.marks:
        return None
    contents = Contents(survey, actions[0])
    own = [each for each in said if isinstance(each, Deed) and each.name == actions[0].name]
    handler = _handler(teller, contents, clause, extras, bool(own))
    if handler is None:
        return None
    contents.hear(extras)
    extras.left += [Extra("with", tuple(contents.stated))] * bool(contents.stated)
    extras.take("this_turn")
    found: Asked = handler(teller, contents, clause, extras)
    return found


def _handler(
    teller: Teller, contents: Contents, clause: Clause, extras: Extras, named: bool
) -> Any:
    survey, verb, subject = teller.scene.survey, clause.verb, clause.subject
    things = spread((subject, *clause.objects))
    goals = [each.value for each in extras.left if each.kind == "purpose"]
    if any(
        isinstance(each, Amount | Quantity) and survey.group_term(each.measure) for each in things
    ):
        return (
            scores.needed
            if verb == "need"
            else scores.worth
            if _is_scored(clause, extras)
            else _compared
            if verb == "compare"
            else None
        )
    if any(isinstance(each, Deed) and each.count == HOW_MANY for each in things) and named:
        return None if extras.has("each_turn") else _how_many
    if contents.is_made_by(clause) and clause.mode == "can":
        repeated = extras.has("times", "each_turn", "turn", "first_turn", "before", "next_turn")
        if "ways" in clause.marks or (HOW_MANY in clause.objects and not repeated):
            return _how_many
        tallies = [each for each in clause.objects if isinstance(each, Count) and each != ANY]
        return None if repeated or tallies or _tells_of_play(contents, extras) else _allowed
    listing = isinstance(subject, Several) and len(subject.things) >= FEWEST_LISTED
    if verb == "enough" and named and listing:
        return _can_be_made
    if verb == "exceed" and named and clause.mode == "can":
        return _compared
    if verb == "legal" and listing and [g.frames and not g.objects for g in goals] == [True]:
        if not contents.is_made_by(goals[0]) or goals[0].extras:
            return None
        extras.take("purpose")  # "is this fine to lay down"
    if verb in ("legal", "count", "possible", "work") and (named or listing):
        return _allowed
    if verb == "be" and isinstance(subject, Several) and named and "in" not in clause.marks:
        return _allowed
    beside = not survey.field and (
        extras.has("with", "without", "if", "together") or isinstance(subject, Cards)
    )
    if verb == "work" and beside and isinstance(subject, Cards):  # "is it usable with that"
        return lambda t, c, said, e: _holds(t, c, replace(said, marks=frozenset({"can"})), e)
    if (
        verb in INCLUDING
        and (named or beside)
        and (clause.mode == "can" or verb in ("belong", "fit"))
    ):
        return None if verb == "play" and not named and isinstance(subject, Cards) else _holds
    if verb == "need" and (
        named or any(map(contents.is_made_by, goals)) or isinstance(subject, Cards)
    ):
        return _needs
    if verb in ("have", "be", "exist") and named and clause.mode != "is":
        return _holds
    return _compared if verb == "compare" and named else None


def _is_scored(clause: Clause, extras: Extras) -> bool:
    """A player's own score, with no cards in sight, is a number like any other."""
    said = list(parts((clause, tuple(extras.left))))
    extreme = any(getattr(e, "extreme", "") or getattr(e, "kind", "") == "extreme" for e in said)
    lists = [len(each.things) for each in said if isinstance(each, Several)]
    grouped = max(lists, default=0) >= FEWEST_LISTED or any(
        isinstance(each, Deed)
        or getattr(each, "verb", "") in ("total", "all")
        or getattr(each, "frames", ())
        for each in said[2:]
    )
    lone = isinstance(clause.subject, Cards) or isinstance(
        getattr(clause.subject, "of", None), Cards
    )
    lone |= clause.verb == "total" and isinstance(clause.subject, Several)
    lone |= extras.has("together") and not any(isinstance(each, Deed) for each in said)
    return clause.verb in _SCORING and not lone and (extreme or grouped or clause.mode == "can")


def _tells_of_play(contents: Contents, extras: Extras) -> bool:
    told = (clause for each in extras.left if each.kind in ("if", "after") for clause in each.value)
    return any(clause.frames for clause in told)


def _allowed(teller: Teller, contents: Contents, clause: Clause, extras: Extras) -> Asked:
    """Whether such a group is legal."""
    offered = list(contents.cards)
    things = (clause.subject, *clause.objects)
    contents.add(
        *(
            e
            for e in things
            if e not in (None, ME)
            and not isinstance(e, Count)
            and not (e == Pronoun("it") and contents.made)
        )
    )
    cards, action = contents.cards, contents.action
    assert action is not None
    if clause.mode == "must" or extras.has("where"):
        raise UnclearError
    if len(cards) >= FEWEST_LISTED and cards == offered and clause.frames and not contents.made:
        contents.held, contents.cards = [*contents.held, *cards], []  # "can I make one with ..."
    if contents.held or not (contents.cards or contents.tests):
        if contents.tests or not (contents.held or teller.scene.given):
            raise UnclearError
        lay_out(teller, contents, contents.held)
        if not contents.cards:
            return Can(action.name)
    named = all(each.name for each in cards) and not contents.tests
    whole = extras.take("alone") is not None or any(each.alone for each in cards)
    if not whole and not contents.among_others and not contents.tests:
        whole = named and len(cards) >= FEWEST_LISTED
        if (
            not whole
            and cards != offered
            and not offered
            and (named or len(cards) >= FEWEST_LISTED)
        ):
            whole = teller.scene.pick("whole", "reading", [False, True], ["with others", "alone"])
    if whole and named:
        if contents.held:
            raise UnclearError
        return permission.may(teller, group_call(teller, contents), extras)
    if contents.held:
        raise UnclearError
    if whole:
        contents.tests.append(f"{counting(Cards(), contents.name)} = {sum(map(number_in, cards))}")
    contents.cards = []
    return _limit(teller, contents, cards, "can")


def _can_be_made(teller: Teller, contents: Contents, clause: Clause, _: Extras) -> Asked:
    """Whether some of the listed cards make one."""
    assert contents.action is not None
    if contents.cards or contents.held or contents.tests:
        raise UnclearError
    lay_out(teller, contents, listed([clause.subject]))
    return Can(contents.action.name)


def _limit(teller: Teller, contents: Contents, cards: list[Cards], mode: Mode) -> Asked:
    if contents.held and not set(contents.held) <= {*cards, *contents.cards}:
        raise UnclearError
    either = [each for each in contents.cards if each.article == "each"]
    for each in either:  # "with either captain"
        names = [c.name for c in teller.scene.survey.fitting(each.traits)]
        contents.cards[contents.cards.index(each)] = Cards(teller.scene.pick("each", "also", names))
    found, teller.scene.convert = contents.limit(cards, mode)
    return found


def _holds(teller: Teller, contents: Contents, clause: Clause, extras: Extras) -> Asked:
    """Whether it can or must hold those cards, or how many."""
    around, contents.cards = contents.cards, []
    contents.add(*(each for each in (clause.subject, *clause.objects) if each not in (None, ME)))
    cards, contents.cards, mode = contents.cards, around, clause.mode
    if clause.verb == "play" and len(cards) >= FEWEST_LISTED and not contents.among_others:
        return _allowed(teller, contents, clause, extras)
    bound = extras.take("extreme")
    mode = "can" if clause.verb == "fit" else mode
    if mode == "is":
        either: list[Mode] = ["can", "must"]
        mode = teller.scene.pick("bound", "reading", either, ["at most", "at least"])
    if bound and mode == "can":
        mode = "can" if bound.value == "most" else "must"
    return _limit(teller, contents, cards, mode)


def _needs(teller: Teller, contents: Contents, clause: Clause, extras: Extras) -> Asked:
    hear_goal(contents, extras)
    if clause.subject not in (None, ME, Pronoun("it")):
        contents.add(clause.subject)
    if clause.mode == "can" and "ever" not in clause.marks:
        raise UnclearError
    if clause.mode == "can":  # some such card does
        sort = contents.cards.pop()
        contents.cards.append(
            Cards(
                teller.scene.pick(
                    "some", "way", [c.name for c in teller.scene.survey.distinct(sort.traits)]
                )
            )
        )
    return _limit(teller, contents, listed(clause.objects), "must")


def _compared(teller: Teller, contents: Contents, clause: Clause, _: Extras) -> Asked:
    if clause.verb == "exceed":
        sign, column, other = clause.objects
        if column != teller.scene.survey.worth().name or not (
            clause.subject.plural and other.plural
        ):
            raise UnclearError
        clause = replace(clause, objects=(sign, other))
    test = contents.comparison(clause)
    if clause.mode == "is":
        raise UnclearError
    if clause.mode == "can":
        contents.tests.append(test)
        return _limit(teller, contents, [], "can")
    teller.scene.convert = lambda n: {0: "no", 1: "yes"}.get(n, n) if isinstance(n, int) else n
    return contents.extreme("least", f"(if {test} then 1 else 0)", contents.conditions())


def _how_many(teller: Teller, contents: Contents, clause: Clause, _: Extras) -> Asked:
    """How many legal groups the listed cards make."""
    things = (
        replace(e, count=None) if isinstance(e, Deed) else e
        for e in (clause.subject, *clause.objects)
    )
    contents.add(
        *(each for each in things if each not in (None, ME) and not isinstance(each, Count))
    )
    assert contents.action is not None
    if contents.tests or (contents.held and contents.cards):
        raise UnclearError
    lay_out(teller, contents, contents.held + contents.cards)
    return Moves(contents.action.name, count=True)


def repeated(teller: Teller, frame: Frame, clause: Clause, extras: Extras) -> Asked:
    """The action as a move like any other: whether it must be taken, when, and how often."""
    call = teller.binder.bind(frame, clause, extras)
    if "must" in clause.marks and not call.figures():
        extras.take("if_able")
        return permission.must(teller, call, extras)
    if "can" not in clause.marks:
        raise UnclearError
    call.actor = call.actor or teller.cast.me
    teller.aim(call)
    if extras.has("next_turn") and (extras.has("times") or call.tally != ANY or teller.calls):
        raise UnclearError("name the cards")
    for figure in call.figures() if extras.has("times") or call.tally != ANY else ():
        teller.scene.add(name=figure.name, zone=teller.scene.survey.hand, filler=True)
    return permission.may(teller, call, extras)
