"""Making a move again with rules, keywords or state switched off, to see what each one does."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from ...grammar.core import Array, Entry, Position, Role, Site
from ...grammar.model import Game
from ..engine.cards import shows_card
from ..engine.interpreter import Choice, Chooser, Interpreter, Narrower, Note, Pick, Step
from ..search.compare import Difference, Run, compare
from ..search.mimic import Mimic, first_option

AT_WORK = (Role.APPLIED, Role.DEFEATED)

_PATHS = 24  # of each side of a comparison: enough for a d20
_STUCK_PATHS = 300


class Undecided(Exception):
    """Two outcomes have too many paths to compare, so nothing is said of the move."""


@dataclass(frozen=True, slots=True)
class Factor:
    """Something that can be switched off."""

    rules: tuple[str, ...] = ()
    printed: tuple[tuple[Array, int, int], ...] = ()  # cells of the card tables, and new values
    state: tuple[int, ...] = ()  # cells of the position, which are cleared

    def __bool__(self) -> bool:
        return bool(self.rules or self.printed or self.state)


@dataclass(eq=False)
class Outcome:
    """How a move turns out, once any action that it leaves waiting has been resolved."""

    trials: Trials
    before: Position
    model: Step
    off: tuple[Factor, ...]
    steps: tuple[Step, ...]  # the move as like the model as may be, and then those resolutions
    _compared: dict[object, Difference | None] = field(default_factory=dict)

    @property
    def legal(self) -> bool:
        return not self.steps[0].refusals

    @property
    def cut(self) -> bool:
        return any(step.cut is not None for step in self.steps)

    @property
    def waited(self) -> bool:
        return self.legal and len(self.steps) > 1

    @cached_property
    def end(self) -> Position:
        ends = (step.position for step in reversed(self.steps) if step.position)
        return next(ends, self.before)

    @cached_property
    def notes(self) -> list[Note]:
        return [note for step in self.steps for note in step.notes]

    @cached_property
    def at_work(self) -> dict[str, None]:
        """The rules that apply, lose or refuse, in order."""
        marks = (note.site for note in self.notes if note.site.role in AT_WORK)
        return {site.rules[0]: None for site in (*marks, *self.steps[0].refusals) if site.rules}

    def narrowed(self, other: Outcome) -> Pick | None:
        """A player's choice that both come to, with other options."""
        theirs = {p.site: p.options for p in reversed(other.steps[0].picks)}
        ours = {p.site: p for p in reversed(self.steps[0].picks) if p.site.role is Role.PLAYER}
        return next((p for s, p in ours.items() if theirs.get(s, p.options) != p.options), None)

    def differs(self, other: Outcome, ignored: Collection[int] = ()) -> bool:
        return self.difference(other, ignored) is not None

    def difference(self, other: Outcome, ignored: Collection[int] = ()) -> Difference | None:
        """The choices that both offer alike stay as the model made them. `ignored` are cells."""
        if (other, ignored) not in self._compared:
            opened = self._choices ^ other._choices
            if self.end == other.end and self.at_work.keys() != other.at_work.keys():
                # A rule that changes nothing on this roll may still change the odds.
                opened |= {each for each in self._choices if each[0].role is Role.CHANCE}
            sites = {each[0] for each in opened}
            runs = self._run(sites, ignored), other._run(sites, ignored)
            found = compare(*runs, _PATHS, self.steps[0].picks if sites else ())
            if found.verdict == "undecided":
                raise Undecided
            self._compared[other, ignored] = other._compared[self, ignored] = found.difference
        return self._compared[other, ignored]

    @cached_property
    def _choices(self) -> set[tuple[Site, int, int, int]]:
        picks = (pick for step in self.steps for pick in step.picks if _may_vary(pick.site))
        return {(p.site, p.who, len(p.options), p.total) for p in picks if len(p.options) > 1}

    def _run(self, opened: set[Site], ignored: Collection[int]) -> Run:
        trials = self.trials

        def play(choose: Chooser) -> Step:
            if opened.isdisjoint(each[0] for each in self._choices):
                return self.steps[-1] if self.legal else self.steps[0]

            def otherwise(choice: Choice) -> int:
                return choose(choice) if choice.site in opened else choice.options[0]

            made = trials.made(self.before, self.model, self.off, otherwise, opened.__contains__)
            return made[0] if made[0].refusals else made[-1]

        def result(step: Step) -> Position:
            cells = list(step.position or ())
            for cell in ignored:
                cells[cell] = 0
            return trials.interpreter.tidy(cells) if ignored else tuple(cells)

        return Run(trials.game, play, result)


def _may_vary(site: Site) -> bool:
    """Other arguments make another move, and the cards that are drawn are the same in each."""
    drawn = site.role is Role.CHANCE and shows_card(site)
    return site.role is not Role.ARGUMENT and not drawn and not site.group


class Trials:
    def __init__(self, game: Game, interpreter: Interpreter) -> None:
        self.game, self.interpreter = game, interpreter
        self.work = 0  # marks and choices passed: a measure of time that is the same everywhere
        self._numbers = {name: number for number, name in enumerate(game.rules)}
        self._resolve = next((e for e in game.program.entries if e.kind == "resolve"), None)

    def outcome(self, before: Position, model: Step, *off: Factor) -> Outcome:
        if cleared := {cell for factor in off for cell in factor.state}:
            before = tuple(0 if n in cleared else value for n, value in enumerate(before))
        steps = self.made(before, model, off)
        if cleared and (end := steps[-1].position):
            steps = (*steps[:-1], steps[-1]._replace(position=self.interpreter.tidy(end)))
        return Outcome(self, before, model, off, steps)

    def follow(self, before: Position, model: Step, entry: Entry | None = None) -> Step:
        """The move most like the model, traced, and with every need that refuses it."""
        return self._run(before, entry or model.entry, Mimic(self.game, model.picks))

    def moves(
        self, position: Position, most: int, narrow: Narrower | None = None
    ) -> tuple[list[Step], bool]:
        """The first paths of each entry, refused ones too, and whether those are all."""
        steps, whole = list[Step](), True
        for entry in self.interpreter.entries(position):
            paths = self.interpreter.successors(position, entry, narrow=narrow, refused=True)
            steps += itertools.islice(paths, most)
            whole = whole and next(paths, None) is None
        self.work += sum(map(cost, steps))
        return steps, whole

    def is_stuck(self, position: Position) -> bool:
        for most in (1, _STUCK_PATHS):
            steps, whole = self.moves(position, most)
            if not all(step.refusals for step in steps):
                return False
        return whole

    def made(
        self,
        before: Position,
        model: Step,
        off: tuple[Factor, ...],
        otherwise: Chooser = first_option,
        opened: Callable[[Site], bool] = lambda _: False,
    ) -> tuple[Step, ...]:
        mimic = Mimic(self.game, model.picks, otherwise, lambda site: not opened(site))
        with self.switched_off(*off):
            steps = [self._run(before, model.entry, mimic)]
            position, waiting = steps[0].position or before, self.game.waiting
            for _ in range(2 * waiting.depth if waiting else 0):
                due = self._resolve in self.interpreter.entries(position)
                if self._resolve is None or steps[-1].cut or not due:
                    break
                steps.append(self._run(position, self._resolve, mimic))
                position = steps[-1].position or position
        return tuple(steps)

    @contextmanager
    def switched_off(self, *off: Factor) -> Iterator[None]:
        tables: dict[Array, list[int]] = {}
        for factor in off:
            assert self.game.switches is not None
            rules = ((self.game.switches, self._numbers[name], 0) for name in factor.rules)
            for array, cell, value in (*factor.printed, *rules):
                tables.setdefault(array, list(array.initial))[cell] = value
        self.interpreter.use_tables({array: tuple(cells) for array, cells in tables.items()})
        try:
            yield
        finally:
            self.interpreter.use_tables({})

    def _run(self, before: Position, entry: Entry, mimic: Mimic) -> Step:
        step = self.interpreter.run(before, entry, mimic.choose, trace=True, all_needs=True)
        self.work += cost(step)
        return step


def cost(step: Step) -> int:
    return 50 + len(step.notes) + 10 * len(step.picks)


def named_cards(step: Step) -> list[tuple[int, ...]]:
    """The cards that a traced move's choices pick, its events are about, or whose text it runs."""
    found: dict[tuple[int, ...], None] = {}
    for site, values, _ in step.notes:
        named = site.role in (Role.ARGUMENT, Role.PLAYER, Role.RAISED)
        if not (named or site.names == ("this",)) or (site.group and not values[-1]):
            continue
        starts = itertools.accumulate((kind.width for kind in site.types), initial=0)
        for kind, start in zip(site.types, starts, strict=False):
            if kind.form == "card" and values[start : start + 1] > (0,):
                found[values[start : start + 3]] = None
    return list(found)


def text_begun(outcome: Outcome) -> set[int]:
    """The kinds of card whose text is at work."""
    runs = (n for n in outcome.notes if n.site.role is Role.BEGIN and n.site.names == ("this",))
    return {note.values[0] for note in runs}
