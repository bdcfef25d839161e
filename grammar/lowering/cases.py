"""Decides a term by its cases: which apply, which are defeated, and whether the rest agree."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace

from .. import tree as t
from ..core import Const, Expr, Local, Mark, Role, Statement
from ..graphs import cycle_in
from ..walk import has_call
from . import build as b
from . import forks, implication, patterns, precedence, spreads
from .context import Context
from .values import Env


@dataclass(eq=False, slots=True)
class _Case:
    clause: t.Case
    env: Env
    condition: Expr  # as written, with its pattern
    applies: Expr
    value: Expr
    facts: implication.Facts
    survives: Expr = b.NO

    @property
    def item(self) -> t.Definition:
        return self.clause.rule

    @property
    def kind(self) -> str:
        return self.clause.form


class Decision:
    def __init__(
        self,
        ctx: Context,
        term: t.Definition,
        arguments: patterns.Arguments,
        env: Env,
        result: Local,
    ) -> None:
        self._ctx, self._term, self._arguments = ctx, term, arguments
        self._env, self._result = env, result
        assert term.result
        self._type = term.result
        self._code: list[Statement] = []
        self._cases: list[_Case] = []
        self.low = self._type.low  # the least that its cases can give

    def code(self) -> list[Statement]:
        ctx = self._ctx
        for clause in self._term.about(t.Case):
            with ctx.reporting():
                self._cases += self._copies(clause) if clause.bearer else [self._case(clause)]
        circular = self._find_survivors()
        stated = [case for case in self._cases if case.kind != "unstated"]
        fallback, usual = self._fallback()
        for case in reversed(self._cases):
            if case.kind == "unstated":
                silent = self._any_value("gap", [case.item.name], "is unstated", declared=True)
                fallback = b.when(case.survives, silent, fallback)
        if circular:
            none_left = b.and_(
                b.or_(*(case.applies for case in self._cases)),
                *(b.not_(case.survives) for case in self._cases),
            )
            rules = [case.item.name for case in circular]
            defeated = self._any_value("conflict", rules, "has only cases that defeat one another")
            fallback = b.when(none_left, defeated, fallback)
        first = b.first_of(
            [(case.survives, case.value) for case in stated[:-1]], stated[-1].value if stated else 0
        )
        agreed = [
            b.let(self._result, first),
            *self._mismatches(stated, usual),
            *self._conflicts(stated),
        ]
        decided = b.when(b.or_(*(case.survives for case in stated)), agreed, fallback)
        if unwritten := ctx.tree.unwritten(self._term.name):
            return self._any_value("todo", unwritten, "rests on a rule that is not written yet")
        return self._code + decided

    def _case(self, clause: t.Case) -> _Case:
        ctx = self._ctx
        env, fits = patterns.matched(ctx, clause, self._arguments, self._env)
        test = ctx.flag(clause.when, env)
        applies = patterns.applies(ctx, clause, env, fits, test, clause.when, self._code)
        value: Expr = b.NO
        if clause.value and clause.form != "referee":
            value = self._typed(clause.value, env)
            if not isinstance(value, Const):
                value = ctx.held(b.if_else(applies, value, 0), self._code, "value")
        condition = b.and_(fits, test)
        return _Case(clause, env, condition, applies, value, implication.facts(condition))

    def _copies(self, clause: t.Case) -> list[_Case]:
        """Where copies can give different values, the greatest and the least are a case each."""
        ctx = self._ctx
        found = spreads.spread(ctx, clause, self._arguments, self._env)
        applies, most, least = (ctx.local(name) for name in ("applies", "most", "least"))
        self._code += [b.let(local, 0) for local in (applies, most, least)]
        steps: list[Statement] = []
        env = spreads.pinned(ctx, found, steps)
        value = ctx.held(self._typed(clause.value, env), steps) if clause.value else b.NO
        steps += spreads.as_its_card(ctx, clause, env, [])
        steps.append(b.let(most, b.if_else(applies, b.most(most, value), value)))
        steps += [b.let(least, b.if_else(applies, b.least(least, value), value)), b.let(applies, 1)]
        self._code += found.loop(steps, ctx.flag(clause.when, found.env))
        ends = [value] if isinstance(value, Const) else [most, least]
        ends = ends[:1] if clause.form == "referee" else ends
        outside = replace(self._env, rule=clause.rule.name)
        return [_Case(clause, outside, applies, applies, each, {}) for each in ends]

    def _typed(self, node: t.Expression, env: Env) -> Expr:
        value = self._ctx.value(node, env)
        self.low = min(self.low, value.type.low)
        return value.expr

    def _find_survivors(self) -> list[_Case]:
        """Returns cases that could all defeat one another, if there are any."""
        ctx, defeats = self._ctx, []
        for loser in self._cases:
            ways = [
                (winner, b.and_(winner.applies, condition), principle)
                for winner in self._cases
                if winner.item is not loser.item
                and not implication.contradict(winner.facts, loser.facts)
                for condition, principle in self._defeats(winner, loser)
            ]
            defeats += [(winner, loser) for winner, _, _ in ways]
            survives = b.and_(loser.applies, *(b.not_(condition) for _, condition, _ in ways))
            loser.survives = ctx.held(survives, self._code) if ways else loser.applies
            self._mark_outcome(loser, ways)
        circle = cycle_in(defeats)
        return [case for case in self._cases if case in circle]

    def _defeats(self, winner: _Case, loser: _Case) -> list[tuple[Expr, str]]:
        plain = not {winner.kind, loser.kind} & {"referee", "unstated"}
        truths = (winner.value, loser.value) if plain and self._type.form == "flag" else None
        return precedence.defeats(self._ctx, self._term.name, winner.item, loser.item, truths)

    def _mark_outcome(self, case: _Case, ways: list[tuple[_Case, Expr, str]]) -> None:
        ctx, node = self._ctx, case.clause
        if case.kind == "referee":
            usual = None
            if node.value:
                usual = case.value if node.bearer else self._typed(node.value, case.env)
            case.value = ruled = ctx.local("ruled")
            asked = forks.referee(ctx, case.env, usual, self._type, ruled, node.text)
            self._code += b.when(case.survives, asked, [b.let(ruled, 0)])
        frame = self._env.frame.plus("value", self._type, case.value)
        outcome: list[Statement] = [
            ctx.mark(Role.APPLIED, case.env, case.item.name, frame=frame, node=node)
        ]
        if case.kind == "unstated":
            outcome = []
        for winner, condition, principle in reversed(ways):
            rules = case.item.name, winner.item.name, principle
            lost = ctx.mark(Role.DEFEATED, case.env, *rules, frame=frame, node=node)
            # A case that loses to one that agrees with it has lost nothing.
            vague = {winner.kind, case.kind} & {"referee", "unstated"}
            differ = b.YES if vague else b.ne(winner.value, case.value)
            outcome = b.when(b.and_(condition, differ), [lost], outcome)
        self._code += b.when(case.applies, outcome)

    def _fallback(self) -> tuple[list[Statement], Expr | None]:
        """What happens when no case applies, and the value of `otherwise`."""
        ctx, name = self._ctx, self._term.name
        clauses = self._term.about(t.Otherwise)
        if not clauses:
            rules = [name, *(case.item.name for case in self._cases if case.item.kind != "scope")]
            return self._any_value("gap", rules, "is decided by no rule"), None
        if clauses[0].value is None:
            return self._any_value("gap", [name], "is unstated", declared=True), None
        env = replace(self._env, names=patterns.named(self._term, self._arguments))
        value = self._typed(clauses[0].value, env)
        frame = env.frame.plus("value", self._type, self._result)
        return [
            b.let(self._result, value),
            ctx.mark(Role.DEFAULT, env, name, frame=frame, node=clauses[0]),
        ], value

    def _fault(self, fault: str, rules: list[str], text: str, declared: bool = False) -> Mark:
        return self._ctx.mark(
            Role.FAULT,
            self._env,
            *dict.fromkeys(rules),
            text=f"{self._term.name} {text}",
            where=self._term.rule.where,
            fault=fault,
            forks=True,
            declared=declared,
        )

    def _any_value(
        self, fault: str, rules: list[str], text: str, declared: bool = False
    ) -> list[Statement]:
        ctx, marks = self._ctx, [self._fault(fault, rules, text, declared)]
        count, nth = forks.every_value(ctx, self._type)
        rules = list(dict.fromkeys(rules))
        return forks.fork(
            ctx,
            self._env,
            fault,
            marks,
            rules,
            count,
            lambda _: b.YES,
            nth,
            self._type,
            self._result,
        )

    def _conflicts(self, stated: list[_Case]) -> list[Statement]:
        marks: list[Statement] = []
        clashes, involved = [], {}
        for one, other in itertools.combinations(stated, 2):
            if self._never_together(one, other):
                continue
            clash = b.and_(one.survives, other.survives, b.ne(one.value, other.value))
            if clash != b.NO:
                rules = [one.item.name, other.item.name]
                marks += b.when(clash, [self._fault("conflict", rules, "is given two values")])
                clashes.append(clash)
                involved.update(dict.fromkeys(rules))
        if not clashes:
            return []

        def possible(side: Expr) -> Expr:
            firsts = [
                b.and_(
                    case.survives,
                    *(
                        b.not_(b.and_(e.survives, b.eq(e.value, case.value)))
                        for e in stated[:n]
                        if not self._never_together(e, case)
                    ),
                )
                for n, case in enumerate(stated)
            ]
            return b.nth(side, firsts)

        def shown(side: Expr) -> Expr:
            return b.nth(side, [case.value for case in stated])

        forked = forks.fork(
            self._ctx,
            self._env,
            "conflict",
            marks,
            list(involved),
            len(stated),
            possible,
            shown,
            self._type,
            self._result,
        )
        return b.when(b.or_(*clashes), forked)

    def _never_together(self, case: _Case, another: _Case) -> bool:
        apart = implication.contradict(case.facts, another.facts)
        return apart or precedence.never_both(case.item, another.item)

    def _mismatches(self, stated: list[_Case], usual: Expr | None) -> list[Statement]:
        code: list[Statement] = []
        for wide, narrow in itertools.permutations(stated, 2):
            if implication.contradict(narrow.facts, wide.facts) or not self._restates(narrow, wide):
                continue
            # Between the two, the narrower rule suggests what would hold without the wider.
            without = b.not_(wide.value) if self._type.form == "flag" else usual
            if without is None or has_call(without) or usual == wide.value:
                continue
            rules = [case.item.name for case in stated if case in (wide, narrow)]
            fault = self._fault("mismatch", rules, "is given under two different conditions")
            sides = [wide.value, without]
            forked = forks.either(self._ctx, self._env, fault, sides, self._type, self._result)
            alone = b.and_(*(b.not_(case.survives) for case in stated if case is not wide))
            code += b.when(b.and_(wide.survives, b.not_(narrow.applies), alone), forked)
        return code

    def _restates(self, narrow: _Case, wide: _Case) -> bool:
        """Two printed rules give one value, one under the other's condition and more."""
        pair = narrow, wide
        printed = all(c.item.kind == "rule" and not c.item.rule.implied for c in pair)
        conditional = all(
            (c.clause.when or c.kind in ("exactly", "means")) and not isinstance(c.condition, Const)
            for c in pair
        )
        same = isinstance(wide.value, Const) and wide.value == narrow.value
        if not (printed and conditional and same) or narrow.item is wide.item:
            return False
        # A narrower rule that wins where the wider one would not is there for that purpose.
        stronger = narrow.item.tags - wide.item.tags or any(
            precedence.overrides(narrow.item, case.item)
            and not precedence.overrides(wide.item, case.item)
            for case in self._cases
        )
        if stronger or precedence.related(narrow.item, wide.item):
            return False
        return implication.narrower(narrow.condition, wide.condition)
