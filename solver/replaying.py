"""Holding what z3 found to the interpreter, which is handed in since it lies above the solver."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from ..grammar import core
from ..grammar.core import Array, Entry, Expr, Position, Role, Site
from ..grammar.model import Game
from . import goals
from .code import Subject
from .goals import Goal, Passed
from .results import Tables
from .work import Work

_PATH_WORK = 4  # for each choice on it


class Machine(Protocol):
    """The part of the interpreter that the solver uses."""

    def entries(self, position: Position) -> list[Entry]: ...

    def successors(
        self,
        position: Position,
        entry: Entry | None = None,
        *,
        narrow: Callable[[Any], Sequence[int]] | None = None,
        trace: bool = False,
        refused: bool = False,
    ) -> Iterator[Any]: ...

    def evaluate(
        self, position: Position, expr: Expr, *, trace: bool = False
    ) -> Iterator[tuple[int, Any, Any]]: ...

    def tidy(self, cells: Sequence[int]) -> Position: ...

    def use_tables(self, tables: Mapping[Array, tuple[int, ...]]) -> None: ...


class Path(NamedTuple):
    after: Position | None
    picks: Sequence[Any] = ()
    notes: Sequence[Any] = ()
    refusals: tuple[Site, ...] = ()
    cut: Site | None = None
    value: int | None = None

    @property
    def choices(self) -> tuple[int, ...]:
        return tuple(pick.option for pick in self.picks)


class Side(NamedTuple):
    """The paths of a move that begin with `prefix`, and pick the arguments that `like` does."""

    game: Game
    machine: Any
    position: Position
    entry: Entry
    prefix: tuple[int, ...] = ()
    like: Sequence[Any] = ()
    result: Callable[[Position], Hashable] | None = None


# Given picks to try first: a step of each side if they differ, and how many paths were run.
Contrast = Callable[[Side, Side, Sequence[Any]], tuple[tuple[Any, Any] | None, int]]


class Replayer:
    def __init__(self, machine: Machine, work: Work, contrast: Contrast | None = None) -> None:
        self.machine, self._work, self._contrast = machine, work, contrast

    @contextmanager
    def printed(self, tables: Tables) -> Iterator[None]:
        if tables:
            self.machine.use_tables(dict(tables))
        try:
            yield
        finally:
            if tables:
                self.machine.use_tables({})

    def paths(
        self,
        position: Position,
        subject: Subject,
        start: Sequence[int] = (),
        trace: bool = True,
    ) -> Iterator[Path]:
        """Those that begin with the choices `start`."""
        if subject is None:
            yield Path(position)
        elif isinstance(subject, Entry):
            if subject.kind == "deck" or subject in self.machine.entries(position):
                yield from self._moves(position, subject, start, trace)
        elif not isinstance(subject, core.Function):
            for value, picks, notes in self.machine.evaluate(position, subject, trace=trace):
                if all(pick.option == option for pick, option in zip(picks, start, strict=False)):
                    yield Path(position, picks, notes, value=value)

    def _moves(
        self, position: Position, entry: Entry, start: Sequence[int], trace: bool
    ) -> Iterator[Path]:
        waiting = list(reversed(start))  # a choice with one option left is asked about only once

        def narrow(choice: Any) -> Sequence[int]:
            wanted = [waiting.pop()] if waiting else choice.options
            return [option for option in wanted if option in choice.options]

        return self._steps(position, entry, narrow, trace)

    def contrast(self, one: Side, other: Side, like: Sequence[Any]) -> tuple[Path, Path] | None:
        """A path of each side that shows how they differ, if the interpreter finds that they do."""
        if self._contrast is None:
            return None
        steps, paths = self._contrast(one, other, like)
        self._work.other += _PATH_WORK * paths * (1 + len(like))
        return steps and (_path(steps[0]), _path(steps[1]))

    def _steps(
        self, position: Position, entry: Entry, narrow: Callable[[Any], Sequence[int]], trace: bool
    ) -> Iterator[Path]:
        for step in self.machine.successors(
            position, entry, narrow=narrow, trace=trace, refused=True
        ):
            self._work.other += _PATH_WORK * (1 + len(step.picks))
            self._work.watch()
            yield _path(step)

    def values(self, position: Position, expr: Expr, names: Mapping[str, int]) -> list[int]:
        return [value for value, _, _ in self.machine.evaluate(position, _bound(expr, names))]

    def can_hold(self, condition: Expr, position: Position) -> bool:
        return any(self.values(position, condition, {}))

    def after(
        self, position: Position, path: Path, expr: Expr, before: goals.Bindings
    ) -> list[int]:
        if path.after is None:
            return []
        names = ["value", *(name for name, _ in before)]
        ways = [[path.value or 0], *(self.values(position, each, {}) for _, each in before)]
        return [
            value
            for way in itertools.product(*ways)
            for value in self.values(path.after, expr, dict(zip(names, way, strict=True)))
        ]

    def meets(self, goal: Goal, position: Position, path: Path) -> bool:
        match goal:
            case goals.Before():
                return self.can_hold(goal.expr, position)
            case goals.After():
                return any(self.after(position, path, goal.expr, goal.before))
            case Passed():
                return bool(self.passes(goal, position, path))
            case goals.Then():
                return any(
                    n < m and all(mine[i] == theirs[j] for i, j in goal.same)
                    for n, mine in self.passes(goal.first, position, path)
                    for m, theirs in self.passes(goal.second, position, path)
                )
            case goals.Completes():
                return path.after is not None
            case goals.Offered():
                return not path.refusals
            case goals.Stopped():
                return not goal.sites.isdisjoint([*path.refusals, path.cut])
            case goals.Changes():
                cells = [slice(array.offset, array.offset + array.size) for array in goal.arrays]
                return any((path.after or position)[run] != position[run] for run in cells)
            case goals.AllOf():
                return all(self.meets(each, position, path) for each in goal.goals)
            case goals.AnyOf():
                return any(self.meets(each, position, path) for each in goal.goals)
            case goals.Never():
                return not self.meets(goal.goal, position, path)
            case goals.Stuck():
                return next(self.machine.successors(position), None) is None

    def passes(
        self, goal: Passed, position: Position, path: Path
    ) -> list[tuple[int, Sequence[int]]]:
        return [
            (n, note.values)
            for n, note in enumerate(path.notes)
            if note.site in goal.sites
            and not (note.site.role is Role.NEED and note.values)
            and (goal.where is None or any(self.values(position, goal.where, shown(note.values))))
        ]


def _path(step: Any) -> Path:
    return Path(step.position, step.picks, step.notes, step.refusals, step.cut)


def shown(values: Iterable[int]) -> dict[str, int]:
    return {f"v{n}": value for n, value in enumerate(values)}


def _bound(node: Any, names: Mapping[str, int]) -> Any:
    """The expression with those locals put in."""
    if isinstance(node, core.Local):
        return core.Const(names[node.name]) if node.name in names else node
    if isinstance(node, tuple):
        return tuple(_bound(each, names) for each in node)
    if not names or not isinstance(node, Expr):
        return node
    parts = {
        field.name: _bound(getattr(node, field.name), names) for field in dataclasses.fields(node)
    }
    return dataclasses.replace(node, **parts)
