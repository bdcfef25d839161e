"""When the formal answer could be an accident of how the English was staged, it is not given."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from ...grammar.model import Game
from ..ask.verdict import DEPENDS, NO, YES, Enough, Unless, Verdict
from ..positions.facts import Equals
from .meaning import Card, Clause, Query
from .ranging import Outcome, Ranger
from .references import numbered
from .roles import currencies, implied_owner, parameters
from .scene import Undecided
from .unfolding import Senseless


def is_in_doubt(ranger: Ranger, outcome: Outcome, verdict: Verdict) -> bool:
    game, query, clause = ranger.table.game, outcome.query, outcome.query.clause
    granted = {each.name for each in verdict.granted if isinstance(each, Enough)}
    if clause is None:
        return False
    told = [each for each in query.told if each.kind == "action"]
    told += [clause] * bool(
        told and clause.kind == "action" and not any(x.settle for x in verdict.sides)
    )
    is_vague = any(each[p.name] is None for each in told for p in parameters(game, each))
    if verdict.answer == DEPENDS and is_vague:
        return True  # it depends on a part of a move that the sentence takes for granted
    if clause.kind in ("variable", "gain"):
        return clause.name in granted
    if clause.kind not in ("action", "room"):
        return False
    if outcome.answer == YES and query.form == "can":
        # "Can I buy it with 7 combat" does not grant the gold.
        stated = {x.name for x in query.told if x["p"] and isinstance(x["value"], int)}
        return bool(granted and stated - granted) or _takes_too_much_for_granted(
            game, query, clause
        )
    if verdict.answer != NO or clause.kind == "room":
        return False
    is_repeated = query.form != "can" or any(each.kind == "action" for each in query.told)
    if is_repeated and any(map(_is_an_amount, verdict.exceptions)):
        return True  # the earlier moves spent what was filled in for them
    if query.form != "can":
        return False
    return _may_mean_another_move(game, query, clause) or _told_in_vain(ranger, outcome, verdict)


def _is_an_amount(exception: Unless) -> bool:
    return all(
        isinstance(each, Equals) and type(each.value) is int and isinstance(each.owner, str)
        for each in exception.facts
    )


def _takes_too_much_for_granted(game: Game, query: Query, clause: Clause) -> bool:
    """That an event cost no move, or that there are more copies of a card than the game has."""
    if query.told and query.told[-1].kind == "event" and not query.told[-1].denied:
        return True
    copies = Counter[str]()
    for card in query.cards:
        copies[card.name] += card.count * (
            card.owner in (None, clause["me"]) or clause.kind == "room"
        )
    asked = {card.name for card in clause.cards}
    return not game.deck_rules and any(
        0 < each.copies < copies[each.name] for each in game.cards if each.name in asked
    )


def _may_mean_another_move(game: Game, query: Query, clause: Clause) -> bool:
    """The same as a response, with its cards the other way round, or paid for by one in hand."""
    zones = {each.zones for each in parameters(game, clause)}
    responses = (each.parameters for each in game.signatures.values() if each.response)
    is_out_of_turn = any(each.kind == "turn" and each["p"] != clause["me"] for each in query.told)
    if is_out_of_turn and any(p.zones in zones for each in responses for p in each if p.zones):
        return True
    slots = [(each, clause[each.name]) for each in parameters(game, clause)]
    cards = [(slot, card) for slot, card in slots if isinstance(card, Card)]
    misplaced = [
        card
        for slot, card in cards
        if card.zone not in ("", *slot.zones)
        or card.owner != implied_owner(game, clause, slot.name)
    ]
    spare = [card for card in query.cards if card.zone == "hand" and card not in clause.cards]
    return len(misplaced) > 1 or bool(spare and currencies(game, clause.name))


def _told_in_vain(ranger: Ranger, outcome: Outcome, verdict: Verdict) -> bool:
    """A no that something unsaid would lift, and that is no without what is told, is not of it."""
    query = outcome.query
    if not query.told or not (verdict.exceptions or outcome.exceptions):
        return False
    try:
        return ranger.outcome(numbered(replace(query, told=()))).answer == NO
    except (Senseless, Undecided):
        return False
