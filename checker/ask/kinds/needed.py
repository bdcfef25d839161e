"""How much is needed: the least or most value of a number that makes the answer yes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ....grammar.errors import RulesError, did_you_mean, error
from ...positions.facts import Equals
from .. import questions as q
from ..situating.scene import Scene
from ..verdict import NO, UNKNOWN, YES, Verdict


def needed(scene: Scene, asked: q.Needed, answer: Callable[[q.Question, bool], Verdict]) -> Verdict:
    """Every value is tried in turn, since more is not always better."""
    owner, values = _number(scene, asked)
    name = f"{owner}.{asked.variable}".removeprefix(".")
    values = values if asked.direction == "least" else values[::-1]
    question = scene.question

    def at(value: int, brief: bool) -> Verdict:
        fact = Equals(owner, asked.variable, value)
        others = (
            f
            for f in question.given
            if not isinstance(f, Equals) or replace(f, value=value) != fact
        )
        given = (*others, fact)
        return answer(replace(question, asked=asked.asked, given=given), brief)

    last = values[0]
    for value in values:
        try:
            found = at(value, True).answer
        except RulesError as failure:
            if failure.problems[0].code != "illegal-move":
                raise
            continue
        if scene.meter.spent():
            return Verdict(UNKNOWN, f"The search gave out at {name} = {value}, with no yes so far.")
        last = value
        if found == NO:
            continue
        verdict = at(value, False)
        if found != YES:
            verdict.summary = f"With {name} = {value}, it is open. {verdict.summary}"
        elif value == values[0] and asked.direction == "most":
            verdict.answer, verdict.summary = UNKNOWN, f"It holds up to the model's limit, {value}."
        else:
            verdict.answer, verdict.summary = value, ""
        return verdict
    verdict = at(last, False)
    verdict.summary = f"No value of {name} up to {max(values)} will do. {verdict.summary}".strip()
    return verdict


def _number(scene: Scene, asked: q.Needed) -> tuple[str, range]:
    """Whose it is, and the values that it can have."""
    notation = scene.runtime.notation
    numbers = {
        notation.names.variable(each, holder): range(
            each.array.low[holder], each.array.high[holder] + 1
        )
        for each, holder in notation.table.variables()
        if each.type.form == "number"
    }
    owner = (
        scene.game.seats[scene.start[scene.runtime.turn]] if asked.owner == "me" else asked.owner
    )
    name = f"{owner}.{asked.variable}".removeprefix(".")
    if name not in numbers:
        fix = did_you_mean(name, numbers, f"there are {', '.join(list(numbers)[:8])}")
        raise error("name", f"`{name}` is not a number that a position holds", scene.where, fix)
    return owner, numbers[name]
