"""Seats round the table, and the places of rows and grids."""

from __future__ import annotations

from ..core import Expr
from ..types import NONE, Type
from . import arithmetic, values
from . import build as b
from .context import Context
from .values import Value


def neighbour(ctx: Context, who: Value, way: int) -> Value:
    count, out = len(ctx.seats), ctx.cells("out")
    later = [b.mod(b.add(who.expr, way * step % count), count) for step in range(1, count)]
    if count == 2:
        later = [b.sub(1, who.expr)]
    found = b.first_of([(b.not_(b.load(out, seat)), seat) for seat in later], who.expr)
    return values.player(b.if_else(who.exists, found, NONE), who.type.optional)


def seat(ctx: Context, number: Value) -> Value:
    there = b.within(number.expr, 1, len(ctx.seats))
    return values.player(b.if_else(there, b.sub(number.expr, 1), NONE), there != b.YES)


def place_at(ctx: Context, type: Type, given: list[Value]) -> Value:
    """The n-th value of an enum, or the place of a grid by its column and row."""
    width = ctx.tree.widths.get(type.name, len(type.values))
    column, row = [*(each.expr for each in given), b.YES][:2]
    there = b.and_(b.within(column, 1, width), b.within(row, 1, len(type.values) // width))
    index = b.add(b.mul(b.sub(row, 1), width), b.sub(column, 1))
    type = type if there == b.YES else values.nothing(type).type
    return Value(type, (b.if_else(there, index, NONE),))


def coordinates(ctx: Context, place: Value) -> tuple[Expr, Expr]:
    """Its column and row, from 1; both are 0 for `none`."""
    width = ctx.tree.widths.get(place.type.name, len(place.type.values))
    flat = width == len(place.type.values)
    column = b.add(place.expr if flat else b.mod(place.expr, width), 1)
    row = b.YES if flat else b.add(b.div(place.expr, width), 1)
    return b.if_else(place.exists, column, 0), b.if_else(place.exists, row, 0)


def distance(ctx: Context, one: Value, other: Value) -> Value:
    size = len(one.type.values)
    steps = zip(coordinates(ctx, one), coordinates(ctx, other), strict=True)
    apart = [arithmetic.absolute(values.number(b.sub(*each), -size, size)).expr for each in steps]
    return values.number(b.total(apart), 0, size)
