"""The cheapest proofs: about one function alone, whatever it is given and whatever came before.

One such proof serves every move that calls the function.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rulelawyer.grammar import core
from rulelawyer.grammar.core import Function, Site, Space
from rulelawyer.grammar.types import NONE, Type
from rulelawyer.grammar.walk import nodes
from rulelawyer.solver.engine import ROUGH, Engine
from rulelawyer.solver.memory import State
from rulelawyer.solver.paths import ANY_NUMBER
from rulelawyer.solver.run import Ending, Run
from rulelawyer.solver.search import Search
from rulelawyer.solver.terms import Value
from rulelawyer.solver.work import Spent, Undecided

_ALONE = replace(ROUGH, most=8_000)


def never_reached(engine: Engine, site: Site) -> bool:
    """Whether no path comes to a mark, a choice or a cut."""

    def comes(function: Function) -> Value:
        holding = [n for n, step in enumerate(function.body) if _holds(step, site)]
        run = _alone(
            engine,
            replace(function, body=function.body[: holding[-1] + 1], result=core.Const(0)),
            function,
        )
        events = [engine.terms.both(each.guard, each.alive) for each in run.passed({site})]
        return engine.terms.any([*events, *(run.ends(ending, {site}) for ending in Ending)])

    return engine.once(("never", site), lambda: _never(engine, site, comes))


def _never(engine: Engine, site: Site, happens: Callable[[Function], Value]) -> bool:
    homes = engine.code.homes(site)
    functions = [home for home in homes if isinstance(home, Function)]
    if not homes or len(functions) < len(homes) or site.role is core.Role.LIMIT:
        return False
    try:
        for function in functions:
            if (flag := happens(function)) != 0:
                with engine.sat(_ALONE) as sat:
                    search = Search(sat, engine.board(ROUGH), (), None)
                    search.add(flag)
                    if search.solve():
                        return False
    except (Undecided, Spent):
        return False
    return True


def _holds(step: core.Statement, site: Site) -> bool:
    return any(getattr(node, "site", None) is site for node in nodes([step]))


def _alone(engine: Engine, part: Function, whole: Function) -> Run:
    ranges = _ranges(engine, whole)
    names = {
        name: engine.terms.variable(("parameter", n), *ranges.get(name, ANY_NUMBER))
        for n, name in enumerate(whole.parameters)
    }
    state = engine.once(("any state", len(engine.game.program.arrays)), lambda: _any_state(engine))
    return engine.execute(part, state, _ALONE, "alone", names)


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
