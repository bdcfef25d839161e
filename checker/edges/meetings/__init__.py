"""All the meetings that one move shows."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress

from ....grammar.core import Position, Role
from ...engine.interpreter import Step
from ..analysis import Analysis
from ..trials import Outcome, Undecided
from .cards import CardMeetings
from .relations import Key, Level, Meeting, Wanted
from .relevance import concerns
from .rules import RuleMeetings, reading_meetings
from .sequels import sequel_meetings

__all__ = ["Key", "Level", "Meeting", "meeting_of", "meetings"]


def meetings(
    analysis: Analysis,
    before: Position,
    model: Step,
    levels: Collection[Level],
    wanted: Wanted,
    later_action: str = "",
) -> Iterator[Meeting]:
    """In the move most like `model`, which need not be traced or come from this position.

    Where the user named what to look for, only the meetings that concern it.
    """
    if model.entry not in analysis.interpreter.entries(before):
        return
    both = analysis.trials.outcome(before, model)
    step = both.steps[0]
    if both.cut or any(site.role is not Role.NEED for site in step.refusals):
        return
    both.model = step
    for level in levels:
        with suppress(Undecided):
            for meeting in _at(level, analysis, both, wanted, later_action):
                if meeting.key.level == level and concerns(analysis, meeting):
                    yield meeting


def _at(
    level: Level, analysis: Analysis, both: Outcome, wanted: Wanted, later_action: str
) -> Iterator[Meeting]:
    if level == "rules":
        return RuleMeetings(analysis, both).find(wanted)
    if level == "moves":
        return sequel_meetings(analysis, both, wanted, later_action)
    if level == "readings":
        return reading_meetings(analysis, both, wanted)
    return CardMeetings(analysis, both).find(level, wanted)


def meeting_of(analysis: Analysis, key: Key, before: Position, model: Step) -> Meeting | None:
    names = set(key.first + key.second)

    def wanted(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
        return names.issuperset(first + second)

    later = key.detail[0] if key.level == "moves" else ""
    found = meetings(analysis, before, model, (key.level,), wanted, later)
    return next((meeting for meeting in found if meeting.key == key), None)
