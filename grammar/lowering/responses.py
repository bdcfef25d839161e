"""Response windows: an action that waits, those that answer it, and the move that resolves it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from .. import core
from ..core import Expr, Role, Statement
from ..errors import did_you_mean, error
from ..model import Waiting
from ..syntax import Node
from ..types import NUMBER
from . import (
    actions,
    events,
    expressions,
    patterns,
    statements,
    values,
    waiting,
)
from . import build as b
from .book import Item
from .context import Context
from .values import Env, Frame, Value


def _window(ctx: Context, node: Node) -> Waiting:
    found = waiting.cells(ctx)
    if found is None:
        fix = "put `wait for responses` in the action that can be answered"
        raise error("name", "no action ever waits for responses", node.where, fix)
    return found


def _patterns(ctx: Context, action: Item) -> list[tuple[Node, Item]]:
    found, known = [], {item.name: item for item in waiting.waiters(ctx)}
    for pattern in (part for line in actions.lines(action, "in_response") for part in line.parts):
        word = pattern.parts[0]
        if word.text not in known:
            fix = did_you_mean(word.text, known, f"put `wait for responses` in `{word.text}`")
            raise error(
                "name", f"no action called `{word.text}` waits for responses", word.where, fix
            )
        found.append((pattern, known[word.text]))
    return found


def _has_arguments(pattern: Node) -> bool:
    return any(pattern.parts[1:])


def example_names(ctx: Context, action: Item) -> dict[str, Value]:
    env = Env()
    for pattern, other in _patterns(ctx, action):
        if _has_arguments(pattern) and other is not action:
            env, _ = patterns.bound(ctx, pattern, waiting.shapes(ctx, other), env, action.node)
    return dict(env.names)


def responding(ctx: Context, action: Item) -> Expr:
    """Whether this action, if it is taken now, is a response."""
    if not (said := actions.lines(action, "in_response")):
        return b.NO
    return (
        b.ne(b.load(_window(ctx, said[0]).action), 0) if actions.lines(action, "during") else b.YES
    )


def idle(ctx: Context) -> Expr:
    window = waiting.cells(ctx)
    return b.eq(b.load(window.action), 0) if window else b.YES


def enabled(ctx: Context, action: Item, in_phase: Expr) -> Expr:
    usual = b.and_(in_phase, idle(ctx))
    if not (said := actions.lines(action, "in_response")):
        return usual
    window = _window(ctx, said[0])
    answerable = [other.name for _, other in _patterns(ctx, action)]
    if any(not line.parts for line in said):
        answerable = list(window.actions)
    numbers = [window.actions.index(name) + 1 for name in dict.fromkeys(answerable)]
    answers = b.among(waiting.newest(window, window.action), numbers)
    return b.or_(usual, answers) if actions.lines(action, "during") else answers


def opening(ctx: Context, action: Item) -> list[Statement]:
    if not (said := actions.lines(action, "in_response")):
        return []
    window = _window(ctx, said[0])
    return [b.store(waiting.answering(ctx, window), 0, waiting.count(window))]


def usual_actor(ctx: Context, action: Item) -> Expr:
    turn, window = b.load(ctx.cells("turn")), waiting.cells(ctx)
    return (
        b.if_else(responding(ctx, action), waiting.newest(window, window.actor), turn)
        if window
        else turn
    )


def answered(ctx: Context, action: Item, env: Env, code: list[Statement]) -> tuple[Env, Expr]:
    """Names the arguments of the action that is answered, and says whether they fit the pattern."""
    named: dict[str, Value] = {}
    misfits = []
    for pattern, other in _patterns(ctx, action):
        if not _has_arguments(pattern):
            continue
        window = _window(ctx, pattern)
        asked = b.load(waiting.answering(ctx, window))
        entry = ctx.held(b.most(0, b.sub(asked, 1)), code)
        meant = b.and_(
            b.lt(0, asked), b.eq(b.load(window.action, entry), window.actions.index(other.name) + 1)
        )
        given = waiting.restored(ctx, window, other, entry, code)
        arguments = list(zip((name for name, _ in waiting.shapes(ctx, other)), given, strict=True))
        inner, fits = patterns.bound(ctx, pattern, arguments, Env(), action.node)
        misfits.append(b.and_(meant, b.not_(fits)))
        for name, value in inner.names.items():
            earlier = expressions.converted(
                ctx, named.get(name, values.nothing(value.type)), value.type, pattern
            )
            named[name] = ctx.pinned(values.merged(meant, value, earlier), code)
    return replace(env, names={**named, **env.names}), b.not_(b.or_(*misfits))


def carried_out(ctx: Context, action: Item, env: Env) -> list[Statement]:
    """The usual effect of an action, and what comes after it unless it has to wait."""
    code: list[Statement] = []
    inner, _ = answered(ctx, action, env, code)
    steps = [node for node in action.body if node.kind not in statements.OFFERS]
    if not actions.lines(action, "wait"):
        return (
            code
            + ctx.spoken(env, statements.block(ctx, steps, inner))
            + events.afterwards(ctx, action, env)
        )
    waits = ctx.local("waits")
    inner = replace(inner.bind(" waits", values.flag(waits)), may_wait=True)
    code += [b.let(waits, 0), *ctx.spoken(env, statements.block(ctx, steps, inner))]
    return code + b.when(b.not_(waits), events.afterwards(ctx, action, env))


def wait(ctx: Context, node: Node, rest: Sequence[Node], env: Env) -> list[Statement]:
    if not env.may_wait:
        fix = "write it once, directly in an action: `wait for responses if …`"
        raise error("syntax", "nothing can wait for responses here", node.where, fix)
    action, window = ctx.book.items[env.subject], _window(ctx, node)
    given = []
    for name, shape in waiting.shapes(ctx, action):
        given.append(env.names[name])
        if given[-1].form != shape.form or set(given[-1].zones) - set(shape.zones):
            fix = f"give the new value another name, or write `move {name} to … as {name}`"
            raise error(
                "type", f"`{name}` was given a new meaning before the wait", node.where, fix
            )
    flag = env.names[" waits"].expr
    assert isinstance(flag, core.Local)
    waits = [*waiting.push(ctx, window, action, given), b.let(flag, 1)]
    at_once = statements.block(
        ctx, rest, replace(events.entered(ctx, action, given, env), frame=env.frame)
    )
    return b.when(expressions.flag(ctx, node.parts[0], env), waits, at_once)


def cancel(ctx: Context, node: Node, env: Env) -> list[Statement]:
    window = _window(ctx, node)
    asked = b.load(waiting.answering(ctx, window))
    nothing = ctx.gap(env, "there is no waiting action to cancel", node.where)
    return b.when(b.lt(0, asked), [waiting.drop(ctx, window, b.sub(asked, 1))], nothing)


def resolution(ctx: Context, window: Waiting) -> list[Statement]:
    """The move `resolve`, which carries out the rest of one waiting action."""
    code, entry = _next_to_resolve(ctx, window)
    which = ctx.held(b.load(window.action, entry), code)
    code.append(b.store(ctx.me, 0, b.load(window.actor, entry)))
    code.append(b.store(waiting.answering(ctx, window), 0, b.add(b.load(window.answers, entry), 1)))
    for number, action in enumerate(waiting.waiters(ctx), 1):
        steps: list[Statement] = []
        env = events.entered(
            ctx, action, waiting.restored(ctx, window, action, entry, steps), Env(outermost=True)
        )
        after_wait = action.body[action.body.index(actions.lines(action, "wait")[0]) + 1 :]
        rest = [node for node in after_wait if node.kind not in statements.OFFERS]
        steps += [
            waiting.drop(ctx, window, entry),
            *ctx.spoken(env, statements.block(ctx, rest, env)),
        ]
        code += b.when(b.eq(which, number), steps + events.afterwards(ctx, action, env))
    return code


def _next_to_resolve(ctx: Context, window: Waiting) -> tuple[list[Statement], Expr]:
    code: list[Statement] = []
    count, entry = ctx.held(waiting.count(window), code), ctx.local("entry")
    env = Env(subject="resolve")
    answering = [item.name for item in waiting.waiters(ctx) if actions.lines(item, "in_response")]

    def any_from(first: int, rule: str = "") -> list[Statement]:
        rules, text = [rule, *answering], "nothing says which waiting action resolves first"
        fault = ctx.mark(Role.FAULT, env, *rules, text=text, fault="order", forks=True)
        frame = Frame(("waiting",), (NUMBER,), (b.add(entry, 1),))
        site = ctx.site(Role.FORK, "resolve", rules, "which goes first", frame)
        choose = core.Choose(entry.name, count, b.le(first, entry), site, frame.parts)
        return b.when(b.lt(first + 1, count), [fault, choose], [b.let(entry, b.sub(count, 1))])

    picking = any_from(0) if answering else [b.let(entry, 0)]
    for clause in ctx.book.clauses["responses_resolve"]:
        word, name = clause.node.parts[0].text.split()[0], clause.item.name
        said = (
            any_from(1, name)
            if word == "before"
            else [b.let(entry, b.sub(count, 1) if word == "last" else 0)]
        )
        picking = b.when(
            ctx.in_force(clause.item), [ctx.mark(Role.APPLIED, env, name), *said], picking
        )
    return code + b.when(b.lt(1, count), picking, [b.let(entry, 0)]), entry
