"""An edge case as the lines of a ruling, with the answer that its own move gives."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...grammar.core import Position, Role
from ..positions.table import DECKLIST
from ..positions.text import quote
from .analysis import Analysis
from .meetings import Meeting


def ruling_lines(analysis: Analysis, meeting: Meeting) -> tuple[str, ...]:
    """The readings and forks are pinned, so it holds until the rules themselves change."""
    notation, outcome = analysis.notation, meeting.outcome
    before, steps = outcome.before, [*outcome.steps, *(meeting.sequel or ())]
    read = [n.site.subject for step in steps for n in step.notes if n.site.role is Role.READING]
    facts = notation.write_position(before, read).split("; ")
    lines = [fact for fact in facts if re.match("(set|assume|scope) ", fact)]
    lines += [f"given {'; '.join(fact for fact in facts if fact not in lines)}"]
    first = outcome.steps[0]
    if not outcome.legal:
        return (*lines, f"ask can {notation.write_action(before, first)}", "expect no")
    trials = filter(None, (*meeting.without, meeting.neither))
    others = [each for each in trials if not each.legal or each.end != outcome.end]
    if others and not others[0].legal:
        return (*lines, f"ask can {notation.write_action(before, first)}", "expect yes")
    end = before
    for step in outcome.steps:
        lines.append(f"after {notation.write_move(end, step)}")
        end = step.position or end
    if meeting.sequel:
        later = meeting.sequel[1]
        answer = "no" if later.refusals else "yes"
        return (*lines, f"ask can {notation.write_action(end, later)}", f"expect {answer}")
    for other in [*(each.end for each in others), before]:
        for question, answer in _differences(analysis, end, other):
            return (*lines, f"ask {question}", f"expect {answer}")
    return ()


def _differences(analysis: Analysis, end: Position, other: Position) -> Iterator[tuple[str, str]]:
    """Expressions that tell the two apart, each with its value at `end`."""
    table, names = analysis.notation.table, analysis.notation.names
    for variable, holder in table.variables():
        cell = variable.array.offset + holder
        if end[cell] != other[cell] and variable.name != "phase":
            yield names.variable(variable, holder), names.write(variable.type, end[cell])
    for zone, holder in table.places:
        ours, theirs = table.cards(end, zone, holder), table.cards(other, zone, holder)
        place = names.place(zone, holder).replace("'s ", ".")
        for card in [each for each in (*ours, *theirs) if zone.name != DECKLIST and ours != theirs]:
            test = f"c is {quote(analysis.game.cards[card.kind - 1].name)}"
            same = [[each for each in cards if each.kind == card.kind] for cards in (ours, theirs)]
            if len(same[0]) != len(same[1]):
                yield f"count c in {place} where {test}", str(len(same[0]))
            for variable, value in card.state:
                counts = [sum((variable, value) in each.state for each in cards) for cards in same]
                if counts[0] != counts[1]:
                    state = f"c.{variable.name} = {names.write(variable.type, value)}"
                    yield f"count c in {place} where {test} and {state}", str(counts[0])
