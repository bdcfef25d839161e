"""The grammar of clauses, conditions and questions, in any game."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rulelawyer.checker.english.chart import Grammar
from rulelawyer.checker.english.meaning import (
    ANY,
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Deed,
    Extra,
    Measure,
    Place,
    Pronoun,
    Query,
    Seat,
)
from rulelawyer.checker.english.nouns import EXTREMES
from rulelawyer.checker.english.words import Word

_MARKS = {
    "": "still|also|even|really|actually|normally|usually|legally|then|now|already|automatically",
    "do": "do|will|would|shall",
    "can": "can|could|may|might|get_to",
    "able": "able_to|allowed_to|permitted_to",
    "must": "must|should|have_to|need_to|have_got_to",
    "forced": "required_to|forced_to|obliged_to|supposed_to",
    "not": "not|never|no_longer",
    "have": "have",
    "be": "be|get|become",
    "just": "just",
    "only": "only",
    "ever": "ever",
}
_COMPARISONS = {
    "=": "equal_to|the_same_as|tied_with",
    ">": "more_than|higher_than|greater_than|bigger_than|above",
    "<": "less_than|lower_than|smaller_than|fewer_than|below",
}
_TURN = "turn|round"
_IF = (
    "if|when|while|after|once|whenever|as_long_as|even_if|even_when|even_though|though|although"
    "|provided|provided_that|assuming|suppose|supposing|given|given_that|because|since|even_after"
    "|right_after|immediately_after|just_after|as_soon_as|even_while|now_that"
)
# The verbs that any game has, with the words and objects that each takes.
_VERBS = {
    "have": ["have|have_got|hold|control|own|contain|include <possessions>", "have <place>"],
    "start": [
        "start|begin|open the_game|a_game|off|out? with|at|on <possessions>",
        "start|begin the_game? with|at|on <number>",
        "start|begin the_game? <where>",
    ],
    "need": ["need|require|take <possessions>", "cost me|you? <price>"],
    "get": ["get|receive <cards>"],
    "enter": ["come|go into|onto <place>", "enter <place>"],
    "reduce": ["reduce|bring|take|drop|knock|put <seat> down? to <amount>"],
    "cause": [
        "make|let|force|cause|allow <seat> to? <infinitive>",
        "let|allow <cards> to? <infinitive>",
    ],
    "prevent": ["stop|prevent|keep|block <thing> from? <gerund>"],
    "withstand": ["survive <amount>"],
    "gain": ["gain|get|receive|earn|score|make|generate|recover|regain|collect <amount>"],
    "drop": ["lose|take|suffer|pay|spend <amount>"],
    "give": [
        "give|provide|grant|produce|add|yield|generate me|you|us? <amount>",
        "deal|do <amount>",
    ],
    "grant": ["give|grant <seat> <amount>"],
    "work": ["work|trigger|activate|fire|apply|go_off"],
    "spend": ["use|spend <amount> to <infinitive>", "use|spend <amount> for|on|as <deed>"],
    "add": ["count|add|contribute|go toward|towards|to|against|for|in <quantity>"],
    "affect": ["work|apply on|with|for|to <affected>", "affect|boost|increase <affected>"],
    "multiply": ["double|triple|multiply <affected>"],
    "undergo": ["take|suffer|receive <deed>"],
    "stack": ["stack|combine|add_up", "stack|combine with <stacked>"],
    "choose": ["choose|pick|decide|select <deed>"],
    "heal": ["heal|recover"],
    "go": ["go|go_back|return|end_up|move <where>", "end_up <located>"],
    "stay": [
        "stay|remain|carry_over|last|persist|roll_over|stick_around|carry",
        "stay|remain <located>",
        "stay|remain <adjective>",
    ],
    "leave": ["reset|disappear|go_away|expire|wear_off|vanish", "leave <place>"],
    "keep": [
        "keep|save|bank|carry_over|retain|hold_on_to|hold_onto|hang_on_to <kept>",
        "carry <kept> over",
    ],
    "forfeit": ["lose <kept>"],
    "use": ["use|activate <thing>", "use|activate <cards> 's ability"],
    "win": ["win the_game?"],
    "lose": ["lose the_game?"],
    "survive": ["survive|live|stay_alive"],
    "reach": ["go|rise|climb|heal|drop|fall|reach|get to? <bound>"],
    "be": ["count|act as <thing>", "belong to <belonging>"],
    "pick": ["roll|throw a|an? natural? <number>"],
    "put": ["put|run|use|play|include <thing>"],
    "first": ["go|play|move <ordinal>", "take|get|have the <ordinal> turn"],
}


def add_sentences(grammar: Grammar) -> None:
    _verbs(grammar)
    _clauses(grammar)
    _conditions(grammar)
    _times(grammar)
    _questions(grammar)


def _verbs(grammar: Grammar) -> None:
    add = grammar.add
    for mark, said in _MARKS.items():
        add("mark", f"@{said}", lambda word, m=mark: (m, "past") if word.form == "ed" else (m,))
    for verb, patterns in _VERBS.items():
        for pattern in patterns:
            add("verbal", f"@{pattern}", _general(verb), verb not in ("pick", "forfeit"))
    add("verbal", "<framed>", lambda clause: clause)
    be = frozenset({"be"})
    for complement in ("adjective", "thing", "located", "number", "what", "deed", "quantity"):
        add("verbal", f"<{complement}>", lambda it: Clause("be", (it,), needs=be), 1)
    add("verbal", "at|on|down_to <amount>", lambda it: Clause("have", (it,), needs=be), 1)
    inside = frozenset({"in"})
    add("verbal", "in <deed>", lambda it: Clause("be", (it,), marks=inside, needs=be), 1)
    add("verbal", "allowed|permitted in|per <deed>", _allowed)
    add(
        "verbal",
        "possible? in|with|from <thing>",
        lambda t: Clause("be", (Extra("in", (t,)),), needs=be),
        1,
    )
    for sign, said in ((">", "more|higher|greater"), ("<", "less|fewer|lower")):
        add("than", said, sign)
    add(
        "verbal",
        "@have a? <than> <column> than <cards>",
        lambda w, *p: Clause("exceed", p, form=w.form),
    )
    add("affected", "<cards> damage?", lambda cards: cards)
    add("affected", "<deed> damage?", lambda deed: deed)
    add("affected", "the? damage of|from|on <affected>", lambda it: it)
    add("affected", "the|my|all|all_the? damage", "damage")
    add("subject", "a|an? <outcome>", lambda outcome: outcome, 1)
    add("verbal", "=hit|struck by|with <deed>", lambda it: Clause("undergo", (it,), needs=be), 1)
    add("verbal", "@go in|into <place>", lambda w, p: Clause("belong", (p,), form=w.form), 2)
    add("verbal", "@go in|into <deed>", lambda w, d: Clause("belong", (d,), form=w.form), 2)
    add(
        "asking",
        "what is <seat> on|at|down_to|left_with",
        lambda s: Query("clause", Clause("now", subject=s)),
    )
    add("asking", "how many|much is left", Query("clause", Clause("now")))
    add(
        "asking",
        "how many|much do <thing> have left?",
        lambda s: Query("clause", Clause("now", subject=s)),
    )
    add("asking", "how many phases|steps is there? in a|each|one|my turn", Query("phases"))
    add("asking", "how many phases|steps do a|each|one|my turn have", Query("phases"))
    add("stacked", "<cards>", lambda cards: cards)
    add("stacked", "a|an? <outcome>", lambda outcome: outcome)
    add("verbal", "=used|spent|lost|drained|hit|taken up? before <quantity>", _sooner, 1)
    add("verbal", "=used|spent|lost|drained up? first", Clause("sooner", (None,), needs=be), 1)
    add("verbal", "@go|drain before <quantity>", _general("sooner"), 1)
    add(
        "verbal",
        "=removed|banished|exiled from the game",
        Clause("go", (Place("nowhere"),), needs=be),
        1,
    )
    add(
        "verbal",
        "@leave the game",
        lambda word: Clause("go", (Place("nowhere"),), form=word.form),
        1,
    )
    add("verbal", "=used|spent to <infinitive>", lambda c: Clause("spent", (c,), needs=be), 1)
    add("verbal", "@play the_game|this_game?", lambda word: Clause("join", form=word.form), 2)
    add("verbal", "=played", Clause("join", needs=be), 2)
    for sign, said in _COMPARISONS.items():
        add(
            "verbal", f"{said} <quantity>", lambda q, s=sign: Clause("compare", (s, q), needs=be), 1
        )
    add(
        "verbal",
        "@equal|match|tie <quantity>",
        lambda w, q: Clause("compare", ("=", q), form=w.form),
    )
    add("verbal", "@exceed|beat <quantity>", lambda w, q: Clause("compare", (">", q), form=w.form))
    add("clause", "<quantity> and <quantity> is|are? =equal|tied|the_same|even", _equal)
    add("clause", "<owner> only other? <nominal> <located>? is <cards>", _only_card)
    add("clause", "<mark>* the|this game <mark>* <verbal>", _of_the_game, 1)
    add("price", "<amount>", lambda amount: amount)
    add("price", "how much", Amount(HOW_MANY, Measure("player", "")))
    add("price", "anything|something", Amount(ANY, Measure("player", "")))
    add("verbal", "@pay <price>?", lambda w, p: Clause("pay", (p,), form=w.form), 2)
    add("verbal", "=dealt <cards>", lambda it: Clause("start", (it,), needs=be), 1)
    add("verbal", "=dealt out? to <seat>", lambda it: Clause("dealt", (it,), needs=be), 1)
    add("verbal", "=dealt|laid_out|placed|put <where>", lambda p: Clause("be", (p,), needs=be), 2)
    add("verbal", "left|remaining|left_over", Clause("left", needs=be), 1)
    add(
        "verbal",
        "<amount>",
        lambda it: Clause("have", (it,), needs=be) if _printed(it) else None,
        2,
    )
    add("verbal", "worth <amount>", lambda it: Clause("give", (it,), needs=be), 2)
    add("verbal", "out|eliminated of|from the game", Clause("lose", needs=be), 1)
    add("verbal", "@discard <place>", _discards, 2)
    add(
        "verbal",
        "left|face_up|available|showing <located>",
        lambda it: Clause("be", (it,), needs=be),
        1,
    )
    add("verbal", "legal|valid|allowed|ok|okay|permitted", Clause("legal", needs=be), 1)
    add("verbal", "a|an? legal|valid <place>", lambda it: Clause("legal", (it,), needs=be), 1)
    add("verbal", "allowed|permitted <located>", _allowed, 1)
    add("verbal", "allowed|permitted <possessions>", lambda t: _allowed(*t, verb="have"), 1)
    add("verbal", "@survive <deed>", _survives, 1)
    add("verbal", "@roll|get|score a|an? <outcome>", lambda word, it: replace(it, form=word.form))
    add("verbal", "empty", Clause("empty", needs=be), 1)
    add("verbal", "needed|required", Clause("needed", needs=be), 1)
    add("verbal", "enough", Clause("enough", needs=be), 1)
    add("verbal", "alive|still_in_the_game", Clause("survive", needs=be), 1)
    add("verbal", "=lost|reset|wasted|cleared|removed", Clause("leave", needs=be), 1)
    add("verbal", "=kept|saved|carried_over", Clause("stay", needs=be), 1)
    add("verbal", "=put|placed|sent|returned|moved <where>", _sent, 1)
    add("verbal", "@run out of cards?", lambda word: Clause("empty", form=word.form), 1)
    add("verbal", "@run out", lambda word: Clause("empty", form=word.form), 1)
    add("verbal", "@reach|hit|drop_to|fall_to|go_to|get_to <amount>", _general("arrive"), 1)
    add("verbal", "=reduced|brought to <amount>", lambda a: Clause("arrive", (a,), needs=be), 1)
    add("verbal", "<ordinal>", lambda place: Clause("first", (place,), needs=be), 1)
    add("adjective", "<trait>", lambda trait: trait)
    add("adjective", "<trait_adjective>", lambda trait: trait)
    add("adjective", "<seat_trait>", lambda trait: trait)
    add("adjective", "of? <likeness>", lambda trait: trait)
    add("belonging", "the? <trait> <column>?", lambda trait, _: trait)
    add("belonging", "<what>", lambda what: what)
    add("kept", "<quantity>", lambda quantity: quantity)
    add("kept", "<thing>", lambda thing: thing)
    add("bound", "<number>", lambda count: count)
    add("bound", "<amount>", lambda amount: amount)
    add("bound", "negative", Count(-1, "<="))


def _general(verb: str) -> Any:
    def clause(word: Word, *objects: Any) -> Clause:
        flat = objects[0] if objects and isinstance(objects[0], tuple) else objects
        return Clause(verb, flat, form=word.form)

    return clause


def _sooner(other: Any) -> Clause:
    return Clause("sooner", (other,), needs=frozenset({"be"}))


def _equal(one: Any, other: Any) -> Clause:
    return Clause("compare", ("=", other), subject=one)


def _only_card(owner: Any, kind: Cards, place: Place | None, cards: Cards) -> Clause | None:
    one = replace(cards, place=cards.place or place, traits=cards.traits + kind.traits)
    return None if kind.name or kind.clauses else Clause("have", (one,), subject=owner)


def _of_the_game(before: Any, after: Any, verbal: Clause) -> Clause | None:
    return _clause(before, ME, after, verbal) if verbal.verb in ("join", "need") else None


def _printed(amount: Amount) -> bool:
    return amount.measure.kind == "column"


def _discards(word: Word, place: Place) -> Clause:
    return Clause("forfeit", (Cards(place=place),), form=word.form)


def _survives(word: Word, deed: Any) -> Clause:
    return Clause("survive", extras=(Extra("on", (deed,)),), form=word.form)


def _allowed(*objects: Any, verb: str = "be") -> Clause:
    return Clause(verb, objects, marks=frozenset({"can", "in"}), needs=frozenset({"be"}))


def _sent(place: Place) -> Clause:
    return Clause("go", (place,), needs=frozenset({"be"}))


def finished(clause: Clause, subject: Any, *runs: tuple[tuple[str, ...], ...]) -> Clause | None:
    """The clause with its subject, if the auxiliaries fit the form of its verb."""
    said = [mark for run in runs for marks in run for mark in marks if mark]
    for adjective, modal in (("able", "can"), ("forced", "must")):
        if adjective in said:
            if "be" not in said:
                return None
            said.remove("be")
            said[said.index(adjective)] = modal
    marks = set(said)
    if said.count("not") > 1 or {"can", "must"} <= marks or not clause.needs <= marks:
        return None
    spare = marks - clause.needs
    if "be" in spare and clause.form != "ing":
        return None
    if "have" in spare and clause.form != "ed" and "be" not in marks:
        return None
    if clause.form == "ed" and not clause.needs and spare & {"do", "can", "must"}:
        return None
    if "have" in marks or (clause.form == "ed" and "be" not in marks):
        spare.add("past")
    if "only" in marks and (clause.verb != "have" or marks & {"can", "must", "not"}):
        return None
    kept = (spare - {"do", "be", "have", "only"}) | clause.marks
    return replace(clause, subject=subject, marks=frozenset(kept), needs=frozenset(), form="")


def inverted(clause: Clause | None, before: tuple[tuple[str, ...], ...]) -> Clause | None:
    if clause is None or not any(marks[0] not in ("", "just") for marks in before):
        return clause
    return replace(clause, marks=clause.marks | {"asked"})


def _clause(before: Any, subject: Any, after: Any, verbal: Clause) -> Clause | None:
    return inverted(finished(verbal, subject, before, after), before)


def extended(clause: Any, *extras: Extra) -> Any:
    return replace(clause, extras=(*clause.extras, *extras))


def _clauses(grammar: Grammar) -> None:
    add = grammar.add
    for category in ("thing", "quantity", "place", "deed", "amount"):
        add("subject", f"<{category}>", lambda subject: subject)
    add("thing", "a|an <number> card? <zone>", _sized)
    add("thing", "a|an|the <zone> of|with <possessions>", _filled)
    add("thing", "a|an|the <deed_noun> of|with? <possessions>", _filled_deed, 1)
    add("subject", "<count> <setting_name>", Amount)
    add("clause", "<mark>* <subject> <mark>* <verbal>", _clause)
    add("clause", "<mark>* there <mark>* <possessions>", _there)
    add("clause", "<possessions> <mark>* there", lambda t, marks: _there(marks, (), t))
    add("clause", "<possessions> exist", lambda things: Clause("exist", things))
    add("clause", "<mark>* it <mark>* <owner> turn", _whose_turn)
    add("clause", "<mark>* the? game <mark>* @end|over|finish", _game_ends, 1)
    legal = "legal|possible|ok|okay|allowed|permitted|fine"
    add("clause", f"is it {legal} to <infinitive>", lambda clause: _permitted(ME, clause))
    add("clause", f"is it {legal} for <subject> to <infinitive>", _permitted)
    add("clause", "is there a|any way to <infinitive>", lambda clause: _permitted(ME, clause))
    add("clause", f"is <gerund> {legal}", lambda clause: _permitted(ME, clause))
    add("clause", "<clause> <extra>", extended)
    add("clause", "<clause> and|and_then|then|and_also|and_still <infinitive>", _and_then)
    add("infinitive", "<mark>* <verbal>", lambda m, v: None if v.form and not m else _bare(v, m))
    add("infinitive", "<infinitive> <manner>", extended)
    add("gerund", "<verbal>", lambda verbal: _bare(verbal, ()) if verbal.form == "ing" else None)
    add("gerund", "=being|getting|having <mark>* <verbal>", _passive_gerund)
    add("gerund", "<gerund> <manner>", extended)
    who = Pronoun("who")
    add("clause", "is rolling|getting a|an? <numeral> a|an <outcome>", _rolling)
    add("relative", "who|that|which <mark>* <verbal>", lambda m, v: finished(v, who, m))
    add("relative", "that|which|whom? <seat> <mark>* <verbal>", _object_relative)
    add("relative", "just|already? <done>", lambda clause: clause, 1)
    add("relative", "<relative> <manner>", extended)
    add("done", "newly|freshly|just? <framed>", _participle)


def _rolling(number: int, outcome: Clause) -> Clause:
    return replace(outcome, marks=frozenset({"asked"}), extras=(Extra("number", Count(number)),))


def _bare(verbal: Clause, marks: Any) -> Clause | None:
    return finished(verbal, None, marks)


def _passive_gerund(marks: Any, verbal: Clause) -> Clause | None:
    return finished(verbal, None, marks, (("be",),)) if verbal.needs else None


def _participle(verbal: Clause) -> Clause | None:
    if verbal.form != "ed" or verbal.needs != {"be"} or not verbal.frames:
        return None
    if all(frame.kind in ("term", "variable") for frame in verbal.frames):
        return None
    return finished(verbal, Pronoun("who"), (("be", "past"),))


def _object_relative(seat: Any, marks: Any, verbal: Clause) -> Clause | None:
    """In "a card that I bought", the card is the object that the verb lacks."""
    clause = finished(verbal, seat, marks)
    if clause is None or not clause.frames or "can" in clause.marks:
        return None
    return replace(clause, marks=clause.marks | {"gap"})


def _and_then(first: Clause, second: Clause) -> Clause | None:
    """To be able to do two things is to be able to do the second after the first."""
    if not {"can", "asked"} <= first.marks or "not" in first.marks or not second.frames:
        return None
    earlier = _if(replace(first, marks=frozenset()))
    return replace(
        second,
        subject=first.subject,
        marks=first.marks | second.marks,
        extras=(Extra("after", earlier.value), *second.extras),
    )


def _sized(count: Count, zone: str) -> Clause:
    return _filled(zone, (Cards(count=count),))


def _filled(zone: str, things: tuple[Any, ...]) -> Clause:
    return Clause("have", things, subject=Place(zone))


def _filled_deed(deed: Any, things: tuple[Any, ...]) -> Clause:
    return Clause("have", things, subject=deed)


def _there(before: Any, after: Any, things: tuple[Any, ...]) -> Clause | None:
    return _clause(before, None, after, Clause("exist", things, needs=frozenset({"be"})))


def _whose_turn(before: Any, after: Any, owner: Any) -> Clause | None:
    return _clause(before, owner, after, Clause("turn", needs=frozenset({"be"})))


def _game_ends(before: Any, after: Any, word: Word) -> Clause | None:
    needs = frozenset({"be"} if word.text == "over" else ())
    return _clause(before, None, after, Clause("over", needs=needs))


def _permitted(subject: Any, clause: Clause) -> Clause:
    return replace(clause, subject=subject, marks=clause.marks | {"can", "asked"})


def _conditions(grammar: Grammar) -> None:
    add = grammar.add
    add("statement", "<clause>", lambda clause: None if "asked" in clause.marks else (clause,))
    link = "and|but|,|,_and|,_but|then|,_then|while"
    add("statements", "<statement>", lambda clauses: clauses)
    add("statements", f"<statements> {link} <statement>", lambda some, more: some + more)
    add("statements", f"<statements> {link} <mark>* <verbal> <manner>*", _same_subject)
    add("extra", f",? {_IF} <statements>", lambda clauses: Extra("if", clauses))
    add("gerunds", "<gerund>", lambda clause: (clause,))
    add("gerunds", "<gerunds> and|and_then|then <gerund>", lambda some, one: (*some, one))
    by = "after|by|when|while|on|upon|from|for|right_after|immediately_after|despite"
    add("extra", f"{by} <gerunds>", lambda clauses: Extra("if", clauses))
    add(
        "extra", "when|if|once|after|while <done>", lambda c: _if(replace(c, subject=Pronoun("it")))
    )
    add("extra", "when|if|while <adjective>", lambda trait: _if(Clause("be", (trait,))))
    add("extra", "when|if|while at <amount>", lambda amount: _if(Clause("have", (amount,))))
    add("extra", "without <gerund> first?", lambda c: _if(replace(c, marks=c.marks | {"not"})))
    add("extra", "before <thing>", lambda thing: Extra("before_that", thing), 1)
    add("manner", "through|past|despite <cards>", lambda cards: _if(Clause("exist", (cards,))), 1)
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
    add("extra", "the first_time that? <statements>", lambda clauses: Extra("if", clauses))
    add("extra", "the|a second_time that? <statement>", _second_time)
    add("extra", "in_response_to|against|during <deed>", lambda deed: Extra("answering", deed))
    add("extra", "after|following <deed>", lambda deed: Extra("on", (deed,)), 1)
    add("extra", "<manner>", lambda extra: extra)
    add("extra", "if|when? going|playing <ordinal>", lambda n: _if(Clause("first", (n,))))
    add("extra", "as the? <ordinal> player", lambda n: _if(Clause("first", (n,))))
    add("extra", "in_response_to|against <gerund>", lambda clause: _if(clause))
    for word in ("with", "without", "from", "for", "by", "at", "on", "to", "against", "in"):
        said = {"with": "with|using|even_with", "from": "from|out_of|off"}.get(word, word)
        add("manner", f"{said} <possessions>", lambda t, w=word: Extra(w, t), 1)
    add("manner", "in the_same|one|a_single <deed_noun>", lambda deed: Extra("in", (deed,)))
    add("manner", "for|by|with|on|at a|an? <number>", lambda count: Extra("number", count), 1)
    add("manner", "<located>", lambda place: Extra("where", place), 1)
    add("manner", "with an? empty <zone>", lambda zone: _if(Clause("empty", subject=Place(zone))))
    add("manner", "from|on an empty <zone>", lambda z: _if(Clause("empty", subject=Place(z))))
    add("manner", "alone|by_itself|on_its_own", Extra("alone"))
    add("manner", "together|at_once|at_the_same_time|at_a_time|simultaneously", Extra("together"))
    add(
        "manner",
        "in_total|total|altogether|in_all|by_default|normally|at_all|now|in_general|as_normal|too|as_well|usually|afterwards|anyway",
        Extra("plain"),
    )
    add("manner", "without <cards> or <cards>", lambda *cards: Extra("without", cards))
    add("manner", "at_most|max|maximum|at_maximum", Extra("extreme", "most"))
    add("manner", "at_least|minimum|at_minimum", Extra("extreme", "least"))
    add("manner", "against <seat>", lambda seat: Extra("against_seat", seat))
    add("extra", "if|when <seat> can|be_able_to|have_one", lambda _: Extra("if_able"))
    add("extra", "after|following <cards>", lambda cards: Extra("on", (cards,)), 1)
    add("manner", "on|with|from a|an? <outcome>", lambda outcome: Extra("outcome", outcome))
    add("manner", "directly", Extra("plain"), 1)
    add("manner", "for_free|free", Extra("free"))
    mode = "game|mode|match|challenge|variant|format|version|play|rules"
    add(
        "manner",
        f"in|with|for|against|during|of|when_playing|playing|if_i_play? a|an|the? <setting> {mode}?",
        _setting,
    )
    add("manner", f"in|with|for|against a|an|the? <setting> <setting> {mode}?", _setting)


def _second_time(clauses: tuple[Clause, ...]) -> Extra:
    return _if(extended(clauses[0], Extra("times", Count(2)), Extra("last_only")))


def _setting(*pairs: tuple[str, int | str]) -> Extra:
    return Extra("setting", pairs)


def _if(clause: Clause) -> Extra:
    return Extra("if", (clause,))


def _same_subject(some: tuple[Clause, ...], marks: Any, verbal: Clause, more: Any) -> Any:
    subject = some[-1].subject
    clause = finished(verbal, Pronoun("it") if isinstance(subject, Cards) else subject, marks)
    return clause and (*some, extended(clause, *more))


def _times(grammar: Grammar) -> None:
    add = grammar.add
    on = "on|in|during"
    add("manner", f"{on} <owner> {_TURN}", lambda owner: Extra("turn", owner))
    add("manner", "out_of_turn|outside_my_turn|outside_of_my_turn", Extra("turn", Seat("other")))
    add("manner", f"{on}? the? very? first {_TURN} of_the_game?", Extra("first_turn"))
    add("manner", f"{on} {_TURN} one", Extra("first_turn"))
    add("manner", f"{on} <owner> very? first {_TURN}", lambda owner: Extra("first_turn", owner))
    add("manner", f"{on}? this|that|the_same {_TURN}", Extra("this_turn"))
    add("manner", f"{on} a|one|a_single {_TURN}", Extra("each_turn"))
    add("manner", f"{on}? each|every|per|a {_TURN}", Extra("each_turn"))
    add("manner", f"{on}|to|into|for|until|till? the? next|following round", Extra("next_turn", ME))
    add("manner", "between_rounds", Extra("next_turn", ME))
    add("manner", "for|before my first turn", Extra("start"))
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
    add("manner", "again|a_second_time|twice|more_than_once", Extra("times", Count(2)))
    add("manner", "first", Extra("first"), 1)
    add(
        "extra",
        "when|once|after|if <owner>? the? turn ends|is_over",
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


def _questions(grammar: Grammar) -> None:
    add = grammar.add
    add("asking", "<clause>", lambda clause: Query("clause", clause))
    add("asking", "why|how_come <clause>", lambda clause: Query("why", clause))
    add("asking", "how many|much <measure> to <infinitive>", _needed_for)
    chance = "what is the|my? chance|odds|probability|likelihood"
    add("asking", f"{chance} of <gerund>", lambda clause: Query("chance", clause))
    add("asking", f"{chance} to <infinitive>", lambda clause: Query("chance", clause))
    add("asking", f"{chance} that|of? <statement>", lambda cs: Query("chance", cs[0]))
    add("asking", f"{chance} of a|an? <outcome>", lambda clause: Query("chance", clause))
    add("asking", "how likely is it that? <statement>", lambda cs: Query("chance", cs[0]))
    add("asking", "how likely is <subject> to <infinitive>", _likely)
    add("asking", "how likely is a|an? <outcome>", lambda clause: Query("chance", clause))
    add("asking", "what will|would? happen", Query("happens"))
    add("asking", "what will|would? happen to <kept>", lambda thing: Query("happens", thing))
    add("asking", "what if <statements>", lambda cs: Query("happens", None, (Extra("if", cs),)))
    add("asking", "what can|may <thing> do", lambda thing: Query("moves", thing))
    add("asking", "what is <owner> legal|possible? moves|options", lambda o: Query("moves", o))
    add("asking", "what|which moves|actions can|do <seat> make|take|have", _moves)
    add("asking", "what|which moves|actions is legal|possible|allowed", Query("moves", ME))
    for pattern in (
        "what do <topic> do|mean|say",
        "how do <topic> work",
        "explain|describe|define|tell_me_about|what_overrides <topic>",
        "what is the rule|effect|text|ability for|of|on|about <topic>",
    ):
        add("asking", pattern, lambda name: Query("explain", name))
    add("asking", "what is <topic>", lambda name: Query("explain", name), 3)
    add("topic", "a|an|the? rule|keyword? <named> rule|keyword|card|ability?", lambda name: name)
    for extreme, said in EXTREMES:
        counted = f"what is the {said} possible? number_of|amount_of?"
        add("asking", f"{counted} <nominal> <located>", _limit(extreme), 1)
        add("asking", f"{counted} <nominal> in|per <deed>", _limit(extreme), 1)
        add("asking", f"what is the {said} <zone> size", _size(extreme), 1)
        add("asking", f"what is the {said} possible? <clause>", _utmost(extreme), 1)
    for extreme, said in EXTREMES:
        bound = f"what is the {said} <quantity> can be|go|get"
        add("asking", bound, lambda q, e=extreme: _what_is(replace(q, extreme=e)))
        bound = f"how {'high' if extreme == 'most' else 'low'} can <quantity> be|go|get"
        add("asking", bound, lambda q, e=extreme: _what_is(replace(q, extreme=e)))
        add("asking", f"what is the {said} <seat> can <measure>", _best(extreme), 1)
    add("asking", "how big|large is <place>", lambda place: Query("clause", _holds(place)))
    add("asking", "what is the size of <place>", lambda place: Query("clause", _holds(place)), 1)
    add("asking", "what is <place> size", lambda place: Query("clause", _holds(place)), 1)
    add(
        "asking",
        "<asking> <extra>",
        lambda q, e: None if q.kind == "explain" else extended(q, e),
        1,
    )
    add("premise", "<extra> ,|then|,_then?", lambda extra: extra)
    add("premise", "<statements> ,|so|,_so", lambda clauses: Extra("if", clauses))
    add("question", "so|please|ok? <premise>* <asking> please|,_please|,_right?", _premised)
    add("situation", "suppose|assume|say? <statements>", lambda clauses: Extra("if", clauses))
    add("situation", "<manner>", lambda extra: extra if extra.kind == "setting" else None)


def _premised(premises: tuple[Extra, ...], query: Query) -> Query:
    return replace(query, extras=(*premises, *query.extras))


def _needed_for(measure: Any, clause: Clause) -> Query:
    need = Clause("need", (Amount(HOW_MANY, measure),), (), ME, extras=(Extra("purpose", clause),))
    return Query("clause", need)


def _likely(subject: Any, clause: Clause) -> Query:
    return Query("chance", replace(clause, subject=subject))


def _moves(seat: Seat) -> Query:
    return Query("moves", seat)


def _holds(holder: Any, cards: Cards | None = None, *marks: str) -> Clause:
    counted = replace(cards or Cards(), count=HOW_MANY)
    return Clause("have", (counted,), subject=holder, marks=frozenset(marks))


def _limit(extreme: str) -> Any:
    modal = "can" if extreme == "most" else "must"
    return lambda cards, holder: Query("clause", _holds(holder, cards, modal))


def _size(extreme: str) -> Any:
    return lambda zone: _limit(extreme)(None, Place(zone))


def _what_is(quantity: Any) -> Query:
    return Query("clause", Clause("be", (HOW_MANY,), subject=quantity))


def _best(extreme: str) -> Any:
    def query(seat: Any, measure: Measure) -> Query:
        gain = Clause("gain", (Amount(HOW_MANY, measure),), (), seat, frozenset({"can"}))
        return Query("clause", extended(gain, Extra("extreme", extreme)))

    return query


def _utmost(extreme: str) -> Any:
    """The lattice offers "the most coins I can get" as "the most I can get HOW-MANY coins"."""
    return lambda clause: Query("clause", extended(clause, Extra("extreme", extreme)))
