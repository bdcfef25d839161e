"""Spells the core as Python source, which runs some ten times faster than walking its tree.

The code finds the position in `s`, scratch in `t` and each table in `table<n>`, and calls the
hooks `choose`, `mark`, `refuse` and `cut`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from ...grammar import core
from ...grammar.core import Array, Block, Expr, Role, Space
from ...grammar.walk import nodes


class PythonCode:
    def __init__(self, names: dict[str, object], tracing: bool) -> None:
        self._names = names
        self._tracing = tracing
        self._identifiers: dict[object, str] = {}
        self._tables: Mapping[Array, Sequence[int]] = {}
        self.called: list[str] = []

    def use_tables(self, tables: Mapping[Array, Sequence[int]]) -> None:
        changed, self._tables = [*self._tables, *tables], dict(tables)
        for array in changed:
            self._table(array)

    def _table(self, array: Array) -> str:
        return self._constant(array, self._tables.get(array, array.initial))

    def function_name(self, name: str) -> str:
        return self._identifiers.setdefault(name, f"function{len(self._identifiers)}")

    def function(self, function: core.Function) -> str:
        parameters = ", ".join(map(self._local, function.parameters))
        head = f"def {self.function_name(function.name)}({parameters}):"
        lines = [head, *self._block(function.body, " "), f" return {self.expr(function.result)}"]
        return "\n".join(lines)

    def entry(self, entry: core.Entry) -> str:
        lines = ["def entry():", *self._block(entry.offer, " "), " if offered(): return"]
        return "\n".join([*lines, *self._block(entry.body, " ")])

    def _local(self, name: str) -> str:
        return self._identifiers.setdefault(("local", name), f"v{len(self._identifiers)}")

    def _constant(self, key: object, value: object) -> str:
        name = self._identifiers.setdefault(key, f"table{len(self._identifiers)}")
        self._names[name] = value
        return name

    def _block(self, block: Block, indent: str) -> list[str]:
        lines = [line for step in block for line in self._statement(step, indent)]
        return lines or [f"{indent}pass"]

    def _statement(self, step: core.Statement, indent: str) -> Iterator[str]:
        expr, deeper = self.expr, indent + " "
        match step:
            case core.Let():
                yield f"{indent}{self._local(step.name)} = {expr(step.value)}"
            case core.Store():
                yield from (indent + line for line in self._store(step))
            case core.If():
                word = "if"
                while True:  # chains become `elif`, since Python limits nesting
                    yield f"{indent}{word} {expr(step.condition)}:"
                    yield from self._block(step.then, deeper)
                    rest = step.otherwise
                    if len(rest) != 1 or not isinstance(rest[0], core.If):
                        break
                    word, step = "elif", rest[0]
                if rest:
                    yield f"{indent}else:"
                    yield from self._block(rest, deeper)
            case core.For():
                yield f"{indent}for {self._local(step.variable)} in range({expr(step.count)}):"
                yield from self._block(step.body, deeper)
            case core.While():
                laps = f"laps{len(indent)}"
                yield f"{indent}{laps} = 0"
                yield f"{indent}while {expr(step.condition)}:"
                yield f"{deeper}if {laps} == {step.bound}: cut({step.site.id})"
                yield f"{deeper}{laps} += 1"
                yield from self._block(step.body, deeper)
            case core.Do():
                yield indent + expr(step.call)
            case core.Choose():
                option = self._local(step.variable)
                weights = f"[{expr(step.weight)} for {option} in range({expr(step.count)})]"
                shows = f"lambda {option}: {self._tuple(step.shows)}"
                yield (
                    f"{indent}{option} = "
                    f"choose({step.site.id}, {expr(step.who)}, lambda: {weights}, {shows})"
                )
            case core.Require():
                yield f"{indent}if not {expr(step.condition)}: refuse({step.site.id})"
                if self._tracing:
                    yield f"{indent}else: mark({step.site.id}, ())"
            case core.Mark():
                if self._tracing or step.site.role in (Role.FAULT, Role.READING):
                    yield f"{indent}mark({step.site.id}, {self._tuple(step.values)})"
            case core.Cut():
                yield f"{indent}cut({step.site.id})"

    def _store(self, step: core.Store) -> Iterator[str]:
        array = step.array
        if array.limit is None:
            yield f"{self._cell(array, step.index)} = +{self.expr(step.value)}"
            return
        yield f"value = +{self.expr(step.value)}; at = {self.expr(step.index)}"
        low, high = (
            str(bounds[0]) if len(set(bounds)) == 1 else self._constant((array, n), bounds) + "[at]"
            for n, bounds in enumerate((array.low, array.high))
        )
        yield f"if not {low} <= value <= {high}: cut({array.limit.id})"
        yield f"s[{array.offset} + at] = value"

    def _cell(self, array: Array, index: Expr) -> str:
        if array.space is Space.TABLE:
            return f"{self._table(array)}[{self.expr(index)}]"
        space = "s" if array.space is Space.POSITION else "t"
        if isinstance(index, core.Const):
            return f"{space}[{array.offset + index.value}]"
        return f"{space}[{array.offset} + {self.expr(index)}]"

    def _tuple(self, values: tuple[Expr, ...]) -> str:
        return "(" + "".join(f"+{self.expr(value)}, " for value in values) + ")"

    def expr(self, node: Expr) -> str:
        expr = self.expr
        match node:
            case core.Const():
                return f"({node.value})" if node.value < 0 else str(node.value)
            case core.Local():
                return self._local(node.name)
            case core.Load():
                return self._cell(node.array, node.index)
            case core.Binary(op="min" | "max"):
                return f"{node.op}({expr(node.left)}, {expr(node.right)})"
            case core.Binary():
                return f"({expr(node.left)} {node.op} {expr(node.right)})"
            case core.Not():
                return f"(not {expr(node.operand)})"
            case core.And():
                return "(" + " and ".join(map(expr, node.operands)) + ")"
            case core.Or():
                return "(" + " or ".join(map(expr, node.operands)) + ")"
            case core.IfElse():
                return f"({expr(node.then)} if {expr(node.condition)} else {expr(node.otherwise)})"
            case core.Fold():
                return self._fold(node)
            case core.Call():
                self.called.append(node.function)
                arguments = ", ".join(map(expr, node.arguments))
                return f"{self.function_name(node.function)}({arguments})"

    def _fold(self, fold: core.Fold) -> str:
        count, variable = self.expr(fold.count), core.Local(fold.variable)
        match fold.op, fold.body:
            # The size of a pile is asked for all the time, and a slice is much the fastest way.
            case "sum", core.Load(core.Array(space=Space.POSITION) as array, index):
                start = None
                if index == variable:
                    start = str(array.offset)
                elif isinstance(index, core.Binary) and (index.op, index.right) == ("+", variable):
                    steady = variable not in nodes([index.left])
                    start = f"{array.offset} + {self.expr(index.left)}" if steady else None
                if start:
                    return f"sum(s[{start}:{start} + {count}])"
        each = f"{self.expr(fold.body)} for {self._local(fold.variable)} in range({count})"
        if fold.op == "max":
            return f"max([{each}], default={core.NOTHING})"
        return f"sum([{each}])" if fold.op == "sum" else f"{fold.op}({each})"
