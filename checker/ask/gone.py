"""A card that has left its field has lost its state, and would read as good as new."""

from __future__ import annotations

from collections.abc import Iterator

from ...grammar.core import Position
from ...grammar.errors import NOWHERE, RulesError
from ...grammar.model import Query
from ...grammar.parser import parse_expression
from ...grammar.syntax import Node
from .desk import Desk
from .expression import Change, Expression
from .lines import Line
from .state_reads import whose_state
from .text import quoted
from .walker import Walker

_DECIDED_BY = {"conjunction": 0, "disjunction": 1}
_OPERATORS = ("negated", "compare", "at_least", "at_most", "between", "arithmetic", "signed")
_SIGNS = ("compare_sign", "PLUS_MINUS", "TIMES")


class Gone:
    """Finds such a card, where the value of one expression turns on its state."""

    def __init__(self, desk: Desk, expression: Expression) -> None:
        self._desk, self._expression, game = desk, expression, desk.game
        state = {each.array for each in game.variables if each.holder.form == "card"}
        self._named = (
            desk.named_kinds(expression.outside_events) if state & expression.reads else []
        )
        self._fields = [zone for zone in game.zones.values() if zone.form == "field"]
        self._trees: dict[str, Node] = {}
        self._subjects: dict[str, list[tuple[int | None, int]]] = {}

    def at(self, walker: Walker, line: Line) -> str:
        """Its name, or nothing."""
        seats = range(len(self._desk.game.seats))
        if not any(self._left(line, s, kind) for kind in self._named for s in (None, *seats)):
            return ""
        expression = self._expression
        texts = [look.text for look in expression.looks if isinstance(look, Change)]
        texts.append(
            expression.filled(expression.looked(line.position, line.tally, walker.evaluate)[0])
        )
        for text in texts:
            if text not in self._trees:
                self._trees[text] = parse_expression(self._desk.spelt(text), NOWHERE)
        return self._first([self._trees[text] for text in texts], walker, line)

    def _first(self, nodes: list[Node], walker: Walker, line: Line) -> str:
        return next(filter(None, (self._within(node, walker, line) for node in nodes)), "")

    def _within(self, node: Node, walker: Walker, line: Line) -> str:
        def is_surely(part: Node, value: int) -> bool:
            query = self._query(part)
            if query is None or self._within(part, walker, line):
                return False
            return {each.values for each in walker.evaluate(line.position, query)} == {(value,)}

        parts = [part for part in node.parts if part and part.kind not in _SIGNS]
        if node.kind in _DECIDED_BY:
            gone = self._first(parts, walker, line)
            decided = gone and any(is_surely(part, _DECIDED_BY[node.kind]) for part in parts)
            return "" if decided else gone
        if node.kind == "conditional":
            test, then, otherwise = parts
            taken = [then] * (not is_surely(test, 0)) + [otherwise] * (not is_surely(test, 1))
            return self._first([test, *taken], walker, line)
        if node.kind in _OPERATORS:
            return self._first(parts, walker, line)
        game = self._desk.game
        for seat, kind in self._read_in(node):
            if self._left(line, seat, kind):
                # Whose it was is worth saying only while another copy is in play.
                other = seat is not None and self._in_play(line.position, None, kind)
                return (f"{game.seats[seat or 0]}'s " if other else "") + game.cards[kind - 1].name
        return ""

    def _query(self, node: Node) -> Query | None:
        try:
            return self._desk.query(node.line, NOWHERE)
        except RulesError:  # such as `none`, which has no type by itself
            return None

    def _read_in(self, node: Node) -> list[tuple[int | None, int]]:
        """The cards whose state it reads, each with the seat that it gives as the owner."""
        if node.line not in self._subjects:
            query = self._query(node)
            kinds = whose_state(self._desk.game, query) if query else set()
            self._subjects[node.line] = [each for each in self._cards(node) if each[1] in kinds]
        return self._subjects[node.line]

    def _cards(self, node: Node) -> Iterator[tuple[int | None, int]]:
        seats = self._desk.game.seats
        word = node.parts[1] if node.kind == "attribute" else node
        if word.kind in ("NAME", "STRING"):
            base = node.parts[0] if node.parts else node
            in_zone = base.kind == "attribute" and base.parts[1].text in self._desk.game.zones
            owner = (base.parts[0] if in_zone else base).text
            for kind in set(self._desk.named_kinds(quoted(word.string))) & {*self._named}:
                yield seats.index(owner) if owner in seats else None, kind
        for part in filter(None, node.parts[:1] if node.kind == "attribute" else node.parts):
            yield from self._cards(part)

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
