"""The grammar of questions that ask for a number."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ...grammar.model import Signature
from .doings import currencies
from .meaning import ASKED, IN_PLAY, ME, Clause, Kind, Place
from .names import Names
from .phrases import BE, CAN, DO, DOER, WHAT_IS, Draft, Mention, Rules, Said
from .verbs import CARDS, HOW_FAR, NOTHING, WHAT

_HOW_MANY = "how many|much"


def add_amounts(rules: Rules, names: Names) -> None:
    def ask(pattern: str, build: Callable[..., Draft | None]) -> None:
        rules.add("question", pattern, build)

    rules.add("counted", "( <unit> / <nominal> )")
    rules.add("counted", "<nominal> in|on <place>", _placed)
    rules.add("asker", f"{_HOW_MANY} <counted>")
    for name in {"cost", "price"}.intersection(names.game.columns):
        price = Said(Clause("column", name).having(value=ASKED), "c", borrowed=1)
        ask("how much is <card>", lambda card, price=price: Draft("amount", price.about(card)))
    rules.means("asker", _HOW_MANY, NOTHING)
    rules.means("asker", "how far", HOW_FAR)
    rules.means("asker", "what", WHAT)
    most = f"{WHAT_IS} the most|maximum|max [number of]"
    ask(f"<asker> ( {DO} <clause base gap> / {BE}|'s <clause be gap> )", partial(_amount, ""))
    ask("<asker> <elided>", partial(_amount, ""))
    ask(f"<asker> {CAN} <clause base gap> [at most]", partial(_amount, "can"))
    ask(f"{most} <counted> <clause can gap>", partial(_amount, "can"))
    ask(f"<asker> ( must <clause base gap> / {DO} <clause must gap> )", partial(_amount, "must"))
    ask(f"<asker> {DO} <card> let|make <clause base gap>", _amount_through)
    ask(f"( {WHAT_IS} / how much|many|big|large|high is|are ) <quantity>", partial(Draft, "amount"))
    rules.add("clause can gap", "<player> can <base gap player>", lambda p, said: said.about(p))
    rules.add("clause must gap", "<player> have to <base gap player>", lambda p, s: s.about(p))

    hand = Draft("amount", Said(Clause("start").having(value=ASKED), "p"))
    opening = f"{_HOW_MANY} cards [are] in ( <player's> / the|a ) starting|opening hand"
    ask(opening, lambda who=ME: replace(hand, said=hand.said and hand.said.about(who)))
    given = "( am|is|are <player> / do|does <player> get ) dealt [at the start]"
    dealt = f"( do|does <player> start|begin [the game] with / {given} )"
    ask(f"{_HOW_MANY} <nominal> {dealt}", lambda c, who: _of_cards("dealt", replace(c, owner=who)))

    there = f"{_HOW_MANY} <nominal> are|is"
    ask(f"{there} [there] [face up] in|on ( <place> / <each place> )", _lying)
    ask(f"{_HOW_MANY} <nominal> does <place> ( have / start with )", _lying)
    box = "game|box" + "|deck" * ("deck" not in names.game.zones)
    ask(f"{there} ( there [in the {box} / in total] / in the {box} )", partial(_of_cards, "copies"))
    ask(f"{_HOW_MANY} <nominal> [{CAN}] <base card>", _in_a_group)
    ask(f"{_HOW_MANY} <nominal> ( fit / can fit|be ) in|on <place>", _fitting)
    ask(f"how ( many times / often ) {CAN} <clause base>", partial(_often, None))
    ask(f"how many <nominal> {CAN} <clause base>", _often)
    for name, action in names.game.signatures.items():
        if action.kind == "action" and [each.type.form for each in action.parameters] == ["cards"]:
            among = "( are [there] in / can i|you make with|from ) <cards>"
            ask(f"how many [legal] {names.called(name)} {among}", partial(_groups, name))
    numbers = names.variables("player", "number")
    for variable in numbers:
        _of_a_number(rules, variable.name, names.of(variable))
        for action in (x for x in names.game.signatures.values() if x.kind == "action"):
            if len(action.parameters) == 1 and variable.name in currencies(names.game, action.name):
                ask(
                    f"is # {names.of(variable)} enough for <card>",
                    partial(_buys, variable.name, action),
                )
    if numbers:
        pays = Said(Clause("pays").having(p=ME))
        costs = "does <gerund player> cost anything"
        costs = f"( {costs} / do i|you have|need to pay [anything] to <base player> )"
        ask(costs, partial(_price, Draft("whether", pays)))
        free = "( is <gerund player> free / is it free to <base player> )"
        ask(free, partial(_price, Draft("whether", pays.where(denied=True))))


def _of_a_number(rules: Rules, name: str, unit: str) -> None:
    def asked(kind: Kind, player: object = ME) -> Said:
        return Said(Clause(kind, name).having(p=player, value=ASKED))  # type: ignore[arg-type]

    how_much, held = f"{_HOW_MANY} {unit}", Draft("amount", asked("variable", DOER))
    remains = "( [is|are] left [over] / remain|remains / now )"
    rules.means("question", f"{how_much} {remains}", held)
    rules.means("question", f"( {_HOW_MANY} {remains} / {WHAT_IS} left )", replace(held, bare=True))
    # With no verb it is what is held, where some is told, and else what is gained.
    rules.means("question", f"{how_much} [is that|it] [total]", replace(held, bare=True))
    rules.means(
        "question", f"{how_much} [is that|it] [total]", Draft("amount", asked("gain", DOER))
    )

    need = f"{how_much} [do i|you need / does it take / is|are needed] to <base player>"
    rules.add("question", need, partial(_needed, name))
    enough = f"( is # {unit} enough to / will|does|can|would # {unit} ) <base player>"
    rules.add("question", enough, partial(_enough, name))
    rules.add(
        "question", f"{CAN} i|you pay|spend # {unit} to <base player>", partial(_enough, name)
    )
    over = f"( i|you have|hold more than # {unit} / [my|your] {unit} go|be above|over|past # )"
    over = f"{CAN} {over}"
    rules.add(
        "question",
        over,
        lambda n: Draft("can", Said(Clause("cap", name).having(value=n + 1), borrowed=3)),
    )
    deed = "( it cost to <base player> / <gerund player> cost / <deed> cost )"
    price = partial(_price, Draft("amount", asked("loss"), bare=True))
    rules.add("question", f"( {_HOW_MANY} [{unit}] / what ) does {deed}", price)
    paying = Draft("whether", Said(Clause("loss", name).having(p=ME)))
    fee = f"{DO} i|you have|need to pay [any] {unit} to <base player>"
    rules.add("question", fee, partial(_price, paying))
    cost = f"does <gerund player> ( cost / use [up] ) [any|a|an|my] {unit}"
    rules.add("question", cost, partial(_price, paying))
    gives = f"{how_much} does ( <gerund player> / <deed> ) give|make|earn [me|you]"
    rules.add("question", gives, partial(_price, Draft("amount", asked("gain"))))


def _buys(name: str, action: Signature, amount: int, card: Mention) -> Draft | None:
    deed = Clause("action", action.name).having(**{action.parameters[0].name: card})
    return _enough(name, amount, Said(deed, "me"))


def _amount(modal: str, unit: str | Mention, said: Said) -> Draft | None:
    """What "must" be discarded is what is discarded, since players do no more than they must."""
    if isinstance(unit, Mention):
        return _count(modal, unit, said)
    if unit not in said.units:
        return None
    asked = replace(said, clause=said.clause.having(**{said.gap: ASKED}), gap="")
    if said.modal == modal or (modal == "must" and said.clause.kind in ("event", "discards")):
        return Draft("amount", asked, bare=unit in (NOTHING, WHAT))
    return Draft("most", asked) if modal == "can" and said.clause.kind == "action" else None


def _count(modal: str, cards: Mention, said: Said) -> Draft | None:
    if CARDS not in said.units or said.modal != modal:
        return None
    zone = IN_PLAY if said.clause.kind == "room" and not cards.zone else cards.zone
    clause = said.clause.having(**{said.gap: replace(cards, article="a", zone=zone)}, value=ASKED)
    return Draft("amount", replace(said, clause=clause, gap=""))


def _placed(cards: Mention, place: Place) -> Mention:
    return replace(cards, zone=place.zone, owner=place.owner)


def _amount_through(unit: str | Mention, card: Mention, said: Said) -> Draft | None:
    found = _amount("", unit, said)
    through = found and found.said and found.said.through(card)
    return Draft("amount", through) if through else None


def _needed(name: str, said: Said) -> Draft | None:
    fits = said.clause.is_deed and not said.modal
    return Draft("needed", said.about(ME), name=name) if fits else None


def _enough(name: str, amount: int, said: Said) -> Draft | None:
    held = Said(Clause("variable", name).having(p=ME, value=amount))
    return Draft("can", said.about(ME), (held,)) if _needed(name, said) else None


def _price(draft: Draft, deed: Said) -> Draft | None:
    return replace(draft, first=(deed.about(ME),)) if deed.clause.kind == "action" else None


def _of_cards(kind: Kind, cards: Mention) -> Draft:
    return Draft("amount", Said(Clause(kind).having(c=replace(cards, article="a"), value=ASKED)))


def _groups(action: str, cards: tuple[Mention, ...]) -> Draft:
    return Draft("amount", Said(Clause("best", f"{action} {action}").having(g=cards, value=ASKED)))


def _lying(cards: Mention, place: Place) -> Draft:
    return _of_cards("count", _placed(cards, place))


def _fitting(cards: Mention, place: Place) -> Draft:
    return _of_cards("room", _placed(cards, place))


def _in_a_group(cards: Mention, said: Said) -> Draft | None:
    if said.clause.kind != "group":
        return None
    return _count("can", cards, replace(said, gap=said.open, open="", units=frozenset([CARDS])))


def _often(cards: Mention | None, said: Said) -> Draft | None:
    """How many cards could be how many in the whole game, so `name` asks for a time to be said."""
    if said.clause.kind != "action" or (cards and any(said.clause.cards)):
        return None
    if cards is None:
        return Draft("how often", said)
    one = replace(said, clause=said.clause.having(object=replace(cards, article="a")))
    return Draft("how often", one, name="cards")
