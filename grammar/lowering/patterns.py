"""`hit(c, 2)` at the head of a clause: which arguments it names, and which it asks for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ..core import Expr
from ..errors import did_you_mean, error
from ..syntax import Node
from ..types import Type
from . import build as b
from . import expressions, names, traits
from .book import Clause
from .context import Context
from .values import Env, Frame, Value

Arguments = Sequence[tuple[str, Value]]


def frame(parameters: Sequence[tuple[str, Type]], given: Sequence[Value]) -> Frame:
    result = Frame()
    for (name, type), value in zip(parameters, given, strict=True):
        result = result.plus(name, type, *value.parts)
    return result


def matched(ctx: Context, clause: Clause, arguments: Arguments, env: Env) -> tuple[Env, Expr]:
    """The names of a clause, and whether it is about these arguments."""
    own = dict(arguments) if clause.item.name == env.subject else {}
    env = replace(env, names=own, rule=clause.item.name)
    if clause.pattern is None:
        return env, b.YES
    return bound(ctx, clause.pattern, arguments, env, clause.node)


def bound(
    ctx: Context, pattern: Node, arguments: Arguments, env: Env, whole: Node
) -> tuple[Env, Expr]:
    subject, *parts = (part for part in pattern.parts if part)
    if len(parts) > len(arguments):
        fix = f"write `{subject.text}({', '.join(name for name, _ in arguments)})`"
        message = f"`{subject.text}` has {len(arguments)} argument{'s' * (len(arguments) != 1)}"
        raise error("type", message, pattern.where, fix)
    tests: list[Expr] = []
    seen: dict[str, Value] = {}
    for part, (declared, value) in zip(parts, arguments, strict=False):
        name = part.text
        if name == "_":
            continue
        if name in seen:
            tests.append(expressions.equal(value, seen[name], part))
        elif name != declared and _asks_for_a_value(ctx, part, value):
            wanted = expressions.value(ctx, part, Env(), value.type)
            tests.append(expressions.equal(value, wanted, part))
        else:
            by_name = None if name == declared else traits.implied_by_name(ctx, value, part)
            if by_name is None and name != declared:
                _refuse_misspelling(ctx, part, value, whole)
            tests.append(by_name or b.YES)
            seen[name] = value
            env = env.bind(name, value)
    return env, b.and_(*tests)


def _asks_for_a_value(ctx: Context, part: Node, value: Value) -> bool:
    if part.kind != "NAME" or part.text == "me" or names.fixed(ctx, part, value.type):
        return True
    return part.text[0].isupper()


def _refuse_misspelling(ctx: Context, part: Node, value: Value, whole: Node) -> None:
    """A name with no use is most likely a value, and would otherwise match anything."""
    uses = sum(node.kind == "NAME" and node.text == part.text for node in whole.walk())
    if uses > 1 or len(part.text) <= 2:
        return
    known = traits.known_traits(ctx, value) if value.form == "card" else value.type.values
    fix = did_you_mean(part.text, known) if part.text != "card" else ""
    if fix or value.form == "enum":
        message = f"`{part.text}` is not a value, so it would match anything"
        raise error("name", message, part.where, fix or "write `_` for any value")
