"""The grammar of the verbs and auxiliaries that any game has."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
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
    Pronoun,
    Query,
    Several,
)
from .chart import Grammar
from .clauses import with_subject
from .remarks import in_hand
from .words import Word

_MARKS = {
    "": "still|even|really|actually|normally|usually|legally|then|now|already|automatically"
    "|go_back_and|at_least",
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
    "together": "together",
    "only": "only",
    "ever": "ever",
}


_VERBS = {
    "have": [
        "have|control|contain|include <possessions> on_it|in_it|on_them?",
        "have|hold <place>",
    ],
    "own": ["own <possessions>"],
    "start": [
        "start|begin|open the_game|a_game|off|out? with|at|on <possessions>",
        "start|begin the_game? with|at|on <number>",
        "start|begin the_game? <where>",
    ],
    "need": ["need|require|take <possessions>", "cost me|you? <price>"],
    "get": ["get|receive <cards>", "get <sorts>", "get <place>"],
    "render": ["knock|make|leave <seat> <seat_trait>"],
    "enter": ["come|go into|onto <place>", "enter <place>?"],
    "spare": ["skip|ignore|spare <cards>"],
    "reduce": ["reduce|bring|take|drop|knock|put <seat> down? to <level>"],
    "tie": ["tie for|on the? highest|most|lowest? <column>"],
    "complete": ["complete <sorts>"],
    "come_off": ["come_off|fall_off <thing>?"],
    "hurt": ["hurt|damage|harm <thing>"],
    "cause": [
        "make|let|force|cause|allow <seat> to? <infinitive>",
        "let|allow <cards> to? <infinitive>",
    ],
    "prevent": ["stop|prevent|keep|block <thing> from? <gerund>"],
    "withstand": ["survive <amount>"],
    "gain": ["gain|get|receive|earn|score|make|generate|recover|regain|collect <amount>"],
    "drop": ["lose|pay|spend <amount>"],
    "suffer": ["take|suffer <amount>"],
    "give": [
        "give|provide|grant|produce|add|yield|generate|heal|restore me|you|us? <amount>",
        "deal|do <amount>",
        "hit for|with <amount>",
        "give|provide|generate me? both <amounts>",
    ],
    "grant": ["give|grant|earn|net <seat> <amount>"],
    "retaliate": ["hit|strike|fight|attack back", "retaliate|counterattack"],
    "work": ["work|trigger|activate|fire|apply|go_off"],
    "spend": [
        "use|spend <amount> to <infinitive>",
        "use|spend <amount> for|on|as <deed>",
        "use|spend <amount> on <thing>",
    ],
    "consume": ["cost|use|spend|take|drain me? <price>"],
    "fund": ["pay for <thing>"],
    "block": ["block|absorb|prevent|stop|soak <amount>", "block|absorb"],
    "enable": ["turn_on|trigger|activate|enable|unlock <doing>"],
    "remove": ["remove|clear|reset|wipe <kept>"],
    "discard": ["discard|lose <cards>", "discard"],
    "kill": ["kill <thing>"],
    "follow": ["take|get|have a turn after <seat>", "go|play after <seat>"],
    "precede": ["go|play|start before <seat>"],
    "wait": ["wait a|one turn to <infinitive>", "wait a|one turn before <gerund>"],
    "split": ["split|divide|spread <amount> between|among|across <shared>"],
    "add": ["count|add|contribute|go toward|towards|to|against|for|in <quantity>"],
    "affect": ["work|apply on|with|for|to <affected>", "affect|boost|increase <affected>"],
    "multiply": ["multiply <affected>"],
    "double": ["double <affected>"],
    "triple": ["triple <affected>"],
    "undergo": ["take|suffer|receive <deed>"],
    "skip": [
        "skip|decline|forgo|pass_on <gerund>",
        "choose|decide not_to <infinitive>",
        "skip <deed>",
    ],
    "pay_for": ["pay for <cards> with|using|from <amount>"],
    "play": ["play <cards>"],
    "stack": ["stack|combine|add_up", "stack|combine with? <stacked>"],
    "choose": [
        "choose|pick|decide|select <deed>",
        "choose|pick|decide|select the|which? card|one?",
        "choose|pick|decide|select <choice>",
    ],
    "heal": ["heal|recover"],
    "count": ["count", "count|work as <deed>", "make|form <deed>"],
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
    "use": [
        "use|activate <thing>",
        "use|activate <cards> 's ability",
        "use|activate the? ability|effect|text of|on <cards>",
    ],
    "win": ["win the_game?"],
    "lose": ["lose the_game?"],
    "survive": ["survive|live|stay_alive"],
    "afford": ["afford <thing>"],
    "end_turn": ["end my|the|your turn"],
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
    add("verbal", "@hold <possessions>", lambda w, things: replace(in_hand(things), form=w.form), 1)
    add("verbal", "<card_name> <thing>", lambda card, it: _aimed(card, it), 4)
    add("verbal", "@survive <gerund>", _survives_doing, 1)
    add("verbal", "@heal <seat> by|for <figure>", _heals, 1)
    add("clause", "<mark>* <cards> in my|the|a <deed_noun> <verbal>", _counted_in, 1)
    add("choice", "which <nominal> <seat>? <verbal>", lambda cards, *_: cards)
    add("choice", "the <nominal> that? <seat> <verbal>", lambda cards, *_: cards, 1)
    add("choice", "which one <seat>? <verbal>", lambda *_: Cards())
    add("choice", "<owner> <deed_noun>", lambda _, deed: deed)
    add("affected", "<cards> damage?", lambda cards: cards)
    add("affected", "<deed> damage?", lambda deed: deed)
    add("affected", "the? damage of|from|on <affected>", lambda it: it)
    add("affected", "the|my|all|all_the? damage", "damage")
    add("subject", "a|an? <outcome>", lambda outcome: outcome, 1)
    add("verbal", "=hit|struck by|with <deed>", lambda it: Clause("undergo", (it,), needs=be), 1)
    add("verbal", "@go in|into <place>", lambda w, p: Clause("belong", (p,), form=w.form), 2)
    add("verbal", "@go in|into <deed>", lambda w, d: Clause("belong", (d,), form=w.form), 2)
    add("stacked", "<thing>", lambda cards: cards)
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
    add("verbal", "=used|played|included|added", Clause("used", needs=be), 2)
    add("verbal", "full", Clause("full", needs=be), 1)
    add("verbal", "in the game|box", Clause("be", (Place("box"),), needs=be), 2)
    add("verbal", "possible|made|formed", Clause("possible", needs=be), 1)
    add("verbal", "@give|make me? <deed>", lambda w, deed: Clause("have", (deed,), form=w.form), 2)
    add("clause", "<mark>* the|this game <mark>* <verbal>", _of_the_game, 1)
    add("price", "<amount>", lambda amount: amount)
    add("price", "how much", Amount(HOW_MANY, Measure("player", "")))
    add("price", "anything|something", Amount(ANY, Measure("player", "")))
    add("price", "what", Amount(HOW_MANY, Measure("player", "")), 1)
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
        "face_up|available|showing <located>",
        lambda it: Clause("be", (it,), needs=be),
        1,
    )
    add("verbal", "legal|valid|allowed|ok|okay|permitted", Clause("legal", needs=be), 1)
    add(
        "verbal",
        "a|an ok|okay|legal|valid <zone> size",
        lambda z: Clause("legal", (Place(z),), needs=be),
    )
    add("verbal", "a|an? legal|valid <place>", lambda it: Clause("legal", (it,), needs=be), 1)
    add("verbal", "allowed|permitted <located>", _allowed, 1)
    add("verbal", "allowed|permitted <possessions>", lambda t: _allowed(*t, verb="have"), 1)
    add("verbal", "@survive|live_through <deed>", _survives, 1)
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
    add("clause", "<mark>* it|that|the_game <mark>* game? over for <seat>", _over_for)
    add("verbal", "=lost|reset|wasted|cleared|removed", Clause("leave", needs=be), 1)
    add("verbal", "=kept|saved|carried_over", Clause("stay", needs=be), 1)
    add("verbal", "=put|placed|sent|returned|moved <where>", _sent, 1)
    add("verbal", "@run out of cards?", lambda word: Clause("empty", form=word.form), 1)
    add("verbal", "@run out of <measure>", _runs_out, 1)
    add("verbal", "@run out", lambda word: Clause("empty", form=word.form), 1)
    add("verbal", "@reach|hit|drop_to|fall_to|go_to|get_to <level>", _general("arrive"), 1)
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
    add("amounts", "<amount> and <amount>", lambda *both: both)
    add("verbal", "have_to|need_to deal|do|spend <amount>", lambda a: Clause("need", (a,)), 1)
    dealing = Clause("give", (Amount(HOW_MANY, Measure("unit", "damage")),))
    add("verbal", "deal|hit_for what", dealing, 1)
    add(
        "asking",
        "how hard do <subject> hit",
        lambda s: Query("clause", replace(dealing, subject=s)),
    )
    add(
        "asking",
        "<wanted> is left|still? on <thing>",
        lambda a, it: Query("clause", Clause("have", (a,), subject=it)),
    )
    add("shared", "<thing>", lambda thing: thing)
    add("shared", "<cards> and <seat>", lambda *both: Several(both))
    add("verbal", "=got <possessions>", lambda t: Clause("have", t, needs=frozenset({"have"})))
    add("verbal", "@end up with <amount>", lambda w, a: Clause("end_with", (a,), form=w.form), 1)
    add("verbal", "out of <measure>", _out_of, 1)
    add("verbal", "one of the <nominal>", lambda c: Clause("be", (c,), needs=be), 2)
    add("verbal", "@get|have <deed>", _gets_to, 2)
    add("verbal", "free to_use|to_play?", Clause("free", needs=be), 1)
    add("verbal", "usable|available", Clause("work", needs=be), 1)
    add("clause", "<mark>* <deed> <mark>* <outcomes>", _turns_out)
    add("clause", "<mark>* it <mark>* <outcomes>", lambda b, a, o: _turns_out(b, None, a, o), 1)
    add("clause", "i <outcome> <deed>", lambda o, deed: Clause("turn_out", (o,), subject=deed))
    add("clause", "the|their? <column> is tied", _tied)
    add("clause", "there is a tie for|on|in the? highest? <column>", _tied)
    rounds = "each_round|per_round|a_round|in_a_round|each_time_round_the_table"
    add(
        "clause",
        f"how many turns do <seat> get|take|have {rounds}",
        lambda s: Clause("turns", subject=s),
    )
    add(
        "verbal",
        "@survive <deed> from|by <cards>",
        lambda w, _, c: Clause("survive", (c,), form=w.form),
    )
    add(
        "verbal",
        "=removed|taken off|from <thing>",
        lambda it: Clause("come_off", (it,), needs=be),
        1,
    )
    add("verbal", "<sorts>", lambda it: Clause("complete", (it,), needs=be), 1)
    add("level", "<amount>", lambda amount: amount)
    add("level", "<number>", lambda count: Amount(count, unnamed), 1)
    add("verbal", "<outcome>", lambda outcome: outcome, 2)
    add("verbal", "@get a|an <number>", _general("pick"), 1)
    add("subject", "<gerund>", lambda clause: clause, 1)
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


def _runs_out(word: Word, measure: Measure) -> Clause:
    return Clause("arrive", (Amount(Count(0), measure),), form=word.form)


def _out_of(measure: Measure) -> Clause | None:
    none = Clause("have", (Amount(Count(0), measure),), needs=frozenset({"be"}))
    return none if measure.kind == "player" else None


def _gets_to(word: Word, deed: Any) -> Clause | None:
    """ "How many raids does it get" is how often it can raid."""
    return Clause("allotted", (deed,), form=word.form) if deed.count == HOW_MANY else None


def _counted_in(marks: Any, cards: Cards, _: Any, verbal: Clause) -> Clause | None:
    return with_subject(marks, cards, (), verbal) if verbal.verb == "add" else None


def _aimed(card: Cards, target: Any) -> Clause | None:
    """A card's name as a verb: to use it on something."""
    if card.plural or isinstance(target, Several):
        return None
    return Clause("put", (card,), extras=(Extra("on", (target,)),), needs=frozenset({"can"}))


def _survives_doing(word: Word, deed: Clause) -> Clause | None:
    told = Extra("if", (replace(deed, subject=Pronoun("subject")),))
    return Clause("survive", extras=(told,), form=word.form) if deed.frames else None


def _heals(word: Word, seat: Any, count: Count) -> Clause:
    return Clause("grant", (seat, Amount(count, Measure("player", "health"))), form=word.form)


def _of_the_game(before: Any, after: Any, verbal: Clause) -> Clause | None:
    return with_subject(before, ME, after, verbal) if verbal.verb in ("join", "need") else None


def _turns_out(before: Any, deed: Any, after: Any, outcome: Clause) -> Clause | None:
    verbal = Clause("turn_out", (outcome,), needs=frozenset({"be"}))
    return with_subject(before, deed, after, verbal) if outcome.frames else None


def _tied(column: str) -> Clause:
    return Clause("tie", (column,), subject=Cards(count=Count(2), owner=ME))


def _over_for(before: Any, after: Any, seat: Any) -> Clause | None:
    return with_subject(before, seat, after, Clause("lose", needs=frozenset({"be"})))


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
