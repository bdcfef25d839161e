"""What a question takes for granted: that its cards are there, and there is enough to pay with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ....grammar.core import Position, Role, Site
from ....grammar.model import Variable
from ...engine.interpreter import Step
from ...positions import Form, Move, Notation, Ref
from ...positions.facts import CardRef, Holds
from ...positions.table import Place, kinds_in
from ...positions.text import Unreadable
from ..homes import homes_of
from ..situating.runtime import with_cell
from ..situating.stages import Stage
from ..verdict import Enough
from .inquiry import Inquiry, Outcome
from .legality import Nearness, nearness, refusals
from .lines import Graph, Line
from .walker import Walker

_MOST_REPAIRS = 24
_PLENTY = 99


class _Purse(NamedTuple):
    """A variable that a move both tests and changes."""

    variable: Variable
    holder: int

    @property
    def cell(self) -> int:
        return self.variable.array.offset + self.holder

    @property
    def plenty(self) -> int:
        return min(self.variable.array.high[self.holder], _PLENTY)


@dataclass(slots=True)
class _Obstacle:
    """The first move that is refused. With no `move`, nothing is."""

    progress: tuple[int, Nearness]
    move: Move | None = None
    line: Line | None = None
    refused: Sequence[Step] = ()


def take_for_granted(inquiry: Inquiry, stages: Sequence[Stage], asked: Move | None) -> None:
    """Changes the scene's start, and lists each change as assumed."""
    if not inquiry.scene.exact and (asked or any(stage.kind == "move" for stage in stages)):
        _Filler(inquiry, stages, asked).fill()


class _Filler:
    def __init__(self, inquiry: Inquiry, stages: Sequence[Stage], asked: Move | None) -> None:
        self._inquiry, self._stages, self._asked = inquiry, stages, asked
        self._scene = inquiry.scene
        self._notation = self._scene.runtime.notation
        self._placed: dict[int, Place] = {}
        self._raised: dict[int, _Purse] = {}  # by cell
        self._said: list[str] = []

    def fill(self) -> None:
        scene = self._scene
        self._set_the_clock()
        now = self._obstacle(scene.start)
        for _ in range(_MOST_REPAIRS):
            better = self._with_cards(now) or self._with_enough(now) if now.move else None
            if better is None:
                break
            now = better
        scene.assumed += self._said
        for cell, (variable, holder) in self._raised.items():
            names, amount = self._notation.names, scene.start[cell]
            scene.assumed.append(f"{names.variable(variable, holder)} is enough ({amount})")
            scene.granted.append(
                Enough(names.holder(variable.holder, holder), variable.name, amount)
            )

    def _set_the_clock(self) -> None:
        """The first move is made in a phase that offers it, and on the turn of whoever makes it."""
        scene, runtime = self._scene, self._scene.runtime
        first = next((s for s in self._stages if s.kind not in ("facts", "toward", "settle")), None)
        move = first.move if first else self._asked
        if move is None or any(form.entry.name in scene.events for form in move.forms):
            return
        form, stated = move.forms[0], scene.situation.stated
        signature = scene.game.signatures.get(form.entry.name)
        phases = signature.phases if signature else ()
        phases = (form.entry.name,) if form.entry.kind == "phase" else phases
        enabled = runtime.runner.entries(scene.start)
        if (
            phases
            and runtime.phase not in stated
            and all(f.entry not in enabled for f in move.forms)
        ):
            phase = scene.game.variable("phase").type.values.index(phases[0])
            scene.start = with_cell(scene.start, runtime.phase, phase)
        if first and form.actor is not None and runtime.turn not in stated:
            moved = with_cell(scene.start, runtime.turn, form.actor)
            now = self._obstacle(scene.start) if moved != scene.start else None
            if now and now.progress[0] == self._stages.index(first) and _whose_turn(now.refused):
                scene.start = moved

    def _obstacle(self, start: Position) -> _Obstacle:
        found = []

        def judge(walker: Walker, start: Position) -> Outcome:
            graph = Graph(walker, self._stages, None, start)
            graph.grow(lambda _: True)
            line = graph.ends[0] if graph.ends else max(graph.blocked, key=_stage, default=None)
            move = self._stages[line.stage].move if line and not graph.ends else self._asked
            obstacle = _Obstacle((len(self._stages) + 1, (0, 0)))
            if line is not None and move is not None:
                steps = refusals(walker, line.position, move)
                if not steps or steps[0].refusals:
                    progress = line.stage, nearness(steps[0]) if steps else (-1, 0)
                    obstacle = _Obstacle(progress, move, line, steps)
                elif not graph.ends:
                    obstacle = _Obstacle((line.stage, nearness(steps[0])))
            elif not graph.ends:
                obstacle = _Obstacle((line.stage if line else -1, (0, 0)))
            found.append(obstacle)
            return Outcome("")

        self._inquiry.trials(judge, start, first_only=True)
        return found[-1]

    def _with_cards(self, now: _Obstacle) -> _Obstacle | None:
        """Of the places where the move could take its cards from, the one that gets it furthest."""
        scene, names, table = self._scene, self._notation.names, self._notation.table
        ways = []
        for place, refs in dict.fromkeys((p, tuple(refs)) for p, refs in self._placements(now)):
            cards = tuple(CardRef(scene.game.cards[r.kind - 1].name, state=r.state) for r in refs)
            fact = Holds(names.holder(place[0].holder, place[1]), place[0].name, cards)
            if (start := self._holding(place, fact, {ref.kind for ref in refs})) is not None:
                ways.append((self._obstacle(start), start, place, refs, fact))
                if ways[-1][0].move is None:
                    break
        best = max(ways, key=lambda way: way[0].progress, default=None)
        if best is None or best[0].progress <= now.progress:
            return None
        then, start, place, refs, fact = best
        there, scene.start = kinds_in(table.cards(scene.start, *place)), start
        self._placed |= {ref.kind: place for ref in refs}
        scene.granted.append(fact)
        said = [
            "another " * bool(there[r.kind]) + str(c) for c, r in zip(fact.cards, refs, strict=True)
        ]
        self._said.append(
            f"{', '.join(said)} {'are' if said[1:] else 'is'} in {names.place(*place)}"
        )
        return then

    def _holding(self, place: Place, fact: Holds, kinds: set[int]) -> Position | None:
        """The start with those cards added; None if there is no room, or the box has no more."""
        scene, table = self._scene, self._notation.table
        there = table.cards(scene.start, *place)
        kept = [card for card in there if place[0].form == "pile" or card.kind in kinds]
        whole = replace(fact, cards=(*self._notation.refs.listed(kept), *fact.cards))
        try:
            start = self._notation.build([whole], scene.start).position
        except Unreadable:
            return None
        held = kinds_in(table.cards(start, *place))
        if any(scene.runtime.beyond_the_box(kind, held[kind]) for kind in kinds):
            names = ", ".join(dict.fromkeys(card.name for card in fact.cards))
            scene.assumed.append(f"there is no more of {names} in the box")
            return None
        return start

    def _placements(self, now: _Obstacle) -> Iterator[tuple[Place, list[Ref]]]:
        assert now.move is not None and now.line is not None
        table, game, position = self._notation.table, self._scene.game, now.line.position
        for step in now.refused:
            form = next(each for each in now.move.forms if each.entry is step.entry)
            site = step.refusals[-1]
            given = form.arguments.get(site.names[0]) if site.role is Role.ARGUMENT else None
            refs = [given] if isinstance(given, Ref) else list(given or ())
            if not refs or not refs[0].kind:
                continue
            parameters = game.signatures[form.entry.name].parameters
            parameter = next(each for each in parameters if each.name == site.names[0])
            actor = position[self._scene.runtime.turn] if form.actor is None else form.actor
            for name in sorted(parameter.zones, key=parameter.domain.find):
                zone = game.zones[name]
                holders = sorted(range(zone.holder.count), key=lambda holder: holder != actor)
                for holder in holders if zone.holder.form != "card" else ():
                    there = kinds_in(table.cards(position, zone, holder))
                    taken = Counter(_taken(self._notation, step, (zone, holder)))
                    there -= taken
                    # A new copy beside one that an earlier argument names would be taken for it.
                    rival = zone.form == "field" and any(r.kind in taken for r in refs)
                    missing = _beyond(refs, there)
                    if rival and holder == actor and zone.holder.count > 1 and not refs[0].holder:
                        continue
                    if missing and all(self._may_place(form, (zone, holder), r) for r in missing):
                        yield (zone, holder), missing

    def _may_place(self, form: Form, place: Place, ref: Ref) -> bool:
        """Not where the question has said what the pile holds, or where the card is."""
        scene, (home, holder) = self._scene, place
        if ref.owner not in (None, holder) or ref.zone not in (None, home.name):
            return False
        if ref.kind not in homes_of(scene.game)[home.name]:
            return False
        if self._placed.get(ref.kind, place) != place and not ref.holder and not _twice(form, ref):
            return False
        names = self._notation.names
        for fact in (each for each in scene.question.given if isinstance(each, Holds)):
            stated, whose = names.zones.get(fact.zone), names.owner(fact.owner).number
            named = ref.kind in scene.runtime.kinds_in(fact.cards)
            if (stated, whose) == place:
                if named or (home.form == "pile" and (home.name, holder) in scene.situation.closed):
                    return False
            elif named:
                others = stated.holder.form == home.holder.form == "player" and whose != holder
                distinct = stated is not home or ref.holder or _twice(form, ref)
                if not (others and distinct):
                    return False
        return True

    def _with_enough(self, now: _Obstacle) -> _Obstacle | None:
        scene, purses = self._scene, list(self._purses(now))
        cells = {each.cell: each for each in purses if self._may_raise(each, now)}
        # One at a time, and then all together, since a move may cost several things.
        for chosen in [*([cell] for cell in cells), *[list(cells)] * (len(cells) > 1)]:
            start = scene.start
            for cell in chosen:
                start = with_cell(start, cell, cells[cell].plenty)
            if (then := self._obstacle(start)).progress <= now.progress:
                continue
            for cell in chosen:
                low, high = scene.start[cell], start[cell]
                while low < high:
                    middle = (low + high) // 2
                    less = self._obstacle(with_cell(start, cell, middle)).progress < then.progress
                    low, high = (middle + 1, high) if less else (low, middle)
                start = with_cell(start, cell, high)
            raised = {cell: cells[cell] for cell in chosen if start[cell] != scene.start[cell]}
            if not self._has_another_way(now, start, [p for p in purses if p.cell not in raised]):
                self._raised |= raised
                scene.start = start
                return self._obstacle(start)
        return None

    def _purses(self, now: _Obstacle) -> Iterator[_Purse]:
        """The mover's and the game's variables that the move tests and changes."""
        assert now.move is not None and now.line is not None
        flow = self._scene.runtime.flow
        for form in now.move.forms:
            actor = (
                now.line.position[self._scene.runtime.turn] if form.actor is None else form.actor
            )
            arrays = flow.of_offer(form.entry).reads & flow.spent_by(form.entry)
            for variable, holder in self._notation.table.variables():
                own = (variable.holder.form, holder) in (("game", 0), ("player", actor))
                if own and variable.array in arrays and variable.type.form in ("number", "flag"):
                    yield _Purse(variable, holder)

    def _may_raise(self, purse: _Purse, now: _Obstacle) -> bool:
        """Not if the question gives it, or an earlier move has changed it."""
        assert now.line is not None
        scene, cell = self._scene, purse.cell
        earlier = [line.position for line, _ in now.line.moves()] + [now.line.position]
        untouched = all(position[cell] == scene.start[cell] for position in earlier)
        return (
            purse.variable.type.form == "number"
            and cell not in scene.situation.stated
            and (untouched or cell in self._raised)
            and scene.start[cell] < purse.plenty
        )

    def _has_another_way(self, now: _Obstacle, raised: Position, others: list[_Purse]) -> bool:
        """Whether another purse, or the mover's turn, meets the same needs. Then it is no price."""
        assert now.line is not None and now.move is not None
        position, move, turn = now.line.position, now.move, self._scene.runtime.turn

        def unmet(position: Position) -> set[Site] | None:
            """None where it does not get as far as its needs."""
            steps: list[Step] = []

            def judge(walker: Walker, start: Position) -> Outcome:
                steps[:] = refusals(walker, start, move)[:1]
                return Outcome("")

            self._inquiry.trials(judge, position, first_only=True)
            sites = {site for step in steps for site in step.refusals}
            return sites if steps and all(site.role is Role.NEED for site in sites) else None

        cells = zip(position, self._scene.start, raised, strict=True)
        paid = tuple(at if old == new else new for at, old, new in cells)
        needs = (unmet(position) or set()) - (unmet(paid) or set())
        ways = [(turn, form.actor) for form in move.forms if form.actor is not None]
        for purse in others:
            flag = purse.variable.type.form == "flag"
            ways.append((purse.cell, 1 - position[purse.cell] if flag else purse.plenty))
        left = (unmet(with_cell(position, *way)) for way in ways if needs)
        return any(sites is not None and needs.isdisjoint(sites) for sites in left)


def _stage(line: Line) -> int:
    return line.stage


def _whose_turn(refused: Sequence[Step]) -> bool:
    return any(step.refusals[-1].names[:1] == ("me",) for step in refused)


def _twice(form: Form, ref: Ref) -> bool:
    return sum(isinstance(r, Ref) and r.kind == ref.kind for r in form.arguments.values()) > 1


def _taken(notation: Notation, step: Step, place: Place) -> Iterator[int]:
    """The cards that the move's earlier arguments took from there."""
    zone, holder = place
    for pick in step.picks:
        if not pick.site.group and pick.site.types[0].form == "card":
            kind, number, at = pick.values[:3]
            if number == zone.id and notation.table.holder_of(zone, at) == holder:
                yield kind


def _beyond(refs: list[Ref], there: Counter[int]) -> list[Ref]:
    missing = []
    for ref in refs:
        there[ref.kind] -= 1
        missing += [ref] * (there[ref.kind] < 0)
    return missing
