"""Runs tasks in processes on this machine."""

from __future__ import annotations

import functools
import multiprocessing
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from queue import Empty, SimpleQueue
from typing import Any, get_args

from .budget import Budget, Stop, memory_in_use
from .tasks import GRACE_SECONDS, POLL_SECONDS, Function, Outcome, run_task

_STOPS: tuple[Stop | None, ...] = (None, *get_args(Stop))
_MOST_ON_WINDOWS = 61  # it can wait for no more

_in_process: Callable[[int, object], Outcome]
_busy = threading.Lock()  # a process that ended while handing in a result would block the pool


def _start_process(
    function: Function, shared: object, room: int, stop: Any, dismissed: Any, end: float | None
) -> None:
    global _in_process
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and passes it on
    parent = os.getppid()

    def follow_parent() -> None:
        """A task may be deep in z3 or LLVM, which nothing else would end."""
        while os.getppid() == parent and not (dismissed.value and _busy.locked()):
            time.sleep(POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    budget = Budget.until(end, memory_in_use() + room, watch=lambda: _STOPS[stop.value])
    _in_process = functools.partial(run_task, function, shared, budget=budget)


def _run_in_process(number: int, task: object) -> Outcome:
    with _busy:
        return _in_process(number, task)


def on_cores(
    jobs: int, function: Function, shared: object, tasks: Sequence[object], budget: Budget
) -> Generator[Outcome, None, None]:
    """It ends early if a process dies."""
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_ON_WINDOWS)
    # Forking hands over `shared` with all that it has cached, and costs no imports.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    stop, dismissed = context.RawValue("b", 0), context.RawValue("b", False)
    arguments = function, shared, budget.room() // jobs, stop, dismissed, budget.end()
    pool = ProcessPoolExecutor(jobs, context, _start_process, arguments)
    done: SimpleQueue[Future[Outcome]] = SimpleQueue()
    try:
        with warnings.catch_warnings():
            # The only other thread draws progress, and workers never touch the terminal.
            warnings.filterwarnings("ignore", ".*fork.*", DeprecationWarning)
            for number, task in enumerate(tasks):
                pool.submit(_run_in_process, number, task).add_done_callback(done.put)
        left, grace = len(tasks), GRACE_SECONDS
        while left and grace > 0:
            budget.spent()
            stop.value = _STOPS.index(budget.stopped)
            try:
                outcome = done.get(timeout=POLL_SECONDS).result()
            except Empty:
                grace -= POLL_SECONDS * budget.spent()
            else:
                left -= 1
                yield outcome
    except BrokenExecutor:
        return
    finally:
        dismissed.value = True
        pool.shutdown(cancel_futures=True)
