"""A game's words for its cards: their names, their kinds, and what is printed on them."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ....grammar.model import Column, Game
from ..meaning import Amount, Cards, Clause, Count, Measure, Trait
from .chart import Grammar, Item, Literal, items
from .words import ARTICLES, Word, spaced, stems, words


def literal(text: str, kept: bool = False) -> tuple[Item, ...]:
    said = [each for each in words(text) if each.text != ","]
    while len(said) > 1 and said[0].text in ARTICLES:
        del said[0]
    return tuple(
        Literal(
            ((each,),),
            optional=0 < n < len(said) - 1 and each.text in (*ARTICLES, "'s"),
            exact=True,
            kept=kept and n == len(said) - 1,
        )
        for n, each in enumerate(said)
    )


class CardWords:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.nouns = {"card"}  # the stems of words for cards
        self._own = Grammar()

    def _word(self, category: str, text: str, meaning: Any, cost: int = 0) -> None:
        if parts := literal(text):
            self._own.add(category, parts, meaning, cost)

    def _noun(self, category: str, text: str, cards: Cards, cost: int = 0) -> None:
        if parts := literal(text, kept=True):
            singular = words(text)[-1].form != "s"

            def noun(last: Word) -> Cards:
                return replace(cards, plural=singular and last.form == "s")

            self._own.add(category, parts, noun, cost)

    def _kind(self, text: str, trait: Trait, name: str) -> None:
        self._word("trait", text, trait)
        self._noun("kind", text, Cards(traits=(trait,)))
        self._word("named", text, name)
        if trait.kind == "column" and trait.name in ("type", "kind", *self._sorts[:1]):
            self.nouns.add(stems(text)[-1])
        if len(said := words(text)) == 1 and said[0].form == "ing":  # "it flies", "a doubled ..."
            verb = (Literal((said,), kept=True), *items("<affected>?"))
            self._own.add("verbal", verb, functools.partial(_acts_so, trait), 2)
            self._own.add("trait", (Literal((said,)),), trait, 1)
            self._own.add("kind", (Literal((said,)),), Cards(traits=(trait,)), 2)

    @property
    def _sorts(self) -> list[str]:
        return [each.name for each in self.game.columns.values() if each.type.form == "enum"]

    def _column(self, column: Column) -> None:
        name, form = column.name, column.type.form
        names = [spaced(name), *(text for text in column.reads if "{" not in text)]
        alone = sum(each.type.name == column.type.name for each in self.game.columns.values()) == 1
        for value in column.type.values if form in ("enum", "set") and alone else ():
            self._kind(
                spaced(value), Trait("member" if form == "set" else "column", name, value), value
            )
        for text in names:
            if form == "flag":
                self._kind(text, Trait("column", name), name)
            elif form == "ability":
                for each in (text, f"{text} ability"):
                    self._word("trait", each, Trait("ability", name), 1)
            else:
                self._word("column", text, name)
                if f"{text}less" not in column.type.values:
                    self._word("trait_adjective", f"{text}less", Trait("filled", name, True, True))
                self._word("measure", text, Measure("column", name))
            if form == "number":
                self._column_as_verb(text, Measure("column", name))
            if form == "enum":
                self._word("sorting", text, name)

    def _column_as_verb(self, text: str, measure: Measure) -> None:
        """ "It costs 3 coins" and "it is worth 3 points" say that its column is 3."""
        rules = [rule for rule in self.game.rules.values() if measure.name in rule.mentions]

        def verbal(verb: Word, count: Count, unit: Measure | None) -> Clause | None:
            if unit and not any(unit.name in r.mentions for r in rules if r.kind == "action"):
                return None
            return Clause("have", (Amount(count, measure),), form=verb.form)

        def worth(count: Count, unit: Measure | None) -> Clause | None:
            clause = Clause("have", (Amount(count, measure),), needs=frozenset({"be"}))
            return clause if unit in (None, measure) else None

        if text in ("cost", "weight") or (text == "price" and "cost" not in self.game.columns):
            self._own.add("modifier", "<count> <measure>", _costing(measure.name), 2)
            costing = "=costing|weighing <number> <measure>?"
            self._own.add("quality", costing, lambda n, _: (Trait("column", measure.name, n),))
            self._own.add("verbal", "@cost|weigh <figure> <measure>?", verbal, 1)
            self._own.add("verbal", "@cost|weigh <versus> <cards>", _exceeding(measure.name))
        if text in ("cost", "price"):
            for sign, said in ((">", "more_expensive|dearer|pricier"), ("<", "cheaper")):
                self._own.add("verbal", f"{said} than <cards>", _worth_more(measure.name, sign))
            self._own.add("rank", "most_expensive|dearest|priciest", ("most", measure.name))
            self._own.add("rank", "cheapest|least_expensive", ("least", measure.name))
        if text in ("worth", "value", "points"):
            compared = _worth_more(measure.name)
            self._own.add("verbal", "worth <versus> <cards>", lambda s, c: compared(c, s))
            self._own.add(
                "verbal", "worth <sign> <column> than <cards>", lambda s, u, c: _worth_more(u, s)(c)
            )
            self._own.add("verbal", "worth <figure> <measure>?", worth)

    def _cards(self, taken: set[str], general: set[str]) -> None:
        cards = [card.name for card in self.game.cards if card.origin != "blank"]
        uses = Counter(stem for name in cards for stem in set(stems(name)))
        for name in cards:
            cost = int(set(stems(name)) <= taken and len(stems(name)) == 1)
            for text, more in _names(name, uses, taken | general):
                self._noun("card_name", text, Cards(name), cost + more)
                self._word("named", text, name, more)
            if "," in name:
                short, _, title = name.partition(",")
                parts = (*literal(short), *items(",? the?"), *literal(title))
                self._own.add("card_name", parts, Cards(name))
                self._own.add("named", parts, name)


def _acts_so(trait: Trait, verb: Word, affected: Any) -> Clause:
    """What is affected may go unheeded in describing a card, but not when it is what is asked."""
    marks = frozenset({"loosely"} if affected not in (None, "damage") else ())
    return Clause("have", (trait,), marks=marks, form=verb.form)


def _costing(column: str) -> Any:
    """ "A 3 coin card"."""
    return lambda n, unit: Trait("column", column, n) if unit.kind == "player" and n.value else None


def _exceeding(column: str) -> Any:
    def clause(verb: Word, sign: str, other: Cards) -> Clause | None:
        return None if other.count else Clause("exceed", (sign, column, other), form=verb.form)

    return clause


def _worth_more(column: str, usual: str = "") -> Any:
    def clause(other: Cards, sign: str = usual) -> Clause:
        return Clause("exceed", (sign, column, other), needs=frozenset({"be"}))

    return clause


def _names(name: str, uses: Counter[str], taken: set[str]) -> Iterator[tuple[str, int]]:
    """A card goes by its name, by what precedes a comma, or by a word that only it has."""
    yield name, 0
    if "'" in name:
        yield name.replace("'", ""), 0
    if "," in name:
        yield name.partition(",")[0], 0
    elif len(said := words(name)) > 1:
        for each in (said[0], said[-1]):
            if uses[each.stem] == 1 and each.stem not in taken and len(each.text) > 3:
                yield each.text, 2
