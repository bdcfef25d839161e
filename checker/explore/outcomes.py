"""Counting the plays of a game that has been searched to the end."""

from __future__ import annotations

from dataclasses import dataclass

from ...grammar.model import Game
from ..engine.state_graph import StateGraph


@dataclass(frozen=True, slots=True)
class Outcomes:
    """A shared win counts for each winner, unless every seat shares it: that is a draw."""

    plays: int
    wins: tuple[int, ...]
    draws: int


def count_plays(game: Game, space: StateGraph) -> Outcomes | None:
    """None if play can cycle. A play that gets stuck is neither a win nor a draw."""
    ended = space.plays()
    if ended is None:
        return None
    won, over = game.variable("won", "player").array, game.variable("over").array.offset
    wins, draws = [0] * won.size, 0
    for number, plays in ended.items():
        position = space.position(number)
        winners = [seat for seat in range(won.size) if position[won.offset + seat]]
        if not winners or len(winners) == won.size > 1:
            draws += plays * position[over]
        else:
            for seat in winners:
                wins[seat] += plays
    return Outcomes(sum(ended.values()), tuple(wins), draws)
