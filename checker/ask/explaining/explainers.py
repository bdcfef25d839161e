"""For each kind of question, which rules of a line of play are its reasons."""

from __future__ import annotations

from dataclasses import replace

from ....grammar.core import Array, Entry, Position, Role, Site
from ...engine.interpreter import Step
from ...positions import Move
from ..deciding.inquiry import End, Inquiry, Outcome
from ..deciding.walker import Walker
from ..situating.added import measured_terms
from ..situating.flow import in_position
from ..situating.measure import Chooses, Measure
from ..situating.runtime import any_of
from ..situating.scene import Scene
from ..situating.stages import Stage
from ..verdict import NO
from .composing import Explainer
from .reasons import BEARS, BEHIND, DECIDES, Reasons

_MOST_OFFERS = 5_000


def of_whole_line(reasons: Reasons, end: End) -> None:
    reasons.of_everything(end.line)


def of_legality(move: Move, reads: set[Array]) -> Explainer:
    def explain(reasons: Reasons, end: End) -> None:
        for step in end.offers:
            reasons.of_offer(step, end.line.position, DECIDES)
        for form in () if end.offers else move.forms:
            reasons.add(form.entry.name, DECIDES)
        reasons.of_moves(end.line, reads, set(), BEARS)

    return explain


def of_moves_on_offer(named: Move | None) -> Explainer:
    def explain(reasons: Reasons, end: End) -> None:
        for step in end.offers:
            if not step.refusals or step.refusals[-1].role is Role.NEED:
                # Of one action, what is refused tells most; of all, what is allowed.
                rank = DECIDES if bool(named) == bool(step.refusals) else BEARS
                reasons.of_offer(step, end.line.position, rank)
        for form in named.forms if named else ():
            reasons.add(form.entry.name, DECIDES)

    return explain


def of_value(scene: Scene, measure: Measure, last: Stage) -> Explainer:
    """`last` is the stage that what is asked adds to the question's own."""
    words, reads, events = measure.words, in_position(measure.reads), measure.events

    def explain(reasons: Reasons, end: End) -> None:
        reasons.of_terms(end.notes, end.line.position, words, DECIDES)
        for term in measured_terms(scene.game):
            reasons.add(term, DECIDES)
        entries, moves = scene.game.program.entries, end.line.moves()
        if last.move is not None:
            before, step = moves[-1]
            for each in (step, *_refused(scene, before.position, last.move)):
                reasons.of_offer(each, before.position, DECIDES)
        elif last.kind == "free" and end.answer == NO:
            able = any_of([each for each in entries if _bears(scene, each, reads, events)])
            for each in _refused(scene, end.line.position, able):
                reasons.of_offer(each, end.line.position, DECIDES)
        elif last.kind == "whole" and moves:
            for each in _refused(scene, moves[0][0].position, any_of(entries)):
                reasons.of_offer(
                    each, moves[0][0].position, DECIDES if end.answer == NO else BEHIND
                )
            reasons.add(moves[0][1].entry.name, DECIDES)
        reasons.of_moves(end.line, reads, events, DECIDES)
        if any(isinstance(look, Chooses) for look in measure.looks):
            reasons.of_choices(end.line)
        reasons.of_state(words)
        for name in sorted(events):
            reasons.add(name, BEARS)
        for before, step in moves:
            if step.entry.name in events and step.entry.kind == "action":
                reasons.of_offer(step, before.position, DECIDES)
        if last.kind == "free" and end.answer != NO:
            reasons.of_everything(end.line, BEHIND)
        reasons.of_endings(words)

    return explain


def _refused(scene: Scene, position: Position, move: Move) -> list[Step]:
    """One offer for each need that rules some way of making the move out."""
    found: dict[tuple[Site, ...], Step] = {}

    def judge(walker: Walker, start: Position) -> Outcome:
        for step in walker.offers(start, replace(move, answers=())):
            found.setdefault(step.refusals, step)
        return Outcome("")

    Inquiry(scene, work=_MOST_OFFERS).trials(judge, position, first_only=True)
    return [step for sites, step in found.items() if sites and sites[-1].role is Role.NEED]


def _bears(scene: Scene, entry: Entry, reads: set[Array], events: set[str]) -> bool:
    done = scene.runtime.flow.of_rule(entry.name, deep=True)
    raised = {entry.name, *done.raises}
    return entry.kind == "action" and bool(done.writes & reads or raised & events)
