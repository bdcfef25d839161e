"""The cheapest proofs: about one function alone, whatever it is given and whatever came before.

One such proof serves every move that calls the function.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from rulelawyer.grammar import core
from rulelawyer.grammar.core import Function, Site, Space
from rulelawyer.grammar.types import NONE, Type
from rulelawyer.grammar.walk import nodes
from rulelawyer.solver.engine import ROUGH, Engine, Scale
from rulelawyer.solver.focus import Focus, mask
from rulelawyer.solver.memory import State
from rulelawyer.solver.paths import ANY_NUMBER
from rulelawyer.solver.run import Ending
from rulelawyer.solver.search import Search
from rulelawyer.solver.work import Undecided

_ALONE = replace(ROUGH, most=12_000)
_CALLER = replace(ROUGH, most=50_000)
_LARGE = 5_000
_LOOPING = replace(ROUGH, depth=replace(ROUGH.depth, laps=6), most=40_000)  # to see a loop end


def never_reached(engine: Engine, site: Site) -> bool:
    """Whether no path comes to a mark, a choice or a cut."""
    homes, sites = engine.code.homes(site), frozenset([site])
    functions = [home for home in homes if isinstance(home, Function)]
    if not homes or len(functions) < len(homes):
        return False
    scale = _LOOPING if site.role is core.Role.CASCADE else _ALONE
    return engine.once(
        ("never", site),
        lambda: all(_never(engine, sites, each, scale, set()) for each in functions),
    )


def clear_of(engine: Engine, sites: frozenset[Site]) -> frozenset[str]:
    """Large functions that never come to these marks, though they call others that can."""
    code, clear = engine.code, set[str]()
    holding = [f for f in engine.game.program.functions.values() if code.sites_of(f) & mask(sites)]
    sizes = {each.name: code.weight(each) for each in holding}
    for function in sorted(holding, key=lambda each: sizes[each.name]):
        if sizes[function.name] > _LARGE:
            key = "clear", sites, function.name
            if engine.once(key, partial(_never, engine, sites, function, _CALLER, clear)):
                clear.add(function.name)
    return frozenset(clear)


def _never(
    engine: Engine, sites: frozenset[Site], function: Function, scale: Scale, clear: set[str]
) -> bool:
    terms, ranges = engine.terms, _ranges(engine, function)
    names = {
        name: terms.variable(("parameter", n), *ranges.get(name, ANY_NUMBER))
        for n, name in enumerate(function.parameters)
    }
    state = engine.once(("any state", len(engine.game.program.arrays)), lambda: _any_state(engine))
    cuts = {site for site in sites if site.role is core.Role.CASCADE}
    focus = Focus((mask(sites),), mask(sites), clear=frozenset(clear), cleared=sites)
    try:
        run = engine.execute(function, state, scale, "alone", names, focus=focus)
        events = [terms.both(each.guard, each.alive) for each in run.passed(sites)]
        events += [s.reached for s in run.skipped if not (s.sampled or sites.isdisjoint(s.sites))]
        if (flag := terms.any([*events, run.ends(Ending.CUT, cuts)])) == 0:
            return True
        with engine.sat(scale) as sat:
            search = Search(sat, engine.board(ROUGH), (), None)
            search.add(flag)
            return search.solve() is None
    except Undecided:
        return False


def _any_state(engine: Engine) -> State:
    tables = engine.board(ROUGH).state
    return {
        array: tables[array] if array.space is Space.TABLE else engine.unknown(array, "alone")
        for array in engine.game.program.arrays
    }


def _ranges(engine: Engine, function: Function) -> dict[str, tuple[int, int]]:
    """The core has no types, but a function's marks say what its parameters are."""
    found = {}
    for node in nodes(function.body):
        if isinstance(node, core.Mark):
            values = iter(node.values)
            for type in node.site.types:
                parts = [next(values, None) for _ in range(type.width)]
                for part, ends in zip(parts, _ends(engine, type, parts), strict=False):
                    if isinstance(part, core.Local):
                        found[part.name] = ends
    return found


def _ends(engine: Engine, type: Type, parts: list[core.Expr | None]) -> list[tuple[int, int]]:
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
