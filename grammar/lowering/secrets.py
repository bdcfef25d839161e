"""Hidden cards: who has seen which in this move, and what was decided by one that was not seen.

Reading what a hidden card is, while a telling expression is worked out, leaves a doubt about that
kind of card. A doubt is a fault if, as the move ends, some seat in play has not seen such a card.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from .. import tree as t
from ..compiled import Zone
from ..core import Array, Expr, Fault, Role, Statement
from ..types import KIND, MAYBE_PLAYER, NONE
from ..walk import has_call
from . import build as b
from . import values, zones
from .context import Context
from .values import Env, Frame, Value

_OTHERS, _OWN = 1, 2  # whose card a doubt is about: that of `me`, or not
_TEXTS: dict[Fault, str] = {
    "leak": "what everyone sees happen depends on a hidden card",
    "unverifiable": "nobody else can check this, since it rests on hidden cards",
}


@dataclass(frozen=True, slots=True)
class _Secrets:
    tellings: dict[t.Node, t.Telling]
    numbers: dict[t.Node, int]  # from 1
    asking: Array  # the number of the telling that is being worked out, or 0
    choosing: Array  # how many steps that a player was free to leave are under way
    doubts: Array  # by telling and kind
    knowers: Array  # likewise: the seat that holds the card in private, or NONE
    seen: Array  # by kind and seat


def _secrets(ctx: Context) -> _Secrets | None:
    def make() -> _Secrets | None:
        if all(zone.seen_by == "all" for zone in ctx.tree.zones.values()):
            return None
        found, kinds = t.tellings(ctx.tree), len(ctx.cards) + 1
        return _Secrets(
            found,
            {node: n for n, node in enumerate(found, 1)},
            ctx.scratch("asking", 1, len(found)),
            ctx.scratch("free steps", 1, 2**10),
            ctx.scratch("doubts", (len(found) + 1) * kinds, _OWN),
            ctx.scratch("knowers", (len(found) + 1) * kinds, len(ctx.seats), NONE),
            ctx.scratch("seen", kinds * len(ctx.seats)),
        )

    return ctx.once("secrets", make)


def _seen_by(ctx: Context, zone: Zone) -> str:
    return ctx.tree.zones[zone.name].seen_by


def _is_hidden(ctx: Context, card: Value, who: Expr | None = None) -> Expr:
    """From somebody; or from the seat `who`, where it is not that seat's own."""
    hidden = b.or_(*(card.is_in(zone) for zone in card.zones if _seen_by(ctx, zone) != "all"))
    return (
        b.and_(hidden, b.ne(zones.holder_of(ctx, card, MAYBE_PLAYER).expr, who)) if who else hidden
    )


def _seen(ctx: Context, secrets: _Secrets, kind: Expr, seat: b.Term) -> tuple[Array, Expr]:
    return secrets.seen, b.add(b.mul(kind, len(ctx.seats)), seat)


def kind_of(ctx: Context, card: Value) -> Expr:
    """Which card it is, for whatever is decided by that."""
    secrets = _secrets(ctx)
    if not (secrets and secrets.tellings) or _is_hidden(ctx, card) == b.NO:
        return card.expr

    def build(given: list[Value]) -> tuple[list[Statement], Expr]:
        (own,), asking = given, b.load(secrets.asking)
        holder = zones.holder_of(ctx, own, MAYBE_PLAYER).expr
        whose = b.if_else(b.eq(holder, ctx.actor.expr), _OWN, _OTHERS)
        cell = b.add(b.mul(asking, len(ctx.cards) + 1), own.expr)
        held = b.or_(*(own.is_in(zone) for zone in own.zones if _seen_by(ctx, zone) == "holder"))
        knower = b.if_else(held, holder, NONE)
        steps = [b.store(secrets.doubts, cell, whose), b.store(secrets.knowers, cell, knower)]
        return b.when(b.and_(b.ne(asking, 0), own.exists, _is_hidden(ctx, own)), steps), own.expr

    return ctx.call("peek", "peek", [replace(card, ticket=None, reach=())], build)


def told(ctx: Context, node: t.Node, value: Value) -> Value:
    """The same value, with `asking` set while it is worked out, if the node is telling."""
    secrets = _secrets(ctx)
    if not (secrets and node in secrets.numbers and has_call(value.expr)):
        return value
    number, obliges = secrets.numbers[node], secrets.tellings[node].manner == "obliges"

    def begin(_: list[Value]) -> tuple[list[Statement], Expr]:
        code: list[Statement] = []
        was = ctx.held(b.load(secrets.asking), code)
        free = b.lt(0, b.load(secrets.choosing)) if obliges else b.NO
        return code + b.when(
            b.and_(b.eq(was, 0), b.not_(free)), [b.store(secrets.asking, 0, number)]
        ), was

    def end(given: list[Value]) -> tuple[list[Statement], Expr]:
        return [b.store(secrets.asking, 0, given[0].expr)], given[1].expr

    beginning = ctx.call("ask", node, [], begin)
    ctx.once(("asks", node), lambda: beginning.function)
    given = [values.number(each, 0, 0) for each in (beginning, value.expr)]
    return replace(value, parts=(ctx.call("asked", "end", given, end),))


def freely(ctx: Context, body: list[Statement]) -> list[Statement]:
    """Steps that a player has chosen to take oblige them to nothing."""
    secrets = _secrets(ctx)
    return (
        [b.bump(secrets.choosing, 0, 1), *body, b.bump(secrets.choosing, 0, -1)]
        if secrets and body
        else body
    )


def show(ctx: Context, card: Value, to: Expr | None = None) -> list[Statement]:
    """To everyone, or to one seat."""
    if not (secrets := _secrets(ctx)) or card.form != "card":
        return []
    seats = [to] if to else range(len(ctx.seats))
    return [b.store(*_seen(ctx, secrets, card.expr, seat), 1) for seat in seats]


def show_if_public(ctx: Context, was: Value, placed: Value) -> list[Statement]:
    public = all(_seen_by(ctx, zone) == "all" for zone in placed.zones)
    return b.when(_is_hidden(ctx, was), show(ctx, placed)) if public else []


def unseen(ctx: Context, card: Value, who: Expr) -> Expr:
    if not (secrets := _secrets(ctx)) or card.form != "card":
        return b.NO
    return b.and_(_is_hidden(ctx, card, who), b.not_(b.load(*_seen(ctx, secrets, card.expr, who))))


def faults(ctx: Context, move: list[Statement]) -> list[Statement]:
    """At the end of a move, and before `game_ends`. A leak does no harm once the game is over."""
    if not (secrets := _secrets(ctx)):
        return []
    code, kind, kinds = list[Statement](), ctx.local("kind"), len(ctx.cards) + 1
    unaware = [
        b.not_(b.or_(b.load(ctx.cells("out"), seat), b.load(*_seen(ctx, secrets, kind, seat))))
        for seat in range(len(ctx.seats))
    ]
    calls, going = ctx.footprint(move).calls, b.not_(b.load(ctx.cells("over")))
    for node, telling in secrets.tellings.items():
        if ctx.made(("asks", node)) not in calls:
            continue
        cell = b.add(secrets.numbers[node] * kinds, kind)
        doubt, knower = b.load(secrets.doubts, cell), b.load(secrets.knowers, cell)
        secret = b.or_(*(b.and_(b.ne(knower, n), each) for n, each in enumerate(unaware)))
        tests: dict[Fault, Expr] = {"leak": b.eq(doubt, _OTHERS), "unverifiable": b.eq(doubt, _OWN)}
        if telling.manner != "allows":
            tests = {"leak" if telling.manner == "shows" else "unverifiable": b.ne(doubt, 0)}
        for fault, test in tests.items():
            worst = b.fold("max", kind.name, kinds, b.if_else(b.and_(test, secret), kind, 0))
            found = ctx.held(worst, code)
            frame = Frame(("card",), (KIND,), (found,))
            env = Env(subject=telling.subject, frame=frame)
            mark = ctx.mark(
                Role.FAULT, env, telling.rule, text=_TEXTS[fault], node=telling.step, fault=fault
            )
            code += b.when(b.and_(b.lt(0, found), going if fault == "leak" else b.YES), [mark])
    return code
