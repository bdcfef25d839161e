"""The questions that the solver answers about a game."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from ..grammar import core
from ..grammar.core import Entry, Expr, Position, Role, Site
from ..grammar.model import Game
from . import differences, goals, optima
from .bounds import NO_BOUNDS
from .claims import trait_of
from .code import Subject
from .context import Context, room
from .facts import Fact
from .focus import focus_on, needed
from .formula import Formula
from .goals import ANYTHING, AllOf, Given, Goal, Passed
from .invariants import Invariants
from .isolation import never_reached
from .ladder import Found, Ladder, Posed
from .logic import Value
from .model import Model
from .replaying import Contrast, Machine, Replayer
from .results import Difference, Impossible, Optimum, Result, Unknown, Witness
from .scales import BLIND, COUNTING, FULL, INFORMED, LEAN, MEDIUM, ROUGH, SMALL, Scale
from .standing import Answer, Challenge, Way
from .stuck import pose_stuck
from .supply import card_makers
from .terms import Terms
from .witnesses import other_than, path_in, witness
from .work import Spent, Undecided, Work

Subjects = Entry | Sequence[Entry] | Expr | None
Compared = Difference | Impossible | Unknown

_RARE = Role.FAULT, Role.CASCADE  # sites that a function alone often rules out
SCALES = BLIND, LEAN, INFORMED, SMALL, ROUGH, MEDIUM, FULL, COUNTING
_UNMET = BLIND, INFORMED  # these show only that some site is never come to
QUICK_SCALES = BLIND, LEAN, SMALL

_QUESTION = 400_000  # work, some ten seconds


class Solver:
    """`subject` is what is executed: entries, an expression, or with None every entry.

    With `reachable`, only positions that keep the invariants count. Without `prove`, nothing dearer
    than a search among few cards is tried. `effort` scales every budget. A proof does without the
    bounds that are `ignored` where it can; a witness is then of no use. Without `contrast`, no
    difference is confirmed. `samples` gives positions of real play, which spare the solver false
    guesses at invariants.
    """

    def __init__(
        self,
        game: Game,
        machine: Machine,
        effort: float = 1.0,
        stop: Callable[[], bool] = bool,
        ignored: Set[Site] = NO_BOUNDS,
        contrast: Contrast | None = None,
        samples: Callable[[], Iterable[Position]] = tuple,
    ) -> None:
        self.game, self._samples = game, samples
        self._granted: list[Position] = []  # that no invariant may rule out
        terms = Terms()
        self._context = Context(game, terms, Work(terms, effort, stop), ignored)
        self._replayer = Replayer(machine, self._context.work, contrast)

    @property
    def spent(self) -> int:
        """The work done so far, by which a caller's `stop` can ration it."""
        return self._context.work.done

    def take_turn(self, allowance: int, most: int) -> None:
        """No step is begun once `allowance` more is spent, and one is broken off at `most`.

        A question then comes back `starved`.
        """
        work = self._context.work
        work.pause, work.break_off = self.spent + allowance, self.spent + most

    def piles_never_full(self) -> list[Site]:
        """A pile has room for all that setup deals from the box, so only cards that play makes, or
        that deck lists bring, can fill it."""
        game, code, makers = self.game, self._context.code, card_makers(self.game)
        moves = (entry for entry in game.program.entries if entry.kind != "setup")
        made = any(makers & code.footprint(entry).sites for entry in moves)
        lists = game.zones.get("decklist")
        listed = max(lists.array.high, default=0) * lists.holder.count if lists else 0
        return [
            zone.array.limit
            for zone in game.zones.values()
            if zone.form == "pile" and zone.array.limit
            if zone is lists or (not made and min(zone.array.high, default=0) >= listed)
        ]

    def find(
        self,
        goal: Goal,
        subject: Subjects = None,
        *,
        given: Given | None = None,
        reachable: bool = True,
        prove: bool = True,
        shrink: bool = True,
        blind: bool = True,
    ) -> Result:
        """With `blind`, a proof is first tried that does without what the piles hold."""
        parts = goal.goals if isinstance(goal, AllOf) else (goal,)
        reachable = reachable and given is None
        with self._question():
            if goals.Stuck() in parts:
                rest = AllOf(*(part for part in parts if part != goals.Stuck()))
                stuck = partial(pose_stuck, self._context, self._replayer, rest, given)
                ladder = self._ladder(lambda _, scale: stuck(scale), reachable, prove, shrink)
                return self._climb((goal, given), ladder, [None])
            ladder = self._ladder(partial(self._pose, goal, given), reachable, prove, shrink)
            subjects = self._subjects(subject, goal, ladder, isolate=given is None)
            blind = blind and bool(needed(goal)) and not given
            return self._climb((goal, given), ladder, subjects, blind)

    def holds(self, condition: Expr) -> Result:
        """A position where it is true, or a proof that play never comes to one."""
        with self._question():
            goal = goals.Before(condition)
            found = self._climb(goal, self._ladder(partial(self._pose, goal, None), True), [None])
            if isinstance(found, Impossible) or not self._from_setup():
                return found
            trait = partial(trait_of, self._context, "the condition holds", condition)
            never = Fact(self._context.once(("condition", condition), trait))
            try:
                self._context.work.allow(_QUESTION)
                return self._guesses().prove([never]) or found
            except Undecided:
                return found
            except Spent as why:
                return found if isinstance(found, Witness) else Unknown(str(why), starved=True)

    def exception(
        self,
        answer: Answer,
        given: Given,
        kept: Expr,
        differs: Callable[[Position], bool],
        *,
        after: Sequence[Way] = (),
        reachable: bool = True,
    ) -> Result:
        """A position of `given` that keeps `kept` and the invariants, where the answer fails.

        Invariants that the given position breaks are dropped, or they would prove anything.
        """

        def pose(_: Subject, scale: Scale) -> Posed[Witness]:
            return Challenge(self._context, scale, answer, given, kept, differs, (*after,)).posed()

        self._granted.append(given.position)
        with self._question():
            return self._climb(pose, self._ladder(pose, reachable, shrink=False), [None])

    def fork(
        self,
        sites: Site | Iterable[Site],
        subject: Subjects = None,
        *,
        goal: Goal = ANYTHING,
        reachable: bool = True,
        prove: bool = True,
    ) -> Compared:
        """Whether the sides of the forks that follow these faults end differently."""
        met = Passed(sites)
        subjects = {site.subject for site in met.sites if site.role is Role.FAULT}
        forks = frozenset(
            site
            for site in self.game.program.sites
            if site.role is Role.FORK and (site in met.sites or site.subject in subjects)
        )
        goal = AllOf(met, goal)
        with self._question():
            apart = partial(
                differences.pose_fork, self._context, self._replayer, met.sites, forks, goal
            )
            reached = partial(self._pose, goal, None)

            def pose(subject: Subject, scale: Scale) -> Posed[Any]:
                """The cheapest proof is that the fork is never met."""
                return (reached if scale in _UNMET else apart)(subject, scale)

            ladder = self._ladder(pose, reachable, prove)
            return self._climb(("fork", goal), ladder, self._subjects(subject, goal, ladder), True)

    def readings(
        self,
        ambiguity: str,
        subject: Subjects = None,
        *,
        between: tuple[int, int] | None = None,
        goal: Goal = ANYTHING,
        reachable: bool = True,
        prove: bool = True,
    ) -> Compared:
        context, array = self._context, self.game.ambiguities[ambiguity].array
        with self._question():
            pose = partial(differences.pose_readings, context, self._replayer, array, between, goal)
            ladder = self._ladder(pose, reachable, prove)
            subjects = self._subjects(subject, goal, ladder)
            subjects = [each for each in subjects if array in context.code.footprint(each).reads]
            return self._climb((array, between, goal), ladder, subjects)

    def versus(
        self, other: Solver, entry_name: str, *, reachable: bool = True, prove: bool = True
    ) -> Compared:
        """Whether a move plays differently in another version, from this version's positions."""
        entries = [
            next((entry for entry in each.game.program.entries if entry.name == entry_name), None)
            for each in (self, other)
        ]
        if entries[0] is None or entries[1] is None:
            return Unknown(f"only one version has {entry_name}")
        with self._question():
            sides = (self._context, self._replayer), (other._context, other._replayer)
            pose = partial(differences.pose_versions, *sides, entries[1])
            return self._climb(other, self._ladder(pose, reachable, prove), entries[:1])

    def optimise(
        self,
        which: Literal["most", "least"],
        expr: Expr,
        subject: Subjects = None,
        goal: Goal = ANYTHING,
        *,
        at: Passed | Literal["after"] | None = None,
        given: Given | None = None,
        reachable: bool = True,
    ) -> Optimum | Impossible | Unknown:
        """With no subject and no `at`, it is over positions and no move is made."""
        if subject is None and at is None:
            subject = core.Const(0)

        def find(wanted: Goal, shrink: bool) -> Result:
            asked = AllOf(goal, wanted), subject
            return self.find(*asked, given=given, reachable=reachable, shrink=shrink, blind=False)

        ran = None if isinstance(subject, Entry | Sequence) else subject
        return optima.Objective(self._replayer, which, expr, at, ran).best(find)

    @contextmanager
    def _question(self) -> Iterator[None]:
        self._context.work.allow(_QUESTION)
        with room():
            yield

    def _subjects(
        self, subject: Subjects, goal: Goal, ladder: Ladder[Any], isolate: bool = True
    ) -> list[Subject]:
        """Those that could meet the goal."""
        context = self._context
        subjects: list[Subject] = [*self.game.program.entries]
        if subject is not None:
            subjects = [*subject] if isinstance(subject, Sequence) else [subject]
        for sites in needed(goal):
            left = set(sites)
            with suppress(Spent):  # the ladder's first step then says so
                for site in sorted(sites, key=lambda site: site.id):
                    rare = isolate and site.role in _RARE
                    if rare and (bounds := never_reached(context, site)) is not None:
                        left.remove(site)
                        ladder.bounds |= bounds
            subjects = [s for s in subjects if not left.isdisjoint(context.code.footprint(s).sites)]
        return subjects

    def _guesses(self) -> Invariants:
        context, replayer = self._context, self._replayer
        guesses = context.once("invariants", lambda: Invariants(context, replayer, self._samples()))
        guesses.observe(self._granted)
        self._granted.clear()
        return guesses

    def _from_setup(self) -> bool:
        """A scope that starts from a position of its own need not keep what setup establishes."""
        scope = self.game.scopes.get(self.game.options.scope or "")
        return not (scope and scope.given)

    def _invariants(self, subject: Subject) -> Invariants | None:
        if not self._from_setup() or (
            isinstance(subject, Entry) and subject.kind in ("setup", "deck")
        ):
            return None
        return self._guesses()

    def _ladder(
        self,
        pose: Callable[[Subject, Scale], Posed[Found]],
        reachable: bool,
        prove: bool = True,
        shrink: bool = True,
    ) -> Ladder[Found]:
        invariants = self._invariants if reachable else _no_invariants
        return Ladder(self._context, pose, invariants, prove, shrink)

    def _climb(
        self, key: Hashable, new: Ladder[Found], subjects: Sequence[Subject], blind: bool = False
    ) -> Found | Impossible | Unknown:
        """A question that was asked before goes on from the step that it had come to."""
        ladder = self._context.once(
            (key, *subjects, new.invariants, new.prove, new.shrink), lambda: new
        )
        scales: Sequence[Scale] = SCALES if ladder.prove else QUICK_SCALES
        if self._context.bounds.ignored:
            scales = BLIND, ROUGH
        if subjects == [self.game.deck_rules] and self.game.deck_rules:
            scales = (COUNTING,)
        return ladder.climb(subjects, [s for s in scales if blind or s not in _UNMET])

    def _pose(
        self, goal: Goal, given: Given | None, subject: Subject, scale: Scale
    ) -> Posed[Witness]:
        context, replayer = self._context, self._replayer
        board = context.board(scale, subject, given)
        focus = focus_on(
            goal, scale not in (FULL, COUNTING), lambda e: context.code.footprint(e).reads
        )
        if scale.rough and scale.facts:
            focus = replace(focus, arrays=focus.arrays | context.deciding)
        run = context.run(subject, board, scale, focus)
        formula = Formula(context, run, scale)
        flag = formula.of(goal)

        def confirm(model: Model) -> tuple[Witness | None, Value]:
            with replayer.printed(board.printed(model)):
                path = path_in(replayer, board, subject, run, model, goal)
            if path is None:
                return None, other_than(board, model, run)
            return witness(board, subject, model, path, flag, run.limits), 1

        free_decks = given is not None or subject is self.game.deck_rules
        decks = () if free_decks else context.legal_decks(board)
        return Posed(board, flag, formula.runs, confirm, decks)


def _no_invariants(_: Subject) -> None:
    return None
