"""Breaks off work that goes on after its budget is spent, such as one very long move."""

from __future__ import annotations

import ctypes
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

_POLL_SECONDS = 0.05


class BrokenOff(BaseException):
    """Raised in the working thread wherever it happens to be, as Ctrl-C would be."""


@dataclass(eq=False, slots=True)
class Watch:
    """A stretch of work. Native code hears no exception, so it gives a `halt` to call instead."""

    grace: float  # seconds in which the work may still return what it has
    halt: Callable[[], None] | None = None
    thread: int = field(default_factory=threading.get_ident)
    broken_off: bool = False


class Watchdog:
    """A thread that lives as long as something is watched. It breaks off the innermost first."""

    def __init__(self, spent: Callable[[], bool]) -> None:
        self._spent = spent
        self._watches: list[Watch] = []
        self._lock = threading.Lock()
        self._running = False

    def add(self, watch: Watch) -> None:
        with self._lock:
            self._watches.append(watch)
            if not self._running:
                self._running = True
                threading.Thread(target=self._run, name="watchdog", daemon=True).start()

    def remove(self, watch: Watch) -> None:
        with self._lock:
            self._watches = [other for other in self._watches if other is not watch]

    def _run(self) -> None:
        overdue = 0.0  # counted in polls, so that a starved process gets its grace in full
        while True:
            time.sleep(_POLL_SECONDS)
            overdue += _POLL_SECONDS * (bool(self._watches) and self._spent())
            with self._lock:
                if not self._watches:
                    self._running = False
                    return
                watch = self._watches[-1]
                if overdue <= watch.grace:
                    continue
                if watch.halt is not None:
                    watch.halt()
                    continue
                watch.broken_off, overdue = True, watch.grace / 2
                thread, exception = ctypes.c_ulong(watch.thread), ctypes.py_object(BrokenOff)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, exception)
