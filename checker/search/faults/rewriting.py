"""Copies of a program with some statements changed, to see what lies past a bound."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ....grammar import core
from ....grammar.core import Block, Program

_FAR = 2**30


def rewritten(program: Program, change: Callable[[core.Statement], Block]) -> Program:
    """`change` gets each statement after those inside it. Entries keep their order."""

    def block(statements: Block) -> Block:
        return tuple(new for each in statements for new in change(inside(each)))

    def inside(statement: core.Statement) -> core.Statement:
        if isinstance(statement, core.If):
            return core.If(statement.condition, block(statement.then), block(statement.otherwise))
        if isinstance(statement, core.For | core.While):
            return replace(statement, body=block(statement.body))
        return statement

    return replace(
        program,
        arrays=list(program.arrays),
        functions={name: replace(f, body=block(f.body)) for name, f in program.functions.items()},
        entries=[replace(entry, body=block(entry.body)) for entry in program.entries],
        sites=list(program.sites),
    )


def with_wide_numbers(program: Program) -> Program:
    """The same cells and sites, with room in each number and pile for any value of 31 bits."""

    def widened(statement: core.Statement) -> Block:
        if isinstance(statement, core.Store) and statement.array.limit is not None:
            return (replace(statement, array=replace(statement.array, low=(-_FAR,), high=(_FAR,))),)
        return (statement,)

    return rewritten(program, widened)
