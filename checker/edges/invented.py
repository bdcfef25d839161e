"""Cards that the rules allow and the sheet lacks: each pair of keywords, and each on each type."""

from __future__ import annotations

import itertools

from ...grammar.model import CardSpec
from ..search.decisions import with_keyword
from ..search.groups import traits_of
from .analysis import Analysis

_MOST = 80


def invented_cards(analysis: Analysis) -> tuple[CardSpec, ...]:
    """Each is a card of the sheet with one more keyword, and is named for the two."""
    game = analysis.game
    keywords = [k for k in analysis.keywords.values() if k.column and k.column.type.form == "set"]
    if game.printable is None or game.options.scope or not keywords:
        return ()
    first = next((column for column in game.columns.values() if column.type.form == "enum"), None)
    wishes = [
        [(one, other.name[0]), (other, one.name[0])]
        for one, other in itertools.combinations(keywords, 2)
    ]
    wishes += [[(each, sort)] for each in keywords for sort in (first.type.values if first else ())]
    specs: dict[str, CardSpec] = {}
    bearers = {trait.value: trait.kinds for trait in traits_of(game) if trait.form == "word"}
    for ways in wishes:
        bases = [(added, kind) for added, feature in ways for kind in bearers.get(feature, ())]
        if any(kind in added.kinds for added, kind in bases):
            continue
        for added, kind in bases:
            base = game.cards[kind - 1]
            assert added.column is not None
            spec = with_keyword(game, base, added.column, added.name[0]) if base.copies else None
            if spec and spec.name not in specs:
                specs[spec.name] = spec
                break
    return tuple(specs.values())[:_MOST]
