"""The tables that the page draws, for plays and positions. Equal parts are stored once."""

from __future__ import annotations

from dataclasses import dataclass

from ...checker.positions import Notation, game_for, read_play
from ...grammar.core import Position
from ...grammar.model import Game
from ..tabletop import Heap, tabletop


@dataclass(frozen=True, slots=True)
class Show:
    number: int  # in `Frames.plays`
    label: str
    command: str  # that takes `text`
    text: str


class Frames:
    def __init__(self, game: Game) -> None:
        self._game = game
        self._numbers: dict[object, int] = {}
        self.plays: list[list[tuple[str, list[str], int]]] = []

    @property
    def parts(self) -> list[object]:
        return list(self._numbers)

    def show(self, play: str | None, position: str | None) -> Show | None:
        """The play where there is one, and otherwise the position."""
        if play:
            count = self._add_play(play)
            label = f"Step through the play ({count} move{'s' * (count != 1)})"
            return Show(len(self.plays) - 1, label, "replay", play)
        if position:
            notation = Notation(game_for(self._game, position, roomy=True))
            table = self.table(notation, notation.read_position(position).position)
            self.plays.append([("", [], table)])
            return Show(len(self.plays) - 1, "See the position", "ask --given", position)
        return None

    def table(self, notation: Notation, position: Position) -> int:
        status, areas = tabletop(notation, position)
        parts = [(name, values, tuple(map(self._heap, heaps))) for name, values, heaps in areas]
        return self._number((status, tuple(map(self._number, parts))))

    def _add_play(self, text: str) -> int:
        play = read_play(self._game, text)
        notation, position = play.notation, play.start
        frames: list[tuple[str, list[str], int]] = [("", [], self.table(notation, position))]
        for step in play.steps:
            described = notation.describe_play(position, [step])
            position = step.position or position
            frames += [(*each, self.table(notation, position)) for each in described]
        self.plays.append(frames)
        return len(frames) - 1

    def _heap(self, heap: Heap) -> int:
        cards = tuple((self._number(face), count) for face, count in heap.cards)
        return self._number((heap.name, heap.face_down, cards))

    def _number(self, part: object) -> int:
        return self._numbers.setdefault(part, len(self._numbers))
