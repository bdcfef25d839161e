"""Making a move again with rules, keywords or state switched off, to see what each one does."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ...grammar.core import Array, Entry, Position, Role
from ..engine.interpreter import Choice, Note, Pick, Step
from ..positions import Notation

_SIDES = 6  # of forks that the model did not pass


@dataclass(frozen=True, slots=True)
class Factor:
    """Something that can be switched off."""

    rules: tuple[str, ...] = ()
    printed: tuple[tuple[Array, int, int], ...] = ()  # cells of the card tables, and their blanks
    state: tuple[int, ...] = ()  # cells of the position, which are cleared


@dataclass(frozen=True, slots=True)
class Outcome:
    """How a move turns out, once any action that it leaves waiting has been resolved."""

    steps: tuple[Step, ...]  # the move as like the model as may be, and then those resolutions
    ends: frozenset[Position]  # over the sides of any new fork; if refused, as without the move

    @property
    def legal(self) -> bool:
        return not self.steps[0].refusals

    @property
    def cut(self) -> bool:
        return any(step.cut is not None for step in self.steps)

    @property
    def waited(self) -> bool:
        return self.legal and len(self.steps) > 1

    @property
    def notes(self) -> list[Note]:
        return [note for step in self.steps for note in step.notes]

    def narrowed(self, other: Outcome) -> Pick | None:
        """A player's choice that both come to, with other options."""
        theirs = {p.site: p.options for p in reversed(other.steps[0].picks)}
        ours = {p.site: p for p in reversed(self.steps[0].picks) if p.site.role is Role.PLAYER}
        return next(
            (p for site, p in ours.items() if theirs.get(site, p.options) != p.options), None
        )

    def differs(self, other: Outcome) -> bool:
        return (self.legal, self.ends) != (other.legal, other.ends) or bool(self.narrowed(other))


class Trials:
    def __init__(self, notation: Notation) -> None:
        self.game, self.interpreter = notation.game, notation.interpreter
        self.work = 0  # in the units of `cost`
        self._zones = notation.table.zones
        self._numbers = {name: number for number, name in enumerate(self.game.rules)}
        self._resolve = next((e for e in self.game.program.entries if e.kind == "resolve"), None)

    def outcome(self, before: Position, model: Step, *off: Factor) -> Outcome:
        cleared = {cell for factor in off for cell in factor.state}
        if cleared:
            before = tuple(0 if n in cleared else value for n, value in enumerate(before))
        sides: list[tuple[Step, ...]] = []
        waiting: list[tuple[int, ...]] = [()]
        with self.switched_off(*off):
            while waiting and len(sides) < _SIDES:
                sides.append(
                    self._settled(before, model, _Mimic(self, model.picks, waiting.pop(0), waiting))
                )
        ends = (next((s.position for s in side[::-1] if s.position), before) for side in sides)
        return Outcome(sides[0], frozenset(map(self.interpreter.tidy, ends) if cleared else ends))

    def follow(self, before: Position, model: Step, entry: Entry | None = None) -> Step:
        """The move most like the model, traced, and with every need that refuses it."""
        return self._run(before, entry or model.entry, _Mimic(self, model.picks, (), []))

    @contextmanager
    def switched_off(self, *off: Factor) -> Iterator[None]:
        switches = self.game.switches
        assert switches is not None
        tables: dict[Array, list[int]] = {}
        for factor in off:
            rules = ((switches, self._numbers[name], 0) for name in factor.rules)
            for array, cell, blank in (*factor.printed, *rules):
                tables.setdefault(array, list(array.initial))[cell] = blank
        self.interpreter.use_tables({array: tuple(cells) for array, cells in tables.items()})
        try:
            yield
        finally:
            self.interpreter.use_tables({})

    def _run(self, before: Position, entry: Entry, mimic: _Mimic) -> Step:
        step = self.interpreter.run(before, entry, mimic.choose, trace=True, all_needs=True)
        self.work += cost(step)
        return step

    def _settled(self, before: Position, model: Step, mimic: _Mimic) -> tuple[Step, ...]:
        steps = [self._run(before, model.entry, mimic)]
        position, waiting = steps[0].position or before, self.game.waiting
        for _ in range(2 * waiting.depth if waiting else 0):
            if steps[-1].cut or self._resolve not in self.interpreter.entries(position):
                break
            assert self._resolve is not None
            steps.append(self._run(position, self._resolve, mimic))
            position = steps[-1].position or position
        return tuple(steps)

    def gist(self, pick: Pick | Choice, values: Sequence[int]) -> tuple[int, ...]:
        """An option without its card's slot, which changes as other cards come and go."""
        types = pick.site.types
        zone = self._zones.get(values[1]) if types and types[0].form == "card" else None
        if zone is None or zone.form == "pile":
            return tuple(values)
        return (values[0], values[1], values[2] // zone.size, *values[3:])


def cost(step: Step) -> int:
    """A measure of the time that a traced move takes, which is the same on every machine."""
    return 25 + len(step.notes) + 4 * len(step.picks)


class _Mimic:
    """Chooses as the model did. At a fork that is new it takes `sides`, and notes the others."""

    def __init__(
        self,
        trials: Trials,
        picks: Sequence[Pick],
        sides: tuple[int, ...],
        waiting: list[tuple[int, ...]],
    ) -> None:
        self._trials, self._picks = trials, list(picks)
        self._sides, self._waiting = sides, waiting
        self._taken: tuple[int, ...] = ()

    def choose(self, choice: Choice) -> int:
        site, options = choice.site, choice.options
        if site.group:
            return self._as_many(choice)
        pick = next((each for each in self._picks if each.site is site), None)
        if pick is not None:
            self._picks.remove(pick)
            if pick.option in options and choice.shows(pick.option) == pick.values:
                return pick.option
            gist = self._trials.gist(pick, pick.values)
            for option in options:
                if self._trials.gist(choice, choice.shows(option)) == gist:
                    return option
            if site.role is Role.ARGUMENT:
                fewer = site.types[0].form == "number"
                return options[-1] if fewer else None  # type: ignore[return-value]
        if site.role is not Role.FORK or len(options) == 1:
            return options[0]
        depth = len(self._taken)
        if depth >= len(self._sides):
            self._waiting += [(*self._taken, other) for other in options[1:]]
        self._taken += (self._sides[depth] if depth < len(self._sides) else options[0],)
        return self._taken[-1]

    def _as_many(self, choice: Choice) -> int:
        card = choice.shows(choice.options[0])[:-1]
        own = (p.values[-1] for p in self._picks if p.site is choice.site and p.values[:-1] == card)
        count = next(own, 0)
        return min(choice.options, key=lambda option: abs(choice.shows(option)[-1] - count))


def named_cards(step: Step) -> list[tuple[int, ...]]:
    """The cards that the move's choices pick, and that its events are about."""
    found: dict[tuple[int, ...], None] = {}
    for note in step.notes:
        site, values = note.site, note.values
        if site.role not in (Role.ARGUMENT, Role.PLAYER, Role.RAISED):
            continue
        if site.group and not values[-1]:
            continue
        starts = itertools.accumulate((kind.width for kind in site.types), initial=0)
        for kind, start in zip(site.types, starts, strict=False):
            if kind.form == "card" and values[start : start + 1] > (0,):
                found[values[start : start + 3]] = None
    return list(found)
