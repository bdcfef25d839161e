"""The interpreter, which defines what the core means. It takes its choices from outside."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from ...grammar.core import Array, Entry, Expr, Position, Program, Role, Site, Space
from .pycode import PythonCode
from .slots import Slots


class Choice(NamedTuple):
    """A choice that is due. `shows` and `cells` are good only until it is made."""

    site: Site
    who: int
    options: list[int]
    weights: Sequence[int]  # indexed by option
    shows: Callable[[int], tuple[int, ...]]
    cells: Sequence[int]  # the position as it stands in mid-move
    scratch: Sequence[int] = ()


class Pick(NamedTuple):
    """A choice that was made, forced ones included."""

    site: Site
    who: int
    option: int
    values: tuple[int, ...]
    options: list[int]
    weight: int
    total: int


class Note(NamedTuple):
    """A mark that was passed, or a need that was met (no values) or refused (the value 0).

    In a trace, each choice is a note too, and a LAP's values end with a hash of the whole state.
    """

    site: Site
    values: tuple[int, ...]
    picks: int  # how many choices came before it


class Step(NamedTuple):
    """One path through an entry. It has a position unless it was refused or cut."""

    entry: Entry
    position: Position | None
    picks: tuple[Pick, ...]
    notes: tuple[Note, ...]  # faults and readings; in a trace, everything
    refusals: tuple[Site, ...] = ()
    cut: Site | None = None

    @property
    def choices(self) -> tuple[int, ...]:
        return tuple(pick.option for pick in self.picks)

    @property
    def faults(self) -> tuple[Site, ...]:
        return tuple(note.site for note in self.notes if note.site.role is Role.FAULT)

    @property
    def spins(self) -> bool:
        """Whether it ran until a loop or chain was cut, which takes as long as many moves."""
        return self.cut is not None and self.cut.role is Role.CASCADE


Chooser = Callable[[Choice], int]
Narrower = Callable[[Choice], Sequence[int]]


class _Stop(Exception):
    """Unwinds a path that was refused or cut."""


@dataclass(slots=True)
class _Path:
    """One run of the compiled code. `replayed` are picks to repeat before `chooser` is asked."""

    sites: list[Site]
    cells: list[int]
    scratch: list[int]
    replayed: Sequence[Pick]
    chooser: Callable[[Choice], int | None]
    tracing: bool
    all_needs: bool
    picks: list[Pick]
    notes: list[Note]
    refusals: list[Site]
    cut_by: Site | None = None

    def choose(
        self,
        site_id: int,
        who: int,
        weigh: Callable[[], list[int]],
        shows: Callable[[int], tuple[int, ...]],
    ) -> int:
        site, made = self.sites[site_id], len(self.picks)
        if made < len(self.replayed):
            pick = self.replayed[made]
        else:
            weights = weigh()
            options = [option for option, weight in enumerate(weights) if weight > 0]
            choice = Choice(site, who, options, weights, shows, self.cells, self.scratch)
            option = self.chooser(choice) if options else None
            if option is None:
                self.refusals.append(site)
                raise _Stop
            pick = _pick(choice, option)
        if self.tracing:
            self.notes.append(Note(site, pick.values, made))
        self.picks.append(pick)
        return pick.option

    def mark(self, site_id: int, values: tuple[int, ...]) -> None:
        site = self.sites[site_id]
        if site.role is Role.LAP:
            values = (*values, hash(tuple(self.cells)))
        self.notes.append(Note(site, values, len(self.picks)))

    def refuse(self, site_id: int) -> None:
        self.refusals.append(self.sites[site_id])
        if self.tracing:
            self.mark(site_id, (0,))
        if not self.all_needs:
            raise _Stop

    def offered(self) -> bool:
        return bool(self.refusals)

    def cut(self, site_id: int) -> None:
        self.cut_by = self.sites[site_id]
        raise _Stop


def _pick(choice: Choice, option: int) -> Pick:
    total = sum(choice.weights[each] for each in choice.options)
    shown, weight = choice.shows(option), int(choice.weights[option])
    return Pick(choice.site, choice.who, option, shown, choice.options, weight, total)


class _Compiled:
    """The program as Python functions, each compiled when it is first needed."""

    def __init__(self, program: Program, tracing: bool) -> None:
        self.names: dict[str, Any] = {}
        self._program = program
        self.code = PythonCode(self.names, tracing)
        self._functions: set[str] = set()
        self._made: dict[object, Callable[..., Any]] = {}

    def entry(self, entry: Entry) -> Callable[[], None]:
        if entry not in self._made:
            self._made[entry] = self._define(self.code.entry(entry), "entry")
        return self._made[entry]

    def expression(self, key: object, expr: Expr) -> Callable[[], int]:
        if key not in self._made:
            self._made[key] = self._define(f"def value(): return +{self.code.expr(expr)}", "value")
        return self._made[key]

    def _define(self, source: str, name: str) -> Any:
        while self.code.called:
            called = self.code.called.pop()
            if called not in self._functions:
                self._functions.add(called)
                self.names[self.code.function_name(called)] = partial(self._first_call, called)
        exec(compile(source, "<rules>", "exec"), self.names)
        return self.names.pop(name)

    def _first_call(self, function: str, *arguments: int) -> Any:
        """A short question runs only a small part of what its moves could call."""
        name = self.code.function_name(function)
        if isinstance(self.names[name], partial):
            source = self.code.function(self._program.functions[function])
            self.names[name] = self._define(source, name)
        return self.names[name](*arguments)


class Interpreter:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._compiled = {tracing: _Compiled(program, tracing) for tracing in (False, True)}
        self._blank = program.blank()
        self._scratch = (-1, 0)
        self._slots = [Slots(rows) for rows in program.rows]

    def start(self, before: Position | None = None) -> Position:
        """Where play starts: after setup if that leaves nothing to choice or chance."""
        before = self._blank if before is None else before
        entries = self.entries(before)
        if [entry.kind for entry in entries] != ["setup"]:
            return before
        step = self.run(before, entries[0], lambda choice: choice.options[0])
        plain = not step.notes and all(len(pick.options) == 1 for pick in step.picks)
        return step.position if plain and step.position is not None else before

    def entries(self, position: Position) -> list[Entry]:
        """The entries whose phase it is. Their needs may still refuse them."""
        compiled = self._compiled[False]
        outer = compiled.names.get("s")
        compiled.names["s"] = position
        found = [e for e in self.program.entries if compiled.expression((e,), e.enabled)()]
        compiled.names["s"] = outer
        return found

    def run(
        self,
        position: Position,
        entry: Entry,
        chooser: Chooser,
        *,
        trace: bool = False,
        all_needs: bool = False,
    ) -> Step:
        """Follows one path. With `all_needs`, a refusal lists every need that fails."""
        return self._step(position, entry, (), chooser, trace, all_needs)

    def replay(
        self, position: Position, entry: Entry, choices: Sequence[int], *, trace: bool = False
    ) -> Step:
        """Follows `choices`, one for each Choose. An option that is not there is a refusal."""
        waiting = iter(choices)

        def follow(choice: Choice) -> int | None:
            option = next(waiting, None)
            return option if option in choice.options else None

        return self._step(position, entry, (), follow, trace, False)

    def successors(
        self,
        position: Position,
        entry: Entry | None = None,
        *,
        narrow: Narrower | None = None,
        trace: bool = False,
        refused: bool = False,
        all_needs: bool = False,
    ) -> Iterator[Step]:
        """Every move, lazily, cut ones included. `narrow` picks and orders the options to try."""
        for each in self.entries(position) if entry is None else [entry]:
            branches = _Branches(narrow)
            while True:
                step = self._step(position, each, branches.picks, branches.open, trace, all_needs)
                if refused or not step.refusals:
                    yield step
                if not branches.advance():
                    break

    def random_move(self, position: Position, rng: random.Random) -> Step | None:
        """Some move that is not refused, with chance by its weights; None if there is none."""

        def shuffled(choice: Choice) -> list[int]:
            if choice.site.role is Role.CHANCE:
                return rng.choices(choice.options, [choice.weights[o] for o in choice.options])
            return rng.sample(choice.options, len(choice.options))

        entries = self.entries(position)
        for entry in rng.sample(entries, len(entries)):
            for step in self.successors(position, entry, narrow=shuffled):
                return step
        return None

    def evaluate(
        self, position: Position, expr: Expr, *, trace: bool = False, narrow: Narrower | None = None
    ) -> Iterator[tuple[int, tuple[Pick, ...], tuple[Note, ...]]]:
        """Each value that `expr` can take: more than one where a term faults or is a referee's."""
        code = self._compiled[trace].expression(expr, expr)
        branches = _Branches(narrow)
        while True:
            path = self._path(position, branches.picks, branches.open, trace, False)
            value = self._execute(code, path)
            if value is not None:
                yield value, tuple(path.picks), tuple(path.notes)
            if not branches.advance():
                return

    def use_tables(self, tables: Mapping[Array, Sequence[int]]) -> None:
        """Puts other cells in these tables, and the usual ones back in all the rest."""
        for compiled in self._compiled.values():
            compiled.code.use_tables(tables)

    def tidy(self, cells: Sequence[int]) -> Position:
        tidied = list(cells)
        for slots in self._slots:
            slots.tidy(tidied)
        return tuple(tidied)

    def _path(
        self,
        position: Position,
        replayed: Sequence[Pick],
        chooser: Callable[[Choice], int | None],
        trace: bool,
        all_needs: bool,
    ) -> _Path:
        program = self.program
        if self._scratch[0] != len(program.arrays):
            self._scratch = len(program.arrays), program.size(Space.SCRATCH)
        cells, scratch = list(position), [0] * self._scratch[1]
        return _Path(program.sites, cells, scratch, replayed, chooser, trace, all_needs, [], [], [])

    def _execute(self, code: Callable[[], Any], path: _Path) -> Any:
        names = self._compiled[path.tracing].names
        outer = names.get("path")  # a chooser may itself use this interpreter
        _bind(names, path)
        try:
            return code()
        except _Stop:
            return None
        finally:
            names["path"] = outer
            if outer is not None:
                _bind(names, outer)

    def _step(
        self,
        position: Position,
        entry: Entry,
        replayed: Sequence[Pick],
        chooser: Callable[[Choice], int | None],
        trace: bool,
        all_needs: bool,
    ) -> Step:
        path = self._path(position, replayed, chooser, trace, all_needs)
        self._execute(self._compiled[trace].entry(entry), path)
        after = None
        if not path.refusals and path.cut_by is None:
            after = tuple(path.cells)
            for slots in self._slots:
                if slots.differ(after, position):
                    slots.tidy(path.cells, position)
                    after = tuple(path.cells)
        picks, notes = tuple(path.picks), tuple(path.notes)
        return Step(entry, after, picks, notes, tuple(path.refusals), path.cut_by)


def _bind(names: dict[str, Any], path: _Path) -> None:
    names["path"], names["s"], names["t"] = path, path.cells, path.scratch
    names["choose"], names["mark"], names["cut"] = path.choose, path.mark, path.cut
    names["refuse"], names["offered"] = path.refuse, path.offered


class _Branches:
    """Depth-first enumeration of paths, by running again with the last open choice changed."""

    def __init__(self, narrow: Narrower | None) -> None:
        self.picks: list[Pick] = []
        self._untried: list[list[Pick]] = []
        self._narrow = narrow

    def open(self, choice: Choice) -> int | None:
        options = choice.options if self._narrow is None else self._narrow(choice)
        if not options:
            return None
        site, who, offered, weights, shows = choice[:5]
        total = sum(weights[each] for each in offered)
        untried = [Pick(site, who, o, shows(o), offered, int(weights[o]), total) for o in options]
        untried.reverse()
        self.picks.append(untried.pop())
        self._untried.append(untried)
        return options[0]

    def advance(self) -> bool:
        while self._untried and not self._untried[-1]:
            self._untried.pop()
            self.picks.pop()
        if self._untried:
            self.picks[-1] = self._untried[-1].pop()
        return bool(self._untried)
