"""The grammar of the verbs and auxiliaries that any game has."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rulelawyer.checker.english.meaning import (
    ANY,
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Measure,
    Place,
    Query,
)
from rulelawyer.checker.english.parsing.chart import Grammar
from rulelawyer.checker.english.parsing.clauses import with_subject
from rulelawyer.checker.english.parsing.words import Word

_MARKS = {
    "": "still|even|really|actually|normally|usually|legally|then|now|already|automatically",
    "do": "do|will|would|shall",
    "can": "can|could|may|might|get_to",
    "able": "able_to|allowed_to|permitted_to",
    "must": "must|should|have_to|need_to|have_got_to",
    "forced": "required_to|forced_to|obliged_to|supposed_to",
    "not": "not|never|no_longer",
    "have": "have",
    "be": "be|get|become",
    "just": "just",
    "also": "also",
    "only": "only",
    "ever": "ever",
}


_COMPARISONS = {
    "=": "equal_to|the_same_as|tied_with",
    ">": "more_than|higher_than|greater_than|bigger_than|above",
    "<": "less_than|lower_than|smaller_than|fewer_than|below",
}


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
        "give|provide|grant|produce|add|yield|generate|heal|restore me|you|us? <amount>",
        "deal|do <amount>",
    ],
    "grant": ["give|grant <seat> <amount>"],
    "work": ["work|trigger|activate|fire|apply|go_off"],
    "spend": ["use|spend <amount> to <infinitive>", "use|spend <amount> for|on|as <deed>"],
    "add": ["count|add|contribute|go toward|towards|to|against|for|in <quantity>"],
    "affect": ["work|apply on|with|for|to <affected>", "affect|boost|increase <affected>"],
    "multiply": ["double|triple|multiply <affected>"],
    "undergo": ["take|suffer|receive <deed>"],
    "skip": [
        "skip|decline|forgo|pass_on <gerund>",
        "choose|decide not_to <infinitive>",
        "skip <deed>",
    ],
    "total": ["add_up_to|come_to|total|sum_to <amount>"],
    "pay_for": ["pay for <cards> with|using|from <amount>"],
    "play": ["play <cards>"],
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
        "keep|save|bank|carry_over|retain|hold|hold_on_to|hold_onto|hang_on_to <kept>",
        "carry <kept> over",
    ],
    "forfeit": ["lose <kept>"],
    "use": ["use|activate <thing>", "use|activate <cards> 's ability"],
    "win": ["win the_game?"],
    "lose": ["lose the_game?"],
    "survive": ["survive|live|stay_alive"],
    "reach": ["go|rise|climb|heal|drop|fall|reach|hit|get to? <bound>"],
    "be": ["count|act as <thing>", "belong to <belonging>"],
    "pick": ["roll|throw a|an? natural? <number>"],
    "put": ["put|use|play <thing>"],
    "include": ["run|include|add <thing>"],
    "first": ["go|play|move <ordinal>", "take|get|have the <ordinal> turn"],
}


def add_predicates(grammar: Grammar) -> None:
    add = grammar.add
    for mark, said in _MARKS.items():
        add("mark", f"@{said}", lambda word, m=mark: (m, "past") if word.form == "ed" else (m,))
    for verb, patterns in _VERBS.items():
        for pattern in patterns:
            add(
                "verbal",
                f"@{pattern}",
                _general(verb),
                {"pick": 0, "forfeit": 0, "play": 3}.get(verb, 1),
            )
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
    add("verbal", "=standing|there|around|present", Clause("present", needs=be), 1)
    unnamed = Measure("player", "")
    add(
        "verbal",
        "at|on|down_to <numeral>",
        lambda n: Clause("have", (Amount(Count(n), unnamed),), needs=be),
        2,
    )
    add("verbal", "allowed|legal|valid|ok as <deed>", lambda it: Clause("be", (it,), needs=be), 1)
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
    return with_subject(before, ME, after, verbal) if verbal.verb in ("join", "need") else None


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
