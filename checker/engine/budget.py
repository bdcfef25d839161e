"""What ends long work early: the clock, memory and Ctrl-C. The work then returns what it has."""

from __future__ import annotations

import math
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from ...grammar.errors import error
from .watchdog import BrokenOff, Watch, Watchdog

Stop = Literal["time", "memory", "interrupt"]

STOPS: dict[str, str] = {
    "time": "time ran out",
    "memory": "memory ran out",
    "interrupt": "it was interrupted",
}

_Result = TypeVar("_Result")

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.7  # for an attempt to return what it has
_LAST_GRACE_SECONDS = 2.5  # for the work as a whole, which has results to put together
_UNITS = {"k": 2**10, "m": 2**20, "": 2**20, "g": 2**30, "t": 2**40}
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True, slots=True)
class Progress:
    task: str
    done: int
    total: int | None = None
    detail: str = ""


class Budget:
    """Work asks `spent()` as it goes, and is broken off if it goes on. The clock starts at once.

    An `attempt` that is broken off gives None. Other work within `with budget:` ends in the error
    `incomplete`. In that block the first Ctrl-C spends the budget, and only a second one raises.
    `watch` is polled for a reason to stop that arose elsewhere, such as in a parent process.
    """

    def __init__(
        self,
        seconds: float | None = None,
        memory: int | None = None,
        progress: Callable[[Progress], None] | None = None,
        watch: Callable[[], Stop | None] | None = None,
    ) -> None:
        now = time.monotonic()
        self.stopped: Stop | None = None
        self._deadline = math.inf if seconds is None else now + seconds
        self.given_memory = self._memory = memory
        self._progress = progress
        self._watch = watch
        # Most work is over before the default cap is worth looking up.
        self._next_poll = now if memory is not None or watch else now + _POLL_SECONDS
        self._last_report = (-math.inf, "")
        self._watchdog = Watchdog(self.spent)
        self._blocks: list[tuple[Watch, Any]] = []  # each with the handler of Ctrl-C before it

    @property
    def memory(self) -> int:
        """The most bytes that this process may hold."""
        if self._memory is None:
            self._memory = default_memory()
        return self._memory

    def spent(self) -> bool:
        if self.stopped is None:
            now = time.monotonic()
            if now >= self._deadline:
                self.stop("time")
            elif now >= self._next_poll:
                self._next_poll = now + _POLL_SECONDS
                if self._watch and (why := self._watch()):
                    self.stop(why)
                elif not self.room():
                    self.stop("memory")
        return self.stopped is not None

    def stop(self, why: Stop) -> None:
        self.stopped = self.stopped or why

    def attempt(self, work: Callable[..., _Result], *arguments: object) -> _Result | None:
        """`work(*arguments)`, or None if it was still running well after the budget was spent."""
        watch = Watch(_GRACE_SECONDS)
        try:
            try:
                self._watchdog.add(watch)
                return work(*arguments)
            finally:
                self._watchdog.remove(watch)
        except (BrokenOff, Exception):  # ctypes turns an exception into one of its own
            self._watchdog.remove(watch)
            if not watch.broken_off:
                raise
            return None

    @contextmanager
    def halting(self, halt: Callable[[], None]) -> Iterator[None]:
        """Once the budget is spent, another thread calls `halt` until the block has ended."""
        watch = Watch(0, halt)
        self._watchdog.add(watch)
        try:
            yield
        finally:
            self._watchdog.remove(watch)

    def seconds_left(self) -> float | None:
        return None if self._deadline == math.inf else max(0.0, self._deadline - time.monotonic())

    def end(self) -> float | None:
        """The deadline by the calendar, which other processes share."""
        left = self.seconds_left()
        return None if left is None else time.time() + left

    @classmethod
    def until(
        cls, end: float | None, memory: int | None, watch: Callable[[], Stop | None] | None = None
    ) -> Self:
        return cls(None if end is None else end - time.time(), memory, watch=watch)

    def room(self) -> int:
        return max(0, self.memory - memory_in_use())

    def report(self, task: str, done: int, total: int | None = None, detail: str = "") -> None:
        if self._progress is None:
            return
        now, (then, last_task) = time.monotonic(), self._last_report
        if task != last_task or done == total or now - then >= _POLL_SECONDS:
            self._last_report = now, task
            self._progress(Progress(task, done, total, detail))

    def __enter__(self) -> Self:
        on_main = threading.current_thread() is threading.main_thread()
        # A program that has its own use for Ctrl-C, or ignores it, keeps that.
        ours = on_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        outer = signal.signal(signal.SIGINT, self._interrupt) if ours else None
        self._blocks.append((Watch(_LAST_GRACE_SECONDS), outer))
        self._watchdog.add(self._blocks[-1][0])
        return self

    def __exit__(self, _: object, failure: BaseException | None, __: object) -> None:
        watch, outer = self._blocks.pop()
        self._watchdog.remove(watch)
        if outer is not None:
            signal.signal(signal.SIGINT, outer)
        if watch.broken_off and self.stopped and isinstance(failure, BrokenOff | Exception):
            raise error("incomplete", f"incomplete: {STOPS[self.stopped]}") from None

    def _interrupt(self, *_: object) -> None:
        if self.stopped is not None:
            raise KeyboardInterrupt
        self.stopped = "interrupt"


def memory_in_use() -> int:
    import psutil

    return int(psutil.Process().memory_info().rss)


def default_memory() -> int:
    """Half of what the machine or container has, or less if others have taken the rest."""
    import psutil

    machine = psutil.virtual_memory()
    limits = [machine.total // 2, memory_in_use() + machine.available * 3 // 4]
    for name in _CONTAINER_LIMITS:
        try:
            limits.append(int(Path(name).read_text()) // 2)
        except (OSError, ValueError):
            continue
    return int(min(limits))


def parse_memory(text: str) -> int:
    """The bytes in a size such as `2G` or `512 MB`. A bare number is megabytes."""
    size = re.fullmatch(r"(\d{1,15}(?:\.\d+)?)\s*(?:([kmgt])(?:i?b)?)?", text.strip().lower())
    amount = int(float(size[1]) * _UNITS[size[2] or ""]) if size else 0
    if amount <= 0:
        raise error("bad-option", f"`{text}` is not an amount of memory", fix="write 512M or 2G")
    return amount
