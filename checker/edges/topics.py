"""What a user asks about: a rule, a card, or any value of a column."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...grammar.cells import key
from ...grammar.errors import did_you_mean, error
from ...grammar.model import Card, Column, Game, Rule
from ..search.groups.traits import sentences_of, words_in


@dataclass(frozen=True, slots=True)
class Topic:
    """It holds only names, so it means the same in each small game."""

    form: Literal["rule", "card", "value"]
    name: str
    rules: frozenset[str]  # the declarations that it stands for, or that speak of it
    cards: frozenset[str] = frozenset()  # that it stands for, or that have it
    column: str = ""


def mentions(rule: Rule, name: str) -> bool:
    """In the singular or the plural."""
    wanted = key(name)
    return any(key(each) in (wanted, f"{wanted}s", f"{wanted}es") for each in rule.mentions)


def named_for(rule: Rule, name: str) -> bool:
    return f"_{name.lower()}_" in f"_{rule.name.lower()}_" or key(rule.section) == key(name)


def topic_of(game: Game, text: str) -> Topic:
    """A word that is several things, such as a keyword and its rule, stands for them all."""
    spelt = {key(said): word for said, word in game.synonyms}
    for word in (text, spelt.get(key(text), text), text.removesuffix("s")):
        if (
            topic := _word(game, word)
            or _card(game, word)
            or _value(game, word)
            or _rule(game, word)
        ):
            return topic
    values = [
        name for c in game.columns.values() for card in game.cards for name in _names(game, c, card)
    ]
    known = [*game.rules, *dict.fromkeys(values), *(card.name for card in game.cards)]
    fix = did_you_mean(text, known, "name a rule, a card, a keyword, or a value such as cost=5")
    raise error("name", f"{game.id} has no rule, keyword or card called `{text}`", fix=fix)


def card_topic(game: Game, text: str) -> Topic:
    if topic := _card(game, text):
        return topic
    fix = did_you_mean(text, [card.name for card in game.cards], "name one card of the game")
    raise error("name", f"{game.id} has no card called `{text}`", fix=fix)


def _word(game: Game, word: str) -> Topic | None:
    """A keyword, a flag or an enum's value, whether or not any card has it."""
    for column in game.columns.values():
        form = column.type.form
        words = column.type.values if form in ("set", "enum") else [column.name] * (form == "flag")
        for name in (each for each in words if key(word) in (key(each), key(column.name + each))):
            cards = frozenset(card.name for card in game.cards if name in words_in(column, card))
            return Topic("value", name, _rules_about(game, name), cards, column.name)
    return None


def _card(game: Game, text: str) -> Topic | None:
    exact = [card for card in game.cards if key(card.name) == key(text)]
    named = exact or [card for card in game.cards if key(card.name.split(",")[0]) == key(text)]
    if len(named) != 1:
        return None
    name = named[0].name
    return Topic("card", name, _rules_about(game, name), frozenset([name]))


def _value(game: Game, text: str) -> Topic | None:
    """A number such as `cost=5`, a sentence of an ability, or a column with anything in it."""
    for column in game.columns.values():
        bearers = [
            (name, card)
            for card in game.cards
            for name in _names(game, column, card)
            if key(text) in (key(name), key(column.name + name))
        ]
        if bearers:
            wordings = (str(card.values.get(column.name)) for _, card in bearers)
            shared = set.intersection(*(set(game.phrases.get(each, ())) for each in wordings))
            cards = frozenset(card.name for _, card in bearers)
            rules = _rules_about(game, column.name) | shared
            return Topic("value", bearers[0][0], rules, cards, column.name)
    return None


def _names(game: Game, column: Column, card: Card) -> Iterator[str]:
    value, label = card.values.get(column.name), column.name.replace("_", " ")
    if column.type.form == "number":
        yield f"{label} {value or 0}"
    elif column.type.form == "ability":
        yield from (text for name, text in sentences_of(game, card) if name == column.name)
        yield from [str(value).rstrip(".")] * bool(value)
    else:
        yield from words_in(column, card)
    yield from [label] * bool(value)


def _rule(game: Game, word: str) -> Topic | None:
    rule = next((rule for name, rule in game.rules.items() if key(name) == key(word)), None)
    if rule is not None and rule.kind in ("rule", "reading", "claim"):
        return Topic("rule", rule.name, frozenset([rule.name, rule.name.partition(".")[0]]))
    name = rule.name if rule else word
    own = {each for each in game.rules if each.partition(".")[0] == name}
    if rules := _rules_about(game, name) | own:
        return Topic("rule", name, rules)
    return None


def _rules_about(game: Game, name: str) -> frozenset[str]:
    rules = (rule for rule in game.rules.values() if rule.kind != "scope")
    return frozenset(r.name for r in rules if mentions(r, name) or named_for(r, name))
