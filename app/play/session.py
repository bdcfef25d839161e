"""A game in progress: the moves on offer, taking one, and taking it back."""

from __future__ import annotations

import itertools
import random
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ...checker.engine.interpreter import Choice, Pick, Step
from ...checker.positions import Notation
from ...checker.positions.moves import Move
from ...grammar.core import Entry, Position, Role, Site

_PATHS = 5000  # looked at for each action, since a group of cards can be picked in very many ways
_COMPARED = 200
_REFUSED = 64  # paths of an illegal move, among which the nearest to legal is sought


@dataclass(frozen=True, slots=True)
class Offer:
    text: str
    entry: Entry
    arguments: tuple[Pick, ...] = ()
    typed: Move | None = None  # where it also settles choices on the way


@dataclass(slots=True)
class Offers:
    listed: list[Offer] = field(default_factory=list)
    more: bool = False


class Session:
    def __init__(
        self, notation: Notation, start: Position, steps: Iterable[Step], seed: int
    ) -> None:
        self.notation, self.start, self.steps = notation, start, list(steps)
        self._seed = seed
        self.moot: set[str] = set()  # what the last move left unsettled, to no effect
        # The numbers of the steps that somebody decided on.
        self._decided = [n for n, step in enumerate(self.steps) if step.entry.kind == "action"]

    @property
    def position(self) -> Position:
        return self.before(len(self.steps))

    @property
    def over(self) -> bool:
        return bool(self.position[self.notation.game.variable("over").array.offset])

    @property
    def last_decision(self) -> int:
        return self._decided[-1] if self._decided else 0

    def before(self, number: int) -> Position:
        return (self.steps[number - 1].position if number else None) or self.start

    def due(self) -> Offer | None:
        """Setup, or a phase that runs by itself."""
        entries = self.notation.interpreter.entries(self.position)
        if len(entries) == 1 and entries[0].kind in ("setup", "phase"):
            return Offer(entries[0].name, entries[0])
        return None

    def offers(self, most: int, move: Move | None = None) -> Offers:
        """The legal moves, or those that fit `move`: `most` of each action."""
        notation, position, found = self.notation, self.position, Offers()
        runs: list[Iterator[Step]] = [
            notation.interpreter.successors(position, entry, narrow=_one_way, refused=True)
            for entry in notation.interpreter.entries(position)
        ]
        if move is not None:
            runs = [notation.steps(position, move, narrow=_one_way, refused=True)]
        for paths in runs:
            seen: dict[object, Offer] = {}
            for step in itertools.islice(paths, _PATHS):
                arguments = tuple(pick for pick in step.picks if pick.site.role is Role.ARGUMENT)
                same = step.entry, tuple(pick.option for pick in arguments)
                if not step.refusals and same not in seen:
                    if len(seen) == most:
                        found.more = True
                        break
                    typed = move if move and move.answers else None
                    text = notation.write_action(position, step)
                    seen[same] = Offer(text, step.entry, arguments, typed)
            found.more |= next(paths, None) is not None
            found.listed += seen.values()
        return found

    def take(self, offer: Offer, ask: Callable[[Choice], int]) -> Step | None:
        """Plays it, unless it is refused or cut. Chance falls the same way again after an undo."""
        rng = random.Random(f"{self._seed} {len(self.steps)}")
        given: dict[Site, deque[int]] = {}
        for pick in offer.arguments:
            given.setdefault(pick.site, deque()).append(pick.option)
        decided = offer.entry.kind not in ("setup", "phase")

        made: list[int] = []
        self.moot.clear()

        def choose(choice: Choice) -> int:
            made.append(option_for(choice))
            return made[-1]

        def option_for(choice: Choice) -> int:
            nonlocal decided
            if given.get(choice.site):
                return given[choice.site].popleft()
            if choice.site.role is Role.CHANCE:
                return rng.choices(choice.options, [choice.weights[o] for o in choice.options])[0]
            if len(choice.options) == 1:
                return choice.options[0]
            if choice.site.role is Role.FORK and not offer.typed and self._is_moot(offer, made):
                self.moot.add(choice.site.subject)
                return choice.options[0]
            decided = True
            return ask(choice)

        notation, position = self.notation, self.position
        if offer.typed is None:
            step: Step | None = notation.interpreter.run(position, offer.entry, choose, trace=True)
        else:
            paths = notation.steps(position, offer.typed, trace=True, narrow=lambda c: [choose(c)])
            step = next(paths, None)
        if step is not None and step.position is not None:
            self._decided += [len(self.steps)] * decided
            self.steps.append(step)
        return step

    def nearest_to_legal(self, move: Move) -> Step | None:
        """The path of a refused move that gets furthest, with every need judged."""
        paths = self.notation.steps(self.position, move, trace=True, refused=True, all_needs=True)
        return max(itertools.islice(paths, _REFUSED), key=lambda it: len(it.picks), default=None)

    def undo(self) -> bool:
        """Goes back to just before the last decision."""
        if not self._decided:
            return False
        del self.steps[self._decided.pop() :]
        return True

    def _is_moot(self, offer: Offer, made: list[int]) -> bool:
        """Whether every side of the fork that follows these choices has the same outcomes."""
        waiting = deque(made)
        paths = self.notation.interpreter.successors(
            self.position,
            offer.entry,
            narrow=lambda choice: [waiting.popleft()] if waiting else choice.options,
            refused=True,
        )
        sides: dict[int, set[Position | None]] = {}
        for step in itertools.islice(paths, _COMPARED):
            sides.setdefault(step.choices[len(made)], set()).add(step.position)
        return next(paths, None) is None and len(set(map(frozenset, sides.values()))) == 1


def _one_way(choice: Choice) -> Sequence[int]:
    """Only arguments, and the sides of a fault, can make the difference between legal and not."""
    deciding = choice.site.role is Role.ARGUMENT or (
        choice.site.role is Role.FORK and len(choice.options) == 2
    )
    return choice.options if deciding else choice.options[:1]
