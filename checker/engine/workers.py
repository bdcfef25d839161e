"""Runs independent tasks on local cores or a Dask cluster, with the results of a single job."""

from __future__ import annotations

import functools
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

from ...grammar.errors import error
from .budget import Budget, Stop, memory_in_use

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")
_Function = Callable[[Any, Any, Budget], Any]
_Outcome = tuple[int, Any, Stop | None]  # the task's number, its result, and what cut it short

_STOPS: tuple[Stop | None, ...] = (None, *get_args(Stop))
_POLL_SECONDS = 0.1
_CONNECT_SECONDS = 10
_GRACE_SECONDS = 1.5  # for other processes to hand in what they have once the budget is spent


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    else:
        return os.cpu_count() or 1


@dataclass(frozen=True, slots=True, init=False)
class Workers:
    jobs: int
    cluster: str | None

    def __init__(self, jobs: int | None = 1, cluster: str | None = None) -> None:
        """With `jobs` None or 0, every core is used."""
        if jobs is not None and jobs < 0:
            raise error("bad-option", f"cannot run {jobs} jobs", fix="ask for 1 or more")
        object.__setattr__(self, "jobs", jobs or cores())
        object.__setattr__(self, "cluster", cluster)

    def map(
        self,
        function: Callable[[Shared, Task, Budget], Result],
        shared: Shared,
        tasks: Iterable[Task],
        budget: Budget,
        label: str = "",
    ) -> list[Result | None]:
        """`function(shared, task, budget)` for each task, or None where the budget ran out first.

        All of them must pickle, and no task may depend on those that ran before it.
        """
        listed = list(tasks)
        results: dict[int, Result | None] = {}

        def collect(outcomes: Generator[_Outcome, None, None]) -> None:
            with closing(outcomes):
                for number, result, stopped in outcomes:
                    results[number] = result
                    if stopped:
                        budget.stop(stopped)
                    budget.report(label, len(results), len(listed))

        budget.report(label, 0, len(listed))
        if self.cluster is not None and listed:
            collect(_on_cluster(self.cluster, function, shared, listed, budget))
        elif min(self.jobs, len(listed)) > 1 and not budget.spent():
            collect(_on_cores(min(self.jobs, len(listed)), function, shared, listed, budget))
        # With one job this is all the work; otherwise it is whatever a dead process left undone.
        collect(
            _run(function, shared, number, task, budget)
            for number, task in enumerate(listed)
            if number not in results and not budget.spent()
        )
        return [results.get(number) for number in range(len(listed))]


def _run(
    function: _Function, shared: object, number: int, task: object, budget: Budget
) -> _Outcome:
    result = None if budget.spent() else budget.attempt(function, shared, task, budget)
    return number, result, budget.stopped


_in_process: Callable[[int, object], _Outcome]
_busy = threading.Lock()  # a process that ended while handing in a result would block the pool


def _start_process(
    function: _Function, shared: object, room: int, stop: Any, dismissed: Any, end: float
) -> None:
    global _in_process
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and passes it on
    parent = os.getppid()

    def follow_parent() -> None:
        """A task may be deep in z3 or LLVM, which nothing else would end."""
        while os.getppid() == parent and not (dismissed.value and _busy.locked()):
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
    budget = Budget(_seconds_until(end), memory_in_use() + room, watch=lambda: _STOPS[stop.value])
    _in_process = functools.partial(_run, function, shared, budget=budget)


def _run_in_process(number: int, task: object) -> _Outcome:
    with _busy:
        return _in_process(number, task)


def _on_cores(
    jobs: int, function: _Function, shared: object, tasks: Sequence[object], budget: Budget
) -> Generator[_Outcome, None, None]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from queue import Empty, SimpleQueue

    # Forking hands over `shared` with all that it has cached, and costs no imports.
    context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    stop, dismissed = context.RawValue("b", 0), context.RawValue("b", False)
    arguments = function, shared, budget.room() // jobs, stop, dismissed, _end(budget)
    pool = ProcessPoolExecutor(jobs, context, _start_process, arguments)
    done: SimpleQueue[Future[_Outcome]] = SimpleQueue()
    try:
        with warnings.catch_warnings():
            # The only other thread draws progress, and workers never touch the terminal.
            warnings.filterwarnings("ignore", ".*fork.*", DeprecationWarning)
            for number, task in enumerate(tasks):
                pool.submit(_run_in_process, number, task).add_done_callback(done.put)
        left, grace = len(tasks), _GRACE_SECONDS
        while left and grace > 0:
            budget.spent()
            stop.value = _STOPS.index(budget.stopped)
            try:
                outcome = done.get(timeout=_POLL_SECONDS).result()
            except Empty:
                grace -= _POLL_SECONDS * budget.spent()
            else:
                left -= 1
                yield outcome
    except BrokenExecutor:
        return
    finally:
        dismissed.value = True
        pool.shutdown(cancel_futures=True)


def _end(budget: Budget) -> float:
    """The deadline by the calendar, which other processes share; 0 for none."""
    left = budget.seconds_left()
    return 0 if left is None else time.time() + left


def _seconds_until(end: float) -> float | None:
    return end - time.time() if end else None


_one_task_at_a_time = threading.Lock()  # a Dask worker has threads, and tasks share their caches


@functools.lru_cache(maxsize=1)
def _unpickled(parcel: bytes) -> Any:
    return pickle.loads(parcel)


def _run_on_cluster(number: int, task: bytes, parcel: bytes, end: float) -> _Outcome:
    with _one_task_at_a_time:
        function, shared = _unpickled(parcel)
        return _run(function, shared, number, pickle.loads(task), Budget(_seconds_until(end)))


def _on_cluster(
    address: str, function: _Function, shared: object, tasks: Sequence[object], budget: Budget
) -> Generator[_Outcome, None, None]:
    with _connect(address) as client:
        # As a task, and not scattered data, the parcel can be made again if its worker dies.
        parcel = client.submit(bytes, pickle.dumps((function, shared)))
        pickled = [pickle.dumps(task) for task in tasks]  # so that Dask does not look inside
        numbers, end = range(len(tasks)), _end(budget)
        futures = client.map(_run_on_cluster, numbers, pickled, parcel=parcel, end=end, pure=False)
        yield from _gather(futures, address, budget)


def _gather(futures: list[Any], address: str, budget: Budget) -> Iterator[_Outcome]:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker

    grace = _GRACE_SECONDS / _POLL_SECONDS
    while futures and grace > 0:
        time.sleep(_POLL_SECONDS)
        grace -= budget.spent()
        waiting = []
        for future in futures:
            if not future.done():
                waiting.append(future)
                continue
            try:
                yield future.result()
            except (CancelledError, KilledWorker, OSError) as problem:
                message = f"the cluster at {address} lost a task: {problem}"
                raise error("cluster", message, fix="look at the scheduler's log") from None
        futures = waiting


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        fix = 'in a clone of rulelawyer, run `pip install ".[cluster]"`'
        raise error("cluster", "`--cluster` needs Dask, which is not installed", fix=fix) from None
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        fix = "start one with `dask scheduler`, and give its address, such as tcp://HOST:8786"
        raise error("cluster", f"no Dask scheduler answers at {address}", fix=fix) from None
    try:
        client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
    except TimeoutError:
        client.close()
        fix = f"run `dask worker {address} --nthreads 1 --nworkers auto`"
        raise error("cluster", f"the cluster at {address} has no workers", fix=fix) from None
    return client
