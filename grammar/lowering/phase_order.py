"""Which phase comes next. `phases` clauses are cases of a built-in term, so they can conflict."""

from __future__ import annotations

from ..core import Expr, Local, Statement
from ..errors import NOWHERE, error
from ..model import Rule
from ..syntax import Node
from ..types import Type
from . import build as b
from . import layout, terms, turns
from .book import Clause, Item
from .context import Context
from .values import Env

TERM = "order_of_phases"


def _node(kind: str, *parts: Node | None, text: str = "") -> Node:
    return Node(kind, parts, text, NOWHERE)


def declare(ctx: Context) -> None:
    """Each order is a value such as `draw_then_main`."""
    written, book = turns.phases(ctx), ctx.book
    orders = {"_then_".join(written): list(range(1, len(written) + 1))}
    for clause in list(book.clauses["phases"]):
        with ctx.reporting():
            words, when = clause.node.parts
            numbers = [turns.phase_number(ctx, word) for word in words.parts]
            if len(set(numbers)) < len(numbers):
                raise error(
                    "duplicate", "a phase is listed twice", words.where, "declare a second phase"
                )
            name = "_then_".join(written[number - 1] for number in numbers)
            orders[name] = numbers
            parts = _node("pattern", _node("NAME", text=TERM)), _node("NAME", text=name), when
            book.add_clause(
                Clause(clause.item, Node("case_value", parts, clause.node.text, clause.node.where))
            )
    ctx.once("phase orders", lambda: list(orders.values()))
    if book.clauses["phases"]:
        rule = Rule(TERM, "term", "The phases run in the order written.", (), builtin=True)
        term = book.items[TERM] = Item(rule, _node("term"), [], ("the order of the phases",))
        ctx.once(("result", term), lambda: Type("enum", "Order", tuple(orders)))
        book.add_clause(Clause(term, _node("otherwise", _node("NAME", text=next(iter(orders))))))


def following(ctx: Context, phase: Expr, result: Local) -> list[Statement]:
    """Sets `result` to the phase after `phase`: the first for 0, and 0 after the last."""
    orders: list[list[int]] = ctx.made("phase orders")
    width = len(turns.phases(ctx)) + 1
    nexts = [dict(zip([0, *order], order, strict=False)) for order in orders]
    table = ctx.once(
        "next phase",
        lambda: ctx.table("next phase", [n.get(p, 0) for n in nexts for p in range(width)]),
    )
    term = ctx.book.items.get(TERM)
    if not term or not term.rule.builtin:
        return [b.let(result, b.load(table, phase))]
    order = terms.value_of(ctx, term, [], Env(), term.node).expr
    code = [b.let(result, b.load(table, b.add(b.mul(order, width), phase)))]
    side = ctx.made(("side", TERM, "conflict"))
    if side is None:
        return code
    # Where two orders conflict, a game that has taken one keeps to it; mixing them is no reading.
    rules = tuple(
        clause.item.name.replace(".", "_") for clause in ctx.book.said_of(TERM, "case_value")
    )
    type = Type("enum", "Order rule", rules, optional=True)
    kept = ctx.once(
        "order kept", lambda: layout.add_variable(ctx, "phases_follow", layout.GAME, type)
    ).array
    return [
        b.store(side, 0, b.add(b.load(kept), 1)),
        *code,
        b.store(kept, 0, b.sub(b.load(side), 1)),
    ]
