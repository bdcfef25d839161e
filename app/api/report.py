"""Everything about a game as one HTML page."""

from __future__ import annotations

from .effort import USUAL_EFFORT, Effort
from .load import Rules


def report(rules: Rules, *, players: bool = False, effort: Effort = USUAL_EFFORT) -> str:
    """The page, which works offline. The one for `players` has no code and no defects."""
    from ..report.page import render

    return render(rules, effort, players=players).html
