"""The tables that the page draws, for plays and positions. Equal parts are stored once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...checker.explain import Narrator
from ...checker.positions import Notation, game_for, read_play
from ...grammar.core import Position
from ...grammar.model import Game
from ..tabletop import Heap, tabletop

_Frame = tuple[str, Sequence[str], int]  # a move, what it changes, and the table that it leaves


class Ending(NamedTuple):
    """One way in which the last move can go. With no position it is refused, or never ends."""

    case: str
    happens: str
    position: str | None


class Moment(NamedTuple):
    """Where a play is heading: the move at which the rules part, or the lack of any move."""

    label: str
    move: str
    endings: Sequence[Ending]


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
        self._notations: dict[Game, Notation] = {}
        self.plays: list[dict[str, Any]] = []

    @property
    def parts(self) -> list[object]:
        return list(self._numbers)

    def of_play(self, play: str, moment: Moment | None = None) -> Show:
        """The moment's move, if it has one, is the play's last."""
        frames = self._frames(play)
        count = len(frames) - 1
        if moment and moment.move and moment.endings and count:
            frames.pop()
        label = f"Step through the play ({count} move{'s' * (count != 1)})"
        return Show(self._add(frames, moment), label, "replay", play)

    def of_position(self, position: str, moment: Moment | None = None) -> Show:
        number = self._add([("", (), self._written(position))], moment)
        return Show(number, "See it on the table", "ask --given", position)

    def table(self, notation: Notation, position: Position) -> int:
        status, areas = tabletop(notation, position)
        parts = [(name, values, tuple(map(self._heap, heaps))) for name, values, heaps in areas]
        return self._number((status, tuple(map(self._number, parts))))

    def _add(self, frames: list[_Frame], moment: Moment | None) -> int:
        play: dict[str, Any] = {"frames": frames}
        if moment:
            endings = [
                (case, happens, None if position is None else self._written(position))
                for case, happens, position in moment.endings
            ]
            play["moment"] = {"label": moment.label, "move": moment.move, "endings": endings}
        self.plays.append(play)
        return len(self.plays) - 1

    def _written(self, position: str) -> int:
        return self.table(*self._read(position))

    def _read(self, position: str) -> tuple[Notation, Position]:
        game = game_for(self._game, position, roomy=True)
        if game not in self._notations:
            self._notations[game] = Notation(game)
        return self._notations[game], self._notations[game].read_position(position).position

    def _frames(self, text: str) -> list[_Frame]:
        play = read_play(self._game, text)
        notation, position, narrator = play.notation, play.start, Narrator(play.notation)
        frames: list[_Frame] = [("", (), self.table(notation, position))]
        for step in play.steps:
            told = narrator.play(position, [step])
            position = step.position or position
            frames += [(*each, self.table(notation, position)) for each in told]
        return frames

    def _heap(self, heap: Heap) -> int:
        cards = tuple((self._number(face), count) for face, count in heap.cards)
        return self._number((heap.name, heap.face_down, cards))

    def _number(self, part: object) -> int:
        return self._numbers.setdefault(part, len(self._numbers))
