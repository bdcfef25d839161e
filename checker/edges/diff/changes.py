"""Fuzzing one version for moves that go differently in the other, and writing them up."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal

from ....grammar.core import Position, Role
from ...engine.budget import Budget
from ...engine.interpreter import Choice, Step
from ...explain.english import listed, quoted, sentence, spaced
from ...search.compare import QUICK, THOROUGH
from ...search.fuzzer import Fuzzer
from ...search.reach import reach
from ...search.routes import Goal, Route
from ...search.shrink import shrink
from ...search.shrink_position import shrink_position
from ..accounts import decider, happens, without_common
from ..labels import by_kind
from ..results import Change
from ..survey import varied
from .moves import NOT_OFFERED, Comparer, Parting

Side = Literal["old", "new"]

_PATHS = 2 * QUICK  # of a move in each version, at a first look: enough for a d20
_SHRINKING, _REACHING = 60, 200_000  # tests of a shorter play, and moves of the fuzzer
_SAMPLES, _SAMPLE_MOVES = 300, 6  # positions, and the moves of each action that are tried there


class Changes:
    def __init__(self, comparer: Comparer, side: Side, seed: int, budget: Budget) -> None:
        self._comparer, self._side, self._budget = comparer, side, budget
        self._here = here = comparer.here
        self._cards = [card.kind for card in here.game.cards if card.name in comparer.cards]
        labels = by_kind([kind * (kind in self._cards) for kind in range(len(here.game.cards) + 1)])
        start = here.notation.start()
        given = None if start == here.game.program.blank() else start
        self._fuzzer = Fuzzer(here.game, seed, budget, given, None, labels, None, here.interpreter)

    def search(self, work: int) -> list[Change]:
        """The fuzzer tries as many moves as there are units of the interpreter's work."""
        comparer, trials, fuzzer = self._comparer, self._here.trials, self._fuzzer
        fuzzer.run(work // (2 if self._cards else 1))
        for kind in self._cards:
            fuzzer.run(work // 2 // len(self._cards), favour=[kind])
        leads: dict[frozenset[str], tuple[Route, bool]] = {}
        end, edits = trials.work + work, {*comparer.rules, *comparer.cards}
        for before, step, route in self._candidates():
            alone = {name for cause in leads if len(cause) == 1 for name in cause}
            if trials.work >= end or self._budget.spent() or (alone and alone >= edits):
                break
            parting = comparer.parting(before, step, _PATHS)
            if parting and parting.cause not in leads:
                leads[parting.cause] = (route(), False) if route else (Route(before, (step,)), True)
        plain = (cause for cause in leads if not any(other < cause for other in leads))
        return [change for cause in plain if (change := self.change(*leads[cause]))]

    def _candidates(self) -> Iterator[tuple[Position, Step, Callable[[], Route] | None]]:
        """Each sort of move, with changed rules and cards first, and then sampled positions."""
        every = self._fuzzer.finds()
        finds = [find for find in every if find.what == "fork"]  # errata settle these
        finds += varied(find for find in every if find.what in ("signature", "named"))
        edited = set(self._comparer.rules)
        finds.sort(
            key=lambda f: (
                f.kind not in self._cards
                and all(edited.isdisjoint((s.subject, *s.rules)) for s in f.sites)
            )
        )
        for find in finds:
            if (step := find.step()).position is not None:
                yield find.before, step, find.route
        for position in self._fuzzer.samples(_SAMPLES):
            steps, _ = self._here.trials.moves(position, _SAMPLE_MOVES, _arguments_only)
            yield from ((position, step, None) for step in steps if step.position)

    def change(self, route: Route, staged: bool) -> Change | None:
        """`staged` says that the route is one move, from a position that no play is known for."""
        comparer, before, model = self._comparer, route.positions[-1], route.steps[-1]
        most = _PATHS if comparer.parting(before, model, _PATHS) else THOROUGH
        if (first := comparer.parting(before, model, most)) is None:
            return None

        def parts(position: Position, step: Step) -> bool:
            found = comparer.parting(position, step, most)
            return found is not None and found.cause == first.cause

        goal = Goal(parts, entries=(model.entry.name,))
        if staged:
            played = reach(self._fuzzer, replace(goal, guides=(before,)), _REACHING, _SHRINKING)
        else:
            played = shrink(self._fuzzer, route, goal, _SHRINKING)
        before, model = (played or route).positions[-1], (played or route).steps[-1]
        if model.entry.kind != "setup":
            before = shrink_position(self._here.notation, before, lambda at: parts(at, model))
        return self._written(comparer.parting(before, model, most) or first, played)

    def _written(self, parting: Parting, played: Route | None) -> Change:
        notation, found, before = self._here.notation, parting.difference, parting.before[0]
        versions = self._here, self._comparer.there
        told = without_common(
            [
                "not allowed: no such move is offered"
                if NOT_OFFERED in step.refusals
                else happens(analysis, position, [step])
                for analysis, position, step in zip(
                    versions, parting.before, (found.one, found.other), strict=True
                )
            ]
        )
        if found.odds:
            end = happens(self._here, before, [found.one])
            told = [f"the odds are {odds} that {end}" for odds in found.odds]
        elif found.deciders:
            told = [
                f"{decider(a, who)} decides: {t}"
                for a, who, t in zip(versions, found.deciders, told, strict=True)
            ]
        old, new = told if self._side == "old" else told[::-1]
        names = listed([*parting.cards, *(quoted(spaced(name)) for name in parting.rules)])
        whole = found.how == "result" and found.one.position and found.one.entry.kind != "setup"
        move = (notation.write_move if whole else notation.write_action)(before, found.one)
        return Change(
            rules=parting.rules,
            cards=parting.cards,
            summary=sentence(f"the change to {names or 'a first value'} alters {quoted(move)}")
            + f" Old: {old}. New: {new}.",
            position="setup"
            if found.one.entry.kind == "setup"
            else notation.write_position(before, parting.rules),
            move=move,
            old=old,
            new=new,
            evidence="reached" if played else "possible",
            played_in=self._side,
            play=notation.write_play(played.start, played.steps) if played else None,
        )


def _arguments_only(choice: Choice) -> list[int]:
    """The last of a range first, since that is where limits lie."""
    return choice.options[::-1] if choice.site.role is Role.ARGUMENT else choice.options[:1]
