"""Playing many games at random."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

from ...checker.simulate.counts import mean_interval, share_interval
from ...grammar.errors import error
from .effort import USUAL_EFFORT, Effort, budget_of, workers_of
from .load import Rules, game_of
from .result import Result

__all__ = ["CardRates", "Length", "Rate", "Simulation", "simulate"]

USUAL_GAMES = 10_000
_REASONS = ("fault", "referee", "cut", "stuck", "given_up")


@dataclass(frozen=True, slots=True)
class Rate:
    """In how many games something happened, and the share of them with its 95% interval."""

    games: int
    share: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class CardRates:
    chosen: Rate  # a player picked it, to play it or for anything else
    dealt: Rate  # chance picked it


@dataclass(frozen=True, slots=True)
class Length:
    """Actions in a game. `low` and `high` are the 95% interval of the mean."""

    mean: float
    low: float
    high: float
    shortest: int
    median: int
    longest: int


@dataclass(frozen=True, slots=True)
class Simulation(Result):
    """Results and length are of the finished games; rules, cards and findings are of all."""

    games: int
    seats: tuple[str, ...]
    wins: tuple[int, ...]  # by seat; a win that some but not all share counts for each of them
    draws: int
    unfinished: int
    apart: dict[str, int]  # the unfinished games, by the first reason that each met
    wins_apart: tuple[int, ...]  # in those that still ended, with what was open left to chance
    draws_apart: int
    win_rates: tuple[Rate, ...]
    draw_rate: Rate
    length: Length | None
    rules: dict[str, Rate]
    cards: dict[str, CardRates]
    findings: dict[str, Rate]  # by the ids that `check` gives them, the most common first
    readings: dict[str, str]  # of every ambiguity
    moves: int
    stopped: str | None  # "time", "memory" or "interrupt", if fewer games were played for that


def simulate(
    rules: Rules, *, games: int = USUAL_GAMES, effort: Effort = USUAL_EFFORT
) -> Simulation:
    """Plays from setup, with each decision uniformly at random and chance by its odds."""
    from ...checker.positions import Notation
    from ...checker.search.decks import Decks
    from ...checker.simulate import play_games
    from ...checker.simulate.shards import counted_rules

    if games < 1:
        raise error("bad-option", f"cannot play {games} games", fix="ask for 1 or more")
    game = game_of(rules)
    with budget_of(effort) as budget:
        notation = Notation(game)
        start = notation.start()
        if game.options.scope is None:
            start = Decks(game, notation.interpreter).holding(start, {}, None) or start
        counts = play_games(game, start, games, effort.seed, budget, workers_of(effort))
    played, finished = counts.games, counts.lengths.total()
    outcomes = range(len(game.seats) + 1)
    *wins, draws = (counts.results[n] for n in outcomes)
    *wins_apart, draws_apart = (counts.results_apart[n] for n in outcomes)
    met = sorted(counts.causes, key=lambda cause: (-counts.causes[cause], cause))
    return Simulation(
        games=played,
        seats=game.seats,
        wins=tuple(wins),
        draws=draws,
        unfinished=played - finished,
        apart={reason: counts.apart[reason] for reason in _REASONS},
        wins_apart=tuple(wins_apart),
        draws_apart=draws_apart,
        win_rates=tuple(_rate(count, finished) for count in wins),
        draw_rate=_rate(draws, finished),
        length=_length(counts.lengths) if finished else None,
        rules={name: _rate(counts.rules[name], played) for name in counted_rules(game)},
        cards={
            card.name: CardRates(
                _rate(counts.chosen[card.kind], played), _rate(counts.dealt[card.kind], played)
            )
            for card in game.cards
        },
        findings={cause.id: _rate(counts.causes[cause], played) for cause in met},
        readings={
            name: each.readings[start[each.array.offset]] for name, each in game.ambiguities.items()
        },
        moves=counts.moves,
        stopped=budget.stopped if played < games else None,
    )


def _rate(count: int, total: int) -> Rate:
    return Rate(count, count / total if total else 0.0, *share_interval(count, total))


def _length(lengths: Counter[int]) -> Length:
    ordered = sorted(lengths)
    so_far = accumulate(lengths[length] for length in ordered)
    median = next(
        n for n, games in zip(ordered, so_far, strict=True) if 2 * games >= lengths.total()
    )
    return Length(*mean_interval(lengths), ordered[0], median, ordered[-1])
