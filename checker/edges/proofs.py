"""Asking the solver about pairs that play did not bring together: a proof, or a position."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from ...grammar.core import Position, Site
from ...solver import goals
from ...solver.results import Difference, Impossible, Unknown, Witness
from ..engine.budget import Budget
from ..engine.interpreter import Interpreter, Step
from ..steer import Route
from .detect import meetings
from .exclusion import first_arguments
from .graph import ACTIVE, RuleGraph
from .lab import Lab
from .meeting import Key, Level
from .survey import Lead, lead_of

if TYPE_CHECKING:
    from ...solver.solver import Solver

Question = tuple[Level, tuple[str, ...]]


@dataclass(slots=True)
class Reply:
    never: str = ""  # what the proof rests on; empty without one
    leads: dict[Key, Lead] = field(default_factory=dict)


class Prover:
    def __init__(self, lab: Lab, budget: Budget, effort: float, every_pair: bool) -> None:
        """Without `every_pair`, the solver gets only rules of which one overrides the other."""
        # To the solver a table that can be swapped is free, so it gets the game with none.
        self._game = lab.game.rulebook.compile(replace(lab.game.options, switches=False))
        self._lab, self._graph = lab, RuleGraph(self._game)
        self._budget, self._effort, self._every_pair = budget, effort, every_pair

    @cached_property
    def _solver(self) -> Solver:
        from ...solver.solver import Solver

        interpreter = Interpreter(self._game.program)
        return Solver(self._game, interpreter, effort=self._effort, stop=self._budget.spent)

    @cached_property
    def _first_arguments(self) -> dict[Site, set[int]]:
        return first_arguments(self._game)

    def answer(self, question: Question) -> Reply:
        level, names = question
        sound = True
        result: Witness | Difference | Impossible | Unknown
        if level == "readings":
            result = self._solver.readings(names[0])
        elif level == "rules":
            if self._exclusive(*names):
                return Reply(
                    "with the listed cards, the two are never about the same card or player"
                )
            if self._independent(*names):
                return Reply("they follow the same event, and neither touches what the other does")
            rules = self._game.rules
            if not (
                self._every_pair or any(a in rules[b].overrides for a, b in (names, names[::-1]))
            ):
                return Reply()
            result, sound = self._rules(*names)
        else:
            if basis := self._apart(*names):
                return Reply(basis)
            result, sound = self._keywords(*names)
        if isinstance(result, Impossible) and sound:
            kept = f", given that {'; '.join(result.invariants)}" if result.invariants else ""
            return Reply(f"in every position within the model's limits{kept}")
        if isinstance(result, Witness | Difference):
            return self._pursue(
                question, [result] if isinstance(result, Witness) else [result.one, result.other]
            )
        return Reply()

    def _sites(self, rules: Iterable[str]) -> list[Site]:
        return [s for name in rules for s in self._graph.sites.get(name, ()) if s.role in ACTIVE]

    def _independent(self, one: str, other: str) -> bool:
        """Lowering forks on the order of any two triggers that clash, unless a rule orders them."""
        game, timings = self._game, {site.text for site in self._sites([one, other])}
        own = "\n".join(game.rules[name].source for name in (one, other))
        ordered = re.search(r"\b(applies|overrides)\b", own) or any(
            re.search(r"^ +order of ", rule.source, re.MULTILINE) for rule in game.rules.values()
        )
        forked = any(
            s.fault == "order" and {one, other} <= set(s.rules) for s in game.program.sites
        )
        return timings in ({"after"}, {"before"}) and not ordered and not forked

    def _exclusive(self, one: str, other: str) -> bool:
        known = self._first_arguments
        pairs = itertools.product(self._sites([one]), self._sites([other]))
        rivals = [(a, b) for a, b in pairs if a.subject == b.subject]
        return all(a in known and b in known and not known[a] & known[b] for a, b in rivals)

    def _rules(self, one: str, other: str) -> tuple[Witness | Impossible | Unknown, bool]:
        """Both at work on one term or event, with the same arguments."""
        game, ways, sound = self._graph.game, [], True
        for subject in self._graph.speaks_of[one].keys() & self._graph.speaks_of[other].keys():
            ours, theirs = (
                [s for s in self._sites([n]) if s.subject == subject] for n in (one, other)
            )
            signature = game.signatures.get(subject)
            width = sum(each.type.width for each in signature.parameters) if signature else 0
            whole = all(sum(kind.width for kind in s.types) >= width for s in ours + theirs)
            same = tuple((n, n) for n in range(width * whole))
            first, second = goals.Passed(ours), goals.Passed(theirs)
            ways += [
                (subject, goals.Then(first, second, same)),
                (subject, goals.Then(second, first, same)),
            ]
            # One trigger or replacement can hide another, so only cases are sure to show together.
            sound &= signature is not None and signature.kind == "term"
        forks = [
            s for s in game.program.sites if s.fault == "order" and {one, other} <= set(s.rules)
        ]
        if forks and isinstance(found := self._solver.fork(forks, prove=False), Difference):
            return found.one, False
        goal = goals.AnyOf(*(way for _, way in sorted(ways, key=lambda pair: pair[0])))
        return self._solver.find(goal, prove=sound), sound

    def _apart(self, one: str, other: str) -> str:
        lab = self._lab
        for keyword in (lab.keywords[one], lab.keywords[other]):
            if not keyword.rules:
                return f"no rule speaks of {keyword.title}"
            if not keyword.kinds and lab.game.printable is None:
                return f"no card has {keyword.title}"
        ours, theirs = (self._entries(name) for name in (one, other))
        return "" if ours & theirs else "no kind of move consults both"

    def _entries(self, name: str) -> set[str]:
        """The moves that pass through any declaration that speaks of the keyword."""
        rules, lab = set(self._lab.keywords[name].rules), self._lab
        return {
            e.name
            for e, sites in lab.graph.passes.items()
            if any(rules & set(s.rules) for s in sites)
        }

    def _keywords(self, one: str, other: str) -> tuple[Witness | Impossible | Unknown, bool]:
        ours, theirs = (self._lab.keywords[name].rules for name in (one, other))
        graph = self._graph
        goal = goals.AllOf(goals.Passed(self._sites(ours)), goals.Passed(self._sites(theirs)))
        # Where one bears on the other it may silence it, which marks of both at work do not cover.
        marked = all(self._sites([name]) for name in (*ours, *theirs))
        sound = marked and not (graph.bears_on(ours, theirs) or graph.bears_on(theirs, ours))
        if not self._sites(ours) or not self._sites(theirs):
            return Unknown("a keyword has no rule of its own"), False
        return self._solver.find(goal, prove=sound), sound and self._lab.game.printable is None

    def _pursue(self, question: Question, witnesses: Sequence[Witness]) -> Reply:
        lab, (level, names) = self._lab, question

        def wanted(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
            return set(names) <= {*first, *second}

        def keys(before: Position, step: Step) -> list[Key]:
            return [meeting.key for meeting in meetings(lab, before, step, (level,), wanted)]

        for witness in witnesses:
            if witness.entry is None:
                continue
            entry = lab.game.program.entries[self._graph.game.program.entries.index(witness.entry)]
            step = lab.interpreter.replay(witness.position, entry, witness.choices)
            if not (shown := keys(witness.position, step)):
                continue
            lead = lead_of(lab, Route(witness.position, (step,)), staged=True)
            return Reply(leads=dict.fromkeys(shown, lead))
        return Reply()
