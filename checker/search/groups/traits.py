"""What the rules can tell of a card, and the cards that they cannot tell apart."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ....grammar import tree as t
from ....grammar.model import Card, Column, Game

Form = Literal["word", "ability", "number", "name"]


@dataclass(frozen=True, slots=True, eq=False)
class Trait:
    """A keyword, flag or enum value; a phrase in an ability; a printed number; or a card's name."""

    form: Form
    column: str
    value: str
    kinds: tuple[int, ...]  # of the cards that have it, the plainest first
    rules: tuple[str, ...]  # the declarations that speak of it by name
    readers: tuple[str, ...]  # and those that read its column, whatever is in it


@lru_cache(maxsize=8)
def speakers(game: Game) -> dict[tuple[str, str], tuple[str, ...]]:
    """Who names a "value" or a card, tests a "column", or reads "any" value that it has."""
    found: dict[tuple[str, str], dict[str, None]] = {}
    for name, definition in game.tree.definitions.items():
        effects = game.tree.effects(*definition.nodes, deep=False)
        said = [("value", each) for each in effects.values]
        said += [("column", each) for each in effects.columns]
        for node in (each for part in definition.nodes for each in part.walk()):
            if isinstance(node, t.Printed):
                said.append(("any", node.column.name))
            elif isinstance(node, t.Has) and not isinstance(node.value, t.Constant):
                said.append(("any", node.attribute.name))
        for each in said:
            found.setdefault(each, {})[name] = None
    for use in (use for ability in game.tree.abilities for use in ability):
        for blank in use.phrase.parameters if use.phrase else ():
            if use.phrase and blank.type.form == "kind" and blank.name in use.fillings:
                card = game.cards[use.fillings[blank.name] - 1].name
                found.setdefault(("value", card), {})[use.phrase.name] = None
    return {said: tuple(names) for said, names in found.items()}


@lru_cache(maxsize=8)
def traits_of(game: Game) -> tuple[Trait, ...]:
    """Those that some card has. One that no declaration can see is no trait."""
    bearers: dict[tuple[Form, str, str], list[int]] = {}
    for card in sorted(game.cards, key=lambda card: (card.origin != "game", weight(game, card))):
        for each in (("name", "", card.name), *_printed(game, card)):
            bearers.setdefault(each, []).append(card.kind)
    found = []
    for (form, column, value), kinds in bearers.items():
        whole = form == "number" or value == column
        rules = speakers(game).get(("column", column) if whole else ("value", value), ())
        rules = (value,) if form == "ability" else rules
        readers = speakers(game).get(("any", column), ())
        if rules or readers:
            found.append(Trait(form, column, value, tuple(kinds), rules, readers))
    return tuple(found)


def _printed(game: Game, card: Card) -> Iterator[tuple[Form, str, str]]:
    for name, column in game.columns.items():
        value = card.values.get(name)
        if column.type.form == "number":
            yield "number", name, str(value or 0)
        elif column.type.form == "ability":
            phrases = game.phrases.get(str(value), ()) if value else ()
            yield from (("ability", name, phrase) for phrase in dict.fromkeys(phrases))
        else:
            yield from (("word", name, word) for word in words_in(column, card))


def words_in(column: Column, card: Card) -> tuple[str, ...]:
    """The members of a set, the value of an enum, or the name of a flag that is set."""
    value = card.values.get(column.name)
    if isinstance(value, tuple):
        return value
    return () if not value else (str(value) if column.type.form == "enum" else column.name,)


def sentences_of(game: Game, card: Card) -> list[tuple[str, str]]:
    """Each sentence of its abilities, with the column that it is in."""
    abilities = (name for name, column in game.columns.items() if column.type.form == "ability")
    return [
        (name, sentence.strip().lower())
        for name in abilities
        for sentence in re.split(r"[.;\n]", str(card.values.get(name) or ""))
        if sentence.strip()
    ]


def weight(game: Game, card: Card) -> int:
    """Small for a plain card, which as a rule is also cheap, and so soon brought into play."""
    printed = _printed(game, card)
    return sum(abs(int(value)) if form == "number" else 2 for form, _, value in printed)


def stand_ins(game: Game) -> list[tuple[int, ...]]:
    """The kinds, in classes that no rule tells apart."""
    seen: dict[int, list[object]] = {
        c.kind: [c.todo, c.copies, *sentences_of(game, c)] for c in game.cards
    }
    for trait in traits_of(game):
        for kind in trait.kinds:
            seen[kind].append(trait)
    classes: dict[tuple[object, ...], list[int]] = {}
    for kind, traits in seen.items():
        classes.setdefault(tuple(traits), []).append(kind)
    return [tuple(kinds) for kinds in classes.values()]
