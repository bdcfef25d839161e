"""The grammar of what players say before they ask: "just bought it, ...", "it's my turn, ..."."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Measure,
    Place,
    Pronoun,
    Seat,
)
from .chart import Grammar
from .clauses import extended, finished, provided


def add_remarks(grammar: Grammar) -> None:
    _without_subject(grammar)
    _occasions(grammar)
    add = grammar.add
    add("clause", "only <seat> have <possessions>", lambda s, t: Clause("alone_has", t, subject=s))
    add("statement", "<seat> have <had> <manner>?", _leading)
    add(
        "seat_noun",
        "the player|one with|who_has <had>",
        lambda a: Seat("any", clauses=_leading(Pronoun("who"), a)),
    )
    add("extra", "before <owner> <measure> resolve|is_resolved|is_used|is_spent", _unspent)
    add("premise", "<statements>", lambda clauses: Extra("run_on", clauses), 3)
    add("clause", "<seat> want|try|plan|wish to <infinitive>", _wanting)
    add("clause", "<seat> be trying|going|about to <infinitive>", _wanting)
    add("clause", "<cards> is the only <nominal> <located>? <held>? <located>?", _only)
    add("clause", "<cards> is <owner> only <nominal>", lambda c, o, k: _only(c, k, None, o, None))
    add("held", "that? <seat> have", lambda seat: seat)
    add("clause", "<cards> is sitting|lying|standing <located>", _lying)
    add("located", "sitting|lying|standing <located>", lambda place: place)
    add("clause", "<cards> is next_to|beside|behind|alongside <thing>", _beside)
    add("clause", "<cards> is|are? <guarding>", _guarding)
    add("guarding", "<word>", lambda word: word.stem if word.form == "ing" else None)
    add("clause", "<cards> says|reads <trait>", lambda c, t: Clause("have", (t,), subject=c))


def _without_subject(grammar: Grammar) -> None:
    add = grammar.add
    add("premise", "<mark>* <verbal> <manner>* ,", _mine, 2)
    add("premise", "<gerund> ,", lambda clause: provided(replace(clause, subject=ME)), 1)
    add("premise", "<possessions> <manner>* ,", _had, 3)
    add(
        "premise",
        "<deed> <manner>* ,",
        lambda d, more: provided(Clause("when", extras=(*more, Extra("on", (d,))))),
        2,
    )
    add("premise", "no <outcome> ,", Extra("plain"), 1)
    add("extra", "holding <possessions>", lambda things: provided(in_hand(things, ME)))


def _mine(marks: Any, verbal: Clause, more: tuple[Extra, ...]) -> Extra | None:
    clause = finished(verbal, ME, marks) if verbal.form == "ed" and not verbal.needs else None
    return provided(extended(clause, *more)) if clause else None


def _had(things: tuple[Any, ...], more: tuple[Extra, ...]) -> Extra:
    return Extra("listed", (Clause("have", things, subject=ME, extras=more),))


def in_hand(things: tuple[Any, ...], subject: Any = None) -> Clause:
    return Clause("have", things, subject=subject, marks=frozenset({"held"}))


def _occasions(grammar: Grammar) -> None:
    """Statements of when it is, or of how the game is played, stand for the phrases that say so."""
    add = grammar.add
    add("statement", "<occasion>", lambda extras: (Clause("when", extras=extras),))
    first = (Extra("first_turn"),)
    add("occasion", "it is the|my very? first turn|round of_the_game?", first)
    add("occasion", "it is turn|round one of_the_game?", first)
    add("occasion", "it is the|my <phase>", lambda phase: (Extra("phase", phase),))
    add("occasion", "<seat> be in the|my <phase>", _in_phase)
    add("occasion", "<owner> turn is ending|over", lambda owner: (Extra("turn_end", owner),))
    add("occasion", "it is the end of <owner> turn", lambda owner: (Extra("turn_end", owner),))
    add("occasion", "we be just? setting_up|starting|beginning", (Extra("start"),))
    add("occasion", "i|we be? play <manner>", lambda extra: _settings(extra))
    add("occasion", "<setting> be play <manner>?", _several_play)
    add("occasion", "there be <setting> <manner>?", _several_play)


def _in_phase(seat: Any, phase: str) -> tuple[Extra, ...] | None:
    return (Extra("phase", phase),) if seat == ME else None


def _settings(*extras: Extra | None) -> tuple[Extra, ...] | None:
    said = tuple(each for each in extras if each)
    return said if all(each.kind in ("setting", "against_seat") for each in said) else None


def _several_play(pair: tuple[str, int], more: Extra | None) -> tuple[Extra, ...] | None:
    return _settings(Extra("setting", (pair,)), more)


def _leading(seat: Any, amount: Amount, when: Extra | None = None) -> Any:
    return (Clause("have", (amount,), subject=seat),) if when in (None, Extra("game_end")) else None


def _unspent(owner: Any, measure: Measure) -> Extra:
    return provided(Clause("have", (Amount(Count(1), measure),), subject=owner))


def _wanting(seat: Any, clause: Clause) -> Clause:
    return Clause("when", extras=(Extra("purpose", replace(clause, subject=seat)),))


def _only(
    cards: Cards, kind: Cards, place: Place | None, seat: Any, later: Place | None
) -> Clause | None:
    if kind.name or kind.clauses or (place and later):
        return None
    one = replace(
        cards,
        place=cards.place or place or later,
        traits=cards.traits + kind.traits,
        sole=kind.traits,
    )
    alone = (Extra("alone"),) * (seat in (None, ME))
    return Clause("have", (one,), subject=seat or ME, extras=alone)


def _lying(cards: Cards, place: Place) -> Clause:
    return Clause("be", (place,), subject=cards)


def _beside(cards: Cards, other: Any) -> Clause | None:
    return None if isinstance(other, Seat) else Clause("beside", (other,), subject=cards)


def _guarding(cards: Cards, stem: str) -> Clause:
    """ "It is flying" says that a card with that flag or keyword is there."""
    return Clause("acting", (stem,), subject=cards)
