"""What each kind of question makes of the lines of play under one stance."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ...grammar.core import Array, Position, Role
from ...grammar.types import Type
from ..positions import why_not
from . import folding
from .expression import Expression
from .gone import Gone
from .inquiry import NOT_LEGAL, TOO_MANY, End, Judge, Outcome
from .lines import Graph, Line, Stage
from .partings import disagreement, is_choice, open_choice
from .scene import Scene
from .verdict import DEPENDS, NO, OPEN, UNKNOWN, UNSPECIFIED, YES, Reply, Side
from .walker import Walker

AtEnd = Callable[[Walker, Line], list[End]]


def value_at(scene: Scene, expression: Expression) -> AtEnd:
    reads, words = expression.reads, expression.words
    gone = Gone(scene.desk, expression)

    def at_end(walker: Walker, line: Line) -> list[End]:
        readings = expression.read(line.position, line.tally, walker.evaluate)
        ends = [
            End(line, _reply(scene, expression.type, values, line.position), picks, notes)
            for values, picks, notes in readings
        ]
        ends = ends or [End(line, UNKNOWN)]
        if card := gone.at(walker, line):
            ends = [End(line, UNSPECIFIED, summary=f"{card} is no longer in play by then.")]
        return [left_open(scene, end, reads, expression.events, words) for end in ends]

    return at_end


def left_open(
    scene: Scene, end: End, reads: set[Array], events: Iterable[str] = (), words: Iterable[str] = ()
) -> End:
    """A step that was skipped leaves open what it would have changed, and who wins."""
    flow, bearing = scene.desk.flow, []
    for site in sorted(end.line.skipped, key=lambda site: site.id):
        skipped = flow.of_skipped(site)
        raised = {each.subject for each in skipped.sites if each.role is Role.RAISED}
        direct = site.fault == "todo" or skipped.writes & reads or raised.intersection(events)
        if direct or flow.endings.intersection(words):
            bearing.append(site)
    if bearing:
        end.answer = UNKNOWN if any(site.fault == "todo" for site in bearing) else UNSPECIFIED
        end.faults = bearing
    return end


def agreeing(scene: Scene, stages: Sequence[Stage], counted: Expression | None, at: AtEnd) -> Judge:
    """The answer that every line gives."""

    def judge(walker: Walker, start: Position) -> Outcome:
        graph, ends = _grown(walker, stages, counted, start, at, lambda _: False)
        by_answer: dict[str, End] = {}
        for end in ends:
            by_answer.setdefault(repr(end.answer), end)
        firsts = list(by_answer.values())
        if len(firsts) > 1:
            return disagreement(scene, graph, ends, firsts)
        if (failed := _failure(graph, walker, ends)) is not None:
            if ends and failed.answer == UNKNOWN:
                failed.notes.append(f"In all {len(ends):,} that were tried it is {ends[0].answer}.")
            return failed
        return Outcome(
            ends[0].answer,
            firsts,
            ends[0].summary,
            notes=_conditions(graph),
            faults=[*ends[0].faults],
        )

    return judge


def best(
    scene: Scene,
    stages: Sequence[Stage],
    counted: Expression | None,
    at: AtEnd,
    sign: int,
    otherwise: Reply | None = None,
) -> Judge:
    """The highest or lowest answer, or `otherwise` if the last move is illegal."""

    def worth(end: End) -> float:
        if isinstance(end.answer, int):
            return sign * end.answer
        return {YES: 1, NO: 0}.get(str(end.answer), -math.inf)

    def settles(end: End, loose: bool) -> bool:
        picks = (pick for _, step in end.line.moves() for pick in step.picks)
        return end.answer == YES and not any(
            folding.is_open(p, loose) for p in (*picks, *end.picks)
        )

    def judge(walker: Walker, start: Position) -> Outcome:
        enough = partial(settles, loose=walker.stance.loose)
        graph, ends = _grown(walker, stages, counted, start, at, enough)
        top = max(ends, key=worth, default=None)
        if top is not None and enough(ends[-1]):
            return Outcome(YES, [ends[-1]], witness=True)
        if (failed := _failure(graph, walker, ends)) is not None:
            if otherwise is not None and failed.blocked and failed.blocked.stage + 1 == len(stages):
                move, at_last = stages[-1].move, failed.blocked.position
                why = why_not(scene.desk.notation, at_last, move) if move and move.answers else ""
                return Outcome(
                    otherwise, summary="No such move is legal" + f": {why}" * bool(why) + "."
                )
            if top is not None and isinstance(top.answer, int):
                failed.notes.append(f"The best that was found is {top.answer}.")
                failed.ends, failed.witness = [top], True
            return failed
        assert top is not None
        unsettled = next((end for end in ends if end.answer in OPEN), None)
        if unsettled is not None and top.answer != YES:
            return Outcome(
                unsettled.answer, [unsettled], unsettled.summary, faults=[*unsettled.faults]
            )
        least: dict[Line, float] = {}
        for end in ends:
            least[end.line] = min(least.get(end.line, math.inf), worth(end))
        if (sure := folding.assured(graph, least)) < worth(top):
            other = next(end for end in ends if worth(end) == sure)
            return open_choice(scene, graph, [top, other])
        if top.answer == NO:
            return Outcome(NO, [ends[0], max(ends, key=lambda end: end.line.depth)])
        return Outcome(top.answer, [top], notes=_conditions(graph, stages), witness=True)

    return judge


def chance(scene: Scene, stages: Sequence[Stage], counted: Expression, at: AtEnd) -> Judge:
    def judge(walker: Walker, start: Position) -> Outcome:
        graph, ends = _grown(walker, stages, counted, start, at, lambda _: False)
        if (failed := _failure(graph, walker, ends)) is not None:
            return failed
        if (unsettled := next((end for end in ends if end.answer in OPEN), None)) is not None:
            return Outcome(
                unsettled.answer, [unsettled], unsettled.summary, faults=[*unsettled.faults]
            )
        truths: dict[Line, tuple[bool, bool]] = {}
        for end in ends:
            always, ever = truths.get(end.line, (True, False))
            truths[end.line] = always and end.answer == YES, ever or end.answer == YES
        odds = folding.odds(graph, truths)
        shown = sorted(ends, key=lambda end: end.answer != YES)[:1]
        if odds is None:
            return Outcome(UNKNOWN, shown, "The moves can go round in a circle.")
        low, high = odds.true[0] / odds.made[1], min(Fraction(1), odds.true[1] / odds.made[0])
        if low == high:
            return Outcome(low, shown, notes=_conditions(graph))
        picks = [p for line in graph.lines for e in line.edges if e.path for p in e.path.step.picks]
        chosen = any(is_choice(pick) for pick in picks)
        outcome = Outcome(DEPENDS, shown) if chosen else open_choice(scene, graph, shown)
        outcome.summary = "It turns on choices that the question leaves open."
        outcome.sides = [Side("at worst", low), Side("at best", high)]
        return outcome

    return judge


def _grown(
    walker: Walker,
    stages: Sequence[Stage],
    counted: Expression | None,
    start: Position,
    at_end: AtEnd,
    enough: Callable[[End], bool],
) -> tuple[Graph, list[End]]:
    graph, ends = Graph(walker, stages, counted, start), []

    def reached(line: Line) -> bool:
        walker.lumps.stand_ins = set(line.stand_ins)
        found = at_end(walker, line)
        ends.extend(found)
        return len(found) == 1 and enough(found[0])

    graph.grow(reached)
    return graph, ends


def _failure(graph: Graph, walker: Walker, ends: list[End]) -> Outcome | None:
    if graph.cuts:
        cut = graph.cuts[0]
        what = "never end" if cut.role is Role.CASCADE else "pass a limit of the model"
        return Outcome(UNKNOWN, ends[:1], f"The moves can {what}: {cut.text}.", faults=[cut])
    if not graph.complete or walker.cut_short:
        return Outcome(UNKNOWN, ends[:1], TOO_MANY)
    if ends:
        return None
    if not graph.blocked:
        return Outcome(UNKNOWN, summary="Play goes round in a circle, and never gets that far.")
    line = max(graph.blocked, key=lambda line: line.stage)
    outcome, move = Outcome(NOT_LEGAL, blocked=line), graph.stages[line.stage].move
    if move is not None and move.answers:
        offers = walker.offers(line.position, replace(move, answers=()))
        outcome.ruled_out = any(not step.refusals for step in offers)
    return outcome


def _conditions(graph: Graph, stages: Sequence[Stage] = ()) -> list[str]:
    if not graph.blocked or stages:
        return []
    return ["The ways of playing in which the later moves are not legal are left out."]


def _reply(scene: Scene, kind: Type, values: tuple[int, ...], position: Position) -> Reply:
    notation = scene.desk.notation
    if kind.form == "number":
        return values[0]
    zone = notation.table.zones.get(values[0]) if kind.form == "cards" else None
    if zone is not None and values[1] >= 0:
        return notation.refs.write_held(notation.table.cards(position, zone, values[1]))
    if kind.form in ("card", "kind"):
        return scene.game.cards[values[0] - 1].name if values[0] else "none"
    if kind.form == "ability":
        return kind.values[values[0]] or "none"
    return notation.value(kind, values)
