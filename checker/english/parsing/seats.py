"""The grammar of players, and of whose something is."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
    ME,
    Amount,
    Cards,
    Clause,
    Extra,
    Pronoun,
    Seat,
    Trait,
)
from .chart import Grammar

_OPPONENT = "opponent|enemy|rival|other_player|opposing_player|enemy_player|opp"


def add_seats(grammar: Grammar) -> None:
    add = grammar.add
    add("seat", "i|me|we|us|you|myself|yourself", ME)
    add("seat", "he|she|him|her", Pronoun("he"))
    add("seat", "they|them", Pronoun("they"))
    add("seat", "its|their owner|controller|player", Pronoun("owner"))
    add("seat", "who|whom|which_player", Seat("who"))
    add("seat", "<seat_noun>", lambda seat: seat)
    add("seat", "the? <seat_name> himself|herself?", lambda seat: seat)
    add("seat", "his|her owner|controller", Pronoun("owner"))
    add("seat_noun", f"my|the|an|your|our? <seat_trait>* {_OPPONENT}", _seat("opponent"))
    add("seat_noun", "a|an|the|any|one? <seat_trait>* player|character|person", _seat("any"))
    add("seat_noun", "my|your <seat_trait>* character", _seat("me"))
    add("seat_noun", "someone|somebody|anyone|anybody", Seat("any"))
    add("seat_noun", "another_player|someone_else", Seat("other"))
    add("seat_noun", "my|a|an|the|your? teammate|partner|team_mate|ally", Seat("teammate"))
    add(
        "seat", "each_player|every_player|everyone|everybody|all_players|both_players", Seat("each")
    )
    add("seat", "the? <ordinal> player", Seat)
    add("seat", "the? player who? goes|going|plays|playing <ordinal>", Seat)
    add("seat", "player <numeral>", lambda n: Seat(n) if n else None)
    add("seat", "the? starting_player", Seat(1))
    add("seat", "a|the? new player", Seat("any"))
    add("seat", "a|the|each|every <setting> player", _playing_so, 1)
    add("seat_noun", "<seat_noun> <relative>", said_of)
    add("seat_noun", "<seat_noun> with <possessions>", _holding)
    add("seat_noun", "<seat_noun> without <possessions>", lambda s, t: _holding(s, t, "not"))
    add("seat_noun", "<seat_noun> at|on <amount>", lambda s, amount: _holding(s, (amount,)))
    add("seat_noun", "<seat_noun> whose <nominal> is <adjective>", _whose)
    add(
        "seat_noun",
        "<seat_noun> whose <nominal> is not <adjective>",
        lambda s, c, t: _whose(s, c, opposite(t)),
    )
    add("whose", "<cards> 's", lambda cards: cards)
    add("whose", "the? <card_name>", lambda cards: cards, 1)
    add("whose", "its", Pronoun("it"))
    add("whose", "each_other 's", Pronoun("both"))
    add("whose", "his|her", Pronoun("he"))
    add("owner", "my|our|your own?", ME)
    add("owner", "his|her own?", Pronoun("he"))
    add("owner", "their own?", Pronoun("they"))
    add("owner", "its own?", Pronoun("it"))
    add("owner", "its|the|their owner|controller 's?", Pronoun("owner"))
    add("owner", "<seat> 's own?", lambda seat: seat if isinstance(seat, Seat) else None)
    add("owner", f"my|the|an|your? {_OPPONENT}|opposing", Seat("opponent"))
    add("owner", "<seat_name>", lambda seat: seat, 1)


def _playing_so(pair: tuple[str, int | str]) -> Seat | None:
    when = Clause("when", extras=(Extra("setting", (pair,)),))
    return Seat("any", clauses=(when,)) if isinstance(pair[1], str) else None


def _seat(who: str) -> Any:
    return lambda traits: Seat(who, traits)


def said_of(thing: Any, clause: Clause) -> Any:
    return replace(thing, clauses=(*thing.clauses, clause))


def _holding(seat: Seat, things: tuple[Any, ...], *marks: str) -> Seat | None:
    """In "attack my opponent with 3 coins", the coins are not the opponent's."""
    if seat.who != "any" and all(isinstance(thing, Amount) for thing in things):
        return None
    held: Seat = said_of(seat, Clause("have", things, (), Pronoun("who"), frozenset(marks)))
    return held


def _whose(seat: Seat, cards: Cards, trait: Trait) -> Seat | None:
    return _holding(seat, (qualified(cards, (trait,)),))


def opposite(trait: Any) -> Any:
    return replace(trait, negated=not trait.negated) if isinstance(trait, Trait) else None


def qualified(cards: Cards, traits: tuple[Trait, ...]) -> Cards:
    return replace(cards, traits=cards.traits + traits)
