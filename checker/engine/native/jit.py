"""Writing LLVM IR as text, and turning it into machine code."""

from __future__ import annotations

import ctypes
import hashlib
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm
from platformdirs import user_cache_path

# First compilations' worth of running, after which optimising pays off, and then unrolling.
_PAYING_OFF = 15, 50


class Body:
    """One function being written. Every integer and every address is an i64."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._slots: dict[object, str] = {}
        self._count = 0

    def text(self, head: str) -> str:
        slots = (f"{slot} = alloca i64" for slot in self._slots.values())
        return "\n".join([f"define {head} {{", *slots, *self._lines, "}"])

    def emit(self, line: str) -> None:
        self._lines.append(line)

    def value(self, instruction: str) -> str:
        self._count += 1
        self._lines.append(f"%v{self._count} = {instruction}")
        return f"%v{self._count}"

    def labels(self, count: int) -> list[str]:
        self._count += count
        return [f"block.{self._count - n}" for n in range(count)]

    def start(self, label: str) -> None:
        self.emit(f"{label}:")

    def jump(self, label: str, then_start: str | None = None) -> None:
        self.emit(f"br label %{label}")
        if then_start:
            self.start(then_start)

    def leave(self, instruction: str) -> None:
        """Ends the block early. What follows is never run."""
        self.emit(instruction)
        self.start(*self.labels(1))

    def branch(self, truth: str, yes: str, no: str) -> None:
        self.emit(f"br i1 {truth}, label %{yes}, label %{no}")

    def get(self, variable: object) -> str:
        return self.value(f"load i64, ptr {self._slot(variable)}")

    def set(self, variable: object, value: str) -> None:
        self.emit(f"store i64 {value}, ptr {self._slot(variable)}")

    def compare(self, how: str, left: str, right: str) -> str:
        return self.value(f"icmp {how} i64 {left}, {right}")

    def extreme(self, which: str, left: str, right: str) -> str:
        first = self.compare({"min": "slt", "max": "sgt"}[which], left, right)
        return self.value(f"select i1 {first}, i64 {left}, i64 {right}")

    @contextmanager
    def loop(self, first: str, end: str) -> Iterator[tuple[str, str, str]]:
        """Gives the counter's value, and the labels to continue at and to break to."""
        test, body, step, done = self.labels(4)
        counter = object()
        self.set(counter, first)
        self.jump(test, test)
        now = self.get(counter)
        self.branch(self.compare("slt", now, end), body, done)
        self.start(body)
        yield now, step, done
        self.jump(step, step)
        self.set(counter, self.value(f"add nsw i64 {now}, 1"))
        self.jump(test, done)

    def _slot(self, variable: object) -> str:
        return self._slots.setdefault(variable, f"%s{len(self._slots)}")


def assemble(text: str, optimise: bool, unroll: bool = False) -> bytes:
    """To `unroll` takes LLVM's full pipeline, which pays only for the short loops of rules."""
    machine = _machine(optimise)
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(3))
        if unroll:
            passes = builder.getModulePassManager()
        else:
            passes = llvm.create_new_module_pass_manager()
            passes.add_always_inliner_pass()
            passes.add_sroa_pass()
            passes.add_simplify_cfg_pass()
        passes.run(module, builder)
        return bytes(machine.emit_object(module))


def assemble_once(name: str, text: str) -> bytes:
    """For code that is the same for every game, which is kept in the user's cache folder."""
    place = user_cache_path("rulelawyer") / f"native-{name}"
    source = f"{llvmlite.__version__} {llvm.get_process_triple()} {text}".encode()
    with suppress(OSError):
        seal, _, kept = place.read_bytes().partition(b" ")
        if seal == _seal(source, kept):  # a stale or half-written copy is made again
            return kept
    made = assemble(text, optimise=True)
    with suppress(OSError):
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(_seal(source, made) + b" " + made)
    return made


def _seal(source: bytes, machine_code: bytes) -> bytes:
    return hashlib.sha256(source + machine_code).hexdigest().encode()


class Code:
    """Loaded machine code, whose functions are good for as long as it lives."""

    def __init__(self, machine_code: bytes) -> None:
        context = llvm.create_context()
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly("", context), _machine(False))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(machine_code))
        self._engine.finalize_object()
        self.address: Callable[[str], int] = cache(self._engine.get_function_address)
        weakref.finalize(self, _release, self._engine, context).atexit = False

    def function(self, name: str, arguments: int) -> Callable[..., int]:
        """It takes integers and addresses, and runs without Python's global lock."""
        return ctypes.CFUNCTYPE(*[ctypes.c_int64] * (arguments + 1))(self.address(name))


class Tiers:
    """Code that is compiled quickly at first, and better each time it has run for long enough."""

    def __init__(self, text: str) -> None:
        started = time.thread_time()
        self._text = text
        self._codes = [Code(assemble(text, optimise=False))]  # a thread may still run an old one
        self._compiling, self._running = time.thread_time() - started, 0.0

    def address(self, name: str) -> int:
        return self._codes[-1].address(name)

    def ran(self, seconds: float) -> None:
        self._running += seconds
        done = len(self._codes) - 1
        if done < len(_PAYING_OFF) and self._running > _PAYING_OFF[done] * self._compiling:
            self._codes.append(Code(assemble(self._text, optimise=True, unroll=bool(done))))


def _release(engine: Any, context: Any) -> None:
    """The garbage collector might free these in the other order, which crashes LLVM."""
    engine.close()
    context.close()


def _machine(optimise: bool) -> Any:
    return _target().create_target_machine(opt=int(optimise), jit=True)


@cache
def _target() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple())
