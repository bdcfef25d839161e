"""Moves that can be repeated within one turn: for ever, or until something runs out."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...grammar.core import Position, Role
from ..engine.interpreter import Choice, Step
from ..steer.goal import Node
from .lab import Lab

_LONGEST = 12  # moves in a lap
_MOST_MOVES = 6000  # that are played in repeating one
_SEARCH, _PATHS = 30, 8


@dataclass(frozen=True, slots=True)
class Laps:
    """What came of repeating some moves for as long as they could be."""

    count: int
    endless: bool  # nothing is used up, and only a limit of the model, or winning, stops it
    stop: str
    first: tuple[Step, ...]


class Loops:
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        game = lab.game
        amounts = [each for each in game.variables if each.type.form == "number"]
        piles = [zone for zone in game.zones.values() if zone.form == "pile"]
        loose = [each.array for each in amounts] + [zone.array for zone in piles]
        loose += [zone.top for zone in piles if zone.top]
        skipped = {cell for a in loose for cell in range(a.offset, a.offset + a.size)}
        self._fixed = [cell for cell in range(len(game.program.blank())) if cell not in skipped]
        self._amounts = [each for each in amounts if each.holder.form != "card"]

    def shape(self, position: Position) -> Position:
        """All but its numbers and piles."""
        return tuple([position[cell] for cell in self._fixed])

    def lap_ending_at(self, node: Node) -> tuple[Node, list[Step]] | None:
        """The last moves of this turn that brought the table back to how it stands now."""
        shape, turn = self.shape(node.position), self._lab.clock[1]
        steps: list[Step] = []
        earlier = node
        while earlier.parent and earlier.step and len(steps) < _LONGEST:
            steps.insert(0, earlier.step)
            earlier = earlier.parent
            if earlier.position[turn] != node.position[turn] or _ends_turn(self._lab, steps[0]):
                return None
            if self.shape(earlier.position) == shape and earlier.position != node.position:
                return earlier, steps
        return None

    def search(self, root: Node, focus: Sequence[int]) -> Iterator[Node]:
        """Positions of this turn that moves with the chosen cards lead to, depth first."""
        lab, spent = self._lab, 0

        def narrow(choice: Choice) -> list[int]:
            site, options = choice.site, choice.options
            if site.types and site.types[0].form == "card" and not site.group:
                liked = [o for o in options if choice.shows(o)[0] in focus]
                options = liked if liked or site.role is Role.ARGUMENT else options[:1]
            return options[:1] if site.role in (Role.CHANCE, Role.FORK) else options[:3]

        waiting, seen = [root], {root.position}
        while waiting and spent < _SEARCH:
            node = waiting.pop()
            for entry in lab.interpreter.entries(node.position):
                paths = lab.interpreter.successors(node.position, entry, narrow=narrow)
                for step in itertools.islice(paths, _PATHS if entry in lab.offers else 0):
                    spent += 1
                    after = step.position
                    if (
                        after is None
                        or after in seen
                        or any(after[c] != root.position[c] for c in lab.clock)
                    ):
                        continue
                    seen.add(after)
                    yield node.then(step)
                    if self.shape(after) != self.shape(node.position):
                        waiting.append(node.then(step))

    def repeat(self, start: Position, lap: Sequence[Step], most: int = 0) -> Laps | None:
        """None unless it goes round at least twice, and changes something each time."""
        position, first, spends = start, (), False
        most = most or _MOST_MOVES // len(lap)
        for count in range(most):
            before, steps = position, []
            for model in lap:
                step = self._again(position, model)
                if step is None or step.position is None:
                    limit = step.cut if step and step.cut and step.cut.role is Role.LIMIT else None
                    if count < 2 or (limit and spends):
                        return None
                    return Laps(count, bool(limit), limit.text if limit else "", first)
                steps.append(step)
                position = step.position
                if position[self._lab.over]:
                    return Laps(count + 1, True, "", first) if count >= 2 and not spends else None
            if position == before or self.shape(position) != self.shape(before):
                return Laps(count, False, "", first) if count >= 2 else None
            first = first or tuple(steps)  # type: ignore[assignment]
            spends = self._spends(before, position)
        return Laps(most, not spends, "the search stopped there", first)

    def _again(self, position: Position, model: Step) -> Step | None:
        if model.entry not in self._lab.interpreter.entries(position):
            return None
        step = self._lab.trials.follow(position, model)
        return None if _ends_turn(self._lab, step) else step

    def _spends(self, before: Position, after: Position) -> bool:
        """Whether a pile shrinks, or a number that is the mover's or the game's goes down."""
        table, turn = self._lab.notation.table, before[self._lab.clock[1]]
        for variable in self._amounts:
            holders = [turn] if variable.holder.form == "player" else range(variable.holder.count)
            if any(
                after[variable.array.offset + n] < before[variable.array.offset + n]
                for n in holders
            ):
                return True
        piles = (place for place in table.places if place[0].form == "pile")
        return any(len(table.cards(after, *p)) < len(table.cards(before, *p)) for p in piles)


def _ends_turn(lab: Lab, step: Step) -> bool:
    """A seat may follow itself, so the marks are asked as well as whose turn it is."""
    raised = (note.site for note in step.notes if note.site.role is Role.RAISED)
    return step.entry.kind == "setup" or any(site.subject == "turn_ends" for site in raised)


def lap_name(steps: Sequence[Step]) -> frozenset[tuple[str, int]]:
    """Its actions, each with the first card that it names."""

    def card(step: Step) -> int:
        picks = (p for p in step.picks if p.site.role is Role.ARGUMENT)
        return next((p.values[0] for p in picks if p.site.types[0].form == "card"), 0)

    return frozenset((step.entry.name, card(step)) for step in steps)
