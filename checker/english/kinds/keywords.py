"""Questions about a keyword that replaces an event: whether it works, and how much it stops."""

from __future__ import annotations

import re

from ...ask.question import Asked, Value
from ..meaning import Clause, Count, Frame, UnclearError
from ..scenes.calls import Call, Extras
from ..scenes.telling import Teller
from .printed import compared


def replaces(teller: Teller, clause: Clause, extras: Extras) -> Asked:
    """The event befalls a card with the keyword, and what comes of it is held against it."""
    scene, subject = teller.scene, clause.subject
    figure = teller.cast.figure(subject)
    words = [str(each.value) for each in figure.traits if each.kind == "member"]
    if len(words) != 1:
        raise UnclearError
    pattern = rf"instead of (\w+)\(.*\b{words[0]}\b"
    names = {n for rule in scene.game.rules.values() for n in re.findall(pattern, rule.source)}
    if len(names) != 1 or clause.mode == "must":
        raise UnclearError
    event = scene.game.signatures[names.pop()]
    forms = [each.type.form for each in event.parameters]
    if forms not in (["card"], ["card", "number"]):
        raise UnclearError
    amount = clause.first if clause.verb == "block" else None
    teller.conditions(extras, figure)
    times = extras.take("times")
    if not teller.calls:
        size = scene.pick("size", "reading", [2, 3]) if amount and not times else 1
        arguments = zip(
            (each.name for each in event.parameters), (figure, Count(size)), strict=False
        )
        teller.do(Call(event, "", dict(arguments)), times.value if times else Count(1))
        scene.steps.insert(-1, "counting starts")
    elif times or teller.calls[-1].name != event.name:
        raise UnclearError
    if forms == ["card"]:
        if amount:
            raise UnclearError
        return Value(f"not (happens {event.name})")
    number = event.parameters[1].name
    stopped = f"{teller.calls[-1].arguments[number].value} - total {number} of {event.name}"
    return compared(stopped, amount.count if amount else Count(1, ">="))


def saves_again(teller: Teller, frame: Frame, clause: Clause, extras: Extras) -> Asked | None:
    """How often a keyword puts this event in place of another, if that other is repeated."""
    scene, cards = teller.scene, clause.subject
    words = [str(t.value) for t in getattr(cards, "traits", ()) if t.kind == "member"]
    if len(words) != 1 or clause.objects or scene.steps or len(extras.left) != 1:
        return None
    pattern = rf"instead of (\w+)\(\w+\) when .*\b{words[0]}\b.*\b{frame.name}\(\w+\)$"
    causes = [n for r in scene.game.rules.values() for n in re.findall(pattern, r.source, re.M)]
    times = extras.left[0].value
    if len(causes) != 1 or times.compare != "=" or (times.value or 2) != 2:
        return None
    extras.left.clear()
    cause, figure = scene.game.signatures[causes[0]], teller.cast.figure(cards)
    teller.do(Call(cause, "", {cause.parameters[0].name: figure}), Count(2))
    scene.doubted += (0, 2)  # never, or perhaps more often yet
    return compared(f"times {frame.name}", times)
