"""Spells the core as LLVM IR: `run(machine, cells, entry)` and `enabled(machine, cells, entry)`.

`cells` holds the position, then scratch, then a byte for each position cell that a load sets. A
path that is refused or cut sets the machine's `halted` and returns from every function. Another
thread may set it too, so it is looked at after every call and in every loop that could be long.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from ....grammar import core
from ....grammar.core import Array, Block, Expr, Site, Space
from ....grammar.walk import Node, nodes
from .jit import Body
from .pruning import Pruned

_ARITHMETIC = {"+": "add nsw", "-": "sub nsw", "*": "mul nsw"}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle"}
_LOOPS = (core.For, core.While, core.Fold, core.Choose)
_COMMON = "ptr %m, ptr %cells"


class RulesCode:
    def __init__(
        self, code: Pruned, size: int, scratch: int, helpers: Callable[[str], int]
    ) -> None:
        self.code, self.size, self.scratch, self.helpers = code, size, scratch, helpers
        self.names = {name: f"@f{n}" for n, name in enumerate(code.functions)}
        self.tables: dict[tuple[int, ...], str] = {}

    def text(self) -> str:
        entries = self.code.entries
        parts = [
            self._define(self.names[name], function.parameters, function.body, function.result)
            for name, function in self.code.functions.items()
        ]
        for n, entry in enumerate(entries):
            parts.append(self._define(f"@run{n}", (), entry.offer + entry.body, core.Const(0)))
            parts.append(self._define(f"@enabled{n}", (), (), entry.enabled))
        parts += [_dispatch(name, len(entries)) for name in ("run", "enabled")]
        for cells, name in self.tables.items():
            listed = ", ".join(f"i32 {cell}" for cell in cells)
            parts.append(f"{name} = private constant [{len(cells)} x i32] [{listed}]")
        return "\n".join(parts)

    def function(self) -> FunctionCode:
        return FunctionCode(self)

    def _define(self, name: str, parameters: Sequence[str], block: Block, result: Expr) -> str:
        function = self.function()
        for n, parameter in enumerate(parameters):
            function.body.set(parameter, f"%p{n}")
        function.block(block)
        function.body.emit(f"ret i64 {function.value(result)}")
        function.body.start("halt")
        function.body.emit("ret i64 0")
        listed = "".join(f", i64 %p{n}" for n in range(len(parameters)))
        return function.body.text(f"internal i64 {name}({_COMMON}{listed}) nounwind")


def _dispatch(name: str, count: int) -> str:
    cases = " ".join(f"i64 {n}, label %e{n}" for n in range(count))
    lines = [f"define i64 @{name}({_COMMON}, i64 %entry) nounwind {{"]
    lines += [f"switch i64 %entry, label %none [{cases}]", "none: ret i64 0"]
    for n in range(count):
        lines.append(f"e{n}: %r{n} = call i64 @{name}{n}(ptr %m, ptr %cells)\nret i64 %r{n}")
    return "\n".join([*lines, "}"])


class FunctionCode:
    """One function, as the search needs it. Other drivers override the last few methods."""

    def __init__(self, module: RulesCode) -> None:
        self.body = Body()
        self._module = module
        self._bound: Mapping[str, str] = {}  # the variables of folds and weights

    def block(self, block: Block) -> None:
        for step in block:
            self._statement(step)

    def _statement(self, step: core.Statement) -> None:
        body = self.body
        match step:
            case core.Let():
                body.set(step.name, self.value(step.value))
            case core.Store():
                value = self.value(step.value)
                cell = self._cell(step.array, step.index)
                if step.array.limit is None:
                    self._help("store", cell, value)
                else:
                    outside = body.compare("ne", self._help("store_within", cell, value), "0")
                    cut, stored = body.labels(2)
                    body.branch(outside, cut, stored)
                    body.start(cut)
                    self._help("cut", step.array.limit.id)
                    body.jump("halt", stored)
            case core.If():
                yes, no, done = body.labels(3)
                self._branch(step.condition, yes, no if step.otherwise else done)
                body.start(yes)
                self.block(step.then)
                if step.otherwise:
                    body.jump(done, no)
                    self.block(step.otherwise)
                body.jump(done, done)
            case core.For():
                with body.loop("0", self.value(step.count)) as (now, _, _):
                    self._poll(step.body)
                    body.set(step.variable, now)
                    self.block(step.body)
            case core.While():
                self._while(step)
            case core.Do():
                self.value(step.call)
            case core.Choose():
                self._choose(step)
            case core.Require():
                met, refused = body.labels(2)
                self._branch(step.condition, met, refused)
                body.start(refused)
                self._refuse(step.site)
                body.jump("halt", met)
            case core.Mark():
                self._mark(step.site)
            case core.Cut():
                self._help("cut", step.site.id)
                body.leave("br label %halt")

    def _while(self, step: core.While) -> None:
        body = self.body
        lap, allowed, over = body.labels(3)
        with body.loop("0", str(step.bound + 1)) as (laps, _, done):
            self._branch(step.condition, lap, done)
            body.start(lap)
            body.branch(body.compare("slt", laps, str(step.bound)), allowed, over)
            body.start(over)
            self._help("cut", step.site.id)
            body.jump("halt", allowed)
            self._poll(step.body)
            self.block(step.body)

    def _choose(self, step: core.Choose) -> None:
        body = self.body
        new, open_option, done = body.labels(3)
        replayed = self._help("replay", step.site.id)
        body.set(done, replayed)
        body.branch(body.compare("slt", replayed, "0"), new, done)
        body.start(new)
        outer = self._bound
        with body.loop("0", self.value(step.count)) as (option, skip, _):
            self._bound = {**outer, step.variable: option}
            weight = self.value(step.weight)
            body.branch(body.compare("sgt", weight, "0"), open_option, skip)
            body.start(open_option)
            self._offer(step, option, weight)
        self._bound = outer
        decided = self._decide(step)
        body.set(done, decided)
        body.branch(body.compare("slt", decided, "0"), "halt", done)
        body.start(done)
        body.set(step.variable, body.get(done))

    def _help(self, name: str, *operands: object) -> str:
        listed = "".join(f", i64 {operand}" for operand in operands)
        target = f"inttoptr (i64 {self._module.helpers(name)} to ptr)"
        return self.body.value(f"call i64 {target}(ptr %m{listed})")

    def _poll(self, lap: Sequence[Node]) -> None:
        """An innermost loop is soon over."""
        if any(isinstance(node, _LOOPS) for node in nodes(lap)):
            self._halt_if_halted()

    def _halt_if_halted(self) -> None:
        self._halt_if(self.body.compare("ne", self.body.value("load volatile i64, ptr %m"), "0"))

    def _halt_if(self, truth: str) -> None:
        (on,) = self.body.labels(1)
        self.body.branch(truth, "halt", on)
        self.body.start(on)

    def _cell(self, array: Array, index: Expr) -> str:
        offset = array.offset + (self._module.size if array.space is Space.SCRATCH else 0)
        if isinstance(index, core.Const):
            return str(offset + index.value)
        return self.body.value(f"add nsw i64 {self.value(index)}, {offset}")

    def _branch(self, test: Expr, yes: str, no: str) -> None:
        body = self.body
        match test:
            case core.Not():
                self._branch(test.operand, no, yes)
            case core.And(operands=(*first, last)) | core.Or(operands=(*first, last)):
                for operand in first:
                    (more,) = body.labels(1)
                    self._branch(operand, *(more, no) if type(test) is core.And else (yes, more))
                    body.start(more)
                self._branch(last, yes, no)
            case core.And() | core.Or():
                body.jump(yes if type(test) is core.And else no)
            case core.Binary(op=op) if op in _COMPARISONS:
                body.branch(self._compare(test), yes, no)
            case _:
                body.branch(body.compare("ne", self.value(test), "0"), yes, no)

    def _compare(self, node: core.Binary) -> str:
        left, right = self.value(node.left), self.value(node.right)
        self._comparing(node, left, right)
        return self.body.compare(_COMPARISONS[node.op], left, right)

    def value(self, node: Expr) -> str:
        body = self.body
        match node:
            case core.Const():
                return str(int(node.value))
            case core.Local():
                return self._bound.get(node.name) or body.get(node.name)
            case core.Load():
                return self._load(node)
            case core.Binary():
                return self._binary(node)
            case core.Not():
                zero = body.compare("eq", self.value(node.operand), "0")
                return body.value(f"zext i1 {zero} to i64")
            case core.And() | core.Or():
                return self.value(core.IfElse(node, core.Const(1), core.Const(0)))
            case core.IfElse():
                yes, no, done = body.labels(3)
                self._branch(node.condition, yes, no)
                body.start(yes)
                body.set(done, self.value(node.then))
                body.jump(done, no)
                body.set(done, self.value(node.otherwise))
                body.jump(done, done)
                return body.get(done)
            case core.Fold():
                return self._fold(node)
            case core.Call():
                listed = "".join(f", i64 {self.value(argument)}" for argument in node.arguments)
                name = self._module.names[node.function]
                result = body.value(f"call i64 {name}(ptr %m, ptr %cells{listed})")
                self._halt_if_halted()
                return result

    def _load(self, node: core.Load) -> str:
        body, module, array = self.body, self._module, node.array
        if array.space is Space.TABLE:
            table = module.tables.setdefault(array.initial, f"@table{len(module.tables)}")
            pointer = body.value(f"getelementptr i32, ptr {table}, i64 {self.value(node.index)}")
            return body.value(f"sext i32 {body.value(f'load i32, ptr {pointer}')} to i64")
        cell = self._cell(array, node.index)
        if array.space is Space.POSITION:
            self._read(cell)
        pointer = body.value(f"getelementptr i64, ptr %cells, i64 {cell}")
        return body.value(f"load i64, ptr {pointer}")

    def _binary(self, node: core.Binary) -> str:
        body = self.body
        if node.op in _COMPARISONS:
            return body.value(f"zext i1 {self._compare(node)} to i64")
        left, right = self.value(node.left), self.value(node.right)
        if node.op in _ARITHMETIC:
            return body.value(f"{_ARITHMETIC[node.op]} i64 {left}, {right}")
        if node.op in ("min", "max"):
            return body.extreme(node.op, left, right)
        # The machine rounds towards zero, and the core rounds down.
        remainder = body.value(f"srem i64 {left}, {right}")
        negative = body.value(f"ashr i64 {remainder}, 63")
        if node.op == "//":
            return body.value(f"add i64 {body.value(f'sdiv i64 {left}, {right}')}, {negative}")
        return body.value(f"add i64 {remainder}, {body.value(f'and i64 {negative}, {right}')}")

    def _fold(self, fold: core.Fold) -> str:
        body, outer, count = self.body, self._bound, self.value(fold.count)
        (total,) = body.labels(1)
        body.set(total, str({"all": 1, "max": core.NOTHING}.get(fold.op, 0)))
        with body.loop("0", count) as (now, step, done):
            self._bound = {**outer, fold.variable: now}
            self._poll([fold.body])
            if fold.op in ("any", "all"):
                self._branch(fold.body, *(total, step) if fold.op == "any" else (step, total))
                body.start(total)
                body.set(total, "1" if fold.op == "any" else "0")
                body.leave(f"br label %{done}")
            elif fold.op == "sum":
                each = self.value(fold.body)
                body.set(total, body.value(f"add nsw i64 {body.get(total)}, {each}"))
            else:
                each = self.value(fold.body)
                first, best = (
                    body.compare("eq", now, "0"),
                    body.extreme("max", body.get(total), each),
                )
                body.set(total, body.value(f"select i1 {first}, i64 {each}, i64 {best}"))
        self._bound = outer
        return body.get(total)

    def _read(self, cell: str) -> None:
        body, module = self.body, self._module
        seen = body.value(f"getelementptr i64, ptr %cells, i64 {module.size + module.scratch}")
        body.emit(f"store i8 1, ptr {body.value(f'getelementptr i8, ptr {seen}, i64 {cell}')}")

    def _comparing(self, node: core.Binary, left: str, right: str) -> None:
        pass

    def _mark(self, site: Site) -> None:
        self._help("mark", site.id)

    def _refuse(self, site: Site) -> None:
        self.body.emit("store i64 1, ptr %m")

    def _offer(self, step: core.Choose, option: str, weight: str) -> None:
        self._help("offer", option)

    def _decide(self, step: core.Choose) -> str:
        return self._help("decide", step.site.id)
