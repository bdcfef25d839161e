"""What differs in the text of two versions."""

from __future__ import annotations

import dataclasses
import re
from typing import Any

from ....grammar import core
from ....grammar.core import Array, Site
from ....grammar.model import Game


def same_program(old: Game, new: Game) -> bool:
    """Whether they compile to the same code, whatever their rules are called."""
    names = [([card.name for card in game.cards], game.seats) for game in (old, new)]
    return names[0] == names[1] and _bare(old.program) == _bare(new.program)


def _bare(thing: Any) -> Any:
    if isinstance(thing, core.Program):
        return _bare((thing.arrays, thing.entries, sorted(thing.functions.items())))
    if isinstance(thing, Site):
        return thing.role, thing.fault
    if isinstance(thing, tuple | list):
        return [_bare(each) for each in thing]
    if isinstance(thing, core.Load | core.Store):
        rest = (getattr(thing, each.name) for each in dataclasses.fields(thing)[1:])
        return thing.array.space, thing.array.offset, thing.array.name, _bare(list(rest))
    if isinstance(thing, Array):
        return thing.name, thing.initial, thing.low, thing.high
    if dataclasses.is_dataclass(thing):
        return type(thing), [_bare(getattr(thing, each.name)) for each in dataclasses.fields(thing)]
    return thing


def changed_rules(old: Game, new: Game) -> list[str]:
    """Those that were added, dropped or rewritten, and ambiguities that are settled otherwise."""

    def texts(game: Game) -> dict[str, object]:
        own = (r for r in game.rules.values() if r.kind not in ("scope", "state", "claim"))
        found: dict[str, object] = {rule.name: _wording(rule.source, rule.text) for rule in own}
        return found | {n: (found.get(n), each.assumed) for n, each in game.ambiguities.items()}

    before, after = texts(old), texts(new)
    return [name for name in before | after if before.get(name) != after.get(name)]


def _wording(source: str, sentence: str) -> list[str]:
    """Without its sentence, citation, comments and layout."""
    source = re.sub(r"\[[^\]\n]*\]", "", source.replace(f'"{sentence}"', ""), count=1)
    return re.sub(r'("[^"\n]*")|#.*', r"\1", source).split()


def changed_cards(old: Game, new: Game) -> list[str]:
    before, after = (
        {
            card.name: (card.copies, {k: v for k, v in card.values.items() if v})
            for card in game.cards
        }
        for game in (old, new)
    )
    return [name for name in before | after if before.get(name) != after.get(name)]
