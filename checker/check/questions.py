"""The questions that a finding could be put as, for printing it as a ruling."""

from __future__ import annotations

from rulelawyer.checker.check.causes import Cause
from rulelawyer.checker.check.table import Table
from rulelawyer.checker.interpreter import Step
from rulelawyer.checker.steer import Route


def questions(
    table: Table, cause: Cause, route: Route, other: Step | None
) -> tuple[tuple[str, ...], ...]:
    """Each is the lines of a ruling but for `expect`. The most telling come first."""
    return ()
