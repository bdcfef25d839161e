"""Where lines of play with different answers part, and what that makes of the answer."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from ....grammar.core import Role, Site
from ...engine.interpreter import Note, Pick
from ..situating.scene import Scene
from ..verdict import DEPENDS, Side
from . import folding
from .doubts import opening
from .inquiry import End, Outcome
from .lines import Graph
from .narration import told_moves

_MOST_SIDES = 12
_MOST_ENDS = 500  # whose chances are worth adding up unasked


def is_choice(pick: Pick) -> bool:
    return pick.site.role in (Role.PLAYER, Role.ARGUMENT) and len(pick.options) > 1


def disagreement(scene: Scene, graph: Graph, ends: list[End], firsts: list[End]) -> Outcome:
    """Lines part at a choice, by chance, or where the rules give out."""
    partings = [_parting(firsts[0], other) for other in firsts[1:]]
    faults = [site for end in firsts for site in end.faults]
    causes = []
    for pick, notes in partings:
        fault = _fault_of(pick, notes) if pick else None
        faults += [fault] if fault else []
        referee = pick is not None and pick.site.role is Role.REFEREE
        causes.append("referee" if referee else (fault and fault.fault) or "")
    words = {opening(cause) for cause in causes}
    roles = {pick.site.role for pick, _ in partings if pick}
    summary = "It turns on how the moves go."
    if roles == {Role.CHANCE}:
        summary = "It turns on chance."
    elif roles and roles <= {Role.PLAYER, Role.ARGUMENT}:
        summary = "It turns on a choice that the question leaves open."
    elif faults:
        summary = f"In {faults[0].subject}, {faults[0].text}."
    firsts.sort(key=lambda end: end.answer if isinstance(end.answer, int) else math.inf)
    sides = [Side(_way(scene, end), end.answer) for end in firsts[:_MOST_SIDES]]
    if roles == {Role.CHANCE} and graph.complete and not graph.cuts and len(ends) <= _MOST_ENDS:
        sides = [_with_its_chance(side, graph, ends) for side in sides]
    more = [f"There are {len(firsts)} answers in all."] * (len(firsts) > _MOST_SIDES)
    answer = words.pop() if len(words) == 1 else DEPENDS
    return Outcome(answer, firsts[:2], summary, sides, more, faults)


def _with_its_chance(side: Side, graph: Graph, ends: list[End]) -> Side:
    truths = {end.line: (end.answer == side.answer, end.answer == side.answer) for end in ends}
    odds = folding.odds(graph, truths) if len(truths) == len(ends) else None
    if odds is None or odds.true[0] != odds.true[1] or odds.made[0] != 1:
        return side
    return replace(side, when=f"{side.when} (this answer has a chance of {odds.true[0]})")


def open_choice(scene: Scene, graph: Graph, ends: list[End]) -> Outcome:
    steps = [step for end in ends for _, step in end.line.moves()]
    steps += [edge.path.step for line in graph.lines for edge in line.edges if edge.path]
    picks = [(p, end.notes) for end in ends for p in end.picks]
    picks += [(p, step.notes) for step in steps for p in step.picks]
    pick, notes = next((pair for pair in picks if folding.is_open(pair[0])), (None, ()))
    fault = _fault_of(pick, notes) if pick else None
    cause = "referee" if pick and pick.site.role is Role.REFEREE else fault and fault.fault
    outcome = Outcome(opening(cause or ""), ends, faults=[fault] if fault else [])
    outcome.summary = f"In {fault.subject}, {fault.text}." if fault else ""
    ways = _way(scene, ends[0]), "it goes another way"
    outcome.sides = [Side(way, end.answer) for way, end in zip(ways, ends, strict=False)]
    return outcome


def _parting(one: End, other: End) -> tuple[Pick | None, Sequence[Note]]:
    """The first choice that two lines make differently."""
    trails = [
        [(step.picks, step.notes) for _, step in end.line.moves()] + [(end.picks, end.notes)]
        for end in (one, other)
    ]
    for (picks, notes), (others, _) in zip(*trails, strict=False):
        for pick, rival in zip(picks, others, strict=False):
            if pick.site is not rival.site:
                return None, ()
            if pick.option != rival.option:
                return pick, notes
    return None, ()


def _fault_of(pick: Pick, notes: Sequence[Note]) -> Site | None:
    faults = (note.site for note in notes if note.site.forks and pick.site.role is Role.FORK)
    return next((site for site in faults if site.subject == pick.site.subject), None)


def _way(scene: Scene, end: End) -> str:
    """The moves of the line that could have gone otherwise."""
    moves = [
        (line, step)
        for line, step in end.line.moves()
        if len(line.edges) > 1 and (step.picks or step.entry.kind == "action")
    ]
    ways = [move for move, _ in told_moves(scene, moves[-3:], changes=False)]
    values = scene.runtime.notation.values
    ways += [f"{values(p.site, p.values)[-1]} goes first" for p in end.picks if folding.is_open(p)]
    return ", then ".join(ways) or "nothing more is done"
