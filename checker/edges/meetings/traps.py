"""Where one rule demands a move, and another forbids every move that would meet the demand."""

from __future__ import annotations

from functools import cached_property
from itertools import islice

from ....grammar.core import Role
from ...engine.interpreter import Step
from ..trials import Factor, Undecided
from .relations import Finder, Key, Meeting, refusers

_MOVES = 60  # paths of each action that are tried


class Traps:
    """The finder's move is one that is refused: as a rule, ending the turn."""

    def __init__(self, finder: Finder) -> None:
        self._finder, self._analysis = finder, finder.analysis

    @cached_property
    def forbidding(self) -> dict[str, None]:
        """The rules that refuse other actions here. None, unless the player may be cornered."""
        step, interpreter = self._finder.step, self._analysis.interpreter
        plain = not any(pick.site.role is Role.ARGUMENT for pick in step.picks)
        if not step.refusals or not (plain or (not self._can_pass and self._is_stuck)):
            return {}
        entries = (e for e in interpreter.entries(self._finder.before) if e is not step.entry)
        tried = (
            path
            for entry in entries
            for path in islice(
                interpreter.successors(self._finder.before, entry, trace=True, refused=True), 6
            )
        )
        return {name: None for path in tried if path.refusals for name in refusers(path)}

    def meeting(self, key: Key, demand: Factor, ban: Factor) -> Meeting | None:
        finder = self._finder
        if not finder.without(demand).legal or finder.without(ban).legal:
            return None
        allowed = {(step.entry, step.choices) for step in self._moves()}
        freed = [step for step in self._moves(ban) if (step.entry, step.choices) not in allowed]
        if not self._is_stuck:
            freed = [step for step in freed if self._is_way_out(step)]
        if not freed or any(map(self._is_way_out, self._moves())):
            return None
        key = key._replace(detail=("no move is left",) * self._is_stuck)
        trials = self._analysis.trials
        banned = trials.outcome(finder.before, freed[0])
        without = finder.without(demand), trials.outcome(finder.before, freed[0], ban)
        return Meeting(key, finder.both, without, banned=banned)

    @property
    def _can_pass(self) -> bool:
        """A quick look: some move here needs nothing and picks nothing."""
        entries = self._analysis.interpreter.entries(self._finder.before)
        return not self._analysis.free_moves.isdisjoint(entries)

    @cached_property
    def _is_stuck(self) -> bool:
        return self._analysis.trials.is_stuck(self._finder.before)

    def _moves(self, *off: Factor) -> list[Step]:
        trials = self._analysis.trials
        with trials.switched_off(*off):
            steps, whole = trials.moves(self._finder.before, _MOVES)
        if not whole:
            raise Undecided
        return [step for step in steps if not step.refusals]

    def _is_way_out(self, step: Step) -> bool:
        """After it the refused move is allowed, or no longer called for."""
        after, model, analysis = step.position, self._finder.step, self._analysis
        if after is None or model.entry not in analysis.interpreter.entries(after):
            won = analysis.game.variable("won", "player").array.offset
            turn = self._finder.before[analysis.turn]
            return after is not None and (not after[analysis.over] or bool(after[won + turn]))
        return not analysis.trials.follow(after, model).refusals
