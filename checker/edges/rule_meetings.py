"""Where rules meet in one move: with each other, an event's usual effect, or an action."""

from __future__ import annotations

from collections.abc import Iterator

from ...grammar.core import Position, Role
from ..engine.interpreter import Step
from ..search.faults import Cause
from .keyword_meetings import Wanted, additive
from .lab import Lab
from .meeting import (
    Key,
    Meeting,
    Relation,
    at_work,
    decides_only_legality,
    relate,
)
from .trials import Factor, Outcome

Group = tuple[str, ...]

_CLASHES = ("conflict", "order", "mismatch")


class RuleMeetings:
    def __init__(self, lab: Lab, before: Position, step: Step, both: Outcome) -> None:
        self._lab, self._before, self._step, self._both = lab, before, step, both
        self._near = lab.graph.neighbours
        self._active = [name for name in at_work(both) if name in self._near]
        self._outcomes: dict[frozenset[str], Outcome] = {}

    def find(self, wanted: Wanted) -> Iterator[Meeting]:
        said = (Role.FAULT, Role.DEFEATED)  # which leaves nothing to find out by trials
        settled = {frozenset(n.site.rules[:2]) for n in self._both.notes if n.site.role in said}
        yield from self._clashes(wanted)
        yield from self._defeats(wanted)
        yield from self._replacements(wanted)
        yield from self._refusal(wanted)
        twins = agreeing(self._both, self._near)
        for first in dict.fromkeys(twins.get(name, (name,)) for name in self._active):
            pairs: list[tuple[Group, Group]] = [
                ((one,), (other,)) for n, one in enumerate(first) for other in first[n + 1 :]
            ]
            near = {other for name in first for other in self._near[name]} - set(first)
            if near and wanted(first, ()):
                shown = self._without(first)
                theirs = twins | agreeing(shown, self._near)
                others = (name for name in at_work(self._both, shown) if name in near)
                pairs += [(first, g) for g in dict.fromkeys(theirs.get(n, (n,)) for n in others)]
            for one, other in pairs:
                names = frozenset(one + other)
                if self._ranked(one, other):
                    continue
                if names not in settled and len(names) == len(one + other) and wanted(one, other):
                    settled.add(names)
                    if meeting := self._meeting(one, other):
                        yield meeting

    def _without(self, rules: Group) -> Outcome:
        if (names := frozenset(rules)) not in self._outcomes:
            self._outcomes[names] = self._lab.trials.outcome(
                self._before, self._step, Factor(rules)
            )
        return self._outcomes[names]

    def _ranked(self, one: Group, other: Group) -> bool:
        """Whether the game says which of them wins, so that a defeat is the way they meet."""
        rules = self._lab.game.rules
        return any(a in rules[b].overrides or b in rules[a].overrides for a in one for b in other)

    def _matters(self, rule: str) -> bool:
        return self._both.differs(self._without((rule,)))

    def _pair(self, relation: Relation, first: Group, second: Group, *detail: str) -> Meeting:
        without = [self._without(g) if set(g) <= set(self._near) else None for g in (first, second)]
        key = Key("rules", relation, first, second, detail)
        return Meeting(
            key, self._both, (without[0], without[1]), None, (Factor(first), Factor(second))
        )

    def _clashes(self, wanted: Wanted) -> Iterator[Meeting]:
        causes = self._lab.judge.causes
        faults = (causes[n.site] for n in self._step.notes if n.site.fault in _CLASHES)
        for cause in dict.fromkeys(faults):
            first, second = cause.rules[:1], cause.rules[1:]
            if (
                second
                and wanted(first, second)
                and self._lab.judge.shows(cause, self._before, self._step)
            ):
                yield self._pair("clashes", first, second, cause.kind, cause.subject)

    def _defeats(self, wanted: Wanted) -> Iterator[Meeting]:
        lost = (n.site.rules[:2] for n in self._both.notes if n.site.role is Role.DEFEATED)
        for loser, winner in dict.fromkeys(lost):
            if winner in self._near and wanted((winner,), (loser,)) and self._matters(winner):
                yield self._pair("overrides", (winner,), (loser,))

    def _replacements(self, wanted: Wanted) -> Iterator[Meeting]:
        replaced = (n.site.rules[:2] for n in self._both.notes if n.site.role is Role.REPLACED)
        for usual, rule in dict.fromkeys(replaced):
            if rule in self._near and wanted((rule,), (usual,)) and self._matters(rule):
                yield self._pair("replaces", (rule,), (usual,))

    def _refusal(self, wanted: Wanted) -> Iterator[Meeting]:
        """One rule, or several that say the same, is all that stands in the way."""
        action = (self._step.entry.name,)
        if len(self._both.steps[0].refusals) != 1:
            return
        twins = agreeing(self._both, self._near)
        for name in refusers(self._both.steps[0]):
            group = twins.get(name, (name,))
            if name in self._near and wanted(group, action) and self._without(group).legal:
                yield self._pair("forbids", group, action)
                return

    def _meeting(self, first: Group, second: Group) -> Meeting | None:
        four = (
            self._both,
            self._without(first),
            self._without(second),
            self._without(first + second),
        )
        related = relate(*four, Outcome.differs)
        if second[0] in agreeing(self._both, self._near).get(first[0], ()):
            related = ("overlaps", False) if four[0].differs(four[3]) else None
        elif decides_only_legality(*four) or len(self._step.refusals) > 1:
            return None
        if related is None or any(map(self._falls_apart, four)):
            return None
        relation, turned = related
        if relation == "changes" and additive(self._lab, *four):
            return None
        symmetric = relation in ("changes", "combines", "overlaps")
        if turned or (symmetric and second < first):
            first, second = second, first
            four = four[0], four[2], four[1], four[3]
        key = Key("rules", relation, first, second)
        return Meeting(key, self._both, four[1:3], four[3], (Factor(first), Factor(second)))

    def _falls_apart(self, outcome: Outcome) -> bool:
        """A term that has no value without a rule rests on it, and is not merely met by it."""
        known = {note.site for note in self._both.notes}
        gaps = (n.site for n in outcome.notes if n.site.fault == "gap" and n.site not in known)
        return any(site.forks and not site.declared and site.subject in site.rules for site in gaps)


def agreeing(outcome: Outcome, rules: dict[str, set[str]]) -> dict[str, Group]:
    """Rules that give a term the same value at once, so that one alone is never missed."""
    said: dict[tuple[str, tuple[int, ...]], dict[str, None]] = {}
    for note in outcome.notes:
        site = note.site
        if site.role is Role.APPLIED and site.names[-1:] == ("value",) and site.rules[0] in rules:
            said.setdefault((site.subject, note.values), {})[site.rules[0]] = None
    return {
        name: tuple(sorted(names)) for names in said.values() if len(names) > 1 for name in names
    }


def refusers(step: Step) -> list[str]:
    """The rules behind a traced step's first failed need: those that decided it, then its own."""
    deciding: list[str] = []
    for note in step.notes:
        site = note.site
        if site.role is Role.NEED and note.values:
            return [*dict.fromkeys(reversed(deciding)), *site.rules[:1]]
        if site.role is Role.NEED:
            deciding = []
        elif site.role is Role.APPLIED:
            deciding.append(site.rules[0])
    return []


def reading_meetings(
    lab: Lab, before: Position, step: Step, both: Outcome, wanted: Wanted
) -> Iterator[Meeting]:
    read = (n.site.subject for n in step.notes if n.site.role is Role.READING)
    for name in dict.fromkeys(read):
        if wanted((name,), ()) and lab.judge.shows(Cause("ambiguity", name), before, step):
            yield Meeting(Key("readings", "parts", (name,), ()), both)
