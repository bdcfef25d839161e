"""How much of the machine a piece of work may use."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...checker.engine.budget import Budget
    from ...checker.engine.workers import Workers


@dataclass(frozen=True, slots=True, kw_only=True)
class Effort:
    """Only `seconds`, `memory` and `seed` can change a result; work cut short says that it was."""

    seconds: float | None = None
    memory: int | None = None  # bytes; None is half the machine's
    jobs: int | None = 1  # None is every core
    cluster: str | None = None  # the address of a Dask scheduler
    seed: int = 0
    progress: Callable[[str, int, int | None], None] | None = None  # task, done, total


USUAL_EFFORT = Effort()


def budget_of(effort: Effort) -> Budget:
    from ...checker.engine.budget import Budget, Progress

    show = effort.progress
    if show is None:
        return Budget(effort.seconds, effort.memory)

    def report(now: Progress) -> None:
        show(f"{now.task} ({now.detail})" if now.detail else now.task, now.done, now.total)

    return Budget(effort.seconds, effort.memory, report)


def workers_of(effort: Effort) -> Workers:
    from ...checker.engine.workers import Workers

    return Workers(effort.jobs, effort.cluster)
