"""What ends long work early: the clock, memory and Ctrl-C. The work then returns what it has."""

from __future__ import annotations

import math
import re
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from ...grammar.errors import error

Stop = Literal["time", "memory", "interrupt"]

_POLL_SECONDS = 0.1
_UNITS = {"k": 2**10, "m": 2**20, "": 2**20, "g": 2**30, "t": 2**40}
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


@dataclass(frozen=True, slots=True)
class Progress:
    task: str
    done: int
    total: int | None = None
    detail: str = ""


class Budget:
    """Nothing is interrupted: work asks `spent()` as it goes. The clock starts at once.

    Within `with budget:` the first Ctrl-C spends the budget, and only a second one raises.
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
        self._memory = memory
        self._progress = progress
        self._watch = watch
        # Most work is over before the default cap is worth looking up.
        self._next_poll = now if memory is not None or watch else now + _POLL_SECONDS
        self._last_report = (-math.inf, "")
        self._handlers: list[Any] = []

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

    def seconds_left(self) -> float | None:
        return None if self._deadline == math.inf else max(0.0, self._deadline - time.monotonic())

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
        if threading.current_thread() is threading.main_thread():
            outer = signal.getsignal(signal.SIGINT)
            # A program that has its own use for Ctrl-C, or ignores it, keeps that.
            ours = outer is signal.default_int_handler
            self._handlers.append(signal.signal(signal.SIGINT, self._interrupt) if ours else None)
        return self

    def __exit__(self, *_: object) -> None:
        on_main = threading.current_thread() is threading.main_thread()
        if on_main and (outer := self._handlers.pop()):
            signal.signal(signal.SIGINT, outer)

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
