"""What rules do to an amount once its cases have decided it: add, multiply, floor and cap."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from .. import core
from .. import tree as t
from ..core import Bound, Expr, Local, Role, Statement
from ..types import LARGEST, Type
from . import arithmetic, forks, loops, orders, patterns, precedence, spreads, values
from . import build as b
from .context import Context
from .values import Env

_AMOUNT = Type("number", low=-LARGEST, high=LARGEST)


@dataclass(eq=False, slots=True)
class _Modifier:
    """With `for each`, one clause counts several times, and `amount` is all of them together."""

    items: tuple[t.Definition, ...]
    node: t.Modifier
    form: str
    times: Local
    amount: Local
    least: Local  # of the single amounts
    most: Local
    due: Expr = b.NO
    stops: tuple[Local, Local] | None = None  # the least and greatest of its own floors, or caps
    low: int = 0  # of the single amounts, as far as their types tell


def applied(
    ctx: Context,
    term: t.Definition,
    arguments: patterns.Arguments,
    env: Env,
    result: Local,
    low: int,
) -> tuple[list[Statement], int]:
    """The code, and the least that the result can be, given that it was at least `low`."""
    code: list[Statement] = []
    found: list[_Modifier] = []
    for clause in term.about(t.Modifier):
        with ctx.reporting():
            found.append(_modifier(ctx, clause, arguments, env, code))
    for modifier in found:
        _settle_defeats(ctx, modifier, found, arguments, env, code)
    for limit in ctx.tree.directives("only one of"):
        found = _only_one(ctx, limit, found, env, code)
    steps = [each for each in found if each.form not in ("floor", "cap")]

    def clash(one: int, other: int) -> Expr:
        pair = steps[one], steps[other]
        if pair[0].form == pair[1].form and not (pair[0].stops or pair[1].stops):
            return b.NO
        both = b.and_(*(b.ne(each.amount, each.form != "add") for each in pair))
        if any(each.form != "add" for each in steps):
            return both
        return b.and_(both, b.or_(*(_may_stop(each, steps, result) for each in pair)))

    effects = [
        orders.Effect(
            tuple(item.name for item in each.items), each.due, _step(ctx, each, env, result)
        )
        for each in steps
    ]
    if effects:
        code += orders.in_any_order(
            ctx, env, effects, spreads.chooser(ctx, term, arguments, env), clash
        )
    limits = [each for each in found if each not in steps]
    return code + _bounded(ctx, limits, env, result), _least(found, low)


def _may_stop(modifier: _Modifier, additions: list[_Modifier], result: Local) -> Expr:
    """Whether its own floor or cap would be passed in some order."""
    if modifier.stops is None:
        return b.NO
    worst = b.least if modifier.node.down_to else b.most
    end = b.total([result, *(b.if_else(each.due, worst(0, each.amount), 0) for each in additions)])
    return b.lt(end, modifier.stops[1]) if modifier.node.down_to else b.lt(modifier.stops[0], end)


def _least(found: list[_Modifier], low: int) -> int:
    for each in found:
        if isinstance(each.node.down_to, t.Constant) and not each.node.down_to.symbol:
            low = min(low, each.node.down_to.value)
        elif each.form not in ("floor", "cap") and (each.low < 0 or low < 0):
            low = -LARGEST
        elif each.form == "divide" or (each.form == "multiply" and each.low == 0):
            low = 0
    low = max([low, *(each.low for each in found if each.form == "floor" and each.due == b.YES)])
    return min([low, *(each.low for each in found if each.form == "cap")])


def _modifier(
    ctx: Context, node: t.Modifier, arguments: patterns.Arguments, env: Env, code: list[Statement]
) -> _Modifier:
    binder, when = next(iter(node.each), None), node.when
    form = "add" if node.form == "subtract" else node.form
    times, amount, least, most = (ctx.local(form) for _ in range(4))
    made = _Modifier((node.rule,), node, form, times, amount, least, most)
    code += [b.let(made.times, 0), b.let(made.amount, form in ("multiply", "divide"))]
    code += [b.let(made.least, LARGEST), b.let(made.most, -LARGEST)]

    if stop := node.down_to or node.up_to:
        made.stops = ctx.local("stop"), ctx.local("stop")
        code += [b.let(made.stops[0], LARGEST), b.let(made.stops[1], -LARGEST)]

    def count(inner: Env, copies: Expr = b.YES) -> list[Statement]:
        steps: list[Statement] = []
        value = ctx.value(node.amount, inner)
        amount, made.low = (
            value.expr,
            -value.type.high if node.form == "subtract" else value.type.low,
        )
        single = ctx.held(b.sub(0, amount) if node.form == "subtract" else amount, steps)
        if form in ("multiply", "divide"):
            grown = b.let(made.amount, b.mul(made.amount, single))
            bound = Bound("arithmetic", env.subject, -(2**15), 2**15)
            text = f"{env.subject} grows too large"
            cut = core.Cut(ctx.limit(env.subject, text, bound, node.where))
            too_large = b.when(b.not_(b.within(made.amount, -(2**15), 2**15)), [cut])
            steps += b.loop(ctx.local(), copies, [grown, *too_large]) if node.is_spread else [grown]
        elif form in ("floor", "cap") and node.bearer:
            strictest = (b.most if form == "floor" else b.least)(made.amount, single)
            steps.append(b.let(made.amount, b.if_else(b.lt(0, made.times), strictest, single)))
        else:
            steps.append(b.let(made.amount, b.add(made.amount, b.mul(copies, single))))
        steps += [
            b.let(made.least, b.least(made.least, single)),
            b.let(made.most, b.most(made.most, single)),
        ]
        if stop and made.stops:
            at, (low, high) = ctx.held(ctx.value(stop, inner).expr, steps), made.stops
            steps += [b.let(low, b.least(low, at)), b.let(high, b.most(high, at))]
        return [*steps, b.let(made.times, b.add(made.times, copies))]

    if node.bearer:
        found, steps = spreads.spread(ctx, node, arguments, env), list[Statement]()
        inner, copies = spreads.pinned(ctx, found, steps), ctx.held(found.weight, steps)
        steps += spreads.as_its_card(ctx, node, inner, []) + count(inner, copies)
        code += found.loop(steps, ctx.flag(when, found.env))
        made.due = ctx.held(b.lt(0, made.times), code)
        return made
    env, fits = patterns.matched(ctx, node, arguments, env)
    # A `when` that speaks of the `for each` name is tested for each of them.
    named = {each.name for each in when.find(t.Local)} if when else set()
    inside, outside = (when, None) if binder and binder.name in named else (None, when)
    applies = patterns.applies(ctx, node, env, fits, ctx.flag(outside, env), outside, code)

    def count_each(inner: Env, copies: Expr) -> list[Statement]:
        return b.when(ctx.flag(inside, inner), count(inner, copies))

    body = loops.each_kind(ctx, binder, env, count_each) if binder else count(env)
    code += b.when(applies, body)
    made.due = ctx.held(b.lt(0, made.times), code) if binder else applies
    return made


def _settle_defeats(
    ctx: Context,
    modifier: _Modifier,
    found: list[_Modifier],
    arguments: patterns.Arguments,
    env: Env,
    code: list[Statement],
) -> None:
    """A modifier is defeated by name alone: by a modifier or a case of a rule that overrides it."""
    (item,), due = modifier.items, modifier.due
    winners = [
        (other.items[0], b.lt(0, other.times))
        for other in found
        if precedence.overrides(other.items[0], item)
    ]
    for clause in ctx.definitions[env.subject].about(t.Case):
        if clause.rule.kind != "scope" and precedence.overrides(clause.rule, item):
            test = partial(ctx.flag, clause.value if clause.form == "exactly" else clause.when)
            winners.append((clause.rule, spreads.for_some(ctx, clause, arguments, env, test)))
    frame, node = env.frame.plus(modifier.form, _AMOUNT, modifier.amount), modifier.node
    outcome: list[Statement] = [
        ctx.mark(Role.APPLIED, env, item.name, text=modifier.form, frame=frame, node=node)
    ]
    for winner, applies in winners:
        applies = ctx.held(b.and_(due, applies), code)
        modifier.due = b.and_(modifier.due, b.not_(applies))
        lost = ctx.mark(
            Role.DEFEATED, env, item.name, winner.name, text=modifier.form, frame=frame, node=node
        )
        outcome = b.when(applies, [lost], outcome)
    code += b.when(due, outcome)
    if winners:
        modifier.due = ctx.held(modifier.due, code)


def _only_one(
    ctx: Context, clause: t.Directive, found: list[_Modifier], env: Env, code: list[Statement]
) -> list[_Modifier]:
    for form in ("add", "multiply", "divide"):
        group = [each for each in found if each.form == form and each.items[0].name in clause.names]
        if not group:
            continue
        items = tuple(dict.fromkeys(item for each in group for item in each.items))
        low = min(each.low for each in group)
        one = replace(group[0], items=items, amount=ctx.local(form), low=low)
        times = b.total(b.if_else(each.due, each.times, 0) for each in group)
        least: Expr = b.lift(LARGEST)
        most: Expr = b.lift(-LARGEST)
        together: Expr = b.lift(form != "add")
        for each in group:
            least = b.least(least, b.if_else(each.due, each.least, LARGEST))
            most = b.most(most, b.if_else(each.due, each.most, -LARGEST))
            amount = b.if_else(each.due, each.amount, form != "add")
            together = b.add(together, amount) if form == "add" else b.mul(together, amount)
        limited: list[Statement] = [ctx.mark(Role.APPLIED, env, clause.rule.name, node=clause)]
        sides = [ctx.held(most, limited), ctx.held(least, limited)]
        text = f"nothing says which one counts towards {env.subject}"
        fault = ctx.mark(Role.FAULT, env, clause.rule.name, text=text, fault="gap", forks=True)
        forked = forks.either(ctx, env, fault, sides, _AMOUNT, one.amount)
        limited += b.when(b.eq(*sides), [b.let(one.amount, sides[0])], forked)
        several = ctx.guarded(clause.rule, b.lt(1, times))
        code += b.when(several, limited, [b.let(one.amount, together)])
        one.due = ctx.held(b.or_(*(each.due for each in group)), code)
        found = [one if each is group[0] else each for each in found if each not in group[1:]]
    return found


def _step(ctx: Context, modifier: _Modifier, env: Env, result: Local) -> list[Statement]:
    """Its own floor stops it from going lower, and never raises what was below that already."""
    if modifier.stops is None:
        return _worked(ctx, modifier, env, result)
    code: list[Statement] = []
    was, stop, (low, high) = ctx.held(result, code), ctx.local("stop"), modifier.stops
    text = "nothing says which of them goes first"
    fault = ctx.mark(Role.FAULT, env, modifier.items[0].name, text=text, fault="order", forks=True)
    unlike = b.lt(low, high) if modifier.node.bearer else b.NO
    code += b.when(
        unlike, forks.either(ctx, env, fault, [low, high], _AMOUNT, stop), [b.let(stop, low)]
    )
    outer, inner = (b.most, b.least) if modifier.node.down_to else (b.least, b.most)
    return [
        *code,
        *_worked(ctx, modifier, env, result),
        b.let(result, outer(result, inner(was, stop))),
    ]


def _worked(ctx: Context, modifier: _Modifier, env: Env, result: Local) -> list[Statement]:
    if modifier.form == "add":
        return [b.let(result, b.add(result, modifier.amount))]
    now, amount = (values.number(each, -LARGEST, LARGEST) for each in (result, modifier.amount))
    if modifier.form == "multiply":
        return [b.let(result, arithmetic.product(ctx, now, amount, modifier.node).expr)]
    env = replace(env, rule=modifier.items[0].name)
    return [b.let(result, arithmetic.quotient(ctx, "//", now, amount, modifier.node, env).expr)]


def _bounded(ctx: Context, limits: list[_Modifier], env: Env, result: Local) -> list[Statement]:
    floors, caps = ([each for each in limits if each.form == form] for form in ("floor", "cap"))
    code: list[Statement] = []
    for each in limits:
        kept = (b.most if each.form == "floor" else b.least)(result, each.amount)
        code += b.when(each.due, [b.let(result, kept)])
    for floor, cap in ((floor, cap) for floor in floors for cap in caps):
        rules = list(dict.fromkeys([floor.items[0].name, cap.items[0].name]))
        text = f"{env.subject} has a floor above its cap"
        fault = ctx.mark(Role.FAULT, env, *rules, text=text, fault="conflict", forks=True)
        forked = forks.either(ctx, env, fault, [floor.amount, cap.amount], _AMOUNT, result)
        code += b.when(b.and_(floor.due, cap.due, b.lt(cap.amount, floor.amount)), forked)
    return code
