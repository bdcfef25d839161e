"""All the meetings that one move shows."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from ...grammar.core import Position, Role
from ..engine.interpreter import Step
from .keyword_meetings import KeywordMeetings, Wanted
from .lab import Lab
from .meeting import Key, Level, Meeting
from .rule_meetings import RuleMeetings, reading_meetings
from .sequels import sequel_meetings


def meetings(
    lab: Lab,
    before: Position,
    model: Step,
    levels: Collection[Level],
    wanted: Wanted,
    later_action: str = "",
) -> Iterator[Meeting]:
    """In the move most like `model`, which need not be traced or come from this position."""
    if model.entry not in lab.interpreter.entries(before):
        return
    both = lab.trials.outcome(before, model)
    step = both.steps[0]
    if both.cut or any(site.role is not Role.NEED for site in step.refusals):
        return
    if "keywords" in levels and lab.keywords and step.entry.kind != "setup":
        yield from KeywordMeetings(lab, before, step, both).find(wanted)
    if "rules" in levels:
        yield from RuleMeetings(lab, before, step, both).find(wanted)
    if "moves" in levels:
        yield from sequel_meetings(lab, before, step, both, wanted, later_action)
    if "readings" in levels:
        yield from reading_meetings(lab, before, step, both, wanted)


def meeting_of(lab: Lab, key: Key, before: Position, model: Step) -> Meeting | None:
    names = set(key.first + key.second)

    def wanted(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
        return names.issuperset(first + second)

    later = key.detail[0] if key.level == "moves" else ""
    found = meetings(lab, before, model, (key.level,), wanted, later)
    return next((meeting for meeting in found if meeting.key == key), None)
