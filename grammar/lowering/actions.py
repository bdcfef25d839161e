"""Actions: who may take one, with what, and what it needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from .. import core
from ..core import Expr, Role, Statement
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import PLAYER
from ..walk import nodes
from . import (
    abilities,
    choices,
    copies,
    domains,
    events,
    expressions,
    loops,
    names,
    patterns,
    responses,
    terms,
    turns,
    values,
)
from . import build as b
from .book import Clause, Item
from .context import Context
from .values import Env, Frame, Value

Later = Callable[[], list[Statement]]


@dataclass(frozen=True, slots=True)
class Need:
    rule: str
    node: Node
    holds: Expr


@dataclass(frozen=True, slots=True)
class Offer:
    """Its steps are written last, since which slots are alike depends on all that a slot holds."""

    enabled: Expr
    steps: list[Later]
    body: list[Statement]


def binders(action: Item) -> list[Node]:
    return [binder for listed in action.node.each("binders") for binder in listed.parts if binder]


def lines(action: Item, *kinds: str) -> list[Node]:
    return [node for node in action.body if node.kind in kinds]


def examples(ctx: Context, action: Item) -> list[tuple[str, Value]]:
    """A value of the right shape for each parameter."""

    def read() -> list[tuple[str, Value]]:
        env = Env(responses.example_names(ctx, action), action.name, action.name)
        found: dict[str, Value] = {}
        for binder in binders(action):
            name, segments = binder.parts[1], domains.domain(ctx, binder.parts[2], env)
            if name.text in found:
                raise error(
                    "duplicate",
                    f"two parameters are called `{name.text}`",
                    name.where,
                    "rename one",
                )
            value = segments[0].item(ctx.local())
            for segment in segments[1:]:
                value = values.merged(ctx.local(), value, segment.item(ctx.local()))
            if choices.is_group(binder):
                value = choices.pick_group(
                    ctx,
                    replace(binder, parts=(*binder.parts[:3], None)),
                    env,
                    choices.Chooser(Role.ARGUMENT),
                    binder,
                )[1]
            found[name.text], env = value, env.bind(name.text, value)
        return list(found.items())

    if ("examples", action) in ctx.under_way:
        fix = "ask `could` in its `needs`, or of another action"
        raise error(
            "cycle",
            f"the parameters of `{action.name}` depend on the action itself",
            action.rule.where,
            fix,
        )
    ctx.under_way.append(("examples", action))
    try:
        return ctx.once(("examples", action), read)
    finally:
        ctx.under_way.pop()


def needs(ctx: Context, action: Item, env: Env, spent: list[Statement]) -> list[Need]:
    """`env` names the parameters, and what the action is in response to."""
    arguments = [(name, env.names[name]) for name, _ in examples(ctx, action)]
    env = replace(env, arguments=tuple(value for _, value in arguments))
    clauses = [Clause(action, node) for node in lines(action, "needs")]
    found = []
    for clause in clauses + ctx.book.said_of(action.name, "action_needs"):
        with ctx.reporting():
            inner, fits = (
                patterns.matched(ctx, clause, arguments, env) if clause.pattern else (env, b.YES)
            )
            written = clause.node.parts[1] if clause.pattern else clause.node
            found += required(
                ctx, clause, written, replace(inner, rule=clause.item.name), fits, spent
            )
    return found


def required(
    ctx: Context, clause: Clause, written: Node, env: Env, fits: Expr, spent: list[Statement]
) -> list[Need]:
    conditions, when = written.parts
    relevant, found = b.and_(fits, expressions.flag(ctx, when, env)), []
    for condition in conditions.parts:
        using: list[Statement] = []
        holds: Expr = b.YES
        with ctx.reporting():
            holds = expressions.flag(ctx, condition, replace(env, spent=using))
        broken = ctx.guarded(clause.item, b.and_(relevant, b.not_(holds)))
        found.append(
            Need(clause.item.name, condition, holds if broken == b.not_(holds) else b.not_(broken))
        )
        spent += b.when(b.and_(relevant, ctx.in_force(clause.item)), using)
    return found


def require(ctx: Context, subject: str, need: Need) -> Statement:
    return core.Require(
        need.holds, ctx.site(Role.NEED, subject, [need.rule], need.node.line, where=need.node.where)
    )


def spend(ctx: Context, action: Item, env: Env) -> list[Statement]:
    """Uses up each `once per` of the action's needs."""
    written = [
        *lines(action, "needs"),
        *(c.node for c in ctx.book.said_of(action.name, "action_needs")),
    ]
    spent: list[Statement] = []
    if any(node.kind == "once" for each in written for node in each.walk()):
        needs(ctx, action, responses.answered(ctx, action, env, spent)[0], spent)
    return spent


def offer(ctx: Context, action: Item) -> Offer:
    env = Env(rule=action.name, subject=action.name, outermost=True)
    opening = responses.opening(ctx, action)
    env, fits = responses.answered(ctx, action, env, opening)
    if fits != b.YES:
        opening.append(
            require(ctx, action.name, Need(action.name, lines(action, "in_response")[0], fits))
        )
    opening += _actor(ctx, action, env)
    stages: list[list[Later]] = [[lambda: opening]]
    locals_: list[set[Expr]] = []
    for binder in binders(action):
        later, value = _argument(ctx, binder, env)
        env = env.bind(binder.parts[1].text, value)
        stages.append([later])
        locals_.append({part for part in value.parts if isinstance(part, core.Local)})
    given = [env.names[name] for name, _ in examples(ctx, action)]
    stage = 0
    for need in needs(ctx, action, env, []):
        # A need is tested as soon as it can be, but never before one that is written earlier
        # and might spare it a fault.
        used, footprint = set(nodes([need.holds])), ctx.footprint([need.holds])
        last = [n for n, own in enumerate(locals_, 1) if own & used or given[n - 1].group]
        risky = any(site.role in (Role.FAULT, Role.REFEREE) for site in footprint.sites)
        at = max([0, *last, stage * risky])
        stage = max(stage, at)
        stages[at].append(_constant([require(ctx, action.name, need)]))
    unwritten = [
        step
        for each in given
        if each.form == "card"
        for step in abilities.unwritten_card(ctx, each, env)
    ]
    if rules := terms.unwritten(ctx, action.name):
        text = f"{action.name} rests on a rule that is not written yet"
        opening.append(ctx.mark(Role.FAULT, env, *rules, text=text, frame=Frame(), fault="todo"))
    steps = [later for each in stages for later in each]
    return Offer(
        responses.enabled(ctx, action, turns.during(ctx, action)),
        steps,
        unwritten + events.raised(ctx, action, given, env),
    )


def _constant(code: list[Statement]) -> Later:
    return lambda: code


def _argument(ctx: Context, binder: Node, env: Env) -> tuple[Later, Value]:
    by = choices.Chooser(Role.ARGUMENT, names.me(ctx))
    if choices.is_group(binder):
        return choices.pick_group(ctx, binder, env, by, binder)
    code, pinning = list[Statement](), list[Statement]()
    things = choices.menu(ctx, binder, env, code)
    value = ctx.pinned(things.value, pinning)

    def later() -> list[Statement]:
        twin = choices.repeats_slot(ctx, things.value, env) if value.form == "card" else b.NO
        weight = things.weight if twin == b.NO else b.and_(b.lt(0, things.weight), b.not_(twin))
        distinct = replace(things, weight=weight)
        return code + choices.choice(ctx, env, distinct, binder.parts[1].text, by, binder) + pinning

    return later, value


def _may_act(ctx: Context, action: Item, env: Env, who: Value, usual: Expr) -> Expr:
    """`usual` is the seat whose turn it is, or whose action is being answered."""
    tests = []
    for line in lines(action, "by", "by_anyone"):
        if line.kind == "by_anyone":
            tests.append(b.lt(who.expr, ctx.players))
        elif line.parts[0].text == "opponents":
            tests.append(domains.opponents(ctx, values.player(usual), env, line).has(who))
        else:
            tests.append(domains.contains(ctx, domains.domain(ctx, line.parts[0], env), who, line))
    if tests:
        return b.or_(*tests)
    opposed = domains.opponents(ctx, values.player(usual), env, action.node).has(who)
    return b.if_else(responses.responding(ctx, action), opposed, b.eq(who.expr, usual))


def _actor(ctx: Context, action: Item, env: Env) -> list[Statement]:
    usual = responses.usual_actor(ctx, action)
    code = [b.store(ctx.me, 0, usual)]
    if not lines(action, "by", "by_anyone", "in_response"):
        return code
    usual, seat, count = ctx.held(usual, code), ctx.local("seat"), len(ctx.seats)
    able = ctx.once("able to act", lambda: ctx.scratch("able to act", count))
    playing = b.not_(b.load(ctx.cells("out"), seat))
    code += b.loop(
        seat,
        count,
        [
            b.store(
                able, seat, b.and_(playing, _may_act(ctx, action, env, values.player(seat), usual))
            )
        ],
    )
    things = loops.Joined(
        seat, b.lift(count), count, Value(PLAYER, (seat,)), b.load(able, seat), False
    )
    line = lines(action, "by", "by_anyone", "in_response")[-1]
    return [
        *code,
        *choices.choice(ctx, env, things, "me", choices.Chooser(Role.ARGUMENT), line),
        b.store(ctx.me, 0, seat),
    ]


def _named_action(ctx: Context, word: Node) -> Item:
    action = ctx.book.subject(word.text, "action")
    if action is None:
        fix = did_you_mean(
            word.text, [item.name for item in ctx.book.of_kind("action")], "name an action"
        )
        raise error("name", f"there is no action called `{word.line}`", word.where, fix)
    return action


def could(ctx: Context, node: Node, env: Env) -> Expr:
    action = _named_action(ctx, node.parts[0])
    given = expressions.arguments(ctx, node, env, events.parameters(ctx, action), all=False)
    return _possible(ctx, action, given, node)


def _possible(ctx: Context, action: Item, given: Sequence[Value], node: Node) -> Expr:
    """Whether its needs are met with these arguments, and with some choice of any others."""

    def build(passed: list[Value]) -> tuple[list[Statement], Expr]:
        code: list[Statement] = []
        env, _ = responses.answered(ctx, action, Env(rule=action.name, subject=action.name), code)
        found = []
        for binder, value in zip(binders(action), passed, strict=False):
            env = replace(env, arguments=(*env.arguments, value))
            found.append(Need(action.name, binder, _fits(ctx, binder, value, env)))
            env = env.bind(binder.parts[1].text, value)
        if len(passed) < len(binders(action)):
            return code, b.and_(
                *(need.holds for need in found), _for_some(ctx, action, passed, env, node)
            )
        env = replace(env, frame=patterns.frame(events.parameters(ctx, action), passed))
        met = ctx.local("met")
        code.append(b.let(met, 1))
        for need in found + needs(ctx, action, env, []):
            failed = ctx.mark(
                Role.FAILED, env, need.rule, text=need.node.line, where=need.node.where
            )
            code += b.when(b.and_(met, b.not_(need.holds)), [b.let(met, 0), failed])
        return code, met

    if ("could", action, len(given)) in ctx.under_way:
        fix = "put what both ask for in a term"
        raise error(
            "cycle", f"whether one could `{action.name}` depends on itself", node.where, fix
        )
    ctx.under_way.append(("could", action, len(given)))
    try:
        shaped = [
            expressions.as_declared(v, t)
            for v, (_, t) in zip(given, events.parameters(ctx, action), strict=False)
        ]
        return ctx.call(f"could {action.name}", "could", shaped, build)
    finally:
        ctx.under_way.pop()


def _fits(ctx: Context, binder: Node, value: Value, env: Env) -> Expr:
    segments = domains.domain(ctx, binder.parts[2], env)
    if not choices.is_group(binder):
        inside = domains.contains(ctx, segments, value, binder)
        if domains.is_other(binder):
            same = expressions.equal(value, domains.oneself(ctx, value, binder, env), binder)
            spare = copies.enough(value, env) if value.form == "card" else b.NO
            inside = b.and_(inside, b.or_(b.not_(same), spare))
        return b.and_(inside, domains.described_by(ctx, binder, value, env)[1])
    group, index = domains.of_zone(value), ctx.local("i")
    each = domains.member(ctx, binder, group, index, env)
    allowed = b.and_(domains.contains(ctx, segments, each.value, binder), each.wanted)
    return b.fold("all", index.name, group.count, b.or_(b.not_(each.present), allowed))


def _for_some(ctx: Context, action: Item, passed: list[Value], env: Env, node: Node) -> Expr:
    binder, ways = binders(action)[len(passed)], []
    for segment in domains.bound(ctx, binder, env):
        index = ctx.local("i")
        works = _possible(ctx, action, [*passed, segment.item(index)], node)
        ways.append(
            b.fold("any", index.name, segment.count, b.and_(b.lt(0, segment.copies(index)), works))
        )
    return b.or_(*ways)


def perform(ctx: Context, node: Node, env: Env) -> list[Statement]:
    (written,) = node.parts
    action = _named_action(ctx, written.parts[0] if written.kind == "call" else written)
    if lines(action, "wait", "in_response"):
        fix = "put its effect in an event, and raise that from both places"
        raise error(
            "type",
            f"`{action.name}` has to do with responses, so it is a move of its own",
            node.where,
            fix,
        )
    code: list[Statement] = []
    given = [
        ctx.pinned(v, code)
        for v in expressions.arguments(ctx, written, env, events.parameters(ctx, action))
    ]
    refused = ctx.gap(env, f"{written.line} is called for, and its needs are not met", node.where)
    return code + b.when(
        _possible(ctx, action, given, node), events.raised(ctx, action, given, env), refused
    )


def deck_rules(ctx: Context) -> core.Entry | None:
    if not ctx.book.clauses["deck_needs"]:
        return None
    seat = ctx.local("seat")
    site = ctx.site(Role.ARGUMENT, "deck", frame=Frame(("me",), (PLAYER,)))
    code = [
        core.Choose(seat.name, b.lift(ctx.players), b.YES, site, (seat,)),
        b.store(ctx.me, 0, seat),
    ]
    for clause in ctx.book.clauses["deck_needs"]:
        with ctx.reporting():
            env = Env(rule=clause.item.name, subject="deck")
            code += [
                require(ctx, "deck", need)
                for need in required(ctx, clause, clause.node.parts[0], env, b.YES, [])
            ]
    return core.Entry("deck", "deck", b.YES, tuple(code), ())
