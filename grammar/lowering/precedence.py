"""Which rule defeats which, and which goes first."""

from __future__ import annotations

from collections.abc import Iterable

from .. import tree as t
from ..core import Expr
from . import build as b
from .context import Context

_TRUTHS = {"no": 0, "yes": 1}


def overrides(winner: t.Definition, loser: t.Definition) -> bool:
    if (winner.kind == "scope") != (loser.kind == "scope"):
        return winner.kind == "scope"
    return loser.name in winner.rule.overrides


def related(one: t.Definition, other: t.Definition) -> bool:
    return overrides(one, other) or overrides(other, one)


def never_both(one: t.Definition, other: t.Definition) -> bool:
    """Whether one overrides the other, or they are two readings of one ambiguity."""
    rivals = one.reading and other.reading and one.reading[0] == other.reading[0]
    return (bool(rivals) and one is not other) or related(one, other)


def precedes(ctx: Context, first: Iterable[str], second: Iterable[str]) -> Expr:
    """Whether one of the first rules is said to apply before one of the second."""

    def read() -> dict[tuple[str, str], t.Definition]:
        before, after = (ctx.tree.directives(f"applies {word}") for word in ("before", "after"))
        pairs = {(each.rule.name, name): each.rule for each in before for name in each.names}
        return pairs | {(name, each.rule.name): each.rule for each in after for name in each.names}

    said = [ctx.once("precedes", read).get((one, other)) for one in first for other in second]
    return b.or_(*(ctx.in_force(each) for each in said if each))


def defeats(
    ctx: Context,
    subject: str,
    winner: t.Definition,
    loser: t.Definition,
    truths: tuple[Expr, Expr] | None = None,
) -> list[tuple[Expr, str]]:
    """Each way in which `winner` may defeat `loser`: when, and by which principle, if any."""
    if related(winner, loser):
        return [(b.YES, "")] if overrides(winner, loser) else []
    ways = []
    for clause in ctx.tree.nodes(t.Principle):
        if clause.subjects and subject not in clause.subjects:
            continue
        holds: Expr = b.NO
        if clause.strong not in _TRUTHS:
            below = clause.weak in loser.tags or clause.weak == "others"
            holds = b.lift(clause.strong in winner.tags - loser.tags and below)
        elif truths:
            wanted = _TRUTHS[clause.strong]
            holds = b.and_(b.eq(truths[0], wanted), b.ne(truths[1], wanted))
        if holds != b.NO:
            ways.append((b.and_(holds, ctx.in_force(clause.rule)), clause.rule.name))
    return ways
