"""What each kind of question makes of the lines of play under one stance."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from ....grammar.core import Array, Position, Role, Site
from ....grammar.types import Type
from ...positions import why_not
from ..situating.flow import in_position
from ..situating.measure import Measure
from ..situating.scene import Scene
from ..situating.stages import Stage
from ..verdict import DEPENDS, DISCRETION, NO, OPEN, UNKNOWN, UNSPECIFIED, YES, Reply, Side
from . import folding
from .inquiry import NOT_LEGAL, TOO_MANY, End, Judge, Outcome
from .lines import Graph, Line
from .lost_state import LostState
from .narration import names_a_stand_in, net_changes
from .partings import disagreement, is_choice, open_choice
from .silences import left_open_by
from .walker import Walker

AtEnd = Callable[[Walker, Line], list[End]]


def value_at(scene: Scene, expression: Measure) -> AtEnd:
    reads, words = expression.reads, expression.words
    gone = LostState(scene.runtime, expression)

    def at_end(walker: Walker, line: Line) -> list[End]:
        readings = expression.read(line.position, line.tally, walker.evaluate)
        ends = [
            End(line, _reply(scene, expression.type, values, line.position), picks, notes)
            for values, picks, notes in readings
        ]
        ends = ends or [End(line, UNKNOWN)]
        if card := gone.at(walker, line):
            ends = [End(line, UNSPECIFIED, summary=f"{card} is no longer in play by then.")]
        if expression.leaves_a_chooser_open(line.tally):
            ends = [End(line, UNSPECIFIED, summary="No rule says who makes the choice.")]
        empty = [site for site in line.skipped if site.role is Role.RAISED]
        if empty and in_position(reads) and _is_unmoved(expression, walker, line):
            ends = [_at_discretion(scene, line, empty)]
        return [left_open(scene, end, reads, expression.events, words) for end in ends]

    return at_end


def changes_at(scene: Scene) -> AtEnd:
    def at_end(walker: Walker, line: Line) -> list[End]:
        if faults := sorted((s for s in line.skipped if s.fault), key=lambda site: site.id):
            unwritten = any(site.fault == "todo" for site in faults)
            return [End(line, UNKNOWN if unwritten else UNSPECIFIED, faults=faults)]
        if line.skipped:
            return [_at_discretion(scene, line, line.skipped)]
        changes = net_changes(scene, line)
        if names_a_stand_in(scene, line):
            walker.lumps.spoil()
        return [End(line, changes)]

    return at_end


def _is_unmoved(measure: Measure, walker: Walker, line: Line) -> bool:
    """Whether the rules left it as it was, so that only the referee could have changed it."""
    start = line.moves()[0][0].position
    before = measure.read(start, measure.opening(start, walker.evaluate), walker.evaluate)
    after = measure.read(line.position, line.tally, walker.evaluate)
    return [each.values for each in before] == [each.values for each in after]


def _at_discretion(scene: Scene, line: Line, events: Iterable[Site]) -> End:
    site = min(events, key=lambda each: each.id)
    said = f"What comes of it {scene.runtime.words.occasion(site.subject)} is up to the referee."
    return End(line, DISCRETION, faults=[replace(site, rules=(site.subject,))], summary=said)


def left_open(
    scene: Scene, end: End, reads: set[Array], events: Iterable[str] = (), words: Iterable[str] = ()
) -> End:
    """A step that was skipped leaves open what follows from it, and who wins."""
    ending, bearing = scene.runtime.flow.endings.intersection(words), []
    for site in sorted((site for site in end.line.skipped if site.fault), key=lambda site: site.id):
        changed, raised = left_open_by(scene, end.line, site)
        if site.fault == "todo" or ending or changed & reads or raised.intersection(events):
            bearing.append(site)
    if bearing:
        end.answer = UNKNOWN if any(site.fault == "todo" for site in bearing) else UNSPECIFIED
        end.faults = bearing
    return end


def agreeing(scene: Scene, stages: Sequence[Stage], counted: Measure | None, at: AtEnd) -> Judge:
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
    counted: Measure | None,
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
                why = (
                    why_not(scene.runtime.notation, at_last, move) if move and move.answers else ""
                )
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


def denying(judge: Judge) -> Judge:
    def denied(walker: Walker, start: Position) -> Outcome:
        outcome = judge(walker, start)
        other: dict[str, Reply] = {YES: NO, NO: YES}
        sides = [replace(s, answer=other.get(str(s.answer), s.answer)) for s in outcome.sides]
        return replace(outcome, answer=other.get(str(outcome.answer), outcome.answer), sides=sides)

    return denied


def chance(scene: Scene, stages: Sequence[Stage], counted: Measure, at: AtEnd) -> Judge:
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
    counted: Measure | None,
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
    # The question takes it that play goes on, so a side on which its facts end the game is out.
    if graph.stages[0].kind == "facts" and line.stage == 1 and line.position[walker.runtime.over]:
        outcome.ruled_out = True
    return outcome


def _conditions(graph: Graph, stages: Sequence[Stage] = ()) -> list[str]:
    if not graph.blocked or stages:
        return []
    return ["The ways of playing in which the later moves are not legal are left out."]


def _reply(scene: Scene, kind: Type, values: tuple[int, ...], position: Position) -> Reply:
    notation = scene.runtime.notation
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
