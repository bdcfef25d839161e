"""The grammar of numbers and amounts, in any game."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..meaning import (
    ANY,
    HOW_MANY,
    LAST,
    LEADING,
    Amount,
    Count,
    Measure,
    Quantity,
    What,
)
from .chart import Grammar
from .words import LEAST, MOST, ORDINALS

EXTREMES = (("most", "|".join(MOST)), ("least", "|".join(LEAST)))


def add_numbers(grammar: Grammar) -> None:
    add = grammar.add
    add("numeral", "<word>", lambda word: word.number)
    add("number", "exactly|only|just? <numeral>", Count)
    add("number", "at_most|up_to? how many|much", HOW_MANY)
    add("number", "more_than|over|above|beyond|past|higher_than <numeral>", _more)
    add("number", "less_than|fewer_than|under|below|lower_than <numeral>", _fewer)
    add("number", "at_least <numeral>", lambda n: Count(n, ">="))
    add("number", "<numeral> or more|higher|above|better", lambda n: Count(n, ">="))
    add("number", "at_most|up_to|no_more_than <numeral>", lambda n: Count(n, "<="))
    add("number", "<numeral> or less|fewer|lower|below", lambda n: Count(n, "<="))
    add("figure", "a|an? <number>", lambda count: count)
    add("figure", "what|how_far|what_number|which_number|how_high", HOW_MANY)
    add("figure", "no|nothing", Count(0))
    add("tally", "<count>", lambda count: count)
    add("tally", "<count> legal|valid|different|possible|distinct", lambda count: count)
    add("tally", "how many different|distinct legal|valid|possible", HOW_MANY)
    add("tally", "a|an|any|the|my|one? legal|valid?", ANY)
    add("tally", "another|a_second|an_extra|one_more", Count(2, ">="))
    add("tally", "extra|more|additional|any_extra|any_more", Count(1, ">=", extra=True))
    add("tally", "<count> extra|more|additional", lambda count: replace(count, extra=True))
    add("count", "<number>", lambda count: count)
    add("count", "no", Count(0))
    add("count", "only|just? a_single", Count(1))
    add("count", "multiple|several", Count(2, ">="))
    for place, text in enumerate(ORDINALS, 1):
        add("ordinal", text, place)


def _more(number: int) -> Count:
    return Count(number + 1, ">=")


def _fewer(number: int) -> Count:
    return Count(number - 1, "<=")


def add_amounts(grammar: Grammar) -> None:
    add = grammar.add
    add("amount", "<count> total? <measure>", Amount)
    add("amount", "the <count> <measure>", _extra)
    add(
        "amount",
        "the extra|bonus <count> <measure>?",
        lambda n, m: _extra(n, m or Measure("player", "")),
        1,
    )
    add("amount", "the|its|his <count> extra|bonus? <measure> bonus|ability?", _extra, 1)
    add("amount", "my|his|its|their|the last <measure>", lambda measure: Amount(LAST, measure))
    add("amount", "the|an? <count> extra|more|bonus|additional <measure>", _extra)
    add("amount", "an extra|additional <count> <measure>", _extra)
    add("amount", "<count> points of <measure>", Amount)
    add("amount", "<count> <measure> points", Amount, 1)
    add("amount", "a? <measure> of? <number>", lambda measure, count: Amount(count, measure), 1)
    add("amount", "any|some? <measure>", lambda measure: Amount(Count(1, ">="), measure), 1)
    add(
        "amount",
        "a|an|my <measure>",
        lambda m: Amount(Count(1), m) if m.kind == "player" else None,
        1,
    )
    add("amount", "what <measure>", lambda measure: Amount(HOW_MANY, measure))
    add(
        "had",
        "the most|highest <measure>",
        lambda m: Amount(LEADING, m) if m.kind == "player" else None,
    )
    add("amount", "my|its|his|their <count> <measure>", Amount, 1)
    add("amount", "<count> of my|its|his|their <measure>", Amount, 1)
    add(
        "amount",
        "<amount> left_over|unspent|unused|to_spend",
        lambda a: a if _pooled(a) else None,
        1,
    )
    add("amount", "<amount> on it|him|her|them", lambda a: a if a.measure.kind == "state" else None)
    add("measure", "<column> stat|number|value|score", lambda name: Measure("column", name), 1)
    add("amount", "<amount> left|remaining|available", lambda a: a if _pooled(a) else None, 1)
    add("bare_quantity", "total|current|base|default|normal|printed? <measure>", Quantity)
    add("bare_quantity", "<term_phrase>", lambda quantity: quantity)
    add("bare_quantity", "amount|number of <measure>", Quantity)
    spare = "unspent|unused|leftover|left_over|remaining|extra|excess|spare"
    add("bare_quantity", f"{spare} <measure>", _spare)
    for extreme, said in EXTREMES:
        pattern = f"{said} possible? <bare_quantity>"
        add("bare_quantity", pattern, lambda q, e=extreme: replace(q, extreme=e), 1)
    add("quantity", "the|a|an|all|all_the|any? <bare_quantity>", lambda quantity: quantity)
    add(
        "quantity",
        "all|all_of|any? <owner> <bare_quantity>",
        lambda owner, quantity: _of(quantity, owner),
    )
    add("quantity", "<cards> 's <bare_quantity>", lambda owner, quantity: _of(quantity, owner))
    add("quantity", "<card_name> <bare_quantity>", lambda owner, quantity: _of(quantity, owner), 1)
    add("quantity", "<quantity> of|on|for|to|dealt_to|done_to <thing>", _of)
    add("quantity", "<quantity> of|for|from|in <deed>", _of)
    add("quantity", "<quantity> of|for any <deed>", _of)
    add("what", "what", What())
    add("what", "what|which <column>", What)
    add("what", "what|which kind|type|sort of card", What("type"), 1)


def _extra(count: Count, measure: Measure) -> Amount:
    return Amount(replace(count, extra=True), measure)


def _pooled(amount: Amount) -> bool:
    return amount.measure.kind in ("player", "game", "state")


def _spare(measure: Measure) -> Quantity | None:
    return Quantity(measure, spare=True) if measure.kind in ("player", "game") else None


def _of(quantity: Quantity, owner: Any) -> Quantity | None:
    return None if quantity.of else replace(quantity, of=owner)
