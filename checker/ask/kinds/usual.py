"""The same game with a referee who always gives the usual ruling, for searches in native code."""

from __future__ import annotations

from dataclasses import replace

from ....grammar import core
from ....grammar.core import Block
from ....grammar.model import Game


def with_usual_rulings(game: Game) -> Game:
    """Its entries are in the same order, so a play of one is a play of the other."""
    program = game.program
    if not any(site.usual for site in program.sites):
        return game
    functions = {name: replace(f, body=_usual(f.body)) for name, f in program.functions.items()}
    entries = [replace(e, offer=_usual(e.offer), body=_usual(e.body)) for e in program.entries]
    return replace(game, program=replace(program, functions=functions, entries=entries))


def _usual(block: Block) -> Block:
    return tuple(map(_step, block))


def _step(step: core.Statement) -> core.Statement:
    match step:
        case core.Choose() if step.site.usual:
            return replace(step, count=core.Const(1))
        case core.If():
            return replace(step, then=_usual(step.then), otherwise=_usual(step.otherwise))
        case core.For() | core.While():
            return replace(step, body=_usual(step.body))
    return step
