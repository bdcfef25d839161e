"""What outlasts a move for a while: `until`, `during … next turn`, `once per` and `grant`.

Each keeps a variable of its own in the position, which is cleared when its period ends.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from .. import core
from .. import tree as t
from ..compiled import Variable
from ..core import Expr, Statement
from ..declared import GAME, Holder
from ..types import FLAG, MAYBE_PLAYER, NONE, Type
from . import attributes, layout, values, zones
from . import build as b
from .context import Context
from .values import Env, Value

MAX_GRANTS = 7


@dataclass(frozen=True, slots=True)
class _Undo:
    """`note` holds what was added to a number, or that anything else was set."""

    variable: Variable
    note: Variable


@dataclass(frozen=True, slots=True)
class _Postponed:
    """A change that waits for the turn of the player in `whose`."""

    variable: Variable
    whose: Variable
    value: Variable | int
    adds: bool
    floored: Callable[[Expr, Expr, list[Statement]], list[Statement]]


def _hidden(
    ctx: Context, key: object, name: str, holder: Holder, type: Type, lasts: str = ""
) -> Variable:
    def add() -> Variable:
        unique, count = name.replace(".", "_").replace(" ", "_"), 1
        taken = {each.name for each in ctx.variables if each.holder == holder}
        while unique + f"_{count}" * (count > 1) in taken:
            count += 1
        return layout.add_variable(
            ctx, unique + f"_{count}" * (count > 1), holder, type, lasts=lasts
        )

    return ctx.once(("hidden", key, holder), add)


def unused(ctx: Context, node: t.Once, env: Env) -> Expr:
    assert env.spent is not None
    places: list[tuple[Holder, Expr, Expr]] = [(GAME, b.YES, b.NO)]
    if node.each:
        who = ctx.value(node.each, env)
        holders = [layout.slots_of(zone) for zone in who.zones if zone.form == "field"]
        holders += [layout.seats(ctx)] * (who.form == "player")
        holders += [Holder("enum", len(who.type.values), who.type.name)] * (who.form == "enum")
        places = [(holder, *attributes.place_in(ctx, holder, who)) for holder in holders]
    tests = []
    for holder, present, index in places:
        if ctx.sealed and not ctx.made(("hidden", node, holder)):
            continue
        used = _hidden(ctx, node, f"{env.rule}_used", holder, FLAG, node.period)
        tests.append(b.not_(b.and_(present, b.load(used.array, index))))
        env.spent.extend(b.when(present, [b.store(used.array, index, 1)]))
    return b.and_(*tests)


def changed(
    ctx: Context, cell: attributes.Cell, given: Value, node: t.Assign, env: Env
) -> list[Statement]:
    """Sets or adds to a cell: for good, until the end of a period, or during a next turn."""
    variable, index, value = cell.variable, cell.index, given.expr
    array, floor, adds = variable.array, variable.array.low[0], node.sign != "="
    least = given.type.low + floor * adds if given.form == "number" else -given.type.optional

    def floored(index: Expr, value: Expr, steps: list[Statement]) -> list[Statement]:
        if not (array.limit and least < floor >= 0):
            return steps
        below = b.lt(b.add(b.load(array, index), value) if adds else value, floor)
        if env.lenient:
            return b.when(b.not_(below), steps, ctx.skipped(env, node))
        return b.when(below, ctx.below_floor(env, array.limit, node)) + steps

    if node.until:
        return floored(index, value, _change(ctx, variable, index, value, adds, node.until))
    if node.next_turn_of is None:
        return floored(index, value, [(b.bump if adds else b.store)(array, index, value)])
    whose = ctx.value(node.next_turn_of, env)
    fixed = None if adds else b.known(value)
    key, name = (variable, fixed, adds), f"{variable.name}_in_next_turn_of"
    waits = _hidden(ctx, key, name, variable.holder, MAYBE_PLAYER)
    code = [b.store(waits.array, index, whose.expr)]
    kept: Variable | int
    if fixed is None:
        kept = _hidden(
            ctx,
            (key, "value"),
            f"{variable.name}_next_turn",
            variable.holder,
            _change_type(variable) if adds else variable.type,
        )
        code.append((b.bump if adds else b.store)(kept.array, index, value))
    else:
        kept = fixed
    _undo(ctx, variable, "turn")
    postponed: dict[object, _Postponed] = ctx.once("postponed", dict)
    if key not in postponed or least < floor:
        postponed[key] = _Postponed(variable, waits, kept, adds, floored)
    return code


def _change_type(variable: Variable) -> Type:
    span = variable.type.high - variable.type.low
    return Type("number", low=-span, high=span)


def _undo(ctx: Context, variable: Variable, lasts: str) -> _Undo:
    type = _change_type(variable) if variable.type.form == "number" else FLAG
    name = f"{variable.name}_until_end_of_{lasts}"
    note = _hidden(ctx, (variable, lasts), name, variable.holder, type, lasts)
    undos: dict[Variable, _Undo] = ctx.once("undos", dict)
    return undos.setdefault(note, _Undo(variable, note))


def _change(
    ctx: Context, variable: Variable, index: Expr, value: Expr, adds: bool, lasts: str
) -> list[Statement]:
    note, array = _undo(ctx, variable, lasts).note.array, variable.array
    if variable.type.form != "number":
        return [b.store(note, index, 1), b.store(array, index, value)]
    if adds:
        return [b.bump(note, index, value), b.bump(array, index, value)]
    return [b.bump(note, index, b.sub(value, b.load(array, index))), b.store(array, index, value)]


def _grants(ctx: Context, rule: str) -> list[Variable]:
    """A count for each period for which the rule is ever granted; the lasting one comes last."""
    holder, type = layout.seats(ctx), Type("number", high=MAX_GRANTS)
    found = {
        each.until: _hidden(ctx, (rule, each.until), f"{rule}_granted", holder, type, each.until)
        for each in ctx.tree.nodes(t.Grant)
        if each.rule.name == rule
    }
    return [found[lasts] for lasts in sorted(found, key=lambda lasts: not lasts)]


def grant(ctx: Context, node: t.Grant, env: Env) -> list[Statement]:
    code: list[Statement] = []
    who = ctx.pinned(ctx.value(node.to, env), code)
    count = next(each for each in _grants(ctx, node.rule.name) if each.lasts == node.until)
    nobody = ctx.gap(env, "there is nobody to grant this to", node)
    return code + b.when(who.exists, [b.bump(count.array, who.expr, 1)], nobody)


def _times_granted(ctx: Context, clause: t.Trigger) -> Expr:
    return b.total(b.load(each.array, ctx.actor.expr) for each in _grants(ctx, clause.rule.name))


def granted(ctx: Context, clause: t.Trigger) -> Expr:
    return b.lt(0, _times_granted(ctx, clause))


def used_up(ctx: Context, clause: t.Trigger, body: list[Statement]) -> list[Statement]:
    """A trigger acts once for each grant. An event is replaced only once, which takes one grant."""
    me, counts = ctx.actor.expr, [each.array for each in _grants(ctx, clause.rule.name)]
    code: list[Statement] = []
    if clause.timing == "instead":
        for count in reversed(counts):
            code = b.when(b.lt(0, b.load(count, me)), [b.bump(count, me, -1)], code)
        return code + body
    times = ctx.held(_times_granted(ctx, clause), code)
    return code + [b.store(count, me, 0) for count in counts] + b.loop(ctx.local(), times, body)


def _postpones(ctx: Context) -> bool:
    return any(each.next_turn_of for each in ctx.tree.nodes(t.Assign))


def _mentioned_in_rules(ctx: Context, period: str) -> bool:
    tree = ctx.tree
    words = {each.until for each in tree.nodes(t.Assign) + tree.nodes(t.Grant)}
    words |= {each.period for each in tree.nodes(t.Once)}
    return bool(words & {period, f"own {period}"}) or (period == "turn" and _postpones(ctx))


def expiry(ctx: Context, period: str, env: Env) -> list[Statement]:
    """Clears what lasts until the end of `period`. The event's first player is whose it was."""
    players = [value for value in env.names.values() if value.form == "player"]
    whose = players[0].expr if players else b.load(ctx.cells("turn"))
    if not _mentioned_in_rules(ctx, period):
        return _cleared(ctx, period, whose)
    # Rules that are lowered later may yet add variables, so this function is written last.
    periods: set[str] = ctx.once("periods", set)
    periods.add(period)
    return [core.Do(core.Call(f"end of {period}", (whose,)))]


def turn_begins(ctx: Context) -> list[Statement]:
    return [core.Do(core.Call("next turn", ()))] if _postpones(ctx) else []


def write_timers(ctx: Context) -> None:
    functions, whose = ctx.program.functions, ctx.local("whose")
    for period in sorted(ctx.made("periods") or ()):
        name = f"end of {period}"
        functions[name] = core.Function(name, (whose.name,), tuple(_cleared(ctx, period, whose)))
    code: list[Statement] = []
    for each in (ctx.made("postponed") or {}).values():
        index, kept = ctx.local("i"), each.value
        value = b.lift(kept) if isinstance(kept, int) else b.load(kept.array, index)
        steps = _change(ctx, each.variable, index, value, each.adds, "turn")
        steps = each.floored(index, value, steps)
        steps.append(b.store(each.whose.array, index, NONE))
        if not isinstance(kept, int):
            steps.append(b.store(kept.array, index, kept.array.initial[0]))
        due = b.eq(b.load(each.whose.array, index), b.load(ctx.cells("turn")))
        code += b.loop(index, each.variable.holder.count, b.when(due, steps))
    if _postpones(ctx):
        functions["next turn"] = core.Function("next turn", (), tuple(code))


def _cleared(ctx: Context, period: str, whose: Expr) -> list[Statement]:
    code: list[Statement] = []
    undos = ctx.made("undos") or {}
    lasting = [
        variable for variable in ctx.variables if variable.lasts in (period, f"own {period}")
    ]
    for variable in sorted(lasting, key=lambda variable: variable not in undos):
        index = ctx.local("i")
        steps = _undone(undos[variable], index) if variable in undos else []
        steps.append(b.store(variable.array, index, variable.array.initial[0]))
        if variable.lasts != period:
            steps = b.when(b.eq(_owner(ctx, variable.holder, index), whose), steps)
        code += b.loop(index, variable.holder.count, steps)
    return code


def _undone(undo: _Undo, index: Expr) -> list[Statement]:
    array, type, note = undo.variable.array, undo.variable.type, b.load(undo.note.array, index)
    if type.form != "number":
        return b.when(note, [b.store(array, index, array.initial[0])])
    # What was added and has since been spent is not taken back again.
    return b.when(
        b.ne(note, 0), [b.store(array, index, b.most(type.low, b.sub(b.load(array, index), note)))]
    )


def _owner(ctx: Context, holder: Holder, index: Expr) -> Expr:
    if holder.form != "card":
        return index
    card: Value = values.card(b.YES, ctx.zones[holder.name], index)
    return zones.holder_of(ctx, card, MAYBE_PLAYER).expr
