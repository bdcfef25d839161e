"""Making a play of a small game again in the full one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from ....grammar.core import Position, Role
from ....grammar.model import Game
from ...engine.cards import shows_card
from ...engine.interpreter import Interpreter, Step
from ..decks import Decks
from ..mimic import Mimic, translated


def carry_play(
    small: Game, full: Game, start: Position, steps: Sequence[Step], interpreter: Interpreter
) -> tuple[Position, list[Step]] | None:
    """The same moves with the same cards, by `full`'s interpreter. None if they cannot be made.

    `start` is before setup. The last move may be refused or cut, and the caller judges it afresh.
    """
    if small is full:
        return start, list(steps)
    numbers = {card.name: card.kind for card in full.cards}
    kinds = {card.kind: numbers.get(card.name, 0) for card in small.cards}
    first = _start(small, full, start, kinds, steps, interpreter)
    position, carried = first, []
    for model in steps:
        offered = interpreter.entries(position) if position else []
        entry = next((each for each in offered if each.name == model.entry.name), None)
        if position is None or entry is None:
            return None
        mimic = Mimic(full, translated(model.picks, small, full))
        step = interpreter.run(position, entry, mimic.choose)
        position = step.position
        carried.append(step)
    return None if first is None else (first, carried)


def _start(
    small: Game,
    full: Game,
    start: Position,
    kinds: Mapping[int, int],
    steps: Sequence[Step],
    interpreter: Interpreter,
) -> Position | None:
    """Under the same readings, and with legal decks that hold the cards that were dealt."""
    if start[small.variable("phase").array.offset]:
        return None
    cells = list(full.program.blank())
    for name, ambiguity in small.ambiguities.items():
        cells[full.ambiguities[name].array.offset] = start[ambiguity.array.offset]
    if (lists := small.zones.get("decklist")) is None:
        return tuple(cells)
    picks = (pick for step in steps for pick in step.picks if pick.site.role is Role.CHANCE)
    dealt = Counter(pick.values[0] for pick in picks if shows_card(pick.site))
    wanted = {
        seat: {
            kinds[kind]: min(count, start[lists.array.offset + seat * lists.size + kind - 1])
            for kind, count in dealt.items()
        }
        for seat in range(full.players)
    }
    return Decks(full, interpreter).holding(tuple(cells), wanted, None)
