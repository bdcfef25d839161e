"""Whether a move is legal, which moves are, and what refuses the others."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ....grammar.core import Array, Position, Role, Site
from ...engine.interpreter import Step
from ...positions import Form, Move
from ..situating.flow import is_skip
from ..situating.runtime import any_of
from ..situating.scene import Scene
from ..verdict import NO, UNKNOWN, YES, Reply
from .inquiry import End
from .judges import AtEnd, left_open
from .lines import Line
from .walker import Walker

Nearness = tuple[int, int]  # how far a refused move got; the higher the nearer to legal

_COMPARED = 400  # ways to be refused
_SHOWN = 8


def offer_reads(scene: Scene, move: Move) -> set[Array]:
    return {array for form in move.forms for array in scene.runtime.flow.of_offer(form.entry).reads}


def legal_at(scene: Scene, move: Move, why: bool = True) -> AtEnd:
    reads = offer_reads(scene, move)

    def at_end(walker: Walker, line: Line) -> list[End]:
        end = End(line, NO)
        for step in _offers(walker, line.position, move):
            if unwritten := [site for site in step.faults if is_skip(site)]:
                return [End(line, UNKNOWN, offers=[step], faults=unwritten)]
            if step.cut is not None:
                end = End(line, UNKNOWN, faults=[step.cut])
            elif not step.refusals:
                return [left_open(scene, End(line, YES, offers=[step]), reads)]
        if why and end.answer == NO and not walker.cut_short:
            end.offers = refusals(walker, line.position, move)
        return [left_open(scene, end, reads)]

    return at_end


def moves_at(scene: Scene, move: Move, count: bool) -> AtEnd:
    reads = offer_reads(scene, move)

    def at_end(walker: Walker, line: Line) -> list[End]:
        legal: list[Step] = []
        refused: dict[tuple[Site, ...], Step] = {}
        for step in _offers(walker, line.position, move):
            if open_by := [*filter(is_skip, step.faults), *filter(None, [step.cut])]:
                return [End(line, UNKNOWN, faults=open_by)]
            if step.refusals:
                refused.setdefault(step.refusals, step)
            else:
                legal.append(step)
        write = scene.runtime.notation.write_action
        answer: Reply = len(legal) if count else [write(line.position, step) for step in legal]
        shown = [
            *{step.entry: step for step in reversed(legal)}.values(),
            *legal[1:_SHOWN],
            *refused.values(),
        ]
        return [left_open(scene, End(line, answer, offers=shown), reads)]

    return at_end


def every_move(scene: Scene, by: str) -> Move:
    """Any move at all, by that seat if one is named."""
    seat = scene.runtime.notation.names.seats.find(by) if by else None
    actions = [entry for entry in scene.game.program.entries if entry.name not in scene.events]
    move = any_of([entry for entry in actions if entry.kind in ("action", "resolve")])
    return replace(move, forms=tuple(Form(form.entry, seat, {}) for form in move.forms))


def refusals(walker: Walker, position: Position, move: Move) -> list[Step]:
    """The different ways in which the move is refused, the nearest to legal first."""
    found: dict[tuple[Site, ...], Step] = {}
    for count, step in enumerate(_offers(walker, position, move, all_needs=True)):
        found.setdefault(step.refusals, step)
        if count == _COMPARED or not step.refusals:
            break
    steps = sorted(found.values(), key=nearness, reverse=True)
    # Where the words fit several actions, one that has no such argument was not meant.
    meant = [step for step in steps if nearness(step)[0] == nearness(steps[0])[0]]
    return meant[:_SHOWN]


def nearness(step: Step) -> Nearness:
    halted = step.refusals and step.refusals[-1].role is Role.ARGUMENT
    return len(step.picks) if halted else 10**6, -len(step.refusals)


def _offers(
    walker: Walker, position: Position, move: Move, all_needs: bool = False
) -> Iterable[Step]:
    return walker.offers(position, replace(move, answers=()), all_needs)
