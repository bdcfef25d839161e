"""Lowers statements."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..core import Statement
from ..errors import RulesError, did_you_mean, error
from ..model import Variable
from ..syntax import Node
from . import (
    abilities,
    actions,
    attributes,
    choices,
    events,
    expressions,
    lasting,
    layout,
    loops,
    moving,
    orders,
    responses,
    turns,
    values,
)
from . import build as b
from .context import Context
from .values import LARGEST, Env, Value, described

OFFERS = ("needs", "during", "by", "by_anyone", "in_response")

# What only the game's own machinery writes, and the statement that does it.
_MANAGED = {"phase": "go to PHASE", "over": "end game", "won": "p wins", "out": "p loses"}


def nested(ctx: Context, node: Node, env: Env) -> list[Statement]:
    return block(ctx, node.parts if node.kind == "block" else [node], replace(env, may_wait=False))


def block(ctx: Context, nodes: Sequence[Node], env: Env) -> list[Statement]:
    code: list[Statement] = []
    for at, node in enumerate(nodes):
        lenient = node.kind == "if_able"
        step = node.parts[0] if lenient else node
        try:
            if _names_something(step):
                return code + _with_rest(ctx, step, nodes[at + 1 :], env, lenient)
            code += _statement(ctx, step, replace(env, lenient=True) if lenient else env)
            env = env if lenient else _without_moved(step, env)
        except RulesError as failure:
            ctx.problems += failure.problems
            if _names_something(step):
                break  # what follows would only fail for want of that name
    return code


def _without_moved(step: Node, env: Env) -> Env:
    moved = env.names.get(step.parts[0].text) if step.kind in ("move", "remove") else None
    return replace(env, gone=(*env.gone, moved)) if moved and moved.zones else env


def _names_something(node: Node) -> bool:
    named = node.kind in ("move", "create") and node.parts[-1]
    return bool(named) or node.kind in ("let", "take", "choose", "wait")


def _with_rest(
    ctx: Context, node: Node, rest: Sequence[Node], env: Env, lenient: bool
) -> list[Statement]:
    """A statement that rules over the rest of its block."""
    if node.kind == "let":
        code: list[Statement] = []
        value = ctx.pinned(expressions.value(ctx, node.parts[1], env), code)
        name = node.parts[0].text
        later = (each for step in rest for each in step.walk() if each.kind == "assign")
        if value.type.width == 1 and any(each.parts[0].text == name for each in later):
            value = _changing(ctx, name, value, code)
        return code + block(ctx, rest, env.bind(name, value))
    if node.kind == "take":
        return choices.take(ctx, node, rest, env)
    if node.kind == "choose":
        return choices.choose(ctx, node, rest, env)
    if node.kind == "wait":
        return responses.wait(ctx, node, rest, env)

    def following(inner: Env) -> list[Statement]:
        gone = _without_moved(node, env).gone
        return block(ctx, rest, replace(inner, lenient=env.lenient, gone=gone))

    lower = moving.move if node.kind == "move" else moving.create
    return lower(ctx, node, replace(env, lenient=env.lenient or lenient), following)


def _changing(ctx: Context, name: str, first: Value, code: list[Statement]) -> Value:
    """A name that is set again lives in scratch, where what reads and writes it can be seen."""
    type = replace(first.type, optional=first.form in ("player", "enum"))
    if type.form == "number":
        type = replace(type, low=-LARGEST, high=LARGEST)
    low, high = layout.bounds(type, ctx)
    cell = ctx.scratch(name, 1, high, low)
    code.append(b.store(cell, 0, first.expr))
    ctx.changing_names[b.load(cell)] = Variable(name, layout.GAME, type, cell)
    return replace(first, type=type, parts=(b.load(cell),))


def _statement(ctx: Context, node: Node, env: Env) -> list[Statement]:
    parts = node.parts
    match node.kind:
        case "nothing":
            return []
        case "block":
            return nested(ctx, node, env)
        case "assign":
            return _assign(ctx, node, env)
        case "branch":
            test = expressions.flag(ctx, parts[0], env)
            return b.when(
                test, nested(ctx, parts[1], env), nested(ctx, parts[2], env) if parts[2] else []
            )
        case "raise_event":
            return events.raise_statement(ctx, node, env)
        case "resolve":
            return abilities.resolve(ctx, node, env)
        case "perform":
            return actions.perform(ctx, node, env)
        case "move" | "create":
            return (moving.move if node.kind == "move" else moving.create)(
                ctx, node, env, lambda _: []
            )
        case "move_every" | "remove" | "fill" | "shuffle":
            plain = {"move_every": moving.move_every, "remove": moving.remove, "fill": moving.fill}
            return plain.get(node.kind, moving.shuffle)(ctx, node, env)
        case "choose_one":
            return choices.choose_one(ctx, node, env)
        case "may":
            return choices.may(ctx, node, env)
        case "for_each":
            return loops.each(
                ctx, parts[0], env, [parts[2]], lambda e: nested(ctx, parts[2], e), parts[1]
            )
        case "repeat":
            return loops.counted(ctx, node, env, nested(ctx, parts[1], env))
        case "repeat_while":
            test, text = (
                expressions.flag(ctx, parts[0], env),
                f"`repeat while {parts[0].line}` goes on",
            )
            return loops.repeated(ctx, env, test, nested(ctx, parts[1], env), node, text)
        case "any_order":
            steps = parts[0].parts
            effects = [
                orders.Effect((env.rule,), b.YES, nested(ctx, s, env), s.text.partition("\n")[0])
                for s in steps
            ]
            return orders.in_any_order(ctx, env, effects)
        case "grant":
            return lasting.grant(ctx, node, env)
        case "cancel":
            return responses.cancel(ctx, node, env)
        case kind if kind in OFFERS:
            fix = "move it to an action, or use `if`"
            raise error("syntax", f"only an action can say `{node.line}`", node.where, fix)
    return turns.control(ctx, node, env)


def _assign(ctx: Context, node: Node, env: Env) -> list[Statement]:
    place, sign, written, duration = node.parts
    code: list[Statement] = []
    cells = _written_to(ctx, place, env, code)
    type = cells[0].variable.type
    if duration and cells[0].variable not in ctx.variables:
        fix = "declare it under `the game has`"
        raise error("type", f"`{place.line}` lasts only as long as its block", duration.where, fix)
    if sign.text != "=" and type.form != "number":
        message = f"`{place.line}` is {described(type)}, which cannot be added to"
        fix = (
            f"write `{place.line} = {type.name}({place.line}.index {sign.text[0]} {written.line})`"
        )
        raise error("type", message, sign.where, fix if type.form == "enum" else "write `=`")
    value, adds = ctx.pinned(expressions.typed(ctx, written, env, type), code), sign.text != "="
    if sign.text == "-=":
        value = values.number(b.sub(0, value.expr), -value.type.high, -value.type.low)
    steps = ctx.gap(env, f"there is no {place.line} to change", node.where)
    for cell in reversed(cells):
        change = lasting.changed(ctx, cell, value, adds, duration, env, node.where)
        steps = b.when(cell.present, change, steps)
    return code + steps


def _written_to(
    ctx: Context, place: Node, env: Env, code: list[Statement]
) -> list[attributes.Cell]:
    word = place.parts[1] if place.kind == "attribute" else place
    if word.text in _MANAGED or (word.text == "turn" and not turns.in_setup(ctx, env)):
        fix = f"write `{_MANAGED.get(word.text, 'pass turn to p')}`"
        raise error("type", f"`{word.text}` cannot be set directly", word.where, fix)
    if place.kind == "indexed" or (place.kind == "call" and place.parts[0].text in ctx.families):
        return attributes.family_cells(ctx, place, env, code)
    if place.text in env.names and (own := ctx.changing_names.get(env.names[place.text].expr)):
        return [attributes.Cell(b.YES, own, b.NO)]
    if place.kind == "attribute":
        base = expressions.value(ctx, place.parts[0], env)
        if cells := attributes.cells(ctx, ctx.pinned(base, code), word.text):
            return cells
    elif word.text not in env.names and (variable := ctx.variable(word.text)):
        return [attributes.Cell(b.YES, variable, b.NO)]
    expressions.value(ctx, place, env)  # an unknown name has a better message of its own
    known = [variable.name for variable in ctx.variables]
    fix = did_you_mean(word.text, known, "only what is declared under `has` can change")
    raise error("type", f"`{place.line}` cannot be changed", place.where, fix)
