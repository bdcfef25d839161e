"""Comparing two sides of a fork. A bound is the model's, so what lies past it has the last word."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ....grammar.core import Entry, Position, Role, Site
from ....grammar.errors import RulesError
from ....grammar.model import Game
from ...engine.interpreter import Choice, Chooser, Interpreter, Pick, Step
from ..compare import THOROUGH, Comparison, Difference, Run, compare
from .rewriting import rewritten, without_tops
from .room import Roomier

_ROOM, _ROOMY_PATHS = 4, 200


class Side(NamedTuple):
    """The paths that make the `earlier` choices, then take `option`, and then `then` when due."""

    position: Position
    earlier: tuple[Pick, ...]
    option: int | None = None
    then: tuple[Site, int] | None = None

    @property
    def prefix(self) -> tuple[int, ...]:
        made = tuple(pick.option for pick in self.earlier)
        return made if self.option is None else (*made, self.option)


class Sides:
    def __init__(self, game: Game, interpreter: Interpreter) -> None:
        self._game, self._interpreter = game, interpreter
        self.spent = 0

    def compare(self, step: Step, own: Side, other: Side, most: int) -> Comparison:
        """`step` is a path of `own`'s, or would be but for `then`."""
        found = self._in(self._interpreter, step, own, other, most)
        if _turns_on(found, ("number", "pile", "term")):
            found = self._in(self._wide, step, own, other, most)
        if _turns_on(found, ("field", "depth", "laps")):
            found = self._with_more_room(found, step, own, other, most)
        if found.difference is None:
            return found
        return replace(found, difference=_as_offered(found.difference, step.entry))

    def _in(
        self, interpreter: Interpreter, step: Step, own: Side, other: Side, most: int
    ) -> Comparison:
        runs = [self._run(interpreter, step.entry, side) for side in (own, other)]
        found = compare(runs[0], runs[1], most, step.picks[len(own.prefix) :])
        self.spent += found.paths
        return found

    def _run(self, interpreter: Interpreter, entry: Entry, side: Side) -> Run:
        entry = interpreter.program.entries[self._game.program.entries.index(entry)]
        return Run.of(self._game, interpreter, side.position, entry, side.prefix, side.then)

    def _with_more_room(
        self, found: Comparison, step: Step, own: Side, other: Side, most: int
    ) -> Comparison:
        """It is shown by paths of the game itself, as far as they go."""
        if most < THOROUGH:
            return replace(found, verdict="undecided", difference=None)
        if self._roomy is None:
            return found
        roomier, interpreter = self._roomy
        entry = interpreter.program.entries[self._game.program.entries.index(step.entry)]
        paths = [self._path(step, side) for side in (own, other)]

        def run(side: Side, path: Step) -> Run:
            position, fixed = roomier.position(side.position), path.picks[: len(side.prefix)]
            later = (p for p in path.picks[len(fixed) :] if side.then and p.site is side.then[0])
            swapped = [pick for pick in [next(later, None)] if pick]

            def play(choose: Chooser) -> Step:
                follower = roomier.follower([*fixed, *swapped])

                def follow(choice: Choice) -> int:
                    option = follower.option(choice)
                    return choose(choice) if option is None else option

                return interpreter.run(position, entry, follow)

            return Run(roomier.game, play)

        larger = compare(run(own, paths[0]), run(other, paths[1]), _ROOMY_PATHS)
        self.spent += larger.paths
        if larger.same:
            return replace(found, verdict="same", difference=None)
        if larger.difference and not found.difference:
            difference = Difference("cut", paths[0], paths[1])
            return replace(found, verdict="different", difference=difference)
        return found

    def _path(self, step: Step, side: Side) -> Step:
        run = self._run(self._interpreter, step.entry, side)
        return run.play(lambda choice: choice.options[0])

    @cached_property
    def _wide(self) -> Interpreter:
        return Interpreter(rewritten(self._game.program, without_tops))

    @cached_property
    def _roomy(self) -> tuple[Roomier, Interpreter] | None:
        try:
            roomier = Roomier(self._game, _ROOM)
        except RulesError:
            return None
        return roomier, Interpreter(rewritten(roomier.game.program, without_tops))


def _turns_on(found: Comparison, kinds: tuple[str, ...]) -> bool:
    if found.difference is not None and found.difference.how != "cut":
        return False
    return any(cut.bound and cut.bound.kind in kinds and not cut.fault for cut in found.cuts)


def _as_offered(found: Difference, entry: Entry) -> Difference:
    """Where one path's arguments are not on offer on the other side, that side refuses it."""
    one, other = (path._replace(entry=entry) for path in (found.one, found.other))
    ours, theirs = ([p for p in s.picks if p.site.role is Role.ARGUMENT] for s in (one, other))
    alike = [p.values for p in ours] == [p.values for p in theirs]
    if found.how == "result" and not (alike or one.refusals or other.refusals):
        if found.lacking == "one":
            one = one._replace(position=None, refusals=(theirs[0].site,))
        else:
            other = other._replace(position=None, refusals=(ours[0].site,))
    return replace(found, one=one, other=other)
