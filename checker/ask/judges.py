"""What each kind of question makes of the lines of play under one stance."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from rulelawyer.checker.ask import folding
from rulelawyer.checker.ask.doubts import opening
from rulelawyer.checker.ask.expression import Expression
from rulelawyer.checker.ask.inquiry import NOT_LEGAL, End, Judge, Outcome
from rulelawyer.checker.ask.lines import Graph, Line, Stage
from rulelawyer.checker.ask.scene import Scene
from rulelawyer.checker.ask.telling import told_moves
from rulelawyer.checker.ask.verdict import DEPENDS, NO, OPEN, UNKNOWN, UNSPECIFIED, YES, Reply, Side
from rulelawyer.checker.ask.walker import Walker
from rulelawyer.checker.interpreter import Note, Pick
from rulelawyer.grammar.core import Array, Position, Role, Site
from rulelawyer.grammar.types import Type

AtEnd = Callable[[Walker, Line], list[End]]

_MOST_SIDES = 12


def value_at(scene: Scene, expression: Expression) -> AtEnd:
    reads, words = expression.reads, expression.words
    named = scene.desk.named_kinds(expression.outside_events)
    stateful = any(
        each.array in reads for each in scene.game.variables if each.holder.form == "card"
    )

    def at_end(walker: Walker, line: Line) -> list[End]:
        readings = expression.read(line.position, line.tally, walker.evaluate)
        ends = [
            End(line, _reply(scene, expression.type, values, line.position), picks, notes)
            for values, picks, notes in readings
        ]
        ends = ends or [End(line, UNKNOWN)]
        if stateful and (gone := _gone(scene, line, named)):
            ends = [End(line, UNSPECIFIED, summary=f"{gone} is no longer in play by then.")]
        return [left_open(scene, end, reads, expression.events, words) for end in ends]

    return at_end


def _gone(scene: Scene, line: Line, kinds: list[int]) -> str:
    """A card that has left its field has lost its state, and would read as good as new."""
    fields = [zone.array for zone in scene.game.zones.values() if zone.form == "field"]

    def copies(position: Position, kind: int) -> int:
        return sum(position[a.offset : a.offset + a.size].count(kind) for a in fields)

    for kind in kinds:
        if not copies(line.position, kind) and any(
            copies(at.position, kind) for at, _ in line.moves()
        ):
            return scene.game.cards[kind - 1].name
    return ""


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
            return _disagreement(scene, firsts)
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
                return Outcome(otherwise, summary="No such move is legal.", blocked=failed.blocked)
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
            return _open_choice(scene, graph, [top, other])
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
        chosen = any(_is_choice(pick) for pick in picks)
        outcome = Outcome(DEPENDS, shown) if chosen else _open_choice(scene, graph, shown)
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
        return Outcome(UNKNOWN, ends[:1], "There are too many ways for the moves to go.")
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


def _is_choice(pick: Pick) -> bool:
    return pick.site.role in (Role.PLAYER, Role.ARGUMENT) and len(pick.options) > 1


def _disagreement(scene: Scene, firsts: list[End]) -> Outcome:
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
    notes = [f"There are {len(firsts)} answers in all."] * (len(firsts) > _MOST_SIDES)
    answer = words.pop() if len(words) == 1 else DEPENDS
    return Outcome(answer, firsts[:2], summary, sides, notes, faults)


def _open_choice(scene: Scene, graph: Graph, ends: list[End]) -> Outcome:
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
    values = scene.desk.notation.values
    ways += [f"{values(p.site, p.values)[-1]} goes first" for p in end.picks if folding.is_open(p)]
    return ", then ".join(ways) or "nothing more is done"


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
