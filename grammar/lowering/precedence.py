"""Which rule defeats which, and which goes first."""

from __future__ import annotations

import graphlib
from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..core import Expr
from ..errors import Problem, did_you_mean
from ..syntax import Node
from . import build as b
from .book import Clause, Item
from .context import Context

_TRUTHS = {"no": 0, "yes": 1}
_UNDEFEATABLE = ("action_needs", "order_chosen", "claimed")


def cycle_in(edges: Iterable[tuple[object, object]]) -> list[object]:
    sorter: graphlib.TopologicalSorter[object] = graphlib.TopologicalSorter()
    for first, second in edges:
        sorter.add(second, first)
    try:
        sorter.prepare()
    except graphlib.CycleError as found:
        return list(found.args[1])
    return []


class Precedence:
    def __init__(self, ctx: Context) -> None:
        self._ctx, book = ctx, ctx.book
        self._overrides: dict[tuple[str, str], Node] = {}
        self._before: dict[tuple[str, str], tuple[Node, Item]] = {}
        for item in book.items.values():
            named = book.named_rules(item.marked("overrides"), "override")
            item.rule = replace(item.rule, overrides=tuple(name for name, _ in named))
            self._overrides.update({(item.name, name): node for name, node in named})
        for clause in book.clauses["applies_before"] + book.clauses["applies_after"]:
            for name, node in book.named_rules(list(clause.node.parts[0].parts), "order"):
                first = clause.node.kind == "applies_before"
                pair = (clause.item.name, name) if first else (name, clause.item.name)
                self._before[pair] = node, clause.item
        self._refuse_cycle(self._overrides, "overrides")
        always = {pair: node for pair, (node, item) in self._before.items() if not item.reading}
        self._refuse_cycle(always, "applies before")
        self._check_meetings()
        for clause in book.clauses["principle"]:
            self._check_principle(clause)

    def overrides(self, winner: Item, loser: Item) -> bool:
        if (winner.kind == "scope") != (loser.kind == "scope"):
            return winner.kind == "scope"
        return (winner.name, loser.name) in self._overrides

    def related(self, one: Item, other: Item) -> bool:
        return self.overrides(one, other) or self.overrides(other, one)

    def precedes(self, first: Iterable[str], second: Iterable[str]) -> Expr:
        """Whether one of the first rules is said to apply before one of the second."""
        said = [self._before.get((one, other)) for one in first for other in second]
        return b.or_(*(self._ctx.in_force(each[1]) for each in said if each))

    def defeats(
        self, subject: str, winner: Item, loser: Item, truths: tuple[Expr, Expr] | None = None
    ) -> list[tuple[Expr, str]]:
        """Each way in which `winner` may defeat `loser`: when, and by which principle, if any."""
        if self.related(winner, loser):
            return [(b.YES, "")] if self.overrides(winner, loser) else []
        ways = []
        for clause in self._ctx.book.clauses["principle"]:
            strong, weak, subjects = clause.node.parts
            if subjects and subject not in subjects.strings():
                continue
            holds: Expr = b.NO
            if strong.text not in _TRUTHS:
                below = weak.text in loser.tags or weak.text == "others"
                holds = b.lift(strong.text in winner.tags - loser.tags and below)
            elif truths:
                wanted = _TRUTHS[strong.text]
                holds = b.and_(b.eq(truths[0], wanted), b.ne(truths[1], wanted))
            if holds != b.NO:
                ways.append((b.and_(holds, self._ctx.in_force(clause.item)), clause.item.name))
        return ways

    def _refuse_cycle(self, pairs: Mapping[tuple[str, str], Node], verb: str) -> None:
        if cycle := [str(name) for name in cycle_in(pairs)]:
            message = f"these rules go round in a circle: {f' {verb} '.join(cycle)}"
            fix = f"drop one `{verb}`, so that some rule has the last word"
            where = pairs[cycle[0], cycle[1]].where
            self._ctx.problems.append(Problem("cycle", message, where, fix))

    def _check_meetings(self) -> None:
        """An override that could never take effect is a misunderstanding, and is not let pass."""
        book = self._ctx.book
        subjects: dict[str, set[str]] = {name: {name} for name in book.items}
        for subject, clauses in book.about.items():
            for clause in clauses:
                if clause.node.kind not in _UNDEFEATABLE:
                    subjects[clause.item.name].add(subject)
        for clause in book.clauses["phases"]:
            subjects[clause.item.name].add("phases")
        for (winner, loser), node in self._overrides.items():
            unwritten = book.items[winner].rule.todo or book.items[loser].rule.todo
            if not (subjects[winner] & subjects[loser] or unwritten or loser != node.text):
                message = f"`{winner}` and `{loser}` never speak of the same term or event"
                fix = "only cases, modifiers, triggers and replacements can be overridden: "
                fix += "give both rules a case of one term"
                self._ctx.problems.append(Problem("override", message, node.where, fix))

    def _check_principle(self, clause: Clause) -> None:
        book, problems = self._ctx.book, self._ctx.problems
        strong, weak, subjects = clause.node.parts
        tags = {tag for item in book.items.values() for tag in item.tags}
        if {strong.text, weak.text} != set(_TRUTHS):
            for name, known in ((strong, tags), (weak, {*tags, "others"})):
                if name.text not in known:
                    fix = did_you_mean(name.text, known, f"mark some rule `tagged {name.text}`")
                    message = f"no rule is tagged `{name.text}`"
                    problems.append(Problem("name", message, name.where, fix))
        for name in subjects.parts if subjects else ():
            if not book.subject(name.text):
                fix = did_you_mean(name.text, book.items, "name a term or an event")
                problems.append(Problem("name", f"there is no term `{name.text}`", name.where, fix))
