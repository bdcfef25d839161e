"""Compiles a small subset of Python, in which the search's inner loops are written, to LLVM IR.

Values are integers, buffers and records. Integers have 64 bits and wrap, and `>>` shifts in zeros.
Statements are assignment, `if`, `while`, `for` over a `range`, `break`, `continue` and `return`.
A function is inlined if its name starts with `_`, or it is marked `@inline`.
"""

from __future__ import annotations

import ast
import inspect
import struct
from collections.abc import Mapping
from types import ModuleType
from typing import Any, TypeVar

from .jit import Body
from .memory import Buffer, Bytes, Words, fields

_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "lshr",
}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "slt",
    ast.LtE: "sle",
    ast.Gt: "sgt",
    ast.GtE: "sge",
}
_INTRINSICS = """
declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
declare i64 @llvm.cttz.i64(i64, i1)
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
"""
_MOST_UNROLLED = 4

_Value = tuple[str, Any]  # an operand, and its Python type
_Compiled = TypeVar("_Compiled")


def inline(function: _Compiled) -> _Compiled:
    return function


def copy(target: Words, source: Words, count: int) -> None:
    raise NotImplementedError("only for compiled code")


def prefetch(memory: Buffer) -> None:
    raise NotImplementedError("only for compiled code")


def lowest_bit(word: int) -> int:
    raise NotImplementedError("only for compiled code")


def clear(memory: Bytes, count: int) -> None:
    raise NotImplementedError("only for compiled code")


def call(address: int, *arguments: object) -> int:
    raise NotImplementedError("only for compiled code")


def translate(modules: list[ModuleType], fixed: Mapping[str, int]) -> str:
    """`fixed` gives record fields that are constant."""
    texts = [_INTRINSICS]
    for module in modules:
        for node in ast.parse(inspect.getsource(module)).body:
            if isinstance(node, ast.FunctionDef):
                texts.append(_Function(vars(module), fixed).define(node))
    return "\n".join(texts)


class _Function:
    def __init__(self, names: Mapping[str, Any], fixed: Mapping[str, int]) -> None:
        self._names, self._fixed = names, fixed
        self._body = Body()
        self._types: dict[str, Any] = {}
        self._loops: list[tuple[str, str]] = []

    def define(self, node: ast.FunctionDef) -> str:
        for parameter in node.args.args:
            self._types[parameter.arg] = self._type(parameter.annotation)
            self._body.set(parameter.arg, f"%p.{parameter.arg}")
        self._block(node.body[1:] if ast.get_docstring(node) else node.body)
        self._body.emit("ret i64 0")
        head = f"i64 @{node.name}({', '.join(f'i64 %p.{p.arg}' for p in node.args.args)}) nounwind"
        inlined = node.name[0] == "_" or node.decorator_list
        return self._body.text(f"internal {head} alwaysinline" if inlined else head)

    def _type(self, annotation: ast.expr | None) -> Any:
        return self._names.get(annotation.id, int) if isinstance(annotation, ast.Name) else int

    def _block(self, block: list[ast.stmt]) -> None:
        for node in block:
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        body = self._body
        match node:
            case ast.Assign(targets=[target]):
                self._assign(target, self._value(node.value))
            case ast.AugAssign():
                self._assign(node.target, self._value(ast.BinOp(node.target, node.op, node.value)))
            case ast.Expr():
                self._value(node.value)
            case ast.Return():
                body.leave(f"ret i64 {self._value(node.value)[0] if node.value else 0}")
            case ast.If():
                yes, no, done = body.labels(3)
                self._branch(node.test, yes, no)
                body.start(yes)
                self._block(node.body)
                body.jump(done, no)
                self._block(node.orelse)
                body.jump(done, done)
            case ast.While(orelse=[]):
                test, lap, done = body.labels(3)
                body.jump(test, test)
                self._branch(node.test, lap, done)
                body.start(lap)
                self._lap(node.body, test, done)
                body.jump(test, done)
            case ast.For(iter=ast.Call(func=ast.Name(id="range"), args=bounds), orelse=[]):
                self._for(node, *["0", *(self._value(bound)[0] for bound in bounds)][-2:])
            case ast.Continue() | ast.Break():
                body.leave(f"br label %{self._loops[-1][isinstance(node, ast.Break)]}")
            case _:
                raise SyntaxError(f"not in the subset: {ast.unparse(node)}")

    def _for(self, node: ast.For, first: str, end: str) -> None:
        body = self._body
        if first == "0" and end.isdigit() and int(end) <= _MOST_UNROLLED:
            (done,) = body.labels(1)
            for counter in range(int(end)):
                (step,) = body.labels(1)
                self._assign(node.target, (str(counter), int))
                self._lap(node.body, step, done)
                body.jump(step, step)
            body.jump(done, done)
        else:
            with body.loop(first, end) as (now, step, done):
                self._assign(node.target, (now, int))
                self._lap(node.body, step, done)

    def _lap(self, block: list[ast.stmt], step: str, done: str) -> None:
        self._loops.append((step, done))
        self._block(block)
        self._loops.pop()

    def _branch(self, test: ast.expr, yes: str, no: str) -> None:
        body = self._body
        match test:
            case ast.UnaryOp(op=ast.Not()):
                self._branch(test.operand, no, yes)
            case ast.BoolOp():
                for operand in test.values[:-1]:
                    (more,) = body.labels(1)
                    ways = (more, no) if isinstance(test.op, ast.And) else (yes, more)
                    self._branch(operand, *ways)
                    body.start(more)
                self._branch(test.values[-1], yes, no)
            case _:
                body.branch(body.compare("ne", self._value(test)[0], "0"), yes, no)

    def _assign(self, target: ast.expr, value: _Value) -> None:
        operand, kind = value
        if isinstance(target, ast.Name):
            self._types[target.id] = kind
            self._body.set(target.id, operand)
            return
        pointer, bits, _ = self._place(target)
        if bits < 64:
            operand = self._body.value(f"trunc i64 {operand} to i{bits}")
        self._body.emit(f"store i{bits} {operand}, ptr {pointer}")

    def _place(self, node: ast.expr) -> tuple[str, int, Any]:
        """A pointer to a field or an element, with its size in bits and its type."""
        assert isinstance(node, ast.Attribute | ast.Subscript), ast.unparse(node)
        base, kind = self._value(node.value)
        if isinstance(node, ast.Attribute):
            number, held = fields(kind)[node.attr]
            index, bits = str(number), 64
        else:
            index, bits, held = self._value(node.slice)[0], 8 * struct.calcsize(kind.format), int
        pointer = self._body.value(f"getelementptr i{bits}, ptr {self._pointer(base)}, i64 {index}")
        return pointer, bits, held

    def _pointer(self, address: object) -> str:
        return self._body.value(f"inttoptr i64 {address} to ptr")

    def _value(self, node: ast.expr) -> _Value:
        body = self._body
        match node:
            case ast.Constant(value=int(number)):
                return str(int(number)), int
            case ast.Name() if node.id in self._types:
                return body.get(node.id), self._types[node.id]
            case ast.Name():
                return str((self._names[node.id] + 2**63) % 2**64 - 2**63), int
            case ast.Attribute() if node.attr in self._fixed:
                return str(self._fixed[node.attr]), int
            case ast.Attribute() | ast.Subscript():
                pointer, bits, kind = self._place(node)
                loaded = body.value(f"load i{bits}, ptr {pointer}")
                return body.value(f"zext i{bits} {loaded} to i64") if bits < 64 else loaded, kind
            case ast.UnaryOp(op=ast.USub()):
                return body.value(f"sub i64 0, {self._value(node.operand)[0]}"), int
            case ast.UnaryOp(op=ast.Invert()):
                return body.value(f"xor i64 -1, {self._value(node.operand)[0]}"), int
            case ast.BinOp():
                left, right = self._value(node.left)[0], self._value(node.right)[0]
                return body.value(f"{_OPERATORS[type(node.op)]} i64 {left}, {right}"), int
            case ast.Compare(ops=[op], comparators=[other]):
                left, right = self._value(node.left)[0], self._value(other)[0]
                truth = body.compare(_COMPARISONS[type(op)], left, right)
                return body.value(f"zext i1 {truth} to i64"), int
            case ast.Call(func=ast.Attribute(value=buffer, attr="at"), args=[index]):
                base, kind = self._value(buffer)
                size = struct.calcsize(kind.format)
                offset = body.value(f"mul i64 {self._value(index)[0]}, {size}")
                return body.value(f"add i64 {base}, {offset}"), kind
            case ast.Call(func=ast.Attribute(value=ast.Name(id=record), attr="over"), args=[words]):
                return self._value(words)[0], self._names[record]
            case ast.BoolOp():  # as a truth value
                yes, done = body.labels(2)
                body.set(done, "0")
                self._branch(node, yes, done)
                body.start(yes)
                body.set(done, "1")
                body.jump(done, done)
                return body.get(done), int
            case ast.IfExp():  # both sides are evaluated
                test, yes, no = (self._value(n)[0] for n in (node.test, node.body, node.orelse))
                truth = body.compare("ne", test, "0")
                return body.value(f"select i1 {truth}, i64 {yes}, i64 {no}"), int
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, [self._value(argument)[0] for argument in node.args])
        raise SyntaxError(f"not in the subset: {ast.unparse(node)}")

    def _call(self, name: str, operands: list[str]) -> _Value:
        body, first = self._body, operands[0]
        match name:
            case "min" | "max":
                return body.extreme(name, *operands), int
            case "lowest_bit":
                return body.value(f"call i64 @llvm.cttz.i64(i64 {first}, i1 true)"), int
            case "prefetch":
                pointer = self._pointer(first)
                body.emit(f"call void @llvm.prefetch.p0(ptr {pointer}, i32 0, i32 3, i32 1)")
                return "0", int
            case "clear":
                given = f"ptr {self._pointer(first)}, i8 0, i64 {operands[1]}, i1 false"
                body.emit(f"call void @llvm.memset.p0.i64({given})")
                return "0", int
            case "copy":
                size = body.value(f"mul i64 {operands[2]}, 8")
                given = f"ptr {self._pointer(first)}, ptr {self._pointer(operands[1])}, i64 {size}"
                body.emit(f"call void @llvm.memmove.p0.p0.i64({given}, i1 false)")
                return "0", int
            case "call":
                target, operands = self._pointer(first), operands[1:]
            case _:
                target = f"@{name}"
        listed = ", ".join(f"i64 {operand}" for operand in operands)
        called = self._names[name]
        result = called.__globals__.get(called.__annotations__["return"], int)
        return body.value(f"call i64 {target}({listed})"), result
