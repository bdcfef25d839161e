"""Where the rules can be taken more than one way, and what follows from trying every way.

A question is worked out once for each *stance*: one side of every doubt that it meets. A side is
kept for the whole question, so that several moves hang together.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from ....grammar.core import Position, Role, Site
from ....grammar.model import Game
from ...engine.interpreter import Choice, Note
from ..verdict import DEPENDS, DISCRETION, UNKNOWN, UNSPECIFIED, Reply

Found = TypeVar("Found")

# What an answer becomes when the sides of a doubt part on it. Anything else makes it depend.
_OPENS = {"todo": UNKNOWN, "gap": UNSPECIFIED, "referee": DISCRETION}
_SMALL = 16  # sides


@dataclass(eq=False, slots=True)
class Doubt:
    """An ambiguity, or a term that the rules do not settle for some arguments."""

    subject: str
    cause: str  # "reading", "referee" or a kind of fault
    sides: int
    rules: tuple[str, ...]
    site: Site | None = None
    shown: list[tuple[int, ...]] = field(default_factory=list)  # for each side
    backers: dict[int, str] = field(default_factory=dict)  # the rule that gives each value

    @property
    def wants_trace(self) -> bool:
        return self.cause in ("", "conflict", "mismatch") and not self.backers

    @property
    def opens(self) -> str:
        return opening(self.cause)


def opening(cause: str) -> str:
    return _OPENS.get(cause, DEPENDS)


Sides = dict[Doubt, int]


class Stance:
    """Takes the first side of any doubt that is not `fixed`, and notes each one that it meets."""

    def __init__(
        self, game: Game, known: dict[Hashable, Doubt], fixed: Sides, stated: frozenset[str]
    ) -> None:
        self._game, self._known, self._stated = game, known, stated
        self.fixed = fixed
        self.met: Sides = {}
        self.loose = False  # every side of a small doubt about a term is followed at once

    def applied(self, position: Position) -> Position:
        cells = list(position)
        sides = {doubt.subject: n for doubt, n in self.fixed.items() if doubt.cause == "reading"}
        for name, ambiguity in self._game.ambiguities.items():
            if name not in self._stated:
                cells[ambiguity.array.offset] = sides.get(name, ambiguity.array.initial[0])
        return tuple(cells)

    def apart(self) -> Stance:
        """The same sides, for a search whose detours should not count as met."""
        return Stance(self._game, self._known, self.fixed, self._stated)

    def narrow(self, choice: Choice) -> Sequence[int]:
        site, options = choice.site, choice.options
        if site.role is Role.REFEREE and site.usual:
            return options[:1]
        if not decides_term(site) or (self.loose and len(options) <= _SMALL):
            return options
        shown = [choice.shows(option) for option in options]
        key = site.subject, site.rules, _placeless(site, shown[0]), tuple(s[-1] for s in shown)
        if key not in self._known:
            cause = "referee" if site.role is Role.REFEREE else ""
            self._known[key] = Doubt(site.subject, cause, len(options), site.rules, site, shown)
        return [options[self._side(self._known[key])]]

    def absorb(self, notes: Sequence[Note]) -> None:
        """To be called with the notes of every path that was taken under `narrow`."""
        for note in notes:
            name = note.site.subject
            if note.site.role is Role.READING and name not in self._stated:
                if name not in self._known:
                    sides = len(self._game.ambiguities[name].readings)
                    self._known[name] = Doubt(name, "reading", sides, (name,))
                self._side(self._known[name])
        for doubt in self.met:
            if doubt.wants_trace:
                _explain(doubt, notes)

    def _side(self, doubt: Doubt) -> int:
        return self.met.setdefault(doubt, self.fixed.get(doubt, 0))


def decides_term(site: Site) -> bool:
    """Whether the choice is of a term's value, and not one that a statement asks for."""
    unplaced = site.role in (Role.FORK, Role.REFEREE) and not site.where.line
    return unplaced and site.names[-1:] == ("value",)


def _placeless(site: Site, values: tuple[int, ...]) -> tuple[int, ...]:
    """A card's slot changes from move to move."""
    kept, at = list[int](), 0
    for kind in site.types[:-1]:
        kept += values[at : at + (1 if kind.form == "card" else kind.width)]
        at += kind.width
    return tuple(kept)


def _explain(doubt: Doubt, notes: Sequence[Note]) -> None:
    """Finds the fault that led to the fork, and the cases that had just applied."""
    arguments, applied = doubt.shown[0][:-1], dict[int, str]()
    for site, values, _ in notes:
        if site.subject != doubt.subject or values[: len(arguments)] != arguments:
            continue
        if site.role is Role.APPLIED and values:
            applied.setdefault(values[-1], site.rules[0])
        elif site.role is Role.VALUE:
            applied = {}
        elif site.forks and site.fault and set(site.rules) <= set(doubt.rules):
            doubt.cause, doubt.backers = site.fault, applied
            doubt.rules = tuple(dict.fromkeys([*site.rules, *applied.values()]))
            return


@dataclass(slots=True)
class Trial(Generic[Found]):
    sides: Sides
    answer: Reply
    found: Found


class Stances:
    """Every stance, those that leave the first sides in fewest places first."""

    def __init__(self, game: Game, known: dict[Hashable, Doubt], stated: frozenset[str]) -> None:
        self._make: Callable[[Sides], Stance] = lambda fixed: Stance(game, known, fixed, stated)
        self._waiting: deque[Sides] = deque([{}])

    def __iter__(self) -> Iterator[Stance]:
        while self._waiting:
            stance = self._make(dict(self._waiting[0]))
            yield stance
            fixed = self._waiting.popleft()
            for doubt in [each for each in stance.met if each not in fixed]:
                self._waiting += [{**fixed, doubt: side} for side in range(1, doubt.sides)]
                fixed = {**fixed, doubt: 0}


def mattering(trials: Sequence[Trial[Found]]) -> list[Doubt]:
    """The doubts on which alone two stances with different answers part."""
    found: dict[Doubt, None] = {}
    groups: dict[str, list[Sides]] = {}
    for trial in trials:
        groups.setdefault(repr(trial.answer), []).append(trial.sides)
    answers = list(groups.values())
    nearest: list[Doubt] = []
    for n, group in enumerate(answers):
        for one in group:
            for other in (sides for later in answers[n + 1 :] for sides in later):
                apart = [doubt for doubt, side in one.items() if other.get(doubt, side) != side]
                if len(apart) == 1:
                    found[apart[0]] = None
                elif not nearest or len(apart) < len(nearest):
                    nearest = apart
    return list(found) or nearest


@dataclass(slots=True)
class Branch(Generic[Found]):
    """The answer under some sides of the doubts that make it depend."""

    sides: Sides
    answer: Reply
    trials: list[Trial[Found]]
    open_by: list[Doubt]  # why the answer is still open there


def branches(trials: list[Trial[Found]]) -> list[Branch[Found]]:
    """Just one where the answer is definite, or is open in the same way whatever side is taken."""
    unknown = [trial for trial in trials if trial.answer == UNKNOWN]
    if unknown and len({repr(trial.answer) for trial in trials}) == 2:  # no known answers differ
        return [Branch({}, UNKNOWN, unknown, [])]
    doubts = mattering(trials)
    split = next((doubt for doubt in doubts if doubt.opens == DEPENDS), None)
    if split is None:
        opens = [doubt.opens for doubt in doubts]
        answer = next((word for word in _OPENS.values() if word in opens), trials[0].answer)
        return [Branch({}, answer, trials, doubts)]
    found = []
    for side in range(split.sides):
        taking = [trial for trial in trials if trial.sides.get(split, side) == side]
        for branch in branches(taking) if taking else ():
            branch.sides = {split: side, **branch.sides}
            found.append(branch)
    if all(branch.answer == found[0].answer for branch in found):
        causes = dict.fromkeys(doubt for branch in found for doubt in branch.open_by)
        return [Branch({}, found[0].answer, trials, list(causes))]
    return found
