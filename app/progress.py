"""A progress bar on standard error, drawn once work has gone on long enough to need one."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from .terminal import Terminal

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5


class ProgressBar:
    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._since = time.monotonic()
        self._bar: Progress | None = None

    def show(self, task: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._since < _QUIET_SECONDS:
            return
        bar = self._bar = self._bar or self._start()
        bar.tasks[0].total = total  # `update` cannot set it back to None
        count = f"{done:,}" if total is None else f"{done:,}/{total:,}"
        bar.update(bar.task_ids[0], description=task, completed=done, count=count, refresh=True)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.stop()
        self._bar, self._since = None, time.monotonic()

    def _start(self) -> Progress:
        from rich.progress import BarColumn, Progress, TextColumn

        bar = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=24),
            TextColumn("{task.fields[count]}"),
            console=self._terminal.console,
            auto_refresh=False,  # a drawing thread would not be safe across the workers' forks
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task("", count="")
        bar.start()
        return bar
