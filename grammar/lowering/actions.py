"""Actions as moves: who may take one, and with what."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from .. import core
from .. import tree as t
from ..core import Expr, Role, Statement
from ..types import PLAYER
from ..walk import nodes
from . import abilities, choices, domains, events, loops, needs, responses, secrets, swaps, values
from . import build as b
from .context import Context
from .needs import Need
from .values import Env, Frame, Value

Later = Callable[[], list[Statement]]


@dataclass(frozen=True, slots=True)
class Offer:
    """Its steps are written last, since which slots are alike depends on all that a slot holds."""

    enabled: Expr
    steps: list[Later]
    body: list[Statement]


def offering_phases(tree: t.Tree, action: t.Definition) -> tuple[str, ...]:
    if action.during or action.response:
        return action.during
    by_itself = [each.name for each in tree.of_kind("phase") if each.automatic]
    return tuple(name for name in tree.phases if name not in by_itself)


def offer(ctx: Context, action: t.Definition) -> Offer:
    env = Env(rule=action.name, subject=action.name, outermost=True)
    first = _argument(ctx, action.binders[0], env) if responses.picks_its_target(action) else None
    picked = first[1] if first else None
    opening, answerable = responses.opening(ctx, action, picked)
    env, fits = responses.answered(ctx, action, env, opening)
    if action.response and (fits := b.and_(answerable, fits)) != b.YES:
        line = t.Node(action.response)
        opening.append(needs.require(ctx, action.name, Need(action.name, line, fits)))
    opening += _actor(ctx, action, env, responses.usual_actor(ctx, action, picked))
    stages: list[list[Later]] = [[first[0], lambda: opening] if first else [lambda: opening]]
    given: list[Value] = []
    for binder in action.binders:
        done = picked and not given
        later, value = (_constant([]), picked) if picked and done else _argument(ctx, binder, env)
        env = env.bind(binder.name.name, value)
        stages.append([later])
        given.append(value)
    locals_ = [{part for part in each.parts if isinstance(part, core.Local)} for each in given]
    stage = 0
    for need in needs.of_action(ctx, action, env, []):
        # A need is tested as soon as it can be, but never before one that is written earlier
        # and might spare it a fault.
        used, footprint = set(nodes([need.holds])), ctx.footprint([need.holds])
        last = [n for n, own in enumerate(locals_, 1) if own & used or given[n - 1].group]
        risky = any(site.role in (Role.FAULT, Role.REFEREE) for site in footprint.sites)
        at = max([0, *last, stage * risky])
        stage = max(stage, at)
        stages[at].append(_constant([needs.require(ctx, action.name, need)]))
    cards = [each for each in given if each.form == "card"]
    unwritten = [step for each in cards for step in abilities.unwritten_card(ctx, each, env)]
    unwritten += [step for each in cards for step in secrets.show(ctx, each)]
    if rules := ctx.tree.unwritten(action.name):
        text = f"{action.name} rests on a rule that is not written yet"
        opening.append(ctx.mark(Role.FAULT, env, *rules, text=text, frame=Frame(), fault="todo"))
    phases = [ctx.tree.phases.index(name) + 1 for name in offering_phases(ctx.tree, action)]
    enabled = responses.enabled(ctx, action, b.among(b.load(ctx.cells("phase")), phases))
    steps = [later for each in stages for later in each]
    if action.response and (passes := responses.passes(ctx)):
        unwritten.append(b.store(passes, 0, 0))
    return Offer(enabled, steps, unwritten + events.raised(ctx, action, given, env))


def _constant(code: list[Statement]) -> Later:
    return lambda: code


def _argument(ctx: Context, binder: t.Binder, env: Env) -> tuple[Later, Value]:
    by = choices.Chooser(Role.ARGUMENT, ctx.actor)
    if binder.group:
        return choices.pick_group(ctx, binder, env, by, binder)
    code, pinning = list[Statement](), list[Statement]()
    things = choices.menu(ctx, binder, env, code)
    value = ctx.pinned(things.value, pinning)

    def later() -> list[Statement]:
        twin = swaps.follows_its_twin(ctx, things.value, env, swaps.same_as_previous)
        weight = things.weight if twin == b.NO else b.and_(b.lt(0, things.weight), b.not_(twin))
        distinct = replace(things, weight=weight)
        return code + choices.choice(ctx, env, distinct, binder.name.name, by, binder) + pinning

    return later, value


def _may_act(ctx: Context, action: t.Definition, env: Env, who: Value, usual: Expr) -> Expr:
    """`usual` is the seat whose turn it is, or whose action is answered; so far it is `me`."""
    if action.by:
        return b.or_(
            *(domains.contains(ctx, domains.domain(ctx, by, env), who) for by in action.by)
        )
    opposed = domains.opponents(ctx, values.player(usual), env, t.Node(action.source)).has(who)
    return b.if_else(responses.responding(ctx, action), opposed, b.eq(who.expr, usual))


def _actor(ctx: Context, action: t.Definition, env: Env, usual: Expr) -> list[Statement]:
    code = [b.store(ctx.me, 0, usual)]
    lines = action.source.each("steps")[0].each("by", "by_anyone", "in_response")
    if not lines:
        return code
    usual, seat, count = ctx.held(usual, code), ctx.local("seat"), len(ctx.seats)
    able = ctx.once("able to act", lambda: ctx.scratch("able to act", count))
    playing = b.not_(b.load(ctx.cells("out"), seat))
    if action.response and responses.passes(ctx):
        playing = b.and_(playing, b.eq(seat, responses.next_to_pass(ctx, seat)))
    may = b.and_(playing, _may_act(ctx, action, env, values.player(seat), usual))
    code += b.loop(seat, count, [b.store(able, seat, may)])
    things = loops.Joined(
        seat, b.lift(count), count, values.player(seat), b.load(able, seat), False
    )
    code += choices.choice(
        ctx, env, things, "me", choices.Chooser(Role.ARGUMENT), t.Node(lines[-1])
    )
    return [*code, b.store(ctx.me, 0, seat)]


def perform(ctx: Context, node: t.Perform, env: Env) -> list[Statement]:
    action, code = ctx.definitions[node.action.name], list[Statement]()
    given = [ctx.pinned(ctx.value(each, env), code) for each in node.arguments]
    text = f"{node.source.parts[0].line} is called for, and its needs are not met"
    possible = needs.possible(ctx, action, given, node)
    return code + b.when(possible, events.raised(ctx, action, given, env), ctx.gap(env, text, node))


def deck_rules(ctx: Context) -> core.Entry | None:
    clauses = [each for each in ctx.tree.nodes(t.Needs) if each.rule.name and not each.pattern]
    if not clauses:
        return None
    seat = ctx.local("seat")
    site = ctx.site(Role.ARGUMENT, "deck", frame=Frame(("me",), (PLAYER,)))
    choose = core.Choose(seat.name, b.lift(ctx.tree.players), b.YES, site, (seat,))
    code = [choose, b.store(ctx.me, 0, seat)]
    for clause in clauses:
        with ctx.reporting():
            found = needs.required(
                ctx, clause, Env(rule=clause.rule.name, subject="deck"), b.YES, []
            )
            code += [needs.require(ctx, "deck", need) for need in found]
    return core.Entry("deck", "deck", b.YES, tuple(code), ())
