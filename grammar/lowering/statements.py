"""Lowers statements."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from .. import tree as t
from ..compiled import Variable
from ..core import Statement
from ..declared import GAME
from ..types import LARGEST
from . import (
    abilities,
    actions,
    attributes,
    chains,
    choices,
    events,
    flow,
    lasting,
    layout,
    loops,
    moving,
    orders,
    remembered,
    tickets,
    values,
)
from . import build as b
from .context import Context
from .values import Env


def block(ctx: Context, steps: t.Block, env: Env) -> list[Statement]:
    code: list[Statement] = []
    for at, step in enumerate(steps):
        inner = step.step if isinstance(step, t.IfAble) else step
        with ctx.reporting():
            if not isinstance(inner, t.Let):
                code += _statement(ctx, step, env)
                continue
            env, rest = _let(ctx, inner, env, code), partial(block, ctx, steps[at + 1 :])
            if inner.name in tickets.following(ctx).names:
                return code + tickets.followed(ctx, [inner.name], env, rest)
            continue
        if isinstance(inner, t.Let):
            break  # what follows would only fail for want of that name
    return code


def _let(ctx: Context, node: t.Let, env: Env, code: list[Statement]) -> Env:
    """A name that is set again lives in scratch, where what reads and writes it can be seen."""
    value, name = ctx.pinned(ctx.value(node.value, env), code), node.name.name
    if not node.name.changes:
        return env.bind(name, value)
    type = replace(value.type, optional=value.form in ("player", "enum"))
    if type.form == "number":
        type = replace(type, low=-LARGEST, high=LARGEST)
    low, high = layout.bounds(type, ctx)
    cell = ctx.scratch(name, 1, high, low)
    code.append(b.store(cell, 0, value.expr))
    ctx.changing_names[b.load(cell)] = Variable(name, GAME, type, cell)
    return env.bind(name, replace(value, type=type, parts=(b.load(cell),)))


def _statement(ctx: Context, node: t.Statement, env: Env) -> list[Statement]:
    match node:
        case t.Assign(target=t.Read() as target) if target.variable.points_into:
            return remembered.assign(ctx, node, target, env)
        case t.Assign():
            return _assign(ctx, node, env)
        case t.If():
            test = ctx.flag(node.condition, env)
            return b.when(test, block(ctx, node.then, env), block(ctx, node.otherwise, env))
        case t.Do():
            return block(ctx, node.body, env)
        case t.IfAble(step=t.Move() | t.Create() as step):
            return moving.place(ctx, step, replace(env, lenient=True), env)
        case t.IfAble():
            return _statement(ctx, node.step, replace(env, lenient=True))
        case t.Raise():
            return events.raise_statement(ctx, node, env)
        case t.Resolve():
            return abilities.resolve(ctx, node, env)
        case t.Perform():
            return actions.perform(ctx, node, env)
        case t.Move() | t.Create():
            return moving.place(ctx, node, env, env)
        case t.MoveEvery():
            return moving.move_every(ctx, node, env)
        case t.Reveal():
            return moving.reveal(ctx, node, env)
        case t.Give():
            return moving.give(ctx, node, env)
        case t.Remove():
            return moving.remove(ctx, node, env)
        case t.Fill():
            return moving.fill(ctx, node, env)
        case t.Shuffle():
            return moving.shuffle(ctx, node, env)
        case t.Take():
            return choices.take(ctx, node, env)
        case t.Choose():
            return choices.choose(ctx, node, env)
        case t.ChooseOne():
            return choices.choose_one(ctx, node, env)
        case t.May():
            return choices.may(ctx, node, env)
        case t.ForEach():
            return loops.each(ctx, node.binder, env, lambda e: block(ctx, node.body, e), node)
        case t.Repeat():
            return loops.counted(ctx, node, env)
        case t.While():
            return loops.repeated(ctx, node, env)
        case t.AnyOrder():
            effects = [
                orders.Effect((env.rule,), b.YES, block(ctx, (step,), env), step.heading)
                for step in node.steps
            ]
            return orders.in_any_order(ctx, env, effects)
        case t.AtOnce():
            return events.at_once(ctx, node, env)
        case t.Acting():
            return _acting(ctx, node, env)
        case t.Grant():
            return lasting.grant(ctx, node, env)
        case t.Wait():
            return chains.wait(ctx, node, env)
        case t.Cancel():
            return chains.cancel(ctx, node, env)
    assert isinstance(node, t.Control)
    return flow.control(ctx, node, env)


def _acting(ctx: Context, node: t.Acting, env: Env) -> list[Statement]:
    code: list[Statement] = []
    who, was = ctx.pinned(ctx.value(node.who, env), code), ctx.held(b.load(ctx.me), code)
    steps = [b.store(ctx.me, 0, who.expr), *block(ctx, node.body, env), b.store(ctx.me, 0, was)]
    return code + b.when(who.exists, steps, ctx.gap(env, f"there is no {node.who.text}", node))


def _assign(ctx: Context, node: t.Assign, env: Env) -> list[Statement]:
    code: list[Statement] = []
    if isinstance(node.target, t.Local):
        own = ctx.changing_names[env.names[node.target.name.name].expr]
        cells = [attributes.Cell(b.YES, own, b.NO)]
    else:
        cells = attributes.cells(ctx, node.target, env, code)
    value = ctx.pinned(ctx.value(node.value, env), code)
    if node.sign == "-=":
        value = values.number(b.sub(0, value.expr), -value.type.high, -value.type.low)
    steps = ctx.gap(env, f"there is no {node.target.text} to change", node)
    for cell in reversed(cells):
        steps = b.when(cell.present, lasting.changed(ctx, cell, value, node, env), steps)
    return code + steps
