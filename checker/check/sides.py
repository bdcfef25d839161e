"""Whether two sides of a fork can end in different positions."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ...grammar.core import Entry, Position, Role, Site
from ..engine.interpreter import Choice, Interpreter, Step
from ..steer.layout import Layout

QUICK, THOROUGH = 12, 1500  # the most paths to list on each side
_SAME_CARDS_PATHS = 150
_SAMPLES = 24

# The options to try, given the cards that chance has already turned up.
_Narrow = Callable[[Choice, Counter[int]], Sequence[int]]


@dataclass(frozen=True, slots=True)
class Side:
    """Every path through the entry that starts with `prefix`."""

    position: Position
    entry: Entry
    prefix: tuple[int, ...]
    then: tuple[Site, int] | None = None  # the option to take when this choice next comes up


@dataclass(frozen=True, slots=True)
class Contrast:
    """A path of each side, which end differently. Either may be a refusal."""

    one: Step
    other: Step


class Undecided(Exception):
    """The sides have too many paths to compare."""


class Sides:
    def __init__(self, layout: Layout, interpreter: Interpreter) -> None:
        self._layout, self._interpreter = layout, interpreter
        self.spent = 0

    def contrast(self, own: Side, other: Side, step: Step, most: int) -> Contrast | None:
        """None if the sides end in the same positions. `step` is one of `own`'s paths."""
        if own.then is not None:
            step = next(self._paths(own, self._like(step, own)))
            if step.position is None:
                raise Undecided
        listable = math.prod(len(p.options) for p in step.picks[len(own.prefix) :]) <= 4 * THOROUGH
        most = most if listable else QUICK
        theirs, all_theirs = self._ends(other, self._like(step, other), most)
        if all_theirs and self._end(step) not in theirs:
            return Contrast(step, self._nearest(other, step))
        ours, all_ours = self._ends(own, self._like(step, own), most)
        if all_theirs and (path := next((ours[e] for e in ours if e not in theirs), None)):
            return Contrast(path, self._nearest(other, path))
        if all_ours and (path := next((theirs[e] for e in theirs if e not in ours), None)):
            return Contrast(self._nearest(own, path), path)
        if all_ours and all_theirs:
            return None
        if self._end(step) not in theirs and self._out_of_reach(own, other, step):
            if listable and most < THOROUGH:  # a difference is worth being sure of
                return self.contrast(own, other, step, THOROUGH)
            return Contrast(step, self._nearest(other, step))
        raise Undecided

    def _end(self, step: Step) -> object:
        """Where a path ends, whichever readings it was played under."""
        if step.position is None:
            return Role.CASCADE
        cells = list(step.position)
        for cell in self._layout.readings:
            cells[cell] = 0
        return tuple(cells)

    def _ends(self, side: Side, narrow: _Narrow, most: int) -> tuple[dict[object, Step], bool]:
        """The ends of the side's first paths, and whether those are all that it has."""
        ends: dict[object, Step] = {}
        known = True
        for number, step in enumerate(self._paths(side, narrow)):
            if number == most:
                return ends, False
            if step.cut is not None and step.cut.role is Role.LIMIT:
                known = False
            elif not step.refusals:
                ends.setdefault(self._end(step), step)
        return ends, known

    def _nearest(self, side: Side, model: Step) -> Step:
        """The side's path that is most like `model`. It may be a refusal."""
        step = next(self._paths(side, self._like(model, side)))
        if step.position is not None and not _same_arguments(step, model):
            # The model's arguments are not on offer here, and another move says nothing of it.
            return step._replace(position=None, refusals=(step.picks[0].site,))
        return step

    def _out_of_reach(self, own: Side, other: Side, step: Step) -> bool:
        """For sides with too many deals to list: whether none of `other`'s ends as `step` does."""
        # To end alike they must turn up the same cards, in some order.
        ends, complete = self._ends(other, self._like(step, other, True), _SAME_CARDS_PATHS)
        if self._end(step) in ends:
            return False
        if complete:
            return True
        ours, theirs = self._certainties(own, [step]), self._certainties(other, [*ends.values()])
        return any(
            a is not None and b is not None and a != b for a, b in zip(ours, theirs, strict=False)
        )

    def _certainties(self, side: Side, known: list[Step]) -> list[int | None]:
        """Each number and each zone's size, where every sampled path agrees on it."""
        rng, layout = random.Random(0), self._layout
        samples = (
            next(self._paths(side, lambda choice, _: [rng.choice(choice.options)]))
            for _ in range(_SAMPLES)
        )
        facts = []
        for step in (*known, *samples):
            if step.cut is not None:
                return []
            if (end := step.position) is not None:
                sizes = [place.size(end) for place in layout.places]
                facts.append(sizes + [end[scalar.cell] for scalar in layout.scalars])
        return [fact[0] if len(set(fact)) == 1 else None for fact in zip(*facts, strict=True)]

    def _like(self, model: Step, side: Side, same_cards: bool = False) -> _Narrow:
        """Puts the model's own picks first."""
        picks = model.picks[len(side.prefix) :]
        shown = [(pick.site, pick.values or (pick.option,)) for pick in picks]
        cards = Counter(pick.values[0] for pick in picks if _turns_up_a_card(pick.site))

        def narrow(choice: Choice, drawn: Counter[int]) -> Sequence[int]:
            options, site = choice.options, choice.site
            if len(options) == 1:
                return options
            if _turns_up_a_card(site):
                place = {kind: n for n, kind in enumerate(cards - drawn)}
                options = sorted(options, key=lambda o: place.get(choice.shows(o)[0], len(place)))
                alike = [o for o in options if choice.shows(o)[0] in place]
                return alike if same_cards and alike else options
            return sorted(options, key=lambda o: (site, choice.shows(o) or (o,)) not in shown)

        return narrow

    def _paths(self, side: Side, narrow: _Narrow) -> Iterator[Step]:
        waiting = [side.prefix]
        while waiting:
            self.spent += 1
            walk = _Walk(waiting.pop(), side, narrow, waiting)
            yield self._interpreter.run(side.position, side.entry, walk.choose)


class _Walk:
    """One path: it follows `fixed`, and leaves the options that it passes over in `waiting`."""

    def __init__(
        self, fixed: tuple[int, ...], side: Side, narrow: _Narrow, waiting: list[tuple[int, ...]]
    ) -> None:
        self._fixed, self._narrow, self._waiting = fixed, narrow, waiting
        self._shared, self._then = len(side.prefix), side.then
        self._made: list[int] = []
        self._drawn: Counter[int] = Counter()

    def choose(self, choice: Choice) -> int:
        made, forced = self._made, None
        if self._then and len(made) >= self._shared and choice.site is self._then[0]:
            forced, self._then = self._then[1], None
        if len(made) < len(self._fixed):
            option = self._fixed[len(made)]
        elif forced is not None and forced in choice.options:
            option = forced
        else:
            option, *others = self._narrow(choice, self._drawn)
            self._waiting += [(*made, other) for other in reversed(others)]
        if len(made) >= self._shared and _turns_up_a_card(choice.site):
            self._drawn[choice.shows(option)[0]] += 1
        made.append(option)
        return option


def _turns_up_a_card(site: Site) -> bool:
    return site.role is Role.CHANCE and bool(site.types) and site.types[0].form in ("card", "kind")


def _same_arguments(step: Step, model: Step) -> bool:
    ours, theirs = (
        [p.values for p in s.picks if p.site.role is Role.ARGUMENT] for s in (step, model)
    )
    return ours == theirs
