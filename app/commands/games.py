"""`rulelawyer games`"""

from __future__ import annotations

from ..api.games import games
from ..run import Run


def command(run: Run) -> int:
    """List the shipped games. Any other command takes one of these ids as its GAME."""
    listed = games()
    if run.json:
        run.print_json(listed.to_json())
        return 0
    width = max((len(game.id) for game in listed.games), default=0)
    for game in listed.games:
        run.out.line((game.id.ljust(width + 2), "name"), game.title)
    return 0
