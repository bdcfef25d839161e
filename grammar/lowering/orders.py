"""Effects that fall due together. Those that touch the same things are tried in every order."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .. import core
from ..core import Array, Expr, Role, Space, Statement
from ..types import Type
from ..walk import Node, children
from . import build as b
from . import flow, implication, precedence
from .context import Context
from .values import Env, Frame


@dataclass(frozen=True, slots=True)
class Effect:
    rules: tuple[str, ...]
    due: Expr  # a local or a constant
    body: Sequence[Statement]
    label: str = ""  # of a step under `in any order`
    facts: implication.Facts = field(default_factory=dict)  # what holds whenever it is due


@dataclass(slots=True)
class _Touch:
    """Adding to a cell is kept apart, since additions give the same in any order."""

    reads: set[Array]
    sets: set[Array]
    adds: set[Array]
    unknown: bool = False

    def disturbs(self, other: _Touch) -> bool:
        changed = self.sets | self.adds
        return self.unknown or bool(changed & (other.reads | other.sets))


def _touched(ctx: Context, body: Sequence[Statement]) -> _Touch:
    footprint = ctx.footprint(body)
    touch = _Touch(set(), set(), set(), footprint.partial)
    waiting: list[Node] = list(body)
    for name in footprint.calls & ctx.program.functions.keys():
        waiting += [*ctx.program.functions[name].body, ctx.program.functions[name].result]
    while waiting:
        if type(node := waiting.pop()) in (core.Const, core.Local):
            continue
        match node:
            case core.Store(array, index, core.Binary("+", core.Load() as old, amount)) if (
                old == core.Load(array, index)
            ):
                touch.adds.add(array)
                waiting += [index, amount]
                continue
            case core.Store():
                touch.sets.add(node.array)
            case core.Load():
                touch.reads.add(node.array)
        waiting += children(node)
    asked = flow.asked(ctx)
    shared = {asked.go_to, asked.pass_to, *(each.array for each in ctx.changing_names.values())}
    for arrays in (touch.sets, touch.adds):
        arrays -= {array for array in arrays if array.space is Space.SCRATCH} - shared
    return touch


def clashes_with_itself(ctx: Context, body: Sequence[Statement]) -> bool:
    touch = _touched(ctx, body)
    return touch.disturbs(touch)


def pick(
    ctx: Context,
    env: Env,
    effects: Sequence[Effect],
    ready: Sequence[Expr],
    pairs: Sequence[tuple[int, int, Expr]],
    chosen_by: tuple[Expr, str] | None,
    text: str,
) -> tuple[list[Statement], Expr]:
    """The index of the effect that goes next, or -1. `pairs` say when two of them are at odds."""
    index = ctx.local("next")
    code = [b.let(index, b.first_of([(each, n) for n, each in enumerate(ready)], -1))]
    labels = Type("enum", "first", tuple(each.label or each.rules[0] for each in effects))
    frame = Frame(("first",), (labels,), (index,))
    rules = list(dict.fromkeys(rule for effect in effects for rule in effect.rules))

    def choose(role: Role, rules: Sequence[str], who: Expr) -> Statement:
        site = ctx.site(role, env.subject, rules, "which goes first", frame)
        return core.Choose(
            index.name, b.lift(len(effects)), b.nth(index, ready), site, (index,), who
        )

    open_order: list[Statement] = []
    for one, other, at_odds in pairs:
        named = dict.fromkeys(effects[one].rules + effects[other].rules)
        fault = ctx.mark(
            Role.FAULT,
            env,
            *named,
            text=text,
            fault="order",
            forks=True,
            marked=bool(effects[one].label),
        )
        open_order += b.when(at_odds, [fault])
    open_order.append(choose(Role.FORK, rules, b.lift(-1)))
    if chosen_by:
        asking: list[Statement] = []
        who = ctx.held(chosen_by[0], asking)
        open_order = asking + b.when(
            b.le(0, who), [choose(Role.PLAYER, chosen_by[1:], who)], open_order
        )
    tangled = b.and_(b.or_(*(at_odds for *_, at_odds in pairs)), b.lt(1, b.total(ready)))
    return code + b.when(tangled, open_order), index


def in_any_order(
    ctx: Context,
    env: Env,
    effects: Sequence[Effect],
    chosen_by: tuple[Expr, str] | None = None,
    clash: Callable[[int, int], Expr] | None = None,
) -> list[Statement]:
    if len(effects) < 2:
        return [step for effect in effects for step in b.when(effect.due, effect.body)]
    if clash is None:
        touches = [_touched(ctx, effect.body) for effect in effects]

        def clash(one: int, other: int) -> Expr:
            return b.lift(
                touches[one].disturbs(touches[other]) or touches[other].disturbs(touches[one])
            )

    before = precedences(ctx, effects)
    pairs = []
    for one, other in itertools.combinations(range(len(effects)), 2):
        unordered = b.not_(b.or_(before[one][other], before[other][one]))
        possible = not exclusive(ctx, effects[one], effects[other])
        if possible and (at_odds := b.and_(unordered, clash(one, other))) != b.NO:
            pairs.append((one, other, at_odds))
    code: list[Statement] = []
    for part in _independent_parts(before, pairs):
        inside = [(part.index(i), part.index(j), odds) for i, j, odds in pairs if i in part]
        ordered = [[before[i][j] for j in part] for i in part]
        code += _together(ctx, env, [effects[n] for n in part], ordered, inside, chosen_by)
    return code


def exclusive(ctx: Context, one: Effect, other: Effect) -> bool:
    """Whether they can never both be due: by their conditions, an override or a reading."""
    first, second = (ctx.definitions.get(effect.rules[0]) for effect in (one, other))
    if b.NO in (one.due, other.due) or implication.contradict(one.facts, other.facts):
        return True
    return bool(first and second and precedence.never_both(first, second))


def precedences(ctx: Context, effects: Sequence[Effect]) -> list[list[Expr]]:
    """Whether each goes before each other, directly or by way of a third."""
    before = [[precedence.precedes(ctx, e.rules, f.rules) for f in effects] for e in effects]
    ordered = sorted(
        {
            n
            for i, row in enumerate(before)
            for j, said in enumerate(row)
            if said != b.NO
            for n in (i, j)
        }
    )
    for via, one, other in itertools.product(ordered, repeat=3):
        before[one][other] = b.or_(before[one][other], b.and_(before[one][via], before[via][other]))
    return before


def _independent_parts(
    before: list[list[Expr]], pairs: list[tuple[int, int, Expr]]
) -> list[list[int]]:
    links = [(one, other) for one, other, _ in pairs]
    links += [(i, j) for i, row in enumerate(before) for j, said in enumerate(row) if said != b.NO]
    part_of = list(range(len(before)))
    for one, other in links:
        kept, dropped = sorted((part_of[one], part_of[other]))
        part_of = [kept if part == dropped else part for part in part_of]
    return [[n for n, part in enumerate(part_of) if part == each] for each in sorted(set(part_of))]


def _together(
    ctx: Context,
    env: Env,
    effects: list[Effect],
    before: list[list[Expr]],
    pairs: list[tuple[int, int, Expr]],
    chosen_by: tuple[Expr, str] | None,
) -> list[Statement]:
    numbers = range(len(effects))
    if not pairs and all(b.known(said) is not None for row in before for said in row):
        order = sorted(numbers, key=lambda n: sum(before[other][n] == b.YES for other in numbers))
        return [step for n in order for step in b.when(effects[n].due, effects[n].body)]
    pending = [ctx.local("pending") for _ in effects]
    lap: list[Statement] = []
    ready = [
        ctx.held(
            b.and_(
                pending[n], *(b.not_(b.and_(pending[m], before[m][n])) for m in numbers if m != n)
            ),
            lap,
        )
        for n in numbers
    ]
    at_odds = [(i, j, ctx.held(b.and_(pending[i], pending[j], odds), lap)) for i, j, odds in pairs]
    picking, index = pick(
        ctx, env, effects, ready, at_odds, chosen_by, "nothing says which comes first"
    )
    lap += picking
    for n, effect in enumerate(effects):
        lap += b.when(b.eq(index, n), [b.let(pending[n], 0), *effect.body])
    start = [b.let(local, effect.due) for local, effect in zip(pending, effects, strict=True)]
    return start + b.loop(ctx.local("lap"), _most_due(ctx, effects), b.when(b.or_(*pending), lap))


def _most_due(ctx: Context, effects: list[Effect]) -> int:
    """Of effects that exclude one another, only one takes a lap."""
    groups: list[list[Effect]] = []
    for effect in effects:
        rivals = (group for group in groups if all(exclusive(ctx, effect, each) for each in group))
        if group := next(rivals, None):
            group.append(effect)
        else:
            groups.append([effect])
    return len(groups)
