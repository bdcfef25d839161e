"""One way in which rules meet, and how to tell it from four trials of a move."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ....grammar.core import Position, Role
from ...engine.interpreter import Step
from ..analysis import Analysis
from ..trials import Factor, Outcome

Relation = Literal[
    "clashes",  # both claim something, and nothing settles it
    "traps",  # the first demands a move that the second forbids
    "overrides",
    "replaces",
    "blocks",  # the second would matter, but for the first
    "limits",  # the first takes options from a choice that the second gives
    "enables",  # the second matters only with the first
    "combines",  # neither does anything alone
    "overlaps",  # either is enough
    "changes",  # each alters what the other does
    "accompanies",  # each does what it would alone
    "affects",  # the first alters a move with the second, whatever that one's text
    "wipes",  # the first clears state that the second left
    "forbids",
    "opens",  # after the first, a move that the second refused is allowed
    "closes",
    "parts",  # the readings of an ambiguity
]
Level = Literal["keywords", "cards", "rules", "moves", "readings"]
Wanted = Callable[[tuple[str, ...], tuple[str, ...]], bool]


class Key(NamedTuple):
    """What makes two meetings the same edge case, whichever cards they are shown with."""

    level: Level
    relation: Relation
    first: tuple[str, ...]  # a card; a keyword, perhaps with a flag; or rules that say the same
    second: tuple[str, ...]
    detail: tuple[str, ...] = ()
    weak: bool = False  # one of them only decides whether the move is made at all


@dataclass(frozen=True, slots=True)
class Meeting:
    key: Key
    outcome: Outcome
    # What happens with the first switched off, and with the second; None where that is no trial.
    without: tuple[Outcome | None, Outcome | None] = (None, None)
    neither: Outcome | None = None
    sequel: tuple[Step, Step] | None = None  # a later move: before this one, and after it
    banned: Outcome | None = None  # in a trap, the move that the second forbids


class Square(NamedTuple):
    """A move with two things on, with each of them off, and with both off."""

    both: Outcome
    no_first: Outcome
    no_second: Outcome
    neither: Outcome

    def meeting(self, key: Key, turned: bool = False) -> Meeting:
        if turned:
            key = key._replace(first=key.second, second=key.first)
            return Meeting(key, self.both, (self.no_second, self.no_first), self.neither)
        return Meeting(key, self.both, (self.no_first, self.no_second), self.neither)

    def relate(
        self, differ: Callable[[Outcome, Outcome], bool] = Outcome.differs
    ) -> tuple[Relation, bool] | None:
        """The relation, and whether it runs from the second to the first."""
        both, no_first, no_second, neither = self
        if any(each.cut for each in self):
            return None
        first = differ(both, no_first), differ(no_second, neither)  # with the other, and alone
        second = differ(both, no_second), differ(no_first, neither)
        if not any(first) or not any(second):
            return None
        for turned, without in enumerate((no_first, no_second)):
            ours, theirs = both.narrowed(without), without.narrowed(both)
            if ours and theirs and len(ours.options) < len(theirs.options):
                return "limits", bool(turned)
        if first == second:
            return ("overlaps" if not first[0] else "changes" if first[1] else "combines"), False
        if not first[0] or not second[0]:
            return "blocks", not first[0]
        return "enables", not first[1]

    @property
    def is_gated(self) -> bool:
        """Whether just one of the two bears on the move being allowed."""
        both, no_first, no_second, neither = (each.legal for each in self)
        return (both != no_first or no_second != neither) != (
            both != no_second or no_first != neither
        )

    def adds_up(self, analysis: Analysis) -> bool:
        """Whether the first makes the same difference with the second as without it."""
        if not all(each.legal for each in self):
            return False
        ends = [each.end for each in self]
        if all(a - b == c - d for a, b, c, d in zip(*ends, strict=True)):
            return True
        a, b, c, d = (_amounts(analysis, end) for end in ends)
        return all(a[fact] - b[fact] == c[fact] - d[fact] for fact in {*a, *b, *c, *d})


class Finder:
    """Looks for meetings in one move, and makes each trial of it just once."""

    def __init__(self, analysis: Analysis, both: Outcome) -> None:
        self.analysis, self.both = analysis, both
        self.before, self.step = both.before, both.steps[0]
        self._outcomes: dict[frozenset[Factor], Outcome] = {}

    def without(self, *factors: Factor) -> Outcome:
        if (off := frozenset(factors)) not in self._outcomes:
            self._outcomes[off] = self.analysis.trials.outcome(self.before, self.step, *factors)
        return self._outcomes[off]

    def square(self, one: Factor, other: Factor) -> Square:
        return Square(self.both, self.without(one), self.without(other), self.without(one, other))


def _amounts(analysis: Analysis, position: Position) -> Counter[object]:
    """Those that do not depend on which slot a card lies in."""
    table, facts = analysis.notation.table, Counter[object]()
    for variable, holder in table.variables():
        facts[variable, holder] = position[variable.array.offset + holder]
    for place in table.places:
        for card in table.cards(position, *place):
            facts[place, card.kind, card.stacks] += 1
            for variable, value in card.state:
                facts[place, card.kind, variable] += value
    return facts


def refusers(step: Step) -> list[str]:
    """The rules behind a traced step's first failed need: those that decided it, then its own."""
    deciding: list[str] = []
    for site, values, _ in step.notes:
        if site.role is Role.NEED and values:
            return [*dict.fromkeys(reversed(deciding)), *site.rules[:1]]
        if site.role is Role.NEED:
            deciding = []
        elif site.role is Role.APPLIED:
            deciding.append(site.rules[0])
    return []
