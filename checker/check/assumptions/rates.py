"""How often each decision changes a random game."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence

from ....grammar.core import Position, Role, Site
from ....grammar.model import Game
from ...engine.interpreter import Choice, Step
from ...search.decisions import Decision, Variations
from ..variant import Variant

_GAMES, _LONGEST, _MOVES = 200, 300, 4000  # random games, the moves of one, and those of all
_LOOKS = 4  # at the moves of one game, for each decision
_TRIES = 30


def rates_of(
    variant: Variant, variations: Variations, decisions: Sequence[Decision]
) -> list[tuple[float, float]]:
    """The share of games in which each changes a move, and changes who wins by one."""
    rng = random.Random(variant.seed)
    changes, decides, games, left = Counter[Decision](), Counter[Decision](), 0, _MOVES
    while decisions and games < _GAMES and left > 0 and not variant.budget.spent():
        moves = _random_game(variant, rng)
        games, left = games + 1, left - len(moves) - 1
        for decision in decisions:
            sites = frozenset(decision.sites)
            met = [(before, step) for before, step, marks in moves if marks & sites or not sites]
            looks = dict.fromkeys([*range(len(met))[: _LOOKS - 1], *range(len(met))[-1:]])
            ends = [(met[n][1], variations.strays(decision, *met[n])) for n in looks]
            changes[decision] += any(other for _, other in ends)
            decides[decision] += any(_decides(variant.game, *each) for each in ends)
    return [(round(changes[d] / (games or 1), 2), decides[d] / (games or 1)) for d in decisions]


def _random_game(variant: Variant, rng: random.Random) -> list[tuple[Position, Step, set[Site]]]:
    """Each move with its marks, and beside it one that was refused there, if any was."""
    interpreter, position, moves = variant.interpreter, variant.start, []

    def choose(choice: Choice) -> int:
        by_odds = choice.site.role is Role.CHANCE
        weights = [choice.weights[each] for each in choice.options] if by_odds else None
        return rng.choices(choice.options, weights)[0]

    for _ in range(_LONGEST):
        # Trying at random is far quicker than looking through an action that is always refused.
        entries = interpreter.entries(position)
        tries = (interpreter.run(position, rng.choice(entries), choose) for _ in range(_TRIES))
        step = next(tries) if entries else None
        if step is not None and step.refusals:
            moves.append((position, step, set(step.refusals)))
            step = next((each for each in tries if not each.refusals), None)
            step = step or interpreter.random_move(position, rng)
        if step is None or step.position is None:
            break
        notes = interpreter.replay(position, step.entry, step.choices, trace=True).notes
        moves.append((position, step, {n.site for n in notes if n.site.role is not Role.NEED}))
        position = step.position
    return moves


def _decides(game: Game, step: Step, other: Step | None) -> bool:
    if other is None or step.position is None or other.position is None:
        return False
    arrays = [game.variable(name, "player").array for name in ("won", "out")]
    cells = [array.offset + n for array in arrays for n in range(array.size)]
    return any(step.position[cell] != other.position[cell] for cell in cells)
