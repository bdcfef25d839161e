"""When the formal answer could be an accident of how the English was staged, it is not given."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from ...grammar.model import Game
from ..ask import expressions as e
from ..ask import questions as q
from ..ask.homes import phrases_of
from ..ask.verdict import DEPENDS, NO, YES, Enough, Unless, Verdict
from ..positions.facts import CardRef, Equals, Holds
from .doings import currencies
from .meaning import ME, OPPONENT, Card, Clause, Player, Query
from .ranging import Outcome, Ranger
from .references import numbered
from .roles import implied_owner, parameters
from .scene import Undecided, all_of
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
    is_nil = outcome.answer in (0, NO) and query.form != "can" and clause.kind in ("gain", "event")
    if is_nil and (_card_might(game, outcome, clause) or _is_hidden(ranger, outcome, clause)):
        return True
    if clause.kind in ("variable", "gain"):
        return clause.name in granted
    if clause.kind not in ("action", "room"):
        return False
    raised = (each for each in verdict.granted if isinstance(each, Enough) and each.owner)
    if query.form == "how often" and any(
        x.amount == game.variable(x.name, "player").type.high for x in raised
    ):
        return True  # it is as often as the most that the model lets one pay with
    if outcome.answer == YES and query.form == "can":
        # "Can I buy it with 7 combat" does not grant the gold, nor does "with 3 Coppers in hand".
        stated = {x.name for x in query.told if x["p"] and isinstance(x["value"], int)}
        stated |= {card.zone for card in _spare(query, clause) if currencies(game, clause.name)}
        return bool(granted and stated - granted) or _takes_too_much_for_granted(
            game, query, clause
        )
    if verdict.answer != NO or clause.kind == "room":
        return False
    is_repeated = query.form != "can" or any(each.kind == "action" for each in query.told)
    # A number that each turn sets anew is what it is, unless it was raised to pay with.
    fresh = {each.name for each in game.variables if each.lasts} - granted
    if is_repeated and any(_is_an_amount(each, fresh) for each in verdict.exceptions):
        return True  # the earlier moves spent what was filled in for them
    if query.form != "can":
        return False
    is_open = any(clause[each.name] is None for each in parameters(game, clause) if each.zones)
    facts = (fact for each in verdict.exceptions for fact in each.facts)
    if is_repeated and is_open and any(isinstance(each, Holds) for each in facts):
        return True  # "can I attack twice" may be with another card
    return _may_mean_another_move(game, query, clause) or _told_in_vain(ranger, outcome, verdict)


def _is_hidden(ranger: Ranger, outcome: Outcome, asked: Clause) -> bool:
    """Whether the moves end the game, as the only card in a plain hand may, or do what the event
    does without it, as a card that is put straight on the discard pile is."""
    game, question = ranger.table.game, outcome.plan.question
    if ranger.reply(replace(question, asked=q.Value(e.Name("over")))) == YES:
        return True
    who = [thing for _, thing in asked.arguments if isinstance(thing, Player)]
    if asked.kind != "event" or any(asked.cards) or who not in ([ME], [OPPONENT]):
        return False
    moves = game.tree.effects(*game.tree.definitions[asked.name].body, deep=False).moves
    zones = {to for _, to in moves if to in game.zones and game.zones[to].holder.form == "player"}
    seat = e.Name(ranger.table.me if who == [ME] else ranger.table.opponent)
    told = [e.Not(e.Binary("is", e.Name("c"), CardRef(name))) for name in outcome.names.values()]
    for zone in zones if len(zones) == 1 else ():
        held = e.Quantified("count", "c", e.Attribute(seat, zone), all_of(told) if told else None)
        gained = q.Value(e.Binary(">", e.Change(held), e.Number(0)))
        return question.start == "plain" and ranger.reply(replace(question, asked=gained)) != NO
    return False


def _card_might(game: Game, outcome: Outcome, asked: Clause) -> bool:
    """Whether a card's text does what is asked, with some card in a pile that is not told of."""
    told = outcome.query.told
    if any(each.kind == "has" for each in told):
        return False
    used = {outcome.names.get(card) for each in told if each.is_deed for card in each.cards}
    uses = [use for card in game.cards if card.name in used for use in phrases_of(game, card)]
    phrases = [use.phrase for use in uses if use.phrase]
    whole, own = game.tree.effects(*phrases), game.tree.effects(*phrases, deep=False)
    piles = {
        name for name, x in game.zones.items() if (x.form, x.holder.form) == ("pile", "player")
    }
    return (
        bool(piles & own.reads) and asked.name in whole.adds | whole.raises and not outcome.is_dealt
    )


def _is_an_amount(exception: Unless, but: set[str]) -> bool:
    return all(
        isinstance(each, Equals)
        and type(each.value) is int
        and isinstance(each.owner, str)
        and each.name not in but
        for each in exception.facts
    )


def _spare(query: Query, clause: Clause) -> list[Card]:
    """The cards in the mover's hand that might pay for the move."""
    held = (card for card in query.cards if card.zone == "hand" and card not in clause.cards)
    return [card for card in held if card.count and (card.name or card.traits)]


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
    return len(misplaced) > 1 or bool(_spare(query, clause) and currencies(game, clause.name))


def _told_in_vain(ranger: Ranger, outcome: Outcome, verdict: Verdict) -> bool:
    """A no that something unsaid would lift, and that is no without what is told, is not of it."""
    query = outcome.query
    if any(not card.count for card in query.cards):
        return False  # that a card is missing is told, and the plain situation lacks it anyway
    if not query.told or not (verdict.exceptions or outcome.exceptions):
        return False
    try:
        return ranger.outcome(numbered(replace(query, told=()))).answer == NO
    except (Senseless, Undecided):
        return False
