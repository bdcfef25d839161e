"""Questions that an expression answers: its value, its extremes, its chance, and what happens."""

from __future__ import annotations

from collections.abc import Sequence

from rulelawyer.checker.ask import question as q
from rulelawyer.checker.ask.changes import Change, Changes, turning
from rulelawyer.checker.ask.composing import Explainer, compose, reply_of, without_shared
from rulelawyer.checker.ask.expression import Expression
from rulelawyer.checker.ask.flow import in_position
from rulelawyer.checker.ask.inquiry import NOT_LEGAL, End, Inquiry, Judge
from rulelawyer.checker.ask.judges import agreeing, best, chance, value_at
from rulelawyer.checker.ask.lines import Line, Stage
from rulelawyer.checker.ask.lumping import compares_cards
from rulelawyer.checker.ask.measures import measure
from rulelawyer.checker.ask.plainest import take_for_granted
from rulelawyer.checker.ask.premises import premises
from rulelawyer.checker.ask.reasons import BEARS, DECIDES, Reasons
from rulelawyer.checker.ask.scene import Scene
from rulelawyer.checker.ask.telling import net_changes, told_moves
from rulelawyer.checker.ask.verdict import NO, OPEN, UNKNOWN, UNSPECIFIED, YES, Reply, Verdict
from rulelawyer.checker.ask.walker import Walker
from rulelawyer.checker.budget import Budget
from rulelawyer.grammar.core import Position
from rulelawyer.grammar.errors import error

_SETTLE = Stage("settle")
_VARYING = 2_500  # work on what would change the answer
_MOST_WAYS = 6


def value(scene: Scene, asked: q.Value, budget: Budget | None, quick: bool) -> Verdict:
    expression, stages = scene.expression(asked.expression), _settled(scene)
    judge = agreeing(scene, stages, expression, value_at(scene, expression))
    verdict = _answered(scene, stages, expression, judge, budget, quick)
    if scene.vary and not scene.exact and verdict.answer not in OPEN:
        _vary(scene, expression, judge, verdict, budget)
    return verdict


def possibly(scene: Scene, asked: q.Possibly, budget: Budget | None, quick: bool) -> Verdict:
    expression = scene.expression(asked.condition).expect("flag")
    stages = [*scene.stages, Stage("free")] if asked.this_turn else _settled(scene)
    judge = best(scene, stages, expression, value_at(scene, expression), 1)
    return _answered(scene, stages, expression, judge, budget, quick)


def extreme(scene: Scene, asked: q.Extreme, budget: Budget | None, quick: bool) -> Verdict:
    sign, stages = 1 if asked.direction == "most" else -1, list(scene.stages)
    if asked.over == "move":
        stages.append(Stage("move", asked.subject, scene.move(asked.subject)))
    stages += [Stage("free")] if asked.over == "turn" else [_SETTLE] * (asked.over == "moves")
    expression = scene.expression(measure(scene, asked)).expect("number")
    otherwise = 0 if asked.over == "move" else None
    judge = best(scene, stages, expression, value_at(scene, expression), sign, otherwise)
    return _answered(scene, stages, expression, judge, budget, quick, asked.over == "move")


def odds(scene: Scene, asked: q.Chance, budget: Budget | None, quick: bool) -> Verdict:
    expression, stages = scene.expression(asked.condition).expect("flag"), _settled(scene)
    judge = chance(scene, stages, expression, value_at(scene, expression))
    return _answered(scene, stages, expression, judge, budget, quick)


def what_happens(scene: Scene, budget: Budget | None, quick: bool) -> Verdict:
    if not scene.stages:
        fix = "say what is done: `after MOVE; ask what happens`"
        raise error("syntax", "there are no moves for anything to come of", scene.where, fix)
    stages, notation = _settled(scene), scene.desk.notation
    inquiry = Inquiry(scene, budget)
    take_for_granted(inquiry, stages, None)

    def at_end(_: Walker, line: Line) -> list[End]:
        if line.skipped:
            unwritten = any(site.fault == "todo" for site in line.skipped)
            faults = sorted(line.skipped, key=lambda site: site.id)
            return [End(line, UNKNOWN if unwritten else UNSPECIFIED, faults=faults)]
        return [End(line, net_changes(scene, line))]

    trials = inquiry.trials(agreeing(scene, stages, None, at_end))
    verdict = compose(scene, trials, None if quick else lambda r, end: r.of_everything(end.line))
    if not quick:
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
    budget: Budget | None,
    quick: bool,
    by_move: bool = False,
) -> Verdict:
    inquiry = _inquiry(scene, expression, budget)
    take_for_granted(inquiry, stages, None)
    explain = None if quick else _explainer(scene, expression, by_move)
    verdict = compose(scene, inquiry.trials(judge), explain)
    if not quick:
        premises(scene, verdict, expression.reads, clock=bool(stages))
    return verdict


def _inquiry(scene: Scene, expression: Expression, budget: Budget | None) -> Inquiry:
    names_cards = expression.type.form in ("card", "cards", "kind")
    return Inquiry(scene, budget, names_cards or compares_cards(scene.game, expression.tree))


def _explainer(scene: Scene, expression: Expression, by_move: bool) -> Explainer:
    words = expression.words

    def explain(reasons: Reasons, end: End) -> None:
        reasons.of_terms(end.notes, end.line.position, words, DECIDES)
        for line, step in end.line.moves()[-1:] if by_move else ():
            reasons.of_offer(step, line.position, DECIDES)
        reasons.of_moves(end.line, in_position(expression.reads), expression.events, DECIDES)
        reasons.of_state(words)
        for name in sorted(expression.events):
            reasons.add(name, BEARS)

    return explain


def _vary(
    scene: Scene, expression: Expression, judge: Judge, verdict: Verdict, budget: Budget | None
) -> None:
    inquiry, reads = Inquiry(scene, budget, work=_VARYING), set(expression.reads)
    for reason in verdict.because:
        reads |= scene.desk.flow.own(reason.rule).reads if scene.stages else set()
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
