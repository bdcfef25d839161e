"""A card that has left its field has lost its state, and would read as good as new."""

from __future__ import annotations

from ....grammar.core import Position
from ....grammar.errors import NOWHERE, RulesError
from ....grammar.model import Query
from ...positions.facts import CardRef
from .. import expressions as e
from ..expressions import Expr
from ..situating.measure import Change, Measure
from ..situating.runtime import Runtime
from .lines import Line
from .state_reads import whose_state
from .walker import Walker

_DECIDED_BY = {"and": 0, "or": 1}
_OF_A_CARD = ("is", "is not", "has", "has no", "in", "not in")


class LostState:
    """Finds such a card, where the value of one expression turns on its state."""

    def __init__(self, runtime: Runtime, measure: Measure) -> None:
        self._runtime, self._measure, game = runtime, measure, runtime.game
        state = {each.array for each in game.variables if each.holder.form == "card"}
        self._named = runtime.kinds_in(measure.expr) if state & measure.reads else []
        self._fields = [zone for zone in game.zones.values() if zone.form == "field"]

    def at(self, walker: Walker, line: Line) -> str:
        """Its name, or nothing."""
        seats, measure = range(len(self._runtime.game.seats)), self._measure
        if not any(self._left(line, s, kind) for kind in self._named for s in (None, *seats)):
            return ""
        numbers, _ = measure.looked(line.position, line.tally, walker.evaluate)
        changes = [look.of for look in measure.looks if isinstance(look, Change)]
        return self._first([*changes, measure.filled(numbers)], walker, line)

    def _first(self, parts: list[Expr], walker: Walker, line: Line) -> str:
        return next(filter(None, (self._within(part, walker, line) for part in parts)), "")

    def _within(self, expr: Expr, walker: Walker, line: Line) -> str:
        def is_surely(part: Expr, value: int) -> bool:
            query = self._query(part)
            if query is None or self._within(part, walker, line):
                return False
            return {each.values for each in walker.evaluate(line.position, query)} == {(value,)}

        match expr:
            case e.Binary(op, left, right) if op not in _OF_A_CARD:
                lost = self._first([left, right], walker, line)
                if lost and op in _DECIDED_BY:
                    return lost * (not any(is_surely(p, _DECIDED_BY[op]) for p in (left, right)))
                return lost
            case e.Conditional(test, then, otherwise):
                taken = [then] * (not is_surely(test, 0)) + [otherwise] * (not is_surely(test, 1))
                return self._first([test, *taken], walker, line)
            case e.Not(operand) | e.Negative(operand):
                return self._within(operand, walker, line)
        game, query = self._runtime.game, self._query(expr)
        read = whose_state(game, query) if query else set()
        for card in (part for part in e.parts(expr) if isinstance(part, CardRef)):
            seat = game.seats.index(card.owner) if card.owner in game.seats else None
            for kind in read.intersection(self._runtime.kinds_in(card.name)):
                if self._left(line, seat, kind):
                    # Whose it was is worth saying only while another copy is in play.
                    other = seat is not None and self._in_play(line.position, None, kind)
                    return f"{card.owner}'s " * other + card.name
        return ""

    def _query(self, expr: Expr) -> Query | None:
        try:
            return self._runtime.query(expr, NOWHERE)
        except RulesError:  # such as `none`, which has no type by itself
            return None

    def _left(self, line: Line, seat: int | None, kind: int) -> bool:
        return not self._in_play(line.position, seat, kind) and any(
            self._in_play(at.position, seat, kind) for at, _ in line.moves()
        )

    def _in_play(self, position: Position, seat: int | None, kind: int) -> bool:
        for zone in self._fields:
            slots = position[zone.array.offset : zone.array.offset + zone.array.size]
            if seat is not None:
                own = zone.holder.form == "player"
                slots = slots[seat * zone.size : (seat + 1) * zone.size] if own else ()
            if kind in slots:
                return True
        return False
