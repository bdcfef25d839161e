"""Where rules meet in one move: with each other, an event's usual effect, or an action."""

from __future__ import annotations

import itertools
from collections.abc import Container, Iterable, Iterator

from ....grammar.core import Role
from ...engine.interpreter import Note
from ...search.faults import Cause
from ..analysis import Analysis
from ..trials import Factor, Outcome
from .relations import Finder, Key, Meeting, Relation, Wanted, refusers
from .traps import Traps

Group = tuple[str, ...]

_CLASHES = ("conflict", "order", "mismatch")
_MODIFIERS = ("add", "multiply", "divide", "floor", "cap")  # two of these both count
_DISPLACEMENTS: dict[Role, Relation] = {Role.DEFEATED: "overrides", Role.REPLACED: "replaces"}


class RuleMeetings(Finder):
    def __init__(self, analysis: Analysis, both: Outcome) -> None:
        super().__init__(analysis, both)
        self._near = analysis.neighbours
        self._twins = agreeing(both.notes, self._near)

    def find(self, wanted: Wanted) -> Iterator[Meeting]:
        yield from self._clashes(wanted)
        yield from self._displacements(wanted)
        yield from self._refusals(wanted)
        said = (Role.FAULT, Role.DEFEATED)  # which leaves nothing to find out by trials
        settled = {frozenset(n.site.rules[:2]) for n in self.both.notes if n.site.role in said}
        active = (name for name in self.both.at_work if name in self._near)
        for first in dict.fromkeys(self._twins.get(name, (name,)) for name in active):
            for one, other in self._partners(first, wanted):
                names = frozenset(one + other)
                distinct = names not in settled and len(names) == len(one + other)
                if distinct and not self._ranked(one, other) and wanted(one, other):
                    settled.add(names)
                    yield from filter(None, [self._meeting(one, other)])

    def _partners(self, first: Group, wanted: Wanted) -> Iterator[tuple[Group, Group]]:
        """Its neighbours that are at work, with it or without it."""
        yield from (((one,), (other,)) for one, other in itertools.combinations(first, 2))
        near = {other for name in first for other in self._near[name]} - set(first)
        if near and wanted(first, ()):
            shown = self.without(Factor(first))
            twins = self._twins | agreeing(shown.notes, self._near)
            others = (name for name in self.both.at_work | shown.at_work if name in near)
            yield from ((first, g) for g in dict.fromkeys(twins.get(n, (n,)) for n in others))

    def _ranked(self, one: Group, other: Group) -> bool:
        """Whether the game says which of them wins, so that a defeat is the way they meet."""
        rules = self.analysis.game.rules
        return any(a in rules[b].overrides or b in rules[a].overrides for a in one for b in other)

    def _pair(self, relation: Relation, first: Group, second: Group, *detail: str) -> Meeting:
        one, other = (
            self.without(Factor(group)) if set(group) <= set(self._near) else None
            for group in (first, second)
        )
        return Meeting(Key("rules", relation, first, second, detail), self.both, (one, other))

    def _clashes(self, wanted: Wanted) -> Iterator[Meeting]:
        judge = self.analysis.judge
        faults = (judge.causes[n.site] for n in self.step.notes if n.site.fault in _CLASHES)
        for cause in dict.fromkeys(faults):
            first, second = cause.rules[:1], cause.rules[1:]
            if second and wanted(first, second) and judge.shows(cause, self.before, self.step):
                yield self._pair("clashes", first, second, cause.kind, cause.subject)

    def _displacements(self, wanted: Wanted) -> Iterator[Meeting]:
        marks = (note.site for note in self.both.notes if note.site.role in _DISPLACEMENTS)
        for role, loser, winner in dict.fromkeys((s.role, s.rules[0], s.rules[1]) for s in marks):
            due = winner in self._near and wanted((winner,), (loser,))
            if due and self.both.differs(self.without(Factor((winner,)))):
                yield self._pair(_DISPLACEMENTS[role], (winner,), (loser,))

    def _refusals(self, wanted: Wanted) -> Iterator[Meeting]:
        """One rule, or several that say the same, is all that stands in the way."""
        action, traps = (self.step.entry.name,), Traps(self)
        for name in refusers(self.step) if len(self.step.refusals) == 1 else ():
            group = self._twins.get(name, (name,))
            if name not in self._near or not wanted(group, ()):
                continue
            if self.without(Factor(group)).legal:
                yield from [self._pair("forbids", group, action)] * wanted(group, action)
                for ban in (each for each in traps.forbidding if each in self._near):
                    key = Key("rules", "traps", group, (ban,))
                    if ban not in group and wanted(group, (ban,)):
                        yield from filter(None, [traps.meeting(key, Factor(group), Factor((ban,)))])
                return

    def _meeting(self, first: Group, second: Group) -> Meeting | None:
        square = self.square(Factor(first), Factor(second))
        related: tuple[Relation, bool] | None
        if second[0] in self._twins.get(first[0], ()):
            related = ("overlaps", False) if square.both.differs(square.neither) else None
        elif square.is_gated or len(self.step.refusals) > 1:
            return None
        else:
            related = square.relate()
        if related is None or any(map(self._falls_apart, square)):
            return None
        relation, turned = related
        if relation == "changes" and square.adds_up(self.analysis):
            return None
        if relation == "combines" and second[0] not in square.no_first.at_work:
            relation = "enables"
        elif relation == "combines" and first[0] not in square.no_second.at_work:
            relation, turned = "enables", True
        symmetric = relation in ("changes", "combines", "overlaps")
        key = Key("rules", relation, first, second)
        return square.meeting(key, turned or (symmetric and second < first))

    def _falls_apart(self, outcome: Outcome) -> bool:
        """A term that has no value without a rule rests on it, and is not merely met by it."""
        known = {note.site for note in self.both.notes}
        gaps = (n.site for n in outcome.notes if n.site.fault == "gap" and n.site not in known)
        return any(site.forks and not site.declared and site.subject in site.rules for site in gaps)


def agreeing(notes: Iterable[Note], rules: Container[str]) -> dict[str, Group]:
    """Rules that give a term the same value at once, so that one alone is never missed."""
    said: dict[tuple[str, tuple[int, ...]], dict[str, None]] = {}
    for site, values, _ in notes:
        case = site.names[-1:] == ("value",) and site.text not in _MODIFIERS
        if site.role is Role.APPLIED and case and site.rules[0] in rules:
            said.setdefault((site.subject, values), {})[site.rules[0]] = None
    groups = (tuple(sorted(names)) for names in said.values() if len(names) > 1)
    return {name: group for group in groups for name in group}


def reading_meetings(analysis: Analysis, both: Outcome, wanted: Wanted) -> Iterator[Meeting]:
    step = both.steps[0]
    for name in dict.fromkeys(n.site.subject for n in step.notes if n.site.role is Role.READING):
        cause = Cause("ambiguity", name)
        if wanted((name,), ()) and analysis.judge.shows(cause, both.before, step):
            yield Meeting(Key("readings", "parts", (name,), ()), both)
