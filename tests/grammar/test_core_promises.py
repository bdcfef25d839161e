"""Plays the core at random, and insists on what lowering promises the engines: every index is in
range, every local is set before it is read, and scratch stays within its declared bounds."""

import random
from pathlib import Path

import pytest

from rulelawyer.checker.engine.interpreter import Interpreter
from rulelawyer.grammar import core, rulebook

EVERYTHING = Path(__file__).parent / "language" / "everything.rules"


class _Stopped(Exception):
    pass


class StrictRun:
    def __init__(self, program, position, rng):
        self.program, self.rng, self.cells = program, rng, {}
        for array in program.arrays:
            held = position[array.offset :][: array.size]
            self.cells[array] = list(held if array.space == "position" else array.initial)

    def move(self, entry):
        try:
            if self.value(entry.enabled, {}):
                self.run(entry.offer + entry.body, {})
        except _Stopped:
            pass

    def index(self, node, names):
        index = self.value(node.index, names)
        assert 0 <= index < node.array.size, (node.array.name, index)
        return index

    def value(self, node, names):
        match node:
            case core.Const():
                return node.value
            case core.Local():
                return names[node.name]
            case core.Load():
                return self.cells[node.array][self.index(node, names)]
            case core.Binary():
                sides = self.value(node.left, names), self.value(node.right, names)
                return int(core.OPERATIONS[node.op](*sides))
            case core.Not():
                return int(not self.value(node.operand, names))
            case core.And() | core.Or():
                gather = all if isinstance(node, core.And) else any
                return int(gather(self.truth(each, names) for each in node.operands))
            case core.IfElse():
                taken = node.then if self.truth(node.condition, names) else node.otherwise
                return self.value(taken, names)
            case core.Fold():
                count = self.value(node.count, names)
                each = (self.value(node.body, {**names, node.variable: n}) for n in range(count))
                if node.op == "max":
                    return max(each, default=core.NOTHING)
                return int({"sum": sum, "any": any, "all": all}[node.op](each))
        function = self.program.functions[node.function]
        given = [self.value(each, names) for each in node.arguments]
        own = dict(zip(function.parameters, given, strict=True))
        self.run(function.body, own)
        return self.value(function.result, own)

    def truth(self, node, names):
        found = self.value(node, names)
        assert found in (0, 1), node
        return found

    def run(self, block, names):
        for node in block:
            match node:
                case core.Let():
                    names[node.name] = self.value(node.value, names)
                case core.Store():
                    value, at = self.value(node.value, names), self.index(node, names)
                    if not node.array.low[at] <= value <= node.array.high[at]:
                        assert node.array.limit, (node.array.name, value)
                        raise _Stopped
                    self.cells[node.array][at] = value
                case core.If():
                    taken = node.then if self.truth(node.condition, names) else node.otherwise
                    self.run(taken, names)
                case core.For():
                    for names[node.variable] in range(self.value(node.count, names)):  # noqa: B020
                        self.run(node.body, names)
                case core.While():
                    for _ in range(node.bound):
                        if not self.truth(node.condition, names):
                            break
                        self.run(node.body, names)
                case core.Do():
                    self.value(node.call, names)
                case core.Choose():
                    options = range(self.value(node.count, names))
                    open_ = [
                        n for n in options if self.value(node.weight, {**names, node.variable: n})
                    ]
                    if not open_:
                        raise _Stopped
                    names[node.variable] = self.rng.choice(open_)
                    self.run([core.Mark(node.site, (*node.shows, node.who))], names)
                case core.Mark():
                    for each in node.values:
                        self.value(each, names)
                case _ if isinstance(node, core.Cut) or not self.truth(node.condition, names):
                    raise _Stopped


@pytest.mark.parametrize(
    "game",
    [EVERYTHING, *(pytest.param(name, marks=pytest.mark.slow) for name in rulebook.shipped())],
    ids=lambda game: Path(game).stem,
)
def test_lowering_keeps_its_promises(game):
    program, rng = rulebook.load(game).compile().program, random.Random(1)
    interpreter, played = Interpreter(program), 0
    for _ in range(8):
        position = interpreter.start()
        for _ in range(15):
            for entry in interpreter.entries(position):
                StrictRun(program, position, rng).move(entry)
            if step := interpreter.random_move(position, rng):
                position, played = step.position or position, played + 1
    assert played
