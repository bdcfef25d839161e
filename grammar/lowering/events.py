"""Events, with the rules that act before them, instead of them and after them."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from .. import core
from ..core import Expr, Role, Statement
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import Type
from . import (
    actions,
    cases,
    expressions,
    implication,
    lasting,
    orders,
    patterns,
    responses,
    statements,
    terms,
    watchers,
)
from . import build as b
from .book import Clause, Item
from .context import Context
from .values import Env, Value


@dataclass(eq=False, slots=True)
class _Trigger:
    clause: Clause
    env: Env
    due: Expr
    spent: list[Statement]
    facts: implication.Facts


def parameters(ctx: Context, item: Item) -> list[tuple[str, Type]]:
    if item.kind == "action":
        return [(name, value.type) for name, value in actions.examples(ctx, item)]
    return terms.parameters(ctx, item)


def raise_statement(ctx: Context, node: Node, env: Env) -> list[Statement]:
    written, cause = node.parts
    word = written.parts[0] if written.kind == "call" else written
    event = ctx.book.subject(word.text, "event")
    if event is None:
        item = ctx.book.items.get(word.text)
        fix = did_you_mean(
            word.text, [e.name for e in ctx.book.of_kind("event")], f"declare `event {word.text}`"
        )
        fix = {
            "action": f"write `perform {written.line}`",
            "phase": f"write `go to {word.text}`",
        }.get(item.kind if item else "", fix)
        raise error(
            "name", f"`{word.line}` is not an event, and no statement starts so", word.where, fix
        )
    given = expressions.arguments(ctx, written, env, parameters(ctx, event))
    if cause:
        env = replace(env, cause=expressions.card(ctx, cause, env))
    return raised(ctx, event, given, env)


def raised(
    ctx: Context, item: Item, given: Sequence[Value], env: Env, part: str = "whole"
) -> list[Statement]:
    """A phase that offers actions has no `whole`: its `start` and `close` are moves apart."""
    ctx.once(("used", item), lambda: True)
    inner = replace(env, outermost=env.outermost and item.kind != "event")
    given = [
        expressions.as_declared(v, t)
        for v, (_, t) in zip(given, parameters(ctx, item), strict=True)
    ]

    def build(passed: list[Value]) -> tuple[list[Statement], Expr]:
        own = entered(ctx, item, passed[:-1], replace(inner, cause=passed[-1]))
        if part == "close":
            return afterwards(ctx, item, own), b.NO
        return _beforehand(ctx, item, own) + (
            _effect(ctx, item, own) if part == "whole" else []
        ), b.NO

    call = core.Do(
        ctx.call(
            item.name, (part, inner.manner), [*given, terms.cause_for(ctx, item.name, env)], build
        )
    )
    return (
        [call, *watchers.after(ctx, [call])] if env.outermost and item.kind == "event" else [call]
    )


def entered(ctx: Context, item: Item, given: Sequence[Value], env: Env) -> Env:
    declared = parameters(ctx, item)
    names = {name: value for (name, _), value in zip(declared, given, strict=True)}
    frame = patterns.frame(declared, given)
    return replace(
        env, names=names, rule=item.name, subject=item.name, frame=frame, may_wait=False, spent=None
    )


def _beforehand(ctx: Context, item: Item, env: Env) -> list[Statement]:
    code: list[Statement] = [ctx.mark(Role.RAISED, env, item.name)]
    if unwritten := terms.unwritten(ctx, item.name):
        text = f"{item.name} rests on a rule that is not written yet"
        code.append(ctx.mark(Role.FAULT, env, *unwritten, text=text, fault="todo"))
    if item.kind == "action":
        code += actions.spend(ctx, item, env)
    return code + _claims(ctx, "before", env) + _triggers(ctx, "before", env)


def afterwards(ctx: Context, item: Item, env: Env) -> list[Statement]:
    ended = (
        lasting.expiry(ctx, item.name.removesuffix("_ends"), env)
        if item.name.endswith("_ends")
        else []
    )
    return _triggers(ctx, "after", env) + _claims(ctx, "after", env) + ended


def _effect(ctx: Context, item: Item, env: Env) -> list[Statement]:
    code: list[Statement] = []
    rivals = _due(ctx, "instead", env, code)
    if item.kind == "action":
        usual = responses.carried_out(ctx, item, env)
    else:
        usual = ctx.spoken(env, statements.block(ctx, item.body, env)) + afterwards(ctx, item, env)
    if not rivals:
        return code + usual
    effects = []
    for rival in rivals:
        inner = replace(rival.env, replacing=env.replacing | {rival.clause.item.name})
        replaced = ctx.mark(Role.REPLACED, env, item.name, inner.rule)
        effects.append(
            orders.Effect(
                (inner.rule,), rival.due, [replaced, *_body(ctx, rival, inner)], facts=rival.facts
            )
        )
    before, numbers = orders.precedences(ctx, effects), range(len(effects))
    ready = [
        ctx.held(
            b.and_(
                effects[n].due,
                *(b.not_(b.and_(effects[m].due, before[m][n])) for m in numbers if m != n),
            ),
            code,
        )
        for n in numbers
    ]
    pairs = [
        (i, j, b.and_(ready[i], ready[j]))
        for i, j in itertools.combinations(numbers, 2)
        if not orders.exclusive(ctx, effects[i], effects[j])
    ]
    chosen_by = orders.chooser(ctx, list(env.names.items()), env)
    picking, index = orders.pick(
        ctx, env, effects, ready, pairs, chosen_by, "both rules replace it"
    )
    for n in reversed(numbers):
        usual = b.when(b.eq(index, n), effects[n].body, usual)
    return code + picking + usual


def _timed(ctx: Context, kind: str, timing: str, env: Env) -> list[Clause]:
    return [clause for clause in ctx.book.said_of(env.subject, kind) if clause.node.each(timing)]


def _due(ctx: Context, timing: str, env: Env, code: list[Statement]) -> list[_Trigger]:
    """All conditions are tested before any of their rules acts."""
    found = []
    for clause in _timed(ctx, "trigger", timing, env):
        if timing == "instead" and clause.item.name in env.replacing:
            continue
        with ctx.reporting():
            inner, fits = patterns.matched(ctx, clause, list(env.names.items()), env)
            when, spent = clause.node.parts[3], list[Statement]()
            if clause.node.parts[0]:
                fits = b.and_(fits, lasting.granted(ctx, clause))
            test = expressions.flag(ctx, when, replace(inner, spent=spent))
            due = cases.condition_of(
                ctx, clause, inner, fits, test, when.line if when else "", code
            )
            found.append(_Trigger(clause, inner, due, spent, implication.facts(b.and_(fits, test))))
    tested = {trigger: trigger.due for trigger in found}
    for loser, winner in itertools.permutations(found, 2):
        one, other = winner.clause.item, loser.clause.item
        # Triggers do not compete, so no principle parts them: only an override by name does.
        if one is not other and (timing == "instead" or ctx.precedence.overrides(one, other)):
            for holds, principle in ctx.precedence.defeats(env.subject, one, other):
                lost = ctx.held(b.and_(loser.due, tested[winner], holds), code)
                code += b.when(
                    lost, [ctx.mark(Role.DEFEATED, env, other.name, one.name, principle)]
                )
                loser.due = ctx.held(b.and_(loser.due, b.not_(lost)), code)
    return found


def _body(ctx: Context, trigger: _Trigger, env: Env) -> list[Statement]:
    node = trigger.clause.node
    steps = ctx.spoken(env, statements.nested(ctx, node.parts[4], env))
    steps = [
        ctx.mark(Role.APPLIED, env, env.rule, text=node.parts[1].kind, where=node.where),
        *steps,
    ]
    if node.parts[0]:
        steps = lasting.used_up(ctx, trigger.clause, steps)
    return trigger.spent + steps


def _triggers(ctx: Context, timing: str, env: Env) -> list[Statement]:
    code: list[Statement] = []
    effects = []
    for trigger in _due(ctx, timing, env, code):
        # What a trigger raises is a new occurrence, to which every replacement applies afresh.
        inner = replace(trigger.env, replacing=frozenset(), lenient=False)
        effects.append(
            orders.Effect(
                (inner.rule,), trigger.due, _body(ctx, trigger, inner), facts=trigger.facts
            )
        )
    chosen_by = orders.chooser(ctx, list(env.names.items()), env) if effects else None
    return code + orders.in_any_order(ctx, env, effects, chosen_by)


def _claims(ctx: Context, timing: str, env: Env) -> list[Statement]:
    code: list[Statement] = []
    for clause in _timed(ctx, "claimed", timing, env):
        with ctx.reporting():
            inner, fits = patterns.matched(ctx, clause, list(env.names.items()), env)
            due = b.and_(fits, expressions.flag(ctx, clause.node.parts[2], inner))
            code += b.when(due, claim(ctx, clause, inner))
    return code


def claim(ctx: Context, clause: Clause, env: Env) -> list[Statement]:
    asserted, name = clause.node.parts[-1], clause.item.name
    text = f"it is not so that {asserted.line}"
    false = ctx.mark(Role.FAULT, env, name, text=text, where=asserted.where, fault="false-claim")
    held = ctx.mark(Role.APPLIED, env, name, text="claim", where=asserted.where)
    return b.when(expressions.flag(ctx, asserted, env), [held], [false])
