"""The grammar of conditions and times: "if ...", "with ...", "on my next turn"."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
    HOW_MANY,
    ME,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Place,
    Pronoun,
    Seat,
)
from .chart import Grammar
from .clauses import extended, finished, provided

_TURN = "turn|round"


_IF = (
    "if|when|while|whenever|as_long_as|even_if|even_when|even_though|though|although"
    "|provided|provided_that|assuming|suppose|supposing|given|given_that|because|since"
    "|right_when|the_moment|as_soon_as|even_while|now_that"
)
_AFTER = "after|once|even_after|right_after|immediately_after|just_after"


def add_conditions(grammar: Grammar) -> None:
    add = grammar.add
    add("statement", "<clause>", lambda clause: None if "asked" in clause.marks else (clause,))
    link = "and|but|,|,_and|,_but|then|,_then|while"
    add("statements", "<statement>", lambda clauses: clauses)
    add("statements", f"<statements> {link} <statement>", lambda some, more: some + more)
    add("statements", f"<statements> {link} <mark>* <verbal> <manner>*", _same_subject)
    add("statements", f"<statements> {link} <seat> do|have @not?", _likewise)
    add("statements", "<statements> and|and_then|then|,_then <numeral> more <manner>?", _more_of_it)
    add("manner", "with|and no <outcome>", Extra("usual"))
    add("manner", "without a|an? <outcome>", Extra("usual"))
    add(
        "extra",
        "after <amount>",
        lambda a: Extra("suffered", a) if a.measure.kind in ("unit", "state") else None,
    )
    add("extra", "given <thing>", lambda things: Extra("with", (things,)), 1)
    add("extra", "after <sorts>", lambda sorts: provided(Clause("get", (sorts,))))
    add("extra", f",? {_IF} <statements>", lambda clauses: Extra("if", clauses))
    add("extra", f",? {_AFTER} <statements>", _earlier)
    add("extra", f"{_AFTER} <gerunds>", _earlier)
    add("extra", "where <statements>", lambda clauses: Extra("if", clauses), 1)
    add("extra", "the|a first_time that? <statements>", lambda clauses: Extra("if", clauses))
    add("extra", ",? counting|including <cards>", lambda cards: Extra("counting", cards))
    add("extra", "instead_of|rather_than <thing>", lambda thing: Extra("before_that", thing))
    add("extra", "instead_of|rather_than <gerund>", lambda clause: Extra("before", clause))
    add("extra", "at|on|upon|during <outcomes>", lambda outcome: Extra("outcome", outcome), 1)
    add("gerunds", "<gerund>", lambda clause: (clause,))
    add("gerunds", "<gerunds> and|and_then|then <gerund>", lambda some, one: (*some, one))
    by = "by|when|while|on|upon|from|for|despite"
    add("extra", f"{by} <gerunds>", lambda clauses: Extra("if", clauses))
    add(
        "extra",
        "when|if|once|after|while <done>",
        lambda c: provided(replace(c, subject=Pronoun("it"))),
    )
    add("extra", "when|if|while <adjective>", lambda trait: provided(Clause("be", (trait,))))
    add("extra", "when|if|while at <amount>", lambda amount: provided(Clause("have", (amount,))))
    add("extra", "without <gerund> first?", lambda c: provided(replace(c, marks=c.marks | {"not"})))
    add("extra", "before <thing>", lambda thing: Extra("before_that", thing), 1)
    add(
        "manner",
        "through|past|despite <cards>",
        lambda cards: provided(Clause("exist", (cards,))),
        1,
    )
    add("extra", "before <gerund>", lambda clause: Extra("before", clause))
    add("extra", "before <statement>", lambda clauses: Extra("before", clauses[0]))
    add("extra", "to|in_order_to <infinitive>", lambda clause: Extra("purpose", clause))
    add(
        "extra",
        "for <subject> to <infinitive>",
        lambda s, c: Extra("purpose", replace(c, subject=s)),
    )
    same = f"on|in|during? the|that same? {_TURN}"
    add("extra", f"{same} that|when|in_which? <statements>", lambda cs: Extra("if", cs))
    add("extra", f"{same} as <gerunds>", lambda clauses: Extra("if", clauses))
    add("extra", f"on|in? the {_TURN} after <statements>", lambda cs: Extra("turn_after", cs))
    ending = f"at the end of a|the {_TURN} that|when|in_which? <statements>"
    add("extra", ending, lambda cs: Extra("if", (*cs, Clause("when", extras=(Extra("turn_end"),)))))
    add(
        "extra",
        "in_response_to <seat> <gerund>",
        lambda s, c: Extra("answered", replace(c, subject=s)),
    )
    add("extra", "the|a second_time that? <statement>", _second_time)
    add("extra", "in_response_to|against|during <deed>", lambda deed: Extra("answering", deed))
    add("extra", "after|following <deed>", lambda deed: Extra("on", (deed,)), 1)
    add("extra", "<manner>", lambda extra: extra)
    add("extra", "if|when? going|playing <ordinal>", lambda n: provided(Clause("first", (n,))))
    add("extra", "as the? <ordinal> player", lambda n: provided(Clause("first", (n,))))
    add(
        "extra",
        "in_response_to|against <gerund>",
        lambda clause: Extra("answered", replace(clause, subject=Seat("opponent"))),
    )
    for word in ("with", "without", "from", "for", "by", "at", "on", "to", "against", "in"):
        said = {"with": "with|using|even_with", "from": "from|out_of|off"}.get(word, word)
        add("manner", f"{said} <possessions>", lambda t, w=word: Extra(w, t), 1)
    add("manner", "in the_same|one|a_single <deed_noun>", lambda deed: Extra("in", (deed,)))
    add("manner", "for|by|with|on|at a|an? <number>", lambda count: Extra("number", count), 1)
    add("manner", "<located>", lambda place: Extra("where", place), 1)
    add("manner", "for a|my <zone>", lambda zone: Extra("where", Place(zone)), 2)
    add(
        "manner",
        "with an? empty <zone>",
        lambda zone: provided(Clause("empty", subject=Place(zone))),
    )
    add(
        "manner",
        "from|on|onto|into an empty <zone>",
        lambda z: provided(Clause("empty", subject=Place(z))),
    )
    add("manner", "alone|by_itself|on_its_own", Extra("alone"))
    add("manner", "together|at_once|at_the_same_time|at_a_time|simultaneously", Extra("together"))
    add(
        "manner",
        "by_default|normally|at_all|now|in_general|as_normal|too|as_well|usually|anyway",
        Extra("plain"),
    )
    add("manner", "afterwards|after|after_that", Extra("afterwards"))
    add("manner", "without <cards> or <cards>", lambda *cards: Extra("without", cards))
    add("manner", "at_most|max|maximum|at_maximum", Extra("extreme", "most"))
    add("manner", "at_least|minimum|at_minimum", Extra("extreme", "least"))
    add("manner", "against <seat>", lambda seat: Extra("against_seat", seat))
    add("extra", "if|when <seat> can|be_able_to|be_able", lambda _: Extra("if_able"))
    add(
        "premise",
        "<seat> have|can_make a legal? <deed_noun> <located>? ,",
        lambda *_: Extra("if_able"),
    )
    add("extra", "if|when <seat> have <word>", _if_one)
    add("extra", "after|following <thing>", lambda cards: Extra("on", (cards,)), 1)
    add("manner", "with a full <zone>", lambda zone: provided(Clause("full", subject=Place(zone))))
    add("manner", "as a|an legal|valid? <deed_noun>", lambda deed: Extra("as", (deed,)))
    add("manner", "with_each_other|each_other|at_that_point", Extra("plain"), 1)
    add("manner", "from <seat>", lambda seat: Extra("against_seat", seat), 1)
    add("manner", "to <seat>", lambda seat: Extra("to", (seat,)), 1)
    add("manner", "in|into <deed>", lambda deed: Extra("in", (deed,)), 1)
    add("manner", "on|with|from a|an? <outcome>", lambda outcome: Extra("outcome", outcome))
    add("manner", "in_total|total|altogether|in_all|overall", Extra("total"))
    add("manner", "directly", Extra("plain"), 1)
    add("manner", "for_free|free", Extra("free"))
    playing = "in|with|for|against|during|of|when_playing|playing|if_i_play"
    mode = "game|mode|match|challenge|variant|format|version|play|rules"
    add(
        "manner",
        f"{playing}? a|an|the? <setting> {mode}?",
        _setting,
    )
    add("manner", f"in|with|for|against a|an|the? <setting> <setting> {mode}?", _setting)
    add(
        "manner",
        f"in|for a? <setting> {mode} of <numeral>",
        lambda s, n: _setting(s, ("players", n)),
    )
    add("manner", "per player|person", Extra("per_player"))


def _earlier(clauses: tuple[Clause, ...]) -> Extra:
    """A bare move that is said to come first is not the means of the one that is asked about."""
    bare = len(clauses) == 1 and not clauses[0].objects and not clauses[0].extras
    if bare and any(frame.kind == "action" for frame in clauses[0].frames):
        clauses = (extended(clauses[0], Extra("plain")),)
    return Extra("if", clauses)


def _likewise(some: tuple[Clause, ...], seat: Any, negation: Any) -> Any:
    """ "If I have one and they don't"."""
    last = some[-1]
    if last.verb != "have" or last.extras or ("not" in last.marks) == bool(negation):
        return None
    return (*some, replace(last, subject=seat, marks=last.marks ^ {"not"}))


def _more_of_it(some: tuple[Clause, ...], number: int, when: Extra | None) -> Any:
    """ "It takes 2 damage, and then 3 more"."""
    last = some[-1]
    if not last.frames or last.extras or sum(isinstance(e, Count) for e in last.objects) != 1:
        return None
    objects = tuple(Count(number) if isinstance(e, Count) else e for e in last.objects)
    subject = Pronoun("it") if isinstance(last.subject, Cards) else last.subject
    return (*some, replace(last, subject=subject, objects=objects, extras=(when,) if when else ()))


def _if_one(_: Any, word: Any) -> Extra | None:
    return Extra("if_able") if word.text == "one" else None


def _second_time(clauses: tuple[Clause, ...]) -> Extra:
    return provided(extended(clauses[0], Extra("times", Count(2)), Extra("last_only")))


def _setting(*pairs: tuple[str, int | str]) -> Extra:
    return Extra("setting", pairs)


def _same_subject(some: tuple[Clause, ...], marks: Any, verbal: Clause, more: Any) -> Any:
    subject = some[-1].subject
    marks = marks or (("be",),) * (
        "be" in verbal.needs and verbal.form == "ed"
    )  # "is hit and hurt"
    clause = finished(verbal, Pronoun("it") if isinstance(subject, Cards) else subject, marks)
    return clause and (*some, extended(clause, *more))


def add_times(grammar: Grammar) -> None:
    add = grammar.add
    on = "on|in|during"
    add("manner", f"{on} <owner> {_TURN}", lambda owner: Extra("turn", owner))
    add("manner", "out_of_turn|outside_my_turn|outside_of_my_turn", Extra("turn", Seat("other")))
    add("manner", f"{on}? the? very? first {_TURN} of_the_game?", Extra("first_turn"))
    add("manner", f"{on} {_TURN} one", Extra("first_turn"))
    add("manner", f"{on} <owner> very? first {_TURN}", lambda owner: Extra("first_turn", owner))
    add("manner", f"{on}? this|that|the_same|that_same|this_same {_TURN}", Extra("this_turn"))
    add("manner", f"later in? this|that|the_same|the {_TURN}", Extra("this_turn"))
    add("manner", f"{on} a|one|a_single {_TURN}", Extra("each_turn"))
    add("manner", f"{on}? each|every|per|a {_TURN}", Extra("each_turn"))
    add("manner", f"{on}|to|into|for|until|till? the? next|following round", Extra("next_turn", ME))
    add(
        "manner",
        "before everyone|each_player|every_player have had|taken a turn",
        Extra("first_turn"),
    )
    add("manner", "between_rounds", Extra("next_turn", ME))
    add("manner", "for|before my first turn", Extra("start"))
    add("manner", "for|as my|the opening|starting|first hand", Extra("start"))
    later = "next|following|later turn"
    add("manner", f"{on}|to|into|for|until|till? the|a? {later}", Extra("next_turn"))
    add("manner", f"{on}|to|into|for|until <owner> {later}", lambda o: Extra("next_turn", o))
    add("manner", "between_turns|from_turn_to_turn|across_turns|for_later", Extra("next_turn"))
    add("manner", f"{on}? the|my|a|an? last|previous|earlier {_TURN}", Extra("last_turn"))
    add("manner", "at|by|after the? end of the|a|each|every? turn", Extra("turn_end"))
    add("manner", f"at|by|after the? end of <owner> {_TURN}", lambda o: Extra("turn_end", o))
    add("manner", f"after <owner> {_TURN}", lambda owner: Extra("turn_end", owner))
    add("manner", "after the|this turn", Extra("turn_end"))
    start = "at|in|for|from the? start|beginning"
    add("manner", f"{start} of the|a|each|every? turn", Extra("turn_start"))
    add("manner", f"{start} of <owner> {_TURN}", lambda owner: Extra("turn_start", owner))
    add("manner", f"{start} of_the_game|of_a_game|of_play?", Extra("start"))
    add("manner", "to_start_with|to_start|to_begin_with|initially|at_first", Extra("start"))
    add("manner", "to_start_the_game|at_game_start", Extra("start"))
    add("manner", "at|during|in|after the? setup|set_up", Extra("start"))
    add("manner", "at|after|by|on the? <moment>", lambda name: Extra("on", (Deed(name),)))
    add("manner", "in the game|box", Extra("box"))
    add("manner", "immediately|right_away|straight_away|instantly", Extra("at_once"))
    add("manner", f"{on}|at the|my|a|each|your|his|their? <phase>", lambda p: Extra("phase", p))
    add("manner", "after|at_the_end_of the? <phase>", lambda phase: Extra("phase", phase), 1)
    add("manner", "after one|a turn ends|passes?", Extra("turn_end"))
    add("manner", "again|a_second_time|twice|more_than_once|twice_over", Extra("times", Count(2)))
    add("manner", "for the first time", Extra("plain"))
    add("manner", f"{on} the middle of <owner> turn", lambda owner: Extra("turn", owner))
    add("manner", "at the end of_the_game?", Extra("game_end"))
    add("manner", "at? end of turn", Extra("turn_end"))
    add("manner", "first", Extra("first"), 1)
    add(
        "extra",
        "when|once|after|if <owner>? the|this? turn ends|is_over",
        lambda o: Extra("turn_end", o),
        -1,
    )
    add("manner", "once", Extra("times", Count(1)))
    add("manner", "<count> times", lambda count: Extra("times", count))
    add("manner", "how often", Extra("times", HOW_MANY))
    add("manner", "per|each|every|in_a|in_one|in_the_same|a <period>", lambda p: Extra("per", p))
    add("manner", "per|in_one|in_the_same|in_a_single|in_each <container>", _within)


def _within(container: Any) -> Extra:
    return Extra("where", container) if isinstance(container, Place) else Extra("in", (container,))
