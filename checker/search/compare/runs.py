"""One way of making a move, and the listing of its paths."""

from __future__ import annotations

import itertools
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ....grammar.core import Entry, Position, Role, Site
from ....grammar.model import Game
from ...engine.interpreter import Choice, Chooser, Interpreter, Pick, Step

REFUSED, CUT = "refused", "cut"  # the ends of paths that have no position


@dataclass(frozen=True, slots=True)
class Run:
    """`play` follows one path, and asks its argument for each choice that is left open.

    It may span several moves, and return the last. `result` says what counts of a path that
    ended: by default its position, whatever the readings. A frozenset stands for separate facts.
    """

    game: Game
    play: Callable[[Chooser], Step]
    result: Callable[[Step], Hashable] | None = None

    @classmethod
    def of(
        cls,
        game: Game,
        interpreter: Interpreter,
        position: Position,
        entry: Entry,
        prefix: Sequence[int] = (),
        then: tuple[Site, int] | None = None,
    ) -> Run:
        """The paths that start with `prefix`, and take the option of `then` when it is next due."""

        def play(choose: Chooser) -> Step:
            fixed, due = iter(prefix), [then] if then else []

            def follow(choice: Choice) -> int:
                if (option := next(fixed, None)) is None and due and choice.site is due[0][0]:
                    option = due.pop()[1]
                return option if option in choice.options else choose(choice)

            return interpreter.run(position, entry, follow)

        return cls(game, play)


class Label(NamedTuple):
    """An option, in words that another run or version can recognise."""

    choice: Hashable
    shown: Hashable
    turned_up: str | None  # the card, where chance picks one


class Turn(NamedTuple):
    """A choice with more than one option, as one path made it."""

    role: Role
    who: int
    options: int
    option: int
    weight: int


class Path(NamedTuple):
    step: Step
    end: Hashable
    turns: tuple[Turn, ...]
    labels: tuple[Label, ...]  # one for each turn

    @property
    def counts(self) -> bool:
        """Arguments that are refused are no move, unless nothing else was on offer."""
        return self.end != REFUSED or not self.turns or self.turns[-1].role is not Role.ARGUMENT


# The options to try and their order, given the labels of the path so far.
_Order = Callable[[Choice, list[Label]], Sequence[int]]


class Walker:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.runs = 0
        self.cuts: set[Site] = set()
        self._readings = [each.array.offset for each in run.game.ambiguities.values()]
        self._first: dict[Sequence[Label], tuple[Path, list[tuple[int, ...]]]] = {}

    def labels(self, picks: Sequence[Pick]) -> tuple[Label, ...]:
        return tuple(self._label(p.site, p.values, p.option) for p in picks if len(p.options) > 1)

    def first(self, like: tuple[Label, ...]) -> Path:
        """The path that is most like another."""
        if like not in self._first:
            waiting: list[tuple[int, ...]] = []
            path = self._follow((), self._like(like, False), waiting)
            self._first[like] = self._first[path.labels] = path, waiting
        return self._first[like][0]

    def listed(
        self, like: tuple[Label, ...], most: int, same_cards: bool = False, until_cut: bool = False
    ) -> tuple[list[Path], bool]:
        """The first paths, and whether those are all.

        With `same_cards`, only those in which chance turns up the cards of `like`, in any order.
        """
        order, waiting = self._like(like, same_cards), list[tuple[int, ...]]([()])
        paths = []
        if not same_cards:
            paths, waiting = [self.first(like)], list(self._first[like][1])
        while waiting and len(paths) < most and not (until_cut and self.cuts):
            paths.append(self._follow(waiting.pop(), order, waiting))
        return paths, not waiting

    def samples(self) -> Iterator[Path]:
        """Chance goes by its odds, and any other choice is even."""
        rng = random.Random(0)

        def at_random(choice: Choice, _: list[Label]) -> Sequence[int]:
            fair = choice.site.role is not Role.CHANCE
            weights = None if fair else [choice.weights[each] for each in choice.options]
            return rng.choices(choice.options, weights)

        return (self._follow((), at_random, []) for _ in itertools.count())

    def _follow(self, fixed: Sequence[int], order: _Order, waiting: list[tuple[int, ...]]) -> Path:
        """One path. The options that it passes over are left in `waiting`."""
        turns: list[Turn] = []
        labels: list[Label] = []

        def choose(choice: Choice) -> int:
            site, options = choice.site, choice.options
            if len(options) == 1:
                return options[0]
            if len(turns) < len(fixed):
                option = fixed[len(turns)]
            else:
                option, *others = order(choice, labels)
                made = [turn.option for turn in turns]
                waiting.extend((*made, other) for other in reversed(others))
            weight = int(choice.weights[option])
            turns.append(Turn(site.role, choice.who, len(options), option, weight))
            labels.append(self._label(site, choice.shows(option), option))
            return option

        self.runs += 1
        step = self.run.play(choose)
        return Path(step, self._end(step), tuple(turns), tuple(labels))

    def _end(self, step: Step) -> Hashable:
        if step.refusals:
            return REFUSED
        if step.cut is not None:
            self.cuts.add(step.cut)
            return CUT
        if self.run.result is not None:
            return self.run.result(step)
        cells = list(step.position or ())
        for cell in self._readings:
            cells[cell] = 0
        return tuple(cells)

    def _label(self, site: Site, values: tuple[int, ...], option: int) -> Label:
        choice = site.role, site.subject, site.text
        if site.types and site.types[0].form in ("card", "kind") and values[0] > 0:
            name = self.run.game.cards[values[0] - 1].name
            return Label(choice, (name, *values[1:]), name if site.role is Role.CHANCE else None)
        return Label(choice, values or option, None)

    def _like(self, model: Sequence[Label], same_cards: bool) -> _Order:
        """Puts first what the model chose and the path has not yet, and then the same cards."""
        cards = Counter(label.turned_up for label in model if label.turned_up)

        def order(choice: Choice, made: list[Label]) -> Sequence[int]:
            labels = {o: self._label(choice.site, choice.shows(o), o) for o in choice.options}
            any_label = labels[choice.options[0]]
            met = sum(label.choice == any_label.choice for label in made)
            due = [label for label in model if label.choice == any_label.choice][met : met + 1]
            if any_label.turned_up is None:
                return sorted(labels, key=lambda o: labels[o] not in due)
            left = cards - Counter(label.turned_up for label in made if label.turned_up)
            alike = [o for o in labels if labels[o].turned_up in left]
            alike.sort(key=lambda o: labels[o] not in due)
            return alike if same_cards and alike else list(dict.fromkeys([*alike, *labels]))

        return order
