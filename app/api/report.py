"""Everything about a game as one HTML page."""

from __future__ import annotations

from .effort import USUAL_EFFORT, Effort
from .load import Rules


def report(rules: Rules, *, effort: Effort = USUAL_EFFORT) -> str:
    """The text of a page that needs no network. Its parts share the `seconds` of `effort`."""
    from ..report.page import render

    return render(rules, effort)
