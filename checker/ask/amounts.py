"""Questions that an expression answers: its value, its extremes, its chance, and what happens."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...grammar.core import Array, Entry, Position, Role, Site
from ...grammar.errors import error
from ..engine.interpreter import Step
from ..positions import Move
from . import question as q
from .changes import Change, Changes, turning
from .composing import Explainer, compose, reply_of, without_shared
from .desk import any_of
from .expression import Chooses, Expression
from .flow import in_position
from .inquiry import NOT_LEGAL, End, Inquiry, Judge, Outcome
from .judges import agreeing, best, chance, value_at
from .lines import Line, Stage
from .measures import measure, measured_terms
from .plainest import take_for_granted
from .premises import premises
from .reasons import BEARS, BEHIND, DECIDES, Reasons
from .rest_of_turn import rest_of_turn
from .scene import Scene
from .telling import names_a_stand_in, net_changes, told_moves
from .verdict import NO, OPEN, UNKNOWN, UNSPECIFIED, YES, Reply, Verdict
from .walker import Walker

_SETTLE = Stage("settle")
_VARYING = 1_200  # work on what would change the answer
_MOST_WAYS = 6
_MOST_OFFERS = 5_000


def value(scene: Scene, asked: q.Value) -> Verdict:
    expression, stages = scene.expression(asked.expression), _settled(scene)
    judge = agreeing(scene, stages, expression, value_at(scene, expression))
    verdict = _answered(scene, stages, expression, judge)
    if scene.vary and not scene.exact and verdict.answer not in OPEN:
        _vary(scene, expression, judge, verdict)
    return verdict


def possibly(scene: Scene, asked: q.Possibly) -> Verdict:
    expression = scene.expression(asked.condition).expect("flag")
    stages = (
        [*scene.stages, rest_of_turn(scene, expression)] if asked.this_turn else _settled(scene)
    )
    judge = best(scene, stages, expression, value_at(scene, expression), 1)
    return _answered(scene, stages, expression, judge)


def extreme(scene: Scene, asked: q.Extreme) -> Verdict:
    sign, stages = 1 if asked.direction == "most" else -1, list(scene.stages)
    if asked.over == "move":
        stages.append(Stage("move", asked.subject, scene.move(asked.subject)))
    expression = scene.expression(measure(scene, asked)).expect("number")
    if asked.over != "move":
        stages.append(rest_of_turn(scene, expression) if asked.over == "turn" else _SETTLE)
    otherwise = 0 if asked.over == "move" else None
    judge = best(scene, stages, expression, value_at(scene, expression), sign, otherwise)
    return _answered(scene, stages, expression, judge)


def odds(scene: Scene, asked: q.Chance) -> Verdict:
    expression, stages = scene.expression(asked.condition).expect("flag"), _settled(scene)
    judge = chance(scene, stages, expression, value_at(scene, expression))
    return _answered(scene, stages, expression, judge)


def what_happens(scene: Scene) -> Verdict:
    if not scene.stages:
        fix = "say what is done: `after MOVE; ask what happens`"
        raise error("syntax", "there are no moves for anything to come of", scene.where, fix)
    stages = _settled(scene)
    # A drawn card is told only as "a random card", so its name matters only to what follows it.
    first, *later = scene.question.after or [""]
    telling = [first if scene.from_setup else first.partition(";")[2], *later]
    inquiry = Inquiry(scene, telling=" ".join(telling))
    take_for_granted(inquiry, stages, None)

    def at_end(walker: Walker, line: Line) -> list[End]:
        if line.skipped:
            unwritten = any(site.fault == "todo" for site in line.skipped)
            faults = sorted(line.skipped, key=lambda site: site.id)
            return [End(line, UNKNOWN if unwritten else UNSPECIFIED, faults=faults)]
        changes = net_changes(scene, line)
        if names_a_stand_in(scene, line, changes):
            walker.lumps.spoil()
        return [End(line, changes)]

    trials = inquiry.trials(agreeing(scene, stages, None, at_end))
    verdict = compose(
        scene, trials, None if scene.quick else lambda r, end: r.of_everything(end.line)
    )
    if not scene.quick:
        if trials[0].found.ends and not isinstance(verdict.answer, list) and not verdict.sides:
            verdict.moves = told_moves(scene, trials[0].found.ends[0].line.moves())
        without_shared(verdict)
        premises(scene, verdict, set(), clock=True)
    return verdict


def _settled(scene: Scene) -> list[Stage]:
    return [*scene.stages, *[_SETTLE] * bool(scene.stages and scene.game.waiting)]


def _answered(
    scene: Scene,
    stages: Sequence[Stage],
    expression: Expression,
    judge: Judge,
) -> Verdict:
    inquiry = _inquiry(scene, expression)
    take_for_granted(inquiry, stages, None)
    # Searching a turn once for each stance is dear, and most doubts turn out not to matter.
    inquiry.loose = bool(stages) and stages[-1].kind == "free"
    trials = inquiry.trials(judge)
    if inquiry.loose and reply_of(trials) in OPEN and not inquiry.meter.spent():
        trials = _inquiry(scene, expression).trials(judge)
    verdict = compose(scene, trials, None if scene.quick else _explainer(scene, expression, stages))
    if not scene.quick:
        premises(scene, verdict, expression.reads, clock=bool(stages))
    return verdict


def _inquiry(scene: Scene, expression: Expression) -> Inquiry:
    return Inquiry(scene, exact_cards=expression.type.form in ("card", "cards", "kind"))


def _explainer(scene: Scene, expression: Expression, stages: Sequence[Stage]) -> Explainer:
    words, reads, events = expression.words, in_position(expression.reads), expression.events
    last = stages[-1] if len(stages) > len(scene.stages) else _SETTLE

    def explain(reasons: Reasons, end: End) -> None:
        reasons.of_terms(end.notes, end.line.position, words, DECIDES)
        for term in measured_terms(scene):
            reasons.add(term, DECIDES)
        if last.move is not None:
            before, step = end.line.moves()[-1]
            for each in (step, *_refused(scene, before.position, last.move)):
                reasons.of_offer(each, before.position, DECIDES)
        elif last.kind == "free" and end.answer == NO:
            able = any_of(
                [e for e in scene.game.program.entries if _bears(scene, e, reads, events)]
            )
            for each in _refused(scene, end.line.position, able):
                reasons.of_offer(each, end.line.position, DECIDES)
        reasons.of_moves(end.line, reads, events, DECIDES)
        if any(isinstance(look, Chooses) for look in expression.looks):
            reasons.of_choices(end.line)
        reasons.of_state(words)
        for name in sorted(events):
            reasons.add(name, BEARS)
        for before, step in end.line.moves():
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
    done = scene.desk.flow.of_rule(entry.name)
    raised = {entry.name, *(site.subject for site in done.sites if site.role is Role.RAISED)}
    return entry.kind == "action" and bool(done.writes & reads or raised & events)


def _vary(scene: Scene, expression: Expression, judge: Judge, verdict: Verdict) -> None:
    inquiry, reads = Inquiry(scene, work=_VARYING), set(expression.reads)
    for reason in verdict.because:
        reads |= scene.desk.flow.own(reason.rule).reads if scene.stages else set()
    reads |= {column.array for column in scene.game.columns.values() if scene.stages}
    pairs = enumerate(zip(scene.situation.position, scene.start, strict=True))
    fixed = scene.situation.stated | {cell for cell, (was, now) in pairs if was != now}
    changes = Changes(scene, reads, fixed, scene.desk.named_kinds(str(scene.question)))

    def reply(position: Position) -> Reply | None:
        found = None if inquiry.meter.spent() else reply_of(inquiry.trials(judge, position))
        return None if found in (UNKNOWN, NOT_LEGAL) else found

    by_answer: dict[str, list[Change]] = {}
    counted = {zone.array for name, zone in scene.game.zones.items() if name in expression.words}
    for change, other in turning(changes, scene.start, verdict.answer, reply):
        if change.number and verdict.answer not in (YES, NO):
            cell, name = change.number
            if other in OPEN:
                continue
            verdict.assumed.append(
                f"{name} is {scene.start[cell]}" + " at first" * bool(scene.stages)
            )
        elif not (change.kinds and counted):
            by_answer.setdefault(str(other), []).append(change)
    verdict.assumed = list(dict.fromkeys(verdict.assumed))
    plain = {YES: NO, NO: YES}.get(str(verdict.answer))
    verdict.unless = [
        fact + f" (then: {other})" * (other != plain)
        for other, found in by_answer.items()
        for fact in changes.told(found)
    ][:_MOST_WAYS]
