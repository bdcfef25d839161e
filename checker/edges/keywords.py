"""A game's keywords, the rules and state that belong to each, and cards that are alike."""

from __future__ import annotations

import re
from dataclasses import dataclass

from ...grammar.cells import key
from ...grammar.model import Card, Column, Game, Rule, Variable


@dataclass(frozen=True, slots=True, eq=False)
class Keyword:
    """Something that a card has or lacks: a member of a set, a flag, or a rare value."""

    name: str
    column: Column
    kinds: frozenset[int]
    rules: tuple[str, ...]  # those that mention it, or are named or headed for it
    own: tuple[str, ...]  # of those, the ones that are named or headed for it

    @property
    def title(self) -> str:
        return title(self.name)

    def cell(self, kind: int) -> int:
        values = self.column.type.values
        is_set = self.column.type.form == "set"
        return kind * len(values) + values.index(self.name) if is_set else kind


def title(name: str) -> str:
    return "-".join(part.capitalize() for part in name.split("_"))


def mentions(rule: Rule, name: str) -> bool:
    """In the singular or the plural."""
    wanted = key(name)
    return any(key(each) in (wanted, f"{wanted}s", f"{wanted}es") for each in rule.mentions)


def named_for(rule: Rule, name: str) -> bool:
    words = f"_{rule.name.lower()}_"
    return f"_{name.lower()}_" in words or key(rule.section) == key(name)


def keywords_of(game: Game) -> list[Keyword]:
    """The members of its sets. A game with fewer than two has whatever else few cards have."""
    sets = [column for column in game.columns.values() if column.type.form == "set"]
    found = [_keyword(game, value, column) for column in sets for value in column.type.values]
    if len(found) >= 2:
        return found
    for column in game.columns.values():
        filled = sum(bool(card.values.get(column.name)) for card in game.cards)
        form = column.type.form
        if form == "flag":
            found.append(_keyword(game, column.name, column))
        elif form == "enum" and filled * 2 < len(game.cards):
            found += [_keyword(game, value, column) for value in column.type.values]
    return [keyword for keyword in found if keyword.rules]


def _keyword(game: Game, name: str, column: Column) -> Keyword:
    kinds = frozenset(card.kind for card in game.cards if name in traits(game, card))
    cited = [rule for rule in game.rules.values() if not rule.builtin and rule.kind != "state"]
    longer = [v for v in column.type.values if v != name and f"_{name}_" in f"_{v}_"]
    own = [r.name for r in cited if named_for(r, name) and not any(named_for(r, v) for v in longer)]
    own = own if column.type.form == "set" else []
    rules = [rule.name for rule in cited if rule.name in own or mentions(rule, name)]
    return Keyword(name, column, kinds, tuple(rules), tuple(own))


def traits(game: Game, card: Card) -> list[str]:
    """The words that are true of it: its enum values, keywords, flags and kinds of ability."""
    words: list[str] = []
    for name, column in game.columns.items():
        value = card.values.get(name)
        if isinstance(value, tuple):
            words += value
        elif value and column.type.form == "enum":
            words.append(str(value))
        elif value and column.type.form in ("flag", "ability"):
            words.append(name)
    return words


def owned_flags(game: Game, keywords: list[Keyword]) -> dict[Variable, Keyword]:
    """The flags on cards that only keywords' rules speak of, such as one that marks it as used."""
    inner = {name for keyword in keywords for name in keyword.own}
    rules = [rule for rule in game.rules.values() if rule.kind in ("rule", "action", "event")]
    owned = {}
    for variable in game.variables:
        if variable.holder.form != "card" or variable.type.form != "flag":
            continue
        users = [rule for rule in rules if variable.name in rule.mentions]
        owners = [k for k in keywords if any(r.kind == "rule" and r.name in k.own for r in users)]
        if len(owners) == 1 and all(rule.name in inner for rule in users):
            owned[variable] = owners[0]
    return owned


def features(game: Game, card: Card) -> list[str]:
    """All that makes it unlike other cards, with the numbers in its abilities set aside."""
    found = traits(game, card)
    for name, column in game.columns.items():
        if column.type.form == "ability" and (wording := card.values.get(name)):
            phrases = re.split(r"[.;\n]", re.sub(r"\d+", "N", str(wording).lower()))
            found += [f"ability: {phrase.strip()}" for phrase in phrases if phrase.strip()]
    if any(mentions(rule, card.name) for rule in game.rules.values() if rule.kind != "scope"):
        found.append(f"name: {card.name}")
    return found


def weight(game: Game, card: Card) -> int:
    """Small for a plain card, which as a rule is also cheap, and so soon brought into play."""
    return sum(v for v in card.values.values() if type(v) is int) + len(features(game, card))


def kinds_by_feature(game: Game) -> dict[str, list[int]]:
    """The plainest cards come first, and invented ones last."""
    grouped: dict[str, list[int]] = {}
    for card in sorted(game.cards, key=lambda card: (card.origin != "game", weight(game, card))):
        for feature in features(game, card):
            grouped.setdefault(feature, []).append(card.kind)
    return grouped
