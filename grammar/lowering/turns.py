"""Phases and turns: how a move ends, and where play goes on."""

from __future__ import annotations

from dataclasses import dataclass

from .. import core
from ..core import Array, Bound, Expr, Role, Statement
from ..errors import did_you_mean, error
from ..syntax import Node
from . import (
    actions,
    events,
    expressions,
    lasting,
    phase_order,
    terms,
    values,
    watchers,
)
from . import build as b
from .book import Item
from .context import Context
from .values import Env, Value

PHASE_ENDS, TURN_ENDS = 1, 2
_OUTERMOST = Env(outermost=True)


@dataclass(frozen=True, slots=True)
class Flow:
    """What the move has asked for, in scratch. Each is 0 for nothing."""

    ending: Array
    go_to: Array
    pass_to: Array  # 1 + the seat

    @property
    def arrays(self) -> set[Array]:
        return {self.ending, self.go_to, self.pass_to}


def phases(ctx: Context) -> list[str]:
    return [item.name for item in ctx.book.of_kind("phase")] or ["main"]


def flow(ctx: Context) -> Flow:
    sizes = {"ending": TURN_ENDS, "go to": len(phases(ctx)), "pass to": len(ctx.seats)}
    return ctx.once(
        "flow", lambda: Flow(*(ctx.scratch(name, 1, high) for name, high in sizes.items()))
    )


def phase_number(ctx: Context, word: Node) -> int:
    name = ctx.book.current(word.text)
    if name not in phases(ctx):
        fix = did_you_mean(word.text, phases(ctx), f"declare it: `phase {word.text}`")
        raise error("name", f"there is no phase called `{word.text}`", word.where, fix)
    return phases(ctx).index(name or "") + 1


def automatic(phase: Item) -> bool:
    return bool(phase.body)


def in_setup(ctx: Context, env: Env) -> bool:
    return env.rule in ctx.book.items and ctx.book.items[env.rule].kind == "setup"


def offering_phases(ctx: Context, action: Item) -> list[int]:
    by_itself = [phases(ctx).index(p.name) + 1 for p in ctx.book.of_kind("phase") if automatic(p)]
    words = [word for line in actions.lines(action, "during") for word in line.parts[0].parts]
    for word in words:
        if phase_number(ctx, word) in by_itself:
            fix = f"move the phase's statements to a rule: `before {word.text}`"
            raise error(
                "type", f"`{word.text}` runs by itself, and offers no actions", word.where, fix
            )
    if words or actions.lines(action, "in_response"):
        return [phase_number(ctx, word) for word in words]
    return [n for n in range(1, len(phases(ctx)) + 1) if n not in by_itself]


def during(ctx: Context, action: Item) -> Expr:
    return b.among(b.load(ctx.cells("phase")), offering_phases(ctx, action))


def control(ctx: Context, node: Node, env: Env) -> list[Statement]:
    asked, over = flow(ctx), b.store(ctx.cells("over"), 0, 1)
    if node.kind in ("end_phase", "end_turn"):
        return [_end(ctx, PHASE_ENDS if node.kind == "end_phase" else TURN_ENDS)]
    if node.kind == "end_game":
        return [over]
    if node.kind == "go_to":
        return [b.store(asked.go_to, 0, phase_number(ctx, node.parts[0]))]
    code: list[Statement] = []
    who = ctx.pinned(expressions.player(ctx, node.parts[0], env), code)
    if node.kind == "pass_turn":
        steps = [b.store(asked.pass_to, 0, b.add(who.expr, 1)), _end(ctx, TURN_ENDS)]
    elif node.kind == "wins":
        steps = [b.store(ctx.cells("won"), who.expr, 1), over]
    else:
        nobody_left = b.and_(*(b.load(ctx.cells("out"), seat) for seat in range(len(ctx.seats))))
        steps = [b.store(ctx.cells("out"), who.expr, 1), *b.when(nobody_left, [over])]
    return code + b.when(
        who.exists, steps, ctx.gap(env, f"there is no {node.parts[0].line}", node.where)
    )


def _end(ctx: Context, what: int) -> Statement:
    ending = flow(ctx).ending
    return b.store(ending, 0, b.most(b.load(ending), what))


def end_phase(ctx: Context) -> Statement:
    return _end(ctx, PHASE_ENDS)


def asks_to_move_on(ctx: Context, code: list[Statement]) -> bool:
    footprint = ctx.footprint(code)
    return bool(footprint.writes & {*flow(ctx).arrays, ctx.cells("out")})


def advance(ctx: Context, first: bool = False) -> list[Statement]:
    """Moves on as the move has asked. `first` starts the game's first turn, after setup."""
    return [core.Do(ctx.call("advance", first, [], lambda _: (_advancing(ctx, first), b.NO)))]


def _advancing(ctx: Context, first: bool) -> list[Statement]:
    asked, phase, over = flow(ctx), ctx.cells("phase"), b.load(ctx.cells("over"))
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
    if not (asks_to_move_on(ctx, effects) or ctx.book.clauses["skip"]):
        return [*ousted, *late, *b.when(wanted, step)]
    laps = 2 * len(ctx.seats) + len(phases(ctx)) * bool(ctx.book.clauses["skip"])
    laps *= ctx.options.room
    text = "phase after phase ends before anybody can move"
    limit = ctx.limit("turn", text, Bound("laps", "turn", 0, laps))
    return [*ousted, *late, core.While(wanted, (*step, *ousted), laps, limit)]


def _step(ctx: Context) -> tuple[list[Statement], list[Statement]]:
    """One change of phase; and, apart, the parts of it that the game's own rules make."""
    asked, phase, turn = flow(ctx), ctx.cells("phase"), b.load(ctx.cells("turn"))
    ending, go_to, going = (
        b.load(asked.ending),
        b.load(asked.go_to),
        b.not_(b.load(ctx.cells("over"))),
    )
    closing = _of_phase(ctx, "close")
    target = ctx.local("phase")
    following = phase_order.following(ctx, b.load(phase), target)
    within_turn = b.when(b.ne(go_to, 0), [b.let(target, go_to)], following)
    code = [
        b.store(ctx.me, 0, turn),
        *closing,
        *b.when(b.eq(ending, TURN_ENDS), [b.let(target, 0)], within_turn),
    ]
    ends = events.raised(ctx, ctx.book.items["turn_ends"], [values.player(turn)], _OUTERMOST)
    successor = terms.value_of(
        ctx,
        ctx.book.items["next_player"],
        [values.player(turn)],
        Env(),
        ctx.book.items["next_player"].node,
    )
    starting, begins = _new_turn(ctx, successor)
    same_turn = [b.store(phase, 0, target), b.store(asked.ending, 0, 0), b.store(asked.go_to, 0, 0)]
    code += b.when(b.eq(target, 0), [*ends, *b.when(going, starting)], same_turn)
    opening, opened = _open_phase(ctx)
    return code + opening, begins + opened


def _new_turn(ctx: Context, successor: Value) -> tuple[list[Statement], list[Statement]]:
    asked, turn, target = flow(ctx), ctx.cells("turn"), ctx.local("phase")
    pass_to, go_to = b.load(asked.pass_to), b.load(asked.go_to)
    code: list[Statement] = []
    seat = ctx.held(b.if_else(b.ne(pass_to, 0), b.sub(pass_to, 1), successor.expr), code)
    if successor.type.optional and turn.limit:
        env, where = Env(rule="next_player", subject="next_player"), turn.limit.where
        code += b.when(b.lt(seat, 0), ctx.below_floor(env, turn.limit, where))
    code += [b.store(turn, 0, seat), b.store(ctx.me, 0, seat)]
    code += b.when(b.ne(go_to, 0), [b.let(target, go_to)], phase_order.following(ctx, b.NO, target))
    code += [
        b.store(ctx.cells("phase"), 0, target),
        *(b.store(array, 0, 0) for array in (asked.ending, asked.go_to, asked.pass_to)),
    ]
    begins = events.raised(
        ctx, ctx.book.items["turn_begins"], [values.player(b.load(turn))], _OUTERMOST
    )
    return code + lasting.turn_begins(ctx) + begins, begins


def _open_phase(ctx: Context) -> tuple[list[Statement], list[Statement]]:
    """Enters the phase that has been reached, unless a rule skips it or the turn has moved on."""
    asked, phase, skipped = flow(ctx), ctx.cells("phase"), _skipped(ctx)
    opening = _of_phase(ctx, "start")
    changes = [b.store(phase, 0, 0), b.store(ctx.cells("turn"), 0, 0), *lasting.turn_begins(ctx)]
    opening += watchers.settle(ctx) if watchers.disturbed_by(ctx, changes + opening) else []
    effects = list(opening)
    for clause in reversed(ctx.book.clauses["skip"]):
        with ctx.reporting():
            word, when = clause.node.parts
            env = Env(rule=clause.item.name, subject=word.text)
            test = ctx.guarded(clause.item, expressions.flag(ctx, when, env))
            passing = [
                ctx.mark(Role.APPLIED, env, env.rule, text="skip", where=clause.node.where),
                end_phase(ctx),
            ]
            here = b.eq(b.load(phase), phase_number(ctx, word))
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
    for number, phase in enumerate(ctx.book.of_kind("phase"), 1):
        steps: list[Statement] = []
        if not automatic(phase) and (
            ctx.book.about[phase.name] or terms.unwritten(ctx, phase.name)
        ):
            steps = events.raised(ctx, phase, [], _OUTERMOST, part)
        if part == "close":
            steps += lasting.expiry(ctx, phase.name, Env())
        code += b.when(b.eq(b.load(ctx.cells("phase")), number), steps)
    if part == "start" or not code:
        return code
    return b.when(b.load(_skipped(ctx)), [b.store(_skipped(ctx), 0, 0)], code)


def last_steps(ctx: Context) -> list[Statement]:
    """What follows every move, once play has moved on."""
    ends = events.raised(ctx, ctx.book.items["game_ends"], [], Env())
    code = b.when(b.load(ctx.cells("over")), ends)
    for clause in ctx.book.clauses["always"]:
        with ctx.reporting():
            code += events.claim(ctx, clause, Env(rule=clause.item.name, subject=clause.item.name))
    return code
