"""A plain search for faults with the interpreter alone. It shares no code with `check`."""

from __future__ import annotations

from collections import defaultdict
from itertools import islice

from rulelawyer.checker.engine.interpreter import Interpreter, Step
from rulelawyer.grammar.core import Position, Role
from rulelawyer.grammar.model import Game

Fault = tuple[str, str]  # its kind and subject

_MOST_PATHS = 3000


def faults_at(game: Game, interpreter: Interpreter, position: Position) -> set[Fault] | None:
    """Those of the moves from one position, or None if it has too many to list."""
    steps = list(islice(interpreter.successors(position, refused=True), _MOST_PATHS))
    return _faults(game, position, steps) if len(steps) < _MOST_PATHS else None


def _faults(game: Game, position: Position, steps: list[Step]) -> set[Fault]:
    found: set[Fault] = set()
    if all(step.refusals for step in steps) and not position[game.variable("over").array.offset]:
        found.add(("stuck", ""))
    forks: dict[object, dict[int, set[Position]]] = defaultdict(lambda: defaultdict(set))
    marks: dict[object, set[Fault]] = defaultdict(set)
    for step in steps:
        for note in step.notes:
            site = note.site
            if site.fault is None or site.fault == "todo":
                continue
            if not site.forks and step.position is not None:
                found.add((site.fault, site.subject))
            elif site.forks and note.picks < len(step.picks):
                fork = step.entry, step.choices[: note.picks]
                forks[fork][step.choices[note.picks]].update(filter(None, [step.position]))
                marks[fork].add((site.fault, site.subject))
    for fork, sides in forks.items():
        if len(set(map(frozenset, sides.values()))) > 1:
            found |= marks[fork]
    cut = [step for step in steps if step.cut is not None and step.cut.role is Role.CASCADE]
    if any(all(len(pick.options) == 1 for pick in step.picks[-8:]) for step in cut):
        found.add(("endless", ""))
    return found


def search_scope(game: Game, start: Position, most: int) -> tuple[set[Fault], bool]:
    """The faults met, and whether the search reached the end within `most` paths."""
    interpreter = Interpreter(game.program)
    seen, queue, found = {start}, [start], set[Fault]()
    for position in queue:
        steps = list(islice(interpreter.successors(position, refused=True), most))
        most -= len(steps)
        if most <= 0:
            return found, False
        found |= _faults(game, position, steps)
        if found:
            return found, True
        for step in steps:
            if step.position is not None and step.position not in seen:
                seen.add(step.position)
                queue.append(step.position)
    return found, True
