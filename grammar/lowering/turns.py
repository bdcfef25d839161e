"""Phases and turns: how a move ends, and where play goes on."""

from __future__ import annotations

from functools import partial

from .. import core
from .. import tree as t
from ..core import Array, Bound, Expr, Local, Role, Statement
from ..declared import GAME
from ..types import Type
from . import build as b
from . import events, flow, lasting, layout, spreads, triggers, values, watchers
from .context import Context
from .flow import TURN_ENDS, asks_to_move_on
from .values import Env, Value

_OUTERMOST = Env(outermost=True)


def advance(ctx: Context, first: bool = False) -> list[Statement]:
    """Moves on as the move has asked. `first` starts the game's first turn, after setup."""
    return [core.Do(ctx.call("advance", first, [], lambda _: (_advancing(ctx, first), b.NO)))]


def _advancing(ctx: Context, first: bool) -> list[Statement]:
    asked, phase, over = flow.asked(ctx), ctx.cells("phase"), b.load(ctx.cells("over"))
    ending, go_to = b.load(asked.ending), b.load(asked.go_to)
    seat_is_out = b.load(ctx.cells("out"), b.load(ctx.cells("turn")))
    ousted = b.when(
        b.and_(b.not_(over), seat_is_out),
        [b.store(asked.ending, 0, TURN_ENDS), b.store(asked.go_to, 0, 0)],
    )
    wanted = b.and_(b.not_(over), b.or_(b.ne(ending, 0), b.ne(go_to, 0)))
    late = b.when(b.and_(over, b.ne(go_to, 0)), [b.store(phase, 0, go_to)])
    step, effects = _step(ctx)
    if first:
        code, effects = _new_turn(ctx, values.player(b.load(ctx.cells("turn"))))
        opening, more = _open_phase(ctx)
        code = b.when(b.not_(over), code + opening)
        return code + (advance(ctx) if asks_to_move_on(ctx, effects + more) else [])
    if not (asks_to_move_on(ctx, effects) or ctx.tree.nodes(t.Skip)):
        return [*ousted, *late, *b.when(wanted, step)]
    laps = 2 * len(ctx.seats) + len(ctx.tree.phases) * bool(ctx.tree.nodes(t.Skip))
    laps *= ctx.options.room
    text = "phase after phase ends before anybody can move"
    limit = ctx.limit("turn", text, Bound("laps", "turn", 0, laps))
    return [*ousted, *late, core.While(wanted, (*step, *ousted), laps, limit)]


def _step(ctx: Context) -> tuple[list[Statement], list[Statement]]:
    """One change of phase; and, apart, the parts of it that the game's own rules make."""
    asked, phase, turn = flow.asked(ctx), ctx.cells("phase"), b.load(ctx.cells("turn"))
    ending, go_to, going = (
        b.load(asked.ending),
        b.load(asked.go_to),
        b.not_(b.load(ctx.cells("over"))),
    )
    closing = _of_phase(ctx, "close")
    target = ctx.local("phase")
    following = _following(ctx, b.load(phase), target)
    within_turn = b.when(b.ne(go_to, 0), [b.let(target, go_to)], following)
    code = [
        b.store(ctx.me, 0, turn),
        *closing,
        *b.when(b.eq(ending, TURN_ENDS), [b.let(target, 0)], within_turn),
    ]
    ends = events.raised(ctx, ctx.definitions["turn_ends"], [values.player(turn)], _OUTERMOST)
    term = ctx.definitions["next_player"]
    successor = ctx.term(term, [values.player(turn)], Env(), t.Node(term.source))
    starting, begins = _new_turn(ctx, successor)
    same_turn = [b.store(phase, 0, target), b.store(asked.ending, 0, 0), b.store(asked.go_to, 0, 0)]
    code += b.when(b.eq(target, 0), [*ends, *b.when(going, starting)], same_turn)
    opening, opened = _open_phase(ctx)
    return code + opening, begins + opened


def _following(ctx: Context, phase: Expr, result: Local) -> list[Statement]:
    """Sets `result` to the phase after `phase`: the first for 0, and 0 after the last."""
    width = len(ctx.tree.phases) + 1
    nexts = [dict(zip([0, *order], order, strict=False)) for order in ctx.tree.phase_orders]
    cells = [each.get(n, 0) for each in nexts for n in range(width)]
    table = ctx.once("next phase", lambda: ctx.table("next phase", cells))
    term = ctx.definitions.get(t.PHASE_ORDER)
    if not term or not term.rule.builtin:
        return [b.let(result, b.load(table, phase))]
    order = ctx.term(term, [], Env(), t.Node(term.source)).expr
    code = [b.let(result, b.load(table, b.add(b.mul(order, width), phase)))]
    side = ctx.made(("side", term.name, "conflict"))
    if side is None:
        return code
    # Where two orders conflict, a game that has taken one keeps to it; mixing them is no reading.
    rules = tuple(clause.rule.name.replace(".", "_") for clause in term.about(t.Case))
    type = Type("enum", "Order rule", rules, optional=True)
    kept = ctx.once(
        "order kept", lambda: layout.add_variable(ctx, "phases_follow", GAME, type)
    ).array
    recalled, noted = b.add(b.load(kept), 1), b.sub(b.load(side), 1)
    return [b.store(side, 0, recalled), *code, b.store(kept, 0, noted)]


def _new_turn(ctx: Context, successor: Value) -> tuple[list[Statement], list[Statement]]:
    asked, turn, target = flow.asked(ctx), ctx.cells("turn"), ctx.local("phase")
    pass_to, go_to = b.load(asked.pass_to), b.load(asked.go_to)
    code: list[Statement] = []
    seat = ctx.held(b.if_else(b.ne(pass_to, 0), b.sub(pass_to, 1), successor.expr), code)
    if successor.type.optional and turn.limit:
        env = Env(rule="next_player", subject="next_player")
        code += b.when(b.lt(seat, 0), ctx.below_floor(env, turn.limit))
    code += [b.store(turn, 0, seat), b.store(ctx.me, 0, seat)]
    code += b.when(b.ne(go_to, 0), [b.let(target, go_to)], _following(ctx, b.NO, target))
    code += [
        b.store(ctx.cells("phase"), 0, target),
        *(b.store(array, 0, 0) for array in (asked.ending, asked.go_to, asked.pass_to)),
    ]
    begins = events.raised(
        ctx, ctx.definitions["turn_begins"], [values.player(b.load(turn))], _OUTERMOST
    )
    return code + lasting.turn_begins(ctx) + begins, begins


def _open_phase(ctx: Context) -> tuple[list[Statement], list[Statement]]:
    """Enters the phase that has been reached, unless a rule skips it or the turn has moved on."""
    asked, phase, skipped = flow.asked(ctx), ctx.cells("phase"), _skipped(ctx)
    opening = _of_phase(ctx, "start")
    changes = [b.store(phase, 0, 0), b.store(ctx.cells("turn"), 0, 0), *lasting.turn_begins(ctx)]
    opening += watchers.settle(ctx) if watchers.disturbed_by(ctx, changes + opening) else []
    effects = list(opening)
    for clause in reversed(ctx.tree.nodes(t.Skip)):
        with ctx.reporting():
            env = Env(rule=clause.rule.name, subject=clause.phase)
            test = spreads.for_some(ctx, clause, [], env, partial(ctx.flag, clause.when))
            passing = [
                ctx.mark(Role.APPLIED, env, env.rule, text="skip", node=clause),
                flow.end(ctx),
            ]
            here = b.eq(b.load(phase), ctx.tree.phases.index(clause.phase) + 1)
            opening = b.when(b.and_(here, test), [*passing, b.store(skipped, 0, 1)], opening)
            effects += passing
    staying = b.and_(
        b.not_(b.load(ctx.cells("over"))),
        b.eq(b.load(asked.ending), 0),
        b.eq(b.load(asked.go_to), 0),
    )
    return b.when(
        staying, opening, [b.store(skipped, 0, 1)] if _of_phase(ctx, "close") else []
    ), effects


def _skipped(ctx: Context) -> Array:
    """Set while the phase at hand was never entered, so that it is not closed either."""
    return ctx.once("skipped", lambda: ctx.scratch("skipped", 1))


def _of_phase(ctx: Context, part: str) -> list[Statement]:
    code: list[Statement] = []
    for number, phase in enumerate(ctx.tree.of_kind("phase"), 1):
        steps: list[Statement] = []
        if not phase.automatic and (phase.said or ctx.tree.unwritten(phase.name)):
            steps = events.raised(ctx, phase, [], _OUTERMOST, part)
        if part == "close":
            steps += lasting.expiry(ctx, phase.name, Env())
        code += b.when(b.eq(b.load(ctx.cells("phase")), number), steps)
    if part == "start" or not code:
        return code
    return b.when(b.load(_skipped(ctx)), [b.store(_skipped(ctx), 0, 0)], code)


def last_steps(ctx: Context) -> list[Statement]:
    """What follows every move, once play has moved on."""
    ends = events.raised(ctx, ctx.definitions["game_ends"], [], Env())
    code = b.when(b.load(ctx.cells("over")), ends)
    for clause in (each for each in ctx.tree.nodes(t.Claim) if each.timing == "always"):
        with ctx.reporting():
            code += triggers.claim(
                ctx, clause, Env(rule=clause.rule.name, subject=clause.rule.name)
            )
    return code
