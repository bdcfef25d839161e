"""Running a written play."""

from __future__ import annotations

from dataclasses import dataclass, field

from .effort import USUAL_EFFORT, Effort, budget_of
from .load import Rules, game_of
from .result import Result


@dataclass(frozen=True, slots=True)
class Replay(Result):
    """Where a move is not legal, the rest describes the play up to it."""

    legal: bool
    moves: int
    position: str
    findings: tuple[str, ...]  # the ids that `check` gives them
    reason: str | None  # why it is not legal
    line: int | None
    from_setup: bool  # false if the play gives a position to start from
    _moves: tuple[tuple[str, list[str]], ...] = field(default=(), repr=False)


def replay(rules: Rules, play: str, *, file: str = "", effort: Effort = USUAL_EFFORT) -> Replay:
    """Runs the text of a play. `file` is its name, for messages. Raises `RulesError`."""
    from ...checker.check.met import findings_met
    from ...checker.positions import read_play

    with budget_of(effort):
        run = read_play(game_of(rules), play, file)
        notation = run.notation
        findings = findings_met(notation.game, run.start, run.steps, notation.interpreter)
    return Replay(
        legal=run.illegal is None,
        moves=len(run.steps),
        position=notation.write_position(run.end),
        findings=tuple(findings),
        reason=run.illegal.message if run.illegal else None,
        line=run.illegal.where.line if run.illegal else None,
        from_setup=run.from_setup,
        _moves=tuple(notation.describe_play(run.start, run.steps)),
    )
