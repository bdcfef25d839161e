"""The cheapest proofs: about one function alone, whatever it is given and whatever came before.

One such proof serves every move that calls the function.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ..grammar import core
from ..grammar.core import Array, Entry, Function, Site, Space
from ..grammar.types import NONE, Type
from ..grammar.walk import nodes
from .bounds import NO_BOUNDS
from .engine import ROUGH, Engine, Scale
from .focus import Focus, mask
from .logic import Value
from .memory import State
from .paths import ANY_NUMBER
from .run import Ending
from .search import Search
from .work import Undecided

_ALONE = replace(ROUGH, most=12_000)
_COUNTED = replace(ROUGH, depth=replace(ROUGH.depth, guesses=False, aside=None), most=40_000)
_LARGE = 5_000
_LOOPING = replace(ROUGH, depth=replace(ROUGH.depth, laps=6), most=40_000)  # to see a loop end


Proof = frozenset[Site] | None  # the bounds that it leans on, if there is one


def never_reached(engine: Engine, site: Site) -> Proof:
    """That no path comes to a mark, a choice or a cut."""
    code, sites = engine.code, frozenset([site])

    def clear(home: Function | Entry) -> Proof:
        if isinstance(home, Entry):
            return None
        if site.role is core.Role.CASCADE:
            return _never(engine, sites, home, _LOOPING)
        counts = (
            code.weight(home) <= _LARGE
            and any(code.summary(s).piles for s in home.body)
            and site.fault in ("gap", "false-claim")
        )
        proof = _never(engine, sites, home, _ALONE)
        return _never(engine, sites, home, _COUNTED) if proof is None and counts else proof

    bounds = NO_BOUNDS
    for home in code.homes(site):
        if (proof := engine.once(("never", site, id(home)), partial(clear, home))) is None:
            return None
        bounds |= proof
    return bounds if code.homes(site) else None


def _alone(
    engine: Engine, function: Function, counted: bool = False
) -> tuple[State, dict[str, Value]]:
    """Any state, and any values of its parameters."""
    ranges, arrays = _ranges(engine, function), len(engine.game.program.arrays)
    names = {
        name: engine.terms.variable(("parameter", n), *ranges.get(name, ANY_NUMBER))
        for n, name in enumerate(function.parameters)
    }
    key = function.name, arrays, counted
    return engine.once(key, lambda: _any_state(engine, function, counted)), names


def _never(engine: Engine, sites: frozenset[Site], function: Function, scale: Scale) -> Proof:
    engine.work.between_steps()
    terms, counted = engine.terms, scale is _COUNTED
    state, names = _alone(engine, function, counted)
    cuts = {site for site in sites if site.role is core.Role.CASCADE}
    focus = Focus((mask(sites),), mask(sites))
    try:
        run = engine.execute(function, state, scale, "alone", names, focus=focus)
        events = [terms.both(each.guard, each.alive) for each in run.passed(sites)]
        events += [s.reached for s in run.skipped if not (s.sampled or sites.isdisjoint(s.sites))]
        if (flag := terms.any([*events, run.ends(Ending.CUT, cuts)])) != 0:
            with engine.sat(scale) as sat:
                tops = _tops(engine, state) if counted else ()
                search = Search(sat, engine.board(ROUGH), tops, None)
                search.add(flag)
                if search.solve() is not None:
                    return None
    except Undecided:
        return None
    return engine.bounds.of_runs([run]) | engine.bounds.of_arrays(_too_small(engine, function))


def _too_small(engine: Engine, function: Function) -> list[Array]:
    """Zones with no room for all the cards that the function may be given to be different."""
    zones = (zone for zone in engine.game.zones.values() if zone.form != "pile")
    return [zone.array for zone in zones if zone.size < len(_card_parameters(function))]


def _any_state(engine: Engine, function: Function, counted: bool) -> State:
    """Tables, and piles if `counted`, are those of a board, where nothing more is true of them."""
    board, piles = engine.board(ROUGH).state, engine.code.piles if counted else ()
    return {
        array: board[array]
        if array.space is Space.TABLE or array in piles
        else engine.unknown(array, "alone" if array in engine.code.piles else function.name)
        for array in engine.game.program.arrays
    }


def _tops(engine: Engine, state: State) -> list[Value]:
    """Even in the middle of a move, a pile's known top card is in it."""
    terms, found = engine.terms, []
    for zone in engine.game.zones.values():
        for holder in range(zone.holder.count if zone.top else 0):
            assert zone.top
            kind = state[zone.top].load(holder * zone.top.size // zone.holder.count)
            copies = state[zone.array].load(terms.add(kind, holder * zone.size - 1))
            found.append(terms.implies(terms.truth(kind), terms.less(0, copies)))
    return found


def _card_parameters(function: Function) -> list[tuple[core.Const | core.Local, ...]]:
    """The parts of each card that it is given."""

    def is_given(part: core.Expr | None) -> bool:
        return isinstance(part, core.Const) or part in [*map(core.Local, function.parameters)]

    cards = (parts for type, parts in _marked(function) if type.form == "card")
    given = (
        parts
        for parts in cards
        if all(map(is_given, parts)) and not isinstance(parts[2], core.Const)
    )
    return sorted(set(given), key=repr)


def _ranges(engine: Engine, function: Function) -> dict[str, tuple[int, int]]:
    return {
        part.name: ends
        for type, parts in _marked(function)
        for part, ends in zip(parts, _ends(engine, type, parts), strict=False)
        if isinstance(part, core.Local)
    }


def _marked(function: Function) -> Iterator[tuple[Type, tuple[Any, ...]]]:
    """The core has no types, but a function's marks say what its parameters are."""
    for node in nodes(function.body):
        if isinstance(node, core.Mark):
            values = iter(node.values)
            for type in node.site.types:
                yield type, tuple(next(values, None) for _ in range(type.width))


def _ends(engine: Engine, type: Type, parts: tuple[Any, ...]) -> list[tuple[int, int]]:
    game = engine.game
    if type.form == "card":
        zones = list(game.zones.values())
        if isinstance(parts[1], core.Const):
            zones = [zone for zone in zones if zone.id == parts[1].value]
        places = [zone.holder.count if zone.form == "pile" else zone.array.size for zone in zones]
        return [(0, len(game.cards)), (0, len(game.zones)), (0, max([1, *places]) - 1)]
    ends = {
        "flag": (0, 1),
        "player": (NONE, len(game.seats) - 1),
        "enum": (NONE, len(type.values) - 1),
        "kind": (0, len(game.cards)),
    }
    return [ends[type.form]] if type.form in ends else []
