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
from .context import Context
from .focus import Focus, mask
from .logic import Value
from .memory import State
from .paths import ANY_NUMBER
from .run import Ending, Run
from .scales import ROUGH, Scale
from .search import Search
from .work import Undecided

_ALONE = replace(ROUGH, most=12_000)
_COUNTED = replace(ROUGH, depth=replace(ROUGH.depth, guesses=False, aside=None), most=40_000)
_FEW = 6
_LARGE = 5_000
_LOOPING = replace(ROUGH, depth=replace(ROUGH.depth, laps=6), most=40_000)  # to see a loop end


Proof = frozenset[Site] | None  # the bounds that it leans on, if there is one


def never_reached(context: Context, site: Site) -> Proof:
    """That no path comes to a mark or a cut."""
    homes, bounds = context.code.homes(site), NO_BOUNDS
    for home in homes:
        if isinstance(home, Entry):
            return None
        if (
            proof := context.once(("never", site, home.name), partial(_in, context, site, home))
        ) is None:
            return None
        bounds |= proof
    return bounds if homes else None


def _in(context: Context, site: Site, home: Function) -> Proof:
    code = context.code
    if site.role is core.Role.CASCADE:
        return _never(context, site, home, _LOOPING)
    proof = _never(context, site, home, _ALONE)
    counts = code.weight(home) <= _LARGE and any(code.summary(s).piles for s in home.body)
    if proof is None and counts and site.fault in ("gap", "false-claim"):
        return _never(context, site, home, _COUNTED)
    return proof


def _alone(
    context: Context, function: Function, counted: bool = False
) -> tuple[State, dict[str, Value]]:
    """Any state, and any values of its parameters."""
    ranges, arrays = _ranges(context, function), len(context.game.program.arrays)
    names = {
        name: context.terms.variable(("parameter", n), *ranges.get(name, ANY_NUMBER))
        for n, name in enumerate(function.parameters)
    }
    key = function.name, arrays, counted
    return context.once(key, lambda: _any_state(context, function, counted)), names


def _never(context: Context, site: Site, function: Function, scale: Scale) -> Proof:
    context.work.between_steps()
    try:
        run = _run(context, site, function, scale)
        if (flag := _comes_to(run, site)) != 0:
            with context.sat(scale) as sat:
                tops = _tops(context, run.start) if scale is _COUNTED else ()
                search = Search(sat, context.board(ROUGH), tops, None)
                search.add(flag)
                if search.solve() is not None:
                    return None
    except Undecided:
        return None
    return context.bounds.of_runs([run]) | context.bounds.of_arrays(_too_small(context, function))


def _run(context: Context, site: Site, function: Function, scale: Scale) -> Run:
    """Where the function has many faults of this kind, one execution serves them all."""
    state, names = _alone(context, function, scale is _COUNTED)
    marks = (node.site for node in nodes(function.body) if isinstance(node, core.Mark))
    alike = {each for each in marks if site.fault and each.fault == site.fault}
    execute = partial(context.execute, function, state, name="alone", names=names)
    if len(alike) <= _FEW or scale is not _ALONE:
        return execute(scale, focus=Focus((mask([site]),), mask([site])))
    with context.work.for_many():
        together = partial(execute, ROUGH, focus=Focus((mask(alike),), mask(alike)))
        return context.once(("together", function.name, site.fault), together)


def _comes_to(run: Run, site: Site) -> Value:
    ways = [run.terms.both(each.guard, each.alive) for each in run.passed({site})]
    ways += [each.reached for each in run.skipped if site in each.sites and not each.sampled]
    return run.terms.any(
        [*ways, run.ends(Ending.CUT, {site} if site.role is core.Role.CASCADE else set())]
    )


def _too_small(context: Context, function: Function) -> list[Array]:
    """Zones with no room for all the cards that the function may be given to be different."""
    zones = (zone for zone in context.game.zones.values() if zone.form != "pile")
    return [zone.array for zone in zones if zone.size < len(_card_parameters(function))]


def _any_state(context: Context, function: Function, counted: bool) -> State:
    """Tables, and piles if `counted`, are those of a board, where nothing more is true of them."""
    board, piles = context.board(ROUGH).state, context.code.piles if counted else ()
    return {
        array: board[array]
        if array.space is Space.TABLE or array in piles
        else context.unknown(array, "alone" if array in context.code.piles else function.name)
        for array in context.game.program.arrays
    }


def _tops(context: Context, state: State) -> list[Value]:
    """Even in the middle of a move, a pile's known top card is in it."""
    terms, found = context.terms, []
    for zone in context.game.zones.values():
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


def _ranges(context: Context, function: Function) -> dict[str, tuple[int, int]]:
    return {
        part.name: ends
        for type, parts in _marked(function)
        for part, ends in zip(parts, _ends(context, type, parts), strict=False)
        if isinstance(part, core.Local)
    }


def _marked(function: Function) -> Iterator[tuple[Type, tuple[Any, ...]]]:
    """The core has no types, but a function's marks say what its parameters are."""
    for node in nodes(function.body):
        if isinstance(node, core.Mark):
            values = iter(node.values)
            for type in node.site.types:
                yield type, tuple(next(values, None) for _ in range(type.width))


def _ends(context: Context, type: Type, parts: tuple[Any, ...]) -> list[tuple[int, int]]:
    game = context.game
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
