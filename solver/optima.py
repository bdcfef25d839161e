"""The most or the least that an expression can be, by asking for better until there is none."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ..grammar import core
from ..grammar.core import Expr
from .goals import After, Before, Goal, Passed
from .replaying import Replayer, shown
from .results import Impossible, Optimum, Result, Unknown, Witness


@dataclass(frozen=True, slots=True)
class Objective:
    """A score is the value, negated if the least is wanted."""

    replayer: Replayer
    which: Literal["most", "least"]
    expr: Expr
    at: Passed | Literal["after"] | None
    ran: Expr | None  # the subject, where it is no entry

    def best(self, find: Callable[[Goal, bool], Result]) -> Optimum | Impossible | Unknown:
        found = find(self._scoring(None), False)
        if not isinstance(found, Witness):
            return found
        score, stride = self._score(found), 1
        ceiling: int | None = None  # a score that was asked for in vain
        verdict: Impossible | Unknown = Unknown("")
        while ceiling != score + 1:
            wanted = score + stride if ceiling is None else (score + ceiling + 1) // 2
            better = find(self._scoring(wanted), False)
            if isinstance(better, Witness):
                found, score, stride = better, self._score(better), stride * 2
                ceiling = None if ceiling is not None and ceiling <= score else ceiling
            else:
                ceiling, verdict = wanted, better
        plainer = find(self._scoring(score), True)
        if isinstance(plainer, Witness):
            found = plainer
        value = self._score(found) * self._sign
        if isinstance(verdict, Impossible):
            return Optimum(value, found, True, verdict.invariants, verdict.bounds)
        return Optimum(value, found, False)

    @property
    def _sign(self) -> int:
        return 1 if self.which == "most" else -1

    def _scoring(self, least: int | None) -> Goal:
        score = core.Binary("*", core.Const(self._sign), self.expr)
        enough = core.Binary("<=", core.Const(-(2**31) if least is None else least), score)
        if isinstance(self.at, Passed):
            where = enough if self.at.where is None else core.And((self.at.where, enough))
            return Passed(self.at.sites, where)
        return After(enough) if self.at else Before(enough)

    def _score(self, found: Witness) -> int:
        replayer, position = self.replayer, found.position
        with replayer.printed(found.tables):
            path = next(replayer.paths(position, found.entry or self.ran, found.choices))
            if isinstance(self.at, Passed):
                passes = replayer.passes(self.at, position, path)
                values = [
                    v for _, at in passes for v in replayer.values(position, self.expr, shown(at))
                ]
            elif self.at:
                values = replayer.after(position, path, self.expr, ())
            else:
                values = replayer.values(position, self.expr, {})
        return max(value * self._sign for value in values)
