"""Responses: which actions answer which, and which of those that wait resolves first."""

from __future__ import annotations

from dataclasses import replace

from .. import core
from .. import tree as t
from ..compiled import Waiting
from ..core import Array, Expr, Role, Statement
from ..declared import GAME
from ..types import NUMBER, Type
from . import build as b
from . import layout, patterns, values, waiting
from .context import Context
from .values import Env, Frame, Value

ROUND_THE_TABLE = "responses go round the table"


def responding(ctx: Context, action: t.Definition) -> Expr:
    """Whether this action, if it is taken now, is a response."""
    if not action.response:
        return b.NO
    return b.ne(b.load(waiting.window(ctx).action), 0) if action.during else b.YES


def idle(ctx: Context) -> Expr:
    window = waiting.cells(ctx)
    return b.eq(b.load(window.action), 0) if window else b.YES


def picks_its_target(action: t.Definition) -> bool:
    return bool(action.binders) and isinstance(action.binders[0].domain, t.Waiting)


def _answerable(window: Waiting, action: t.Definition, which: Expr) -> Expr:
    named = {each.subject.name for each in action.answers}
    numbers = [n for n, name in enumerate(window.actions, 1) if action.answers_any or name in named]
    return b.among(which, numbers)


def enabled(ctx: Context, action: t.Definition, in_phase: Expr) -> Expr:
    usual = b.and_(in_phase, idle(ctx))
    if not action.response:
        return usual
    window = waiting.window(ctx)
    entries = [b.load(window.action, n) for n in range(window.depth)]
    entries = entries if picks_its_target(action) else [waiting.newest(window, window.action)]
    answers = b.or_(*(_answerable(window, action, each) for each in entries))
    return b.or_(usual, answers) if action.during else answers


def opening(
    ctx: Context, action: t.Definition, picked: Value | None
) -> tuple[list[Statement], Expr]:
    """Notes which entry it answers, and says whether it can answer that one."""
    if not action.response:
        return [], b.YES
    window = waiting.window(ctx)
    code = [
        b.store(waiting.answering(ctx, window), 0, picked.expr if picked else waiting.count(window))
    ]
    if picked is None:
        return code, b.YES
    return code, _answerable(window, action, b.load(window.action, b.sub(picked.expr, 1)))


def usual_actor(ctx: Context, action: t.Definition, picked: Value | None) -> Expr:
    turn, window = b.load(ctx.cells("turn")), waiting.cells(ctx)
    if window is None:
        return turn
    if picked:
        return b.load(window.actor, b.sub(picked.expr, 1))
    return b.if_else(responding(ctx, action), waiting.newest(window, window.actor), turn)


def passes(ctx: Context) -> Array | None:
    """How many seats have passed in a row, in a game whose responses go round the table."""
    if not (ctx.tree.directives(ROUND_THE_TABLE) and waiting.cells(ctx)):
        return None
    type, reads = Type("number", high=len(ctx.seats) - 1), ("passes in a row",)
    return ctx.once(
        "passes", lambda: layout.add_variable(ctx, "passes_in_a_row", GAME, type, reads=reads).array
    )


def go_round(ctx: Context) -> Expr:
    return b.or_(*(ctx.in_force(each.rule) for each in ctx.tree.directives(ROUND_THE_TABLE)))


def next_to_pass(ctx: Context, otherwise: Expr) -> Expr:
    """The seat that may respond now: first the one after whoever took the newest waiting action."""
    if (passed := passes(ctx)) is None:
        return otherwise
    window, count, out = waiting.window(ctx), len(ctx.seats), ctx.cells("out")
    seats = [b.mod(b.add(waiting.newest(window, window.actor), n + 1), count) for n in range(count)]
    playing = [b.not_(b.load(out, seat)) for seat in seats]
    ways = [
        (b.and_(playing[n], b.eq(b.total(playing[:n]), b.load(passed))), seat)
        for n, seat in enumerate(seats)
    ]
    return b.if_else(
        b.and_(go_round(ctx), b.not_(idle(ctx))), b.first_of(ways, seats[-1]), otherwise
    )


def answered(
    ctx: Context, action: t.Definition, env: Env, code: list[Statement]
) -> tuple[Env, Expr]:
    """Names the arguments of the action that is answered, and says whether they fit the pattern."""
    named: dict[str, Value] = {}
    misfits = []
    for pattern in (each for each in action.answers if each.slots):
        window, other = waiting.window(ctx, pattern.subject), pattern.subject
        asked = b.load(waiting.answering(ctx, window))
        entry = ctx.held(b.most(0, b.sub(asked, 1)), code)
        number = window.actions.index(other.name) + 1
        meant = b.and_(b.lt(0, asked), b.eq(b.load(window.action, entry), number))
        given = waiting.restored(ctx, window, other, entry, code)
        inner, fits = patterns.bound(ctx, pattern, given, Env())
        misfits.append(b.and_(meant, b.not_(fits)))
        for name, value in inner.names.items():
            earlier = named.get(name, values.nothing(value.type))
            named[name] = ctx.pinned(values.merged(meant, value, earlier), code)
    return replace(env, names={**named, **env.names}), b.not_(b.or_(*misfits))


def next_to_resolve(ctx: Context, window: Waiting) -> tuple[list[Statement], Expr]:
    code: list[Statement] = []
    count, entry = ctx.held(waiting.count(window), code), ctx.local("entry")
    env = Env(subject="resolve")
    answering = [item.name for item in waiting.waiters(ctx) if item.response]

    def any_from(first: int, rule: str = "") -> list[Statement]:
        rules, text = [rule, *answering], "nothing says which waiting action resolves first"
        fault = ctx.mark(Role.FAULT, env, *rules, text=text, fault="order", forks=True)
        frame = Frame(("waiting",), (NUMBER,), (b.add(entry, 1),))
        site = ctx.site(Role.FORK, "resolve", rules, "which goes first", frame)
        choose = core.Choose(entry.name, count, b.le(first, entry), site, frame.parts)
        return b.when(b.lt(first + 1, count), [fault, choose], [b.let(entry, b.sub(count, 1))])

    picking = any_from(0) if answering else [b.let(entry, 0)]
    for clause in ctx.tree.directives("responses resolve"):
        word, name = clause.names[0].split()[0], clause.rule.name
        said = (
            any_from(1, name)
            if word == "before"
            else [b.let(entry, b.sub(count, 1) if word == "last" else 0)]
        )
        picking = b.when(
            ctx.in_force(clause.rule), [ctx.mark(Role.APPLIED, env, name), *said], picking
        )
    return code + b.when(b.lt(1, count), picking, [b.let(entry, 0)]), entry
