"""Lets the solver, which lies below it, use the one comparison of two runs."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from ....grammar.core import Role
from ....solver.replaying import Side
from ...engine.interpreter import Choice, Chooser, Pick, Step
from ..compare import Run, compare


def contrast(one: Side, other: Side, like: Sequence[Pick]) -> tuple[tuple[Step, Step] | None, int]:
    """A step of each side if they differ, and how many paths were run."""
    enabled = [side.entry in side.machine.entries(side.position) for side in (one, other)]
    if not all(enabled):
        steps = [
            _run(side).play(_first_option) if can else Step(side.entry, None, (), ())
            for side, can in zip((one, other), enabled, strict=True)
        ]
        return (steps[0], steps[1]) if steps[0].position or steps[1].position else None, 2
    found = compare(_run(one), _run(other), like=like or one.like)
    difference = found.difference
    return (difference.one, difference.other) if difference else None, found.paths


def _first_option(choice: Choice) -> int:
    return choice.options[0]


def _run(side: Side) -> Run:
    whole = Run.of(side.game, side.machine, side.position, side.entry, side.prefix)
    picks = (pick for pick in side.like if pick.site.role is Role.ARGUMENT)
    picked = {(pick.site.names, pick.values[: pick.site.group]): pick.option for pick in picks}

    def play(choose: Chooser) -> Step:
        def pinned(choice: Choice) -> int:
            key = choice.site.names, choice.shows(choice.options[0])[: choice.site.group]
            option = picked.get(key) if choice.site.role is Role.ARGUMENT else None
            return option if option is not None and option in choice.options else choose(choice)

        return whole.play(pinned)

    def result(step: Step) -> Hashable:
        return side.result and step.position and side.result(step.position)

    return Run(side.game, play, side.result and result)
