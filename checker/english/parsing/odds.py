"""The grammar of chances: of a roll, of a draw, and of whatever a move may lead to."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import Cards, Clause, Extra, Place, Query, Several, Trait
from .chart import Grammar

_DIE = "a|an|the|one|my|a_single"


def add_odds(grammar: Grammar) -> None:
    add = grammar.add
    chance = "what_is? the|my? chance|odds|probability|likelihood"
    for opening in (f"{chance} of", "how likely is"):
        add("asking", f"{opening} <chancy>", _chance)
    add("asking", f"{chance} of <gerund>", _chance)
    add("asking", "what chance is there that <statement>", lambda clauses: _chance(clauses[0]))
    add("asking", "what chance is there of <gerund>", _chance)
    add("asking", "what chance do <seat> have of <gerund>", _likely)
    add("asking", f"{chance} to <infinitive>", _chance)
    add("asking", f"{chance} that|of? <statement>", lambda clauses: _chance(clauses[0]))
    add("asking", "how likely is it that? <statement>", lambda clauses: _chance(clauses[0]))
    add("asking", "how likely is <subject> to <infinitive>", _likely)
    add("chancy", "<outcomes>", lambda clause: clause)
    add("chancy", "<deed>", lambda deed: Clause("happen", subject=deed), 2)
    add("chancy", "<drawn>", lambda cards: Clause("draw", (cards,)), 2)
    _dice(grammar)
    _draws(grammar)


def _chance(clause: Clause) -> Query:
    return Query("chance", clause)


def _likely(subject: Any, clause: Clause) -> Query:
    return _chance(replace(clause, subject=subject))


def _dice(grammar: Grammar) -> None:
    add = grammar.add
    add("outcomes", "a|an? <outcome>", lambda clause: clause)
    add("outcomes", "either? <face> or <face>", lambda *each: Clause("either", each))
    add("face", "a|an? <outcome>", lambda clause: clause)
    add("face", "a|an? natural? <number>", lambda count: Clause("pick", (count,)))
    add("verbal", "@roll|get|score <outcomes>", lambda word, it: replace(it, form=word.form))
    add("die", f"{_DIE}? die|dice? roll|check|die|throw", True)
    add("clause", "<die> is <outcomes>", lambda _, clause: clause)
    add("manner", "on|with|in <die>", Extra("die"))
    add("asking", "how many sides|faces do <die> have", Query("tally", "faces"))
    add("asking", "how many sides|faces be on <die>", Query("tally", "faces"))


def _draws(grammar: Grammar) -> None:
    add = grammar.add
    add("drawn", "<cards>", lambda cards: cards)
    add("drawn", "<trait>", lambda trait: Cards(traits=(trait,)), 1)
    add("drawn", "either? <cards> or <cards>", lambda *each: Several(each, either=True))
    add("drawn", "either? <trait> or <trait>", _either)
    add("verbal", "@draw|turn_up <drawn>", lambda w, c: Clause("draw", (c,), form=w.form), 3)
    add("manner", "off|from the top of <place>", lambda place: Extra("where", place))
    add("top_card", "the|a|my top|first|next? <nominal> of|in|from|off <place>", _from)
    dealt = "dealt|drawn|revealed|flipped|turned_over|i_draw|we_draw|i_am_dealt"
    add("top_card", f"the|a|my top|first|next <nominal> {dealt}?", lambda cards: cards)
    add("top_card", "the|a first|next? <nominal> <seat> reveal|draw|turn_over", lambda c, _: c)
    add("clause", "<top_card> <located>? is <drawn>", _is_drawn)


def _either(*traits: Trait) -> Several:
    return Several(tuple(Cards(traits=(each,)) for each in traits), either=True)


def _from(cards: Cards, place: Place) -> Cards:
    return replace(cards, place=place)


def _is_drawn(top: Cards, place: Place | None, what: Any) -> Clause | None:
    if top.plural or top.name or (place and top.place):
        return None
    return Clause("draw", (what,), subject=replace(top, place=top.place or place))
