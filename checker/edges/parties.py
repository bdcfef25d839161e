"""What can take part in a meeting besides a rule: a keyword, a card's text, or what was asked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...grammar.cells import key
from ...grammar.core import Array
from ...grammar.model import Card, Column, Game, Rule, Variable
from ...grammar.tree import Definition
from ...grammar.types import NONE
from ..search.groups import traits_of
from ..search.groups.traits import words_in
from .topics import Topic, mentions, named_for
from .trials import Factor


@dataclass(frozen=True, slots=True, eq=False)
class Party:
    name: tuple[str, ...]  # a keyword's may be followed by that of a flag that it has left
    factor: Factor  # switches it off
    kinds: frozenset[int]  # the cards that have it
    rules: tuple[str, ...]  # the declarations that speak of it
    own: tuple[str, ...] = ()  # of those, the ones that are named or headed for it
    column: Column | None = None  # only a keyword has one
    flag: Variable | None = None

    @property
    def title(self) -> str:
        return title(self.name[0]) if self.column else self.name[0]


def title(keyword: str) -> str:
    return "-".join(part.capitalize() for part in keyword.split("_"))


def blanks(
    column: Column, kinds: Iterable[int], word: str = ""
) -> Iterator[tuple[Array, int, int]]:
    """The cells that rub out one word of a set, or the whole cell, on these cards."""
    values, form = column.type.values, column.type.form
    for kind in kinds:
        if form != "set":
            yield column.array, kind, NONE if form == "enum" else 0
        for member in ([word] if word else values) if form == "set" else ():
            yield column.array, kind * len(values) + values.index(member), 0


def keywords_of(game: Game) -> list[Party]:
    """The members of its sets. A game with fewer than two has whatever else few cards have."""
    sets = [column for column in game.columns.values() if column.type.form == "set"]
    sets = [column for column in sets if not _lists_types(game, column)]
    found = [_keyword(game, value, column) for column in sets for value in column.type.values]
    if len(found) >= 2:
        return found
    for column in game.columns.values():
        if column.type.form == "flag":
            found.append(_keyword(game, column.name, column))
        elif column.type.form == "enum" and _is_sparse(game, column):
            found += [_keyword(game, value, column) for value in column.type.values]
    return [keyword for keyword in found if keyword.rules]


def _lists_types(game: Game, column: Column) -> bool:
    """Whether it only sorts cards that have text: each is in it, and no rule is about a member."""
    rules = [rule for rule in game.rules.values() if rule.kind == "rule"]
    return (
        any(each.type.form == "ability" for each in game.columns.values())
        and all(card.values.get(column.name) for card in game.cards)
        and not any(mentions(rule, value) for rule in rules for value in column.type.values)
    )


def _is_sparse(game: Game, column: Column) -> bool:
    return sum(bool(card.values.get(column.name)) for card in game.cards) * 2 < len(game.cards)


def _keyword(game: Game, name: str, column: Column) -> Party:
    kinds = frozenset(card.kind for card in game.cards if name in words_in(column, card))
    cited = [r for r in game.rules.values() if not r.builtin and r.kind not in ("state", "scope")]
    longer = [v for v in column.type.values if v != name and f"_{name}_" in f"_{v}_"]

    def is_own(rule: Rule) -> bool:
        named = named_for(rule, name) and not any(named_for(rule, each) for each in longer)
        return named and column.type.form == "set"

    own = tuple(rule.name for rule in cited if is_own(rule))
    rules = tuple(rule.name for rule in cited if rule.name in own or mentions(rule, name))
    factor = Factor(_switchable(game, own), tuple(blanks(column, sorted(kinds), name)))
    return Party((name,), factor, kinds, rules, own, column)


def _switchable(game: Game, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in names if name in game.rules and game.rules[name].kind == "rule")


def keyword_flags(game: Game, keywords: Sequence[Party]) -> dict[Variable, Party]:
    """The flags on cards that only keywords' rules speak of, such as one that marks it as used."""
    inner = {name for keyword in keywords for name in keyword.own}
    rules = [
        rule for rule in game.rules.values() if rule.kind in ("rule", "action", "event", "term")
    ]
    owned = {}
    for variable in game.variables:
        if variable.holder.form != "card" or variable.type.form != "flag":
            continue
        users = [rule for rule in rules if variable.name in rule.mentions]
        owners = [
            k
            for k in keywords
            if any(r.kind in ("rule", "term") and r.name in k.own for r in users)
        ]
        if len(owners) == 1 and all(rule.name in inner for rule in users):
            owned[variable] = owners[0]
    return owned


def card_party(game: Game, card: Card, besides: Sequence[Party] = ()) -> Party:
    """Its abilities, the rules that name it, and what it has that most cards lack."""
    taken = {keyword.column for keyword in besides}
    text = [
        column
        for name, column in game.columns.items()
        if card.values.get(name) and column not in taken
        if column.type.form != "set" or not _lists_types(game, column)
        if column.type.form in ("ability", "set", "flag") or _is_sparse(game, column)
    ]
    names = {column.name for column in text} | {""}
    traits = [t for t in traits_of(game) if t.column in names and card.kind in t.kinds]
    naming = _switchable(game, (name for t in traits if t.form == "name" for name in t.rules))
    printed = tuple(cell for column in text for cell in blanks(column, [card.kind]))
    rules = tuple(dict.fromkeys(name for trait in traits for name in trait.rules))
    return Party((card.name,), Factor(naming, printed), frozenset([card.kind]), rules)


def phrases_of(game: Game, party: Party) -> list[Definition]:
    return [each for name in party.rules if (each := game.tree.definitions[name]).kind == "phrase"]


def party_of(game: Game, topic: Topic, keywords: Mapping[str, Party]) -> Party:
    cards = [card for card in game.cards if card.name in topic.cards]
    if topic.form == "value" and topic.name in keywords:
        return keywords[topic.name]
    if topic.form == "card":
        return card_party(game, cards[0])
    kinds, rules = [card.kind for card in cards], tuple(sorted(topic.rules))
    if topic.form == "rule":
        return Party((topic.name,), Factor(_switchable(game, rules)), frozenset(), rules)
    column = game.columns[topic.column]
    word = next((each for each in column.type.values if key(each) == key(topic.name)), "")
    factor = Factor(printed=tuple(blanks(column, kinds, word)))
    return Party((topic.name,), factor, frozenset(kinds), rules)
