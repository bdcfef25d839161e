"""Copies of a program with some of its code changed, to see what lies past a bound."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, get_args

from ....grammar import core
from ....grammar.core import Block, Expr, Program, Statement

_FAR = 2**30
_EXPRESSIONS = frozenset(get_args(Expr)) - {core.Const, core.Local}


def rewritten(
    program: Program,
    change: Callable[[Statement], Block],
    express: Callable[[Expr], Expr] | None = None,
) -> Program:
    """Each statement and expression is changed after those inside it. Entries keep their order."""

    def block(statements: Block) -> Block:
        return tuple(new for each in statements for new in change(inside(each)))

    def inside(statement: Statement) -> Statement:
        if express is not None:
            statement = with_expressions(statement)
        if isinstance(statement, core.If):
            return core.If(statement.condition, block(statement.then), block(statement.otherwise))
        if isinstance(statement, core.For | core.While):
            return replace(statement, body=block(statement.body))
        return statement

    def with_expressions(node: Any) -> Any:
        return type(node)(*(expression(getattr(node, each.name)) for each in fields(node)))

    def expression(part: Any) -> Any:
        if type(part) is tuple:
            return tuple(map(expression, part))
        return express(with_expressions(part)) if express and type(part) in _EXPRESSIONS else part

    return replace(
        program,
        arrays=list(program.arrays),
        functions={
            name: replace(each, body=block(each.body), result=expression(each.result))
            for name, each in program.functions.items()
        },
        entries=[replace(e, offer=block(e.offer), body=block(e.body)) for e in program.entries],
        sites=list(program.sites),
    )


def without_tops(statement: Statement) -> Block:
    """Numbers, terms and piles have room for 30 bits. Passing a floor still stops the move."""
    if isinstance(statement, core.Store) and (limit := statement.array.limit) and limit.bound:
        if limit.bound.kind in ("number", "pile"):
            return (replace(statement, array=replace(statement.array, low=(-_FAR,), high=(_FAR,))),)
    elif isinstance(statement, core.Mark) and statement.site.fault and statement.site.bound:
        return statement, core.Cut(statement.site)
    elif isinstance(statement, core.If) and _cuts_at(statement.then, "term"):
        return statement.otherwise
    return (statement,)


def unlimited(statement: Statement) -> Block:
    """As `without_tops`, with no end at all, for code that runs on intervals."""
    if isinstance(statement, core.Store) and (limit := statement.array.limit) and limit.bound:
        if limit.bound.kind in ("number", "pile"):
            return (replace(statement, array=replace(statement.array, limit=None)),)
    elif isinstance(statement, core.If) and _cuts_at(statement.then, "arithmetic"):
        return statement.otherwise
    return without_tops(statement)


def _cuts_at(block: Block, kind: str) -> bool:
    cut = block[0] if len(block) == 1 else None
    return isinstance(cut, core.Cut) and cut.site.bound is not None and cut.site.bound.kind == kind
