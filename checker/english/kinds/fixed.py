"""Amounts that are read from the one rule that gives them, with no position."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...ask.question import Asked, Explain
from ...ask.verdict import NO, YES
from ..meaning import (
    Count,
)
from ..scenes.calls import Extras
from ..scenes.scene import Figure
from ..scenes.telling import Teller


def is_for(teller: Teller, rule: str, seat: str) -> bool:
    """Whether what the rule gives may go to that seat."""
    named = [
        s for s in teller.scene.survey.automata if f"({s}, " in teller.scene.survey.source(rule)
    ]
    return not named or seat in named


def fixed_by_rule(
    teller: Teller, events: list[str], count: Any, extras: Extras, causes: Sequence[Figure] = ()
) -> Asked | None:
    """An amount that a keyword or a state of affairs gives is read from the rule that gives it."""
    scene = teller.scene
    names = [str(t.value) for f in causes for t in f.traits if t.kind == "member" and not f.name]
    said = [c for e in extras.left if e.kind == "if" for c in e.value]
    if not names and len(said) == len(extras.left) == 1 and said[0].frames:
        plain = not (said[0].objects or said[0].extras or said[0].marks - {"past"})
        names = [f.name for f in said[0].frames[:1] if f.kind == "term" and plain]
    elif extras.left or len(causes) != 1 or causes[0].state:
        return None
    if len(names) == 1 and count is None and not scene.steps and len(events) == 1:
        rules = scene.survey.answering(names[0], events[0])
        if len(rules) == 1 and not any(
            f.name or f.traits or f.state
            for f in causes
            if not f.traits or names[0] not in [t.value for t in f.traits]
        ):
            extras.left.clear()
            scene.figures.clear()
            scene.convert = lambda _: YES
            return Explain(rules[0])
    found = scene.survey.constant(names[0], events) if len(names) == 1 else None
    if found is None or scene.steps or not isinstance(count, Count) or count.compare != "=":
        return None
    extras.left.clear()
    scene.figures.clear()
    rule, number = found
    scene.convert = lambda _: (
        number if count.value is None else YES if count.value == number else NO
    )
    return Explain(rule)
