"""Words for some of the cards that a description ranges over."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ...grammar.model import Game
from ..explain.english import listed, quoted, spaced, with_article

BOUNDS = ("or less", "or more")  # how a test of a number ends

_MOST_TESTS, _MOST_NAMES = 3, 4


def telling_apart(game: Game, some: Collection[str], others: Collection[str]) -> str:
    """Such as "has dash, or is Ooze": true of each of `some`, and of none of the `others`."""
    left, said = set(some), list[str]()
    tests = [(text, fit) for text, fit in _tests(game, {*some, *others}) if fit.isdisjoint(others)]
    while left and tests and len(said) < _MOST_TESTS:
        text, fit = max(tests, key=lambda test: len(test[1] & left))
        if not fit & left:
            break
        said.append(text)
        left -= fit
    names = [name for name in some if name in left]
    if len(names) > _MOST_NAMES:
        said.append(f"is one of {len(names)} cards such as {names[0]}")
    elif names:
        said.append(f"is {listed(names, 'or')}")
    return listed(said, "or")


def _tests(game: Game, names: set[str]) -> Iterator[tuple[str, set[str]]]:
    """The plainest come first, since the first of those that tell as much is used."""
    cards = [card for card in game.cards if card.name in names]
    order = ("set", "flag", "enum", "ability", "number")
    denials = []
    for column in sorted(game.columns.values(), key=lambda each: order.index(each.type.form)):
        cells = {card.name: card.values.get(column.name) for card in cards}
        label, form = spaced(column.name), column.type.form
        found: dict[tuple[str, str], set[str]] = {}
        if form in ("set", "enum"):
            for value in column.type.values:
                word = spaced(value) + " card" * (column.name != "type")
                word = spaced(value) if form == "set" else with_article(word)
                said = ("has", "lacks") if form == "set" else ("is", "is not")
                fit = {
                    n for n, c in cells.items() if value in (c if isinstance(c, tuple) else (c,))
                }
                found[f"{said[0]} {word}", f"{said[1]} {word}"] = fit
        elif form != "number":
            a = with_article(label)
            mark = f"marked {quoted(label)}" if " " in label else f"{a} card"
            both = f"is {mark}", f"is not {mark}"
            both = both if form == "flag" else (f"has {a}", f"has no {label}")
            found[both] = {name for name, cell in cells.items() if cell}
        else:
            numbers = {name: cell if isinstance(cell, int) else 0 for name, cell in cells.items()}
            for bound in sorted(set(numbers.values())):
                both = f"has {label} {bound} or less", f"has {label} {bound + 1} or more"
                found[both] = {name for name, number in numbers.items() if number <= bound}
        for (text, denial), fit in found.items():
            yield text, fit
            denials.append((denial, names - fit))
    yield from denials
