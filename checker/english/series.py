"""Questions that take a series of others: how often, how many at once, and which comes first."""

from __future__ import annotations

import contextlib
from dataclasses import replace

from ..ask.verdict import NO, OPEN, YES, Reply
from .doings import aim_of
from .meaning import ASKED, ME, OPPONENT, Card, Clause, Query
from .names import Names
from .ranging import Outcome, Ranger
from .references import numbered
from .roles import fits, implied_owner, is_card, parameters
from .scene import Undecided
from .unfolding import Senseless

_LONGEST = 8  # a series that has not ended by then is not decided
_SOME = 5  # of a number: more than a loss of 1 can use up
_FRESH = 100  # a card's number that no question has


def outcome_of(ranger: Ranger, query: Query) -> Outcome:
    clause = query.clause
    if clause and query.form == "how often":
        return _how_often(ranger, query, clause)
    if clause and query.form == "first":
        return _first(ranger, query, clause)
    if clause and query.form == "requires":
        return _required(ranger, query, clause)
    if clause and clause.kind == "room":
        return _room(ranger, query, clause)
    if clause and clause.kind == "sooner":
        return _sooner(ranger, query, clause)
    found = ranger.outcome(query)
    if clause and clause.kind == "pays" and found.answer == (NO if clause.denied else YES):
        return _paid_in(ranger, found, clause)
    is_aimed = clause and query.form == "can" and (clause["chosen_card"] or clause["chosen_player"])
    if clause and is_aimed and found.answer == NO and not _has_another_aim(ranger, found, clause):
        raise Senseless
    return found


def _paid_in(ranger: Ranger, outcome: Outcome, clause: Clause) -> Outcome:
    """It says what is paid, since that may be an action and no money."""
    for each in Names(ranger.table.game).variables("player", "number"):
        named = replace(clause, name=each.name)
        with contextlib.suppress(Undecided):
            if ranger.outcome(replace(outcome.query, clause=named)).answer == outcome.answer:
                return replace(outcome, query=replace(outcome.query, clause=named))
    raise Undecided


def _has_another_aim(ranger: Ranger, outcome: Outcome, clause: Clause) -> bool:
    """A no to a target is of that target only if the card can be aimed at another."""
    used = next(card for card in clause.cards if card != clause["chosen_card"])
    aim = aim_of(ranger.table.game, clause.name, used.name or outcome.names[used])
    if clause["chosen_player"] and (aim.at_opponent or not aim.is_all):
        return False
    for owner in (OPPONENT, ME):
        other = clause.having(chosen_player=None, chosen_card=Card(owner=owner, number=_FRESH))
        with contextlib.suppress(Senseless, Undecided):
            if _can(ranger, other, *outcome.query.told).answer == YES:
                return True
    return False


def _required(ranger: Ranger, query: Query, clause: Clause) -> Outcome:
    """A card is needed if the deed cannot be done without one, and can with one."""
    card, deed = clause["before"], clause.having(before=None)
    assert isinstance(card, Card)
    is_a_group = any(each.type.form == "cards" for each in parameters(ranger.table.game, deed))
    if card.count != 1 or is_a_group or not (card.name or card.traits):
        raise Senseless
    if any(card.traits and card.traits <= each.traits for each in deed.cards) or not all(
        clause[each.name] is not None
        for each in filter(is_card, parameters(ranger.table.game, deed))
    ):
        raise Undecided  # it may be the very card with which the deed is done
    had = Clause("has").having(p=ME, c=replace(card, owner=ME))
    without = _can(ranger, deed, *query.told, had.having(c=replace(card, owner=ME, count=0)))
    beside = _can(ranger, deed, *query.told, had)
    if beside.answer != YES or without.answer in OPEN or without.exceptions:
        raise Undecided

    def does_as_well(name: str) -> bool:
        instead = had.having(c=Card(name, owner=ME, number=_FRESH))
        try:
            return _can(ranger, deed, *query.told, instead).answer != NO
        except Senseless:
            return False

    game = ranger.table.game
    others = (each.name for each in game.cards if not fits(game, each.name, card))
    if without.answer == NO and any(map(does_as_well, others)):
        raise Undecided
    return replace(without, query=query, answer=YES if without.answer == NO else NO, is_whole=False)


def _sooner(ranger: Ranger, query: Query, clause: Clause) -> Outcome:
    """Of two numbers, the one that goes down under each event that can lower either of them."""
    game, names = ranger.table.game, (clause.name, str(clause["other"]))
    if query.told or names[0] == names[1]:
        raise Senseless
    highest = (game.variable(name, "player").type.high for name in names)
    held = [
        Clause("variable", x).having(p=ME, value=min(n, _SOME))
        for x, n in zip(names, highest, strict=True)
    ]
    found: dict[Reply, list[Outcome]] = {YES: [], NO: []}
    for name, event in game.signatures.items():
        if event.kind != "event" or [p.type.form for p in event.parameters] != ["player", "number"]:
            continue
        effects = game.tree.effects(game.tree.definitions[name])
        if set(names) <= effects.spends | effects.sets:
            who, amount = (each.name for each in event.parameters)
            told = (*held, Clause("event", name).having(**{who: ME}).having(**{amount: 1}))
            first, second = (
                ranger.outcome(Query("whether", Clause("loss", each).having(p=ME), told))
                for each in names
            )
            if {first.answer, second.answer} == {YES, NO}:
                found[first.answer].append(first)
    if bool(found[YES]) == bool(found[NO]):
        raise Undecided
    return replace((found[YES] or found[NO])[0], query=query, is_whole=False)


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
