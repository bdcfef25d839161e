"""What the fuzzer is to tell apart in the cards that a move names, as an expression of the core."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import reduce

from ...grammar.core import And, Array, Binary, Const, Expr, Fold, IfElse, Load, Local, Space
from ...grammar.model import Game, Zone
from .analysis import Analysis

_KIND, _ZONE, _PLACE, _SLOT = Local("kind"), Local("zone"), Local("place"), Local("slot")
_BASE, _PRIME = 257, 1_000_003  # of a hash whose steps stay within 32 bits


def keyword_labels(analysis: Analysis) -> Expr:
    """A card's keywords, and on the table its flags, its stack, and whether it has a twin."""
    keywords = numbered(_keywords(analysis))

    def state(zone: Zone) -> list[Expr]:
        flags = [Load(v.array, _PLACE) for v in analysis.flags if v.holder.name == zone.name]
        stacks = [_stacked(each, keywords) for each in _stacks(analysis.game, zone)]
        return [*flags, *stacks, _company(zone, keywords)]

    return _labels(analysis.game, keywords, state)


def text_labels(analysis: Analysis) -> Expr:
    """A card's own text, and on the table whether another shares its value in an enum's column."""
    game = analysis.game
    own = {*analysis.texts, *(kind for party in analysis.asked for kind in party.kinds)}
    texts = numbered([(k * (k in own), words) for k, words in enumerate(_keywords(analysis))])
    # Only a column that rules speak of by name can be compared between two cards.
    compared = {
        name for rule in game.rules.values() if rule.kind != "state" for name in rule.mentions
    }
    enums = [
        n for n, column in game.columns.items() if column.type.form == "enum" and n in compared
    ]
    shared = [numbered([None, *(card.values.get(name) for card in game.cards)]) for name in enums]
    return _labels(game, texts, lambda zone: [_company(zone, table) for table in shared])


def _keywords(analysis: Analysis) -> list[tuple[str, ...]]:
    kinds = range(len(analysis.game.cards) + 1)
    return [tuple(n for n, each in analysis.keywords.items() if k in each.kinds) for k in kinds]


def _labels(game: Game, sorts: Array, state: Callable[[Zone], list[Expr]]) -> Expr:
    label: Expr = Load(sorts, _KIND)
    for zone in (each for each in game.zones.values() if each.form == "field"):
        parts: list[Expr] = [Load(sorts, _KIND), *state(zone)]
        label = IfElse(Binary("==", _ZONE, Const(zone.id)), reduce(_mixed, parts), label)
    return label


def numbered(things: Sequence[Hashable]) -> Array:
    """A table with one number for each distinct thing, and 0 for the first."""
    numbers: dict[Hashable, int] = {}
    cells = tuple(numbers.setdefault(thing, len(numbers)) for thing in things)
    return Array("labels", Space.TABLE, 0, cells, cells, cells)


def by_kind(things: Sequence[Hashable]) -> Expr:
    return Load(numbered(things), _KIND)


def _mixed(total: Expr, part: Expr) -> Expr:
    return Binary("%", Binary("+", Binary("*", total, Const(_BASE)), part), Const(_PRIME))


def _stacks(game: Game, zone: Zone) -> list[Zone]:
    return [z for z in game.zones.values() if z.form == "stack" and z.holder.name == zone.name]


def _slot(zone: Zone, holder: Expr) -> Expr:
    return Binary("+", Binary("*", holder, Const(zone.size)), _SLOT)


def _stacked(stack: Zone, keywords: Array) -> Expr:
    kind = Load(stack.array, _slot(stack, _PLACE))
    return Fold(
        "max",
        "slot",
        Const(stack.size),
        IfElse(kind, Binary("+", Load(keywords, kind), Const(1)), Const(0)),
    )


def _company(zone: Zone, table: Array) -> Expr:
    slot, own = _slot(zone, Binary("//", _PLACE, Const(zone.size))), Load(table, _KIND)
    alike = Binary("==", Load(table, Load(zone.array, slot)), own)
    other = And((Binary("!=", own, Const(0)), Binary("!=", slot, _PLACE), alike))
    return Fold("any", "slot", Const(zone.size), other)
