"""The grammar of sums, differences, comparisons and superlatives."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
    HOW_MANY,
    ME,
    Amount,
    Cards,
    Clause,
    Count,
    Extra,
    Measure,
    Place,
    Quantity,
    Query,
)
from .chart import Grammar
from .numbers import EXTREMES

_BE = frozenset({"be"})
_SIGNS = {
    "=": "equal_to|the_same_as|tied_with",
    ">": "more_than|higher_than|greater_than|bigger_than|above",
    "<": "less_than|lower_than|smaller_than|fewer_than|below",
    ">=": "at_least|at_least_as_high_as",
}
_SUM = "add_up_to|come_to|total|sum_to"


def add_comparisons(grammar: Grammar) -> None:
    _comparing(grammar)
    _sums(grammar)
    _superlatives(grammar)
    _remainders(grammar)


def _comparing(grammar: Grammar) -> None:
    add = grammar.add
    add("sign", "more|higher|greater", ">")
    add("sign", "less|fewer|lower", "<")
    add("versus", "<sign> than", lambda sign: sign)
    add("versus", "the_same|as_much as", "=")
    add("versus", "at_least as_much|as_many <column>? as", lambda _: ">=")
    add("verbal", "@have a? <sign> <column> than <cards>", lambda w, *p: _verb("exceed", w, *p))
    add(
        "verbal",
        "@have the_same <column> as <cards>",
        lambda w, *p: _verb("exceed", w, "=", *p),
    )
    for category in ("quantity", "cards"):
        add("summed", f"<{category}>", lambda it: it, category == "cards")
    for sign, said in _SIGNS.items():
        add("verbal", f"{said} <summed>", lambda q, s=sign: Clause("compare", (s, q), needs=_BE), 1)
    add("verbal", "@equal|match|tie <summed>", lambda w, q: _verb("compare", w, "=", q))
    add("verbal", "@exceed|beat <quantity>", lambda w, q: _verb("compare", w, ">", q))
    add("verbal", f"@{_SUM} <versus> <summed>", lambda w, *p: _verb("compare", w, *p))
    equal = f"is|are|{_SUM}? =equal|tied|tie|the_same|even"
    add("clause", f"<summed> and <summed> {equal}", _equal)
    add("clause", f"the|my? <trait> and <trait> <column> {equal}", _equal_sums)
    add("clause", f"the|my? <trait> and <trait> total {equal}", _equal_sums)


def _verb(verb: str, word: Any, *objects: Any) -> Clause:
    return Clause(verb, objects, form=word.form)


def _equal(one: Any, other: Any) -> Clause:
    return Clause("compare", ("=", other), subject=one)


def _equal_sums(one: Any, other: Any, column: str = "") -> Clause:
    sums = (Quantity(Measure("column", column), Cards(traits=(each,))) for each in (one, other))
    return _equal(*sums)


def _sums(grammar: Grammar) -> None:
    add = grammar.add
    add("verbal", f"@{_SUM} <amount>", lambda w, amount: _verb("total", w, amount), 1)
    add("verbal", f"@{_SUM} <figure>", lambda w, n: _verb("total", w, _some(n)), 1)
    add("verbal", "@count for|as <amount>", lambda w, amount: _verb("total", w, amount), 1)
    add("clause", f"<cards> {_SUM} <numeral> and <cards> to|total|only? <numeral>", _two_sums)


def _some(count: Count) -> Amount:
    return Amount(count, Measure("column", ""))


def _two_sums(one: Cards, first: int, other: Cards, second: int) -> Clause:
    pairs = ((one, first), (other, second))
    return Clause("all", tuple(Clause("total", (_some(Count(n)),), subject=c) for c, n in pairs))


def _superlatives(grammar: Grammar) -> None:
    add = grammar.add
    for extreme, said in EXTREMES:
        add("rank", f"{said} <column>", lambda column, e=extreme: (e, column))
        add("cards", f"<cards> with the {said} <column>", _ranking(extreme))
        bound = f"what is the {said} <place> can|be_allowed_to be"
        add("asking", bound, lambda place, e=extreme: _size(e, place))
        allowed = "<seat> can_have|can_use|can_build|can_make|can_play_with|can_play|be_allowed"
        add("asking", f"what is the {said} legal|valid|possible? <zone>", _sized(extreme), 1)
        add("asking", f"what is the {said} legal? <zone> {allowed}", _sized(extreme), 1)
        add("asking", f"what is the {said} <zone> size", _sized(extreme), 1)
        add("asking", f"the? {said} possible? <bare_quantity> possible?", _utmost(extreme), 2)
        add("asking", f"what is <owner> {said} <bare_quantity>", _own_utmost(extreme), 1)
    add("rank", "strongest|toughest", ("most", ""))
    add("rank", "weakest", ("least", ""))
    add("asking", "how big|large can <place> be", lambda place: _size("most", place))
    add("asking", "how small can <place> be", lambda place: _size("least", place))
    add("counted", "the <rank> <nominal>", lambda rank, cards: replace(cards, rank=rank))
    add("counted", "<owner> <rank> <nominal>", lambda o, rank, c: replace(c, rank=rank, owner=o))
    add("asking", "what is the limit on|for|of <nominal> <manner>?", _limit_on)


def _ranking(extreme: str) -> Any:
    return lambda cards, column: replace(cards, rank=(extreme, column))


def _size(extreme: str, place: Place, cards: Cards | None = None) -> Query:
    counted = replace(cards or Cards(), count=HOW_MANY)
    modal = frozenset({"can" if extreme == "most" else "must"})
    return Query("clause", Clause("have", (counted,), subject=place, marks=modal))


def _sized(extreme: str) -> Any:
    return lambda zone, *_: _size(extreme, Place(zone))


def _utmost(extreme: str) -> Any:
    return lambda q: Query("clause", Clause("be", (HOW_MANY,), subject=replace(q, extreme=extreme)))


def _own_utmost(extreme: str) -> Any:
    return lambda owner, q: None if q.of else _utmost(extreme)(replace(q, of=owner))


def _limit_on(cards: Cards, where: Extra | None) -> Query:
    counted, extras = replace(cards, count=HOW_MANY), (where,) if where else ()
    return Query("clause", Clause("have", (counted,), (), ME, frozenset({"can"}), extras))


def _remainders(grammar: Grammar) -> None:
    """What lies between a number that is given and a limit."""
    add = grammar.add

    def gap(side: str) -> Any:
        return lambda what, holder: Query("clause", Clause("gap", (side, what), subject=holder))

    add("counting", "how many <nominal>", lambda cards: cards)
    add("counting", "how many|much <measure>", lambda measure: measure)
    add("gapped", "<seat>", lambda seat: seat)
    add("gapped", "<place>", lambda place: place)
    over = "over|above|past the hand? limit"
    for side, said in (("over", over), ("over", "too_many"), ("short", "short")):
        add("asking", f"<counting> {said} be <gapped>", gap(side))
        add("asking", f"<counting> be <gapped> {said}", gap(side))
    add("asking", "<counting> do <gapped> have_to|need_to cut|remove|take_out", gap("over"))
    add("asking", "<counting> have_to|must go", lambda what: gap("over")(what, ME))
    add("verbal", "@fit", lambda w: _verb("fit", w), 1)
    add("verbal", "too many for <place>", lambda p: Clause("too", (">=", p), needs=_BE))
    add("verbal", "too few for <place>", lambda p: Clause("too", ("<=", p), needs=_BE))
    add("verbal", "too big|large", Clause("too", (">=", None), needs=_BE))
    add("verbal", "too small", Clause("too", ("<=", None), needs=_BE))
