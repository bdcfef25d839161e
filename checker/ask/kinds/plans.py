"""How each kind of question about one situation is worked out, and then explained."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from ....grammar.core import Array, Call, Position, Role
from ....grammar.errors import error
from ...positions import Move
from ...positions.facts import CardRef
from .. import expressions as e
from .. import questions as q
from ..deciding.inquiry import End, Inquiry, Judge, Outcome
from ..deciding.judges import agreeing, best, chance, changes_at, denying, value_at
from ..deciding.legality import every_move, legal_at, moves_at, offer_reads
from ..deciding.rest_of_turn import rest_of_turn
from ..explaining.composing import Explainer
from ..explaining.explainers import of_legality, of_moves_on_offer, of_value, of_whole_line
from ..explaining.refusals import refusal_told
from ..situating.added import amount_of
from ..situating.measure import Measure
from ..situating.scene import Scene
from ..situating.stages import Stage
from ..verdict import NO, YES

_SETTLE = Stage("settle")


@dataclass(slots=True)
class Plan:
    stages: Sequence[Stage]  # that must be possible, so that what they need is taken for granted
    judge: Judge
    explain: Explainer
    reads: set[Array]  # what the answer is read from
    move: Move | None = None  # whose legality is asked
    measure: Measure | None = None  # whose value is asked
    summary: Callable[[Outcome], str] | None = None  # of a yes or a no
    exact_cards: bool = False  # the answer names cards, so none is drawn in place of another
    telling: tuple[object, ...] | None = None  # the parts whose cards matter; by default, all
    loose: bool = False  # every side of a doubt is followed at once, until one proves to matter
    bare: Judge | None = None  # gives the same answer, with less of why

    def inquiry(self, scene: Scene, work: int | None = None) -> Inquiry:
        return Inquiry(scene, self.exact_cards, work, self.telling)


def plan_for(scene: Scene) -> Plan:
    settled = [*scene.stages, *[_SETTLE] * bool(scene.stages and scene.game.waiting)]
    match asked := scene.question.asked:
        case q.Value(expression):
            _refuse_absent(scene, expression)
            return _measured(scene, settled, scene.measure(expression), agreeing)
        case q.Chance(condition):
            return _measured(scene, settled, scene.measure(condition).expect("flag"), chance)
        case q.Possibly(condition, this_turn):
            measure = scene.measure(condition).expect("flag")
            stages = [*scene.stages, rest_of_turn(scene, measure)] if this_turn else settled
            return _measured(scene, stages, measure, partial(best, sign=1))
        case q.Extreme():
            return _extreme(scene, asked)
        case q.Can():
            return _can(scene, scene.move(asked.move))
        case q.Must():
            return _must(scene, asked)
        case q.Moves():
            return _moves(scene, asked)
    return _what_happens(scene, settled)


def _refuse_absent(scene: Scene, expression: e.Expr) -> None:
    """`Bob's Imp` is no card where he has none, and a term would answer of that."""
    calls = (each for each in e.parts(expression) if isinstance(each, e.Call) and not scene.stages)
    for card in (x for call in calls for x in call.arguments if isinstance(x, CardRef) and x.owner):
        query = scene.runtime.query(e.Binary("=", card, e.Name("none")), scene.where)
        if next(scene.runtime.runner.evaluate(scene.start, Call(query.functions[0], ())))[0]:
            fix = f"say where it is, as in `given {card.owner} has {card.name} in ZONE`"
            raise error("contradiction", f"{card.owner} has no {card.name}", scene.where, fix)


def _measured(
    scene: Scene, stages: Sequence[Stage], measure: Measure, judging: Callable[..., Judge]
) -> Plan:
    return Plan(
        stages,
        judging(scene, stages, measure, value_at(scene, measure)),
        of_value(scene, measure, stages[-1] if len(stages) > len(scene.stages) else _SETTLE),
        measure.reads,
        measure=measure,
        exact_cards=measure.type.form in ("card", "cards", "kind"),
        loose=bool(stages) and stages[-1].kind == "free",
    )


def _extreme(scene: Scene, asked: q.Extreme) -> Plan:
    measure = scene.measure(amount_of(scene.game, asked)).expect("number")
    last = rest_of_turn(scene, measure) if asked.over == "turn" else _SETTLE
    if asked.move is not None:
        last = Stage("move", str(asked.move), scene.move(asked.move))
    sign, otherwise = 1 if asked.direction == "most" else -1, 0 if asked.move else None
    judging = partial(best, sign=sign, otherwise=otherwise)
    return _measured(scene, [*scene.stages, last], measure, judging)


def _can(scene: Scene, move: Move) -> Plan:
    reads = offer_reads(scene, move)
    if move.answers:  # it is legal if it can be made just so
        stages = [*scene.stages, Stage("move", move.text, move)]
        judge = best(scene, stages, None, lambda _, line: [End(line, YES)], 1, otherwise=NO)
        return Plan(stages, judge, of_whole_line, reads)
    stages = [*scene.stages, *[Stage("toward", move=move)] * bool(scene.stages)]
    judge, bare = (
        agreeing(scene, stages, None, legal_at(scene, move, why)) for why in (True, False)
    )

    def summary(outcome: Outcome) -> str:
        return (refusal_told if outcome.answer == NO else _instance)(scene, move, outcome.ends[0])

    explain = of_legality(move, reads)
    return Plan(
        stages, bare if scene.quick else judge, explain, reads, move, None, summary, bare=bare
    )


def _instance(scene: Scene, move: Move, end: End) -> str:
    """One legal move, where the question leaves more open than an amount."""
    position: Position = end.line.position
    step, turn = end.offers[0], position[scene.runtime.turn]
    form = next(each for each in move.forms if each.entry is step.entry)
    given = {*form.arguments, *["me"] * (form.actor is not None)}
    for pick in (pick for pick in step.picks if pick.site.role is Role.ARGUMENT):
        name, is_amount = pick.site.names[0], pick.site.types[0].form == "number"
        if name not in given and not is_amount and (name, pick.values) != ("me", (turn,)):
            return f"For one, {scene.runtime.notation.write_action(position, step)}."
    return ""


def _must(scene: Scene, asked: q.Must) -> Plan:
    """It is a must if the turn cannot be played out without it."""
    done: list[e.Expr] = [e.Happens(replace(a, actor="", event=False)) for a in asked.move.actions]
    measure = scene.measure(e.Not(reduce(partial(e.Binary, "or"), done)))
    whole = replace(rest_of_turn(scene, measure), kind="whole", idle=frozenset())
    stages = [*scene.stages, Stage("count"), whole]
    actions = tuple(action for action in asked.move.actions if not action.event)
    move = scene.move(replace(asked.move, actions=actions, picks=())) if actions else None
    judge = denying(best(scene, stages, measure, value_at(scene, measure), 1))
    reads = offer_reads(scene, every_move(scene, ""))
    lead = [*scene.stages, *[Stage("toward", move=move)] * bool(scene.stages)]
    return Plan(lead, judge, of_value(scene, measure, whole), reads, move)


def _moves(scene: Scene, asked: q.Moves) -> Plan:
    named = scene.move(asked.move) if asked.move else None
    move = named or every_move(scene, asked.seat)
    stages = [*scene.stages, *[Stage("toward", move=named)] * bool(scene.stages or not named)]
    judge = agreeing(scene, stages, None, moves_at(scene, move, asked.count))
    if asked.count and scene.game.cards:
        scene.assumed.append("moves that differ only in which of two like cards they use are one")
    reads = offer_reads(scene, move)
    return Plan(stages, judge, of_moves_on_offer(named), reads, named, exact_cards=True)


def _what_happens(scene: Scene, stages: Sequence[Stage]) -> Plan:
    if not scene.stages:
        fix = "say what is done: `after MOVE; ask what happens`"
        raise error("syntax", "there are no moves for anything to come of", scene.where, fix)
    # A drawn card is told only as "a random card", so its name matters only to what follows it.
    after = scene.question.after
    telling = (
        after if scene.from_setup or not after else (getattr(after[0], "picks", ()), after[1:])
    )
    judge = agreeing(scene, stages, None, changes_at(scene))
    return Plan(stages, judge, of_whole_line, set(), telling=telling)
