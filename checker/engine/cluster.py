"""Runs tasks on a Dask cluster. All that is ours travels as bytes, which only workers open."""

from __future__ import annotations

import functools
import hashlib
import operator
import pickle
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ...grammar.errors import RulesError, error
from .budget import Budget
from .tasks import GRACE_SECONDS, POLL_SECONDS, Function, Outcome, run_task

_CONNECT_SECONDS = 10  # also for a cluster to get a worker again
_INSTALL = 'in the same clone on every machine, run `pip install ".[cluster]"`'

_one_task_at_a_time = threading.Lock()  # a Dask worker has threads, and tasks share their caches


def on_cluster(
    address: str, function: Function, shared: object, tasks: Sequence[object], budget: Budget
) -> Generator[Outcome, None, None]:
    parcel = pickle.dumps((function, shared))
    run = functools.partial(_run, edition(), parcel, budget.end(), budget.given_memory)
    with _connect(address) as client:
        # As a task, and not scattered data, it can be made again if its worker dies.
        runner = client.submit(pickle.loads, pickle.dumps(run))
        pickled = list(map(pickle.dumps, enumerate(tasks)))
        futures = client.map(operator.call, [runner] * len(tasks), pickled, pure=False)
        yield from _gather(client, futures, address, budget)


@functools.cache
def edition() -> str:
    """The version, and a hash of the code, since clones of one version may differ."""
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for folder in ("grammar", "solver", "checker"):
        for path in sorted((root / folder).rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_text(encoding="utf-8").encode())
    return f"{version('rulelawyer')} ({digest.hexdigest()[:8]})"


def _run(wanted: str, parcel: bytes, end: float | None, memory: int | None, task: bytes) -> bytes:
    if edition() != wanted:
        message = f"a worker of the cluster has rulelawyer {edition()}, and this is {wanted}"
        raise error("cluster", message, fix=_INSTALL)
    with _one_task_at_a_time:
        function, shared = _unpickled(parcel)
        number, opened = pickle.loads(task)
        return pickle.dumps(run_task(function, shared, number, opened, Budget.until(end, memory)))


@functools.lru_cache(maxsize=1)
def _unpickled(parcel: bytes) -> Any:
    return pickle.loads(parcel)


def _gather(client: Any, futures: list[Any], address: str, budget: Budget) -> Iterator[Outcome]:
    from distributed import KilledWorker

    grace, had_workers = GRACE_SECONDS, time.monotonic()
    try:
        while futures and grace > 0:
            time.sleep(POLL_SECONDS)
            grace -= POLL_SECONDS * budget.spent()
            for future in [future for future in futures if future.done()]:
                futures.remove(future)
                yield pickle.loads(future.result())
            if client.status == "running" and client.nthreads():
                had_workers = time.monotonic()
            elif time.monotonic() > had_workers + _CONNECT_SECONDS:
                raise _no_workers(address, "has lost all its workers")
    except (CancelledError, KilledWorker, OSError) as problem:
        message = f"the cluster at {address} lost a task: {problem}"
        raise error("cluster", message, fix="look at the scheduler's log") from None
    except ImportError as problem:
        message = f"a worker of the cluster at {address} lacks this rulelawyer: {problem}"
        raise error("cluster", message, fix=_INSTALL) from None


def _no_workers(address: str, what: str) -> RulesError:
    fix = f"run `dask worker {address} --nthreads 1 --nworkers auto`"
    return error("cluster", f"the cluster at {address} {what}", fix=fix)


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
        raise _no_workers(address, "has no workers") from None
    return client
