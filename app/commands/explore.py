from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ...checker.engine.budget import STOPS
from ...grammar.errors import error
from ..api.explore import Exploration, explore
from ..run import Run
from ..saving import check_output, write_output
from ..terminal import Terminal
from ..text import counted
from ._game import GameArgument

_STOPS: dict[str, str] = {"limit": "the search reached its limit", **STOPS}
_CUT_SHORT = 4


def command(
    run: Run,
    game: GameArgument,
    find: Annotated[
        str | None,
        typer.Option(metavar="CONDITION", help="Give a shortest play that makes it true."),
    ] = None,
    plays: Annotated[bool, typer.Option("--plays", help="Count plays, wins and draws.")] = False,
    graph: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the graph: .graphml, .dot or .json.")
    ] = None,
    fold: Annotated[
        list[str] | None,
        typer.Option(metavar="TERM", help="Merge the graph's positions by this value; repeatable."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop at this many positions.")
    ] = None,
) -> int:
    """Search the state graph, breadth first from setup."""
    if fold and graph is None:
        raise error("usage", "`--fold` needs a graph to fold", fix="add `--graph FILE`")
    if graph is not None:
        from ...checker.explore.graph import WRITERS

        if graph.suffix.lower() not in WRITERS:
            fix = "end its name with .graphml, .dot or .json"
            raise error("usage", f"`{graph}` does not say which format to write", fix=fix)
        check_output(graph, _ours)
    result = explore(
        run.load(game),
        find=find,
        plays=plays,
        graph=graph is not None,
        fold=fold or (),
        limit=limit,
        effort=run.effort,
    )
    if graph is not None:
        write_output(graph, WRITERS[graph.suffix.lower()](result.graph), _ours)
    status = _CUT_SHORT if result.stopped in STOPS and result.play is None else 0
    if run.json:
        run.print_json(result.to_json())
        return status
    if result.stopped in _STOPS and result.play is None:
        run.out.line(("Incomplete", "warn"), f": {_STOPS[result.stopped]}.")
    if find is not None:
        _show_play(run.out, result)
    _show_counts(run.out, result)
    if plays:
        _show_plays(run.out, result)
    if graph is not None:
        part = "" if result.graph.graph["complete"] else ", the part nearest the start"
        nodes, edges = counted(len(result.graph), "node"), counted(result.graph.size(), "edge")
        run.out.line(f"Wrote {graph}: {nodes} and {edges}{part}.")
    return status


def _ours(start: bytes) -> bool:
    from ...checker.explore.graph import MADE_BY

    return MADE_BY.encode() in start[:300]


def _show_play(out: Terminal, result: Exploration) -> None:
    if result.play is None:
        said = "No position has it." if result.complete else "Not found in what was searched."
        out.line((said, "warn"))
        return
    if not result._moves:
        out.line(("It holds at the start.", "good"))
        return
    length = counted(len(result._moves), "move")
    note = "; none is shorter" if result.shortest else ", found by fuzzing; a shorter one may exist"
    out.line((f"A play of {length}{note}.", "good"))
    out.play(result._moves)


def _show_counts(out: Terminal, result: Exploration) -> None:
    if result.shortest is not False:
        counts = [counted(result.positions, "position"), f"{result.terminal:,} terminal"]
        counts += [f"{result.stuck:,} stuck"] * bool(result.stuck)
        counts += [counted(result.moves, "move"), f"depth {result.depth}"]
        out.line(", ".join(counts), (" (complete)" * result.complete, "good"))
    for cut in result.cuts:
        out.line(("Incomplete", "warn"), f": moves were cut, since {cut}.")
    if result.readings:
        used = ", ".join(f"{name}={reading}" for name, reading in result.readings.items())
        out.line((f"Readings used (see --assume): {used}", "faint"), hang=2)


def _show_plays(out: Terminal, result: Exploration) -> None:
    if result.plays is None or result.wins is None or result.draws is None:
        why = "play can go round in a circle" if result.complete else "the search is incomplete"
        out.line(("Plays cannot be counted", "warn"), f": {why}.")
        return
    wins = [f"{seat} wins {n:,}" for seat, n in zip(result.seats, result.wins, strict=True)]
    out.line(f"{counted(result.plays, 'play')}: {', '.join(wins)}, {counted(result.draws, 'draw')}")
