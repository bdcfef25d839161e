from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated

import typer

from ...checker.engine.budget import STOPS
from ..api.simulate import USUAL_GAMES, Rate, Simulation, simulate
from ..run import Run
from ..terminal import Terminal
from ..text import counted
from ._game import GameArgument

_CUT_SHORT = 4
_SHOWN = 5  # of the most and of the least common, where there are many
_APART = {
    "fault": "met a fault of the rules",
    "referee": "needed the referee",
    "cut": "passed a bound of the model",
    "stuck": "got stuck",
    "given_up": "went on too long",
}
_CAVEAT = (
    "Every decision was uniformly at random. That does not show how people play, whether the game",
    "is balanced between good players, or that what never happened here cannot happen.",
)


def command(
    run: Run,
    game: GameArgument,
    games: Annotated[
        int, typer.Option(metavar="N", min=1, max=10**12, help="How many games to play.")
    ] = USUAL_GAMES,
    every: Annotated[bool, typer.Option("--all", help="List every rule and card.")] = False,
) -> int:
    """Play many games at random, and count what happens."""
    result = simulate(run.load(game), games=games, effort=run.effort)
    if run.json:
        run.print_json(result.to_json())
    else:
        _show(run.out, result, games, every)
    return _CUT_SHORT if result.stopped else 0


def _show(out: Terminal, result: Simulation, asked: int, every: bool) -> None:
    if result.stopped:
        played = f"{result.games:,} of {counted(asked, 'game')}"
        out.line(("Incomplete", "warn"), f": {STOPS[result.stopped]} after {played}.")
    if not result.games:
        return
    out.line(f"{counted(result.games, 'game')} at random, with 95% confidence intervals.")
    if result.unfinished:
        reasons = (f"{n:,} {_APART[why]}" for why, n in result.apart.items() if n)
        out.line((f"{result.unfinished:,} counted apart", "warn"), f": {', '.join(reasons)}.")
    if any(result.wins_apart) or result.draws_apart:
        wins = zip(result.seats, result.wins_apart, strict=True)
        ends = [*(f"{seat} wins {n:,}" for seat, n in wins), counted(result.draws_apart, "draw")]
        out.line(f"Played on, with what was open left to chance: {', '.join(ends)}.", indent=2)
    _show_results(out, result)
    _show_rates(out, "Findings met (see `rulelawyer check`)", result.findings, every=True)
    _show_rates(out, "Rules that came into play", result.rules, every)
    chosen = {name: card.chosen for name, card in result.cards.items()}
    dealt = {name: card.dealt for name, card in result.cards.items()}
    if any(rate.games for rate in chosen.values()):
        _show_rates(out, "Cards that a player chose", chosen, every)
    elif any(rate.games for rate in dealt.values()):
        _show_rates(out, "Cards that were dealt", dealt, every)
    out.line()
    if result.readings:
        used = ", ".join(f"{name}={reading}" for name, reading in result.readings.items())
        out.line((f"Readings used (see --assume): {used}", "faint"), hang=2)
    for line in _CAVEAT:
        out.line((line, "faint"))


def _show_results(out: Terminal, result: Simulation) -> None:
    if (length := result.length) is None:
        return
    rates = {f"{s} wins": rate for s, rate in zip(result.seats, result.win_rates, strict=True)}
    finished = counted(result.games - result.unfinished, "finished game")
    out.line()
    lean = ", which lean to the short ones" if result.unfinished else ""
    out.line(f"Of {finished}{lean}")
    _show_rows(out, rates | {"draws": result.draw_rate})
    mean = f"{length.mean:.2f} actions on average ({length.low:.2f} to {length.high:.2f})"
    spread = f"median {length.median:,}, shortest {length.shortest:,}, longest {length.longest:,}"
    out.line(f"{mean}; {spread}", indent=2)


def _show_rates(out: Terminal, title: str, rates: Mapping[str, Rate], every: bool) -> None:
    if not rates:
        return
    ranked = sorted(rates.items(), key=lambda pair: -pair[1].games)
    out.line()
    out.line(f"{title}, by share of all games")
    if every or len(ranked) <= 2 * _SHOWN + 1:
        _show_rows(out, dict(ranked))
        return
    _show_rows(out, dict(ranked[:_SHOWN] + ranked[-_SHOWN:]))
    out.line((f"and {len(ranked) - 2 * _SHOWN:,} more in between (see --all)", "faint"), indent=2)


def _show_rows(out: Terminal, rates: Mapping[str, Rate]) -> None:
    width = max(map(len, rates))
    for name, rate in rates.items():
        share, low, high = (_percent(each) for each in (rate.share, rate.low, rate.high))
        out.line(f"{name:<{width}}  {share:>7}  ", (f"({low} to {high})", "faint"), indent=2)


def _percent(share: float) -> str:
    """What is rare is never rounded to 0%, nor what is nearly sure to 100%."""
    digits = 1
    while 0 < share < 1 and round(100 * share, digits) in (0, 100):
        digits += 1
    return f"{share:.{digits}%}"
