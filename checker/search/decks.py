"""Legal deck lists that hold the cards a play will need."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ...grammar.core import Position
from ...grammar.model import Game
from ...grammar.walk import Footprints
from ..engine.interpreter import Interpreter

_TRIES = 1500


class Decks:
    def __init__(self, game: Game, interpreter: Interpreter) -> None:
        self._game, self._interpreter = game, interpreter
        self._zone = game.zones.get("decklist")
        code = [node for entry in game.program.entries for node in (*entry.offer, *entry.body)]
        if self._zone and self._zone.array not in Footprints(game.program).of(code).reads:
            self._zone = None  # the deck rules are only for `rulelawyer deck`

    def of(self, position: Position, seat: int) -> tuple[int, ...]:
        if self._zone is None:
            return ()
        start = self._zone.array.offset + seat * self._zone.size
        return position[start : start + self._zone.size]

    def holding(
        self, start: Position, wanted: Mapping[int, Mapping[int, int]], guide: Position | None
    ) -> Position | None:
        """`start` with legal lists, in which each seat has at least its `wanted` of each kind."""
        if self._zone is None:
            return start
        for seat in range(self._game.players):
            least = [wanted.get(seat, {}).get(kind + 1, 0) for kind in range(self._zone.size)]
            lists = [self.of(start, seat)] + ([self.of(guide, seat)] if guide else [])
            mended = (self._mend(start, seat, counts, least) for counts in lists)
            found = next((position for position in mended if position is not None), None)
            if found is None:
                return None
            start = found
        return start

    def _with(self, position: Position, seat: int, counts: list[int]) -> Position:
        assert self._zone is not None
        start = self._zone.array.offset + seat * self._zone.size
        return (*position[:start], *counts, *position[start + len(counts) :])

    def _broken(self, position: Position, seat: int) -> int:
        entry = self._game.deck_rules
        if entry is None or self._game.options.scope:
            return 0
        step = self._interpreter.run(
            position,
            entry,
            lambda choice: seat if seat in choice.options else choice.options[0],
            all_needs=True,
        )
        return len(step.refusals)

    def _mend(
        self, start: Position, seat: int, given: tuple[int, ...], least: list[int]
    ) -> Position | None:
        """Adds the wanted cards one at a time, and puts right what each breaks."""
        counts, floor = list(given), [min(pair) for pair in zip(given, least, strict=True)]
        additions = [kind for kind, n in enumerate(least) for _ in range(n - floor[kind])]
        counts = self._repair(start, seat, counts, floor)
        for kind in additions:
            floor[kind] += 1
            counts[kind] = max(counts[kind], floor[kind])
            counts = self._repair(start, seat, counts, floor)
        position = self._with(start, seat, counts)
        return None if self._broken(position, seat) else position

    def _repair(self, start: Position, seat: int, counts: list[int], floor: list[int]) -> list[int]:
        broken, tries = self._broken(self._with(start, seat, counts), seat), 0
        while broken:
            for other in self._neighbours(counts, floor):
                tries += 1
                if tries > _TRIES:
                    return counts
                if (fewer := self._broken(self._with(start, seat, other), seat)) < broken:
                    counts, broken = other, fewer
                    break
            else:
                break
        return counts

    def _neighbours(self, counts: list[int], floor: list[int]) -> Iterator[list[int]]:
        assert self._zone is not None
        high = self._zone.array.high
        spare = [kind for kind in reversed(range(len(counts))) if counts[kind] > floor[kind]]
        room = [kind for kind in range(len(counts)) if counts[kind] < high[kind]]
        for kind in spare:
            yield _changed(counts, {kind: -1})
        for kind in room:
            yield _changed(counts, {kind: 1})
        # A list of the wrong length is no better until it has the right one.
        for kinds, change, bound in ((spare, -1, floor), (room, 1, high)):
            for first in range(min(len(kinds), 4)):
                other = counts
                for kind in (kinds[first:] + kinds[:first]) * 4:
                    if other[kind] != bound[kind]:
                        other = _changed(other, {kind: change})
                        yield other
        for out in spare:
            for into in room:
                if into != out:
                    yield _changed(counts, {out: -1, into: 1})


def _changed(counts: list[int], changes: dict[int, int]) -> list[int]:
    return [count + changes.get(kind, 0) for kind, count in enumerate(counts)]
