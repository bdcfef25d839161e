"""Runs independent tasks on local cores or a Dask cluster, with the results of a single job."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import cached_property
from typing import TypeVar

from ...grammar.errors import error
from .budget import Budget
from .tasks import Outcome, run_task

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")


class Workers:
    def __init__(self, jobs: int | None = 1, cluster: str | None = None) -> None:
        """With `jobs` None or 0, every core is used."""
        if jobs is not None and jobs < 0:
            raise error("bad-option", f"cannot run {jobs} jobs", fix="ask for 1 or more")
        self._asked, self.cluster = jobs, cluster

    @cached_property
    def jobs(self) -> int:
        if self._asked:
            return self._asked
        import loky  # which knows of affinity and of a container's quota

        return int(loky.cpu_count())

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

        def collect(outcomes: Generator[Outcome, None, None]) -> None:
            with closing(outcomes):
                for number, result, stopped in outcomes:
                    results[number] = result
                    if stopped:
                        budget.stop(stopped)
                    budget.report(label, len(results), len(listed))

        budget.report(label, 0, len(listed))
        if self.cluster is not None and listed:
            from .cluster import on_cluster

            collect(on_cluster(self.cluster, function, shared, listed, budget))
        elif len(listed) > 1 and self.jobs > 1 and not budget.spent():
            from .processes import on_cores

            collect(on_cores(min(self.jobs, len(listed)), function, shared, listed, budget))
        # With one job this is all the work; otherwise it is whatever a dead process left undone.
        collect(
            run_task(function, shared, number, task, budget)
            for number, task in enumerate(listed)
            if number not in results and not budget.spent()
        )
        return [results.get(number) for number in range(len(listed))]
