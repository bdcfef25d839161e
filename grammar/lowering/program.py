"""Lowers a whole tree: the position, the kinds of move, and the tables that name them."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from .. import core
from .. import tree as t
from ..compiled import Parameter, Query, Signature
from ..core import Entry, Expr, Role, Statement
from ..types import CARD
from . import (
    abilities,
    actions,
    chains,
    events,
    expressions,
    flow,
    lasting,
    layout,
    moving,
    patterns,
    remembered,
    responses,
    secrets,
    shapes,
    statements,
    terms,
    turns,
    waiting,
    watchers,
)
from . import build as b
from .context import Context
from .values import NO_CARD, Env, Value

Drafts = list[tuple[Entry, actions.Offer]]


def draft(tree: t.Tree) -> tuple[Context, Drafts]:
    """Each entry's own code. If the context then has no problems, `complete` adds how each ends."""
    ctx = Context(tree, expressions.value, statements.block, terms.value_of)
    layout.lay_out(ctx)
    for state in (each for each in tree.state if isinstance(each, t.State) and each.points_into):
        remembered.declare(ctx, state)
    phase, window = b.load(ctx.cells("phase")), waiting.cells(ctx)

    def by_itself(enabled: Expr, body: list[Statement]) -> actions.Offer:
        return actions.Offer(enabled, [lambda: _by_turn(ctx)], body)

    drafts = [(Entry("setup", "setup", b.YES, (), ()), by_itself(b.eq(phase, 0), _setup(ctx)))]
    for number, item in enumerate(tree.of_kind("phase"), 1):
        if item.automatic:
            with ctx.reporting():
                body = [*events.raised(ctx, item, [], Env(outermost=True)), flow.end(ctx)]
                enabled = b.and_(b.eq(phase, number), responses.idle(ctx))
                drafts.append((Entry(item.name, "phase", b.YES, (), ()), by_itself(enabled, body)))
    for item in tree.of_kind("action"):
        with ctx.reporting():
            drafts.append((Entry(item.name, "action", b.YES, (), ()), actions.offer(ctx, item)))
    if window:
        with ctx.reporting():
            passing = [b.store(ctx.me, 0, responses.next_to_pass(ctx, b.load(ctx.cells("turn"))))]
            body = chains.resolution(ctx, window)
            resolving = actions.Offer(b.not_(responses.idle(ctx)), [lambda: passing], body)
            drafts.append((Entry("resolve", "resolve", b.YES, (), ()), resolving))
    with ctx.reporting():
        watchers.settle(ctx)
        turns.advance(ctx, first=True)
        turns.advance(ctx)
        turns.last_steps(ctx)
    with ctx.reporting():
        ctx.deck_rules, ctx.printable = actions.deck_rules(ctx), abilities.printable(ctx)
    _lower_unused(ctx)
    return ctx, drafts


def _by_turn(ctx: Context) -> list[Statement]:
    return [b.store(ctx.me, 0, b.load(ctx.cells("turn")))]


def _setup(ctx: Context) -> list[Statement]:
    code: list[Statement] = []
    for step in ctx.tree.of_kind("setup"):
        env = Env(rule=step.name, subject=step.name)
        if unwritten := ctx.tree.unwritten(step.name):
            text = f"{step.name} is not written yet"
            code.append(ctx.mark(Role.FAULT, env, *unwritten, text=text, fault="todo"))
        code += ctx.spoken(env, ctx.block(step.body, env))
    return code


def _lower_unused(ctx: Context) -> None:
    """So that what no move uses has its sites, and its circles and misused zones are found."""
    anything = Env(cause=shapes.example(ctx, CARD))
    for item in ctx.tree.of_kind("term", "event", "phrase"):
        if item in ctx.used or (item.in_force and not item.body):
            continue
        with ctx.reporting():
            given = [shapes.example(ctx, each.type) for each in item.parameters]
            if item.kind == "term":
                terms.value_of(ctx, item, given, anything, t.Node(item.source))
            elif item.kind == "event":
                events.raised(ctx, item, given, anything)
            else:
                fillings = {each.name: int(each.type.form == "number") for each in item.parameters}
                abilities.run(ctx, t.Use(item, fillings), given[0] if ctx.zones else NO_CARD, Env())


def complete(ctx: Context, drafts: Drafts) -> Entry | None:
    """Returns the entry that only settles `whenever` and `as long as`, in a game that has any."""
    ctx.sealed = True
    lasting.write_timers(ctx)
    ctx.write_late()
    going, last_steps = b.not_(b.load(ctx.cells("over"))), turns.last_steps(ctx)
    orphans = moving.orphans(ctx)
    for entry, offer in drafts:
        body, steps = list(offer.body), tuple(step for later in offer.steps for step in later())
        if entry.kind == "setup":
            body += watchers.settle(ctx) + turns.advance(ctx, first=True)
        else:
            body += watchers.at_end_of_move(ctx, body)
            body += turns.advance(ctx) if flow.asks_to_move_on(ctx, body) else []
        body += secrets.faults(ctx, body + list(steps)) + last_steps
        if ctx.footprint(body).writes & ctx.footprint(orphans).reads:
            body += orphans
        if entry.kind != "setup":
            body = watchers.remember(ctx, body) + body
        enabled = b.and_(going, offer.enabled)
        ctx.program.entries.append(replace(entry, enabled=enabled, offer=steps, body=tuple(body)))
    ctx.program.rows += layout.rows(ctx)
    if not (settling := watchers.settle(ctx)):
        return None
    body = [*settling, *turns.advance(ctx), *last_steps, *orphans]
    noting = [*_by_turn(ctx), *watchers.remember(ctx, body)]
    return Entry("settle", "phase", going, tuple(noting), tuple(body))


def signature(ctx: Context, item: t.Definition) -> Signature:
    rules = tuple(dict.fromkeys(each.rule.name for each in item.said if each.rule is not item))
    if item.kind == "action":
        parameters = tuple(
            Parameter(b.name.name, value.type, b.domain.text, tuple(z.name for z in value.zones))
            for b, value in zip(item.binders, shapes.examples(ctx, item), strict=True)
        )
        phases = actions.offering_phases(ctx.tree, item)
        return Signature(
            item.name, "action", parameters, None, item.reads, rules, phases, response=not phases
        )
    parameters = tuple(
        Parameter(each.name, each.type, zones=(each.zone,) * bool(each.zone))
        for each in item.parameters
    )
    kind: Literal["term", "phase", "event"]
    kind = "term" if item.result else "phase" if item.kind == "phase" else "event"
    return Signature(
        item.name, kind, parameters, item.result, item.reads, rules, automatic=item.automatic
    )


def query(ctx: Context, node: t.Expression) -> Query:
    """With `me` as the seat whose turn it is."""
    return _functions(ctx, node, ctx.value(node, Env(subject="question")), (), _by_turn(ctx))


def part(ctx: Context, node: t.Expression) -> Query | None:
    """An expression within a definition or clause, as functions of its subject's arguments."""
    for item in ctx.definitions.values():
        for root in item.nodes:
            if any(each is node for each in root.walk()):
                return _part_of(ctx, node, item, root if isinstance(root, t.Clause) else None)
    return None


def _part_of(
    ctx: Context, node: t.Expression, item: t.Definition, clause: t.Clause | None
) -> Query | None:
    subject = clause.pattern.subject if clause and clause.pattern else item
    parameters = subject.parameters[:1] if subject.kind == "phrase" else subject.parameters
    slots = clause.pattern.slots if clause and clause.pattern else ()
    known = {*parameters, *(slot.name for slot in slots), *(b.name for b in node.find(t.Binder))}
    unknown = any(each.name not in known for each in node.find(t.Local))
    if (
        unknown
        or (clause and clause.bearer)
        or node.find(t.Cause)
        or any(each.type.form == "cards" for each in parameters)
    ):
        return None
    given = [
        replace(shapes.example(ctx, type), parts=tuple(ctx.local() for _ in range(type.width)))
        for type in shapes.types(ctx, subject)[: len(parameters)]
    ]
    names = {each.name: value for each, value in zip(parameters, given, strict=True)}
    env = Env(names, item.name, subject.name, arguments=tuple(given), spent=[])
    if clause and clause.pattern:
        env, _ = patterns.bound(ctx, clause.pattern, given, env)
    locals_ = tuple(p.name for each in given for p in each.parts if isinstance(p, core.Local))
    return _functions(ctx, node, ctx.value(node, env), locals_, [])


def _functions(
    ctx: Context,
    node: t.Expression,
    found: Value,
    parameters: tuple[str, ...],
    body: list[Statement],
) -> Query:
    functions = [
        core.Function(ctx.local("question").name, parameters, tuple(body), each)
        for each in found.parts
    ]
    ctx.program.functions.update({function.name: function for function in functions})
    return Query(tuple(function.name for function in functions), found.type, node)
