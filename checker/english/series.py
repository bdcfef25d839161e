"""Questions that take a series of others: how often, how many at once, and which comes first."""

from __future__ import annotations

from dataclasses import replace

from ..ask.verdict import NO, OPEN, YES
from .meaning import ASKED, ME, Card, Clause, Query
from .ranging import Outcome, Ranger
from .references import numbered
from .roles import implied_owner, is_card, parameters
from .scene import Undecided
from .unfolding import Senseless

_LONGEST = 8  # a series that has not ended by then is not decided
_FRESH = 100  # a card's number that no question has


def outcome_of(ranger: Ranger, query: Query) -> Outcome:
    clause = query.clause
    if clause and query.form == "how often":
        return _how_often(ranger, query, clause)
    if clause and query.form == "first":
        return _first(ranger, query, clause)
    if clause and clause.kind == "room":
        return _room(ranger, query, clause)
    return ranger.outcome(query)


def _can(ranger: Ranger, deed: Clause, *told: Clause) -> Outcome:
    return ranger.outcome(numbered(Query("can", deed, told)))


def _how_often(ranger: Ranger, query: Query, clause: Clause) -> Outcome:
    """Until it can be done no more. With a `name`, it is done to a new card each time."""
    game, told = ranger.table.game, list(query.told)
    for times in range(_LONGEST):
        found = _can(ranger, clause, *told)
        if found.answer == NO and times:
            more = {
                card: [(test, f"more than {times}") for test, _ in cases]
                for card, cases in found.exceptions.items()
            }
            return replace(found, query=query, answer=times, exceptions=more, is_whole=False)
        if found.answer != YES:
            break
        done = clause
        for n, slot in enumerate(filter(is_card, parameters(game, clause))):
            card = clause[slot.name] or Card(owner=implied_owner(game, clause, slot.name))
            if isinstance(card, Card) and (query.name or clause[slot.name] is None):
                done = done.having(**{slot.name: replace(card, number=_FRESH * (times + 1) + n)})
        told.append(done)
    raise Undecided


def _first(ranger: Ranger, query: Query, clause: Clause) -> Outcome:
    """One card has to be dealt with before another, if the other cannot be while it is there."""
    first, deed = clause["before"], clause.having(before=None)
    assert isinstance(first, Card)
    owner = next(deed.cards).owner
    had = Clause("has").having(c=replace(first, owner=owner), p=owner)
    alone, beside = _can(ranger, deed, *query.told), _can(ranger, deed, *query.told, had)
    if alone.answer != YES or beside.exceptions or beside.answer in OPEN:
        raise Undecided
    return replace(beside, query=query, answer=YES if beside.answer == NO else NO, is_whole=False)


def _room(ranger: Ranger, query: Query, clause: Clause) -> Outcome:
    """Cards are put there one by one, by the action that brings the first."""
    sort = clause["c"]
    assert isinstance(sort, Card)
    game = ranger.table.game
    is_a_deck = sort.zone in game.zones and game.zones[sort.zone].shuffled
    if query.told or is_a_deck or (clause["value"] is None and sort.count < 2):
        raise Senseless
    there = replace(sort, owner=ME, count=1, number=_FRESH)
    new = Card(sort.name, sort.traits, ME, number=1)

    def brings(deed: Clause, *told: Clause) -> object:
        count = Clause("count").having(c=replace(there, number=2), value=ASKED)
        try:
            return ranger.outcome(Query("amount", count, (*told, deed))).answer
        except Senseless:
            return None

    deeds = (
        Clause("action", name).having(me=ME, **{each.parameters[0].name: new})
        for name, each in game.signatures.items()
        if each.kind == "action"
        and not each.response
        and [p.zones for p in each.parameters] == [("hand",)]
    )
    none = Clause("has").having(c=replace(there, count=0), p=ME)
    deed = next((each for each in deeds if brings(each, none) == 1), None)
    for held in range(1, _LONGEST) if deed else ():
        assert deed is not None
        had = Clause("has").having(c=replace(there, count=held), p=ME)
        found, is_more = _can(ranger, deed, had), brings(deed, had) == held + 1
        if found.answer in OPEN:
            break
        if not is_more or (clause["value"] is None and held + 1 == sort.count):
            answer = held if clause["value"] is ASKED else YES if is_more else NO
            return replace(found, query=query, answer=answer, exceptions={}, is_whole=False)
    raise Undecided if deed else Senseless
