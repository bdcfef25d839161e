"""The kinds of move: setup, each phase that runs by itself, each action, and `resolve`."""

from __future__ import annotations

from ..core import Entry, Expr, Role, Statement
from . import (
    actions,
    events,
    lasting,
    moving,
    responses,
    statements,
    terms,
    turns,
    waiting,
    watchers,
)
from . import build as b
from .context import Context
from .values import Env


def draft(ctx: Context) -> list[tuple[Entry, actions.Offer]]:
    """Each entry's own code. `complete` adds how it ends, once all rules have been lowered."""
    phase, window = b.load(ctx.cells("phase")), waiting.cells(ctx)

    def by_itself(enabled: Expr, body: list[Statement]) -> actions.Offer:
        return actions.Offer(
            enabled, [lambda: [b.store(ctx.me, 0, b.load(ctx.cells("turn")))]], body
        )

    drafts = [(Entry("setup", "setup", b.YES, (), ()), by_itself(b.eq(phase, 0), _setup(ctx)))]
    for number, item in enumerate(ctx.book.of_kind("phase"), 1):
        if turns.automatic(item):
            with ctx.reporting():
                body = [*events.raised(ctx, item, [], Env(outermost=True)), turns.end_phase(ctx)]
                enabled = b.and_(b.eq(phase, number), responses.idle(ctx))
                drafts.append((Entry(item.name, "phase", b.YES, (), ()), by_itself(enabled, body)))
    for item in ctx.book.of_kind("action"):
        with ctx.reporting():
            drafts.append((Entry(item.name, "action", b.YES, (), ()), actions.offer(ctx, item)))
    if window:
        with ctx.reporting():
            resolving = by_itself(b.not_(responses.idle(ctx)), responses.resolution(ctx, window))
            drafts.append((Entry("resolve", "resolve", b.YES, (), ()), resolving))
    with ctx.reporting():
        watchers.settle(ctx)
        turns.advance(ctx, first=True)
        turns.advance(ctx)
        turns.last_steps(ctx)
    return drafts


def _setup(ctx: Context) -> list[Statement]:
    code: list[Statement] = []
    for step in ctx.book.of_kind("setup"):
        env = Env(rule=step.name, subject=step.name)
        if unwritten := terms.unwritten(ctx, step.name):
            code.append(
                ctx.mark(
                    Role.FAULT,
                    env,
                    *unwritten,
                    text=f"{step.name} is not written yet",
                    fault="todo",
                )
            )
        code += ctx.spoken(env, statements.block(ctx, step.body, env))
    return code


def complete(ctx: Context, drafts: list[tuple[Entry, actions.Offer]]) -> list[Entry]:
    lasting.write_timers(ctx)
    going, last_steps = b.not_(b.load(ctx.cells("over"))), turns.last_steps(ctx)
    orphans, entries = moving.orphans(ctx), []
    for entry, offer in drafts:
        body = list(offer.body)
        if entry.kind == "setup":
            body += watchers.settle(ctx) + turns.advance(ctx, first=True)
        else:
            body += watchers.at_end_of_move(ctx, body)
            body += turns.advance(ctx) if turns.asks_to_move_on(ctx, body) else []
        body += last_steps
        if ctx.footprint(body).writes & ctx.footprint(orphans).reads:
            body += orphans
        if entry.kind != "setup":
            body = watchers.remember(ctx, body) + body
        steps = tuple(step for later in offer.steps for step in later())
        entries.append(
            Entry(entry.name, entry.kind, b.and_(going, offer.enabled), steps, tuple(body))
        )
    return entries
