"""Everything about a game as one HTML page."""

from __future__ import annotations

from rulelawyer._api.effort import USUAL_EFFORT, Effort
from rulelawyer._api.load import Rules


def report(rules: Rules, *, effort: Effort = USUAL_EFFORT) -> str:
    """The text of a page that needs no network. Its parts share the `seconds` of `effort`."""
    from rulelawyer._report.page import render

    return render(rules, effort)
